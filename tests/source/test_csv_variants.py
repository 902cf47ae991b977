"""Files as people really save them give the same graph as a clean one, or a message."""
import pytest

from harness import TINY, says, table

CLEAN = "id,name,n\n1,Ann,5\n2,Zoë,6\n"
ROWS = [{"id": "1", "name": "Ann", "n": 5}, {"id": "2", "name": "Zoë", "n": 6}]
TYPED = {"n": "int", "name": "string"}

SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces before quotes": 'id, "name", n\n1, "Ann", 5\n2, "Zoë" , 6\n',
    "spaces but not before quotes": 'id, name, n\n1,"Ann", 5\n2, Zoë, 6\n',
    "a space left out": "id, name, n\n1, Ann,5\n2, Zoë, 6\n",
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": "id,name,n\r1,Ann,5\r\n2,Zoë,6\n",
    "no final newline": CLEAN[:-1],
    "blank rows": '\n\nid,name,n\n\n1,Ann,5\n,,\n  \n"","",""\n2,Zoë,6\n\n\n',
    "many blank lines first": "\n" * 500 + CLEAN,
    "a title": "Staff list\n" + CLEAN,
    "a title with a comma": "Staff, by id\n\n" + CLEAN,
    "a title with a quote": '"Staff\n' + CLEAN,
    "a padded title": "Staff list;;\n;;\n" + CLEAN.replace(",", ";"),
    "comments": "# made by a script, on Monday, at noon\n# id is the key\n" + CLEAN,
    "sep=": "sep=^\r\n" + CLEAN.replace(",", "^"),
    "an empty last column": CLEAN.replace("\n", ",\n"),
    "an empty last field": "id,name,n\n1,Ann,5,\n2,Zoë,6,\n",
    "joined parts": "\ufeffid,name,n\n1,Ann,5\n\ufeffid,name,n\n2,Zoë,6\nid,name,n\n",
    "a part in capitals": "id,name,n\n1,Ann,5\nID,Name,N\n2,Zoë,6\n",
    "another letter case": CLEAN.replace("id,name,n", "ID,Name,N"),
    "stray spaces": CLEAN.replace("id,name,n", " id ,name\u00a0, n"),
    "another order": "n,id,name\n5,1,Ann\n6,2,Zoë\n",
    "all quoted": '"id","name","n"\n"1","Ann","5"\n"2","Zoë","6"\n',
    "a mark before a quote": b'\xef\xbb\xbf"id"' + CLEAN[2:].encode(),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16BE": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
}


@pytest.mark.parametrize("name", SAME)
@pytest.mark.parametrize("tuning", [None, "chunk=1,portable=1"])
def test_the_same_as_a_clean_file(folder, name, tuning):
    assert folder.build(table(types=TYPED), t=SAME[name], tuning=tuning).rows == ROWS


@pytest.mark.parametrize(
    "options, text",
    [
        ({"delimiter": "::"}, CLEAN.replace(",", "::")),
        ({"delimiter": "¦"}, CLEAN.replace(",", "¦")),
        ({"delimiter": "\\t"}, CLEAN.replace(",", "\t")),
        ({"delimiter": " "}, 'id name n\n1 "Ann" 5\n2 Zoë 6\n'),
        ({"quote": "'"}, "id,name,n\n1,'Ann',5\n2,Zoë,6\n"),
        ({"encoding": "windows-1252"}, CLEAN.encode("cp1252")),
        ({"encoding": "windows-1252"}, CLEAN.encode("utf-8-sig")),
        ({"encoding": "utf-16le"}, CLEAN.encode("utf-16-le")),
        ({"header": ["id", "name", "n"]}, "1;Ann;5\n2;Zoë;6\n"),
        ({"header": ["id", "name", "n"]}, CLEAN),
        ({"header": ["id", "name", "n"], "skip": 1}, CLEAN.replace("id,name,n", "whatever")),
        ({"skip": 200}, "a,b,c\n" * 200 + CLEAN),
    ],
)
def test_options(folder, options, text):
    assert folder.build(table(types=TYPED, **options), t=text).rows == ROWS


def test_each_part_has_its_own_header_mark_and_delimiter(folder):
    graph = folder.build(
        table(file="p*.csv"), p1="\ufeffid,Full Name\n1,a\n", p2="\ufeffFULL_NAME;Id\nb;2\n"
    )
    assert graph.rows == [{"id": "1", "Full Name": "a"}, {"id": "2", "Full Name": "b"}]


def values(folder, text, **options):
    return [row.get("v") for row in folder.build(table(**options), t=text, tuning=TINY).rows]


def test_a_quote_is_special_only_at_the_start_of_a_field(folder):
    text = 'id,v\n1,5" nail\n2,Donald "Duck" Dunn\n3,"a ""b""\r\nc,d"\n4,"C:\\tmp\\"\n'
    assert values(folder, text) == ['5" nail', 'Donald "Duck" Dunn', 'a "b"\r\nc,d', "C:\\tmp\\"]


def test_a_delimiter_of_several_bytes_is_matched_from_the_left(folder):
    assert values(folder, 'id||v\n1|||"x\n2||"a||\nb"\n3||a|b\n', delimiter="||") == [
        '|"x',
        "a||\nb",
        "a|b",
    ]


def test_backslash_escapes_are_an_option(folder):
    text = 'id,v\n1,"say \\"hi\\""\n2,a\\,b\\\\\n3,C:\\new\n4,a\\\nb\n'
    says(folder.refuse(table(), t=text), 't.csv:2: column "v"', "escape: '\\'")
    assert values(folder, text, escape="\\") == ['say "hi"', "a,b\\", "C:\\new", "a\nb"]


def test_quoting_can_be_turned_off(folder):
    text = 'id\tv\n1\t"Heroes" (live)\n2\t"\n'
    says(folder.refuse(table(), t=text), "t.csv:2", "after its closing quote", "quote: none")
    assert values(folder, text, quote="none") == ['"Heroes" (live)', '"']


def test_a_database_s_text_dump(folder):
    text = "id\tv\n1\ta\\tb\\n\n2\t\\N\n3\t\\\\N\n"
    assert values(folder, text, quote="none", escape="\\", nulls="\\N") == ["a\tb\n", None, "\\N"]


def test_null_markers_match_only_without_quotes(folder):
    assert values(folder, 'id,v\n1,\\N\n2,"\\N"\n3,NULL\n', nulls=["\\N", "NULL"]) == [
        None,
        "\\N",
        None,
    ]


def test_a_column_without_a_name_keeps_its_values(folder):
    assert folder.build(table(), t=",id\n0,a\n").rows == [{"id": "a", "column_1": "0"}]


def test_a_row_like_the_header_is_data_where_it_may_well_be(folder):
    assert folder.build(table(key="name"), t="name\nname\n").rows == [{"name": "name"}]
    folder.build(table(), t="id,name\nid,name\n1,a\n")
    assert (folder.summary["vertices"], folder.summary["lines"]["repeated_headers"]) == (1, 1)


@pytest.mark.parametrize(
    "mapping, text, parts",
    [
        (table(), "1,Ann\nid,name\n2,Bo\n", ["t.csv:1", '"1,Ann" stands above', "skip: 1"]),
        (table(key=[]), "name\nSmith, J\nDoe, A\n", ["t.csv:1", "stands above"]),
        (table(), "id,name\n1,a\nname,id\nb,2\n", ["t.csv:3", "another order"]),
        (table(key=[]), "name,,\n1,a,b\n2,c,d\n", ["t.csv:1", "stands above"]),
        (table(types={"v": "int[]"}), 'id,v\n1,"1,234,567"\n', ["several", "list_delimiter"]),
        (table(), "1,Ann\n2,Bo\n", ['no column "id"', "header: [...]"]),
        (table(delimiter=","), "id\tname\n1\tAnn\n", ["only one column", 'try delimiter: "\\t"']),
        (table(), "id,a,a\n1,2,3\n", ['two columns give the property "a"']),
        (table(), "id,ID ,id\n1,2,3\n", ['more than one column "id"']),
        (table(), "id,name\n".encode("utf-16-le"), ["t.csv:1", "encoding", "utf-16le"]),
        (table(encoding="klingon"), "id\n", ['"klingon" is not an encoding']),
        (table(encoding="ascii//IGNORE"), "id\n", ["is not an encoding"]),
        (
            table(encoding="windows-1252"),
            b"id,v\n1,ok\n2,\x81\n",
            ['t.csv:3: column "v"', "encoding"],
        ),
        (
            table(),
            "id,v\n1,".encode("utf-16") + b"\x00\xd8\n\x00",
            ['t.csv:2: column "v"', "encoding"],
        ),
        (table(), "id," + ",".join(map(str, range(17000))), ["16,384 columns"]),
        (table(), "id," + "x" * 5_000_000, ["t.csv:1", "4 MiB"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_what_cannot_be_read_says_why(folder, mapping, text, parts):
    says(folder.refuse(mapping, t=text), *parts)


@pytest.mark.parametrize(
    "kind, delimiter, texts, expected",
    [
        ("date", ",", ["03/02/2014", "25/02/2014"], ["2014-02-03", "2014-02-25"]),
        ("date", ",", ["03/02/2014", "2/25/2014"], ["2014-03-02", "2014-02-25"]),
        ("date", ",", ["03/02/2014", "2014-01-01"], "date_format"),
        ("date", ",", ["03/02/2014", "25/02/2014", "02/25/2014"], "date_format"),
        (
            "datetime",
            ";",
            ["03.02.2014 10:00", "13.02.2014 10:00"],
            ["2014-02-03T10:00:00Z", "2014-02-13T10:00:00Z"],
        ),
        ("float", ";", ["1,5", "1.234,5", "1,234"], [1.5, 1234.5, 1.234]),
        ("float", ";", ["1.234", "0.5"], [1.234, 0.5]),
        ("float", ";", ["1.234", "2,5"], [1234.0, 2.5]),
        ("float", ";", ["1.234", "7"], "decimal"),
        ("float", "\t", ["1,234", "7"], "decimal"),
        ("float", "\t", ["1,234", "7.25"], [1234.0, 7.25]),
        ("float", "\t", ["1,234", "7,25"], [1.234, 7.25]),
        ("float", "\t", ["1.234", "7,25"], "decimal"),
        ("int", ",", ["1.000", "7"], "decimal"),
        ("int", ",", ["1.000", "7.0"], [1, 7]),
        ("int", ",", ["1.000", "1.000.000"], [1000, 1000000]),
        ("float[]", "\t", ["1,234;2", "0,5;1"], [[1.234, 2.0], [0.5, 1.0]]),
    ],
)
def test_the_rest_of_a_column_settles_two_way_values(folder, kind, delimiter, texts, expected):
    lines = [f"{n}{delimiter}{text}\n" for n, text in enumerate(texts)]
    text = f"id{delimiter}v\n" + lines[0] + "\n" * 300 + "".join(lines[1:])
    if isinstance(expected, list):
        assert values(folder, text, types={"v": kind}) == expected
    else:
        says(
            folder.refuse(table(types={"v": kind}), t=text),
            'column "v"',
            "does not settle",
            expected,
        )


def test_a_long_field_loads(folder):
    text = 'é"\n' * (5 << 18)
    graph = folder.build(table(), t='id,v\n1,"' + text.replace('"', '""') + '"\n2,x\n')
    assert graph.rows[0]["v"] == text


def test_a_field_past_the_limit_is_refused(folder):
    says(
        folder.refuse(table(), t="id,v\n1,a\n2," + "x" * (64 << 20) + "y\n"),
        't.csv:3: column "v"',
        "64 MiB",
    )


def test_a_stray_quote_in_a_huge_file_is_found_where_it_opens(folder):
    row = "2," + "x" * 997 + "\n"
    message = folder.refuse(table(), t='id,v\n1,a\n1,"oops\n' + row * 70_000 + '3,"fine"\n')
    says(message, 't.csv:3: column "v"', "on line 3 is not closed", "1 bad row")
    says(folder.refuse(table(), "--memory", "16M"), "t.csv:3", "if a quote opens")


@pytest.mark.parametrize("other", ["JOSÉ", " José ", "Jose\u0301", "Ｊosé", "José."])
def test_keys_that_look_alike_stay_apart_with_a_warning(folder, other):
    assert len(folder.build(table(), t=f"id\nAnn\nJosé\n{other}\n").rows) == 3
    (warning,) = folder.summary["warnings"]
    says(warning, "1 key looks like another", '"José"', f'"{other}"')
    folder.build(table(), t="id\nJosé\nJose\n")
    assert folder.summary["warnings"] == []


def test_a_source_without_rows_gets_a_warning(folder):
    folder.build(table(), "--quiet", t="id\n")
    says(folder.stderr, "t.csv has no rows")


@pytest.mark.parametrize(
    "text, row",
    [
        (",name\n0,Ann\n", {"column_1": "0", "name": "Ann"}),
        ("Name;Preis, EUR\nA;1,5\n", {"Name": "A", "Preis, EUR": "1,5"}),
        ("Name\tCity, State, Land\nA\tB, C, D\n", {"Name": "A", "City, State, Land": "B, C, D"}),
        ("a,tags\n1,x;y;z\n", {"a": "1", "tags": "x;y;z"}),
        ("# made by x, on y\na,b\n1,3\n", {"a": "1", "b": "3"}),
        ("Sales, by town\n\na,b\n1,3\n", {"a": "1", "b": "3"}),
        ("#a,b\n1,3\n", {"#a": "1", "b": "3"}),
        ("a,b\n\nb,a\n", {"a": "b", "b": "a"}),
    ],
)
def test_the_header_is_found_where_the_mapping_names_no_column(folder, text, row):
    assert folder.build(table(key=[]), t=text).rows == [row]
