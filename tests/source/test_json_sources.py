"""JSON Lines, JSON arrays and lines of text as sources."""

import gzip
import json

import pytest

from harness import TINY, json_lines, says, table

ITEMS = [
    {"id": 1, "name": 'a "b"\n],{', "score": 1.5, "tags": ["x", "y"], "home": {"town": "Ås"}},
    {"name": "\U0001f600", "id": 2**63 - 1, "ok": True, "score": None, "mixed": [1, "a"]},
]
LINES = json_lines(ITEMS)


@pytest.mark.parametrize(
    "name, content",
    [
        ("t.jsonl", LINES),
        ("t.ndjson", "\ufeff\n" + LINES.replace("}\n", "}\r\n\r\n").rstrip()),
        ("t.jsonl.gz", gzip.compress(LINES.encode())),
        ("t.json", json.dumps(ITEMS)),
        ("t.json", json.dumps(ITEMS, indent=2, ensure_ascii=False)),
        ("t.json", LINES),
        ("t.json", json.dumps(ITEMS).encode("utf-16")),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("tuning", [None, TINY])
def test_values_keep_their_types(folder, name, content, tuning):
    folder.write(name, content)
    graph = folder.build(table(types={"id": "int"}, file=name), tuning=tuning)
    assert graph.rows == [{k: v for k, v in item.items() if v is not None} for item in ITEMS]


def test_nested_fields_and_lists(folder):
    orders = [{"id": "o", "buyer": {"name": "Ann"}, "lines": [{"sku": s, "n": 2} for s in "ab"]}]
    folder.write("t.json", json.dumps(orders))
    graph = folder.build("""
        labels: {Order: {key: id}, Item: {key: id}}
        sources:
          - file: t.json
            each: {line: lines}
            let: {who: buyer.name, sku: line.sku, n: line.n}
            vertices:
              - {role: order, label: Order, properties: [id, who]}
              - {role: item, label: Item, properties: {id: sku}}
            edges: [{type: HAS, from: order, to: item, properties: n}]
        """)
    assert graph.links() == [("o", "HAS", "a"), ("o", "HAS", "b")]
    assert graph.rows[2] == {"id": "o", "who": "Ann"} and graph.edges[0].properties == {"n": 2}


@pytest.mark.parametrize(
    "line",
    [
        '{"id": 2, "a": }',
        "[2]",
        '{"id": 2.5}',
        '{"id": 2, "a": 1, "a": 2}',
        '{"id": 2, "a": "\\ud800"}',
        '{"id": 2, "a": ' + "[" * 100000 + "]" * 100000 + "}",
    ],
    ids=lambda line: line[:24],
)
def test_what_cannot_be_kept_exactly_is_a_bad_row(folder, line):
    folder.write("t.jsonl", f'{{"id": 1}}\n{line}\n{{"id": 3}}\n')
    graph = folder.build(table(types={"id": "int"}, file="t.jsonl"), "--max-bad-rows", 1)
    assert graph.rows == [{"id": 1}, {"id": 3}]
    says(folder.stderr, "t.jsonl:2")


@pytest.mark.parametrize("text", ['[{"id": "a"}, {"id": "b"}', '[{"id": "a"}, {"id'])
def test_an_array_that_is_cut_off_is_an_error(folder, text):
    folder.write("t.json", text)
    says(folder.refuse(table(file="t.json"), "--max-bad-rows", "all"), "t.json")


def test_a_bad_item_is_found_by_its_line(folder):
    folder.write("t.json", json.dumps([{"id": 1}, {"id": "x"}], indent=1))
    says(folder.refuse(table(types={"id": "int"}, file="t.json")), "t.json:5", "item 2")


def test_an_array_larger_than_the_memory_is_streamed(folder):
    folder.write("t.json", json.dumps([{"id": i, "pad": "x" * 200} for i in range(100000)]))
    folder.prepare(table(types={"id": "int"}, file="t.json"), {})
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--memory", "16M")
    assert folder.counts() == {"T": 100000}


def test_lines_of_text_are_split_by_a_pattern(folder):
    folder.write("t.log", 'a: 1 "x", y\r\nnonsense\n\nb: 2\n')
    mapping = table(
        types={"n": "int"}, file="t.log", pattern=r"(?<id>\w+): (?<n>\d+) ?(?<rest>.+)?"
    )
    graph = folder.build(mapping, "--max-bad-rows", 1)
    assert graph.rows == [{"id": "a", "n": 1, "rest": '"x", y'}, {"id": "b", "n": 2}]
    says(folder.stderr, "t.log:2", "pattern")


def test_numbers_past_int_and_float_are_kept_as_json(folder):
    folder.write("t.jsonl", '{"id": "a", "n": 123456789012345678901234567890, "x": 1e999}')
    folder.build(table(file="t.jsonl"))
    says(folder.run("export", "store.gk", "--format", "jsonl").stdout, '567890,"x":1e999')


def test_numbers_in_a_list_are_converted_from_their_own_text(folder):
    folder.write("t.jsonl", '{"id":1.10,"s":[1.10, 1e2],"n":[9007199254740993.0],"to":[ 1.10 ]}')
    mapping = table(types={"s": "string[]", "n": "int[]"}, file="t.jsonl")
    mapping["sources"][0]["vertices"][0]["role"] = "t"
    mapping["sources"][0]["edges"] = {"type": "E", "from": "t", "to": {"label": "T", "key": "to"}}
    graph = folder.build(mapping)
    assert graph.rows == [{"id": "1.10", "s": ["1.10", "1e2"], "n": [9007199254740993]}]
    assert graph.links() == [("1.10", "E", "1.10")]


@pytest.mark.parametrize(
    "value, source",
    [
        ("9007199254740993.0", {"let": {"n": "o.v"}}),
        ('"31"', {"where": "o.v > 0"}),
        ("12345678901234567890", {"where": "o.v > 0"}),
    ],
)
def test_a_nested_value_is_not_rounded_or_filtered_by_accident(folder, value, source):
    folder.write("t.jsonl", f'{{"id": "a", "o": {{"v": {value}}}}}')
    says(folder.refuse(table(types={"n": "int"}, file="t.jsonl", **source)), "t.jsonl:1")


def wrapped(folder, text, items="data"):
    folder.write("t.json", text)
    return table(file="t.json", items=items)


@pytest.mark.parametrize(
    "text, items",
    [
        ('{"data": [{"id": 1}, {"id": 2}]}', "data"),
        (
            '{"a": {"data":[{"id":9}]}, "b": "\\"data\\": [", "data": [{"id":1},{"id":2}], "c":1}',
            "data",
        ),
        ('{"data": [{"id": 1}]}\n{"data": []}\n{"next": null, "data": [{"id": 2}]}', "data"),
        (
            '{"r": [1], "x": {"n": 2, "r\\u00e9": [{"id": 1}, {"id": 2}], "m": {}}, "y": {}}',
            ["x", "ré"],
        ),
    ],
)
def test_items_names_the_array_of_rows(folder, text, items):
    assert folder.build(wrapped(folder, text, items)).rows == [{"id": "1"}, {"id": "2"}]


@pytest.mark.parametrize(
    "text, words",
    [
        ('{"rows": []}', 'array under the key "data"'),
        ('{"data": null}', 'array under the key "data"'),
        ('[{"id": 1}]', 'array under the key "data"'),
        ('{"data": [{"id": 1}]}\n{"error": "too many requests"}', "t.json:2"),
        ('{"data": [{"id": 1}]', "cut off"),
        ('{"data": [{"id": 1} {"id": 2}]}', "lacks a comma"),
    ],
)
def test_a_document_without_that_array_fails(folder, text, words):
    says(folder.refuse(wrapped(folder, text), "--max-bad-rows=all"), words)


def test_a_large_document_is_streamed_or_told_how(folder):
    rows = ",".join(f'{{"id": {n}, "v": "{"x" * 7000}"}}' for n in range(10_000))
    folder.prepare(wrapped(folder, f'{{"data": [{rows}]}}'), {})
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--memory=32M")
    assert folder.counts() == {"T": 10_000}
    says(folder.refuse(table(file="t.json")), "64 MiB", "items: data")
    folder.write("t.json", '{"data": [{"id": 1}]}')
    says(folder.refuse(table(file="t.json")), 'no object has the key "id"', "items: data")


def test_python_s_floats_that_are_not_finite(folder):
    folder.write("t.jsonl", '{"id": 1, "w": NaN, "l": [Infinity, -Infinity, 1.5], "n": NaN}\n')
    assert folder.build(table(file="t.jsonl")).rows == [
        {"id": "1", "w": "NaN", "l": ["Infinity", "-Infinity", 1.5], "n": "NaN"}
    ]
    assert folder.query("MATCH (t) RETURN isNaN(t.w), t.l[0] > 1") == [[True, True]]
    says(folder.refuse(table(file="t.jsonl", types={"n": "int"})), "nulls: ['NaN']")
    graph = folder.build(table(file="t.jsonl", types={"n": "int"}, nulls="NaN", ignore="l"))
    assert graph.rows == [{"id": "1"}]
    folder.write("t.jsonl", '{"id": NaN}\n')
    says(folder.refuse(table(file="t.jsonl")), "NaN is no text")
    folder.write("t.jsonl", '{"id": 1, "o": {"w": NaN}}\n')
    says(folder.refuse(table(file="t.jsonl")), 'column "o"', "no NaN")


def spread(file="t.jsonl", types=None, **source):
    return table(types=types, file=file, vertices={"label": "T", "properties_from": "p"}, **source)


def test_an_object_s_members_become_properties(folder):
    folder.write(
        "t.jsonl",
        '{"id": 1, "m": 0, "p": {"z": 1.10, "a": [1], "day": "3 Feb 2014", "id": "1", "m": 0}}\n'
        '{"id": 2, "p": {"o": {"x": 1.0}, "none": null, "a": " x ", "z": "NA"}}\n{"id": 3}\n',
    )
    assert folder.build(
        spread(types={"z": "string", "day": "date"}, trim=True, nulls="NA")
    ).rows == [
        {"id": "1", "a": [1], "day": "2014-02-03", "m": 0, "z": "1.10"},
        {"id": "2", "a": "x", "o": {"x": 1.0}},
        {"id": "3"},
    ]
    graph = folder.build(spread("t.csv"), t='id,p\n1,"{""a"": 1}"\n2,\n')
    assert graph.rows == [{"id": "1", "a": 1}, {"id": "2"}]
    graph = folder.build(spread("t.csv", let={"p": "{day: date(q)}"}), t="id,q\n1,2014-02-03\n")
    assert folder.query("MATCH (t) RETURN t.day.year") == [[2014]]


@pytest.mark.parametrize(
    "row, words",
    [
        ('{"id": 1, "p": {"id": 2}}', 'the member "id" differs'),
        ('{"id": 1, "a": 1, "p": {"a": 2}}', 'the member "a" differs'),
        ('{"id": 1, "p": {"": 2}}', "cannot be a property"),
        ('{"id": 1, "p": [1]}', "is not a JSON object"),
        ('{"id": 1, "p": {"n": "x"}}', "change the type of n"),
        ('{"id": null, "p": {"a": 1}}', "would be lost"),
    ],
)
def test_a_member_that_cannot_be_stored_is_a_bad_row(folder, row, words):
    folder.write("t.jsonl", row)
    says(folder.refuse(spread(types={"n": "int"})), "t.jsonl:1", words)


@pytest.mark.parametrize(
    "source, text, expected",
    [
        ({"format": "jsonl", "trim": True}, '{"id": " 1 ", "v": [" a"]}', ["a"]),
        ({"format": "json", "trim": True, "empty": "absent"}, '{"id": "1", "v": " "}', None),
        ({"format": "jsonl", "nulls": [-999]}, '{"id": "1", "v": -999}', None),
        ({"pattern": "(?<id>.*):(?<v>.*)", "trim": True}, " 1 : a ", "a"),
        ({"pattern": "(?<id>.*):(?<v>.*)", "empty": "text"}, "1:", ""),
        ({"pattern": "(?<id>.)(:(?<v>.*))?", "empty": "text"}, "1", None),
    ],
)
def test_settings_for_values_hold_in_every_format(folder, source, text, expected):
    (row,) = folder.build(table(**source), t=text).rows
    assert (row["id"], row.get("v")) == ("1", expected)


@pytest.mark.parametrize(
    "setting",
    [
        {"multiline": False},
        {"missing_fields": "absent"},
        {"extra_fields": "ignore"},
        {"keep_quoted_blanks": True},
        {"escape_in_quotes": True},
    ],
    ids=str,
)
def test_settings_for_csv_are_refused_elsewhere(folder, setting):
    folder.write("t.json", '{"id": "1"}')
    (key,) = setting
    for source in [{"file": "t.json"}, {"format": "jsonl"}, {"pattern": "(?<id>.*)"}]:
        says(folder.refuse(table(**source, **setting), t=""), "mapping.yaml:1", key)
    says(folder.refuse(table(**setting), "--bind=t.csv=t.json"), key)
