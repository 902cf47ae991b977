"""apoc.algo.dijkstra gives the paths that networkx finds."""
import json
import random
from itertools import product

import networkx
import pytest

from harness import says

MAPPING = """
labels: {V: {key: id, types: {id: int}}}
sources:
  - {file: v.csv, vertices: [{label: V}]}
  - file: e.csv
    edges:
      - {type: {column: type}, from: {label: V, key: a}, to: {label: V, key: b},
         properties: [n, w], types: {n: int, w: %s}}
"""

# Each filter, with the types that it follows forwards and those that it follows backwards.
FILTERS = {
    "": ("ABC", "ABC"),
    ">": ("ABC", ""),
    "A>|<B": ("A", "B"),
    " :C | >`A`|Absent": ("AC", "C"),
    "<|B>": ("B", "ABC"),
}

PATHS = """
UNWIND $pairs AS pair MATCH (a:V {id: pair[0]}), (b:V {id: pair[1]})
RETURN COLLECT {
    CALL apoc.algo.dijkstra(a, b, $filter, 'w', 2, $wanted) YIELD path, weight
    RETURN [weight, [v IN nodes(path) | v.id], [r IN relationships(path) | r.n]]
} ORDER BY pair
"""


def build(folder, size, edges, weight_type="float"):
    """An edge is its ends, its type and its weight, which may be None."""
    rows = (f"{n},{a},{b},{t},{'' if w is None else w}\n" for n, (a, b, t, w) in enumerate(edges))
    vertices = "id\n" + "".join(f"{i}\n" for i in range(size))
    folder.prepare(MAPPING % weight_type, {"v": vertices, "e": "n,a,b,type,w\n" + "".join(rows)})
    folder.run("build", "mapping.yaml", "-o", "store.gk")


def random_edges(seed, size, count):
    """There are loops, parallel edges, ties, weights of 0 and edges without a weight."""
    pick = random.Random(seed).choice
    weights = [None, 0, 0, 0.25, 1, 1, 3, 7.5, 20]
    ids = range(size)
    return [(pick(ids), pick(ids), pick("ABC"), pick(weights)) for _ in range(count)]


def model(size, edges, forwards, backwards):
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from(range(size))
    for n, (a, b, kind, weight) in enumerate(edges):
        for ends, kinds in [((a, b), forwards), ((b, a), backwards)]:
            if kind in kinds and a != b:  # networkx would put loops in simple paths.
                graph.add_edge(*ends, n, weight=2 if weight is None else weight)
    return graph


def weights_of(folder, graph, pairs, text, wanted):
    """Checks that each path is in the model, and yields the weights for each pair."""
    given = {"pairs": pairs, "filter": text, "wanted": wanted}
    rows = folder.query(PATHS, *(f"--param={name}={json.dumps(v)}" for name, v in given.items()))
    assert len(rows) == len(pairs)
    for pair, (paths,) in zip(pairs, rows):
        for weight, vertices, edges in paths:
            assert (vertices[0], vertices[-1]) == pair and len(set(vertices)) == len(vertices)
            steps = zip(vertices, vertices[1:], edges)
            assert weight == sum(graph.edges[step]["weight"] for step in steps)
        assert len({tuple(edges) for _, _, edges in paths}) == len(paths)
        yield pair, [weight for weight, _, _ in paths]


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_lightest_path(folder, seed):
    edges = random_edges(seed, 1500, 6000)
    build(folder, 1500, edges)
    pairs = list(product([0, 700], range(0, 1500, 20)))
    for text, kinds in FILTERS.items():
        graph = model(1500, edges, *kinds)
        known = {a: networkx.single_source_dijkstra_path_length(graph, a) for a in (0, 700)}
        for (a, b), weights in weights_of(folder, graph, pairs, text, 1):
            assert weights == ([known[a][b]] if b in known[a] else []), (text, a, b)


@pytest.mark.parametrize("wanted", [0, 4, 10**15])
@pytest.mark.parametrize("seed", range(1, 4))
def test_several_paths(folder, seed, wanted):
    edges = random_edges(seed, 7, 16)
    build(folder, 7, edges)
    for text, kinds in FILTERS.items():
        graph = model(7, edges, *kinds)
        pairs = list(product(range(7), repeat=2))
        for (a, b), weights in weights_of(folder, graph, pairs, text, wanted):
            paths = [[]] if a == b else networkx.all_simple_edge_paths(graph, a, b)
            every = sorted(sum(graph.edges[edge]["weight"] for edge in path) for path in paths)
            assert weights == every[:wanted], (text, a, b)


def between(first, last, rest):
    return f"""MATCH (a:V {{id: {first}}}) OPTIONAL MATCH (b:V {{id: {last}}})
        CALL apoc.algo.dijkstra(a, b, {rest}) YIELD weight RETURN weight"""


def test_nulls_and_ints(folder):
    build(folder, 3, [(0, 1, "A", 2), (2, 1, "B", 3)], "int")
    assert folder.query(between(0, 2, "null, 'w', null, null")) == [[5.0]]
    assert folder.query(between(0, 2, "'A|B', null, 1")) == [[2.0]]
    assert folder.query(between(0, 9, "'', 'w'")) == []


@pytest.mark.parametrize(
    "weight, weight_type, rest, message",
    [
        (-1, "int", "", 'property "w" of the edge with the id 0, a weight needs a number of 0 or'),
        ("NaN", "float", ", 1", "a number of 0 or more"),
        ("far", "string", ", 1", 'not the string "far"'),
        (None, "int", "", 'type "A" has no property "w"; give a default weight'),
        (1, "int", ", -0.5", "the default weight needs a number of 0 or more"),
    ],
)
def test_bad_weights_are_refused(folder, weight, weight_type, rest, message):
    build(folder, 2, [(0, 1, "A", weight)], weight_type)
    says(folder.run("query", "store.gk", between(0, 1, f"'', 'w'{rest}"), code=1).stderr, message)


def test_the_limits_on_time_and_memory(folder):
    build(folder, 100000, [(i, i + d, "A", d) for i in range(99998) for d in (1, 2)])
    cases = [("--timeout=0.2", ", 1, 99999", "0.2 s"), ("--memory=8M", "", "8 MiB")]
    for flag, rest, limit in cases:
        done = folder.run("query", "store.gk", between(0, 99999, f"'', 'w'{rest}"), flag, code=1)
        says(done.stderr, f"limit of {limit}")
