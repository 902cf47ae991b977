"""Random quantified path patterns and selectors, and what brute force makes of them.

A test is its text and a function of a row. A row has a number for each vertex and edge, a tuple
for each list, and the edges so far as `p`.
"""

import itertools
from collections import Counter, namedtuple

from query_model import Link

Part = namedtuple("Part", "links tests quantifier least most")
QUANTIFIERS = {
    **{"+": (1, 99), "*": (0, 99), "{2}": (2, 2), "{2,}": (2, 99)},
    **{"{,2}": (0, 2), "{1,2}": (1, 2), "{1,3}": (1, 3), "{2,4}": (2, 4)},
}
# The number of paths or of lengths that each takes, and whether it counts lengths.
SELECTORS = {
    **{"ANY SHORTEST": (1, False), "SHORTEST 1": (1, False), "SHORTEST 3 PATHS": (3, False)},
    **{"ALL SHORTEST": (1, True), "SHORTEST GROUP": (1, True), "SHORTEST 2 GROUPS": (2, True)},
    **{"SHORTEST 4 GROUPS": (4, True), "ANY": (1, False), "ANY 2": (2, False)},
}


class TooMany(Exception):
    pass


def spell_edge(link, where=""):
    before, after = "<" * (link.arrow == "<"), ">" * (link.arrow == ">")
    return f"{before}-[{link.name}:{'|'.join(link.types)}{where}]-{after}"


def spell_where(tests):
    return " WHERE " + " AND ".join(text for text, _ in tests) if tests else ""


class Pattern:
    """It leads from `a` to `b`. `tests` stand within it, and `later` in the WHERE behind."""

    def __init__(self, rng, graph):
        self.rng, self.graph, self.steps = rng, graph, 0
        inner = [
            rng.choice([f"m{i}"] * 6 + ["a", "b", "m0"]) for i in range(rng.choice([0, 0, 1, 2]))
        ]
        self.names = ["a", *inner, "b"]
        self.parts = [self.part(i) for i in range(len(self.names) - 1)]
        self.lists = [
            name
            for part in self.parts
            if part.quantifier
            for link in part.links
            for name in (link.left, link.name, link.right)
        ]
        self.edges = [part.links[0].name for part in self.parts if not part.quantifier]
        self.tests, self.later = self.outer_tests(), self.outer_tests()

    def link(self, left, name, right):
        types = self.rng.choice(["R", "RS", "RT", "RST", "RST"])
        return Link(left, name, types, self.rng.choice("<>>--"), 1, 1, right)

    def part(self, i):
        rng = self.rng
        if rng.random() < 0.25:
            return Part([self.link(self.names[i], f"r{i}", self.names[i + 1])], [], "", 1, 1)
        names = [f"x{i}{at}" for at in range(rng.choice([2, 2, 2, 3, 4]))]
        if rng.random() < 0.1:
            names[-1] = names[0]
        links = [self.link(x, f"r{i}{at}", y) for at, (x, y) in enumerate(zip(names, names[1:]))]
        known = names * 4 + ["a", "b"]
        edges = [link.name for link in links]
        tests = [self.test(known, edges) for _ in range(rng.choice([0, 0, 1, 1, 2]))]
        quantifier = rng.choice([*QUANTIFIERS, "+", "*"])
        return Part(links, tests, quantifier, *QUANTIFIERS[quantifier])

    def test(self, vertices, edges):
        rng, graph = self.rng, self.graph
        x, y, n = rng.choice(vertices), rng.choice(vertices), rng.randrange(4)
        tests = [
            (f"{x}.n <> {n}", lambda row: row[x] != n),
            (f"{x}.n <= {y}.n + {n}", lambda row: row[x] <= row[y] + n),
            (f"{x}:A|B", lambda row: "C" not in graph.vertices[row[x]].labels),
            (
                f"{x}:$any(['A', 'X'])",
                lambda row: bool({"A", "X"} & {*graph.vertices[row[x]].labels}),
            ),
            (
                f"EXISTS {{ ({x})-[:R]->() }}",
                lambda row: any(edge[:2] == (row[x], "R") for edge in graph.edges),
            ),
        ]
        if edges:
            e, f = rng.choice(edges), rng.choice(edges)
            tests += [
                (f"{e}.w <> {n}", lambda row: graph.edges[row[e]].properties["w"] != n),
                (f"{e}.n <> {n}", lambda row: row[e] != n),
                (f"{e}.n <= {f}.n + {x}.n", lambda row: row[e] <= row[f] + row[x]),
            ]
        return rng.choice(tests)

    def outer_tests(self):
        rng, n = self.rng, self.rng.randrange(4)
        tests = [
            self.test(self.names, self.edges),
            self.test(self.names, self.edges),
            (f"b.n <> {n}", lambda row: row["b"] != n),
            (f"a.n = {n}", lambda row: row["a"] == n),
            (f"b.n = {n}", lambda row: row["b"] == n),
            (f"length(q) > {n}", lambda row: len(row["p"]) > n),
            (f"length(q) < {n + 2}", lambda row: len(row["p"]) < n + 2),
            (f"none(e IN relationships(q) WHERE e.n = {n})", lambda row: n not in row["p"]),
        ]
        if self.lists:
            name = rng.choice(self.lists)
            tests += [
                (f"all(e IN {name} WHERE e.n <> {n})", lambda row: n not in row[name]),
                (f"size({name}) % 2 = 0", lambda row: len(row[name]) % 2 == 0),
            ]
        return rng.sample(tests, rng.choice([0, 0, 1, 2]))

    def spell_part(self, part):
        first = part.links[0]
        if not part.quantifier:
            return spell_edge(first)
        body = "".join(f"{spell_edge(link)}({link.right})" for link in part.links)
        return f" (({first.left}){body}{spell_where(part.tests)}){part.quantifier} "

    def spell(self, selector=""):
        path = "".join(f"{self.spell_part(p)}({n})" for p, n in zip(self.parts, self.names[1:]))
        within = spell_where(self.tests)
        name = "q = " * ("(q)" in within)
        later = spell_where(self.later).replace("(q)", "(p)")
        return f"p = {selector} ({name}(a){path}{within}){later}"

    def follow(self, links, row, vertex):
        """Each way along some edges, as a row and its last vertex."""
        self.steps += 1
        if self.steps > 20000:
            raise TooMany
        if not links:
            yield row, vertex
            return
        link = links[0]
        for end, (edge,) in self.graph.trails(link, vertex):
            if edge not in row["p"] and row.get(link.right, end) == end:
                more = {link.name: edge, link.right: end, "p": (*row["p"], edge)}
                yield from self.follow(links[1:], {**row, **more}, end)

    def repeat(self, part, row, vertex, rounds=()):
        names = {name for link in part.links for name in (link.left, link.name, link.right)}
        if len(rounds) >= part.least:
            yield {**row, **{name: tuple(one[name] for one in rounds) for name in names}}, vertex
        start = {**row, part.links[0].left: vertex}
        for one, end in self.follow(part.links, start, vertex) if len(rounds) < part.most else ():
            if all(test(one) for _, test in part.tests):
                yield from self.repeat(part, {**row, "p": one["p"]}, end, (*rounds, one))

    def matches(self):
        """The rows before a selector."""
        ends = itertools.product(range(len(self.graph.vertices)), repeat=2)
        rows = [{"a": a, "b": b, "p": ()} for a, b in ends]
        for part, left, right in zip(self.parts, self.names, self.names[1:]):
            rows = [
                {**longer, right: end}
                for row in rows
                for longer, end in (
                    self.repeat(part, row, row[left])
                    if part.quantifier
                    else self.follow(part.links, row, row[left])
                )
                if row.get(right, end) == end
            ]
        return [row for row in rows if all(test(row) for _, test in self.tests)]

    def passing(self, rows):
        return [row for row in rows if all(test(row) for _, test in self.later)]


def select(rows, count, in_groups):
    chosen = []
    rows = sorted(rows, key=lambda row: (row["a"], row["b"], len(row["p"])))
    for _, partition in itertools.groupby(rows, lambda row: (row["a"], row["b"])):
        partition = list(partition)
        lengths = sorted({len(row["p"]) for row in partition})[:count]
        chosen += (
            [r for r in partition if len(r["p"]) in lengths] if in_groups else partition[:count]
        )
    return chosen


def cases_of(rng, pattern, rows):
    """Queries whose rows are certain, with those rows."""
    shown = [name for name in {*pattern.names, *pattern.edges, *pattern.lists}]
    shown = ["a", "b", *rng.sample(sorted({*shown} - {"a", "b"}), rng.randrange(len(shown) - 1))]
    columns = ", ".join(f"[e IN {n} | e.n]" if n in pattern.lists else f"{n}.n" for n in shown)
    if rng.random() < 0.5:
        shown, columns = [*shown, "p"], f"{columns}, [e IN relationships(p) | e.n]"
    every = range(len(pattern.graph.vertices))
    selector = rng.choice(list(SELECTORS))
    count, in_groups = SELECTORS[selector]
    for word, found in [("", rows), (selector, select(rows, count, in_groups))]:
        if word and not in_groups:
            pattern.later = []
        match, found = f"MATCH {pattern.spell(word)}", pattern.passing(found)
        before = rng.choice(["", "", "MATCH (a) ", "MATCH (b) ", "MATCH (a), (b) "])
        counts = Counter(row["b"] for row in found)
        if in_groups or not word:
            yield f"{before}{match} RETURN {columns}", [tuple(r[n] for n in shown) for r in found]
        if word not in ("ANY", "ANY 2"):
            lengths = [(row["a"], row["b"], len(row["p"])) for row in found]
            yield f"{before}{match} RETURN a.n, b.n, length(p)", lengths
        yield f"{before}{match} RETURN DISTINCT a.n, b.n", {(r["a"], r["b"]) for r in found}
        yield f"MATCH (b) OPTIONAL {match} RETURN b.n, count(a)", [(n, counts[n]) for n in every]
        yield f"MATCH (b) RETURN b.n, COUNT {{ {match} }}", [(n, counts[n]) for n in every]
    # Another pattern of the same MATCH takes none of its edges.
    yield f"MATCH (b)-[s:R]->(), {pattern.spell()} RETURN a.n, s.n", [
        (row["a"], n)
        for row in pattern.passing(rows)
        for n, edge in enumerate(pattern.graph.edges)
        if edge[:2] == (row["b"], "R") and n not in row["p"]
    ]


def path_cases(rng, graph):
    pattern = Pattern(rng, graph)
    try:
        return list(cases_of(rng, pattern, pattern.matches()))
    except TooMany:
        return []
