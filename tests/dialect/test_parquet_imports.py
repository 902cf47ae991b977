"""Parquet files in other tools' imports. tests/compat compares the values with those tools'."""
from datetime import date
from decimal import Decimal

import pytest

from harness import parquet_bytes, says, table
from manifests import P, Q, edge, load, parquet, refuse, write


def put(folder, **files):
    for name, columns in files.items():
        folder.write(f"{name}.parquet", parquet_bytes(columns))


def test_neo4j_s_header_is_in_the_names_of_columns(folder):
    nodes = {
        "id:ID": [1, 2],
        ":LABEL": ["A;B", None],
        "name": ["Ann", ""],
        "n:int": ["7", None],
        "day:date": [1, None],
        "tags:string": [[1], []],
        "price": [Decimal(3), None],
        "hash": [b"\xab", None],
        "home": [{"town": "", "at": {"x": 1}}, None],
        "left:IGNORE": [1, 2],
    }
    put(folder, n=nodes, r={":START_ID": [1.0], ":END_ID": [2], "on": [date(2020, 1, 2)]})
    graph = folder.load_both("--nodes=n.parquet", "--relationships=R=r.parquet")
    first = {"id": 1, "name": "Ann", "n": 7, "day": "1970-01-02", "tags": ["1"], "price": "3"}
    assert graph.vertices == [
        (["A", "B"], {**first, "hash": "0xAB", "home.town": "", "home.at.x": 1}),
        ([], {"id": 2, "tags": []}),
    ]
    assert graph.edges == [(0, "R", 1, {"on": "2020-01-02"})]
    says(folder.stderr, "an empty string in a column of Parquet is no value")


def test_ids_of_ints_meet_those_of_text(folder):
    put(folder, n={"id:ID": [1]}, s={"id:ID{id-type:string}": [2]})
    flags = ["--nodes=n.parquet,s.parquet", "--nodes=m.csv", "--relationships=R=r.csv"]
    graph = folder.load_both(*flags, m="id:ID\nx\n", r=":START_ID,:END_ID\n1,x\n2,1\n")
    assert graph.links() == [(1, "R", "x"), ("2", "R", 1)]


def test_a_header_file_goes_by_position_or_by_name(folder):
    put(folder, a={"p": ["x"], "q": ["1"], "r": [0]}, b={"q": [2], "p": ["y"]})
    assert folder.load_both("--nodes=h.csv,a.parquet", h="id:ID,n:int\n").rows == [
        {"id": "x", "n": 1}
    ]
    says(folder.stderr, 'the column "r" is left out, since h.csv does not have it')
    graph = folder.load_both("--nodes=h.csv,[ab].parquet", h="n:int,id:ID\nq,p\n")
    assert graph.rows == [{"id": "x", "n": 1}, {"id": "y", "n": 2}]


def test_a_pipe_needs_the_input_type(folder):
    put(folder, n={"id:ID": [1]})
    folder.shell("graphkiln build --input-type=parquet --nodes=<(cat n.parquet) -o store.gk")
    assert folder.graph().rows == [{"id": 1}]


@pytest.mark.parametrize(
    "flags, header, words",
    [
        ("h.csv,t.parquet", "id:ID\nz\n", 'h.csv:2: t.parquet has no column "z"'),
        ("h.csv,t.parquet", "a,b,c\n", "h.csv:1: there are 3 cells, but t.parquet has only 2"),
        ("h.csv,t.parquet", "a,b\nn\n", "the two lines differ in length"),
        ("h.csv,t.parquet", "a\nb\nc\n", "h.csv:3: as the header of Parquet files"),
        ("h.csv,t.parquet", "a:time\n", "has numbers, which cannot be read as time"),
        ("h.csv,t.parquet", "a,b:int\n", '"s" is a struct or a map'),
        ("h.csv,t.parquet", "a:boolean\n", "t.parquet, row 1"),
        ("t.parquet,h.csv", "a\n", "no Parquet file follows this header"),
        ("t.parquet --input-type=csv", "", "t.parquet is Parquet or Arrow; remove --input-type"),
        (". --input-type=parquet", "", "is a folder; name its files, as in ./*.parquet"),
    ],
)
def test_what_a_neo4j_import_refuses(folder, flags, header, words):
    put(folder, t={"n": [7], "s": [{"a": 1}]})
    says(folder.fail(*f"--nodes={flags}".split(), h=header), words)


def test_members_of_one_name_make_a_bad_row(folder):
    put(folder, t={"s": [{"a.b": 1, "a": {"b": 2}}]})
    says(folder.fail("--nodes=t.parquet"), "t.parquet, row 1", 'gives the key "s.a.b" twice')


def test_graflo_reads_typed_and_nested_columns(folder):
    rows = [{"code": 7, "title": "", "by": [{"id": "a", "name": date(2020, 1, 2)}, {"id": "b"}]}]
    steps = [{"vertex": "q"}, {"key": "by", "pipeline": [{"vertex": "p"}]}]
    graph = load(folder, [P, Q], [edge("p", "q", "r")], (parquet(rows), steps))
    assert graph.rows == [{"id": "a", "name": "2020-01-02"}, {"id": "b"}, {"code": 7, "title": ""}]
    assert len(graph.edges) == 2
    steps = [{"any_key": True, "pipeline": [{"vertex": "p"}]}]
    says(refuse(folder, [P], [], (parquet(rows), steps)), "any_key is not supported")


@pytest.mark.parametrize("path", ["t/name=Ann/part.parquet", "t"])
@pytest.mark.parametrize("name", ["mapping.yaml", "m.yaml", "load.groovy"])
def test_a_file_or_a_folder_is_bound_in_place_of_csv(folder, name, path):
    put(folder, **{"t/name=Ann/part": {"id": ["x"], **({} if path == "t" else {"name": ["Ann"]})}})
    folder.write("t/_SUCCESS", "")
    folder.prepare(table(name="r0"), {})
    write(folder, [P], [], [("id\n1\n", [{"vertex": "p"}])])
    script = 'r0 = File.csv("t.csv")\nload(r0).asVertices { label "p"; key "id" }'
    folder.write("load.groovy", script)
    assert folder.load(name, f"--bind=r0={path}").rows == [{"id": "x", "name": "Ann"}]


def test_graph_loader_takes_the_ends_in_structs_as_those_in_json(folder):
    put(folder, k={"a": [{"id": "1"}], "b": [{"id": "2"}], "w": [5]})
    ends = 'outV "a", { label "p"; key "id" }\n inV "b", { label "p"; key "id" }'
    folder.write("load.groovy", f'k = File.json("k.json")\nload(k).asEdges {{ label "r"\n{ends} }}')
    graph = folder.load_both("load.groovy", "--bind=k=k.parquet")
    assert graph.links() == [("1", "r", "2")] and graph.edges[0].properties == {"w": 5}
