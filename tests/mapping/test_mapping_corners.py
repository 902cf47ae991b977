"""Rows in which a mapping's rarer settings meet each other."""

import pytest

from harness import json_lines, says, table


def lines(*objects):
    return json_lines(objects)


def numbers(*texts):
    return "id,v\n" + "".join(f'{n},"{text}"\n' for n, text in enumerate(texts))


@pytest.mark.parametrize("kind", ["float", "float[]"])
@pytest.mark.parametrize("others", [[], ["2.5"]])
def test_a_decimal_comma_puts_a_point_that_was_trusted_in_doubt(folder, kind, others):
    rows = numbers("1.234,5", "1.200", *others)
    says(
        folder.refuse(table(types={"v": kind}, list_delimiter=";"), "--max-bad-rows=all", t=rows),
        't.csv:3: column "v": "1.200" could have a decimal mark or a thousands mark',
        "as t.csv:2 has a decimal comma; set the source's decimal",
    )


def test_a_stray_decimal_comma_is_a_bad_row(folder):
    rows = numbers("1,5", "1.200", "2.5", "0.125")
    graph = folder.build(table(types={"v": "float"}), "--max-bad-rows=1", t=rows)
    assert [row["v"] for row in graph.rows] == [1.2, 2.5, 0.125]
    says(folder.stderr, 't.csv:2: column "v": "1,5" has a decimal comma, but others in its column')


def test_a_null_marker_does_not_show_how_its_column_is_written(folder):
    graph = folder.build(table(types={"v": "float"}, nulls="-9.9"), t='id,v\n1,"1,5"\n2,-9.9\n')
    assert graph.rows == [{"id": "1", "v": 1.5}, {"id": "2"}]


def test_a_vertex_may_say_how_its_key_is_written(folder):
    own = {"label": "T", "types": {"id": {"type": "date", "date_format": "%m/%d/%Y"}}}
    graph = folder.build(table(types={"id": "date"}, vertices=own), t="id\n03/02/2014\n")
    assert graph.rows == [{"id": "2014-03-02"}]


def linked(label, **to):
    return {
        "labels": {"T": {"key": "id", **label}},
        "sources": {
            "file": "t.jsonl",
            "vertices": {"label": "T", "role": "t"},
            "edges": {"type": "E", "from": "t", "to": {"label": "T", "key": "to", **to}},
        },
    }


@pytest.mark.parametrize(
    "label, first, ends", [({"empty_key": True}, "", ["", "a"]), ({}, "0", ["a"])]
)
def test_empty_keys_in_lists_of_references(folder, label, first, ends):
    folder.write("t.jsonl", lines({"id": first, "to": ["a", None, ""]}, {"id": "a"}))
    assert folder.build(linked(label)).links() == [(first, "E", end) for end in ends]


def test_the_limits_of_a_key_hold_in_lists_and_only_a_vertex_requires_it(folder):
    types = {"id": {"type": "int", "max": 9, "required": True}}
    folder.write("t.jsonl", lines({"id": 1}, {"id": 2, "to": [1, 10]}, {}))
    says(
        folder.refuse(linked({"types": types}, missing="create")),
        't.jsonl:2: column "to": 10 is outside the range of id',
        't.jsonl:3: column "id": id is required',
        "2 bad rows",
    )


@pytest.mark.parametrize(
    "source, types, text, expected",
    [
        ({"format": "tsv"}, {}, "id\ta,b\n1\tx,y\n", {"a,b": "x,y"}),
        ({"header": True, "quote": False}, {}, 'id,v\n1,"x\n', {"v": '"x'}),
        ({"ignore": "v"}, {}, "id,v,w,v\n1,a,b,c\n", {"w": "b"}),
        ({"let": {"name": "toUpper(name)"}}, {}, "id,Name\n1,a\n", {"name": "A"}),
        ({"format": "json"}, {}, '[] [ {"id": "1", "": 2} ]', {"column_2": 2}),
        ({"format": "jsonl"}, {"v": "json"}, '{"id": "1", "v": "x"}', {"v": "x"}),
        (
            {"format": "jsonl", "ignore": ["v", "V"], "missing_columns": "absent"},
            {},
            '{"id": "1", "v": 2}',
            {},
        ),
        (
            {"format": "jsonl"},
            {"v": "date[]"},
            '{"id": "1", "v": ["03/02/2014", "25/02/2014"]}',
            {"v": ["2014-02-03", "2014-02-25"]},
        ),
    ],
)
def test_columns(folder, source, types, text, expected):
    graph = folder.build(table(types=types, **source), t=text)
    assert graph.rows == [{"id": "1", **expected}]


@pytest.mark.parametrize(
    "types, value, words",
    [
        ({"v": {"type": "int[]", "size": 2}}, "[]", "[] has 0 items, but v must have 2"),
        ({"v": "int"}, "[1]", "[1] cannot be stored in v, of type int"),
        ({"v": "int[]"}, "[1, null]", "null cannot be stored in v, of type int[]"),
        ({"v": "int[]"}, '[1, " "]', '" " cannot be stored in v, of type int[]'),
    ],
)
def test_json_that_its_type_cannot_hold(folder, types, value, words):
    mapping = table(types=types, format="jsonl")
    says(folder.refuse(mapping, t=f'{{"id": "1", "v": {value}}}'), 't.csv:1: column "v"', words)


def test_a_key_that_no_object_has_is_warned_of(folder):
    folder.build(table(format="jsonl", ignore="nmae"), t='{"id": "1"}')
    says(folder.stderr, 't.csv: no object has the key "nmae"')


def test_labels_from_columns(folder):
    mapping = """
        labels: {Town: {key: id}, Note: {}}
        sources:
          format: jsonl
          file: t.csv
          vertices:
            - {label: Note, properties: []}
            - {label: {column: kind}, key: id, extra_labels: {column: more}, properties: name}
    """
    rows = lines(
        {"kind": "town", "id": "a", "more": 7},
        {"kind": "Town", "id": "b", "more": "{x,y}"},
        {},
        {"id": "c"},
        {"name": "d"},
        {"kind": ["Town"], "id": "e"},
        {"kind": "Note", "id": "f"},
    )
    graph = folder.build(mapping, "--max-bad-rows=4", t=rows)
    assert [v.labels for v in graph.vertices] == [["Note"]] * 3 + [
        ["Town", "7"],
        ["Town", "x", "y"],
    ]
    says(
        folder.stderr,
        't.csv:4: column "kind": the label is empty',
        't.csv:5: column "kind": the label is empty',
        't.csv:6: column "kind": "["Town"]" is not a single value',
        't.csv:7: column "kind": "Note" has no key',
    )


def test_an_edge_s_end_without_a_label_is_a_bad_row(folder):
    ends = {"from": {"label": "T"}, "to": {"label": {"column": "kind"}, "key": "to"}}
    mapping = table(vertices=[], edges={"type": "E", **ends})
    message = folder.refuse(mapping, t="id,kind,to\n1,,\n")
    says(message, 't.csv:2: column "kind": the label is empty')


def test_past_a_hundred_groups_a_kind_s_problems_are_one(folder):
    names = [f"c{i}" for i in range(103)]
    mapping = table(key=[], types=dict.fromkeys(names, "int"))
    folder.build(mapping, "--max-bad-rows=1", t=",".join(names) + "\n" + "x," * 103)
    assert [group["count"] for group in folder.summary["problems"]] == [1] * 100 + [3]


def test_keys_that_look_alike_are_sought_in_the_smallest_key_spaces(folder):
    mapping = {
        "labels": {"*": {"key": "id"}},
        "sources": {"file": "t.csv", "vertices": {"label": {"column": "kind"}}},
    }
    rows = "kind,id\nA,x\nA,X\nB,y\nB,Y\n" + "".join(f"B,{i}\n" for i in range(19998))
    folder.prepare(mapping, {"t": rows})
    done = folder.run("build", "mapping.yaml", "--dry-run", "--quiet")
    says(done.stderr, '1 key looks like another, as "X" and "x" of A')
