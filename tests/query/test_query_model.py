"""Whatever plan a query gets, it gives the rows that brute force does."""

import json
import random
from collections import Counter

import pytest

from path_model import path_cases
from query_model import Graph, condition, random_link, spell


def answers(folder, queries):
    """The rows of each, in any order. A row that says "end" parts them."""
    script = "".join(f"{query};\nRETURN 0 AS end;\n" for query in queries)
    found = [Counter()]
    for line in folder.run(
        "query", "store.gk", "--format=jsonl", input=script.encode()
    ).stdout.splitlines():
        row = json.loads(line, parse_float=lambda text: float(text) + 0)
        if "end" in row:
            found.append(Counter())
        else:
            found[-1][tuple(tuple(v) if isinstance(v, list) else v for v in row.values())] += 1
    return found


def check(folder, cases):
    for (query, rows), found in zip(cases, answers(folder, [query for query, _ in cases])):
        assert found == Counter(rows), query


def edges_of(link):
    return f"[e IN {link.name} | e.n]" if link.most > 1 else f"[{link.name}.n]"


def pattern_cases(rng, graph):
    names = list("abc"[: rng.randint(1, 3)])
    links = [random_link(rng, names, f"r{i}") for i in range(rng.randint(0, len(names)))]
    conditions = [condition(rng, graph, names, links) for _ in range(rng.randrange(4))]
    rows = [row for row in graph.matches(names, links) if all(test(row) for _, test in conditions)]
    pattern = ", ".join([spell(link) for link in links] + [f"({name})" for name in names])
    match = f"MATCH {pattern} WHERE {' AND '.join([text for text, _ in conditions] + ['true'])}"
    columns = ", ".join([f"{name}.n" for name in names] + [edges_of(link) for link in links])
    whole = [tuple(row[name] for name in names + [link.name for link in links]) for row in rows]
    one = rng.choice(names)
    counts = Counter(row[one] for row in rows)
    every = range(len(graph.vertices))
    yield f"{match} RETURN {columns}", whole
    yield f"{match} WITH * {match} RETURN {columns}", whole
    yield f"{match.replace(' WHERE ', ' WITH * WHERE ', 1)} RETURN {columns}", whole
    yield f"{match} WITH {one} MATCH ({one}) RETURN DISTINCT {one}.n", [(n,) for n in counts]
    yield f"{match} WITH {one} UNWIND [1, 2] AS two RETURN count(*)", [(2 * len(rows),)]
    yield f"RETURN COUNT {{ {match} RETURN 1 }}, size(COLLECT {{ {match} RETURN 1 }})", [
        (len(rows),) * 2
    ]
    yield f"{match} RETURN count(*)", [(len(rows),)]
    yield f"{match} RETURN DISTINCT {one}.n", [(n,) for n in counts]
    yield f"{match} RETURN {one}.n, count({names[-1]})", counts.items()
    yield f"{match} RETURN {one}.n ORDER BY {one}.n DESC SKIP 1 LIMIT 2", [
        (n,) for n in sorted(counts.elements())[::-1][1:3]
    ]
    yield f"MATCH ({one}) RETURN {one}.n, COUNT {{ {match} }}", [(n, counts[n]) for n in every]
    yield f"MATCH ({one}) WHERE NOT EXISTS {{ {match} }} RETURN {one}.n", [
        (n,) for n in every if not counts[n]
    ]
    yield f"MATCH ({one}) OPTIONAL {match} RETURN {one}.n, count(*)", [
        (n, counts[n] or 1) for n in every
    ]
    yield f"{match} WITH {one}, count(*) AS z RETURN {one}.n, z", counts.items()
    yield f"{match} AND {one}:A RETURN {one}.k, sum(1) AS z, {one}.n ORDER BY z, {one}.k LIMIT 2", [
        (n, counts[n], n)
        for n in sorted(counts, key=lambda n: (counts[n], n))
        if "A" in graph.vertices[n].labels
    ][:2]
    if links:
        kept = links[0].name
        yield f"{match} WITH DISTINCT {kept} {match} RETURN {columns}", whole


@pytest.mark.parametrize("seed", range(30))
def test_patterns(folder, seed):
    rng = random.Random(seed)
    graph = Graph(rng)
    graph.build(folder)
    check(folder, [case for _ in range(40) for case in pattern_cases(rng, graph)])


def shortest_cases(rng, graph):
    link = random_link(rng, "a", "r")._replace(
        right="b", least=rng.choice([0, 1, 1, 2]), most=rng.choice([2, 3, 6])
    )
    text, test = rng.choice(
        [
            ("true", lambda edges: True),
            ("all(e IN relationships(p) WHERE e.w > 0)", lambda edges: all(e["w"] for e in edges)),
            ("any(e IN r WHERE e.w = 0)", lambda edges: not all(e["w"] for e in edges)),
            ("NOT any(v IN nodes(p) WHERE v.n = 1)", lambda edges: True),
            ("length(p) > 1", lambda edges: len(edges) > 1),
            ("length(p) < 3", lambda edges: len(edges) < 3),
        ]
    )
    rows = [
        row
        for row in graph.matches("ab", [link])
        if test([graph.edges[n].properties for n in row["r"]])
    ]
    for row in list(rows) if "nodes" in text else []:
        if 1 in [row["a"], *(end for n in row["r"] for end in graph.edges[n][0:3:2])]:
            rows.remove(row)
    lengths = {
        (row["a"], row["b"]): len(row["r"]) for row in sorted(rows, key=lambda row: -len(row["r"]))
    }
    yield f"MATCH p = shortestPath({spell(link)}) WHERE {text} RETURN a.n, b.n, length(p)", [
        (*ends, length) for ends, length in lengths.items()
    ]
    yield (
        f"MATCH p = allShortestPaths({spell(link)}) WHERE {text} RETURN a.n, b.n, {edges_of(link)}",
        [
            (row["a"], row["b"], row["r"])
            for row in rows
            if len(row["r"]) == lengths[row["a"], row["b"]]
        ],
    )
    yield f"MATCH p = {spell(link)} WHERE {text} RETURN DISTINCT a.n, b.n", list(lengths)
    yield f"MATCH p = {spell(link)} WHERE {text} RETURN a.n, b.n", [
        (row["a"], row["b"]) for row in rows
    ]
    if text == "true":
        yield f"MATCH {spell(link)} RETURN DISTINCT a.n, b.n", list(lengths)
        yield f"MATCH (a), (b) WHERE {spell(link._replace(name=''))} RETURN a.n, b.n", list(lengths)


@pytest.mark.parametrize("seed", range(15))
def test_shortest_paths_and_reach(folder, seed):
    rng = random.Random(seed)
    graph = Graph(rng)
    graph.build(folder)
    check(folder, [case for _ in range(25) for case in shortest_cases(rng, graph)])


@pytest.mark.parametrize("seed", range(20))
def test_quantified_path_patterns_and_selectors(folder, seed):
    rng = random.Random(seed)
    graph = Graph(rng)
    graph.build(folder)
    cases = [case for _ in range(30) for case in path_cases(rng, graph)]
    assert any(rows for _, rows in cases)
    check(folder, cases)
