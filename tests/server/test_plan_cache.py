"""The server keeps the plans of recent queries, and none of their values."""
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import table
from serving import Server

pytestmark = pytest.mark.threads

LOOKUP = "MATCH (t:T {id: $id}) RETURN t.name"


def rebuild(folder, rows):
    folder.prepare(table(types={"id": "int"}), {"t": rows})
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--force")


def values(server, text, **parameters):
    return server.query(text, **parameters).body["data"]["values"]


@pytest.fixture
def named(folder):
    rebuild(folder, "id,name\n" + "".join(f"{i},n{i}\n" for i in range(100)))
    with Server(folder) as running:
        yield running


def test_one_plan_serves_all_values_of_a_type(named):
    assert named.metric("cached_plans") == 0
    assert values(named, LOOKUP, id=100) == []
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda i: values(named, LOOKUP, id=i), range(40)))
    assert found == [[[f"n{i}"]] for i in range(40)]
    assert named.metric("cached_plans") == 1
    for given, rows in [(2.0, [["n2"]]), (2.5, []), ("2", []), (None, []), (2, [["n2"]])]:
        assert values(named, LOOKUP, id=given) == rows
    assert named.metric("cached_plans") == 4


def test_a_cached_plan_takes_new_lists_and_limits(named):
    text = "MATCH (t:T) WHERE t.id + 0 IN $ids RETURN t.id ORDER BY t.id SKIP $skip LIMIT $limit"
    for ids, skip, limit in [(range(50), 0, 3), (range(40, 99), 5, 20), ([], 0, 1), ([7], 0, 0)]:
        found = values(named, text, ids=list(ids), skip=skip, limit=limit)
        assert found == [[i] for i in ids[skip : skip + limit]]
    assert named.metric("cached_plans") == 1


def test_a_cached_plan_still_needs_its_parameters(named):
    assert values(named, LOOKUP, id=None) == []
    assert "has been given no value" in named.query(LOOKUP).body["errors"][0]["message"]


def test_old_plans_make_way(named):
    for i in range(300):
        assert values(named, f"RETURN {i}") == [[i]]
    assert 0 < named.metric("cached_plans") < 300
    assert values(named, "RETURN 0") == [[0]]


def test_a_reload_drops_the_plans(folder, named):
    assert values(named, LOOKUP, id=1) == [["n1"]]
    rebuild(folder, "age,id,name\n5,1,other\n")
    assert named.signal(signal.SIGHUP) == "reloaded\n"
    assert (named.metric("cached_plans"), named.metric("open_stores")) == (0, 1)
    assert values(named, LOOKUP, id=1) == [["other"]]
