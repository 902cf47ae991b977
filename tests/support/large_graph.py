"""A seeded graph that is large enough for batches, tiles, hubs, threads and spills.

Every vertex and edge has a unique `n`. A vertex's is also its place in `vertices`. No float
equals an int, since either could then stand for their group.
"""

import random
from collections import defaultdict

from harness import Edge, Vertex, json_lines

SIZES = {"A": 12000, "B": 6000, "C": 3000}
HUBS = [0, 1, 7000, 12000, 18000]
WORDS = ["", "a", "ab", "abc", "b", "B", "é", "日本", "a word that is longer than most"]
MIXED = {
    "int": [-(2**62), -3, 0, 1, 2, 7, 2**53 + 1],
    "float": [-1e300, -2.5, 0.5, 1.5, 6.25],
    "string": WORDS,
    "bool": [False, True],
    "int[]": [[], [1], [1, 2], [2]],
}
LABELS = {
    "A": {"key": "n", "types": {"n": "int"}, "index": ["n", "i", "s", ["j", "s"]]},
    "B": {"key": "k", "types": {"n": "int"}, "index": ["n", "i"]},
    "C": {"key": ["k", "j"], "types": {"n": "int", "j": "int"}, "index": ["n"]},
}
TYPES = {"n": "int", "i": "int", "j": "int", "t": "int", "w": "int", "f": "float", "e": "int[]"}


class LargeGraph:
    def __init__(self, seed=1):
        self.random = random.Random(seed)
        self.vertices, self.edges, self.files = [], [], defaultdict(list)
        for label, size in SIZES.items():
            for _ in range(size):
                self.add_vertex(label)
        self.add_edges()
        self.out, self.into = defaultdict(list), defaultdict(list)
        for edge in self.edges:
            self.out[edge.start].append(edge)
            self.into[edge.end].append(edge)

    def some(self, **values):
        return {name: value for name, value in values.items() if self.random.random() < 0.85}

    def add_vertex(self, label):
        """`t` rises with the key, so that a chunk's range of it is narrow."""
        n, pick, below = len(self.vertices), self.random.choice, self.random.randrange
        mixed = pick(list(MIXED))
        row = {"n": n, "j": below(7), "k": f"k{n:05}"}
        row |= self.some(i=below(300), t=n // 10, f=below(999) / 4 + 0.125, s=pick(WORDS))
        row |= self.some(m=pick(MIXED[mixed]), e=[below(9) for _ in range(4)])
        extra = [name for name, share in [("X", 0.4), ("Y", 0.02)] if self.random.random() < share]
        self.vertices.append(Vertex([label, *extra], row))
        self.files[label, mixed].append({**row, "extra": extra})

    def add_edge(self, start, kind, end):
        row = {"n": len(self.edges)}
        row |= self.some(w=self.random.randrange(10), s=self.random.choice(WORDS))
        self.edges.append(Edge(start, kind, end, row))
        ends = {"a": start, "b": end, "la": self.vertices[start][0][0]}
        self.files[None, None].append({**row, **ends, "lb": self.vertices[end][0][0], "type": kind})

    def add_edges(self):
        """R stays among A, S goes from A to B, U from B to C, and T anywhere."""
        pick, every = self.random.choice, range(len(self.vertices))
        a, b, c = every[:12000], every[12000:18000], every[18000:]
        for kind, starts, ends, count in [
            ("R", a, a, 24000),
            ("S", a, b, 12000),
            ("T", every, every, 12000),
            ("U", b, c, 5000),
        ]:
            hubs = [[hub for hub in HUBS if hub in side] for side in (starts, ends)]
            start, end = starts[0], ends[0]
            for _ in range(count):
                x, y = pick(starts), pick(ends)
                near = ends[(x + pick([-2, -1, 1, 2])) % len(ends)]
                choices = [(x, y)] * 6 + [(x, near)] * 10 + [(start, end)] * 2
                choices += [(pick(hubs[0]), y), (x, pick(hubs[1]))]
                if starts == ends:
                    choices += [(x, x), (end, start), (start, start)]
                start, end = pick(choices)
                self.add_edge(start, kind, end)
            for x in hubs[0]:
                for y in hubs[1] * 2:
                    self.add_edge(x, kind, y)

    def build(self, folder):
        """Makes store.gk."""
        sources = []
        for (label, mixed), rows in self.files.items():
            name = f"{len(sources)}.jsonl"
            folder.write(name, json_lines(rows))
            names = "nijtfsekm" if label else "nws"
            types = {own: {**TYPES, "m": mixed}.get(own, "string") for own in names}
            rule = {"types": types, "properties": list(types)}
            if label:
                rule |= {"label": label, "extra_labels": [{"column": "extra"}]}
            else:
                rule["type"] = {"column": "type"}
                for side, column in [("from", "a"), ("to", "b")]:
                    rule[side] = {"label": {"column": f"l{column}"}, "key": column, "by": "n"}
            sources.append({"file": name, "vertices" if label else "edges": [rule]})
        folder.prepare({"labels": LABELS, "sources": sources}, {})
        folder.run("build", "mapping.yaml", "-o", "store.gk", "--force")
