"""Whole graphs from pyarrow, Polars and pandas, and what the calls promise beyond their types."""
import datetime
import json
import random
import threading

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from binding import BAD_DATA, INVALID, SYSTEM, Builder, Failure
from harness import TINY, says

MAPPING = """
    labels:
      Person: {key: id, types: {id: int, born: date, height: float, lucky: "int[]"}}
      Town: {key: [country, town]}
    edge_types: {KNOWS: {types: {since: int}}}
    sources:
      - {file: people.csv, vertices: [{label: Person, extra_labels: [{column: role}]}]}
      - file: knows.csv
        edges: [{type: KNOWS, from: {label: Person, key: a}, to: {label: Person, key: b}}]
      - file: lives.csv
        edges:
          - type: LIVES
            from: {label: Person, key: who}
            to: {label: Town, key: [country, town], missing: create}
"""


@pytest.fixture(scope="module")
def tables():
    chance, count = random.Random(1), 20000

    def column(make, rows=count, nulls=0.0):
        return [None if chance.random() < nulls else make() for _ in range(rows)]

    ids = chance.sample(range(-(10**12), 10**12), count)
    return {
        "people": {
            "id": ids,
            "role": column(lambda: chance.choice(["Pilot", "Cook", "Person"]), nulls=0.3),
            "name": column(
                lambda: "".join(chance.choices("abø", k=chance.randint(1, 40))), nulls=0.1
            ),
            "born": column(lambda: datetime.date.fromordinal(chance.randint(1, 10**6)), nulls=0.1),
            "height": column(chance.random, nulls=0.1),
            "lucky": column(lambda: chance.choices(range(9), k=chance.randint(1, 3)), nulls=0.5),
        },
        "knows": {
            "a": column(lambda: chance.choice(ids), 3 * count),
            "b": column(lambda: chance.choice(ids), 3 * count),
            "since": column(lambda: chance.randint(1900, 2000), 3 * count),
        },
        "lives": {
            "who": ids,
            "country": column(lambda: chance.choice(["no", "se"])),
            "town": column(lambda: f"town {chance.randrange(500)}"),
        },
    }


def as_csv(columns):
    def field(value):
        return "" if value is None else ";".join(map(str, value)) if type(value) is list else value

    rows = [columns, *zip(*columns.values())]
    return "".join(",".join(str(field(value)) for value in row) + "\n" for row in rows)


def in_polars(columns):
    frame = pl.DataFrame(columns)
    frame = frame.with_columns(pl.selectors.matches("role|country").cast(pl.Categorical))
    return pl.concat([frame[:777], frame[777:]], rechunk=False)


def in_pandas(columns):
    kinds = {"role": "category", "town": "category", "since": "int16"}
    return pd.DataFrame(columns).astype({k: v for k, v in kinds.items() if k in columns})


PRODUCERS = {
    "a batch": pa.record_batch,
    "a table": pa.table,
    "small batches": lambda columns: pa.table(columns).to_reader(max_chunksize=97),
    "Polars": in_polars,
    "pandas": in_pandas,
}


@pytest.mark.parametrize("name", PRODUCERS)
def test_a_graph_is_the_same_as_from_csv(folder, tables, name):
    folder.prepare(MAPPING, {file: as_csv(columns) for file, columns in tables.items()})
    folder.run("build", "mapping.yaml", "-o", "csv.gk")
    people, knows, lives = map(PRODUCERS[name], tables.values())
    tuning = {"tuning": TINY + ",long_row=3000"} if name == "a table" else {}
    with Builder(folder.path / "store.gk", threads=3, **tuning) as builder:
        builder.declare("Person", id="int")
        builder.declare("Town", country="string", town="string")
        builder.edges("KNOWS", knows, ["Person", "a"], ["Person", "b"])
        builder.vertices("Person", people, labels="role")
        builder.edges("LIVES", lives, ["Person", "who"], ["Town", "country", "town"], "create")
    assert folder.info()["digest"] == folder.info("csv.gk")["digest"]


def test_the_types_of_data_frames(folder):
    moment = pd.Timestamp("2020-06-01 12:00:00.000000001", tz="Europe/Oslo")
    frames = [
        pd.DataFrame({"t": [moment], "d": [pd.Timedelta(days=1)], "n": pd.array([None], "Int64")}),
        pl.DataFrame({"s": [{"a": [1.5]}], "null": [None], "t": [datetime.time(1, 2, 3)]}),
        pl.DataFrame({"e": ["b"], "a": [[1, 2]]}, {"e": pl.Enum("ab"), "a": pl.Array(pl.UInt8, 2)}),
    ]
    with Builder(folder.path / "store.gk") as builder:
        builder.declare("T")
        for frame in frames:
            builder.vertices("T", frame)
        with pytest.raises(Failure, match='column "p": .* "pandas.period" would be lost'):
            builder.vertices("T", pd.DataFrame({"p": pd.period_range("2020-01", periods=1)}))
        with pytest.raises(Failure, match='column "i": the Arrow type ".*" is unknown'):
            builder.vertices("T", pl.DataFrame({"i": [1]}, {"i": pl.Int128}))
    assert folder.graph().rows == [
        {"t": "2020-06-01T12:00:00.000000001+02:00[Europe/Oslo]", "d": "PT24H"},
        {"s": {"a": [1.5]}, "t": "01:02:03"},
        {"e": "b", "a": [1, 2]},
    ]


def test_keys_of_every_shape_and_lists_of_labels(folder):
    moments = pa.array([0, 1], pa.timestamp("s", "UTC"))
    batch = pa.record_batch({"s": ["", "b"], "f": [-1.5, 2.0], "t": moments, "p": [None, 1]})
    with Builder(folder.path / "store.gk") as builder:
        builder.declare("S", name="string")
        builder.declare("F", f="float")
        builder.declare("T", t="datetime")
        builder.declare("P", True, p="int", s="string")
        labels = pa.array([["Z", "A", "Z", "S"], []])
        builder.vertices("S", batch.select(["s"]).append_column("l", labels), ["s"], "l")
        for space, columns in {"F": ["f"], "T": ["t"], "P": ["s", "p"]}.items():
            builder.vertices(space, batch.select(columns))
        builder.edges("E", batch.select(["s", "p"]).slice(0, 1), ["S", "s"], ["P", "p", "s"])
        builder.edges("E", batch.select(["f", "t"]).slice(1), ["F", "f"], ["T", "t"])
    graph = folder.graph()
    assert [v.labels for v in graph.vertices if "S" in v.labels] == [["S", "A", "Z"], ["S"]]
    assert [(graph.rows[e.start], graph.rows[e.end]) for e in graph.edges] == [
        ({"f": 2.0}, {"t": "1970-01-01T00:00:01Z"}),
        ({"name": ""}, {"s": ""}),
    ]


def test_a_struct_array_with_an_offset_is_a_batch(folder):
    rows = pa.array([None, {"id": 1, "v": "a"}, {"id": 2, "v": "b"}, None])
    with Builder(folder.path / "store.gk") as builder:
        builder.declare("T", id="int")
        builder.vertices("T", rows.slice(1, 2))
        with pytest.raises(Failure, match="row 3 of the batch is null as a whole"):
            builder.vertices("T", rows.slice(1))
    assert folder.graph().rows == [{"id": 1, "v": "a"}, {"id": 2, "v": "b"}]


def test_a_refused_call_leaves_no_trace(folder):
    def batch(**columns):
        return pa.record_batch({"id": [1, 2], **columns})

    def vertices(data, *arguments, **options):
        return lambda builder: builder.vertices("T", data, *arguments, **options)

    def edges(data, end, name="E"):
        return lambda builder: builder.edges(name, data, ["T", "id"], end, "create")

    twice = pa.record_batch([[1], [2], [3]], ["id", "v", "v"])
    late = pa.array([*range(99999), 2**63], pa.uint64())
    calls = {
        'there is no column "id"; name one': vertices(pa.record_batch({"v": [1]})),
        'no column "lables"; did you mean "labels"?': vertices(batch(labels="ab"), labels="lables"),
        'column "id" is of type string, but the key part': vertices(batch(id=["1", "2"])),
        'the property "id": it is part of the key': vertices(batch(k=[1, 2]), ["k"]),
        'the property "v" is given twice': vertices(twice),
        'several columns are named "v"': vertices(twice, ["v"]),
        'the name "" is empty': vertices(batch(**{"": [1, 2]})),
        'column "l" is of type int, but labels': vertices(batch(l=[1, 2]), labels="l"),
        'row 2, column "l": the name "" is empty': vertices(batch(l=["New", ""]), labels="l"),
        "a list of labels has a null": vertices(batch(l=[["New"], [None]]), labels="l"),
        'row 2, column "id": the key is null': vertices(batch(id=[1, None], new=[1, 2])),
        'row 100000, column "new"': vertices(pa.record_batch({"id": range(10**5), "new": late})),
        "give a record batch": vertices(pa.array([1])),
        "part is 16777216": vertices(batch(), part=2**24),
        'row 1, column "b": the key is null': edges(batch(b=pa.nulls(2), new=[1, 2]), ["T", "b"]),
        'a key of "T" has 1 part, not 0': edges(batch(), ["T"]),
        'there is no key space "U"': edges(pa.table(batch()), ["U", "id"]),
        '"Keyless" has no key': edges(batch(), ["Keyless", "id"]),
        "is longer than 1,024 bytes": edges(batch(), ["T", "id"], "E" * 2000),
    }
    for name, refused in [("clean.gk", {}), ("store.gk", calls)]:
        with Builder(folder.path / name) as builder:
            builder.declare("T", id="int")
            builder.declare("Keyless")
            for words, call in refused.items():
                with pytest.raises(Failure) as caught:
                    call(builder)
                says(str(caught.value), words)
                assert caught.value.status == INVALID
            builder.vertices("T", batch())
    assert folder.read("store.gk") == folder.read("clean.gk")


@pytest.mark.parametrize("threads", [1, 4])
def test_the_first_bad_value_is_reported(folder, threads):
    def bad_from(row):
        return pa.array([0] * (row - 1) + [2**63] * (90001 - row), pa.uint64())

    data = pa.table({"a": bad_from(49153), "b": bad_from(49150), "c": bad_from(49150)})
    for given in [data.to_batches()[0], data.to_reader(max_chunksize=1000)]:
        with pytest.raises(Failure, match='^row 49150, column "b"'):
            with Builder(folder.path / "store.gk", threads=threads) as builder:
                builder.declare("T")
                builder.vertices("T", given)


def test_a_stream_that_fails_leaves_no_store(folder):
    def stream(last):
        def batches():
            for _ in range(20):
                assert threading.current_thread() is caller
                yield pa.record_batch({"id": [1] * 3000})
            yield last()

        return pa.RecordBatchReader.from_batches(pa.schema({"id": pa.int64()}), batches())

    caller = threading.current_thread()
    for last, status, words in [
        (lambda: 1 / 0, SYSTEM, "the stream failed: .*division by zero"),
        (lambda: pa.record_batch({"id": [1, None]}), BAD_DATA, "row 60002, .* the key is null"),
    ]:
        with pytest.raises(Failure, match="has finished or failed"):
            with Builder(folder.path / "store.gk", threads=3) as builder:
                builder.declare("T", id="int")
                with pytest.raises(Failure, match=words) as caught:
                    builder.vertices("T", stream(last))
        assert caught.value.status == status and folder.names() == []


def test_rows_are_in_order_of_their_parts(folder):
    rejects = folder.path / "bad.jsonl"
    with Builder(folder.path / "store.gk", max_bad_rows=9, rejects=str(rejects)) as builder:
        builder.declare("Keyless")
        builder.declare("Last", on_conflict="last", id="int")
        builder.declare("Strict", id="int")
        for part, value in [(3, "c"), (0, "a"), (3, "d"), (2, "b")]:
            for space in ["Keyless", "Last", "Strict"]:
                builder.vertices(space, pa.table({"id": [1], "v": [value]}), part=part)
    assert "".join(row["v"] for row in folder.graph().rows) == "abcd" + "d" + "a"
    bad = [json.loads(line) for line in rejects.read_text().splitlines()]
    assert [(row["file"], row["line"]) for row in bad] == [
        ("part 2", 3),
        ("part 3", 3),
        ("part 3", 6),
    ]
    with pytest.raises(Failure, match='^addition 1 of part 7: .* "b" here and "a" at addition 1;'):
        with Builder(folder.path / "store.gk") as builder:
            builder.declare("T", id="int")
            builder.vertices("T", pa.table({"id": [1], "v": ["b"]}), part=7)
            builder.vertices("T", pa.table({"id": [1], "v": ["a"]}))


def test_long_values_fit_a_small_budget(folder):
    """A thousand of either kind of row would take far more than the budget."""
    texts = pa.DictionaryArray.from_arrays(
        [2 if i % 500 == 0 else i % 2 for i in range(1500)], ["a" * 60000, "é", "b" * 3000000]
    )
    lists = pa.ListViewArray.from_arrays(
        [0] * 1500, [i % 3 * 2000 for i in range(1500)], [7] * 4000
    )
    for name, memory in [("store.gk", 32 << 20), ("roomy.gk", 0)]:
        with Builder(folder.path / name, threads=4, memory=memory) as builder:
            builder.declare("T")
            builder.vertices("T", pa.table({"text": texts}).to_reader(max_chunksize=500))
            builder.vertices("T", pa.record_batch({"list": lists}))
    assert folder.read("store.gk") == folder.read("roomy.gk")
    sizes = "MATCH (n) RETURN sum(size(n.text)), sum(size(n.list))"
    assert folder.query(sizes) == [[747 * 60000 + 750 + 3 * 3000000, 500 * 6000]]
