"""A reader that goes by docs/format.md alone finds the same graph."""
import pytest

from builder.test_model import exact
from forgery import forged
from format_reader import Store
from harness import ROOT, says
from model import Case


def check(folder, graph):
    store = Store(folder.path / "store.gk")
    assert exact(store.vertices()) == exact(graph.vertices)
    assert exact(store.edges()) == exact(graph.edges)
    incoming = [(end, kind, start, id) for id, end, kind, start in store.adjacency("in")]
    assert incoming == sorted((e.end, e.type, e.start, id) for id, e in enumerate(graph.edges))
    assert {**store.schema, "digest": store.digest(), "size": 0} == {**folder.info(), "size": 0}
    return store


@pytest.mark.parametrize("seed, size", [(seed, 200) for seed in range(8)] + [(1, 3000)])
def test_random_graphs(folder, seed, size):
    case = Case(seed, size)
    check(folder, folder.build(case.mapping, **case.files))


def test_every_kind_of_key_and_an_index(folder):
    graph = folder.build(
        """
        labels:
          K: {key: [x, at, day, ok], partial_key: true, index: [tag],
              types: {x: float, at: datetime, day: date, ok: bool}}
        sources:
          - file: t.csv
            vertices: [{label: K, properties: tag}, {label: NoKey, properties: tag}]
        """,
        t=(
            "x,at,day,ok,tag\n-1.5,2020-01-02T03:04:05.5-03:00,1960-01-01,t,b\n"
            "2,,,f,a\n,,2001-01-01,,\n"
        ),
    )
    assert list(check(folder, graph).keys("index").values()) == [
        b"\1a\0\0" + (2).to_bytes(8, "big"),
        b"\1b\0\0" + (1).to_bytes(8, "big"),
    ]


@pytest.mark.parametrize(
    "kind, text",
    [
        ("datetime", "2020-07-01T12:00[Europe/Oslo]"),
        ("time", "00:30+02:00"),
        ("localtime", "10:30:00.5"),
        ("localdatetime", "1960-01-02T03:04"),
        ("duration", "P1Y2M3DT4H5M6.7S"),
        ("point", "POINT(1 -2.5)"),
        ("point", "SRID=4979;POINT(10 60 5)"),
        ("json", "[[1]]"),
    ],
)
def test_each_type_as_a_key_a_property_and_a_list(folder, kind, text):
    types = {"k": kind, "v": kind, "all": f"{kind}[]"}
    mapping = {
        "labels": {"T": {"key": "k", "types": types}, "H": {"key": "k", "keep_key": False}},
        "sources": {
            "file": "t.csv",
            "list_delimiter": "|",
            "vertices": [{"label": "T", "properties": list(types)}, {"label": "H"}],
        },
    }
    listed = text if kind == "json" else f"{text}|{text}"
    check(folder, folder.build(mapping, t=f"k,v,all\n{text},{text},{listed}\n"))


def test_verify_finds_damage_in_every_page(folder):
    case = Case(2, 100)
    folder.build(case.mapping, **case.files)
    sound = folder.read("store.gk")
    for offset in [*range(3, len(sound), 4096), *range(2500, len(sound), 4096), len(sound) - 20]:
        data = bytearray(sound)
        data[offset] ^= 0x10
        folder.write("damaged.gk", bytes(data))
        assert "damaged.gk is damaged" in folder.run("verify", "damaged.gk", code=1).stderr


def forge(folder, table, old, new):
    """Writes the golden store with other bytes in the block of a table, and the right checksums."""
    folder.write("forged.gk", forged(ROOT / "testdata/golden/format1.gk", table, old, new))


def test_the_spelling_of_the_schema_is_free(folder):
    forge(folder, "schema", b'"count":3,"first":0', b'"first":0,"count":3')
    says(folder.run("verify", "forged.gk").stdout, "is sound")


@pytest.mark.parametrize(
    "table, old, new, said",
    [
        ("schema", b'"edges":612', b'"edges":613', "does not match its digest and counts"),
        ("schema", b'"Golden":{', b'"Zolden":{', "its schema cannot be read"),
        ("vertex_columns", b"one", b"two", "does not match its digest and counts"),
        ("vertex_columns", b"Europe/", b"../../.", "vertex_columns table is malformed"),
        ("keys", b"\3\0\1a\0\1b", b"\3\0\1b\0\1a", "its keys are out of order"),
        ("keys", b"\3\0\1a\0\1b", b"\3\0\1a\2\1b", "keys table is malformed"),
        ("index", "世".encode(), "丗".encode(), "an index does not match the vertices"),
        ("out", b"\x80\4", b"\x81\4", "out table is malformed"),
    ],
)
def test_verify_finds_tables_that_disagree_behind_right_checksums(folder, table, old, new, said):
    forge(folder, table, old, new)
    says(folder.run("verify", "forged.gk", code=1).stderr, said)
