"""LET, FILTER, NEXT and USE, and the prefixes of a query."""
import json

import pytest

from harness import says

ANSWERS = """
UNWIND [1, 2, 3] AS a LET b = a * 2, c = -a FILTER b > 2 FILTER WHERE c > -3 RETURN *
=> [[2, 4, -2]]

LET a = 1 LET b = a + 1 RETURN COLLECT { LET c = b + 1 FILTER c > a RETURN c }
=> [[[3]]]

MATCH (s:Ship) FILTER s.id = 1 LET t = s MATCH (t)-[:BASED_AT]->(p) RETURN p.name
=> [["Ardvey"]]

OPTIONAL MATCH (s:Ship {id: 99}) FILTER s IS NOT NULL RETURN s
=> []

MATCH (:Ship)-[:BASED_AT]->() LET r = rand() RETURN count(DISTINCT r) = count(*)
=> [[true]]

UNWIND [1, 2, 2] AS a RETURN DISTINCT a NEXT RETURN sum(a) AS b NEXT USE neo4j RETURN b + 1
=> [[4]]

UNWIND [1, 1] AS a WITH ALL * RETURN ALL a
=> [[1], [1]]

WITH 2 AS all WITH all WITH all * 3 AS all RETURN all(x IN [all] WHERE x = 6), all
=> [[true, 6]]

CYPHER 25 runtime=slotted planner = cost USE neo4j RETURN 1 AS a UNION USE `a-b`.c RETURN 2 AS a
=> [[1], [2]]

cypher 5 CALL { USE g RETURN 1 AS a } RETURN a
=> [[1]]
"""


@pytest.mark.parametrize("case", ANSWERS.strip().split("\n\n"), ids=lambda case: case[:50])
def test_answers(ports, case):
    text, expected = case.split("=> ")
    assert ports.query(text) == json.loads(expected)


@pytest.mark.parametrize(
    "prefix", ["CYPHER 5 EXPLAIN", "EXPLAIN CYPHER 25", "CYPHER replan=force PROFILE CYPHER 5"]
)
def test_prefixes_come_in_any_order(ports, prefix):
    says(str(ports.query(f"{prefix} CALL db.labels()")), "Procedure", "db.labels()")


REFUSALS = {
    "LET a = 1, b = a RETURN b": ['no variable "a"'],
    "WITH 1 AS a LET a = 2 RETURN a": ['a variable "a" already'],
    "LET a = count(*) RETURN a": ["cannot aggregate here"],
    "FILTER 1 RETURN 1": ["needs a bool"],
    "RETURN 1 NEXT RETURN 2": ["NEXT passes on needs a name"],
    "RETURN 1 AS a NEXT": ["expected RETURN"],
    "RETURN 1 AS a UNION RETURN 2 AS a NEXT RETURN a": ["column 15", "UNION beside NEXT"],
    "MATCH (n) FINISH": ["FINISH is not supported"],
    "WHEN true THEN RETURN 1": ["WHEN as a clause is not supported"],
    "USE graph.byName('a') RETURN 1": ["USE with a function is not supported"],
    "CYPHER 3.5 RETURN 1": ["column 8", "ask for 5 or 25"],
    "CYPHER speed=high RETURN 1": ["column 8", "expected an option"],
    "EXPLAIN PROFILE RETURN 1": ["column 9", "expected a clause"],
}


@pytest.mark.parametrize("text", REFUSALS)
def test_refusals(ports, text):
    says(ports.run("query", "store.gk", text, code=1).stderr, *REFUSALS[text])
