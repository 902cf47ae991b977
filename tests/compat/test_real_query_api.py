"""The Query API gives the same typed JSON as Neo4j's, and summaries of the same shape."""

import json
import urllib.request

import pytest

from real_neo4j import Neo4j
from serving import free_port

QUERY = "/db/neo4j/query/v2"
TYPED = "application/vnd.neo4j.query.v1.1"
VALUES = """[
    null, true, -7, 'é"', 1.0, -0.0, 1e7, 1.5e-5, 0.0 / 0, -1.0 / 0, {a: [{b: []}]},
    date('0001-01-02'), time('10:00+01:00'), time('10:00:01.5Z'), localtime('10:00:00.000012'),
    datetime('2020-01-02T10:00Z'), datetime('2020-01-02T10:00:00.5[Europe/Oslo]'),
    localdatetime('2020-01-02T10:00'), duration('P1Y2M3DT4.5S'), duration('PT0S'),
    duration({days: -1, seconds: -1, nanoseconds: 5}), point({x: 1, y: 1e10}),
    point({longitude: 1, latitude: 2.5, height: 3})
]"""


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    port = free_port()

    def ask(path, body=None, media_type="application/json"):
        headers = {"Content-Type": media_type, "Accept": media_type}
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", data, headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)

    with Neo4j(tmp_path_factory.mktemp("neo4j")).serve(http_port=port):
        yield ask


def test_typed_results_and_parameters(server, theirs):
    def both(**body):
        own = server.ask(QUERY, body, Content_Type=TYPED, Accept=TYPED).body["data"]["values"]
        assert own == theirs(QUERY, body, TYPED)["data"]["values"]
        return [value for value, in own]

    values = both(statement=f"UNWIND {VALUES} AS a RETURN a")
    parameters = {"all": {"$type": "List", "_value": values}}
    assert both(statement="UNWIND $all AS a RETURN a", parameters=parameters) == values


def test_summaries(server, theirs):
    for word, plan in [("EXPLAIN", "queryPlan"), ("PROFILE", "profiledQueryPlan")]:
        body = {"statement": f"{word} MATCH (n:Shop)\nRETURN n.prize", "includeCounters": True}
        own, other = server.ask(QUERY, body).body, theirs(QUERY, body)
        assert own.keys() == other.keys() and own[plan].keys() <= other[plan].keys()
        assert (own["data"], own["counters"]) == (other["data"], other["counters"])
        for ours, note in zip(own["notifications"], other["notifications"], strict=True):
            assert ours.keys() == note.keys()
            assert all(ours[key] == note[key] for key in ["code", "severity", "category"])
        assert own["notifications"][0]["position"] == other["notifications"][0]["position"]


def test_discovery(server, theirs):
    assert server.ask("/", Accept="application/json").body.keys() == theirs("/").keys() - {
        "transaction"
    }
