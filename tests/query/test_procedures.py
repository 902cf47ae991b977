"""CALL and SHOW, and the procedures that describe a store."""
import json
import re

import pytest

from harness import ROOT, Folder, says

MAPPING = """
labels:
  Person: {key: id, types: {id: int, born: int}, index: [city], unique: [mail]}
  City: {key: [land, name]}
sources:
  - file: people.csv
    vertices: [{role: p, label: Person, properties: [born, city, mail]}]
    edges:
      - {type: KNOWS, from: p, to: {label: Person, key: knows}, properties: [since],
         types: {since: date}}
      - {type: LIVES_IN, from: p, to: {label: City, key: [land, city]}, properties: []}
  - {file: cities.csv, vertices: [{label: City, types: {tags: "string[]"}}]}
"""
PEOPLE = """id,born,city,land,mail,knows,since
1,1990,Oslo,no,a@x,2,2020-01-01
2,,Oslo,no,b@x,3,
3,1970,Rome,it,c@x,,
"""
CITIES = "land,name,tags\nno,Oslo,a\nit,Rome,b\n"


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("people"))
    folder.build(MAPPING, people=PEOPLE, cities=CITIES)
    return folder


ANSWERS = """
CALL db.ping
=> [[true]]

CALL dbms.components() YIELD versions, edition RETURN versions[0], edition LIMIT 1
=> [["5.26.0", "community"]]

CALL db.info() YIELD name, id, creationDate AS made RETURN name, size(id), made
=> [["neo4j", 32, null]]

UNWIND ['read_only', 'nothing'] AS part OPTIONAL CALL dbms.listConfig(part) YIELD value
RETURN part, value
=> [["read_only", "true"], ["nothing", null]]

CALL dbms.clientConfig() YIELD name, value WHERE value = 'false'
=> [["client.allow_telemetry", "false"]]

OPTIONAL CALL db.labels() YIELD label WHERE label = 'none' RETURN label
=> [[null]]

MATCH (a)-->() CALL DB.Labels() YIELD * RETURN label, count(*) ORDER BY label
=> [["City", 5], ["Person", 5]]

UNWIND range(1, 3000) AS i CALL db.propertyKeys() YIELD propertyKey RETURN count(*)
=> [[24000]]

RETURN COUNT { CALL db.labels() YIELD label }, EXISTS { CALL db.ping() YIELD success }
=> [[2, true]]

CALL dbms.showCurrentUser()
=> [["graphkiln", [], []]]

CALL db.schema.nodeTypeProperties() YIELD * WHERE propertyName IN ['id', 'born', 'tags']
=> [[":`City`", ["City"], "tags", ["StringArray"], true],
[":`Person`", ["Person"], "id", ["Long"], true], [":`Person`", ["Person"], "born", ["Long"], false]]

CALL db.schema.relTypeProperties()
=> [[":`KNOWS`", "since", ["Date"], false], [":`LIVES_IN`", null, null, false]]

CALL apoc.meta.data({sample: 1}) YIELD label, property, type, count, unique, index, elementType
WHERE elementType = 'node' AND label = 'Person' RETURN property, type, count, unique, index
=> [["id", "INTEGER", 3, true, true], ["born", "INTEGER", 2, false, false],
["city", "STRING", 3, false, true], ["mail", "STRING", 3, true, true],
["KNOWS", "RELATIONSHIP", 2, false, false], ["LIVES_IN", "RELATIONSHIP", 3, false, false]]

CALL apoc.meta.data() YIELD label, property, other, elementType WHERE elementType <> 'node'
RETURN label, property, other
=> [["KNOWS", "since", []], ["KNOWS", "Person", ["Person"]], ["LIVES_IN", "Person", ["City"]]]

CALL apoc.meta.graph() YIELD nodes, relationships RETURN [n IN nodes | properties(n)],
[r IN relationships | [apoc.any.property(r, 'type'), r.count, apoc.any.property(r, 'none')]]
=> [[[{"name": "City", "count": 2}, {"name": "Person", "count": 3}],
[["KNOWS", 2, null], ["LIVES_IN", 3, null]]]]

CALL apoc.schema.nodes() YIELD name, type, size, valuesSelectivity AS share WHERE type = 'RANGE'
RETURN name, size, size * share
=> [[":City(land,name)", 2, 2.0], [":Person(id)", 3, 3.0], [":Person(city)", 3, 2.0],
[":Person(mail)", 3, 3.0]]

CALL apoc.schema.properties.distinct('Person', 'city')
=> [[["Oslo", "Rome"]]]

CALL db.schema.visualization() YIELD relationships UNWIND relationships AS r
RETURN labels(startNode(r)), type(r), r.name, endNode(r).name, endNode(r):City, key(endNode(r))
=> [[["Person"], "KNOWS", "KNOWS", "Person", false, null],
[["Person"], "LIVES_IN", "LIVES_IN", "City", true, null]]

CALL db.schema.visualization() YIELD nodes UNWIND nodes AS n RETURN n.indexes, n.constraints
=> [[[], ["City(land,name)"]], [["city"], ["Person(id)", "Person(mail)"]]]

CALL db.schema.visualization() YIELD nodes UNWIND range(1, 9000) AS i UNWIND nodes AS n
WITH n, count(*) AS times WHERE n:Person RETURN n.name, times
=> [["Person", 9000]]

CALL db.schema.visualization() YIELD nodes, relationships AS rs UNWIND nodes AS n UNWIND rs AS r
RETURN sum(COUNT { (n)--() } + COUNT { ()-[r]-() } + COUNT { ()-[rs*]-() } + COUNT { (n) }
+ COUNT { (m) WHERE m = n OR id(m) = id(n) } + COUNT { ()-[e]->() WHERE id(e) = id(r) })
=> [[0]]

SHOW INDEXES YIELD name, labelsOrTypes, properties, owningConstraint AS owner
=> [["City(land,name)", ["City"], ["land", "name"], "City(land,name)"],
["Person(id)", ["Person"], ["id"], "Person(id)"], ["Person(city)", ["Person"], ["city"], null],
["Person(mail)", ["Person"], ["mail"], "Person(mail)"]]

show range index yield name, id order by name desc skip 1 where id > 2 return *, 1 AS one
=> [["Person(city)", 3, 1]]

SHOW UNIQUE CONSTRAINTS YIELD ownedIndex, createStatement WHERE ownedIndex CONTAINS 'mail'
=> [["Person(mail)", "CREATE CONSTRAINT FOR (n:`Person`) REQUIRE (n.`mail`) IS UNIQUE"]]

SHOW VECTOR INDEXES
=> []

SHOW NODE KEY CONSTRAINTS YIELD * RETURN count(*)
=> [[0]]

USE system SHOW DATABASE my.graph YIELD name, access, default
=> [["my.graph", "read-only", true]]

SHOW DEFAULT DATABASE YIELD name, constituents
=> [["neo4j", []]]

SHOW CURRENT USER YIELD user
=> [["graphkiln"]]

SHOW PROCEDURES EXECUTABLE BY CURRENT USER YIELD name, signature WHERE name = 'db.ping'
=> [["db.ping", "db.ping() :: (success :: BOOLEAN)"]]

SHOW BUILT IN FUNCTIONS YIELD name, signature WHERE name IN ['labels', 'keys', 'row', 'sum']
RETURN signature
=> [["keys(input1 :: MAP | NODE | RELATIONSHIP) :: ANY"], ["labels(input1 :: NODE) :: ANY"],
["sum(input1 :: ANY) :: ANY"]]
"""


@pytest.mark.parametrize("case", ANSWERS.strip().split("\n\n"), ids=lambda case: case[:50])
def test_answers(people, case):
    text, expected = case.split("=> ")
    assert people.query(text) == json.loads(expected)


REFUSALS = {
    "CALL db.label()": ["column 6", 'no procedure "db.label"', "nearest is db.labels"],
    "CALL gds.version()": ["SHOW PROCEDURES lists them"],
    "CALL `SHOW INDEXES`()": ["no procedure"],
    "CALL db.labels(1)": ["db.labels cannot take 1 argument"],
    "CALL apoc.schema.properties.distinct": ["expected its arguments"],
    "CALL dbms.listConfig(1)": ["column 22", "needs a string"],
    "UNWIND ['a', 1] AS x CALL dbms.listConfig(x) YIELD name RETURN count(*)": ["not the int 1"],
    "CALL dbms.listConfig(min('a'))": ["cannot aggregate here"],
    "CALL db.labels() YIELD lable RETURN 1": ["column 24", "the nearest is label"],
    "WITH 1 AS label CALL db.labels() YIELD label RETURN 1": ['a variable "label" already'],
    "MATCH (n) CALL db.labels() RETURN n": ["column 28", "expected YIELD and a name"],
    "SHOW TRANSACTIONS": ["column 6", "this SHOW command is not supported"],
    "SHOW INDEXES WHERE options IS NULL": ['no variable "options"'],
    "SHOW INDEXES RETURN name": ["expected the end"],
    "CALL { SHOW INDEXES } RETURN 1": ["SHOW within a query is not supported"],
}


@pytest.mark.parametrize("text", REFUSALS)
def test_refusals(people, text):
    says(people.run("query", "store.gk", text, code=1).stderr, *REFUSALS[text])


@pytest.mark.parametrize("form", ["table", "csv", "jsonl"])
def test_virtual_elements_are_printed(people, form):
    done = people.run("query", "store.gk", "CALL db.schema.visualization()", f"--format={form}")
    says(done.stdout, "Person(mail)", "LIVES_IN")


def test_every_procedure_is_documented_and_runs_on_an_empty_store(folder):
    folder.build(MAPPING, people=PEOPLE.split("\n")[0], cities=CITIES.split("\n")[0])
    listed = folder.query("SHOW PROCEDURES YIELD name, signature")
    page = (ROOT / "docs/procedures.md").read_text()
    assert {name for name, _ in listed} == set(re.findall(r"^\| `([\w.]+)\(", page, re.M))
    rows = {
        name: folder.query(f"CALL {name}()")
        for name, signature in listed
        if not re.search(r"\(\w+ ::", signature.split(") :: (")[0])
    }
    assert rows["db.schema.visualization"] == [[[], []]]
    assert rows["db.labels"] == rows["apoc.meta.data"] == rows["db.schema.nodeTypeProperties"] == []


def test_every_documented_function_is_shown(people):
    section = (ROOT / "docs/expressions.md").read_text().split("## The language\n\n")[1]
    words = set(re.findall(r"`([a-z][\w.]*)`", section.split("\n\n")[0]))
    shown = {name.lower() for name, in people.query("SHOW FUNCTIONS YIELD name")}
    for word in sorted(word for word in words if word.lower() not in shown):
        done = people.run("query", "store.gk", f"RETURN {word}(1, 2, 3, 4, 5, 6, 7)", code=None)
        assert "cannot take" not in done.stderr or word in MAPPINGS_ONLY, word
    assert {"tolower", "duration.between", "percentilecont"} <= shown


MAPPINGS_ONLY = {"flattenMap", "row", "rowPlace", "toPythonJson"}


def build_one_key_space(folder, size):
    """Films and people share their ids, and one vertex in the middle of a run of films is Rare."""
    def label(i):
        return "Rare" if i == 71 else "Film" if i % 2 else "Person"

    nodes = (f"{i},{label(i)},{'t' * (i % 2)},{'' if i % 2 else i % 7}\n" for i in range(size))
    edges = (f"{i},{(i + 3) % size},SAW\n" for i in range(0, size, 2) if i != 68)
    folder.write("schema.cypher", "CREATE INDEX FOR (n:Person) ON (n.age)")
    folder.load(
        "--nodes=n.csv",
        "--relationships=e.csv",
        "--id-type=integer",
        "--schema=schema.cypher",
        n="id:ID,:LABEL,title,age:int\n" + "".join(nodes),
        e=":START_ID,:END_ID,:TYPE\n" + "".join(edges),
    )


LABELS = """
CALL apoc.meta.data() YIELD label, property, other, count, elementType WHERE elementType = 'node'
AND property <> 'id' RETURN label, property, other, count ORDER BY label, property
"""


def test_labels_that_share_a_key_space_are_told_apart(folder):
    build_one_key_space(folder, 100)
    assert folder.query(LABELS) == [
        ["Film", "title", [], 49],
        ["Person", "SAW", ["Film"], 49],
        ["Person", "age", [], 50],
        ["Rare", "title", [], 1],
    ]


def test_a_sample_gives_no_counts_and_misses_no_label(folder):
    build_one_key_space(folder, 60000)
    assert folder.query(LABELS) == [
        ["Film", "title", [], None],
        ["Person", "SAW", ["Film"], None],
        ["Person", "age", [], None],
        ["Rare", "age", [], None],
        ["Rare", "title", [], None],
    ]
    assert folder.query(
        "CALL apoc.schema.nodes() YIELD name, size, valuesSelectivity WHERE name = ':Person(age)'"
        " RETURN size, round(size * valuesSelectivity)"
    ) == [[30000, 7]]
