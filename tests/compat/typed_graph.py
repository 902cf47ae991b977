"""Reads a whole graph over Bolt, from either server, in a form that can be compared exactly."""
from collections import Counter, defaultdict, namedtuple
from unittest.mock import patch

from neo4j import GraphDatabase
from neo4j._codec.hydration._common import HydrationScope

from serving import Server

Node = namedtuple("Node", "labels properties")
Relationship = namedtuple("Relationship", "start type end properties")

STRUCTURES = {
    b"D": "date",
    b"T": "time",
    b"t": "localtime",
    b"I": "datetime",
    b"i": "datetime",
    b"d": "localdatetime",
    b"E": "duration",
    b"X": "point",
    b"Y": "point",
}


def spell(_, structure):
    """The driver's own classes lose old offsets and the year 0, so a value stays as it was sent."""
    return (STRUCTURES[structure.tag], *structure.fields)


def exact(properties):
    """As text, 1, 1.0 and True differ, as do the two zeros, and NaN equals itself."""
    return tuple(sorted((name, repr(value)) for name, value in properties.items()))


def read(driver):
    """Counts each distinct node and relationship."""
    session = driver.session(notifications_min_severity="OFF", fetch_size=-1)
    with patch.object(HydrationScope, "_hydrate_structure", spell), session:
        nodes = {
            number: Node(tuple(sorted(labels)), exact(properties))
            for number, labels, properties in session.run(
                "MATCH (n) RETURN id(n), labels(n), properties(n)"
            )
        }
        relationships = [
            Relationship(nodes[start], kind, nodes[end], exact(properties))
            for start, kind, end, properties in session.run(
                "MATCH (a)-[r]->(b) RETURN id(a), type(r), id(b), properties(r)"
            )
        ]
    return Counter([*nodes.values(), *relationships])


def read_store(folder):
    with Server(folder) as server:
        auth = ("graphkiln", server.password)
        with GraphDatabase.driver(f"bolt://127.0.0.1:{server.bolt}", auth=auth) as driver:
            return read(driver)


def by_label(graph):
    """The part of the graph that has each label. A relationship goes with its start."""
    parts = defaultdict(Counter)
    for element, count in graph.items():
        for label in getattr(element, "start", element).labels:
            parts[label][element] = count
    return parts


def check_equal(ours, theirs):
    """Shows a few of the differences, and of those only the properties that the other lacks."""

    def unmatched(one, other):
        known = {pair for element in other for pair in element.properties}
        return [set(element.properties) - known or element for element in one - other][:3]

    equal = ours == theirs
    assert equal, f"only ours: {unmatched(ours, theirs)}\nonly theirs: {unmatched(theirs, ours)}"
