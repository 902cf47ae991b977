"""Seeded random read queries give Neo4j's answers, both asked through its driver over Bolt.

QUERY_SEEDS=FIRST-LAST tries other seeds. Each seed has its own graphs, queries and expressions.
"""
import os
import random
import re

import pytest

from harness import ROOT, Folder
from query_answers import ask, ask_expressions, difference, serving, spelled
from query_differences import DIFFERENCES, FAILS
from query_forms import TYPE_NAMES
from query_generator import Cypher25Expressions, Expressions, Queries, Query
from query_graphs import Graph

FIRST, _, LAST = os.environ.get("QUERY_SEEDS", "1").partition("-")
SEEDS = range(int(FIRST), int(LAST or FIRST) + 1)

# The number of vertices in each graph, and of the queries that it gets.
SIZES = {12: 40, 30: 150, 3000: 50}

# No two runs of these agree, so the query asks for what does not vary.
UNREPEATABLE = """
RETURN 0 <= rand() < 1, size(randomUUID()), timestamp() > 0, date() = date(datetime()),
    time.statement('+05:00').offset, localtime.transaction() IS NULL, datetime.realtime().timezone
"""
GQL_ON_A_GRAPH = """
MATCH (a) OPTIONAL MATCH p = (a)-[r]->(b)
RETURN property_exists(b, i), property_exists(r, i), path_length(p), cardinality(p),
    coll.sort(collect_list(a.uid)), stdev_samp(a.uid), stdev_pop(a.uid),
    percentile_cont(a.uid, 0.3), percentile_disc(a.uid, 0.3)
"""
SIMILARITIES = ["vector.similarity.cosine", "vector.similarity.euclidean"]
PROCEDURES = [
    "CALL db.labels()",
    "CALL db.relationshipTypes() YIELD relationshipType AS t WHERE t > 'R' RETURN t",
    "CALL db.propertyKeys() YIELD propertyKey RETURN propertyKey",
]

# A plan may spare the evaluation that would fail, or bring it forward.
PLAN_DEPENDENT = re.compile(r"ArithmeticError|too large for a 64-bit int|divided by zero")


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """For queries that need no particular graph."""
    folder = Folder(tmp_path_factory.mktemp("store"))
    Graph(0, 12).build(folder)
    with serving(folder) as session:
        yield session


def mismatch(own, other, lazy):
    """A `lazy` query has parts that need not be evaluated."""
    if lazy and PLAN_DEPENDENT.search(f"{own.error} {other.error}"):
        return None
    return difference(own, other)


def queries_of(seed, graph):
    seeds = (f"{seed}/{graph.size}/{number}" for number in range(SIZES[graph.size]))
    queries = {own: Queries(own, graph).query() for own in seeds}
    generator = Queries(f"{seed}/{graph.size}", graph)
    more = generator.idioms() + (list(generator.of_every_form()) if graph.size == 30 else [])
    return {**queries, **{f"{seed}/{graph.size}/form {at}": one for at, one in enumerate(more)}}


def expressions_of(generator):
    """Expressions on constants, and nested ones."""
    flat = [text for _ in range(3) for text in generator.of_every_form()]
    return flat, [generator.nested() for _ in range(200)]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("seed", SEEDS)
def test_queries(theirs, folder, seed, size):
    graph = Graph(seed, size)
    graph.build(folder)
    graph.create(theirs)
    fixed = ["MATCH (n) RETURN n", "MATCH (a)-[r]->(b) WHERE r.uid < 999 RETURN a.uid, r, b.uid"]
    queries = {**{text: Query(text) for text in fixed}, **queries_of(seed, graph)}
    answers, found = [], []
    with serving(folder) as ours:
        for name, query in queries.items():
            answers.append(ask(ours, query))
            if why := mismatch(answers[-1], ask(theirs, query), lazy=True):
                found.append(f"seed {name}\n{query.text}\n{query.parameters}\n{why}")
    assert not found, "\n\n".join(found)
    assert sum(not answer.error for answer in answers) > 0.9 * len(answers)
    assert sum(bool(answer.rows) for answer in answers) > 0.5 * len(answers)


class Cypher25:
    """Asks a session's queries in Cypher 25."""

    def __init__(self, session):
        self.session = session

    def run(self, query, parameters):
        return self.session.run(f"CYPHER 25 {query.text}", parameters)


@pytest.mark.parametrize("language", [Expressions, Cypher25Expressions])
@pytest.mark.parametrize("seed", SEEDS)
def test_expressions(ours, theirs, seed, language):
    generator = language(seed)
    theirs = Cypher25(theirs) if language is Cypher25Expressions else theirs

    def make_query(texts):
        text = "RETURN " + ", ".join(f"{one} AS c{at}" for at, one in enumerate(texts))
        return Query(
            text, {name: generator.parameters[name] for name in re.findall(r"\$(v\d+)", text)}
        )

    errors, found = [], []
    for texts, lazy in zip(expressions_of(generator), (False, True)):
        for text, own, other in ask_expressions(ours, theirs, texts, make_query):
            errors.append(bool(own.error))
            if why := mismatch(own, other, lazy):
                found.append(f"seed {seed}\n{text}\n{make_query([text]).parameters}\n{why}")
    assert not found, "\n\n".join(found)
    assert sum(errors) < (0.1 if language is Expressions else 0.2) * len(errors)


def test_types_of_values_of_every_kind(ours, theirs):
    values = """[null, true, 'a', 1, 1.5, date(), time(), localtime(), datetime(), localdatetime(),
        duration('P1D'), point({x: 1, y: 2}), {}, a, r, p, [], [null], [1, 2.5], [1, 'a'], [[1]]]"""
    generator = Expressions(SEEDS[0])
    types = TYPE_NAMES + [generator.type() for _ in range(40)]
    tests = ", ".join(f"x :: {one}" for one in types)
    text = f"""MATCH p = (a)-[r]->() WITH * LIMIT 1
        UNWIND {values} AS x RETURN valueType(x), [{tests}] AS tests"""
    Graph(0, 12).create(theirs)
    own = ask(ours, Query(text))
    assert own.rows and not difference(own, ask(theirs, Query(text)))


@pytest.mark.parametrize("seed", SEEDS)
def test_types_of_nested_lists(ours, theirs, seed):
    chance = random.Random(seed)

    def value(depth):
        if depth == 0 or chance.random() < 0.25:
            return chance.choice([None, 1, 2, 0.5, "a", True, {}])
        return [value(depth - 1) for _ in range(chance.randrange(4))]

    values = [value(2) for _ in range(1000)]
    query = Query("UNWIND $values AS x RETURN x, valueType(x)", {"values": values})
    own = ask(ours, query)
    assert own.rows and not difference(own, ask(theirs, query))


def test_cypher_25_on_a_graph(ours, theirs):
    Graph(0, 12).create(theirs)
    own = ask(ours, Query(GQL_ON_A_GRAPH))
    assert own.rows and not difference(own, ask(Cypher25(theirs), Query(GQL_ON_A_GRAPH)))


@pytest.mark.parametrize("name", SIMILARITIES)
def test_vector_similarity(ours, theirs, name):
    chance = random.Random(SEEDS[0])
    pairs = [
        [[chance.gauss(0, scale) for _ in range(size)] for _ in "ab"]
        for size in (1, 2, 3, 40, 768)
        for scale in (0.01, 1, 100)
    ]
    odd = [[], [0], [1], [-2.5], [1, 2], [None], ["a"], [1e30], [1e300], [1e-60], [float("nan")]]
    text = f"RETURN {name}($a, $b)"
    for a, b in pairs + [(one, other) for one in [*odd, None] for other in (one, [3])]:
        own, other = (ask(side, Query(text, {"a": a, "b": b})) for side in (ours, theirs))
        if difference(own, other):
            assert own.rows and other.rows, (a, b, own, other)
            assert float(own.rows[0][0]) == pytest.approx(float(other.rows[0][0]), 1e-6, 2e-7)


def test_procedures_and_what_varies(theirs, folder):
    graph = Graph(1, 30)
    graph.build(folder)
    graph.create(theirs)
    with serving(folder) as ours:
        for text in [UNREPEATABLE, *PROCEDURES]:
            own = ask(ours, Query(text))
            assert own.rows and not difference(own, ask(theirs, Query(text))), text


def test_the_documented_differences_are_real(ours, theirs):
    for expression, _, other in DIFFERENCES:
        query = Query(f"RETURN {expression} AS x")
        answer = ask(theirs, query)
        assert difference(ask(ours, query), answer), expression
        if other == FAILS:
            assert answer.error, expression
        else:
            expected = theirs.run(f"RETURN {other}").single()[0]
            assert answer.rows == [(spelled(expected),)], expression


def documented_functions():
    """The names in the tables of the language that are not keywords or graphkiln's own."""
    names = set()
    for page in ("expressions", "query"):
        section = (ROOT / f"docs/{page}.md").read_text().split("## The language\n\n")[1]
        names.update(re.findall(r"`([a-z][\w.]*)(?:\(\))?`", section.split("\n\n")[0]))
    examples = {"map.key", "day.year", "place.x", "true", "null"}
    return names - examples - {"flattenMap", "key", "row", "rowPlace", "toPythonJson"}


def test_every_documented_function_is_reached():
    texts = [UNREPEATABLE, *PROCEDURES, *sum(expressions_of(Expressions(SEEDS[0])), [])]
    texts += [GQL_ON_A_GRAPH, *Cypher25Expressions(SEEDS[0]).of_every_form()]
    texts += [f"{name}()" for name in SIMILARITIES]
    for size in SIZES:
        texts += [query.text for query in queries_of(SEEDS[0], Graph(SEEDS[0], size)).values()]
    called = set(re.findall(r"([\w.]+)\(", " ".join(texts)))
    wanted = documented_functions()
    assert {"toLower", "percentileDisc", "duration.between"} <= wanted
    assert wanted - called == set()
