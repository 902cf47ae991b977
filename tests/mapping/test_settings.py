"""A mapping's settings for stricter and looser reading than the usual."""
import json

import pytest

from harness import says, table


def values(folder, rows, kind="string", **source):
    return [
        row.get("v")
        for row in folder.build(table(types={"v": kind}, **source), t="id,v\n" + rows).rows
    ]


@pytest.mark.parametrize(
    "source, kind, rows, expected",
    [
        ({"empty": "absent"}, "string", '1,""\n', [None]),
        ({"empty": "text"}, "string", "1,\n", [""]),
        ({"empty_lists": True}, "int[]", '1,""\n2,\n', [[], None]),
        ({"list_escape": True}, "string[]", "1,a\\;b;c\\d\n", [["a;b", "c\\d"]]),
        ({"trim": True}, "string", '1, a \n2, " b "\n', ["a", " b "]),
        ({"trim": "start"}, "string", ' 1,  a \n2, " b "\n', ["a ", " b "]),
        ({"missing_fields": "absent"}, "string", "1\n", [None]),
        ({"extra_fields": "ignore"}, "string", "1,a,b\n", ["a"]),
        (
            {"escape": "backslash", "escape_in_quotes": True},
            "string",
            '1,"\\""\n2,\\\n',
            ['"', "\\"],
        ),
        ({}, {"type": "date", "date_format": "%d/%m/%Y"}, "1,03/02/2014\n", ["2014-02-03"]),
        ({}, {"type": "float", "decimal": ","}, '1,"1,234"\n', [1.234]),
        ({}, {"type": "int", "min": 1, "max": 2}, "1,1\n2,2\n", [1, 2]),
    ],
)
def test_settings(folder, source, kind, rows, expected):
    assert values(folder, rows, kind, **source) == expected


@pytest.mark.parametrize(
    "kind, rows, words",
    [
        ({"type": "int", "min": 1}, "1,0\n", "t.csv:2"),
        ({"type": "int", "required": True}, "1,\n", "v is required"),
        ({"type": "string", "min": 1}, "1,a\n", "min does not go with the type string"),
    ],
)
def test_limits_of_a_type(folder, kind, rows, words):
    says(folder.refuse(table(types={"v": kind}), t="id,v\n" + rows), words)


def test_the_nearest_type_counts(folder):
    mapping = """
        types: {a: int, b: int, c: int}
        labels: {T: {types: {b: float, c: float}}}
        sources: [{file: t.csv, vertices: [{label: T, types: {c: string}}]}]"""
    assert (
        json.dumps(folder.build(mapping, t="a,b,c\n1,1,1\n").rows)
        == '[{"a": 1, "b": 1.0, "c": "1"}]'
    )


def test_conflict_rules_by_property(folder):
    mapping = table()
    mapping["labels"]["T"]["on_conflict"] = {"a": "first", "b": "collect", "*": "last"}
    assert folder.build(mapping, t="id,a,b,c\n1,x,x,x\n1,y,y,y\n").rows == [
        {"id": "1", "a": "x", "b": ["x", "y"], "c": "y"}
    ]


def test_a_mapping_tolerates_only_the_kinds_that_it_names(folder):
    mapping = {**table(types={"v": "int"}), "tolerate": {"kinds": ["duplicate"], "rows": 1}}
    mapping["labels"]["T"]["on_conflict"] = "reject"
    assert folder.build(mapping, t="id,v\n1,\n1,2\n").rows == [{"id": "1"}]
    assert folder.summary["rows"]["tolerated"] == 1
    says(folder.refuse(mapping, t="id,v\n1,\n1,2\n1,3\n"), "t.csv:4")
    says(folder.refuse(mapping, t="id,v\n1,x\n"), "t.csv:2")


def test_when_warn_and_reject(folder):
    mapping = """
        labels: {A: {key: id}, B: {key: id}}
        sources:
          - file: t.csv
            warn: {without a kind: kind IS NULL}
            reject: {the kind is forbidden: kind = 'z'}
            vertices:
              - {label: A, role: a, when: kind = 'a', except: [kind, nowhere]}
              - {label: B, role: b}
            edges: [{type: E, from: a, to: b}]"""
    graph = folder.build(mapping, "--max-bad-rows=1", t="id,kind,n\n1,a,x\n2,,y\n3,z,\n")
    assert (graph.rows, len(graph.edges)) == ([{"id": "1", "n": "x"}, {"id": "1"}, {"id": "2"}], 1)
    says(folder.stderr, "t.csv: 1 row without a kind", "t.csv:4: the kind is forbidden")


def test_a_source_may_only_check(folder):
    mapping = table()
    mapping["sources"].append(
        {"file": "t.csv", "each": {"x": "split(id, ';')"}, "reject": {"no zero": "x = '0'"}}
    )
    says(folder.refuse(mapping, t="id\n1\n2;0\n"), "t.csv:3: no zero")


def test_rows_of_json_on_one_line_have_their_own_places(folder):
    folder.write("t.json", '[{"a": 1}, {"a": 1}]')
    mapping = table(file="t.json", let={"id": "rowPlace()", "all": "toJson(row())"})
    assert [row["all"] for row in folder.build(mapping).rows] == ['{"a":1}'] * 2


@pytest.mark.parametrize("text", ['"1,500"', "1 500", "1'500"])
def test_thousands_marks_can_be_ruled_out(folder, text):
    assert values(folder, f"1,{text}\n", "float", decimal=".") == [1500.0]
    mapping = table(types={"v": "float"}, decimal=".", thousands=False)
    says(folder.refuse(mapping, t=f"id,v\n1,{text}\n"), "is not a float")


@pytest.mark.parametrize(
    "kind, unit, zone, text, expected",
    [
        ("datetime", "epoch_millis", None, "1236950581249", "2009-03-13T13:23:01.249Z"),
        ("datetime", "epoch_seconds", None, "1236950581.249", "2009-03-13T13:23:01.249Z"),
        ("datetime", "%s", "+01:00", "0", "1970-01-01T01:00:00+01:00"),
        ("datetime", "epoch_micros", None, "-1", "1969-12-31T23:59:59.999999Z"),
        ("datetime", "epoch_nanos", None, "9223372036854775807", "2262-04-11T23:47:16.854775807Z"),
        (
            "datetime",
            "epoch",
            "Europe/Oslo",
            "1414287000",
            "2014-10-26T02:30:00+01:00[Europe/Oslo]",
        ),
        ("datetime", "epoch_millis", None, "2014-02-03T10:00Z", "2014-02-03T10:00:00Z"),
        ("localdatetime", "epoch_seconds", "Asia/Tokyo", "0", "1970-01-01T09:00:00"),
        ("date", "epoch_millis", None, "628646400000", "1989-12-03"),
    ],
)
def test_times_that_count_from_1970(folder, kind, unit, zone, text, expected):
    assert values(folder, f"1,{text}\n", kind, date_format=unit, timezone=zone) == [expected]
    if "T" not in text:
        folder.write("t.jsonl", f'{{"id": 1, "v": {text}}}\n')
        assert values(folder, "", kind, date_format=unit, timezone=zone, file="t.jsonl") == [
            expected
        ]


@pytest.mark.parametrize(
    "kind, unit, text, words",
    [
        ("datetime", None, "1236950581249", "date_format to epoch_millis"),
        ("date", None, "1236950581", "date_format to epoch_seconds"),
        ("datetime", "epoch_seconds", "1236950581249", "date_format to epoch_millis"),
        ("datetime", "epoch_nanos", "1.5", "finer than a nanosecond"),
        ("date", "epoch_seconds", "1236950581", "has a time, which a date would lose; correct"),
    ],
)
def test_a_count_from_1970_that_does_not_fit(folder, kind, unit, text, words):
    says(folder.refuse(table(types={"v": kind}, date_format=unit), t=f"id,v\n1,{text}\n"), words)


def test_a_number_from_json_follows_the_date_format(folder):
    folder.write("t.jsonl", '{"id": 1, "v": 10111012}\n')
    assert values(folder, "", "date", date_format="%d%m%Y", file="t.jsonl") == ["1012-11-10"]
