"""Answers on a graph that is large enough for the engine's batches, tiles, threads and spills."""
import json
from collections import Counter, defaultdict

import pytest

from harness import Folder, says, table
from large_graph import HUBS, LargeGraph


@pytest.fixture(scope="module")
def graph():
    return LargeGraph()


@pytest.fixture(scope="module")
def large(graph, tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("large"))
    graph.build(folder)
    return folder


def bag(rows):
    return Counter(map(json.dumps, rows))


def output(folder, text, *flags):
    """The lines of an answer, unparsed."""
    return folder.run("query", "store.gk", text, "--format=jsonl", *flags).stdout.split("\n")


def steps(folder, text):
    return [row[0].strip() for row in folder.query(f"EXPLAIN {text}")]


def outgoing(graph, vertex, kind):
    return [edge for edge in graph.out[vertex] if edge.type == kind]


def test_paths_and_cycles_take_no_edge_twice(graph, large):
    ends = defaultdict(Counter)
    for edge in graph.edges:
        ends[edge.start][edge.end] += edge.type == "R"
    ends = defaultdict(Counter, {start: +counts for start, counts in ends.items()})
    degrees = Counter({start: counts.total() for start, counts in ends.items()})
    pairs = [(a, b, count) for a in list(ends) for b, count in ends[a].items()]
    chains = sum(count * (degrees[b] - (a == b)) for a, b, count in pairs)
    returns = sum(count * (ends[b][a] - (a == b)) for a, b, count in pairs)
    triangles = sum(
        count * (ends[a][a] - 1) * (ends[a][a] - 2) if a == b == c else count * more * ends[c][a]
        for a, b, count in pairs
        for c, more in ends[b].items()
        if a in ends[c]
    )
    assert large.query(
        """RETURN COUNT { ()-[:R]->()-[:R]->() }, COUNT { (a)-[:R]->()-[:R]->(a) },
        COUNT { (a)-[:R]->()-[:R]->()-[:R]->(a) }, COUNT { ()<-[:R]-()-[:R]->() }"""
    ) == [[chains, returns, triangles, sum(d * (d - 1) for d in degrees.values())]]


def test_groups_with_weights(graph, large):
    groups = defaultdict(list)
    for edge in graph.edges:
        row = graph.vertices[edge.start].properties
        if edge.type == "S" and "i" in row:
            groups[row.get("s")] += [row["i"]] * len(outgoing(graph, edge.end, "U"))
    found = large.query(
        """MATCH (a)-[:S]->()-[:U]->() WHERE a.i >= 0
        RETURN a.s, count(*), sum(a.i), avg(a.i), min(a.i), count(DISTINCT a.i)"""
    )
    assert bag(found) == bag(
        [s, len(own), sum(own), sum(own) / len(own), min(own), len(set(own))]
        for s, own in groups.items()
    )


def test_a_row_without_an_optional_match_has_nulls(graph, large):
    expected = [
        [n, [end]]
        for n in range(12000)
        for end in [
            edge.end for edge in outgoing(graph, n, "S") if "Y" in graph.vertices[edge.end].labels
        ]
        or [None]
    ]
    text = "MATCH (a:A) OPTIONAL MATCH (a)-[:S]->(b:Y) RETURN a.n, [x IN [0] | b.n + x]"
    assert bag(large.query(text)) == bag(expected)


@pytest.mark.parametrize(
    "pattern",
    [
        "(a)-[:R]->(b)-[:S]->(c)-[:U]->()",
        "(a:Y)-[:R]-(b)-[:R]-(c)",
        "(a:Y)-[:R|T]-(b)-[:S|T]->(c:X)",
        "(a:Y)-[:R]->(b)<-[:R]-(c)-[:S]->(:X)",
        "(a:X)-[:R]-(b)-[:R]-(c)-[:R]-(a)",
        "(a:A {n: 0})-[:R]-(b)-[]-(c)-[:R]->(a)",
        "(a)-[:S]->(b)<-[:S]-(c)-[:R]->(a)",
        "(a)-[]-(b)-[]-(a), (b)-[:U]->(c)",
        "(a:Y)-[:R*0..2]->(b)-[:R {w: 3}]->(c)",
        "(a:Y)-[:T]->(b), (c:Y) WHERE b.i = c.i",
        "(a)-[:R]->(b) WHERE NOT (b)-[:R]->(a) OPTIONAL MATCH (b)-[:S]->(c)-[:U]->()",
    ],
)
def test_counting_matches_agrees_with_listing_them(large, pattern):
    """A SKIP makes the engine list each row."""
    results = [
        "count(*), count(c)",
        "a.j, count(*), sum(a.i), count(DISTINCT b)",
        "DISTINCT a.n",
    ]
    for result in results:
        listed = large.query(f"MATCH {pattern} WITH * SKIP 0 RETURN {result}")
        assert listed and bag(large.query(f"MATCH {pattern} RETURN {result}")) == bag(listed)


@pytest.mark.parametrize(
    "condition, holds",
    [
        ("a.n = 7 OR a.i = 5", lambda row: row["n"] == 7 or row.get("i") == 5),
        ("a.i < 3 OR a.i = 2.0 OR a.i = 299", lambda row: row.get("i") in (0, 1, 2, 299)),
        (
            "a.n IN [1, 1, null, 15000] OR a.i IN $list",
            lambda row: row["n"] == 1 or row.get("i") in (4, 9),
        ),
        (
            "a.s STARTS WITH 'abc' OR a.n < 50",
            lambda row: row.get("s") == "abc" or row["n"] < 50,
        ),
    ],
)
def test_or_uses_keys_and_indexes(graph, large, condition, holds):
    text, flag = f"MATCH (a:A) WHERE {condition} RETURN a.n", '--param=list=[4, "4", 9.0]'
    says(large.query(f"EXPLAIN {text}", flag)[0][1], " or by ")
    rows = [vertex.properties for vertex in graph.vertices[:12000]]
    assert sorted(large.query(text, flag)) == [[row["n"]] for row in rows if holds(row)]


def test_a_scan_passes_over_no_chunk_that_has_a_match(graph, large):
    values = [vertex.properties["t"] for vertex in graph.vertices if "t" in vertex.properties]
    bounds = [-1, 0, 102, 409, 409.5, 819, 1200, 2099, 2100]
    counts = ", ".join(
        f"COUNT {{ (a) WHERE a.t {sign} {bound} }}" for bound in bounds for sign in ["<", "=", ">="]
    )
    expected = []
    for bound in bounds:
        less = sum(value < bound for value in values)
        expected += [less, values.count(bound), len(values) - less]
    assert large.query(f"RETURN {counts}") == [expected]


def test_mixed_values_sort_as_they_compare(graph, large):
    def rank(value):
        return [list, str, bool, float, type(None)].index(
            float if type(value) is int else type(value)
        ), value

    rows = [[vertex.properties.get("m"), n] for n, vertex in enumerate(graph.vertices)]
    rows.sort(key=lambda row: rank(row[0]))
    text = "MATCH (a) RETURN a.m AS m, a.n AS n ORDER BY"
    assert json.dumps(large.query(f"{text} m, n")) == json.dumps(rows)
    assert large.query(f"{text} m DESC, n DESC SKIP 3000 LIMIT 1500") == rows[::-1][3000:4500]
    assert large.query(
        """MATCH (a) WITH DISTINCT a.m AS m ORDER BY m WITH collect(m) AS l
        UNWIND range(1, size(l) - 1) AS i UNWIND l[..i] AS earlier
        RETURN DISTINCT earlier < l[i] AS less ORDER BY less"""
    ) == [[True], [None]]


@pytest.mark.threads
@pytest.mark.parametrize(
    "text",
    [
        "MATCH (a)-[:R]->(b)-[:S]->(c) RETURN c.s, b.j, count(*), sum(a.i), max(c.m), min(a.k)",
        "MATCH (a)-[r]-(b) RETURN b.i, count(DISTINCT a), sum(DISTINCT r.w), count(DISTINCT r.s)",
        "MATCH (a)-[r]-(b) RETURN a.j, sum(b.f / 7), avg(r.w)",
        "MATCH (a)-[r]->(b) RETURN a.n, r.n ORDER BY b.m DESC, r.s",
        "MATCH (a)-[r]-(b) RETURN a.n, b.n ORDER BY r.w SKIP 1000 LIMIT 2000",
        "MATCH (a)-[r]-(b) RETURN DISTINCT a.i AS i, b.s ORDER BY i",
        "MATCH (a)-[:R]->(b) OPTIONAL MATCH (b)-[r:S]->(:Y) RETURN [x IN [1] | r.w], count(*)",
        "MATCH (a)-[:R]-(b)-[:R]-(c)-[:R]-(a) RETURN a.i, count(*)",
        """MATCH (a)-[:T]-(b) CALL (b) { MATCH (b)-[:S]->(c) RETURN c ORDER BY c.f LIMIT 2 }
        RETURN c.s, count(*), sum(COUNT { (c)-[:U]->() })""",
    ],
)
def test_threads_change_no_row_and_no_order(large, text):
    assert "Split" in steps(large, text)
    assert output(large, text, "--threads=4") == output(large, text, "--threads=1")


@pytest.mark.threads
def test_threads_report_the_first_wrong_row(large):
    text = "MATCH (a)-[r]-(b) RETURN sum(1 / (a.n - 20000) + 2 % (a.n - 9000) + r.w)"
    assert "Split" in steps(large, text)
    one, four = (large.run("query", "store.gk", text, f"--threads={n}", code=1) for n in (1, 4))
    assert one.stderr == four.stderr
    says(one.stderr, "% (a.n - 9000)")


@pytest.mark.threads
def test_threads_that_lack_the_memory_for_their_hash_tables(folder):
    folder.prepare(
        table(types={"id": "int", "t": "int"}),
        {"t": "id,t\n" + "".join(f"{i},{i % 3}\n" for i in range(400000))},
    )
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    text = "UNWIND [0, 1, 2] AS x MATCH (a:T) WHERE a.t = x RETURN count(*), sum(a.id)"
    assert steps(folder, text)[:3] == ["Unwind", "Find", "Split"]
    for memory in range(36, 52, 2):
        found = folder.query(text, "--threads=4", f"--memory={memory}M")
        assert found == [[400000, sum(range(400000))]]


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (a)-[r]-(b) RETURN a.n, r.s, b.e ORDER BY b.m, r.w DESC",
        "MATCH (a)-[r]-(b) RETURN a.k, b.k, count(*), sum(r.w / 7.0), collect(r.w)",
        "MATCH (a)-[r]-(b) RETURN DISTINCT a.k, b.k",
        "MATCH (a)-[r]-(b) RETURN a.j, count(DISTINCT a.k + b.k)",
        "MATCH (a)-->(b) RETURN a.k + b.k AS k UNION MATCH (a)<--(b) RETURN a.k + b.k AS k",
        "UNWIND range(1, 200000) AS x RETURN x % 2, sum(DISTINCT 1.0 / (x * 7919 % 150001 + 1))",
    ],
)
def test_spilling_changes_no_row_and_no_order(large, text):
    assert output(large, text, "--memory=8M") == output(large, text, "--temp-dir=missing")
    failed = large.run("query", "store.gk", text, "--memory=8M", "--temp-dir=missing", code=1)
    says(failed.stderr, "missing")


@pytest.mark.threads
@pytest.mark.parametrize("threads", [1, 4])
def test_profile_counts_the_rows_of_each_step(graph, large, threads):
    text = """MATCH (a)-[r]->(b) WHERE r.w + a.j > b.j
        RETURN a.i AS i, max(b.n) ORDER BY i LIMIT 10"""
    rows = [vertex.properties for vertex in graph.vertices]
    kept = [
        rows[edge.start].get("i")
        for edge in graph.edges
        if edge.properties.get("w", -99) + rows[edge.start]["j"] > rows[edge.end]["j"]
    ]
    profile = large.query(f"PROFILE {text}", f"--threads={threads}")
    assert {row[0]: row[3] for row in profile if row[0] != "Compute"} == {
        "Find": len(rows),
        "Split": len(rows),
        "Expand": len(graph.edges),
        "Filter": len(kept),
        "Aggregate": len(set(kept)),
        "Top": 10,
    }


def test_shortest_paths_from_a_hub(graph, large):
    distances, frontier = {HUBS[2]: 0}, [HUBS[2]]
    for vertex in frontier:
        for edge in graph.out[vertex]:
            if edge.end not in distances:
                distances[edge.end] = distances[vertex] + 1
                frontier.append(edge.end)
    found = large.query(
        f"MATCH (a:A {{n: {HUBS[2]}}}), (b:Y), p = shortestPath((a)-[*0..]->(b)) "
        "RETURN b.n, length(p)"
    )
    assert sorted(found) == sorted(
        [n, length] for n, length in distances.items() if "Y" in graph.vertices[n].labels
    )


def test_a_pattern_that_the_schema_rules_out_is_not_searched(large):
    """No edge of type U touches an A, and no R touches anything else."""
    text = """MATCH (a:A) OPTIONAL MATCH (a)-[:R]-(b)-[:R*..5]-(c), (b)-[:R]-(d)-[:U]-(c)
        RETURN count(*), count(c)"""
    assert large.query(text, "--timeout=30") == [[12000, 0]]
