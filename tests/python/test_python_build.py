"""graphkiln.build and graphkiln.suggest."""
import json
import os
import pickle
import signal
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet
import pytest

import graphkiln

pytestmark = pytest.mark.filterwarnings("error::graphkiln.DataWarning")

MAPPING = {"labels": {"P": {"key": "id"}}, "sources": [{"name": "p", "vertices": {"label": "P"}}]}
PEOPLE = pa.table({"id": [1, 2, 3], "name": ["Ada", None, ""], "big": [2**53 + 1, None, 0]})


def build(source, **options):
    return graphkiln.build(MAPPING, "g.gk", sources={"p": source}, **options)


def stored(label="P"):
    with graphkiln.open("g.gk") as store:
        return store.vertices(label).to_arrow().drop_columns("_id").to_pydict()


def reader(batches):
    return pa.RecordBatchReader.from_batches(pa.schema({"id": pa.int64()}), batches)


def ids(first, count):
    return pa.record_batch({"id": pa.array(range(first, first + count), pa.int64())})


def as_parquet(table):
    pa.parquet.write_table(table, "p.parquet")
    return Path("p.parquet")


PRODUCERS = {
    "table": lambda table: table,
    "batch": lambda table: table.to_batches()[0],
    "reader": lambda table: table.to_reader(1),
    "dataset": lambda table: pa.dataset.dataset(table),
    "scanner": lambda table: pa.dataset.dataset(table).scanner(),
    "pandas": lambda table: table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get),
    "polars": pl.from_arrow,
    "lazy": lambda table: pl.from_arrow(table).lazy(),
    "duckdb": lambda table: duckdb.from_arrow(table),
    "parts": lambda table: [table[:1], pl.from_arrow(table[1:])],
    "parquet": as_parquet,
}


@pytest.mark.parametrize("producer", PRODUCERS)
def test_each_producer_gives_the_same_values(producer):
    report = build(PRODUCERS[producer](PEOPLE))
    assert (report.vertices, report["rows"]["read"], report.store) == (3, 3, "g.gk")
    assert stored() == PEOPLE.to_pydict()


def test_a_suggestion_builds_from_frames_and_files(folder):
    folder.write("o.csv", "order_id,people_id\n10,1\n11,3\n12,3\n")
    sources = {"people": PEOPLE.to_pandas(), "orders": "o.csv"}
    report = graphkiln.build(graphkiln.suggest(sources), "g.gk", sources=sources)
    assert (report.vertices, report.edges) == (6, 3)
    assert graphkiln.suggest(["o.csv"], folder=".") == graphkiln.suggest("o.csv", folder=".")


def test_pandas_types_are_kept():
    frame = pd.DataFrame(
        {
            "id": [1, 2],
            "kind": pd.Categorical(["a", None]),
            "grade": pd.Categorical([7, 9]),
            "fine": pd.array([None, True], "boolean"),
            "share": [float("nan"), 0.5],
        }
    )
    build(frame)
    assert stored() == {
        "id": [1, 2],
        "kind": ["a", None],
        "grade": [7, 9],
        "fine": [None, True],
        "share": [None, 0.5],
    }


def test_a_named_index_is_a_column_and_row_numbers_are_not():
    frame = pd.DataFrame({"id": [4, 5, 9], "x": ["a", "b", "c"]})
    for same in [
        frame.set_index("id"),
        frame.set_index(["x", "id"]),
        frame.set_index("id", drop=False),
        frame.set_index("id", append=True),
        frame.iloc[[2, 0, 1]],
    ]:
        build(same, force=True)
        assert stored() == frame.to_dict("list")
    build(frame[["x"]].rename_axis("id"), force=True)
    assert stored()["id"] == [0, 1, 2]
    with pytest.warns(graphkiln.DataWarning, match="the index of p has no name") as caught:
        build(frame.set_axis(["u", "v", "w"]), force=True)
    assert caught[0].filename == __file__
    with pytest.raises(graphkiln.Error, match="an index and a different column named 'id'"):
        build(frame.rename_axis("id"), force=True)


def test_a_dict_keeps_any_text_and_value(folder):
    odd = '😀 "é" \\ \x7f\x85\u2028\ufeff: #'
    folder.write("é 😀.csv", f"1;null;~\n2;{odd};-1\n")
    source = {
        "file": Path("é 😀.csv"),
        "delimiter": ";",
        "header": ("id", "null", odd),
        "keep_repeated_headers": False,
        "vertices": {"label": "P", "properties": {"😀": "null", "x": odd}},
        "nulls": [odd, -1],
        "encoding": None,
    }
    graphkiln.build({"labels": {"P": {"key": "id"}}, "sources": [source]}, "g.gk")
    assert stored() == {"id": ["1", "2"], "x": ["~", None], "😀": ["null", None]}


def test_a_mistake_in_a_dict_is_named_by_its_keys():
    wrong = {**MAPPING, "sources": [{"name": "p", "vertices": {"lable": "P"}}]}
    with pytest.raises(graphkiln.Error, match=r"^mapping\['sources'\]\[0\]\['vertices'\]\['lable'"):
        graphkiln.build(wrong, "g.gk")


def test_bad_rows_carry_the_report(folder):
    table = pa.table({"id": [1, 1, 2], "x": ["a", "b", "c"]})
    with pytest.raises(graphkiln.BadRows, match=r"max_bad_rows=\n  the table p, row 2") as caught:
        build(table)
    assert pickle.loads(pickle.dumps(caught.value)).report.rows["bad"] == 1
    assert folder.names() == []
    assert build(table, max_bad_rows="all", rejects="bad.jsonl").rows["bad"] == 1
    assert json.loads(folder.read("bad.jsonl"))["row"] == '{"id":1,"x":"b"}'


def test_options_are_those_of_the_command_line(folder):
    report = graphkiln.build(MAPPING, sources={"p": PEOPLE}, dry_run=True, threads=1, memory="16M")
    assert (report.store, report.threads, report.memory_budget) == (None, 1, 16 << 20)
    assert folder.names() == []
    assert build(PEOPLE, memory=32 << 20).digest == report.digest == folder.info("g.gk")["digest"]
    folder.prepare(MAPPING, {})
    graphkiln.build("mapping.yaml", "h.gk", base="g.gk", commands={"p": "printf 'id\\n7\\n'"})
    assert graphkiln.build(None, "i.gk", base=["g.gk", Path("h.gk")]).vertices == 4


@pytest.mark.parametrize(
    "options, message",
    [
        ({}, "g.gk already exists; use force=True"),
        ({"memory": "1M"}, "memory= needs a size of at least 8M"),
        ({"memory": "much"}, "memory= needs a size"),
        ({"threads": 0}, "threads= needs a number from 1"),
        ({"max_bad_rows": -1}, "max_bad_rows= needs a number from 0"),
        ({"base": "none.gk", "force": True}, "none.gk"),
        ({"sources": {}, "force": True}, r'use sources={"p": "PATH"}'),
        ({"sources": {"q": PEOPLE}}, '"q"'),
        ({"sources": {"p": pa.chunked_array([[1]])}, "force": True}, "the table p"),
        ({"sources": {"p": pl.DataFrame({"id": [object()]})}, "force": True}, "holds objects"),
        ({"sources": {"p": duckdb.sql("SELECT error('no') AS id")}, "force": True}, "Error: no$"),
        ({"sources": {"p": [PEOPLE.to_reader()] * 2}}, "can be read only once"),
        ({"sources": {"p": pd.DataFrame({"id": [1, "a"]})}, "force": True}, "the table p: .*'a'"),
    ],
)
def test_refusals_name_keywords(options, message):
    build(PEOPLE)
    with pytest.raises(graphkiln.Error, match=message):
        graphkiln.build(MAPPING, "g.gk", **{"sources": {"p": PEOPLE}, **options})


def test_builds_in_place_take_turns():
    build(ids(0, 1))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: build(ids(i, 1), base="g.gk", force=True), range(1, 5)))
    assert stored() == {"id": [0, 1, 2, 3, 4]}


def test_a_stream_is_read_on_the_calling_thread_and_not_held():
    def batches():
        last = lambda: None  # noqa: E731
        for first in range(0, 5000, 1000):
            assert threading.current_thread() is threading.main_thread() and last() is None
            values = pd.RangeIndex(first, first + 1000).to_numpy().copy()
            last = weakref.ref(values)
            yield pa.record_batch({"id": values})
            del values
            yield ids(0, 0)

    assert build(reader(batches())).vertices == 5000


def test_an_exception_in_a_stream_fails_the_build(folder):
    def batches():
        yield ids(0, 10)
        raise ValueError("the warehouse went away")

    with pytest.raises(graphkiln.Error, match="the table p failed: .*the warehouse went away"):
        build(reader(batches()))
    assert folder.names() == []


def test_ctrl_c_in_a_stream_leaves_nothing(folder):
    def batches():
        yield ids(0, 10)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        build(reader(batches()))
    assert folder.names() == [] and signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_ends_a_build_that_waits_for_input(folder):
    """The signal comes from another thread, which can run only if the GIL is released."""
    os.mkfifo("pipe")
    done = threading.Event()

    def interrupt():
        with open("pipe", "w"):
            os.kill(os.getpid(), signal.SIGINT)
            done.wait()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        build("pipe")
    done.set()
    assert folder.names() == ["pipe"]


def test_progress_is_a_callback_that_may_cancel(folder, capsys):
    seen = []
    report = build(PEOPLE, progress=lambda now: seen.append((now.phase, threading.get_ident())))
    assert {ident for _, ident in seen} == {threading.get_ident()}
    assert len({phase for phase, _ in seen}) == len(report.phases)
    os.remove("g.gk")
    with pytest.raises(ZeroDivisionError):
        build(PEOPLE, progress=lambda now: now.phase == seen[-1][0] and 1 / 0)
    assert folder.names() == []
    build(PEOPLE)
    assert capsys.readouterr().err == ""
    build(PEOPLE, force=True, progress=True)
    shown = capsys.readouterr().err
    assert f"\r{seen[0][0]}" in shown and shown.endswith(" \r")


def test_a_frame_of_changes():
    build(PEOPLE)
    changes = pd.DataFrame({"id": [1, 2, 9], "name": None, "gone": [False, True, True]})
    vertex = {"label": "P", "properties": ["name"], "delete": "gone", "absent": "clear"}
    mapping = {"sources": [{"name": "c", "vertices": vertex}]}
    report = graphkiln.build(mapping, "g.gk", sources={"c": changes}, base="g.gk", force=True)
    counts = report.counts["vertices"]
    kinds = ("inserted", "updated", "deleted", "not_found")
    assert [counts[name] for name in kinds] == [0, 1, 1, 1]
    assert stored() == {"id": [1, 3], "big": [2**53 + 1, 0], "name": [None, ""]}
