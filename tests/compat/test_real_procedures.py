"""Procedures, SHOW commands and the clauses of Cypher 25 give Neo4j's answers, over Bolt."""
import pytest

from harness import Folder
from query_answers import ask, difference, serving
from query_generator import Query
from query_graphs import LABELS, Graph


@pytest.fixture(scope="module")
def ours(theirs, tmp_path_factory):
    """Both sides get one graph, with the same indexes and keys."""
    folder, graph = Folder(tmp_path_factory.mktemp("store")), Graph(1, 30)
    graph.build(folder)
    graph.create(theirs)
    for label, (key, indexes) in LABELS.items():
        for index in ["uid", *indexes]:
            names = [index] if isinstance(index, str) else index
            parts = ", ".join(f"n.{name}" for name in names)
            if names != list(key):
                theirs.run(f"CREATE INDEX FOR (n:{label}) ON ({parts})").consume()
        if parts := ", ".join(f"n.{name}" for name in key):
            theirs.run(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE ({parts}) IS UNIQUE").consume()
    theirs.run("CALL db.awaitIndexes()").consume()
    with serving(folder) as session:
        yield session
    for kind, which in [("CONSTRAINT", "ALL"), ("INDEX", "RANGE")]:
        for name in theirs.run(f"SHOW {which} {kind} YIELD name").value():
            theirs.run(f"DROP {kind} {name}").consume()


# The property li is left out, since Neo4j takes an empty list of ints for one of strings.
SAME_ROWS = """
CALL db.ping()

CALL db.labels

CALL db.info() YIELD name

CALL dbms.components() YIELD name, edition WHERE name <> 'graphkiln' RETURN *

CALL dbms.listConfig('initial.dbms.default_database') YIELD name, value

OPTIONAL CALL db.labels() YIELD label AS l WHERE l = 'none' RETURN l

MATCH (n:A) CALL db.relationshipTypes() YIELD relationshipType AS t RETURN t, count(*)

CALL db.schema.nodeTypeProperties() YIELD nodeType, nodeLabels, propertyName, propertyTypes,
mandatory UNWIND nodeLabels AS label WITH * ORDER BY label
WITH nodeType, collect(label) AS labels, propertyName, propertyTypes, mandatory
UNWIND propertyTypes AS type WITH * WHERE propertyName <> 'li'
RETURN labels, size(nodeType), propertyName, type, mandatory

CALL db.schema.relTypeProperties() YIELD relType, propertyName, propertyTypes, mandatory
UNWIND propertyTypes AS type WITH * WHERE propertyName <> 'li'
RETURN relType, propertyName, type, mandatory

SHOW RANGE INDEXES YIELD state, populationPercent, type, entityType, labelsOrTypes, properties,
owningConstraint RETURN state, populationPercent, type, entityType, labelsOrTypes, properties,
owningConstraint IS NULL

SHOW CONSTRAINTS YIELD type, entityType, labelsOrTypes, properties, propertyType

SHOW INDEXES YIELD labelsOrTypes AS l ORDER BY l LIMIT 4 WHERE l > ['A'] RETURN count(*)

SHOW HOME DATABASE YIELD name, type, aliases, role, currentStatus, constituents

SHOW DATABASE neo4j YIELD name, default, home

SHOW PROCEDURES YIELD name, mode, signature WHERE name STARTS WITH 'db.schema.'
OR name IN ['db.info', 'db.labels', 'db.ping', 'dbms.components']

SHOW FUNCTIONS YIELD name, category, aggregating WHERE name IN ['abs', 'sum', 'toLower', 'labels']
RETURN DISTINCT name, aggregating

CYPHER 25 MATCH (n:A) LET twice = n.uid * 2, l = size(labels(n)) FILTER twice > 20 RETURN *

CYPHER 25 OPTIONAL MATCH (n:A {uid: -1}) FILTER WHERE n IS NOT NULL RETURN count(*)

CYPHER 25 MATCH (a)-[r:R]->(b) FILTER a.uid < 9 AND b:A RETURN ALL r.uid

CYPHER 25 MATCH (n)-->() RETURN n, count(*) AS degree NEXT FILTER degree > 3 RETURN n.uid

CYPHER 5 runtime=slotted USE neo4j RETURN 1 AS a UNION USE neo4j RETURN 2 AS a
"""


@pytest.mark.parametrize("text", SAME_ROWS.strip().split("\n\n"), ids=lambda text: text[:50])
def test_rows(ours, theirs, text):
    own = ask(ours, Query(text))
    assert own.rows and not difference(own, ask(theirs, Query(text)))


COMMANDS = ["INDEXES", "CONSTRAINTS", "DATABASES", "DEFAULT DATABASE", "HOME DATABASE"]
COMMANDS += ["PROCEDURES", "FUNCTIONS", "CURRENT USER"]


def test_columns(ours, theirs):
    texts = [f"SHOW {command}{rest}" for command in COMMANDS for rest in ("", " YIELD *")]
    listing = "SHOW PROCEDURES YIELD name"
    shared = set(ours.run(listing).value()) & set(theirs.run(listing).value())
    assert len(shared) == 10
    for text in texts + [f"CALL {name}()" for name in sorted(shared)]:
        assert ours.run(text).keys() == theirs.run(text).keys(), text


@pytest.mark.parametrize(
    "text",
    [
        "CALL db.nothing()",
        "CALL db.labels(1)",
        "CALL db.labels() YIELD x RETURN x",
        "SHOW INDEXES YIELD name WHERE type = 'RANGE'",
        "CYPHER 25 LET a = 1, b = a RETURN b",
        "CYPHER 25 LET a = count(*) RETURN a",
    ],
)
def test_codes_of_errors(ours, theirs, text):
    own, other = (ask(side, Query(text)).error.split(":")[0] for side in (ours, theirs))
    assert own == other


def test_the_schema_as_a_graph(ours, theirs):
    """Neo4j joins every start of an edge type with every end, so it may have more edges."""

    def drawing(session):
        nodes, edges = session.run("CALL db.schema.visualization()").single()
        return (
            {(n.labels, n["name"], frozenset(n["indexes"]), len(n["constraints"])) for n in nodes},
            {(e.start_node["name"], e.type, e["name"], e.end_node["name"]) for e in edges},
        )

    (nodes, edges), (their_nodes, their_edges) = drawing(ours), drawing(theirs)
    real = theirs.run(
        """MATCH (a)-[r]->(b) UNWIND labels(a) AS x UNWIND labels(b) AS y
        RETURN DISTINCT x, type(r) AS type, type(r) AS name, y"""
    )
    assert nodes == their_nodes
    assert edges == set(map(tuple, real)) <= their_edges
