"""Cypher expressions in a mapping: let, each and where."""
import hashlib

import pytest

from harness import TINY, says, table

ROW = "id,s,n,none\n1, Héllo Wörld ,42,\n"

RESULTS = {
    "1 + 2 * 3 - 4 / 3": 6,
    "-7 / 2": -3,
    "-7 % 3": -1,
    "7 / 2.0": 3.5,
    "-2 ^ 2": 4.0,
    "0x1F + 0o17": 46,
    "-9223372036854775808": -(2**63),
    "9007199254740993 = 9007199254740992.0": False,
    "1 < 2 <= 2": True,
    "'a' + \"b\\n\\u00e9\"": "ab\né",
    "[1] + [2] + 3": [1, 2, 3],
    "null = null": None,
    "null OR true": True,
    "null AND false": False,
    "null AND true": None,
    "true XOR null": None,
    "NOT 1 = 2": True,
    "none IS NULL AND s IS NOT NULL": True,
    "2 IN [1, null]": None,
    "1 IN [1, null]": True,
    "[1, null] = [2, null]": False,
    "s CONTAINS 'Wö' AND s STARTS WITH ' H' AND NOT s ENDS WITH 'd'": True,
    "n =~ '\\\\d'": False,
    "n =~ '\\\\d+'": True,
    "CASE n WHEN '41' THEN 'a' WHEN '42' THEN 'b' END": "b",
    "CASE WHEN none = 'x' THEN 1 ELSE 2 END": 2,
    "[1, 2, 3][-1]": 3,
    "[1, 2, 3][5]": None,
    "[1, 2, 3][1..]": [2, 3],
    "{a: {b: 5}}.a['b']": 5,
    "{b: 1, a: [null]}": {"b": 1, "a": [None]},
    "[x IN range(1, 6) WHERE x % 2 = 0 | x * x]": [4, 16, 36],
    "reduce(t = 0, x IN [1, 2, 3] | t + x)": 6,
    "[all(x IN [1, 2] WHERE x > 0), any(x IN [1] WHERE x > 1)]": [True, False],
    "[none(x IN [] WHERE x), single(x IN [1, 1] WHERE x = 1)]": [True, False],
    "any(x IN [null, 0] WHERE x > 1)": None,
    "toUpper(trim(s))": "HÉLLO WÖRLD",
    "toLower(lTrim(s))": "héllo wörld ",
    "size(s)": 13,
    "substring(s, 2, 3) + left(n, 1) + right(n, 1)": "éll42",
    "reverse('aé')": "éa",
    "split('a||b', '|')": ["a", "", "b"],
    "replace(s, 'l', '')": " Héo Wörd ",
    "join(['a', 'b'], '-')": "a-b",
    "regexExtract(s, 'W(.)')": "ö",
    "regexExtractAll('a1b22', '[0-9]+')": ["1", "22"],
    "regexSplit('a, b;c', '[,;] *')": ["a", "b", "c"],
    "regexReplace('ab', '(a)(b)', '$2$1')": "ba",
    "[head([1, 2]), last([1, 2]), size(tail([1, 2]))]": [1, 2, 1],
    "keys({b: 1, a: 2})": ["b", "a"],
    "coalesce(none, nullIf(n, '42'), 'c')": "c",
    "[abs(-2), sign(-2)]": [2, -1],
    "[ceil(1.2), floor(-1.2), round(2.5), sqrt(9)]": [2.0, -2.0, 3.0, 3.0],
    "toInteger(n) + 1": 43,
    "toInteger(2.9)": 2,
    "toInteger('0.99999999999999999999')": 0,
    "toInteger('-12345678901234567.5')": -12345678901234567,
    "'n' + toInteger(n) + 1": "n421",
    "toFloat(n)": 42.0,
    "toBoolean('True')": True,
    "toString(1.0) + toString(true)": "1.0true",
    "toIntegerOrNull(s)": None,
    "toIntegerList(split('1 2', ' '))": [1, 2],
    "parseJson('{\"a\": [1, 2]}').a": [1, 2],
    "toJson({a: 'x'})": '{"a":"x"}',
    "sha256(n)": hashlib.sha256(b"42").hexdigest(),
    "date('03.02.2014', '%d.%m.%Y')": "2014-02-03",
    "date('2020-01-31') + duration('P1M')": "2020-02-29",
    "date({year: 2014, month: 2, day: 3}).dayOfWeek": 1,
    "datetime('2020-03-28T12:00[Europe/Oslo]') + duration('P1D')": (
        "2020-03-29T12:00:00+02:00[Europe/Oslo]"
    ),
    "point({x: 1, y: 2}).y": 2.0,
}


def test_results(folder):
    lets = {f"v{i}": text for i, text in enumerate(RESULTS)}
    (row,) = folder.build(table(let=lets), t=ROW).rows
    found = {text: row.get(name) for name, text in lets.items()}
    assert {t: repr(v) for t, v in found.items()} == {t: repr(v) for t, v in RESULTS.items()}


@pytest.mark.parametrize(
    "text, said",
    [
        ("toInteger(s)", "Héllo"),
        ("toFloat(s)", "Héllo"),
        ("toBoolean(s)", "Héllo"),
        ("date(s)", "Héllo"),
        ("parseJson(s)", "JSON"),
        ("toInteger(n) / 0", "zero"),
        ("9223372036854775807 + toInteger(n)", "64-bit"),
        ("n > 5", "toInteger"),
        ("n + 1", "toInteger"),
        ("trim(n) > 0", "toInteger"),
        ("coalesce(n, 0) + 1", "toInteger"),
        ("nullIf(n, 42)", "toInteger"),
        ("date({year: toInteger(n), day: 5})", "parts"),
        ("range(0, 9999999999 + toInteger(n))", "limit"),
        ("'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' + n =~ '(a+)+.'", "limit"),
    ],
)
def test_a_failure_is_a_bad_row_and_never_null(folder, text, said):
    says(folder.refuse(table(let={"v": text}), t=ROW), "t.csv:2", said)


@pytest.mark.parametrize(
    "text, said",
    [
        ("1 + * 2", "mapping.yaml:5:16"),
        ("spilt(s, ',')", "split"),
        ("split(s)", "argument"),
        ("s =~ '('", "regular expression"),
        ("rand()", "clock or on chance"),
        ("randomUUID()", "clock or on chance"),
        ("timestamp()", "clock or on chance"),
        ("date()", "clock or on chance"),
        ("(" * 5000 + "1" + ")" * 5000, "deep"),
        ("1" + " + 1" * 50000, "limit"),
        ("nne", "none"),
    ],
    ids=lambda text: text[:16],
)
def test_a_fault_in_an_expression_points_into_the_mapping(folder, text, said):
    mapping = (
        f"sources:\n  - file: t.csv\n    vertices: [{{label: T}}]\n    let:\n      v:   {text}\n"
    )
    says(folder.refuse(mapping, t=ROW), "mapping.yaml:", said)


def test_lets_follow_each_other_replace_columns_and_take_declared_types(folder):
    lets = {"s": "trim(s)", "size": "size(s)", "day": "'2020-01-' + id + id"}
    assert folder.build(table(types={"day": "date", "size": "float"}, let=lets), t=ROW).rows == [
        {"id": "1", "s": "Héllo Wörld", "n": "42", "size": 11.0, "day": "2020-01-11"}
    ]


def test_where_accounts_for_the_rows_that_it_leaves_out(folder):
    graph = folder.build(table(where="k <> 'x'"), t="id,k\n1,a\n2,x\n3,\n")
    assert graph.rows == [{"id": "1", "k": "a"}]
    assert folder.summary["rows"] == {"read": 3, "bad": 0, "filtered": 2, "tolerated": 0}


EACH = """
    labels: {Post: {key: id}, Tag: {key: tag}}
    sources:
      - file: t.csv
        each: {tag: "split(tags, '|')"}
        where: "tag IS NULL OR tag <> 'x'"
        vertices: [{role: post, label: Post, properties: id}, {role: tag, label: Tag}]
        edges: [{type: TAGGED, from: post, to: tag}]
"""


def test_each_makes_a_row_an_element_and_keeps_a_row_without_any(folder):
    graph = folder.build(EACH, t="id,tags\n1,a|b|x\n2,b\n3,\n")
    assert folder.counts() == {"Post": 3, "Tag": 2, "TAGGED": 3}
    assert [(graph.rows[e.start]["id"], graph.rows[e.end]["tag"]) for e in graph.edges] == [
        ("1", "a"),
        ("1", "b"),
        ("2", "b"),
    ]


@pytest.mark.threads
def test_expressions_give_the_same_bytes_on_any_number_of_threads(folder):
    rows = "id,tags\n" + "".join(f"{i},t{i % 7}|u{i % 11}|x\n" for i in range(3000))
    folder.build(EACH, "--threads", 1, t=rows)
    alone = folder.read("store.gk")
    folder.build(EACH, "--threads", 4, tuning=TINY)
    assert folder.read("store.gk") == alone
    assert folder.counts() == {"Post": 3000, "Tag": 18, "TAGGED": 6000}


def test_a_row_without_elements_must_pass_the_rest_of_the_filter(folder):
    mapping = EACH.replace("tag IS NULL OR tag <> 'x'", "ok = 'y' AND tag <> 'x'")
    assert folder.build(mapping, t="id,ok,tags\n1,,\n2,y,\n3,,a\n").rows == [{"id": "2"}]


def test_conversions_follow_the_source_s_decimal_mark(folder):
    let = {"x": "toFloat(x)"}
    says(folder.refuse(table(let=let), t="id;x\na;1.234\nb;1,5\n"), "decimal", "1 bad row")
    assert [row["x"] for row in folder.build(table(let=let, decimal=",")).rows] == [1234.0, 1.5]


def test_what_an_element_or_a_condition_needs_is_freed_after_it(folder):
    items = "|".join(map(str, range(1500)))
    mapping = table(
        key="item",
        each={"i": "range(0, size(split(s, '|')) - 1)"},
        let={
            "n": "size([x IN split(s, '|') WHERE x IN split(s, '|')])",
            "item": "split(s, '|')[i]",
        },
        ignore="s",
    )
    assert len(folder.build(mapping, "--memory", "16M", t=f"s\n{items}\n").rows) == 1500
