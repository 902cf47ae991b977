"""A key that is no property is still exported, shown and searched."""
import json

import pytest

from harness import says
from serving import Server

MAPPING = """
    labels:
      One: {key: a, keep_key: false}
      Two: {key: [a, n], types: {n: int}, keep_key: false, partial_key: true}
      Open: {key: n, types: {n: int}}
      Pair: {key: [n, v], types: {n: int}}
      None: {key: []}
    sources:
      - file: t.csv
        vertices:
          - {label: One, properties: [a]}
          - {label: Two, properties: [a, n, v]}
          - {label: None, properties: [v]}
      - {file: u.csv, vertices: [{label: Open, properties: [n]}, {label: Pair}]}
"""


@pytest.fixture
def ends(folder):
    folder.load("--relationships=R=r.csv", "--create-missing-nodes", r=":START_ID,:END_ID\nann,bo")
    return folder


@pytest.fixture
def keyed(folder):
    folder.build(MAPPING, t="a,n,v\nann,1,x\nann,2,y\nbo,,z\n", u="n,v\n1,x\n2,y\n")
    return folder


def exported(folder):
    lines = folder.run("export", "store.gk", "--format=jsonl", "--strict").stdout.splitlines()
    return [item for item in map(json.loads, lines) if item["type"] == "node"]


def test_vertices_made_from_an_edge_s_ends(ends):
    assert [vertex["key"] for vertex in exported(ends)] == [["ann"], ["bo"]]
    assert ends.query("MATCH (a)-->(b) WHERE key(a) = 'ann' RETURN key(b)") == [["bo"]]
    says(ends.run("query", "store.gk", "MATCH p = ()-->() RETURN p").stdout, '(key "ann")-[:R]->')
    with Server(ends) as server:
        assert server.ask("/vertex?id=0").body["vertex"]["key"] == ["ann"]
        assert server.query("MATCH ()-->(b) RETURN b").body["data"]["values"][0][0]["key"] == ["bo"]


def test_an_answer_has_the_keys_that_an_export_has(keyed):
    vertices = exported(keyed)
    assert [[vertex] for vertex in vertices] == keyed.query("MATCH (n) RETURN n")
    assert sorted((v["key_space"], json.dumps(v["key"])) for v in vertices if "key" in v) == [
        ("One", '["ann"]'),
        ("One", '["bo"]'),
        ("Two", '["ann", 1]'),
        ("Two", '["ann", 2]'),
        ("Two", '["bo", null]'),
    ]
    done = keyed.run("query", "store.gk", "MATCH (n:Two) RETURN n, n.a")
    says(done.stdout, '(:Two key ["ann", 1] {v: "x"})')
    says(done.stderr, 'no vertex property "a"; for the key of that name, use key(n)')


@pytest.mark.parametrize(
    "label, test, keys",
    [
        ("", "= 'ann'", ["ann"]),
        ("", "= 1.0", [1]),
        ("", "= ['ann', 2.0]", [["ann", 2]]),
        ("", "= [1, 'x']", [[1, "x"]]),
        ("", "= ['bo', null]", []),
        ("", "= []", []),
        ("", "= null", []),
        ("", "IN [['ann', 1], ['ann'], 'bo', 'bo', 2, null]", [["ann", 1], "bo", 2]),
        (":One", "STARTS WITH 'a'", ["ann"]),
        (":One", "> 'ann'", ["bo"]),
    ],
)
def test_a_search_by_key_is_a_lookup_and_finds_what_a_scan_finds(keyed, label, test, keys):
    search = f"MATCH (n{label}) WHERE key(n) {test} RETURN key(n) AS k ORDER BY k"
    scan = f"MATCH (n{label}) WHERE key(n) {test} OR rand() > 1 RETURN key(n) AS k ORDER BY k"
    assert keyed.query(search) == keyed.query(scan) == [[key] for key in keys]
    detail = keyed.query("EXPLAIN " + search)[0][1]
    assert "by key of One" in detail and "scan" not in detail
