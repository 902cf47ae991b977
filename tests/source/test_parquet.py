"""Parquet and Arrow IPC files from real writers: docs/parquet.md."""
import json
import math
import os
import random
import resource
import subprocess
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness import INSTRUMENTED, PROGRAM, TINY, says, table

KNOWS = {"type": "KNOWS", "from": {"label": "T", "key": "a"}, "to": {"label": "T", "key": "b"}}


def write(folder, name="t.parquet", options=None, **columns):
    (folder.path / name).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), folder.path / name, **(options or {}))


def mapping(types=None, **source):
    return table(types=types, **{"file": "t.parquet", **source})


def with_edges(edges="e.parquet", **source):
    plan = mapping(**source)
    plan["sources"].append({"file": edges, "edges": KNOWS})
    return plan


def write_ipc(path, data, new=pa.ipc.new_file, **options):
    with new(path, data.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(data, max_chunksize=900)


WRITERS = {
    "groups": lambda data, path: pq.write_table(data, path, row_group_size=700),
    "v2": lambda data, path: pq.write_table(
        data, path, compression="zstd", data_page_version="2.0", use_dictionary=False
    ),
    "polars": lambda data, path: pl.from_arrow(data).write_parquet(path),
    "duckdb": lambda data, path: duckdb.from_arrow(data).write_parquet(str(path)),
    "ipc": lambda data, path: write_ipc(path, data),
    "lz4": lambda data, path: write_ipc(path, data, compression="lz4"),
    "stream": lambda data, path: write_ipc(path, data, pa.ipc.new_stream),
    "views": lambda data, path: pl.from_arrow(data).write_ipc(path),
}


@pytest.mark.threads
@pytest.mark.parametrize("writer", WRITERS)
def test_any_writer_gives_the_bytes_that_csv_does(folder, writer):
    chance = random.Random(1)
    ids = chance.sample(range(10**12), 3000)
    names = [chance.choice([None, "é" * chance.randrange(1, 40), "NULL"]) for _ in ids]
    people = pa.table({"id": ids, "name": names, "born": [date(1990, 1, 1 + i % 28) for i in ids]})
    links = pa.table({end: chance.choices(ids, k=9000) for end in "ab"})
    for name, data in [("t", people), ("e", links)]:
        pl.from_arrow(data).write_csv(folder.path / f"{name}.csv")
        WRITERS[writer](data, folder.path / name)
    folder.prepare(with_edges("e.csv", file="t.csv", types={"id": "int", "born": "date"}), {})
    folder.run("build", "mapping.yaml", "-o", "csv.gk")
    folder.prepare(with_edges("e", file="t"), {})
    for flags, tuning in [(["--threads=4"], TINY), (["--memory=16M"], None)]:
        folder.run("build", "mapping.yaml", "-o", "s.gk", "--force", *flags, tuning=tuning)
        assert folder.read("s.gk") == folder.read("csv.gk")


def test_parquet_takes_the_place_of_csv_in_a_bind_or_a_pipe(folder):
    write(folder, id=[2], n=["7"])
    plan = table(types={"n": "int"}, name="t", delimiter=";", header=["id", "n"], format="csv")
    assert folder.build(plan, "--bind=t=t.parquet").rows == [{"id": 2, "n": 7}]
    assert folder.build(plan, "--bind-command=t=cat t.parquet").rows == [{"id": 2, "n": 7}]
    says(folder.refuse(mapping(delimiter=";")), "delimiter is only for CSV, and not for Parquet")
    plan = mapping(name="t", format="parquet")
    assert folder.build(plan, "--bind=t=t.csv", t="id\n1\n").rows == [{"id": "1"}]
    says(folder.refuse(mapping(file="t.csv", format="parquet")), "t.csv: this is no Parquet")


def test_a_mapping_for_csv_may_say_how_to_read_the_bytes_of_bound_parquet(folder):
    write(folder, id=[b"hi"])
    plan = table(name="t", delimiter=";", binary="text")
    assert folder.build(plan, t="id\nhi\n").rows == [{"id": "hi"}]
    assert folder.build(plan, "--bind=t=t.parquet").rows == [{"id": "hi"}]


def test_text_that_starts_like_parquet_is_text(folder):
    assert folder.build(table("PAR1"), t="PAR1,b\n1,PAR1").rows == [{"PAR1": "1", "b": "PAR1"}]


def decimals(*texts, scale=2):
    return pa.array(map(Decimal, texts), pa.decimal128(38, scale))


# A column, a declared type, what its first value becomes, and why the second is bad.
CASTS = [
    (pa.array([1, 2**63], pa.uint64()), None, 1, "too large for a 64-bit int"),
    (pa.array([2**64 - 1, 0], pa.uint64()), "string", str(2**64 - 1), None),
    (pa.array([[1], [2**63]], pa.list_(pa.uint64())), None, [1], "too large for a 64-bit int"),
    (pa.array([[2**63], []], pa.list_(pa.uint64())), "string[]", [str(2**63)], None),
    (pa.array([3.0, 3.5]), "int", 3, '"3.5"'),
    (pa.array([-0.0, 2.0**53 + 2]), "int", 0, "cannot be stored"),
    (pa.array([1.0, math.nan]), "int", 1, "cannot be stored"),
    (pa.array([2**53, 2**53 + 1]), "float", 2.0**53, "9007199254740993"),
    (pa.array([0.1, 0], pa.float32()), "string", "0.10000000149011612", None),
    (decimals("12.50", "0"), None, "12.50", None),
    (decimals("12.00", "12.01"), "int", 12, '"12.01"'),
    (decimals("0.10", "12345678901234567.89"), "float", 0.1, "12345678901234567.89"),
    (decimals("1", "1e19", scale=0), None, 1, "too large for a 64-bit int"),
    (pa.array([[Decimal("1.200")], []]), "float[]", [1.2], None),
    (pa.array([[Decimal("1.200")], []]), None, ["1.200"], None),
    (pa.array([datetime(2020, 1, 2), datetime(2020, 1, 2, 3)]), "date", "2020-01-02", "T03:00"),
    (pa.array([datetime(2020, 1, 2), None]), "datetime", "2020-01-02T00:00:00Z", None),
    (pa.array([0, 2932897], pa.date32()), None, "1970-01-01", '"10000-01-01"'),
    (pa.array([2932897, 0], pa.date32()), "string", "10000-01-01", None),
    (pa.array([0, 2**62], pa.timestamp("us")), None, "1970-01-01T00:00:00", '"148108-'),
    (pa.array(["12", "x"]), "int", 12, '"x" is not an int'),
    (pa.array(['{"a": 1}', "{"]), "json", {"a": 1}, "is not JSON"),
    (pa.array([date(2020, 1, 2), None]), "json", "2020-01-02", None),
    (pa.array([[1, 2], [1, None]]), "string[]", ["1", "2"], "null"),
    (pa.array([None, {"a": 1}]), "string", None, "give that the type json"),
    (pa.array([2**60, 2**63 - 1]), "float", 2.0**60, "would be rounded"),
    (pa.array([[1], [2**53 + 1]]), "float[]", [1.0], "would be rounded"),
    (pa.array([b"a", b"\xe9"]).view(pa.string()), None, "a", r'"\xE9" is not UTF-8'),
    (pa.array(["a\0b", ""]), None, "a\0b", None),
]


@pytest.mark.parametrize("column,declared,first,fault", CASTS, ids=lambda x: str(x)[-20:])
def test_a_cast_is_exact_or_a_bad_row(folder, column, declared, first, fault):
    write(folder, id=[1, 2], v=column)
    plan = mapping(declared and {"v": declared}, decimal=",")
    rows = folder.build(plan, "--max-bad-rows=1").rows
    assert repr(rows[0].get("v")) == repr(first) and len(rows) == (1 if fault else 2)
    if fault:
        says(folder.stderr, 't.parquet, row 2: column "v": ', fault)


def test_the_types_that_only_parquet_has(folder):
    times = [datetime(1, 1, 1), None, datetime(9999, 12, 31, 23, 59, 59, 999999)]
    nanos = pa.array([-1, 1, None], pa.timestamp("ns"))
    legacy = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    write(folder, options=legacy, id=[1, 2, 3], t=times, n=nanos, s=[[{"t": t}] for t in times])
    rows = folder.build(mapping({"n": "datetime"})).rows
    assert [row.get("t") for row in rows] == [time and time.isoformat() for time in times]
    assert [row["s"][0]["t"] for row in rows] == [row.get("t") for row in rows]
    assert [row["n"] for row in rows[:2]] == [
        "1969-12-31T23:59:59.999999999Z",
        "1970-01-01T00:00:00.000000001Z",
    ]
    duckdb.sql(
        """select 1 id, [interval '14 months 3 days 1.5 seconds'] i, '[1]'::json j,
        '123e4567-e89b-12d3-a456-426614174000'::uuid u, 'hi'::blob b"""
    ).write_parquet(str(folder.path / "t.parquet"))
    [row] = folder.build(mapping()).rows
    assert (row["i"], row["j"], row["u"][:9], row["b"]) == (
        ["P1Y2M3DT1.5S"],
        [1],
        "123e4567-",
        "6869",
    )
    assert folder.build(mapping(binary="text")).rows[0]["b"] == "hi"


def key_types(folder):
    spaces = folder.info()["key_spaces"]
    return {name: [part["type"] for part in space["key"]] for name, space in spaces.items()}


def test_a_key_has_the_type_of_its_column(folder):
    write(folder, id=pa.array([9, 10], pa.int16()), day=[date(2020, 1, 1)] * 2, label=["A", "B"])
    frame = pd.DataFrame({"a": [9, 10], "b": [10, None]})
    frame.to_parquet(folder.path / "e.parquet")
    assert folder.build(with_edges(), "--max-bad-rows=1").links() == [(9, "KNOWS", 10)]
    assert folder.build(with_edges("e.csv"), e="a,b\n10,9\n").links() == [(10, "KNOWS", 9)]
    vertices = [{"label": {"column": "label"}, "properties": []}]
    source = {"file": "t.parquet", "vertices": vertices}
    folder.build({"labels": {"*": {"key": ["id", "day"]}}, "sources": [source]})
    assert key_types(folder) == {"A": ["int", "date"], "B": ["int", "date"]}
    both = mapping()
    both["sources"].append({"file": "t.csv", "vertices": {"label": "T"}})
    assert [row["id"] for row in folder.build(both, t="id\n09\n").rows] == ["09", "10", "9"]


@pytest.mark.parametrize(
    "parts,keys",
    [
        ([[1, 2], ["2", "x"]], ["1", "2", "x"]),
        ([[1, 2], [2.0, 3.0]], [1, 2, 3]),
        ([[None], [10, 9]], [9, 10]),
    ],
)
def test_a_key_has_the_same_type_whichever_part_is_first(folder, parts, keys):
    for order in [parts, parts[::-1]]:
        for name, ids in zip("ab", order):
            write(folder, f"t/{name}.parquet", id=ids)
        assert repr([row["id"] for row in folder.build(mapping(file="t")).rows]) == repr(keys)


def test_ids_that_pandas_made_floats_name_the_same_vertices(folder):
    pd.DataFrame({"a": [1, 2, 3], "b": [2, 1, None]}).to_parquet(folder.path / "e.parquet")
    ends = {end: {**KNOWS[end], "missing": "create"} for end in ["from", "to"]}
    source = {"file": "e.parquet", "edges": {**KNOWS, **ends}, "where": "b IS NOT NULL"}
    graph = folder.build({"labels": {"T": {"key": "id"}}, "sources": [source]})
    assert graph.links() == [(1, "KNOWS", 2), (2, "KNOWS", 1)]


def test_a_rule_may_limit_a_key_whose_type_comes_from_its_column(folder):
    write(folder, id=[1, 2])
    vertices = {"label": "T", "types": {"id": {"type": "int", "max": 1}}}
    assert folder.build(mapping(vertices=vertices), "--max-bad-rows=1").rows == [{"id": 1}]


@pytest.mark.threads
@pytest.mark.parametrize("ids", [range(7, 9007, 3), range(5, -2995, -1)])
def test_a_range_index_of_pandas_is_a_column_if_it_has_a_name(folder, ids):
    frame = pd.DataFrame({"n": list(ids)}, index=pd.RangeIndex(ids, name="id"))
    data = pa.table(frame)
    assert data.column_names == ["n"]
    for writer in ["groups", "ipc"]:
        WRITERS[writer](data, folder.path / "t")
        rows = folder.build(mapping(file="t"), "--threads=4").rows
        assert rows == [{"id": i, "n": i} for i in sorted(ids)]
    for other in [data.slice(1), pa.table(frame.rename_axis(None))]:
        pq.write_table(other, folder.path / "t")
        says(folder.refuse(mapping(file="t")), 'there is no column "id"')


def test_references_alone_give_a_key_its_type_and_by_finds_typed_values(folder):
    write(folder, "e.parquet", a=[1], b=[[2, None, 3]])
    ends = {end: {**KNOWS[end], "missing": "create"} for end in ["from", "to"]}
    source = {"file": "e.parquet", "edges": {**KNOWS, **ends}}
    graph = folder.build({"labels": {"T": {"key": "id"}}, "sources": [source]})
    assert graph.links() == [(1, "KNOWS", 2), (1, "KNOWS", 3)]
    write(folder, id=[1, 2], code=[3, 2])
    plan = with_edges()
    plan["labels"]["T"]["index"] = ["code"]
    plan["sources"][1]["edges"] = {**KNOWS, "to": {"label": "T", "by": "code", "key": "b"}}
    assert folder.build(plan).links() == [(1, "KNOWS", 1), (1, "KNOWS", 2)]


def test_expressions_see_typed_and_nested_values(folder):
    item = {"day": date(2020, 1, 2), "cost": Decimal("1.50")}
    write(
        folder,
        id=[1, 2],
        price=decimals("9.99", "10.01"),
        items=[[item], [item, item]],
        s=[item] * 2,
    )
    steps = {"let": {"year": "items[1].day.year", "cost": "s.cost * 2"}, "where": "price > 10"}
    vertices = {"label": "T", "properties": ["year", "cost"]}
    assert folder.build(mapping(**steps, vertices=vertices)).rows == [
        {"id": 2, "year": 2020, "cost": 3.0}
    ]
    vertices = {"label": "T", "properties": [], "properties_from": "s"}
    rows = folder.build(mapping({"day": "string"}, vertices=vertices)).rows
    assert rows[0] == {"id": 1, "day": "2020-01-02", "cost": 1.5}


def test_only_nulls_are_absent_unless_the_source_says_more(folder):
    write(folder, id=[1, 2, 3], s=["NULL", "", " a "], f=[math.nan, -1.0, None])
    values = [(row.get("s"), row.get("f")) for row in folder.build(mapping()).rows]
    assert values == [("NULL", "NaN"), ("", -1.0), (" a ", None)]
    rows = folder.build(mapping(nulls=["NULL", "NaN"], trim=True, empty="absent")).rows
    assert rows == [{"id": 1}, {"id": 2, "f": -1.0}, {"id": 3, "s": "a"}]


def test_a_folder_as_spark_writes_it(folder):
    for name, number in [
        ("y=2020/c=a%2Fb/z=007/d=2020-01-02/part-0.snappy.parquet", 1),
        ("y=-5/c=__HIVE_DEFAULT_PARTITION__/z=12/d=2020-01-03/000000_0", 2),
        ("_temporary/0/part-0.parquet", 3),
        ("_metadata", 4),
    ]:
        write(folder, f"run=1/t/{name}", id=[number])
    for name in ["_SUCCESS", ".part-0.crc", "_committed_1", "y=2020_$folder$"]:
        folder.write(f"run=1/t/{name}", "x")
    rows = [
        {"id": 1, "y": 2020, "c": "a/b", "z": "007", "d": "2020-01-02"},
        {"id": 2, "y": -5, "z": "12", "d": "2020-01-03"},
    ]
    for file in ["run=1/t", "run=1/t/", "run=1/t/*", "run=1/t/**/*"]:
        assert folder.build(mapping(file=file)).rows == rows and not folder.summary["warnings"]
    assert folder.info()["key_spaces"]["T"]["properties"]["d"] == {"date": 2}
    assert folder.build(mapping(file="run=1/t/y=-5")).rows == [
        {"id": 2, "z": 12, "d": "2020-01-03"}
    ]
    assert folder.build(mapping(file="run=*/t/y=-5", where="y < 0")).rows[0]["run"] == 1
    write(folder, "u/id=5/a.parquet", id=[1])
    assert folder.build(mapping(file="u")).rows == [{"id": 1}]


@pytest.mark.parametrize(
    "extra,words",
    [
        ("_delta_log/0.json", "is a table of Delta Lake"),
        (".hoodie/hoodie.properties", "is a table of Hudi"),
        ("metadata/v1.metadata.json", "is a table of Iceberg"),
        ("_temporary/0/part", "has not finished"),
        ("notes.txt", "t/notes.txt: this is no Parquet or Arrow file"),
    ],
)
def test_a_folder_whose_files_are_not_just_its_rows(folder, extra, words):
    write(folder, "t/data/a.parquet", id=[1])
    folder.write(f"t/{extra}", "some text")
    says(folder.refuse(mapping(file="t")), words)


@pytest.mark.parametrize(
    "extra,file",
    [
        ("_delta_log/0.json", "t/y=1"),
        ("_delta_log/0.json", "t/y=1/z=2/*.parquet"),
        ("metadata/v1.metadata.json", "t/data"),
        ("metadata/v1.metadata.json", "t/data/y=1/"),
    ],
)
def test_a_partition_of_a_table_is_refused_like_the_whole(folder, extra, file):
    write(folder, "t/y=1/z=2/a.parquet", id=[1])
    write(folder, "t/data/y=1/a.parquet", id=[1])
    folder.write("t/metadata/notes.txt", "Other folders may have these names too.")
    assert len(folder.build(mapping(file=file)).rows) == 1
    folder.write(f"t/{extra}", "some text")
    says(folder.refuse(mapping(file=file)), "t/ is a table of")


def test_a_folder_that_cannot_be_read_as_a_table_says_why(folder):
    folder.write("t/_temporary/0/part", "x")
    says(folder.refuse(mapping(file="t")), "has not finished")
    folder.write("t/_SUCCESS", "")
    says(folder.refuse(mapping(file="t")), "the folder t has no data")
    write(folder, "t/part.parquet", id=[1])
    folder.write("t/README", "It comes first.")
    for file in ["t", "t/*"]:
        says(folder.refuse(mapping(file=file)), "t/README: this is no Parquet or Arrow file")
    folder.write(os.fsdecode(b"u/town=K\xf6ln/a.parquet"), folder.read("t/part.parquet"))
    says(folder.refuse(mapping(file="u")), r'the partition "town=K\xF6ln" is not UTF-8')


def test_a_glob_passes_over_no_data_for_an_underscore(folder):
    for number, name in enumerate(["_a.parquet", "b.parquet", "_c=1/d.parquet", "_e/f.parquet"]):
        write(folder, f"t/{name}", id=[number])
        folder.write(f"u/{name}".replace("parquet", "csv"), f"id\n{number}\n")
    for file, ids in [("t/*.parquet", "01"), ("t/*", "012"), ("t", "12"), ("u/**/*", "0123")]:
        assert "".join(str(row["id"]) for row in folder.build(mapping(file=file)).rows) == ids


def test_parts_whose_schemas_differ(folder):
    write(folder, "t/a.parquet", id=pa.array([1], pa.int32()), n=[1])
    write(folder, "t/b.parquet", extra=["x"], N=[2.5], id=[2])
    write(folder, "t/c.parquet", id=pa.array([], pa.int64()))
    folder.write("t/d.parquet", "")
    rows = [{"id": 1, "n": 1}, {"id": 2, "n": 2.5, "extra": "x"}]
    assert folder.build(mapping(file="t")).rows == rows
    says(folder.stderr, "t/d.parquet is empty")
    plan = mapping(file="t", vertices={"label": "T", "properties": ["n", "extra"]})
    assert folder.build(plan).rows == rows
    says(folder.stderr, 't/a.parquet has no column "extra"')
    plan = mapping(file="t", vertices={"label": "T", "properties": ["nn"]})
    says(folder.refuse(plan), 't/a.parquet: there is no column "nn"', 'it has "id", "n"; ')
    write(folder, "t/e.parquet", other=[1])
    says(folder.refuse(mapping(file="t")), 't/e.parquet: there is no column "id"')


def test_a_source_of_empty_files_fails_and_an_empty_table_does_not(folder):
    folder.write("t.parquet", "")
    says(folder.refuse(mapping()), "t.parquet is empty")
    write(folder, id=pa.array([], pa.int64()))
    assert folder.build(mapping()).rows == [] and key_types(folder) == {"T": ["int"]}


def test_a_column_is_read_only_if_it_is_used(folder):
    plain = {"compression": "none", "write_page_checksum": True, "write_statistics": False}
    write(folder, options=plain, id=[1], note=["needle"])
    folder.write("t.parquet", folder.read("t.parquet").replace(b"needle", b"noodle"))
    says(
        folder.refuse(mapping(), "--max-bad-rows=all"),
        "t.parquet is damaged at or after row 1",
        "CRC",
    )
    assert folder.build(mapping(ignore="note")).rows == [{"id": 1}]
    assert folder.build(mapping(vertices={"label": "T", "properties": []})).rows == [{"id": 1}]
    assert folder.summary["sources"][0]["unused_columns"] == ["note"]
    pd.DataFrame({"id": [1], "p": [pd.Period("2020-01")]}).to_parquet(folder.path / "t.parquet")
    says(folder.refuse(mapping()), 't.parquet: column "p": ', "pandas.period", "under ignore")
    assert folder.build(mapping(ignore="p")).rows == [{"id": 1}]
    assert folder.build(mapping(vertices={"label": "T", "except": "p"})).rows == [{"id": 1}]


def test_ignoring_a_column_keeps_one_of_a_like_name(folder):
    write(folder, id=[1], user_id=[2], userId=[3])
    assert folder.build(mapping(ignore="userId")).rows == [{"id": 1, "user_id": 2}]


@pytest.mark.threads
def test_every_bad_row_has_its_number_and_its_values(folder):
    bad = [1, 700, 701, 4999, 5000]
    numbers = ["x" if i in bad else "1" for i in range(1, 5001)]
    texts = pa.array([b"\xff" if i == 2500 else b"a" for i in range(1, 5001)]).view(pa.string())
    write(folder, options={"row_group_size": 700}, id=range(1, 5001), n=numbers, s=texts)
    folder.build(
        mapping({"n": "int"}), "--max-bad-rows=all", "--rejects=r", "--threads=4", tuning=TINY
    )
    rejects = [json.loads(line) for line in folder.read("r").splitlines()]
    assert [(each["line"], json.loads(each["row"])["id"]) for each in rejects] == [
        (i, i) for i in sorted([*bad, 2500])
    ]
    assert folder.summary["rows"]["read"] == 5000 and folder.counts() == {"T": 4994}


@pytest.mark.parametrize("writer", ["groups", "ipc", "stream"])
def test_a_file_that_is_cut_off_or_joined_fails(folder, writer):
    WRITERS[writer](pa.table({"id": range(2000)}), folder.path / "whole")
    whole = folder.read("whole")
    for content in [whole[:100], whole[:-8], whole[:-1]] + [whole + whole] * (writer == "stream"):
        folder.write("t", content)
        says(folder.refuse(mapping(file="t"), "--max-bad-rows=all"), "t is damaged")


@pytest.mark.parametrize("seed", range(1, 9))
def test_random_damage_never_crashes_the_build(folder, seed):
    chance = random.Random(seed)
    data = pa.table({"id": range(40), "s": [[str(i)] * (i % 3) for i in range(40)]})
    WRITERS[["groups", "ipc", "stream"][seed % 3]](data, folder.path / "whole")
    folder.prepare(mapping(file="t"), {})
    for _ in range(6):
        content = bytearray(folder.read("whole"))
        content[chance.randrange(len(content))] = chance.randrange(256)
        folder.write("t", bytes(content))
        assert folder.run("build", "mapping.yaml", "--dry-run", code=None).returncode in [0, 1]


@pytest.mark.parametrize(
    "script,words",
    [
        (
            "kill -SEGV $$",
            "t.parquet is damaged, or uses a feature that cannot be read (graphkiln-arrow crashed",
        ),
        ("kill -KILL $$", "graphkiln-arrow was killed"),
        ("exit 3", "graphkiln-arrow is of another version"),
    ],
)
def test_the_end_of_a_helper_is_an_error(folder, script, words):
    write(folder, id=[1])
    folder.prepare(mapping(), {})
    folder.write("graphkiln-arrow", f"#!/bin/sh\n{script}\n").chmod(0o755)
    says(
        folder.shell(f"cp {PROGRAM} . && ./graphkiln build mapping.yaml -o s.gk", code=1).stderr,
        words,
    )


@pytest.mark.skipif(INSTRUMENTED, reason="instruments take memory of their own")
def test_long_repeated_values_and_one_large_batch_stay_within_the_budget(folder):
    """Both files are small beside their rows, which take 200 MB."""
    text = pa.DictionaryArray.from_arrays(pa.array([0] * 2000, pa.int8()), ["x" * 100000])
    write(folder, options={"store_schema": False}, id=range(2000), s=text)
    with pa.ipc.new_file(
        folder.path / "t.arrow", pa.schema({"id": "int64", "s": text.type})
    ) as out:
        out.write_table(pa.table({"id": range(2000), "s": text}))
    for file in ["t.parquet", "t.arrow"]:
        folder.prepare(mapping(file=file, let={"n": "size(s)"}, ignore="s"), {})
        limit = lambda: resource.setrlimit(resource.RLIMIT_DATA, (96 << 20,) * 2)  # noqa: E731
        folder.run(
            "build", "mapping.yaml", "-o", "store.gk", "--force", "--memory=32M", preexec_fn=limit
        )
        assert folder.query("MATCH (t) RETURN sum(t.n)") == [[2000 * 100000]]


def test_a_page_beyond_the_budget_is_refused(folder):
    write(folder, id=[1], s=["x" * 30_000_000])
    says(folder.refuse(mapping(), "--memory=16M"), "decoding t.parquet", "raise --memory")


def repeated(codes, *texts):
    return pa.DictionaryArray.from_arrays(pa.array(codes, pa.int8()), texts)


@pytest.mark.parametrize("size", [2000, 40000])
def test_long_values_may_follow_many_short_ones(folder, size):
    """A batch of the longer texts cannot be allocated, and one of the others is only too large."""
    text = repeated([0] * 30000 + [1] * (80_000_000 // size), "", "x" * size)
    times = pa.array(range(len(text)), pa.timestamp("ns"))
    legacy = {"store_schema": False, "use_deprecated_int96_timestamps": True}
    write(folder, options=legacy, id=range(len(text)), s=text, t=times)
    folder.prepare(mapping(let={"n": "size(s)"}, ignore="s", where="t.nanosecond = id"), {})
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--memory=16M")
    assert folder.query("MATCH (t) RETURN count(*), sum(t.n)") == [[len(text), 80_000_000]]


# Each column is one page for each row group.
LARGE_PAGES = {"store_schema": False, "use_dictionary": False, "data_page_size": 1 << 30}


@pytest.mark.skipif(INSTRUMENTED, reason="it is slow")
def test_a_small_first_part_does_not_start_more_decoders_than_fit(folder):
    write(folder, "t/a.parquet", id=[1], s=["x"])
    text = repeated([0] * 1000, "x" * 50000)
    write(folder, "t/b.parquet", LARGE_PAGES, id=[1] * 1000, s=text)
    for name in "cd":
        folder.write(f"t/{name}.parquet", folder.read("t/b.parquet"))
    plan = mapping(file="t", where="size(s) = 1")
    assert len(folder.build(plan, "--memory=128M", "--threads=8").rows) == 1


@pytest.mark.skipif(INSTRUMENTED, reason="it is slow")
def test_rows_spill_sooner_beside_a_large_decoder(folder):
    options = {**LARGE_PAGES, "row_group_size": 1000}
    write(folder, options=options, id=range(2000), s=repeated([0] * 2000, "x" * 16000))
    folder.prepare(mapping(), {})
    folder.run("build", "mapping.yaml", "--dry-run", "--memory=32M", "--threads=1")
    source = {"file": "t.parquet", "edges": {**KNOWS, "properties": ["s"]}}
    write(folder, options=options, a=[1] * 1000, b=[1] * 1000, s=repeated([0] * 1000, "x" * 16000))
    plan = table()
    plan["sources"].append({**source, "where": "size(s) = 0"})
    folder.prepare(plan, {"t": "id,s\n" + "".join(f"{i},{'x' * 16000}\n" for i in range(2000))})
    folder.run("build", "mapping.yaml", "--dry-run", "--memory=32M", "--threads=1")


def test_a_file_that_is_replaced_during_the_build_is_not_called_damaged(folder):
    write(folder, id=[1])
    plan = mapping(format="parquet")
    plan["sources"].append({"name": "late", "file": "late.csv", "vertices": {"label": "T"}})
    command = "--bind-command=late=echo id; printf PAR1 >new; mv new t.parquet"
    says(folder.refuse(plan, command), "t.parquet changed while it was being read")


def test_a_build_of_csv_neither_links_nor_starts_arrow(folder):
    folder.write("graphkiln-arrow", "#!/bin/sh\ntouch started\n").chmod(0o755)
    folder.prepare(table(), {"t": "id\n1\n"})
    folder.shell(f"cp {PROGRAM} . && ./graphkiln build mapping.yaml -o s.gk")
    assert "started" not in os.listdir(folder.path)
    assert "arrow" not in subprocess.check_output(["ldd", PROGRAM], text=True)
