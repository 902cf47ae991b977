"""Stores, queries and results."""
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import graphkiln
from graphkiln import Duration, Point, Precise

ENDLESS = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)"
MAPPING = """
labels: {P: {key: id}}
sources:
  - name: p
    vertices: {role: p, label: P}
    edges: {type: KNOWS, from: p, to: {label: P, key: knows}}
"""
PEOPLE = {
    "id": [10, 20, 30],
    "big": [2**53 + 1, None, 0],
    "born": [date(1985, 12, 10), None, date(1, 1, 1)],
    "fine": [True, False, None],
    "name": ["Åda\0", "", None],
    "scores": [[2**53 + 1], None, []],
}


@pytest.fixture
def store():
    graphkiln.build(MAPPING, "g.gk", sources={"p": pa.table({**PEOPLE, "knows": [30, 10, None]})})
    with graphkiln.open("g.gk") as opened:
        yield opened


def test_every_form_of_a_result_has_the_same_values(store):
    expected = {"_id": [0, 1, 2], **PEOPLE}
    items = ", ".join(f"p.{name} AS {name}" for name in PEOPLE)
    for result in [store.vertices("P"), store.query(f"MATCH (p) RETURN id(p) AS _id, {items}")]:
        assert result.columns == list(expected)
        assert list(result) == list(zip(*expected.values()))
        assert result.to_arrow().to_pydict() == expected
        assert result.to_polars().to_dict(as_series=False) == expected
        assert duckdb.sql("FROM result").fetchall() == list(result)
        frame = result.to_pandas()
        assert frame.astype(object).where(frame.notna(), None).to_dict("list") == expected
        assert [str(frame[name].dtype) for name in ["id", "big", "fine"]] == [
            "int64",
            "Int64",
            "boolean",
        ]
        frame.loc[0, "id"] = 5


def test_edges_columns_and_the_schema(store):
    assert list(store.edges("KNOWS")) == [(0, 2), (1, 0)]
    assert list(store.vertices("P", ["id", "_id"])) == [(10, 0), (20, 1), (30, 2)]
    assert (store.schema["vertices"], store.schema["edges"]) == (3, 2)
    empty = store.query("MATCH (q:Q) RETURN q.x AS x")
    assert list(empty) == [] and empty.to_pandas().shape == (0, 1) and "Q" in empty.notes[0]
    ((vertex, edge),) = store.query("MATCH (p {id: 10})-[e]->() RETURN p, e")
    assert (vertex["born"], vertex["_labels"], edge["_to"]) == (date(1985, 12, 10), ["P"], 2)


def test_a_result_of_many_batches(store):
    result = store.query("UNWIND range(1, 70000) AS i RETURN i, [i, null] AS pair")
    expected = [(i, [i, None]) for i in range(1, 70001)]
    assert list(result) == expected == list(result.to_pandas().itertuples(False, None))


OSLO = ZoneInfo("Europe/Oslo")
INDIA = timezone(timedelta(hours=5, minutes=30))
VALUES = [
    (True, "true"),
    (-(2**63), "-9223372036854775808"),
    (0.1, "0.1"),
    ("😀", "😀"),
    (date(9999, 12, 31), "9999-12-31"),
    (datetime(1969, 7, 20, 20, 17, 1, 5), "1969-07-20T20:17:01.000005"),
    (datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC), "2020-01-02T03:04:05Z"),
    (datetime(2020, 1, 2, 3, 4, 5, tzinfo=INDIA), "2020-01-02T03:04:05+05:30"),
    (datetime(2020, 10, 25, 2, 30, 1, 0, OSLO, fold=1), "2020-10-25T02:30:01+01:00[Europe/Oslo]"),
    (Precise(datetime(1960, 1, 2, 3, 4, 5), 7), "1960-01-02T03:04:05.000000007"),
    (time(3, 4, 5), "03:04:05"),
    (Precise(time(3, 4, 5, tzinfo=INDIA), 7), "03:04:05.000000007+05:30"),
    (timedelta(days=1, microseconds=5), "PT24H0.000005S"),
    (timedelta(seconds=-1.5), "PT-1.5S"),
    (Duration(14, 3, 4, 5), "P1Y2M3DT4.000000005S"),
    (Duration(nanos=5), "PT0.000000005S"),
    (Point(7203, 1.0, 2.0), None),
    (Point(4979, 1.0, 2.0, 3.0), None),
    ([1, None, "a", [date(2020, 1, 2)]], None),
    ({"a": {"b": [1.5]}, "c": "d"}, None),
    (None, None),
]


@pytest.mark.parametrize("value, text", VALUES, ids=repr)
def test_a_parameter_comes_back_as_it_was(store, value, text):
    ((back,),) = store.query("RETURN $x", {"x": value})
    assert repr(back) == repr(value)
    assert text is None or list(store.query("RETURN toString($x)", {"x": value})) == [(text,)]


def test_a_column_of_several_types_keeps_each(store):
    values = [value for value, _ in VALUES]
    result = store.query("UNWIND $all AS x RETURN x", {"all": values})
    assert repr([x for x, in result]) == repr(values) == repr(result.to_pandas()["x"].tolist())


def test_parameters_from_numpy_and_pandas(store):
    given = [np.int32(1), np.bool_(True), np.array([0.5]), pd.Series([2]), range(2), pd.NA, pd.NaT]
    given += [pd.Timestamp(1, unit="ns"), pd.Timedelta(-1, "ns")]
    assert [x for x, in store.query("UNWIND $all AS x RETURN x", {"all": given})] == [
        *[1, True, [0.5], [2], [0, 1], None, None],
        *[Precise(datetime(1970, 1, 1), 1), Duration(0, 0, -1, 999999999)],
    ]


def test_parameters_that_no_store_holds(store):
    endless = []
    endless.append(endless)
    for value, refusal in [
        (2**63, graphkiln.Error),
        ({1: 2}, graphkiln.Error),
        (Point(1, 0, 0), graphkiln.Error),
        (Point(7203, 0, 0, 5), graphkiln.Error),
        (Point(9157, 0, 0), graphkiln.Error),
        (b"x", TypeError),
        (np.datetime64(1, "ns"), TypeError),
        ("\ud800", UnicodeError),
        (endless, RecursionError),
    ]:
        with pytest.raises(refusal):
            store.query("RETURN $x", {"x": value})


@pytest.mark.parametrize(
    "call, status, message",
    [
        (lambda s: s.query("RETURN"), "invalid", "line 1"),
        (lambda s: s.query(" "), "invalid", "query"),
        (lambda s: s.query("RETURN $x"), "invalid", "x"),
        (lambda s: s.query("CREATE (n)"), "read_only", "CREATE"),
        (lambda s: s.query(ENDLESS, timeout=0.01), "timed_out", "0.01"),
        (lambda s: s.query("RETURN range(1, 9999999)", memory="8M"), "no_memory", "raise memory="),
        (lambda s: list(s.query("RETURN date('0000-01-01')")), "bad_data", "use to_arrow"),
        (lambda s: s.vertices("Q"), "not_found", "Q"),
        (lambda s: s.edges("KNOWS", ["none"]), "not_found", "none"),
        (lambda s: graphkiln.open(__file__), "damaged", "store"),
    ],
)
def test_failures(store, call, status, message):
    with pytest.raises(graphkiln.Error, match=message) as caught:
        call(store)
    assert caught.value.status == status


def test_damage_is_an_error_in_every_form(folder):
    table = pa.table({"id": range(3000), "x": [os.urandom(50).hex() for _ in range(3000)]})
    graphkiln.build(MAPPING, "g.gk", sources={"p": table.append_column("knows", table["id"])})
    content = bytearray(folder.read("g.gk"))
    content[len(content) // 2] ^= 1
    result = graphkiln.open(folder.write("damaged.gk", bytes(content))).vertices("P")
    for read in [lambda: list(result), result.to_arrow, result.to_pandas, result.to_polars]:
        with pytest.raises(graphkiln.Error, match="damaged"):
            read()


def test_a_missing_library_is_named(store, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match=r"to_pandas\(\) needs pyarrow; install it with: pip"):
        store.vertices("P").to_pandas()


def test_results_outlive_their_store(store):
    results = [store.vertices("P", ["id"]), store.query("MATCH (p) RETURN p.id")]
    store.close()
    os.remove("g.gk")
    assert [list(result) for result in results] == [[(10,), (20,), (30,)]] * 2
    for call in [lambda: store.query("RETURN 1"), lambda: store.edges("X"), lambda: store.schema]:
        with pytest.raises(graphkiln.Error, match="the store is closed"):
            call()


def test_threads_share_a_store_that_closes_under_them(store):
    started = threading.Barrier(5)

    def ask(key):
        for count in range(10**9):
            if count == 50:
                started.wait()
            try:
                assert list(store.query("MATCH (p:P {id: $k}) RETURN p.id", {"k": key})) == [(key,)]
            except graphkiln.Error as error:
                return str(error)

    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(ask, [10, 20, 30, 10])
        started.wait(60)
        store.close()
        assert set(answers) == {"the store is closed"}


def test_ctrl_c_ends_a_query(store):
    """The signal comes from another thread, which can run only if the GIL is released."""
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT]).start()
        store.query(ENDLESS)
    assert list(store.query("RETURN 1")) == [(1,)]
