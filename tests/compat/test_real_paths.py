"""Quantified path patterns, selectors, dynamic labels and hints give Neo4j's answers."""

import random

import pytest

from path_model import path_cases
from query_answers import ask, difference, serving
from query_generator import Query
from query_graphs import Graph
from query_model import Graph as SmallGraph

PARAMETERS = {"one": "A", "two": ["A", "X"], "none": [], "type": "R", "count": 2, "null": None}
FORMS = [
    "MATCH p = ((a:A)-[r:R]->(b:!C)){2} RETURN p, a, r, b",
    "MATCH p = ((a)-[:R]->(b)){1,2} ((c)<-[:S]-(d)){1,2} RETURN p, a, b, c, d",
    "MATCH p = (:B) (()-[:R]->()-[:S]-(x)){0,2} RETURN p, x",
    "MATCH (a:A)-[r:R WHERE r.i > 0]->{1,3}(b) RETURN a.uid, r, b.uid",
    "MATCH (a:A)-[r:R {b: true} WHERE r.i <> a.i]-+(b) RETURN a.uid, r, b.uid",
    "MATCH (a:A) MATCH (a) ((x)-[r]->(y) WHERE y.uid > x.uid AND r.i <> a.i)+ (b) RETURN b.uid, y",
    "MATCH (a:A) OPTIONAL MATCH p = (a) ((x:X)-[r:S]->()){1,2} (:B) RETURN a.uid, p, x, r",
    "MATCH p = ((a:A)-[:R]->(b) WHERE a.i < b.i) RETURN p",
    "MATCH p = ALL PATHS (a:B)-[:R]->{1,2}() RETURN p",
    "MATCH p = ALL SHORTEST PATHS (a:A)-[:R|S]-+(b:B) RETURN p",
    "MATCH p = ALL SHORTEST (a:A)-[:R*]->(b:B) RETURN p",
    "MATCH p = ALL SHORTEST (a:A)-[:R]->(b) RETURN p",
    "MATCH p = SHORTEST 2 PATH GROUPS (a:A)-[:R]->*(m:X)-[s:S]->(b) RETURN p, m, s",
    "MATCH p = ANY SHORTEST (a:A)-->+(b:C) RETURN a.uid, b.uid, length(p)",
    "MATCH p = SHORTEST 3 (a:A)--+(b:B) RETURN a.uid, b.uid, length(p)",
    "CYPHER 25 MATCH p = SHORTEST $count (a:A)-->+(b:B) RETURN a.uid, b.uid, length(p)",
    "MATCH p = ALL SHORTEST (a:A)-->+(b:B) WHERE length(p) > 2 RETURN p",
    "MATCH ALL SHORTEST (p = (a:A)-[:R]->+(b:B) WHERE length(p) > 2) RETURN p",
    "MATCH ANY 2 PATHS (a:A)-->+(b:B) RETURN a.uid, b.uid",
    "MATCH p = ANY SHORTEST (a:A) RETURN p",
    "MATCH (a:A) RETURN a.uid, COUNT { ALL SHORTEST (a)-->+(:B) }",
    "MATCH (a:A) RETURN a.uid, EXISTS { (a) (()-[:R]->(:A)){2} (:B) }",
    "CYPHER 25 MATCH DIFFERENT RELATIONSHIPS (a:A)--(b)--(c) RETURN count(*)",
    "MATCH (n:$($one)) RETURN n",
    "MATCH (n:$($two)) RETURN n",
    "MATCH (n:$all($two)) RETURN n",
    "MATCH (n:$any($two)) RETURN n",
    "MATCH (n:$($none)) RETURN n",
    "MATCH (n:$any($none)) RETURN n",
    "MATCH (n:$('Absent')) RETURN n",
    "MATCH (n:X&!$($one)|B) RETURN n",
    "UNWIND ['A', 'B', 'X'] AS label MATCH (n:$(label)) RETURN label, count(n)",
    "MATCH ()-[r:$($type)]->() RETURN r",
    "MATCH ()-[r:$any(['R', 'T'])]->() RETURN r",
    "MATCH ()-[r:$all(['R', 'T'])]->() RETURN r",
    "MATCH ()-[r:$($none)]->() RETURN r",
    "MATCH ()-[r:$any($none)]->() RETURN r",
    "MATCH ()-[r:S|$($type)]->() RETURN r",
    "MATCH p = (:A)-[:$($type)]->{1,2}() RETURN p",
    "MATCH p = (:A) (()-[:$($type)]->(:$($one))){1,2} () RETURN p",
    "CYPHER 25 MATCH (n) RETURN n.uid, n:$($one), [n][0]:X|$any($two)",
    "CYPHER 25 OPTIONAL MATCH (n:Absent) RETURN n:$($one)",
    "MATCH (n:A:X) USING SCAN n:X RETURN n",
    "MATCH (a:A)-->(m)<--(b:B) USING JOIN ON m WHERE a.i > 0 RETURN count(*)",
]
REFUSED = [
    "MATCH (n:$($null)) RETURN n",
    "MATCH (n:$([1])) RETURN n",
    "MATCH (n:$('')) RETURN n",
    "MATCH ((a)-->+(b))+ RETURN a",
    "MATCH ((a))+ RETURN a",
    "MATCH (a) MATCH ((a)-->(b))+ RETURN a",
    "MATCH ((a)-->(b))+ (a) RETURN a",
    "MATCH p = shortestPath(((a)-->(b))+) RETURN p",
    "MATCH p = SHORTEST 0 (a)-->+(b) RETURN p",
    "MATCH p = SHORTEST (a)-->+(b) RETURN p",
    "MATCH p = SHORTEST 1 (a)-->+(b), (b)-->(c) RETURN p",
    "MATCH (a) ((b)-->(c)) (d) RETURN a",
]


def test_each_form(theirs, folder):
    graph = Graph(3, 12)
    graph.build(folder)
    graph.create(theirs)
    found = []
    with serving(folder) as ours:
        for text in FORMS + REFUSED:
            own, other = (ask(side, Query(text, PARAMETERS)) for side in (ours, theirs))
            if difference(own, other) or bool(own.error) != (text in REFUSED):
                found.append(f"{text}\n{difference(own, other) or own.error}")
    assert not found, "\n\n".join(found)


def test_neo4j_ignores_a_dynamic_type_before_a_star(theirs, folder):
    graph = Graph(3, 12)
    graph.build(folder)
    graph.create(theirs)
    dynamic, static, absent = (
        Query(f"MATCH p = ()-[{part}*2]->() RETURN p", PARAMETERS)
        for part in (":$($type)", ":R", "")
    )
    with serving(folder) as ours:
        assert (
            ask(ours, dynamic) == ask(theirs, static) != ask(theirs, dynamic) == ask(theirs, absent)
        )


def create(session, graph):
    session.run("MATCH (n) DETACH DELETE n").consume()
    vertices = [f"(v{n}:{':'.join(v.labels)} {{n: {n}}})" for n, v in enumerate(graph.vertices)]
    edges = [
        f"(v{e.start})-[:{e.type} {{n: {n}, w: {e.properties['w']}}}]->(v{e.end})"
        for n, e in enumerate(graph.edges)
    ]
    session.run("CREATE " + ", ".join(vertices + edges)).consume()


@pytest.mark.parametrize("seed", range(2))
def test_random_patterns(theirs, folder, seed):
    """Neo4j refuses a path that has a name both within parentheses and outside them."""
    rng = random.Random(seed)
    graph = SmallGraph(rng)
    graph.build(folder)
    create(theirs, graph)
    texts = rng.sample([text for _ in range(30) for text, _ in path_cases(rng, graph)], 40)
    found, compared = [], 0
    with serving(folder) as ours:
        for text in texts:
            query = Query(f"CYPHER 25 {text}")
            other = ask(theirs, query)
            compared += not other.error
            if not other.error and (why := difference(ask(ours, query), other)):
                found.append(f"{text}\n{why}")
    assert not found, "\n\n".join(found)
    assert compared > len(texts) / 2
