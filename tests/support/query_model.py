"""Random graphs and patterns, and what brute force makes of them."""

import itertools
import json
from collections import namedtuple

from harness import Edge, Vertex

Link = namedtuple("Link", "left name types arrow least most right")

NUMBERS = [0, 1, 2, -0.0, 1.0, 2.5, 3]
TEXTS = ["", "a", "ab", "b"]


class Graph:
    """Every vertex and edge has its place in the list as the property n."""

    def __init__(self, rng):
        self.vertices, self.edges = [], []
        for n in range(rng.randint(3, 9)):
            space = rng.choice("AABC")
            properties = {
                "n": n,
                "k": n if space == "A" else float(n),
                "s": rng.choice(TEXTS[1:] if space == "B" else TEXTS),
            }
            if rng.random() < 0.8:
                properties["x"] = rng.choice(NUMBERS + TEXTS[:2] + [[1], [1.0]])
            self.vertices.append(Vertex([space] + rng.choice([[], [], ["X"]]), properties))
        for n in range(rng.randint(2, 11)):
            a, b = (rng.randrange(len(self.vertices)) for _ in range(2))
            self.edges.append(Edge(a, rng.choice("RRST"), b, {"n": n, "w": rng.randrange(3)}))

    def build(self, folder):
        labels = {
            "A": {"key": "k", "types": {"k": "int"}, "index": ["n", "x", ["s", "x"]]},
            "B": {"key": ["s", "k"], "types": {"k": "float"}, "index": ["n"]},
            "C": {"key": "n", "types": {"n": "int"}, "index": ["n"]},
        }
        sources = []

        def add(row, **rule):
            folder.write(f"{len(sources)}.jsonl", json.dumps(row))
            sources.append({"file": f"{len(sources)}.jsonl", **rule})

        def end(n, column):
            return {"label": self.vertices[n].labels[0], "key": column, "by": "n"}

        for vertex in self.vertices:
            add(
                vertex.properties,
                vertices={"label": vertex.labels[0], "extra_labels": vertex.labels[1:]},
            )
        for e in self.edges:
            add(
                {"a": e.start, "b": e.end, **e.properties},
                edges={"type": e.type, "from": end(e.start, "a"), "to": end(e.end, "b")},
            )
        for entry in labels.values():
            entry["types"]["n"] = "int"
        folder.build({"labels": labels, "sources": sources})

    def trails(self, link, vertex, taken=()):
        """Each as its last vertex and its edges."""
        if len(taken) >= link.least:
            yield vertex, taken
        for n, edge in enumerate(self.edges if len(taken) < link.most else []):
            ends = {edge.end} if edge.start == vertex and link.arrow != "<" else set()
            ends |= {edge.start} if edge.end == vertex and link.arrow != ">" else set()
            for end in ends if n not in taken and edge.type in link.types else ():
                yield from self.trails(link, end, (*taken, n))

    def matches(self, names, links):
        rows = [
            dict(zip(names, chosen))
            for chosen in itertools.product(range(len(self.vertices)), repeat=len(names))
        ]
        for link in links:
            found = [list(self.trails(link, vertex)) for vertex in range(len(self.vertices))]
            rows = [
                {**row, link.name: edges}
                for row in rows
                for end, edges in found[row[link.left]]
                if end == row[link.right]
                and not any(set(edges) & set(row.get(other.name, ())) for other in links)
            ]
        return rows


def compare(a, operator, b):
    """True only where Cypher's answer is."""
    kinds = {"number" if isinstance(side, (int, float)) else type(side) for side in (a, b)}
    if operator == "IN":
        return any(compare(a, "=", item) for item in b)
    if a is None or len(kinds) > 1:
        return False
    if operator == "STARTS WITH":
        return isinstance(a, str) and a.startswith(b)
    return {"=": a == b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[operator]


def condition(rng, graph, names, links):
    """Its text, and its test of a row."""
    name, other, kind = rng.choice(names), rng.choice(names), rng.randrange(10)
    repeating = [link.name for link in links if link.most > 1]

    def value(row, owner, key):
        return graph.vertices[row[owner]].properties.get(key)

    if kind < 3:
        text, test = rng.choice(
            [
                ("A", lambda has: "A" in has),
                ("X", lambda has: "X" in has),
                ("A|B", lambda has: "C" not in has),
                ("!A&!X", lambda has: not {"A", "X"} & set(has)),
            ]
        )
        return f"{name}:{text}", lambda row: test(graph.vertices[row[name]].labels)
    if kind == 3 and repeating:
        edges = rng.choice(repeating)
        return f"none(e IN {edges} WHERE e.w = 0)", lambda row: all(
            graph.edges[n].properties["w"] for n in row[edges]
        )
    key = rng.choice("kksxx")
    if kind < 5:
        return f"{name}.{key} = {other}.x", lambda row: compare(
            value(row, name, key), "=", value(row, other, "x")
        )
    operator = rng.choice(["=", "=", "=", "IN", "<", "<=", ">", ">=", "STARTS WITH"])
    pool = TEXTS if key == "s" or operator == "STARTS WITH" else NUMBERS + ["a", [1]]
    given = rng.choices(pool, k=rng.randrange(5)) if operator == "IN" else rng.choice(pool)
    return f"{name}.{key} {operator} {json.dumps(given)}", lambda row: compare(
        value(row, name, key), operator, given
    )


def random_link(rng, names, name):
    least, most = rng.choice([(1, 1)] * 5 + [(0, 2), (1, 2), (1, 3), (2, 3), (1, 4)])
    return Link(
        rng.choice(names),
        name,
        rng.choice(["R", "S", "RT", "RST"]),
        rng.choice("<>-"),
        least,
        most,
        rng.choice(names),
    )


def spell(link):
    length = f"*{link.least}..{link.most}" * (link.most > 1)
    before, after = "<" * (link.arrow == "<"), ">" * (link.arrow == ">")
    return (
        f"({link.left}){before}-[{link.name}:{'|'.join(link.types)}{length}]-{after}({link.right})"
    )
