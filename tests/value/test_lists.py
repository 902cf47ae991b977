"""Lists as people and programs write them."""
import csv
import io
import json

import pytest
from hypothesis import given, settings, strategies, HealthCheck

from harness import says, table


def column(*texts):
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows([("id", "v"), *enumerate(texts)])
    return out.getvalue()


@pytest.mark.parametrize(
    "kind, text, expected",
    [
        ("string[]", '["x","y"]', ["x", "y"]),
        ("string[]", "['p', 'q']", ["p", "q"]),
        ("string[]", "[x,y]", ["x", "y"]),
        ("string[]", "[]", []),
        ("string[]", " [ ] ", []),
        ("string[]", "[New York, it's, 'a, b']", ["New York", "it's", "a, b"]),
        ("string[]", "['a' 'b'\n 'c']", ["a", "b", "c"]),
        ("string[]", "('a',)", ["a"]),
        ("string[]", '["a;b", "[c]", "null", ""]', ["a;b", "[c]", "null", ""]),
        ("string[]", "[a];[b]", ["[a]", "[b]"]),
        ("string[]", "[1] and [2]", ["[1] and [2]"]),
        ("string[]", "(a, b)", ["(a, b)"]),
        ("string[]", "[draft] one;two", ["[draft] one", "two"]),
        ("string[]", "{'tis,None,a;b}", ["'tis", "None", "a;b"]),
        ("float[]", "[0.1, 0.2]", [0.1, 0.2]),
        ("float[]", "[ 1.   -2.5\n 1e-3]", [1.0, -2.5, 0.001]),
        ("int[]", "[1,234]", [1, 234]),
        ("int[]", "[101 102 103]", [101, 102, 103]),
        ("int[]", "(1, 2)", [1, 2]),
        ({"type": "int[]", "list_delimiter": ";"}, "1 234;5", [1234, 5]),
        ("string[]", "[Lee (Ann), Bo]", ["Lee (Ann)", "Bo"]),
        ("bool[]", "[True, False]", [True, False]),
        ("date[]", "[2014-02-03, 2015-01-01]", ["2014-02-03", "2015-01-01"]),
        ("json[]", "[1, 2];[3]", [[1, 2], [3]]),
        ({"type": "string[]", "list_delimiter": ","}, '["x","y"]', ["x", "y"]),
        ({"type": "string[]", "list_delimiter": ";"}, "[x,y]", ["[x,y]"]),
        ({"type": "int[]", "list_delimiter": " "}, "101 102 103", [101, 102, 103]),
        ({"type": "int[]", "list_delimiter": "blanks"}, " 101  102\t103", [101, 102, 103]),
        ({"type": "string[]", "distinct": True}, "x;;x;b;;x", ["x", "", "b"]),
        ({"type": "int[]", "distinct": True}, "1;01;2", [1, 2]),
    ],
)
def test_a_list_is_read(folder, kind, text, expected):
    assert folder.build(table(types={"v": kind}), t=column(text)).rows[0]["v"] == expected


@pytest.mark.parametrize(
    "kind, text",
    [
        ("int[]", "101 102 103"),
        ("float[]", "1 2"),
        ("int[]", "101 102;103"),
        ("string[]", "[(1, 2), (3, 4)]"),
        ("int[]", "[1, null]"),
        ("int[]", "[[1, 2], [3]]"),
        ("int[]", "[1 000, 2 000]"),
        ("int[]", "[1 2 ... 9]"),
        ("float[]", "[1,5; 2,5]"),
        ("string[]", "['a', None]"),
        ("string[]", "[a;b]"),
        ("string[]", "[a,,b]"),
        ("string[]", "['a' 'b' ... 'z']"),
        ("string[]", "[b'a', b'b']"),
        ("string[]", "[np.str_('a')]"),
        ("string[]", "{'a', 'b'}"),
        ("string[]", '[{"a": 1}]'),
        ("string[]", '["a", "b]'),
        ("string[]", r"['\d']"),
    ],
)
def test_a_list_that_is_in_doubt_is_a_bad_row(folder, kind, text):
    says(folder.refuse(table(types={"v": kind}), t=column(text)), 'column "v"', "list_delimiter")


def test_numbers_in_brackets_have_a_decimal_point_in_any_file(folder):
    graph = folder.build(table(types={"v": "float[]"}, decimal=","), t="id;v\n1;[1.250, 2]\n")
    assert graph.rows[0]["v"] == [1.25, 2.0]


def test_labels_from_a_column_are_such_a_list(folder):
    mapping = table(vertices=[{"label": "T", "extra_labels": [{"column": "v"}]}])
    assert folder.build(mapping, t=column("['A', 'B']")).vertices[0].labels == ["T", "A", "B"]
    says(folder.refuse(mapping, t=column("[A, NULL]")), "no sound list of labels")


@settings(max_examples=10, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(strategies.lists(strategies.lists(strategies.text(max_size=6), max_size=4), min_size=30))
def test_what_python_prints_is_read_back(folder, lists):
    for write in [repr, json.dumps, lambda items: repr(tuple(items))]:
        mapping = table(types={"id": "int", "v": "string[]"})
        assert [
            row["v"] for row in folder.build(mapping, t=column(*map(write, lists))).rows
        ] == lists


def test_brackets_can_be_text_between_commas_too(folder):
    mapping = table(types={"v": "string[]"}, list_delimiter=",", list_brackets=False)
    assert folder.build(mapping, t=column("[x]")).rows[0]["v"] == ["[x]"]
    flags = ["--nodes=n.csv", "--delimiter=|", "--array-delimiter=,"]
    assert folder.load_both(*flags, n="v:string[]|:ID\n[x]|1\n").rows == [{"v": ["[x]"]}]
