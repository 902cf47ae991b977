"""Seeded random graphs, and the means to load one into graphkiln and into Neo4j.

Every vertex and edge has a unique `uid`, since the two stores number them differently. No float
here equals an int: which of two equal values a DISTINCT keeps depends on the plan.
"""

import datetime
import random
from itertools import groupby

from harness import json_lines

VALUES = {
    "int": [0, 1, 2, 3, 4, 5, 7, 10, -1, -3, 42, 1000],
    "float": [0.5, 1.5, 2.25, 3.75, -0.25, -2.5, 99.125],
    "string": ["", "a", "ab", "abc", "b", "B", "ba", " a b ", "10", "é", "Ünï", "日本", "😀"],
    "bool": [True, False],
    "date": ["1969-12-31", "2000-02-29", "2020-01-31", "2020-12-31", "2021-01-03"],
    "datetime": [
        "1999-12-31T23:59:59.999999999Z",
        "2020-01-31T12:00:00+01:00",
        "2020-01-31T11:00:00Z",
        "2020-03-28T12:30:00+01:00[Europe/Oslo]",
        "2021-07-04T00:00:00-04:00[America/New_York]",
    ],
    "localdatetime": ["1969-12-31T23:59:59.5", "2020-01-31T00:00:00", "2020-02-29T13:14:15.016"],
    "time": ["00:00:00Z", "10:30:00+01:00", "09:30:00Z", "23:59:59.25-05:30"],
    "localtime": ["00:00:00", "10:30:00", "23:59:59.999999999"],
    "duration": ["PT0S", "P1D", "PT24H", "P1M", "P1Y2M3DT4H5M6.5S", "PT-90M"],
    "point": [
        {"x": 1.0, "y": 2.0},
        {"x": -3.5, "y": 0.0},
        {"x": 1.0, "y": 2.0, "z": 3.0},
        {"longitude": 10.75, "latitude": 59.9},
        {"longitude": -70.0, "latitude": -33.5, "height": 500.0},
    ],
    "int[]": [[], [1], [1, 2], [2, 1], [3, 3, 0, -1]],
    "string[]": [[], ["a"], ["a", "b"], ["é", "", "ab"]],
}
VERTEX_TYPES = {
    **dict(i="int", j="int", f="float", s="string", b="bool", d="date", dt="datetime"),
    **dict(ldt="localdatetime", t="time", lt="localtime", dur="duration", pt="point"),
    **dict(li="int[]", ls="string[]"),
}
EDGE_TYPES = dict(i="int", f="float", s="string", b="bool", d="date", li="int[]")
# The property `m` has one of these types, chosen for each vertex and edge.
MIXED = ["int", "float", "string", "bool", "date", "int[]", "duration"]
# For each label: the types of its key, and its indexes. The last has no key.
LABELS = {
    "A": ({"k": "int"}, ["i", "s", "d", ["j", "s"]]),
    "B": ({"k": "string"}, ["f", "dt", "b", ["i", "j"]]),
    "C": ({"k": "date", "k2": "int"}, ["s", "t", "ldt", "lt", "dur", "pt", "li"]),
    "D": ({}, []),
}
EXTRA_LABELS = ["X", "Y"]
RELATIONSHIPS = ["R", "S", "T"]


def key_of(label, uid):
    day = datetime.date(2020, 1, 1) + datetime.timedelta(uid // 3)
    keys = {"A": {"k": uid}, "B": {"k": f"b{uid}"}, "C": {"k": str(day), "k2": uid % 3}}
    return keys.get(label, {})


def conversions(types):
    """A Cypher map of the properties in `row`, each made into its type."""
    plain = ("int", "float", "string", "bool", "int[]", "string[]")
    parts = (f"{p}: {'' if t in plain else t}(row.{p})" for p, t in types.items())
    return "{" + ", ".join(parts) + "}"


def grouped(items):
    """Pairs of a group and a row, as pairs of a group and all its rows."""
    for group, members in groupby(sorted(items, key=lambda item: item[0]), lambda item: item[0]):
        yield group, [row for _, row in members]


class Graph:
    def __init__(self, seed, size):
        self.random, self.size = random.Random(seed), size
        pick = self.random.choice
        self.labels = [pick("AAABBCD") for _ in range(size)]
        self.vertices, self.edges = [], []
        for uid, label in enumerate(self.labels):
            mixed = pick(MIXED)
            extra = [name for name in EXTRA_LABELS if self.random.random() < 0.35]
            row = {**self.row(uid, VERTEX_TYPES, mixed), **key_of(label, uid), "extra": extra}
            self.vertices.append(((label, mixed), row))
        ends = (0, 1)
        for uid in range(size * 3):
            a, b = self.random.randrange(size), self.random.randrange(size)
            near, hub = (a + pick([1, 2, 3])) % size, pick([0, 1])
            if self.random.random() < min(0.2, 100 / size):
                ends = pick([(hub, a), (a, hub)])
            else:
                ends = pick([(a, a), ends, ends[::-1]] + [(a, b), (a, near)] * 5)
            mixed = pick(MIXED[:3])
            row = self.row(uid, EDGE_TYPES, mixed)
            row.update(type=pick("RRRSST"), start=ends[0], end=ends[1])
            row.update(start_label=self.labels[ends[0]], end_label=self.labels[ends[1]])
            self.edges.append((mixed, row))

    def row(self, uid, types, mixed):
        present = [item for item in {**types, "m": mixed}.items() if self.random.random() < 0.8]
        return {"uid": uid, **{name: self.random.choice(VALUES[kind]) for name, kind in present}}

    def build(self, folder):
        """Makes store.gk."""
        sources = []

        def add(rows, kind, types, **entry):
            name = f"{len(sources)}.jsonl"
            folder.write(name, json_lines(rows))
            types = {p: t for p, t in types.items() if any(p in row for row in rows)}
            entry.update(types=types, properties=list(types))
            sources.append({"file": name, kind: [entry]})

        for (label, mixed), rows in grouped(self.vertices):
            types = {"uid": "int", **VERTEX_TYPES, **LABELS[label][0], "m": mixed}
            add(rows, "vertices", types, label=label, extra_labels=[{"column": "extra"}])
        for mixed, rows in grouped(self.edges):
            ends = {
                side: {"label": {"column": f"{end}_label"}, "key": end, "by": "uid"}
                for side, end in [("from", "start"), ("to", "end")]
            }
            types = {"uid": "int", **EDGE_TYPES, "m": mixed}
            add(rows, "edges", types, type={"column": "type"}, **ends)
        labels = {
            label: {
                **({"key": list(key)} if key else {}),
                "types": {"uid": "int", **VERTEX_TYPES, **key},
                "index": ["uid", *indexes],
            }
            for label, (key, indexes) in LABELS.items()
        }
        folder.prepare({"labels": labels, "sources": sources}, {})
        folder.run("build", "mapping.yaml", "-o", "store.gk", "--force")

    def create(self, session):
        """Replaces what Neo4j holds. It gets no index, so that its answers rest on scans."""
        session.run("MATCH (n) DETACH DELETE n").consume()
        ids = {}
        for (label, mixed), rows in grouped(self.vertices):
            types = {"uid": "int", **VERTEX_TYPES, **LABELS[label][0], "m": mixed}
            text = f"""UNWIND $rows AS row CREATE (n:{label} {conversions(types)})
                SET n:$(row.extra) RETURN n.uid, elementId(n)"""
            ids.update(session.run(text, rows=rows).values())
        for mixed, rows in grouped(self.edges):
            properties = conversions({"uid": "int", **EDGE_TYPES, "m": mixed})
            text = f"""UNWIND $rows AS row MATCH (a) WHERE elementId(a) = $ids[row.start]
                MATCH (b) WHERE elementId(b) = $ids[row.end]
                CREATE (a)-[:$(row.type) {properties}]->(b)"""
            session.run(text, rows=rows, ids=[ids[uid] for uid in range(self.size)]).consume()
