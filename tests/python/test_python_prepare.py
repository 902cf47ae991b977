"""Queries that are prepared once and called often."""
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import graphkiln

MAPPING = "{labels: {P: {key: id}}, sources: [{name: p, vertices: {label: P}}]}"
LOOKUP = "MATCH (p:P {id: $id}) RETURN p.name AS name"


@pytest.fixture
def store():
    people = pa.table({"id": range(100), "name": [f"n{i}" for i in range(100)]})
    graphkiln.build(MAPPING, "g.gk", sources={"p": people})
    with graphkiln.open("g.gk") as opened:
        yield opened


def test_each_call_has_its_own_parameters(store):
    lookup = store.prepare(LOOKUP)
    results = [lookup({"id": given}) for given in [1, 2.0, "1", None, [1], 99]]
    assert results[0].columns == ["name"]
    assert [list(result) for result in results] == [[("n1",)], [("n2",)], [], [], [], [("n99",)]]


def test_a_failed_call_does_not_spoil_the_next(store):
    divide = store.prepare("RETURN 6 / $by")
    with pytest.raises(graphkiln.Error, match="has been given no value"):
        divide()
    with pytest.raises(graphkiln.Error, match="divided by zero"):
        divide({"by": 0})
    assert list(divide({"by": 2}, timeout=60, memory="16M", threads=2)) == [(3,)]


def test_a_wrong_query_is_refused_at_once(store):
    with pytest.raises(graphkiln.Error, match="line 1, column 8"):
        store.prepare("RETURN unknown")


@pytest.mark.threads
def test_threads_share_a_prepared_query(store):
    lookup = store.prepare(LOOKUP)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda i: list(lookup({"id": i})), range(100)))
    assert found == [[(f"n{i}",)] for i in range(100)]


def test_a_call_needs_the_store_open(store):
    lookup = store.prepare(LOOKUP)
    store.close()
    with pytest.raises((ValueError, graphkiln.Error), match="closed"):
        lookup({"id": 1})
