"""Kelvin Lawrence's air routes, in Neptune's CSV, have the figures that he publishes."""
from collections import Counter

import networkx


def load(folder, shared):
    data = shared / "data/air-routes"
    return folder.load_both(
        f"--nodes={data}/air-routes-latest-nodes.csv",
        f"--relationships={data}/air-routes-latest-edges.csv",
    )


def test_counts(folder, shared):
    graph = load(folder, shared)
    assert (len(graph.vertices), len(graph.edges)) == (3749, 57645)
    assert folder.counts() == {
        "airport": 3504,
        "country": 237,
        "continent": 7,
        "version": 1,
        "route": 50637,
        "contains": 7008,
    }
    routes = [(start, end) for start, kind, end in graph.links("code") if kind == "route"]
    assert [Counter(ends)["FRA"] for ends in zip(*routes)] == [310, 310]


def test_queries_give_the_published_figures(folder, shared):
    load(folder, shared)
    longest = "WITH a, b, r ORDER BY r.dist DESC, a.code DESC LIMIT 1 RETURN a.code, b.code, r.dist"
    for text, rows in {
        "RETURN COUNT { () }, COUNT { ()-->() }, COUNT { ()-[:route]->() }": [[3749, 57645, 50637]],
        "MATCH (n) RETURN labels(n)[0], count(*) AS n ORDER BY n DESC": [
            ["airport", 3504],
            ["country", 237],
            ["continent", 7],
            ["version", 1],
        ],
        "MATCH (a {code: 'FRA'}) RETURN COUNT { (a)-[:route]->() }, COUNT { (a)<-[:route]-() }": [
            [310, 310]
        ],
        f"MATCH (a)-[r:route]->(b) {longest}": [["SIN", "JFK", 9526]],
        "MATCH ()-[r:route]->() RETURN round(avg(r.dist), 3)": [[1212.918]],
        "MATCH (:country {code: 'US'})-[:contains]->(a:airport) RETURN count(a)": [[586]],
    }.items():
        assert folder.query(text) == rows, text


def test_exports_keep_everything(folder, shared):
    load(folder, shared)
    for name, flags in [("neo4j", "@neo4j/import.args"), ("neptune", "--nodes neptune/*")]:
        folder.run("export", "store.gk", "--format", name, "-o", name, "--strict")
        folder.shell(f"graphkiln build {flags} -o {name}.gk")
        assert folder.info(f"{name}.gk")["digest"] == folder.info()["digest"]
    graph = networkx.parse_graphml(
        folder.run("export", "store.gk", "--format=graphml", "--strict").stdout
    )
    assert (graph.number_of_nodes(), graph.number_of_edges()) == (3749, 57645)
