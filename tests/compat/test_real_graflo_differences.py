"""Each difference that docs/graflo.md lists holds, of GraFlo and of graphkiln."""
import re
from typing import NamedTuple

import pytest

from harness import ROOT, says
from manifests import P, Q, call, edge, vertex, write
from real_graflo import ingest


class Refused(NamedTuple):
    words: str


class Case(NamedTuple):
    """A manifest, what to look at in a graph, and what that is for each program."""

    vertices: list
    edges: list
    resources: list
    look: object
    theirs: object
    ours: object
    warning: str = ""


def rows(graph):
    return sorted((vertex.properties for vertex in graph.vertices), key=str)


def links(graph):
    """Each edge as the identities of its ends, which are one character long."""
    names = [v.properties.get("code", v.properties.get("id")) for v in graph.vertices]
    return sorted(names[e.start] + names[e.end] for e in graph.edges)


def of_vertices(name):
    return lambda graph: sorted((row.get(name) for row in rows(graph)), key=str)


def of_edges(name):
    return lambda graph: sorted((e.properties.get(name) for e in graph.edges), key=str)


def under(key, *steps):
    return {"key": key, "pipeline": list(steps)}


def role(name):
    return {"vertex": "p", "role": name, "from": {"id": name}}


def of_p(table, steps, look, theirs, ours, warning="", p=P, **more):
    """A case with the steps before one that makes a p."""
    return Case([p], [], [(table, [*steps, MAKE_P], more)], look, theirs, ours, warning)


MAKE_P, MAKE_Q = {"vertex": "p"}, {"vertex": "q"}
BOTH = [MAKE_P, MAKE_Q]
PQ, PP, WEIGHED = [edge("p", "q", "r")], [edge("p", "p", "r")], {"properties": ["w"]}
IDS, NAMES = of_vertices("id"), of_vertices("name")
FAILED = "a transform could not take"
RENAME = {"transform": {"rename": {"who": "id"}}}
DRESSED = [call("int", name, dress={"key": "kind", "value": "name"}) for name in "ab"]
LARGE = {"field": "name", "operator": "__gt__", "value": 5}

CASES = {
    "an edge without a relation": Case(
        [P, Q],
        [edge("p", "q")],
        [("id,code\n1,a\n", BOTH)],
        lambda graph: graph.edges[0].type,
        "",
        "p_q",
    ),
    "`assigned` and `blank` ids": of_p(
        "name\nAnn\n",
        [],
        lambda graph: re.sub("^[0-9a-f-]{36}$", "UUID", IDS(graph)[0]),
        "UUID",
        "r0:1.1:1:2",
        p={**P, "assigned": True},
    ),
    "an `assigned` identity not named `id`": of_p(
        "name\nAnn\n",
        [],
        lambda graph: sorted(rows(graph)[0]),
        ["id", "name", "uid"],
        ["name", "uid"],
        p=vertex("p", "uid", "name", assigned=True),
    ),
    "edges of a `blank` vertex": Case(
        [{**P, "blank": True}, Q],
        PQ,
        [([{"code": "a"}, {"code": "b", "p": {"name": "x"}}], [MAKE_Q, under("p", MAKE_P)])],
        lambda graph: [graph.vertices[e.end].properties["code"] for e in graph.edges],
        ["a"],
        ["b"],
    ),
    "extra cells in a row": of_p(
        "id,name\n1,A\n2,B\n3,C,D\n", [], NAMES, list("ABC"), Refused("r0.csv:4")
    ),
    "a value that does not fit `types`": of_p(
        "id\n1\nx\n", [], IDS, [1], Refused("id is no int"), types={"id": "int"}
    ),
    "an empty cell under `types`": of_p(
        "id,name\n1,\n2,5\n", [], IDS, ["2"], ["1", "2"], types={"name": "int"}
    ),
    "`bool`": of_p(
        "id,name\n1,False\n2,maybe\n",
        [call("bool", "name")],
        NAMES,
        [True, True],
        [False, None],
        FAILED,
    ),
    "a function's odd input": of_p(
        [{"id": "1", "a": None, "b": 5, "c": "1_000"}],
        [call("str", "a"), call("parse_date_yahoo", "b"), call("int", "c")],
        rows,
        [{"id": "1", "a": "None", "b": "5T12:00:00Z", "c": 1000}],
        [{"id": "1"}],
        FAILED,
        p=vertex("p", "id", *"abc"),
    ),
    "a negative `ndigits`": of_p(
        "id,name\n1,26\n",
        [call("round_str", "name", params={"ndigits": -1})],
        NAMES,
        [30.0],
        Refused("from 0 to 22 places"),
    ),
    "a failure under `strategy: each`": of_p(
        "id,name,b\n1,2,x\n",
        [call("int", "name", "b", strategy="each")],
        NAMES,
        [None],
        [2],
        FAILED,
    ),
    "a failed output that `from` takes": Case(
        [P, Q],
        [],
        [("id,name\n1,x\n", [call("int", "name"), {**MAKE_Q, "from": {"code": "name"}}, MAKE_P])],
        NAMES,
        ["x"],
        [None],
        FAILED,
    ),
    "a null, or a failed transform": of_p(
        [{"id": id, "name": name} for id, name in zip("1122", ["5", None, "6", "x"])],
        [call("int", "name")],
        NAMES,
        [None, None],
        [5, 6],
    ),
    "a fraction in a `.json` file": of_p([{"id": "1", "name": 0.5}], [], NAMES, ["0.5"], [0.5]),
    "a CSV file's delimiter": of_p("id;name\n1;Ann\n", [], NAMES, [], ["Ann"]),
    "a column's name": of_p("id,Name\n1,Ann\n", [], NAMES, [None], ["Ann"]),
    "a list that `from` maps to an identity": Case(
        [P],
        [],
        [([{"all": ["1", "2"]}], [{**MAKE_P, "from": {"id": "all"}}])],
        IDS,
        ["1", "2"],
        Refused("cannot be stored"),
    ),
    "an identity that is partly under `from`": Case(
        [{**P, "identity": ["id", "name"]}],
        [],
        [("a,name\n1,Ann\n", [{**MAKE_P, "from": {"id": "a"}}])],
        rows,
        [{"id": "1"}, {"name": "Ann"}],
        [{"id": "1", "name": "Ann"}],
    ),
    "several dressed values of a hashed type": of_p(
        "a,b\n1,2\n",
        DRESSED,
        NAMES,
        [2],
        [1, 2],
        p={"name": "p", "hash_identity_properties": ["kind", "name"]},
    ),
    "what a filter drops": of_p(
        "id,name\n1,2\n",
        [call("int", "name")],
        NAMES,
        [2],
        [None],
        "filters leave out",
        p={**P, "filters": [LARGE]},
    ),
    "a filter of an int against a fraction": Case(
        [{**P, "filters": [{**LARGE, "value": 5.5}]}],
        [],
        [("id,name\n1,9\n", [call("int", "name"), {**MAKE_P, "keep_fields": ["id"]}])],
        NAMES,
        [None],
        [9],
    ),
    "a pipeline of a single `rename`": Case([P], [], [("who\n1\n", [RENAME])], IDS, [], ["1"]),
    "a `rename` beside a router": Case(
        [P, Q],
        [],
        [("is,who,code\nq,1,a\n", [RENAME, {"type_field": "is"}])],
        IDS,
        ["1", None],
        [None],
    ),
    "a lookup": Case(
        [{**P, "secondary_identities": [["name"]]}, Q],
        PQ,
        [
            (
                "name,code\nAnn,a\n",
                [{**MAKE_P, "lookup_only": True}, MAKE_Q, {**PQ[0], "source_match": "secondary"}],
            ),
            ("id,name\n1,Ann\n", [MAKE_P]),
        ],
        links,
        [],
        ["1a"],
    ),
    "an edge without `identities`": Case(
        [P, Q],
        [edge("p", "q", "r", **WEIGHED)],
        [("id,code,w\n1,a,x\n1,a,y\n", BOTH)],
        of_edges("w"),
        ["y"],
        ["x", "y"],
    ),
    "`identities` that differ within a relation": Case(
        [P, Q],
        [
            edge("p", "q", "r", **WEIGHED, identities=[["source", "target", "w"]]),
            edge("q", "p", "r", **WEIGHED, identities=[["source", "target"]]),
        ],
        [("id,code,w\n1,a,x\n1,a,y\n", BOTH)],
        links,
        ["1a", "1a", "a1"],
        Refused("tells some edges"),
    ),
    "a step for an undeclared edge": Case(
        [P, Q],
        [],
        [("id,code\n1,a\n", BOTH + PQ)],
        links,
        Refused("does not declare"),
        [],
        "does not declare",
    ),
    "`foo` in a filter, and `links: []`": of_p(
        "id,name\n1,9\n",
        [call("int", "name")],
        NAMES,
        Refused("`foo` was removed"),
        [9],
        p={**P, "filters": [{"field": "name", "foo": "__gt__", "value": 5}]},
    ),
    "an edge between roles": Case(
        [P],
        [edge("p", "p", "r", **WEIGHED)],
        [
            (
                "a,b,w\n1,2,x\n",
                [role("a"), role("b"), {"edge": {"source_role": "a", "target_role": "b"}}],
            )
        ],
        of_edges("w"),
        [None],
        ["x"],
    ),
    "an edge from a role to itself": Case(
        [P],
        PP,
        [("a\n1\n", [role("a"), {"edge": {"source_role": "a", "target_role": "a"}}])],
        links,
        [],
        ["11"],
    ),
    "an edge step by role that makes no edge": Case(
        [P],
        PP,
        [
            (
                [{"b": "2", "c": "3"}],
                [*map(role, "abc"), {"edge": {"source_role": "a", "target_role": "b"}}],
            )
        ],
        links,
        ["23"],
        [],
    ),
    "an edge property above its ends": Case(
        [P, Q],
        [edge("p", "q", "r", **WEIGHED)],
        [([{"w": 1, "in": {"id": "1", "code": "a"}}], [under("in", *BOTH)])],
        of_edges("w"),
        [None],
        [1],
    ),
    "subtrees of which some lack an end": Case(
        [P, Q],
        PQ,
        [
            (
                [{"all": [{"code": "a", "p": {"id": "1"}}, {"code": "b"}]}],
                [under("all", MAKE_Q, under("p", MAKE_P))],
            )
        ],
        links,
        ["1a", "1b"],
        ["1a"],
    ),
    "the first of one type is missing": Case(
        [P], PP, [([{"b": "2", "c": "3"}], [*map(role, "abc")])], links, ["23"], []
    ),
    "`relation_from_key` to the document's own vertex": Case(
        [P, Q],
        [edge("p", "q")],
        [
            (
                [{"code": "a", "by": {"id": "1"}}],
                [MAKE_Q, under("by", MAKE_P), edge("p", "q", relation_from_key=True)],
            )
        ],
        lambda graph: [e.type for e in graph.edges],
        [],
        ["by"],
    ),
    "`vertex_weights` of an end's type": Case(
        [P, Q],
        PQ,
        [
            (
                [{"code": "a", "by": [{"id": "1"}, {"id": "2"}]}],
                [MAKE_Q, under("by", MAKE_P), {**PQ[0], "vertex_weights": [{"name": "p"}]}],
            )
        ],
        of_edges("p.id"),
        ["1", "1"],
        ["1", "2"],
    ),
    "one vertex or edge at several levels": of_p(
        [{"id": "1", "name": "own"}, {"knows": {"id": "1", "name": "heard"}}],
        [under("knows", MAKE_P)],
        NAMES,
        ["heard"],
        ["own"],
    ),
    "an empty part of a composite identity": of_p(
        "id,name\n1,\n", [], NAMES, [""], [None], p={**P, "identity": ["id", "name"]}
    ),
    '`1` and `"1"` as identities': of_p(
        [{"id": 1}, {"id": "1"}], [], lambda graph: len(graph.vertices), 2, 1
    ),
}


def test_every_row_of_the_tables_has_a_case():
    tables = (ROOT / "docs/graflo.md").read_text().split("## Differences")[1]
    names = re.findall(r"^\| (.*?) \|", tables, re.M)
    assert [name for name in names if name != "case"] == list(CASES)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_difference(folder, case):
    write(folder, case.vertices, case.edges, case.resources)
    if isinstance(case.theirs, Refused):
        with pytest.raises(ValueError, match=case.theirs.words):
            ingest(folder)
    else:
        assert case.look(ingest(folder, unnamed="")) == case.theirs
    if isinstance(case.ours, Refused):
        says(folder.fail("m.yaml"), case.ours.words)
    else:
        assert case.look(folder.load("m.yaml")) == case.ours
        says(folder.stderr, case.warning)
