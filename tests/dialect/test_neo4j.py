"""neo4j-admin's headers and flags."""
import gzip

import pytest

from harness import TINY, says, table

BOTH = ["--nodes=n.csv", "--relationships=R=r.csv"]


def nodes(folder, text, *flags):
    return folder.load_both("--nodes=n.csv", *flags, n=text).rows


@pytest.mark.parametrize(
    "kind, text, value",
    [
        ("byte", "-128", -128),
        ("INT", " 3000000000 ", 3000000000),
        ("long", "-9223372036854775808", -(2**63)),
        ("float", "0.1", 0.1),
        ("double", "-1.5E3", -1500.0),
        ("boolean", "false", False),
        ("char", "é", "é"),
        ("date", "2020-W09-6", "2020-02-29"),
        ("localtime", "08:15", "08:15:00"),
        ("time{timezone:+01:00}", "08:15", "08:15:00+01:00"),
        ("localdatetime", "20200229T081500", "2020-02-29T08:15:00"),
        ("datetime", "2020-02-29T08:15", "2020-02-29T08:15:00Z"),
        (
            "datetime{timezone:Europe/Oslo}",
            "2020-07-01T08:15",
            "2020-07-01T08:15:00+02:00[Europe/Oslo]",
        ),
        ("duration", "P1Y2M3DT4H", "P1Y2M3DT4H"),
        ("point", "{x:1, y:2}", {"crs": "cartesian", "x": 1, "y": 2}),
        ("point{crs:WGS-84}", "{x:1, y:2}", {"crs": "wgs-84", "longitude": 1, "latitude": 2}),
        ("point{srid:'4326'}", "{x:1, y:2}", {"crs": "wgs-84", "longitude": 1, "latitude": 2}),
        ("double", "1.5f", 1.5),
        ("double", "-0x1.8p1D", -3.0),
        ("double", "0x0.0000000000001p-1022", 5e-324),
        ("float[]", "1e3F;2.d", [1000.0, 2.0]),
        ("char", "", ""),
        ("date[]", "2020;202007;2015-W30", ["2020-01-01", "2020-07-01", "2015-07-20"]),
        ("date[]", "2020-Q2-60;2020Q260;2020151;+2020-5-30", 4 * ["2020-05-30"]),
        ("localtime[]", "1;1:2:3,5", ["01:00:00", "01:02:03.500"]),
        ("datetime", "2020-Q2T1:2+01", "2020-04-01T01:02:00+01:00"),
        ("duration[]", "P1.5D;-P2.5W", ["P1DT12H", "P-17DT-12H"]),
        ("duration", "P0.75M", "P22DT19H51M49.5S"),
        ("duration[]", "P0001-02-03T04:05:06.5;PT0405", ["P1Y2M3DT4H5M6.5S", "PT4H5M"]),
        ("int[]", "1;2", [1, 2]),
        ("string[]", "a;;{b}", ["a", "", "{b}"]),
        ("string[]", "{a,b}", ["{a,b}"]),
        ("date[]", "2020-01-01;2021-02-03", ["2020-01-01", "2021-02-03"]),
        ("vector{coordinateType:float,dimensions:2}", "1.5;2", [1.5, 2.0]),
    ],
)
def test_types(folder, kind, text, value):
    assert nodes(folder, f':ID,"v:{kind}"\na,"{text}"\nb,\n') == [{"v": value}, {}]


@pytest.mark.parametrize(
    "kind, text, flags, words",
    [
        ("int", "3000000000", ["--normalize-types=false"], "outside the range"),
        ("byte[]", "1;200", [], "200 is outside the range"),
        ("char", "ab", [], "2 characters"),
        ("vector{coordinateType:int,dimensions:3}", "1;2", [], "must have 3"),
        ("long", "9223372036854775808", [], '"9223372036854775808"'),
    ],
)
def test_values_that_do_not_fit(folder, kind, text, flags, words):
    says(folder.fail("--nodes=n.csv", *flags, n=f':ID,"v:{kind}"\na,{text}\n'), "n.csv:2", words)


def test_every_part_of_a_header_cell_is_optional(folder):
    text = "id:id,dc:title:string,,x:IGNORE,:IGNORE,:label,:LABEL,size (m):int\n"
    text += "a,t,1,2,3,A;B,C,4\nb,u\n"
    assert folder.load_both("--nodes=Z=n.csv", n=text).vertices == [
        (["Z", "A", "B", "C"], {"id": "a", "dc:title": "t", "size (m)": 4}),
        (["Z"], {"id": "b", "dc:title": "u"}),
    ]


def test_nodes_without_ids_or_labels(folder):
    assert (
        folder.load_both("--nodes=n.csv", n="a,b\n1,2\n1,2\n").vertices
        == [([], {"a": "1", "b": "2"})] * 2
    )


@pytest.mark.parametrize(
    "flag, header, words",
    [
        ("nodes", ":ID,a:itn", ['"itn"', "nearest is int"]),
        ("nodes", ":ID,a,a:int", ['two columns give the property "a"']),
        ("nodes", ":ID,:TYPE", ["is for relationships"]),
        ("nodes", ":ID,:ACTION,:action", ["two :ACTION"]),
        ("nodes", "a,:ACTION", ["no :ID by which to find"]),
        ("nodes", ":ID,:+PROPERTY", ["none of :+LABEL, :-LABEL and :-PROPERTY"]),
        ("nodes", ":ID,:ACTION,a{identifier:true}", ["only on a property of relationships"]),
        ("relationships", ":START_ID,:END_ID,:TYPE,:-LABEL", ["is for nodes"]),
        ("relationships", ":START_ID,:END_ID,:TYPE,:-PROPERTY", ["add an :ACTION column"]),
        ("relationships", ":ID,:START_ID,:END_ID,:TYPE,:ACTION", ["Neptune's files have no"]),
        ("nodes", ":ID,a:point{crs:moon}", ["reference system"]),
        ("nodes", ":ID,a:int{size:3}", ["unknown option"]),
        ("nodes", ":ID,:int", ["has no name"]),
        ("nodes", ":ID{id-type:colour}", ['"colour" is not an id type']),
        ("nodes", ":ID,v:vector{dimensions:2}", ["needs a coordinateType"]),
        ("nodes", ":ID,v:point{crs:WGS-84,a:b}", ["cut short by the delimiter"]),
        ("nodes", ":ID,v:point{srid:7}", ["reference system"]),
        ("nodes", "a:ID(A),b:ID(B)", ["must be in one id space"]),
        ("nodes", ":ID{id-type:long}", ["differ in their type", "the global id space"]),
        ("nodes", ":ID(*)", ["may not be named *"]),
        ("nodes", "~id", ["an import has one kind"]),
        ("relationships", ":START_ID,:START_ID,:END_ID", ["there are 2 columns"]),
        ("relationships", ":START_ID,:TYPE", ["no :END_ID"]),
        ("relationships", ":START_ID,:END_ID,:LABEL", ["is for nodes"]),
        ("relationships", ":START_ID,:END_ID,:TYPE,:TYPE", ["two :TYPE"]),
        ("relationships", ":START_ID,:END_ID", ["no type"]),
        ("relationships", ":START_ID(P),:END_ID,:TYPE", ['id space "P"']),
    ],
)
def test_wrong_headers(folder, flag, header, words):
    says(
        folder.fail("--nodes=n.csv", f"--{flag}=x.csv", n=":ID\na\n", x=header + "\n"),
        "x.csv:1",
        *words,
    )


def test_a_row_s_type_overrides_the_flag_s(folder):
    graph = folder.load_both(*BOTH, n="id:ID\na\n", r=":START_ID,:END_ID,:TYPE\na,a,\na,a,S\n")
    assert graph.links() == [("a", "R", "a"), ("a", "S", "a")]


def test_id_types(folder):
    assert nodes(folder, "id:ID\n10\n9\n", "--id-type=INTEGER") == [{"id": 9}, {"id": 10}]
    assert nodes(folder, "id:ID(S){id-type:string}\n09\n", "--id-type=integer") == [{"id": "09"}]
    assert nodes(folder, "id:ID(S){id-type:long}\n9\n") == [{"id": 9}]


def test_composite_ids_by_parts_never_collide(folder):
    graph = folder.load_both(
        *BOTH, n="a:ID,b:ID\nab,c\na,bc\n", r=":START_ID,:START_ID,:END_ID,:END_ID\nab,c,a,bc\n"
    )
    assert graph.links("a") == [("ab", "R", "a")]


def test_composite_ids_in_one_column_are_refused_where_they_collide(folder):
    graph = folder.load_both(*BOTH, n="a:ID,b:ID\nx,1\ny,2\n", r=":START_ID,:END_ID\nx1,y2\n")
    assert (graph.links("b"), graph.rows[0]) == ([("1", "R", "2")], {"a": "x", "b": "1"})
    says(
        folder.fail(*BOTH, n="a:ID,b:ID\nab,c\na,bc\n", r=":START_ID,:END_ID\n"), "n.csv:3", '"abc"'
    )


def test_a_composite_id_may_have_an_empty_part(folder):
    graph = folder.load_both(
        *BOTH,
        n='a:ID,b:ID,n\nx,,1\n,y,2\nx,"",3\n',
        r=':START_ID,:START_ID,:END_ID,:END_ID\nx,,,y\nx,"",x,\n',
    )
    assert sorted(graph.links("n")) == [("1", "R", "2"), ("3", "R", "1")]
    assert {"a": "x", "n": "1"} in graph.rows and {"a": "x", "b": "", "n": "3"} in graph.rows
    joined = folder.load_both(*BOTH, n="a:ID,b:ID,n\nx,,1\n,y,2\n", r=":START_ID,:END_ID\nx,y\n")
    assert joined.links("n") == [("1", "R", "2")]
    says(folder.fail(*BOTH, n="a:ID,b:ID,n\n,,1\n", r=":START_ID,:END_ID\n"), "n.csv:2", "empty")


@pytest.mark.parametrize("spelling", ["TAB", "\\t", "\\9", "U+0009", "\t"])
def test_spellings_of_a_delimiter(folder, spelling):
    assert nodes(folder, ":ID\tv\na\t1,2\n", "--delimiter", spelling) == [{"v": "1,2"}]


@pytest.mark.parametrize(
    "flags, text, values",
    [
        ([], 'a, x \nb,""\nc,\n', [" x ", "", None]),
        (["--trim-strings"], "a, x \n", ["x"]),
        (["--trim-strings", "false"], "a, x \n", [" x "]),
        (["--ignore-empty-strings=TRUE"], 'b,""\n', [None]),
        (["--ignore-extra-columns"], "a,1,2\n", ["1"]),
        (["--legacy-style-quoting"], 'a,"x\\"y"\nb,c:\\d\n', ['x"y', "c:\\d"]),
        (["--multiline-fields=true"], 'a,"x\ny"\n', ["x\ny"]),
        (["--input-encoding=ISO-8859-1"], "a,é\n", ["Ã©"]),
    ],
)
def test_flags_that_change_values(folder, flags, text, values):
    assert [row.get("v") for row in nodes(folder, ":ID,v\n" + text, *flags)] == values


def test_refusals_name_the_flag(folder):
    says(folder.fail("--nodes=n.csv", n=":ID\na,b\n"), "n.csv:2", "--ignore-extra-columns")
    says(
        folder.fail("--nodes=n.csv", "--multiline-fields=false", n=':ID\n"a\nb"\n'),
        "--multiline-fields=true",
    )
    says(folder.fail("--nodes=n.csv", "--input-type=avro"), "csv or parquet")
    says(folder.fail("--nodes=s3://bucket/n.csv"), "not a local file")
    says(folder.fail("--nodes=x.*"), "no file matches")
    says(folder.fail("--nodes=n.csv", "--delimiter=ab"), "one character")
    says(folder.fail("--nodes=n.csv", "mapping.yaml", code=2), "not both")
    says(folder.fail("--delimiter=;", "mapping.yaml", code=2), "goes with --nodes")


def test_flags_for_the_jvm_get_a_note(folder):
    flags = ["--max-off-heap-memory=20G", "--high-parallel-io", "on", "--verbose", "--format=block"]
    folder.load(
        "--nodes",
        "n.csv",
        "neo4j",
        *flags,
        "--overwrite-destination=true",
        "--dry-run=false",
        n=":ID\na\n",
    )
    says(
        folder.stderr,
        "--max-off-heap-memory is for Neo4j alone",
        "--high-parallel-io",
        "--database",
    )


def test_patterns_are_in_natural_order_and_may_be_globs(folder):
    folder.write_all({"h": "id:ID,v\n", "p2": "a,two\n", "p10": "a,ten\n"})
    for flags in (
        ["--nodes=h.csv,p[0-9]+.csv"],
        ["--nodes=h.csv,p*.csv", "--path-pattern-style=glob"],
    ):
        assert folder.load(*flags, "--skip-duplicate-nodes").rows == [{"id": "a", "v": "two"}]


def test_later_headers_in_a_group(folder):
    files = {"a": "id:ID,v\n1,x\n", "b": "id:ID,v\n2,y\n"}
    assert (
        len(folder.load_both("--nodes=a.csv,b.csv", "--auto-skip-subsequent-headers", **files).rows)
        == 2
    )
    says(folder.fail("--nodes=a.csv,b.csv", b="key:ID,w\n2,y\n"), "b.csv:1", "looks like a header")


def test_compressed_files_and_pipes(folder):
    folder.write("n.gz", gzip.compress(b"id:ID\na\n"))
    folder.shell(
        "graphkiln build --nodes=n.gz --relationships=R=<(echo :START_ID,:END_ID; echo a,a)"
        " -o store.gk"
    )
    assert folder.graph().links() == [("a", "R", "a")]


def test_a_file_of_arguments(folder):
    folder.write("in/my nodes.csv", "id:ID;v\na;'x;y'\n")
    folder.write(
        "in/args", '# people\n--nodes="Person=my nodes.csv" \\\r\n--delimiter=";" --quote="\'"\n'
    )
    assert folder.load("@in/args").vertices == [(["Person"], {"id": "a", "v": "x;y"})]
    says(folder.fail("@nowhere", code=2), "nowhere")


def test_the_schema_s_indexes_and_the_config_s_zone(folder):
    folder.write(
        "s.cypher",
        """
        CREATE CONSTRAINT k IF NOT EXISTS FOR (p:P) REQUIRE p.id IS UNIQUE;
        CREATE INDEX FOR (p:P) ON (p.at); // when
        CREATE CONSTRAINT FOR (p:P) REQUIRE p.at IS NOT NULL;
        CREATE INDEX FOR ()-[r:R]-() ON (r.w)""",
    )
    folder.write("neo4j.conf", "# zone\ndb.temporal.timezone = +02:00\n")
    graph = folder.load_both(
        "--nodes=P=n.csv",
        "--schema=s.cypher",
        "--additional-config=neo4j.conf",
        n="id:ID,at:datetime\na,2020-01-01T00:00\n",
    )
    assert graph.rows[0]["at"] == "2020-01-01T00:00:00+02:00"
    assert [index["properties"] for index in folder.info()["indexes"]] == [["at"]]
    says(folder.stderr, "s.cypher:5: this index is not built")


def test_files_as_people_save_them(folder):
    clean = nodes(folder, "id:ID,n:int\na,1\n")
    for text in [
        "id:ID;n:int\r\n\r\na;1\r\n;\r\n",
        "Export of people\n\nid:ID,n:int\na,1\n",
        "id:Id, n:Int\na, 1\n",
    ]:
        assert nodes(folder, text) == clean


def test_what_could_be_misread(folder):
    assert nodes(folder, 'a,b\n"",""\n,\n') == [{"a": "", "b": ""}]
    assert nodes(folder, ":ID, v\n1,  x\n", "--trim-strings=false") == [{"v": "  x"}]
    says(
        folder.fail("--nodes=n.csv", n=':ID,v:int[]\n1,"100,200"\n'),
        "n.csv:2",
        "one number or several",
    )
    says(folder.fail("--nodes=n.csv", n="Who,What\nid:ID,v\n1,2\n"), "n.csv:2", "so does line 1")
    says(
        folder.fail("--nodes=h.csv,a.csv", h="id:ID,name\n", a="name,id\nx,1\n"),
        "a.csv:1",
        "another order",
    )
    assert folder.load(
        "--nodes=h.csv,a.csv", "--auto-skip-subsequent-headers=false", a="ID,Name\n"
    ).rows


@pytest.mark.parametrize(
    "flags, text, words",
    [
        (["--var=a=b"], ":ID", "--var is only for"),
        (["--input-encoding=Klingon_1"], ":ID", "--input-encoding=Klingon_1 is not an encoding"),
        (["--input-encoding=cp932"], ":ID", "for Microsoft's write MS932"),
        (["--keep-edge-ids"], ":ID", "--keep-edge-ids is for Neptune's"),
        (["--update-single-cardinality-properties"], ":ID", "properties is for Neptune's"),
        (["--skip-duplicate-nodes"], "~id", "--skip-duplicate-nodes is not for Neptune's"),
        (["--id-type=integer"], "~id", "--id-type is not for Neptune's"),
        (["--skip-lines=1"], "~id", "--skip-lines is not for Neptune's"),
        (["--quote=é"], ":ID", "printing ASCII character"),
        (['--delimiter="'], ":ID", "--delimiter and --quote must differ"),
        (["--delimiter=|", "--array-delimiter=|"], ":ID", "differ from those of arrays"),
        (["--path-pattern-style=perl"], ":ID", "regex, glob or none"),
        (["--nodes=A=,"], ":ID", "--nodes=A=, names no file"),
        (["--nodes=(.csv"], ":ID", "regular expression"),
        (["--delimiter=,"], ":ID\tv", "try --delimiter=TAB"),
        ([], b":ID,\xe9", "set --input-encoding"),
        ([], ":ID" + "," * 16384, "more than 16,384 columns"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_wrong_flags_and_files(folder, flags, text, words):
    says(folder.fail("--nodes=n.csv", *flags, n=text), words)


@pytest.mark.parametrize(
    "kind, texts",
    [
        ("double", ["1.5ff", "f", "NaNf", "0x1.8", "0xp1", "0x1.2.3p1", "0x1p9999", "1e999f"]),
        ("long", ["1f", "0x10"]),
        ("date", ["202", "2020-", "2020-7", "20207", "2020-13", "2014-W53", "2021366", "+12020"]),
        ("date", ["2020-Q5", "2020-Q0", "2020-Q1-92", "2020-Q2-0", "2020T1"]),
        ("localtime", ["103", "1:2.5", "1:60", "1:2:3:4", "1:2:345", "1Z"]),
        ("duration", ["P2012-02", "P0001-13-02", "PT25:00", "P0001-02-03T4H", "P0001-02-03T"]),
    ],
)
def test_near_misses_of_neo4j_s_spellings_are_bad_rows(folder, kind, texts):
    rows = "".join(f"{i},{text}\n" for i, text in enumerate(texts))
    says(folder.fail("--nodes=n.csv", n=f":ID,v:{kind}\n{rows}"), f"{len(texts)} bad rows")


@pytest.mark.parametrize("kind, text", [("float", "1.5f"), ("date", "2020"), ("duration", "P1.5D")])
def test_a_mapping_reads_neo4j_s_spellings_only_if_it_asks(folder, kind, text):
    says(folder.refuse(table(types={"v": kind}), t=f"id,v\na,{text}\n"), "1 bad row")
    graph = folder.build(table(types={"v": kind}, neo4j_spellings=True))
    assert graph.rows[0]["v"] == {"float": 1.5, "date": "2020-01-01", "duration": "P1DT12H"}[kind]


@pytest.mark.parametrize(
    "java, python, value, differs",
    [
        ("ISO8859_15", "latin9", "œ", False),
        ("MacRoman", "mac-roman", "œ", True),
        ("UTF_16LE", "utf-16le", "œ", False),
        ("UTF-16", "utf-16be", "œ😀", False),
        ("UTF-16", "utf-16", "œ😀", False),
        ("UTF_32", "utf-32be", "œ😀", False),
        ("UnicodeLittle", "utf-16le", "œ😀", False),
        ("Shift_JIS", "shift_jis", "C:\\~表〜−‖ｱ¢£¬\x1a\x1c\x7f", False),
        ("windows-31j", "cp932", "C:\\~表～①", False),
        ("MS932", "cp932", "C:\\~表～①", False),
        ("EUC_JP", "euc_jp", "C:\\~表〜", True),
        ("GBK", "gbk", "\\~汉—", True),
        ("Big5", "big5", "\\~許", True),
        ("windows-949", "cp949", "\\똠", False),
        ("koi8", "koi8-r", "ё", False),
    ],
)
def test_java_s_names_of_encodings(folder, java, python, value, differs):
    text = f":ID,v\na,{value}\n".encode(python)
    assert nodes(folder, text, f"--input-encoding={java}") == [{"v": value}]
    assert ("is read as in Java, except" in folder.stderr) == differs


@pytest.mark.parametrize(
    "given, actual",
    [("UTF-16", "utf-16le"), ("UTF-16LE", "utf8"), ("IBM037", "utf8")]
    + [("ISO-8859-1", "utf-16le"), ("ISO-8859-1", "cp037")],
)
def test_a_header_in_the_wrong_encoding_is_refused(folder, given, actual):
    text = "id:ID,v\n1,xyz\n".encode(actual)
    message = folder.fail("--nodes=n.csv", f"--input-encoding={given}", n=text)
    says(message, "n.csv:1", "set --input-encoding")


def test_a_file_of_which_nothing_can_be_decoded_is_refused(folder):
    text = "id:ID\n1\n".encode("utf-32le")
    says(folder.fail("--nodes=n.csv", "--input-encoding=UTF-32", n=text), "n.csv", "header")


def test_headers_that_only_look_garbled(folder):
    assert folder.load("--nodes=h.csv,n.csv", h="名字\n", n="安").rows == [{"名字": "安"}]
    assert folder.load("--nodes=h.csv,n.csv", h="名字:ID").rows == [{"名字": "安"}]
    assert nodes(folder, ":ID\x01v\na\x01b\n", "--delimiter=\\1") == [{"v": "b"}]


@pytest.mark.parametrize("header", [":ID", "~id"])
@pytest.mark.parametrize("kind, text", [("float", "1,500"), ("long", "1,234"), ("int", "1 500")])
def test_numbers_have_no_thousands_marks(folder, header, kind, text):
    says(folder.fail("--nodes=n.csv", n=f'{header},v:{kind}\na,"{text}"\n'), "n.csv:2", text)


def test_numbers_in_a_spreadsheet_s_file_may_have_them(folder):
    assert nodes(folder, ":ID;v:float\na;1.500,25\n") == [{"v": 1500.25}]
    says(folder.fail("--nodes=n.csv", "--delimiter=;"), "n.csv:2", "1.500,25")


@pytest.mark.parametrize("encoding, end", [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("utf8", "\r")])
def test_a_schema_and_a_config_as_other_systems_save_them(folder, encoding, end):
    folder.write("s.cypher", "CREATE INDEX FOR (p:P) ON (p.at);".encode(encoding))
    folder.write("n.conf", f"db.temporal.timezone=+02:00{end}# more{end}".encode(encoding))
    flags = ["--nodes=P=n.csv", "--schema=s.cypher", "--additional-config=n.conf"]
    graph = folder.load(*flags, n=":ID,at:datetime\na,2020-01-01T00:00\n")
    assert graph.rows == [{"at": "2020-01-01T00:00:00+02:00"}]
    assert [index["properties"] for index in folder.info()["indexes"]] == [["at"]]


def test_a_schema_without_semicolons_or_with_a_wrong_statement(folder):
    text = "".join(f"CREATE INDEX FOR (n:{x}) ON (n.{y})\n" for x, y in ["Pa", "Pb", "Qa"])
    flags = ["--nodes=P=n.csv", "--schema=s.cypher"]
    folder.write("s.cypher", text)
    folder.load(*flags, n=":ID,a,b\n1,2,3\n")
    assert [index["properties"] for index in folder.info()["indexes"]] == [["a"], ["b"]]
    says(folder.stderr, 's.cypher:3: no file of --nodes has the label "Q"')
    for last, words in [("; DROP INDEX a", "only CREATE INDEX"), ("'open", "")]:
        folder.write("s.cypher", text + last)
        says(folder.fail(*flags), f"s.cypher:4: {words}")


def test_a_schema_may_name_its_version_of_cypher(folder):
    text = "CYPHER 25\nCREATE INDEX FOR (n:P) ON (n.a);\ncypher 5 CREATE INDEX FOR (n:P) ON (n.b)"
    folder.write("s.cypher", text)
    folder.load("--nodes=P=n.csv", "--schema=s.cypher", n=":ID,a,b\n1,2,3\n")
    assert [index["properties"] for index in folder.info()["indexes"]] == [["a"], ["b"]]


@pytest.mark.parametrize(
    "line, offset", [(": +02:00", "+02:00"), (" +02:00", "+02:00"), ("s=+02:00", "Z")]
)
def test_the_config_is_a_properties_file(folder, line, offset):
    folder.write("n.conf", f"db.temporal.timezone{line}\n")
    rows = nodes(folder, ":ID,at:datetime\na,2020-01-01T00:00\n", "--additional-config=n.conf")
    assert rows == [{"at": f"2020-01-01T00:00:00{offset}"}]


def test_rows_behind_a_long_title_are_kept(folder):
    graph = folder.load_both("--nodes=a.csv,,b.csv", a="# made\n" * 15 + "id:ID\n1\n", b="2\n")
    assert graph.rows == [{"id": "1"}, {"id": "2"}]


def test_rows_above_a_later_header_are_not_taken_for_a_title(folder):
    flag = "--nodes=h.csv,a.csv"
    message = folder.fail(flag, h="id:ID,v\n", a="1,x\n\nid:ID,v\n2,y\n")
    says(message, "a.csv:3", "--skip-lines=0 if it is data, or --skip-lines=3")
    assert len(folder.load_both(flag, "--skip-lines=0").rows) == 3
    assert [row["id"] for row in folder.load_both(flag, "--skip-lines=3").rows] == ["2"]
    assert folder.load(flag, a="Part two,\n\nid:ID,v\n2,y\n").rows == [{"id": "2", "v": "y"}]


def test_id_spaces_that_cannot_be_linked(folder):
    edges = ":START_ID,:END_ID,:END_ID\n"
    says(folder.fail(*BOTH, n="a:ID,b:ID\n", r=edges), "use several everywhere")
    says(folder.fail(*BOTH, n=":ID(Port)\n", r=":START_ID(Prot),:END_ID\n"), "such as (Port)")


def test_groups_without_ids_share_a_key_space_by_their_labels(folder):
    flags = ["--nodes=A=n.csv", "--nodes=A=n.csv", "--nodes=A:B=n.csv", "--multiline-fields=n.csv"]
    graph = folder.load_both(*flags, n="v\n1\n")
    assert [vertex.labels for vertex in graph.vertices] == [["A"], ["A"], ["A", "B"]]
    assert list(folder.info()["key_spaces"]) == ["A", "A_2"]
    says(folder.stderr, "may have line ends in every file")


def test_convert_refuses_what_a_mapping_cannot_name(folder):
    says(folder.shell("graphkiln convert --nodes=<(echo :ID)", code=1).stderr, "a pipe")
    script = r"echo :ID > $'\xff'.csv; graphkiln convert --nodes=$'\xff'.csv"
    says(folder.shell(script, code=1).stderr, "a path is not UTF-8")


class TestNeptune:
    FLAGS = ["--nodes=v.csv", "--relationships=e.csv"]

    def test_vertices_and_edges(self, folder):
        graph = folder.load_both(
            *self.FLAGS,
            v=(
                "~id, name:String, age:Int, tags:String[], a\\:b:Bool, ~label\n"
                'v1, "Ann ", 29, "x\\;y;z", True, person;admin\nv2, "", , , ,\n'
            ),
            e="~id,~from,~to,~label,w:Double\ne1,v1,v2,knows,0.4\ne2,v1,v2,,\n",
        )
        assert graph.vertices == [
            (["admin", "person"], {"name": "Ann ", "age": 29, "tags": ["x;y", "z"], "a:b": True}),
            (["vertex"], {"name": ""}),
        ]
        assert graph.edges == [(0, "edge", 1, {}), (0, "knows", 1, {"w": 0.4})]
        says(folder.run("get", "store.gk", "person", "v1").stdout, "2 edges out")

    def test_rows_with_one_id_merge(self, folder):
        graph = folder.load_both(
            *self.FLAGS,
            v="~id,~label,mail\na,P,x\na,Q,y\na,P,x\n",
            e="~id,~from,~to,u:Int,w:Int\n1,a,a,1,\n1,a,a,,2\n2,a,a,1,2\n",
        )
        assert graph.vertices == [(["P", "Q"], {"mail": ["x", "y"]})]
        assert [edge.properties for edge in graph.edges] == [{"u": 1, "w": 2}] * 2
        assert {e.properties["~id"] for e in folder.load(*self.FLAGS, "--keep-edge-ids").edges} == {
            "1",
            "2",
        }

    def test_an_array_on_a_vertex_is_a_set(self, folder):
        graph = folder.load_both(
            *self.FLAGS,
            v="~id,s:String[],n:Int[]\na,x;x;b,1;01;2\n",
            e="~id,~from,~to,s:String[]\n1,a,a,x;x\n",
        )
        assert graph.rows == [{"s": ["x", "b"], "n": [1, 2]}]
        assert graph.edges[0].properties == {"s": ["x", "x"]}
        assert nodes(folder, ":ID,s:string[]\na,x;x;b\n") == [{"s": ["x", "x", "b"]}]

    def test_spaces_can_be_kept(self, folder):
        assert nodes(folder, "~id,s\na, x \n", "--trim-strings=false") == [{"s": " x "}]

    def test_the_opencypher_format(self, folder):
        flags = ["--nodes=v.csv", "--relationships=e.csv,f.csv"]
        graph = folder.load_both(
            *flags,
            v=":ID,name:String,born:LocalDate,:LABEL\na,Ann,,P\nb,Bo,,P\na,,2001-02-03,Q\n",
            e=":ID,:START_ID,:END_ID,:TYPE,w:Double\n1,a,b,K,0.5\n2,a,b,K,0.5\n",
            f=":START_ID,:END_ID,:ID,:TYPE,ok:Bool\na,b,1,K,true\n",
        )
        assert graph.vertices[0] == (["P", "Q"], {"name": "Ann", "born": "2001-02-03"})
        assert [edge.properties for edge in graph.edges] == [{"w": 0.5, "ok": True}, {"w": 0.5}]
        kept = folder.load(*flags, "--keep-edge-ids")
        assert [edge.properties["~id"] for edge in kept.edges] == ["1", "2"]
        update = "--update-single-cardinality-properties"
        says(folder.fail(*flags, v=":ID,name\na,Ann\nb,Bo\na,Al\n"), "v.csv:4", update)
        assert folder.load(*flags, update).rows[0] == {"name": "Al"}
        says(folder.fail(*flags, f=":START_ID,:END_ID,:TYPE\n"), "f.csv:1", "has an :ID")
        says(folder.fail("--relationships=R=v.csv"), "is for nodes")

    def test_a_single_property_has_one_value(self, folder):
        flag = "--update-single-cardinality-properties"
        says(folder.fail("--nodes=v.csv", v="~id,n:Int(single)\na,1\na,2\n"), "v.csv:3", flag)
        assert folder.load_both("--nodes=v.csv", flag).rows == [{"n": 2}]

    def test_dates(self, folder):
        rows = folder.load_both(
            "--nodes=v.csv", v="~id,d:Date\na,2020-01-02\nb,2020-01-02T03:04\n"
        ).rows
        assert rows == [{"d": "2020-01-02"}, {"d": "2020-01-02T03:04:00Z"}]

    def test_each_file_has_its_own_header(self, folder):
        graph = folder.load_both(
            "--nodes",
            "e.csv",
            "v.csv",
            "w.csv",
            v="~id,a\n1,x\n",
            w="b,~id\ny,2\n",
            e="~id,~from,~to\n9,1,2\n",
        )
        assert (graph.rows, len(graph.edges)) == ([{"a": "x"}, {"b": "y"}], 1)

    @pytest.mark.parametrize(
        "text, words",
        [
            ("~id,n:Byte\na,200\n", "outside the range"),
            ("~id,n:Bool\na,maybe\n", '"maybe"'),
            ("~label\nP\n", "no ~id"),
            ("~id,~lable\na,P\n", "not one of"),
            ("~id,n:Int(single)[]\n", "(single)"),
            ("~id,~from,~to\n,a,a\n", "required"),
        ],
    )
    def test_refusals(self, folder, text, words):
        says(folder.fail("--nodes=v.csv", "--nodes=x.csv", v="~id\na\n", x=text), "x.csv:", words)


@pytest.mark.threads
def test_the_result_is_the_same_in_tiny_pieces(folder):
    rows = "".join(f"{i},{'AB'[i % 2]},{i % 7}\n" for i in [*range(3000), *range(0, 3000, 5)])
    flags = ["--nodes=n.csv", "--skip-duplicate-nodes"]
    whole = folder.load(*flags, n=":ID,:LABEL,v:int\n" + rows).vertices
    assert folder.load(*flags, tuning=TINY).vertices == whole and len(whole) == 3000


def test_a_converted_mapping_names_the_flag_for_a_base(folder):
    folder.write("n.csv", "id:ID,:ACTION\na,UPDATE\n")
    assert "there is no --base" in folder.run("convert", "--nodes=n.csv").stdout
