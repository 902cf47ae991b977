"""Stores read as Arrow streams by pyarrow, Polars and pandas, and built again from those."""

import datetime as dt
import io
import lzma
import random
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import golden_graphs
from binding import INVALID, NOT_FOUND, TYPES, Builder, Failure, streams
from forgery import forged, only_block, with_block
from harness import ROOT, json_lines, says, table

TEXT = pa.large_string()


def read(path, kind, name, **options):
    """Reads the parts at once, on threads of their own."""
    parts = streams(path, kind, name, **options)
    with ThreadPoolExecutor() as pool:
        whole = pa.concat_tables(pool.map(pa.table, parts))
    whole.validate(full=True)
    return whole


def vertices(folder, name="T", **options):
    return read(folder.path / "store.gk", "vertices", name, **options)


def edges(folder, name, **options):
    return read(folder.path / "store.gk", "edges", name, **options)


def role_of(field):
    return (field.metadata or {}).get(b"graphkiln:role", b"").decode()


def named(data, role):
    return [field.name for field in data.schema if role_of(field) == role]


def extension_of(field):
    return (field.metadata or {}).get(b"ARROW:extension:name", b"").decode()


def through_parquet(data):
    file = io.BytesIO()
    pq.write_table(data, file)
    return pq.read_table(file)


def rebuild(folder, carry=lambda data: data, **options):
    """Streams store.gk into a builder. The ends of edges become their keys, by their dense ids."""
    info, keys, first = folder.info(), {}, 0
    with Builder(folder.path / "again.gk") as builder:
        for name, space in info["key_spaces"].items():
            data = vertices(folder, name, **options)
            parts = {part["name"]: part["type"] for part in space["key"]}
            key = named(data, "key") or list(parts)
            keys[name] = first, data.select(key)
            first += len(data)
            assert data[named(data, "id")[0]].to_pylist() == list(range(first - len(data), first))
            flags = {"labels": space["labels"], "hidden": space["hidden_key"]}
            builder.declare(name, space["partial_key"], **flags, **parts)
            rest = carry(data.drop_columns(named(data, "id")))
            builder.vertices(name, rest, key, *named(data, "labels"))
        for name, kind in info["edge_types"].items():
            data = edges(folder, name, **options)
            assert len(data) == kind["count"]
            ids = named(data, "from") + named(data, "to")
            for connection in kind["connections"]:
                rows, ends = data, []
                for end, column in zip(["from", "to"], ids):
                    first, key = keys[connection[end]]
                    rows = rows.filter(
                        (pc.field(column) >= first) & (pc.field(column) < first + len(key))
                    )
                    names = [f"{end} {part}" for part in key.column_names]
                    taken = key.take(pc.subtract(rows[column], first))
                    for new, field, values in zip(names, key.schema, taken.columns):
                        rows = rows.append_column(field.with_name(new), values)
                    ends.append([connection[end], *names])
                builder.edges(name, carry(rows.drop_columns(ids)), *ends)
    assert folder.info("again.gk")["digest"] == info["digest"]


def build_column(folder, kind, values):
    rows = json_lines({"id": n, "v": value} for n, value in enumerate(values))
    folder.write("t.jsonl", rows)
    folder.build(table(types={"id": "int", **({"v": kind} if kind else {})}, file="t.jsonl"))
    return vertices(folder, columns=["v"])


def micros(text):
    return dt.datetime.fromisoformat(text)


PLAIN = [
    ("string", ["", "ø\0", None], TEXT, ["", "ø\0", None]),
    ("int", [None, -(2**63)], pa.int64(), [None, -(2**63)]),
    ("float", [0.1, None, "-inf"], pa.float64(), [0.1, None, float("-inf")]),
    ("bool", [True, None, False] * 7, pa.bool_(), [True, None, False] * 7),
    ("date", ["9999-12-31", None], pa.date32(), [dt.date.max, None]),
    ("json", [{"a": [None]}, None], pa.json_(TEXT), ['{"a": [null]}', None]),
    ("localtime", ["01:02:03.000004"], pa.time64("us"), [dt.time(1, 2, 3, 4)]),
    ("localdatetime", ["0001-01-01T00:00"], pa.timestamp("us"), [dt.datetime.min]),
    ("localdatetime", ["1969-12-31T23:59:59.999999999"], pa.timestamp("ns"), [-1]),
    ("datetime", ["1970-01-01T00:00:01Z", None], pa.timestamp("us", "UTC"), [10**6, None]),
    ("datetime", ["1970-01-01T00:00-02:00"], pa.timestamp("us", "-02:00"), [7200 * 10**6]),
    (
        "datetime",
        ["2020-01-01T01:00[Europe/Oslo]", "2020-07-01T02:00:00.000000001[Europe/Oslo]"],
        pa.timestamp("ns", "Europe/Oslo"),
        [1577836800 * 10**9, 1593561600 * 10**9 + 1],
    ),
    ("duration", ["PT-1.5S", "PT48H"], pa.duration("us"), [-1500000, 48 * 3600 * 10**6]),
    ("duration", ["PT0.000000001S"], pa.duration("ns"), [1]),
    ("int[]", [[], None, [0, -1, 2**62]], pa.large_list(pa.int64()), [[], None, [0, -1, 2**62]]),
    ("float[]", [[0.5], []], pa.large_list(pa.float64()), [[0.5], []]),
    ("date[]", [[]], pa.large_list(pa.date32()), [[]]),
    ("string[]", [["a", ""], None], pa.large_list(TEXT), [["a", ""], None]),
]


@pytest.mark.parametrize("kind, values, expected_type, expected", PLAIN)
def test_plain_types(folder, kind, values, expected_type, expected):
    data = build_column(folder, kind, values)
    assert data["v"] == pa.chunked_array([expected], expected_type)
    assert len(data.to_pandas()) == len(pl.DataFrame(data)) == len(values)
    rebuild(folder)


def moment(utc, offset, zone=None, extra=0):
    return {"utc": micros(utc + "Z"), "extra_nanos": extra, "offset": offset, "zone": zone}


IN_PARTS = [
    (
        "datetime",
        ["2020-01-01T01:00+01:00", None, "2020-01-01T00:00Z"],
        [moment("2020-01-01T00:00", 3600), None, moment("2020-01-01T00:00", 0)],
    ),
    ("datetime", ["2020-01-01T05:45+05:45"], [moment("2020-01-01T00:00", 20700)]),
    ("datetime", ["2020-01-01T00:00Z[UTC]"], [moment("2020-01-01T00:00", 0, "UTC")]),
    (
        "datetime",
        ["2020-01-01T01:00[Europe/Oslo]", "2020-01-01T01:00+01:00"],
        [moment("2020-01-01T00:00", 3600, "Europe/Oslo"), moment("2020-01-01T00:00", 3600)],
    ),
    (
        "datetime",
        ["1500-01-01T00:00:00.000001002Z"],
        [moment("1500-01-01T00:00:00.000001", 0, extra=2)],
    ),
    (
        "localdatetime",
        ["9999-12-31T23:59:59.999999999"],
        [{"local": dt.datetime.max, "extra_nanos": 999}],
    ),
    ("localtime", ["00:00:00.000000001"], [{"local": dt.time(), "extra_nanos": 1}]),
    ("time", ["00:30+02:00"], [{"local": dt.time(0, 30), "extra_nanos": 0, "offset": 7200}]),
    ("duration", ["P1Y2DT-0.25S"], [{"months": 12, "days": 2, "seconds": -1, "nanos": 750000000}]),
    ("duration", [f"PT{10**15}S"], [{"months": 0, "days": 0, "seconds": 10**15, "nanos": 0}]),
    (
        "point",
        ["POINT(1 2)", None, "{latitude: 60, longitude: 10, height: 0}"],
        [{"srid": 7203, "x": 1, "y": 2, "z": None}, None, {"srid": 4979, "x": 10, "y": 60, "z": 0}],
    ),
    (
        None,
        [1, "1", None, 1.0, [1], []],
        [
            value
            and {"string": None, "int": None, "float": None, "string[]": None, "int[]": None}
            | value
            for value in [
                {"int": 1},
                {"string": "1"},
                None,
                {"float": 1},
                {"int[]": [1]},
                {"string[]": []},
            ]
        ],
    ),
]


@pytest.mark.parametrize("kind, values, expected", IN_PARTS)
def test_what_no_plain_type_holds_is_a_struct(folder, kind, values, expected):
    data = build_column(folder, kind, values)
    assert extension_of(data.field("v")) == f"graphkiln.{kind or 'mixed'}"
    assert data["v"].to_pylist() == expected
    assert len(data.to_pandas()) == len(values)
    for carry in [pl.DataFrame, through_parquet]:
        rebuild(folder, carry)


def test_an_instant_before_the_year_0_in_utc(folder):
    build_column(folder, "datetime", ["0000-01-01T00:00+17:59:59", "9999-12-31T23:59-18:00"])
    rebuild(folder)


@pytest.mark.parametrize(
    "kind, values, change, said",
    [
        (None, [1, "a"], {"string": "b"}, "two fields of a mixed column are set"),
        ("time", ["01:00Z"], {"offset": 10**6}, "the fields make no time"),
        ("time", ["01:00Z"], {"extra_nanos": 1000}, "the fields make no time"),
        ("datetime", ["2020-01-01T00:00+00:01"], {"zone": "a\0b"}, "make no datetime"),
        ("datetime", ["2020-01-01T00:00+00:01"], {"utc": 2**62}, "make no datetime"),
        ("duration", ["P1D"], {"days": None}, "make no duration"),
        ("point", ["POINT(1 2)"], {"z": 3}, "make no point"),
        ("point", ["POINT(1 2)"], {"srid": 5000}, "make no point"),
    ],
)
def test_a_struct_that_is_no_value_is_refused(folder, kind, values, change, said):
    data = build_column(folder, kind, values)
    changed = pa.record_batch([[data["v"][0].as_py() | change]], schema=data.schema)
    with Builder(folder.path / "again.gk") as builder:
        builder.declare("T")
        with pytest.raises(Failure, match=f'row 1, column "v": .*{said}'):
            builder.vertices("T", changed)
        other = data.field("v").with_type(pa.struct({"y": pa.float64()}))
        if kind:
            with pytest.raises(Failure, match=f'"graphkiln.{kind}" would be lost'):
                builder.vertices("T", pa.record_batch([[{}]], schema=pa.schema([other])))


def spell(rng, kind, wild):
    """A value as a source has it. Unless it is wild, most of its type fit a plain Arrow type."""
    if kind.endswith("[]"):
        return [spell(rng, kind[:-2], wild) for _ in range(rng.randrange(3))]
    day = f"{rng.randint(*[(1800, 2200), (1, 9999)][wild]):04}-0{rng.randint(1, 9)}-15"
    clock = (
        f"{rng.randint(10, 23)}:30:0{rng.randrange(10)}.{rng.choice(['5', '000001', '000000001'])}"
    )
    offset = rng.choice(["Z", "+05:30", "-01:00"])
    zone = rng.choice([offset, "[Asia/Tokyo]"]) if wild else "[Europe/Oslo]"
    return {
        "string": "".join(rng.choices("aø\0 世", k=rng.choice([0, 3, 50]))),
        "int": rng.randrange(-(2**63), 2**63) >> rng.randrange(64),
        "float": rng.choice([rng.random(), "NaN", "-0.0", "inf", 1e300]),
        "bool": rng.random() < 0.5,
        "date": day,
        "datetime": f"{day}T{clock}{zone}",
        "time": clock + offset,
        "localtime": clock if wild else clock[:8],
        "localdatetime": f"{day}T{clock}",
        "duration": f"P{rng.randint(-9, 9) * wild}MT{rng.randint(-10**6, 10**6)}.25S",
        "point": rng.choice(["POINT(1 2.5)", "{x: 1, y: 2, z: 3}", "SRID=4326;POINT(10 60)"]),
        "json": rng.choice([{"a": [1, None]}, {}, {"big": 10**30}]),
    }[kind]


def build_at_random(folder, rng):
    """Two sources give the same properties different types."""
    kinds = [kind + end for kind in TYPES for end in ["", "[]"]]
    names = ["a", "b", "c", "d", "_id", "_labels", "_from", "_key"]
    key = {f"k{n}": rng.choice(TYPES) for n in range(rng.randint(1, 2))}
    wild, count = rng.random() < 0.5, rng.choice([5, 300, 6000])
    shared, sources = {name: rng.choice(kinds) for name in names}, []
    for number in range(2):
        types = {n: rng.choice([kind, kind, rng.choice(kinds)]) for n, kind in shared.items()}
        rows = [
            {
                "id": 2 * n + number,
                "other": 2 * rng.randrange(count),
                "type": rng.choice("RRRS"),
                "is": rng.sample(["X", "Y", "Z"], rng.randrange(3)),
                **{name: spell(rng, kind, wild) for name, kind in key.items()},
                **{
                    name: spell(rng, kind, wild)
                    for name, kind in types.items()
                    if rng.random() < 0.8
                },
            }
            for n in range(count)
        ]
        rows[0] |= {name: spell(rng, kind, wild) for name, kind in types.items()}
        folder.write(f"{number}.jsonl", json_lines(rows))
        given = {"properties": names, "types": types}
        other = {"label": "A", "key": "other"}
        sources.append(
            {
                "file": f"{number}.jsonl",
                "vertices": [
                    {"role": "a", "label": "A", "extra_labels": [{"column": "is"}], **given},
                    {"role": "b", "label": "B", "properties": []},
                ],
                "edges": [
                    {"type": {"column": "type"}, "from": "a", "to": other, **given},
                    {"type": "S", "from": "b", "to": "a"},
                    {"type": "T", "from": "a", "to": "b"},
                ],
            }
        )
    labels = {
        "A": {"key": "id", "types": {"id": "int"}, "keep_key": rng.random() < 0.5},
        "B": {"key": list(key), "types": key, "keep_key": rng.random() < 0.5},
    }
    labels["B"]["partial_key"] = len(key) > 1
    folder.prepare({"labels": labels, "sources": sources}, {})
    folder.run("build", "mapping.yaml", "-o", "store.gk")


@pytest.mark.parametrize("seed", range(24))
def test_a_random_store_streamed_into_a_builder_has_the_same_digest(folder, seed):
    rng = random.Random(seed)
    build_at_random(folder, rng)
    carry = [lambda data: data, pl.DataFrame, through_parquet][seed % 3]
    rebuild(folder, carry, parts=rng.choice([1, 3, 7]), batch_rows=rng.choice([0, 333]))


def present(row):
    return {name: value for name, value in row.items() if value is not None}


def test_stores_of_format_1(folder):
    folder.write("store.gk", lzma.open(ROOT / "testdata/golden/format1-blocks.gk.xz").read())
    expected_vertices, expected_edges, _ = golden_graphs.large()
    rows = [
        row for name in folder.info()["key_spaces"] for row in vertices(folder, name).to_pylist()
    ]
    assert [row.pop("_labels") for row in rows[3200:]] == [["Každý"]] * 4096
    assert rows == [{"_id": n, **vertex.properties} for n, vertex in enumerate(expected_vertices)]
    assert list(map(present, edges(folder, "TO", parts=5).to_pylist())) == [
        {"_from": edge.start, "_to": edge.end, **edge.properties} for edge in expected_edges
    ]
    rebuild(folder)

    folder.write("store.gk", (ROOT / "testdata/golden/format1.gk").read_bytes())
    things = vertices(folder, "Thing")
    assert things["_labels"].to_pylist() == golden_graphs.KINDS
    assert things["ns"].to_pylist() == [[-(2**63)] * 2, [], None]
    assert vertices(folder, "Hidden").to_pydict() == {"_id": [0, 1, 2], "_key": ["a", "b", "c\0d"]}
    assert vertices(folder, "Keyless").column_names == ["_id", "mixed"]
    assert vertices(folder, "Parts")["n"].to_pylist() == [None, 2**63 - 1, -(2**63)]
    assert vertices(folder, "Unused", parts=2).shape == (0, 2)
    assert edges(folder, "PLAIN", columns=["_to", "_id"]).to_pydict() == {
        "_to": [3, 3, 4, 4, 5, 5],
        "_id": [3, 4, 5, 6, 7, 8],
    }


def test_a_property_keeps_its_name_and_the_other_column_yields(folder):
    mapping = """
        labels: {T: {key: _id}}
        sources:
          - file: t.csv
            vertices: [{role: t, label: T, extra_labels: [X, {column: _labels}], except: []}]
            edges: [{type: R, from: t, to: t, properties: {_to: _id}}]
    """
    folder.build(mapping, t="_id,__id,_labels\na,b,Y\n")
    data = vertices(folder)
    assert data.to_pylist() == [
        {"___id": 0, "_id": "a", "__id": "b", "_labels": "Y", "__labels": ["X", "Y"]}
    ]
    assert list(map(role_of, data.schema)) == ["id", "", "", "", "labels"]
    assert edges(folder, "R").to_pylist() == [{"_from": 0, "__to": 0, "_to": "a"}]


def test_columns_are_chosen(folder):
    folder.build(table(), t="id,name\na,Ann\nb,\n")
    assert vertices(folder).column_names == ["_id", "id", "name"]
    chosen = vertices(folder, columns=["name", "_labels", "_id"])
    assert chosen.to_pydict() == {"name": ["Ann", None], "_labels": [[], []], "_id": [0, 1]}
    assert chosen.column_names == ["name", "_labels", "_id"]
    assert pa.table(*streams(folder.path / "store.gk", "vertices", "T", [])).shape == (2, 0)
    for arguments, status, said in [
        (["vertices", "T", ["nam"]], NOT_FOUND, '"T" has no column "nam"; the nearest is "name"'),
        (["vertices", "T", ["id", "id"]], INVALID, '"id" is asked for twice'),
        (["vertices", "t"], NOT_FOUND, 'has no key space "t"; the nearest is "T"'),
        (["edges", "R"], NOT_FOUND, 'has no edge type "R"'),
    ]:
        with pytest.raises(Failure, match=said) as failure:
            streams(folder.path / "store.gk", *arguments)
        assert failure.value.status == status


def test_parts_share_one_schema_and_batches_are_bounded(folder):
    rows = "".join(
        f"{n},2020-01-01T00:00{'+01:00' if n == 99 else 'Z'},{n:0400000}\n" for n in range(100)
    )
    folder.build(table(types={"id": "int", "at": "datetime"}), t="id,at,long\n" + rows)
    parts = [pa.table(part) for part in streams(folder.path / "store.gk", "vertices", "T", parts=3)]
    assert [len(part) for part in parts] == [33, 33, 34]
    assert {extension_of(part.field("at")) for part in parts} == {"graphkiln.datetime"}
    assert all(batch.nbytes < 17 << 20 for batch in vertices(folder).to_batches())
    short = vertices(folder, columns=["id"], batch_rows=30)
    assert list(map(len, short.to_batches())) == [30, 30, 30, 10]
    assert vertices(folder, columns=["id"], parts=101)["id"].to_pylist() == list(range(100))


def test_data_frames_take_a_stream_directly(folder):
    folder.build(
        table(types={"n": "int", "at": "datetime"}), t="id,n,at\na,1,2020-01-01T00:00Z\nb,,\n"
    )
    frame = pl.DataFrame(*streams(folder.path / "store.gk", "vertices", "T"))
    assert frame.rows() == [(0, "a", micros("2020-01-01T00:00Z"), 1), (1, "b", None, None)]
    frame = pa.RecordBatchReader.from_stream(
        *streams(folder.path / "store.gk", "vertices", "T")
    ).read_pandas()
    assert list(frame["id"]) == ["a", "b"] and str(frame["at"].dtype) == "datetime64[us, UTC]"


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("keys", b"\xc3\xb8", b"\xc3o"),
        ("vertex_columns", b"x\xc3\xa5y", b"xx\xc3\xa5"),
        ("schema", b'{"string"', b'{"bool[]"'),
    ],
)
def test_a_store_that_contradicts_itself_fails_the_stream(folder, name, old, new):
    folder.build(table(types={"n": "int"}), t="id,n,text\nø,1,axå\nøø,2,yb\n")
    folder.write("store.gk", forged(folder.path / "store.gk", name, old, new))
    reader = pa.RecordBatchReader.from_stream(*streams(folder.path / "store.gk", "vertices", "T"))
    for _ in range(2):
        with pytest.raises(OSError) as failure:
            reader.read_next_batch()
        says(str(failure.value), "store.gk is damaged")


@pytest.mark.parametrize("name", ["keys", "vertex_columns", "out", "edge_columns"])
def test_changed_bytes_give_an_error_or_valid_arrays(folder, name):
    rng = random.Random(5)
    folder.run("build", ROOT / "testdata/golden/mapping.yaml", "-o", "store.gk")
    sound, (key, block) = folder.read("store.gk"), only_block(folder.path / "store.gk", name)
    used = [at for at, byte in enumerate(block) if byte]
    failures = 0
    for _ in range(150):
        changed = bytearray(block)
        changed[rng.choice(used)] = rng.randrange(256)
        (folder.path / "store.gk").unlink()
        folder.write("store.gk", with_block(sound, key, block, bytes(changed)))
        try:
            for space in ["Thing", "Parts", "Number"]:
                vertices(folder, space)
            edges(folder, "ONCE")
        except (Failure, OSError) as failure:
            says(str(failure), "is damaged")
            failures += 1
    assert 0 < failures < 150
