"""Exports to Neo4j's and Neptune's CSV load back, and networkx reads GraphML."""

import csv
import json
from collections import Counter

import networkx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from harness import ROOT, json_lines, says

DEMO = ROOT / "testdata/demo/mapping.yaml"


def export(folder, name, *flags, **options):
    return folder.run(
        "export", "store.gk", "--format", name, "-o", name, "--force", *flags, **options
    ).stderr


def load_back(folder, name):
    flags = "@neo4j/import.args" if name == "neo4j" else "--nodes neptune/*.csv"
    folder.shell(f"graphkiln build {flags} -o back.gk --force")
    return folder.graph("back.gk")


def content(graph):
    """What a graph holds, whatever its ids."""
    vertices = [
        json.dumps([sorted(v.labels), v.properties], sort_keys=True) for v in graph.vertices
    ]
    edges = [
        (vertices[e.start], e.type, vertices[e.end], json.dumps(e.properties)) for e in graph.edges
    ]
    return Counter(vertices), Counter(edges)


def build_rows(folder, rows, types=None, key="id", **label):
    """Each row is a vertex, and also an edge from that to itself."""
    folder.write("t.jsonl", json_lines(rows))
    return folder.build(
        {
            "types": types or {},
            "labels": {"T": {"key": key, **label}},
            "sources": [
                {
                    "file": "t.jsonl",
                    "vertices": [{"label": "T", "role": "t"}],
                    "edges": [{"type": "E", "from": "t", "to": "t", "except": []}],
                }
            ],
        }
    )


def test_neo4j_s_files_give_the_same_digest(folder):
    values = {
        "date": "2020-02-29",
        "datetime": "2020-07-01T08:15:00.5[Europe/Oslo]",
        "time": "08:15+01:00",
        "localtime": "08:15",
        "localdatetime": "2020-02-29T08:15",
        "duration": "P1M-2DT0.5S",
        "point": "{latitude: 1.5, longitude: 2, height: 3}",
        "float": "NaN",
        "int": -(2**63),
        "bool": True,
        "string": ' a,"b"\r\n;c ',
    }
    types = {name: name for name in values} | {name + "s": name + "[]" for name in values}
    row = values | {name + "s": [value, value] for name, value in values.items()}
    build_rows(folder, [{"id": "a", **row}, {"id": "b", "string": ""}, {"id": " c"}], types)
    assert export(folder, "neo4j", "--strict") == ""
    load_back(folder, "neo4j")
    assert folder.info("back.gk")["digest"] == folder.info()["digest"]
    says(
        folder.read("neo4j/import.args").decode(),
        "--array-delimiter=U+007C",
        "--multiline-fields=true",
    )
    says(
        folder.read("neo4j/nodes-T.csv").decode(),
        ":LABEL,id:ID(T),",
        '"{crs:wgs-84-3d,latitude:1.5,',
    )


@pytest.mark.parametrize("name", ["neo4j", "neptune"])
def test_the_demo_loads_back(folder, name):
    graph = folder.load(DEMO)
    assert export(folder, name) == ""
    assert content(load_back(folder, name)) == content(graph)


@pytest.mark.parametrize("name", ["neo4j", "neptune"])
@pytest.mark.parametrize("key", ["id", ["id", "n"], "f", []])
def test_every_kind_of_key(folder, name, key):
    graph = build_rows(
        folder,
        [{"id": "a", "n": 1, "f": 0.5}, {"id": "a1", "n": 2, "f": 2.0}],
        {"n": "int", "f": "float"},
        key,
    )
    assert export(folder, name) == ""
    assert content(load_back(folder, name)) == content(graph)


@pytest.mark.parametrize("name", ["neo4j", "neptune"])
def test_a_property_with_several_types_keeps_each(folder, name):
    graph = build_rows(
        folder, [{"id": str(i), "v": v} for i, v in enumerate([1, "1", 1.0, True, "", None, 2])]
    )
    assert export(folder, name) == ""
    assert content(load_back(folder, name)) == content(graph)


@pytest.mark.parametrize("name", ["neo4j", "neptune"])
def test_an_empty_id(folder, name):
    folder.load(
        "--nodes=n.csv", "--relationships=R=r.csv", n=':ID\n""\n', r=':START_ID,:END_ID\n"",""\n'
    )
    export(folder, name)
    back = load_back(folder, name)
    assert (len(back.vertices), len(back.edges)) == (1, 1)


def test_neptune_s_own_files_give_the_same_digest(folder):
    folder.load(
        "--nodes",
        "v.csv",
        "e.csv",
        v="~id,~label,t:String[],d:Date\n1,A;B,x\\;y;z,2020-01-02\n2,A,,2020-01-02T03:04:05Z\n",
        e="~id,~from,~to,~label,w:Double\n7,1,2,R,0.5\n8,1,2,R,0.5\n",
    )
    assert export(folder, "neptune") == ""
    load_back(folder, "neptune")
    assert folder.info("back.gk")["digest"] == folder.info()["digest"]


@pytest.mark.parametrize(
    "name, value, kind, words, back",
    [
        ("neo4j", {"a": 1}, None, "no json", '{"a": 1}'),
        ("neo4j", "a\0b", None, "one of its characters", '"a\\u0000b"'),
        ("neo4j", [""], None, "one empty string", '[""]'),
        ("neo4j", [], "int[]", "leaves out an empty list", []),
        ("neptune", [1, 1], None, "no repeats", "[1,1]"),
        ("neptune", [" a"], None, "spaces around", '[" a"]'),
        ("neptune", "P1D", "duration", "no such type", "P1D"),
        ("neptune", "2020-01-01T00:00+01:00", "datetime", "UTC", "2020-01-01T00:00:00+01:00"),
    ],
)
def test_what_cannot_be_held_is_reported_and_kept(folder, name, value, kind, words, back):
    build_rows(folder, [{"id": "a"}, {"id": "b", "v": value}], kind and {"v": kind})
    says(export(folder, name, "--strict", code=1), words, "nothing was written")
    assert name not in folder.names()
    says(
        export(folder, name),
        'warning: "v" of the vertices "T"',
        words,
        "1 in all, first on vertex 1",
    )
    assert load_back(folder, name).rows[1]["v"] == back


@pytest.mark.parametrize("name", ["neo4j", "neptune"])
def test_names_that_a_header_cannot_have(folder, name):
    build_rows(folder, [{"id": "a", "x(m)": 1, "x_m_": 2, "dc:title": 3}])
    says(export(folder, name), '"x(m)"', 'so it is "x_m__"')
    assert load_back(folder, name).rows == [{"id": "a", "x_m__": 1, "x_m_": 2, "dc:title": 3}]


@pytest.mark.parametrize(
    "name, label, key, words",
    [
        ("neo4j", "a\x1fb", "x", "may part labels"),
        ("neo4j", " a", "x", 'the spaces around " a"'),
        ("neo4j", "a", "x\0", "so it is in a column that is ignored"),
        ("neptune", "a::b", "x", "may take this label for several"),
        ("neptune", "a", "x\0", "so its id holds it as JSON"),
        ("graphml", "a:b", "x", "this label has a colon"),
        ("graphml", "a\x01", "x", "XML lacks a character of this name"),
        ("graphml", "a", "x\x01", "XML lacks a character of the key"),
    ],
)
def test_labels_and_hidden_keys_that_cannot_be_held(folder, name, label, key, words):
    build_rows(folder, [{"id": key}], label=[label], keep_key=False)
    says(export(folder, name, "--strict", code=1), words, "nothing was written")


@pytest.mark.parametrize(
    "name, file, text",
    [
        (
            "neo4j",
            "neo4j/nodes-a_b.csv",
            ':ID(*0){id-type:long},key:IGNORE,:LABEL\n0,"[""x\\u0000""]","a:b"\n',
        ),
        ("neptune", "neptune/vertices-a_b.csv", '~id,~label\n":0:""x\\u0000""","a:b"\n'),
    ],
)
def test_a_key_and_a_key_space_that_can_be_no_id(folder, name, file, text):
    folder.write("t.jsonl", json.dumps({"id": "x\0"}))
    source = {"file": "t.jsonl", "vertices": [{"label": "a:b"}]}
    folder.build({"labels": {"a:b": {"key": "id", "keep_key": False}}, "sources": [source]})
    export(folder, name)
    assert folder.read(file).decode() == text


def test_a_long_row_gets_a_buffer_for_neo4j(folder):
    folder.load("--nodes=n.csv", n=":ID,v\na," + "x" * 2_500_000)
    export(folder, "neo4j")
    says(folder.read("neo4j/import.args").decode(), "--read-buffer-size=5000016\n")


def test_more_files_than_are_open_at_once(folder):
    rows = "".join(f"a,a,../{'Tt'[i % 2]}{i // 2}\n" for i in range(450))
    graph = folder.load(
        "--nodes=N=n.csv",
        "--relationships=r.csv",
        n="id:ID\na\n",
        r=":START_ID,:END_ID,:TYPE\n" + rows,
    )
    folder.shell("ulimit -n 256; graphkiln export store.gk --format neo4j -o neo4j")
    assert len({path.name.lower() for path in (folder.path / "neo4j").iterdir()}) == 452
    assert content(load_back(folder, "neo4j")) == content(graph)


def test_a_folder_s_files_need_force_and_strays_are_named(folder):
    folder.load(DEMO)
    export(folder, "neptune")
    says(
        folder.run("export", "store.gk", "--format", "neptune", "-o", "neptune", code=1).stderr,
        "--force",
    )
    folder.write("neptune/edges-OLD.csv", "mine")
    says(export(folder, "neptune"), '"edges-OLD.csv" is in the folder')
    assert folder.read("neptune/edges-OLD.csv") == b"mine"
    says(folder.run("export", "store.gk", "--format", "neo4j", code=2).stderr, "needs -o")
    says(
        folder.run("export", "store.gk", "--format", "neo4j", "-o", "store.gk", code=1).stderr,
        "no folder",
    )
    done = folder.run("export", "store.gk", "--format", "neo4j", "-o", "a/b", code=1)
    says(done.stderr, "cannot make the folder a/b")


def test_an_offset_with_seconds_is_left_to_its_zone(folder):
    moment = "1880-05-01T12:00:00[America/New_York]"
    rows = [{"id": "a", "v": moment, "l": [moment, "1960-07-01T12:00[Europe/Berlin]"]}]
    build_rows(folder, rows, {"v": "datetime", "l": "datetime[]"})
    assert export(folder, "neo4j", "--strict") == ""
    says(
        folder.read("neo4j/nodes-T.csv").decode(),
        f'"{moment};1960-07-01T12:00:00+01:00[Europe/Berlin]","{moment}"',
    )
    load_back(folder, "neo4j")
    assert folder.info("back.gk")["digest"] == folder.info()["digest"]


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize(
    "kind, value, words",
    [
        ("datetime", "1880-05-01T12:00:00-04:56:02", "no offset with seconds"),
        ("time", "12:00:00+01:00:30", "no offset with seconds"),
        ("datetime", "1916-10-01T02:30:00+00:34:39[Europe/Dublin]", "no offset with seconds"),
        ("datetime", "1960-07-01T12:00:00[Europe/Oslo]", "other offsets for the early years"),
        ("datetime", "1970-07-01T12:00:00[Europe/Oslo]", None),
    ],
)
def test_times_that_neo4j_would_refuse_are_text(folder, kind, value, words, listed):
    rows = [{"id": "a", "v": [value] if listed else value}]
    stored = build_rows(folder, rows, {"v": kind + "[]" * listed}).rows[0]["v"]
    said = export(folder, "neo4j")
    assert words in said if words else not said
    column = "v:string" if words else f"v:{kind}" + "[]" * listed
    says(folder.read("neo4j/nodes-T.csv").decode(), column + "\n")
    back = load_back(folder, "neo4j").rows[0]["v"]
    assert (json.loads(back) if words and listed else back) == stored


def test_a_failed_export_leaves_nothing(folder):
    build_rows(folder, [{"id": "x" * 5000}])
    before = folder.names()
    says(
        folder.shell("ulimit -f 1; graphkiln export store.gk --format neo4j -o out", code=1).stderr,
        "too large",
    )
    assert folder.names() == before


def test_networkx_reads_graphml(folder):
    build_rows(
        folder,
        [
            {"id": "a", "labels": 1, "s": ' <&"\r\n]]> é ', "f": 0.1, "b": True, "v": 1, "key": 1},
            {"id": "b", "v": "x", "d": "2020-01-02", "l": [1, 2], "c": "\x01\uffff"},
        ],
        {"d": "date"},
    )
    says(export(folder, "graphml"), "GraphML has no date", "no int[]", "XML lacks")
    graph = networkx.read_graphml(folder.path / "graphml")
    assert graph.is_directed() and dict(graph.nodes) == {
        "n0": {
            "_labels": ":T",
            "id": "a",
            "labels": 1,
            "s": ' <&"\r\n]]> é ',
            "f": 0.1,
            "b": True,
            "v": 1,
            "key": 1,
        },
        "n1": {
            "_labels": ":T",
            "id": "b",
            "v": "x",
            "d": "2020-01-02",
            "l": "[1,2]",
            "c": '"\\u0001\\uffff"',
        },
    }
    assert [(a, b, data["label"], data["id"]) for a, b, data in graph.edges(data=True)] == [
        ("n0", "n0", "E", "a"),
        ("n1", "n1", "E", "b"),
    ]


def test_graphml_keeps_parallel_edges_and_hidden_keys(folder):
    folder.load(
        "--nodes=n.csv",
        "--relationships=R=r.csv",
        n=":ID\nx\n",
        r=":START_ID,:END_ID,key\nx,x,1\nx,x,1\n",
    )
    graph = networkx.parse_graphml(folder.run("export", "store.gk", "--format", "graphml").stdout)
    assert (dict(graph.nodes), graph.number_of_edges()) == ({"n0": {"key": "x"}}, 2)


TEXT = st.text(st.sampled_from(list(' ,;|"\\\n\r\ta1é=#~:')), max_size=5)
SCALARS = [
    TEXT,
    st.integers(-(2**63), 2**63 - 1),
    st.floats(allow_nan=False, allow_infinity=False),
    st.booleans(),
]
VALUES = st.one_of(*SCALARS, *(st.lists(kind, min_size=1, max_size=3) for kind in SCALARS))
ROWS = st.dictionaries(
    TEXT.filter(str.strip),
    st.dictionaries(st.sampled_from(["a", "A", "b:c", 'q"']), VALUES),
    min_size=1,
    max_size=6,
)


@pytest.mark.parametrize("name", ["neo4j", "neptune"])
@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(rows=ROWS)
def test_any_rows_load_back_or_are_reported(folder, name, rows):
    folder.shell(f"rm -rf {name}")
    graph = build_rows(folder, [{"id": key, **row} for key, row in rows.items()])
    warned = export(folder, name)
    back = load_back(folder, name)
    for path in (folder.path / name).glob("*.csv"):
        with path.open(newline="") as file:
            assert len({len(row) for row in csv.reader(file, strict=True)}) == 1
    kept = {row["id"]: row for row in back.rows}
    for row in graph.rows:
        for column, value in row.items():
            stored = kept[row["id"]][column]
            assert json.dumps(stored) == json.dumps(value) or (
                warned and json.loads(stored) == value
            )
    assert warned or content(back) == content(graph)


def test_each_file_for_neo4j_admin_has_a_folder_in_its_path(folder):
    build_rows(folder, [{"id": "a"}])
    export(folder, "neo4j")
    paths = [line.split("=")[1] for line in folder.read("neo4j/import.args").decode().split()]
    assert len(paths) == 2 and all(path.startswith("./") for path in paths)


def test_points_in_several_systems_go_to_neo4j_as_text(folder):
    points = ["{x: 1, y: 2}", "{latitude: 1, longitude: 2}"]
    build_rows(folder, [{"id": "a", "mixed": points}], {"mixed": "point[]"})
    says(export(folder, "neo4j"), '"mixed"', "one reference system")
    assert (
        json.loads(load_back(folder, "neo4j").rows[0]["mixed"]) == folder.graph().rows[0]["mixed"]
    )
