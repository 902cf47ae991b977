"""JSON Lines, JSON arrays and lines of text as sources."""
import gzip
import json

import pytest

from harness import TINY, says, table

ITEMS = [
    {"id": 1, "name": 'a "b"\n],{', "score": 1.5, "tags": ["x", "y"], "home": {"town": "Ås"}},
    {"name": "\U0001f600", "id": 2**63 - 1, "ok": True, "score": None, "mixed": [1, "a"]},
]
LINES = "".join(json.dumps(item) + "\n" for item in ITEMS)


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
    graph = folder.build(
        """
        labels: {Order: {key: id}, Item: {key: id}}
        sources:
          - file: t.json
            each: {line: lines}
            let: {who: buyer.name, sku: line.sku, n: line.n}
            vertices:
              - {role: order, label: Order, properties: [id, who]}
              - {role: item, label: Item, properties: {id: sku}}
            edges: [{type: HAS, from: order, to: item, properties: n}]
        """
    )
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
