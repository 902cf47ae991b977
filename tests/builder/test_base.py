"""Building on existing stores."""
import copy
import json
import random

import pytest

from harness import ROOT, TINY, says
from model import Case

BASE = """
    labels:
      P: {key: id, types: {id: int, born: date}, index: [mail]}
    edge_types:
      RATED: {unique: true, types: {stars: int}}
    sources:
      - {file: p.csv, vertices: [{label: P}]}
      - file: e.csv
        edges: [{type: {column: kind}, from: {label: P, key: a}, to: {label: P, key: b}}]
"""
DELTA = "sources:" + BASE.split("sources:")[1]
NO_EDGES = "a,b,kind\n"


@pytest.fixture
def based(folder):
    folder.build(
        BASE,
        p="id,born,mail,name\n10,2000-01-01,x,Ann\n30,,y,Cy\n",
        e="a,b,kind,stars,note\n10,30,RATED,1,old\n10,30,MET,,\n",
    )
    folder.shell("mv store.gk base.gk")
    return folder


def test_the_tables_case_gives_six_rows(folder):
    folder.run("build", ROOT / "testdata/cases/tables/table1.yaml", "-o", "one.gk")
    graph = folder.load(ROOT / "testdata/cases/tables/upsert.yaml", "--base", "one.gk")
    assert graph.rows == [{"a": n, "b": n} for n in range(1, 7)]


def test_vertices_and_unique_edges_upsert_and_other_edges_add(based):
    before = based.read("base.gk")
    graph = based.build(
        DELTA,
        "--base=base.gk",
        p="id,born,name\n10,,Anne\n020,1 Feb 2001,B\n20,,Bo\n",
        e="a,b,kind,stars\n10,30,RATED,5\n10,30,MET,\n30,20,RATED,2\n",
    )
    assert graph.rows == [
        {"id": 10, "born": "2000-01-01", "mail": "x", "name": "Anne"},
        {"id": 20, "born": "2001-02-01", "name": "Bo"},
        {"id": 30, "mail": "y", "name": "Cy"},
    ]
    assert graph.edges == [
        (0, "MET", 2, {}),
        (0, "MET", 2, {}),
        (0, "RATED", 2, {"note": "old", "stars": 5}),
        (2, "RATED", 1, {"stars": 2}),
    ]
    assert based.info()["indexes"] == [{"key_space": "P", "properties": ["mail"], "count": 2}]
    says(
        based.stderr,
        "2 values overwritten",
        "2 of the vertices read, and 2 of the edges, are from the base base.gk",
    )
    assert based.read("base.gk") == before


def test_a_reference_may_go_by_the_base_s_index(based):
    mapping = (
        "sources: {file: m.csv, edges: {type: R, from: {label: P, key: a}, to: {label: P, by:"
        " mail}}}"
    )
    assert (30, "R", 10) in based.build(mapping, "--base=base.gk", m="a,mail\n30,x\n").links()


def test_compound_keys(folder):
    folder.build(
        (
            "{labels: {T: {key: [a, b], types: {b: int}}}, sources: {file: t.csv, vertices: {label:"
            " T}}}"
        ),
        t="a,b,v\nx,1,old\nx,2,old\n",
    )
    mapping = "sources: {file: u.csv, vertices: {label: T, properties: {a: p, b: q, v: r}}}"
    graph = folder.build(mapping, "--base=store.gk", u="p,q,r\nx,2,new\nw,10,new\n")
    assert [tuple(row.values()) for row in graph.rows] == [
        ("w", 10, "new"),
        ("x", 1, "old"),
        ("x", 2, "new"),
    ]


@pytest.mark.parametrize(
    "rule, rows, name",
    [
        ("first", "10,B\n", "Ann"),
        ("collect", "10,B\n", ["Ann", "B"]),
        ("error", "10,B\n", "B"),
        ("reject", "10,B\n", "B"),
        ("error", "10,Ann\n10,B\n", None),
        ("reject", "10,B\n10,B\n", None),
    ],
)
def test_a_stated_rule_is_between_new_rows_and_may_keep_the_base_s_value(based, rule, rows, name):
    mapping = f"labels: {{P: {{on_conflict: {rule}}}}}\n" + DELTA
    files = {"p": "id,name\n" + rows, "e": NO_EDGES}
    if name:
        assert based.build(mapping, "--base=base.gk", **files).rows[0]["name"] == name
    else:
        says(based.refuse(mapping, "--base=base.gk", **files), "p.csv:3", "p.csv:2")


@pytest.mark.parametrize(
    "declaration, words",
    [
        ("labels: {P: {key: mail}}", ["the key mail (string), but the key id (int)"]),
        (
            "labels: {P: {key: id, types: {id: string}}}",
            ['"id" of "P" has the type string, but int'],
        ),
        ("labels: {P: {keep_key: false}}", ["keep_key"]),
        ("labels: {P: {types: {born: int}}}", ['"born" of "P" has the type int, but date']),
        ("labels: {P: {label: [P, Q]}}", ['the label "Q"']),
        ("edge_types: {RATED: {unique: [stars]}}", ['"RATED" is unique by stars, but unique']),
    ],
)
def test_a_mapping_that_contradicts_the_base(based, declaration, words):
    says(
        based.refuse(f"{declaration}\n{DELTA}", "--base=base.gk"),
        "mapping.yaml:1",
        "the base base.gk",
        *words,
    )


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("id: int", "id: float", "the key id (float)"),
        ("born: date", "born: string", '"born"'),
        ("unique: true", "unique: false", '"RATED"'),
    ],
)
def test_bases_that_contradict_each_other(based, old, new, words):
    based.build(BASE.replace(old, new))
    says(
        based.fail("--base=base.gk", "--base=store.gk"), "do not fit", "base.gk", "store.gk", words
    )


def test_later_bases_win_and_labels_stay_with_their_vertices(based):
    based.build(
        BASE.replace("index: [mail]", "label: [Q]"), p="id,name\n10,Later\n5,Eve\n", e=NO_EDGES
    )
    graph = based.load("--base=base.gk", "--base=store.gk")
    assert [(v.labels, v.properties["name"]) for v in graph.vertices] == [
        (["Q"], "Eve"),
        (["P", "Q"], "Later"),
        (["P"], "Cy"),
    ]
    assert graph.links()[0] == (10, "MET", 30)


def test_what_the_base_does_not_declare_still_has_conflicts(based):
    mapping = """
        labels: {"*": {key: code}}
        edge_types: {NEW: {unique: true}}
        sources:
          file: t.csv
          vertices: [{label: T, role: t, properties: v}, {label: P, role: p, properties: v}]
          edges: {type: NEW, from: t, to: p, properties: v}
    """
    says(
        based.refuse(mapping, "--base=base.gk", t="code,id,v\na,10,x\na,10,y\n"),
        'the T with code "a" has two values for v',
        "the unique NEW edge has two values for v",
    )
    rows = based.build(mapping, "--base=base.gk", t="code,id,v\na,10,x\nb,10,y\n").rows
    assert rows[0]["v"] == "y"


def test_a_value_of_another_type_replaces_what_was_collected_from_bases(folder):
    mapping = """
        labels: {T: {key: id, on_conflict: collect}}
        sources: {file: t.csv, format: jsonl, vertices: {label: T}}
    """
    for n in (1, 2):
        rows = [{"id": id, "v": n, "w": n} for id in "ab"] + [{"id": "c", "v": "mixed"}]
        folder.build(mapping, t="\n".join(map(json.dumps, rows)))
        folder.shell(f"mv store.gk {n}.gk")
    rows = '{"id": "a", "v": "x"}\n{"id": "b", "v": "x"}\n{"id": "b", "v": "y"}'
    assert folder.build(mapping, "--base=1.gk", "--base=2.gk", t=rows).rows[:2] == [
        {"id": "a", "v": "x", "w": [1, 2]},
        {"id": "b", "v": ["x", "y"], "w": [1, 2]},
    ]


def test_vertices_without_keys_are_added_with_their_edges(folder):
    mapping = """
        labels: {A: {key: name}}
        sources:
          file: t*.csv
          vertices: [{role: note, label: N, properties: text}, {role: a, label: A}]
          edges: {type: BY, from: note, to: a}"""
    folder.build(mapping, t1="text,name\nz,Bo\ny,Cy\n")
    folder.shell("mv store.gk base.gk")
    folder.build(mapping, t2="text,name\nz,Ann\n")
    whole = folder.info()["digest"]
    folder.load("mapping.yaml", "--base=base.gk", "--bind=t*.csv=t2.csv")
    assert folder.info()["digest"] == whole


def test_the_base_is_replaced_only_as_the_output_and_with_force(based):
    before = based.read("base.gk")
    based.prepare(DELTA, {"p": "id\n1\n", "e": NO_EDGES})
    build = ["build", "mapping.yaml", "--base=base.gk"]
    says(based.run(*build, "-o", "base.gk", code=1).stderr, "--force")
    says(
        based.run(*build, "-o", "x.gk", "--force", "--rejects=base.gk", code=1).stderr, "is a base"
    )
    says(based.run(*build, "--base=./base.gk", "-o", "x.gk", code=1).stderr, "twice")
    assert based.read("base.gk") == before
    based.run(*build, "-o", "base.gk", "--force")
    assert based.counts("base.gk")["P"] == 3


def test_neo4j_s_flags_add_to_a_store(folder):
    folder.load(
        "--nodes=A=a.csv",
        "--nodes=B=b.csv",
        "--id-type=integer",
        a="id:ID,n:int\n1,1\n",
        b="id:ID\n2\n",
    )
    graph = folder.load("--base=store.gk", "--nodes=A=a.csv", a="id:ID,n\n1,5\n3,6\n")
    assert graph.vertices == [
        (["A"], {"id": 1, "n": 5}),
        (["B"], {"id": 2}),
        (["A"], {"id": 3, "n": 6}),
    ]
    assert folder.load(
        "--base=store.gk", "--relationships=R=r.csv", r=":START_ID,:END_ID\n3,2\n"
    ).links() == [(3, "R", 2)]


def test_neptune_s_files_add_to_a_store(folder):
    flags = ["--nodes=v.csv", "--relationships=e.csv"]
    folder.load(*flags, v="~id,t\na,x\n", e="~id,~from,~to\n1,a,a\n2,a,a\n")
    graph = folder.load(
        "--base=store.gk", *flags, v="~id,t\na,y\n", e="~id,~from,~to\n3,a,a\n3,a,a\n"
    )
    assert (graph.rows, graph.edges) == ([{"t": ["x", "y"]}], [(0, "edge", 0, {})] * 3)
    says(folder.stderr, "does not keep ~id")


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.threads
def test_base_plus_delta_is_everything_at_once(folder, seed):
    case = Case(seed, size=[10, 100, 1500][seed % 3])
    whole = case.mapping
    for entry in [*whole["labels"].values(), *whole["edge_types"].values()]:
        entry["on_conflict"] = "last"
    for source in whole["sources"]:
        for edge in source.get("edges", []):
            edge["from"]["missing"] = edge["to"]["missing"] = "create"
    whole["sources"] = [
        {**source, "file": f"{name}.csv"}
        for source in whole["sources"]
        for name in case.files
        if name.startswith(source["file"][:-5]) and case.files[name]
    ]
    random.Random(seed).shuffle(whole["sources"])
    folder.build(whole, **case.files)
    digest = folder.info()["digest"]
    parts = [{**copy.deepcopy(whole), "sources": sources} for sources in split(whole["sources"])]
    for number, part in enumerate(parts):
        folder.build(part)
        folder.shell(f"mv store.gk {number}.gk")
    bases = [f"--base={number}.gk" for number in range(len(parts))]
    folder.load(*bases, "--threads=3", tuning=TINY)
    assert folder.info()["digest"] == digest
    for entry in [*parts[-1]["labels"].values(), *parts[-1]["edge_types"].values()]:
        del entry["on_conflict"]
    folder.build(parts[-1], *bases[:-1])
    assert folder.info()["digest"] == digest
    first = folder.read("store.gk")
    folder.build(parts[-1], *bases[:-1], "--threads=1", tuning=TINY)
    assert folder.read("store.gk") == first


def split(sources):
    third = len(sources) // 3
    return [sources[:third], sources[third:-third], sources[-third:]]
