"""Seeded random read queries whose answers Cypher fixes.

A scope maps each variable to its type, and every expression is made for a type from the forms in
query_forms.py. The generator keeps an estimate of the number of rows, so that no query runs long.
"""
import copy
import itertools
import json
import random
import re
from collections import namedtuple

import query_forms as forms
from query_graphs import EDGE_TYPES, LABELS, VALUES, VERTEX_TYPES, key_of

# `bags` are the columns that hold lists in no fixed order.
Query = namedtuple("Query", "text parameters ordered bags", defaults=({}, False, ()))

STORED = {"ints": "int[]", "strings": "string[]"}
WORDS = {"bar": ["|"], "comparison": forms.COMPARISON_SIGNS, "equality": ["=", "<>"]}
LABEL_TESTS = [*"AAAABBBCCDXXY", "A|B", "A&X", "!A", "(B|C)&!Y", "X&Y", "%"]
MIXED_CONSTANTS = ["int", "float", "string", "bool", "date", "ints"]
ELEMENTS = ["vertex", "edge", "path", "vertices", "edges"]
SORT_KEYS = {
    "vertex": "{}.uid",
    "edge": "{}.uid",
    "vertices": "[item IN {} | item.uid]",
    "edges": "[item IN {} | item.uid]",
    "path": "[item IN nodes({0}) + relationships({0}) | item.uid]",
}
SORTED = [*forms.VALUE_TYPES, "mixed", *SORT_KEYS]
MOST_ROWS = 20000


class Unavailable(Exception):
    """The scope has no variable of a type that a form needs."""


def literal(kind, value):
    if kind == "point":
        return "point({" + ", ".join(f"{name}: {n}" for name, n in value.items()) + "})"
    text = json.dumps(value, ensure_ascii=False)
    return f"{kind}({text})" if kind in (*forms.TEMPORAL, "duration") else text


def variants(some_forms):
    """Each form, once for every word of its first choice of words."""
    for form in some_forms:
        choice = re.search(r"<([^<>]*\|[^<>]*)>", form)
        for word in choice[1].split("|") if choice else [None]:
            yield form[: choice.start()] + word + form[choice.end() :] if choice else form


class Expressions:
    """Expressions without a graph, on edge values."""

    extra_forms, edge_values = forms.RISKY_FORMS, forms.EDGE_VALUES

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.parameters, self.numbers = {}, itertools.count()

    def chance(self, probability):
        return self.random.random() < probability

    def name(self):
        return f"v{next(self.numbers)}"

    def constant(self, kind):
        if kind == "mixed":
            return f"head([{self.constant(self.pick(MIXED_CONSTANTS))}, 0, ''])"
        if kind in self.edge_values and self.chance(0.55):
            return self.pick(self.edge_values[kind])
        if kind in forms.LITERALS:
            return self.pick(forms.LITERALS[kind])
        kind = STORED.get(kind, kind)
        if kind not in VALUES:
            raise Unavailable
        value = self.pick(VALUES[kind])
        text = literal(kind, value)
        if self.chance(0.15):
            name = self.name()
            self.parameters[name] = value
            return f"{kind}(${name})" if text.endswith(")") else f"${name}"
        return text

    def leaf(self, kind, scope):
        variables = [name for name in scope if scope[name] == kind]
        if variables and self.chance(0.8):
            return self.pick(variables)
        return "null" if kind in VALUES and self.chance(0.04) else self.constant(kind)

    def expression(self, kind, scope, depth):
        if kind in forms.UNIONS:
            kind = self.pick(forms.UNIONS[kind])
        lacks_leaf = kind in ("rough", "bag", "vertices") and kind not in scope.values()
        for _ in range(5 if depth > 0 or (lacks_leaf and depth > -3) else 0):
            choices = self.forms_of(kind)
            try:
                if choices:
                    return self.fill(self.pick(choices), scope, depth)
            except Unavailable:
                continue
        return self.leaf(kind, scope)

    def forms_of(self, kind):
        return forms.FORMS.get(kind, []) + self.extra_forms.get(kind, [])

    def fill(self, form, scope, depth):
        declared = {}
        return re.sub(r"<([^<>]+)>", lambda m: self.slot(m[1], scope, declared, depth), form)

    def type(self, part="T", depth=2):
        if part == "N" and (depth <= 0 or self.chance(0.6)):
            return self.pick(forms.TYPE_NAMES if depth == 2 else forms.ITEM_TYPES)
        shape = self.pick(forms.TYPE_SHAPES if part == "T" else forms.LIST_SHAPES)
        return re.sub(r"\b[TN]\b", lambda m: self.type(m[0], depth - (part == "N")), shape)

    def slot(self, slot, scope, declared, depth):
        if slot == "type":
            return self.type()
        if "|" in slot or slot in WORDS:
            return self.pick(WORDS.get(slot) or slot.split("|"))
        if slot.startswith("@"):
            if slot != "@":
                declared[self.name()] = slot[1:]
            return list(declared)[-1]
        if slot.endswith("!"):
            kind = self.pick(forms.UNIONS.get(slot[:-1], [slot[:-1]]))
            return f"coalesce({self.expression(kind, scope, depth - 1)}, {self.constant(kind)})"
        if slot.endswith("~"):
            mild = copy.copy(self)
            mild.extra_forms = mild.edge_values = {}
            return mild.slot(slot[:-1], scope, declared, depth)
        inner = {**scope, **declared} if slot.endswith("+") else scope
        return self.expression(slot.rstrip("+"), inner, depth - self.pick([1, 1, 2]))

    def of_every_form(self):
        """Each form on constants."""
        for kind in forms.FORMS:
            yield from (self.fill(form, {}, 1) for form in variants(self.forms_of(kind)))

    def nested(self):
        return self.expression(self.pick(list(forms.FORMS)), {}, 3)


class Cypher25Expressions(Expressions):
    """The forms that Cypher 5 lacks."""

    def forms_of(self, kind):
        return forms.CYPHER_25_FORMS.get(kind, [])


class Queries(Expressions):
    """Queries of a graph. Their values are mild, so that few fail."""

    edge_values = {}

    def __init__(self, seed, graph):
        super().__init__(seed)
        self.graph, self.rows, self.nesting = graph, 1, 0
        # Neo4j does not mix the two ways to repeat an edge, and has only `*` in expressions.
        self.quantifies = self.chance(0.25)

    def forms_of(self, kind):
        plain = forms.FORMS.get(kind, [])
        own = forms.GRAPH_FORMS.get(kind, [])
        return own if own and (not plain or self.chance(0.45)) else plain

    def expression(self, kind, scope, depth):
        if kind == "any":
            kind = self.pick(forms.UNIONS[kind])
            # A computed float may equal an int, and then either could stand for their group.
            depth = 0 if kind == "float" else depth
        return super().expression(kind, scope, depth)

    def variable(self, scope, *kinds):
        found = [name for name in scope if scope[name] in kinds]
        if not found:
            raise Unavailable
        return self.pick(found[-3:] if self.chance(0.6) else found)

    def leaf(self, kind, scope):
        if kind in (*ELEMENTS, "shortest", "bag"):
            return self.variable(scope, kind)
        choices = [name for name in scope if scope[name] == kind] * 3
        for name in scope:
            types = {"vertex": VERTEX_TYPES, "edge": EDGE_TYPES}.get(scope[name])
            for own, stored in {**types, "m": "mixed"}.items() if types else ():
                choices += [f"{name}.{own}"] * (stored == STORED.get(kind, kind))
        return self.pick(choices) if choices and self.chance(0.75) else super().leaf(kind, {})

    def slot(self, slot, scope, declared, depth):
        if slot == "label":
            return self.pick(LABEL_TESTS)
        if slot == "start":
            return self.keyed("a")
        if slot in ("hop", "hops"):
            times = self.pick(["*..3", "*0..3", "*2..3", "*1..2"]) if slot == "hops" else ""
            return self.arrow(self.pick(["", ":R", ":S", ":R|T"]) + times)
        if slot == "limit":
            name = self.name()
            self.parameters[name] = self.pick([0, 1, 7, 1100])
            return f"${name}"
        if slot.endswith("?"):
            return self.lookup(slot[0], EDGE_TYPES if slot == "r?" else VERTEX_TYPES, {})
        if slot == "named":
            return self.variable(scope, "vertex", "edge")
        if slot not in ("pattern", "test", "subquery"):
            return super().slot(slot, scope, declared, depth)
        start = self.variable(scope, "vertex")
        if self.nesting > 1 or self.rows > MOST_ROWS:
            raise Unavailable
        if slot == "test":
            return self.test(scope)
        rows, inner = self.rows, dict(scope)
        self.nesting += 1
        text = self.chain(inner, start, self.pick([1, 1, 2]))
        if slot == "subquery":
            text = f"MATCH {text} {self.projection('RETURN', inner, carry=False)[0]}"
        else:
            declared.update(inner)
        self.rows, self.nesting = rows, self.nesting - 1
        return text

    def test(self, scope):
        """A pattern that declares nothing."""
        end = self.pick([self.variable(scope, "vertex"), "", f":{self.pick(LABEL_TESTS)}"])
        edge = self.pick(["", ":R", ":S|T"] + ([] if self.quantifies else ["*1..2", ":R*2"]))
        return f"({self.variable(scope, 'vertex')}){self.arrow(edge)}({end})"

    def arrow(self, inside):
        return self.pick(["-[{}]->", "-[{}]->", "<-[{}]-", "-[{}]-"]).format(inside)

    def lookup(self, name, types, scope):
        """A condition of the kind that a key or an index can serve."""
        own = self.pick([*types, "i", "i", "s", "m"])
        kind = {"int[]": "ints", "string[]": "strings"}.get(types.get(own), types.get(own, "mixed"))
        if self.chance(0.15):
            kind = "number" if kind in ("int", "float") else "mixed"
        a, b = (self.expression(kind, scope if self.chance(0.25) else {}, 0) for _ in "ab")
        sign, own = self.pick(forms.COMPARISON_SIGNS), f"{name}.{own}"
        choices = [f"{own} {sign} {a}", f"{a} {sign} {own}", f"{own} IN [{a}, {b}]"]
        choices += [f"{a} <= {own} < {b}", f"({own} = {a} OR {own} > {b})", f"{own} IS NOT NULL"]
        return self.pick(choices + [f"{own} STARTS WITH {a}"] * 2 * (kind == "string"))

    def condition(self, scope):
        parts = []
        for _ in range(self.pick([1, 1, 1, 2])):
            try:
                if self.chance(0.4):
                    name = self.variable(scope, "vertex", "edge")
                    types = VERTEX_TYPES if scope[name] == "vertex" else EDGE_TYPES
                    parts.append(self.lookup(name, types, scope))
                    continue
                if self.chance(0.2) and self.rows < MOST_ROWS:
                    parts.append(self.pick(["", "NOT "]) + self.test(scope))
                    continue
            except Unavailable:
                pass
            # Most random conditions hold for no row, so some are turned round.
            text = self.expression("bool", scope, 2)
            parts.append(
                self.pick([text, f"coalesce({text}, true)", f"coalesce(NOT {text}, true)"])
            )
        return self.pick([" AND ", " OR ", " OR "]).join(parts)

    def where(self, scope, probability):
        return f" WHERE {self.condition(scope)}" if self.chance(probability) else ""

    def keyed(self, name):
        """A vertex that the graph has, found by its key. Low numbers are the hubs."""
        uid = self.random.randrange(self.pick([4, self.graph.size, self.graph.size]))
        label = self.graph.labels[uid]
        types, key = LABELS[label][0], key_of(label, uid)
        parts = [f"{own}: {literal(types[own], key[own])}" for own in key] or [f"uid: {uid}"]
        return f"({name}:{label} {{{', '.join(parts)}}})"

    def vertex(self, scope, first=False):
        name = self.name()
        if first and (self.chance(0.2) or self.rows * self.graph.size > MOST_ROWS / 4):
            scope[name] = "vertex"
            return self.keyed(name)
        self.rows *= self.graph.size if first else 1
        text = f":{self.pick(LABEL_TESTS)}" if self.chance(0.6 if first else 0.15) else ""
        if self.chance(0.08 if first else 0.02):
            own = self.pick([["i"], ["b"], ["s"], ["d"], ["j", "s"], ["i", "j"]])
            text += f" {{{', '.join(f'{p}: {self.constant(VERTEX_TYPES[p])}' for p in own)}}}"
        elif self.chance(0.2 if first else 0.03):
            text += f" WHERE {self.lookup(name, VERTEX_TYPES, {})}"
        elif not first and self.chance(0.2):
            return f"({text})"
        scope[name] = "vertex"
        return f"({name}{text})"

    def edge(self, scope):
        name = self.name() if self.chance(0.5) else ""
        text = name + self.pick(["", "", "", "", ":R", ":R", ":S", ":R|S", ":R|S", ":S|T"])
        kind, after = "edge", ""
        self.rows *= 4
        may_repeat = self.rows * 16 < MOST_ROWS and not (self.quantifies and self.nesting)
        if may_repeat and self.chance(0.25):
            kind = "edges"
            self.rows *= 16
            if self.quantifies:
                after = self.pick(["{1,2}", "{0,2}", "{2}", "{,1}"])
            else:
                text += self.pick(["*1..2", "*0..1", "*2", "*..2", "*0..2", "*2..3", "*0", "*1..3"])
        if self.chance(0.04):
            text += f" {{b: {self.pick(['true', 'false'])}}}"
        elif name and kind == "edge" and self.chance(0.05):
            text += f" WHERE {self.lookup(name, EDGE_TYPES, {})}"
        if name:
            scope[name] = kind
        return self.arrow(text) + after

    def chain(self, scope, start, hops):
        text = f"({start})" if start else self.vertex(scope, first=True)
        for hop in range(hops):
            if hop and self.rows > MOST_ROWS:
                break
            text += self.edge(scope)
            if self.chance(0.1):
                text += f"({self.variable(scope, 'vertex')})"
                self.rows = max(1, self.rows / 4)
            else:
                text += self.vertex(scope)
        return text

    def match(self, scope, optional=False):
        patterns = []
        for _ in range(self.pick([1, 1, 1, 2, 2, 3])):
            if patterns and self.rows > MOST_ROWS / 4:
                break
            joined = "vertex" in scope.values() and self.chance(0.85)
            start = self.variable(scope, "vertex") if joined else None
            text = self.chain(scope, start, self.pick([int(joined), 1, 1, 1, 2, 2, 3]))
            if self.chance(0.25):
                name = self.name()
                scope[name], text = "path", f"{name} = {text}"
            patterns.append(text)
        return "OPTIONAL " * optional + f"MATCH {', '.join(patterns)}{self.where(scope, 0.35)}"

    def shortest(self, scope):
        """Of one shortest path only the length is fixed. Neo4j refuses equal ends."""
        a, b, path = self.name(), self.name(), self.name()
        far = f"({b})" if self.rows * self.graph.size < 500 else self.keyed(b)
        function, kind = self.pick([("shortestPath", "shortest"), ("allShortestPaths", "path")])
        edge = self.pick(["", ":R", ":R|S"]) + self.pick(["*", "*..3", "*0..4", "*1..6"])
        tests = [f"all(e IN relationships({path}) WHERE e.uid % 5 > 0)"]
        tests += [f"none(n IN nodes({path}) WHERE n.uid % 7 = 6)"]
        scope.update({a: "vertex", b: "vertex", path: kind})
        self.rows *= 20
        return (
            f"MATCH {self.keyed(a)}, {far} WITH * WHERE {a} <> {b} {self.pick(['', 'OPTIONAL '])}"
            f"MATCH {path} = {function}(({a}){self.arrow(edge)}({b}))"
            + (f" WHERE {self.pick(tests)}" if self.chance(0.3) else "")
        )

    def unwind(self, scope):
        kinds = dict(ints="int", strings="string", list="mixed", bag="mixed")
        kinds.update(vertices="vertex", edges="edge")
        kind, text = self.item(scope, list(kinds))
        name = self.name()
        scope[name] = kinds[kind]
        self.rows *= 3
        return f"UNWIND {text} AS {name}"

    def call(self, scope):
        taken = {name: scope[name] for name in scope if self.chance(0.7)}
        inner, names = dict(taken), ", ".join(taken)
        body = self.match(inner, optional=self.chance(0.2))
        rows = self.rows
        text, made, _ = self.projection("RETURN", inner, carry=False)
        self.rows = rows
        scope.update(made)
        if self.chance(0.5):
            return f"CALL ({names}) {{ {body} {text} }}"
        return f"CALL {{ {f'WITH {names} ' if names else ''}{body} {text} }}"

    def item(self, scope, kinds):
        while True:
            kind = self.pick(kinds)
            try:
                return kind, self.expression(kind, scope, self.pick([0, 0, 1, 1, 2]))
            except Unavailable:
                continue

    def aggregate(self, scope, kinds):
        while True:
            kind = self.pick(kinds)
            form = self.pick(forms.AGGREGATES[kind]).replace("?", self.pick(["", "", "DISTINCT "]))
            try:
                text = self.fill(form, scope, self.pick([1, 1, 2]))
            except Unavailable:
                continue
            return kind, text

    def projection(self, word, scope, carry=True, last=False):
        """Returns the clause, the scope after it, and whether it fixes the order of the rows."""
        many = last and self.rows > 600
        grouping = self.chance(0.55 if many else 0.35)
        distinct = not grouping and self.chance(0.25)
        cut = self.chance(0.25) or (many and not grouping)
        ordered = cut or self.chance(0.3)
        exact = grouping or distinct or ordered
        kinds = ["int", "string", "bool", "mixed"] * 4 + forms.VALUE_TYPES + ELEMENTS * 2
        kinds += [] if exact else ["bag"] * 4 + ["rough"] * 2 * last
        items = {}
        for name, kind in scope.items():
            usable = not exact or kind not in ("bag", "shortest")
            if carry and usable and self.chance(0.35 if grouping else 0.75):
                items[name] = (kind, name)
        for _ in range(self.pick([0, 1, 1, 2] if grouping else [1, 2, 3])):
            items[self.name()] = self.item(scope, kinds)
        for _ in range(self.pick([1, 2, 3]) if grouping else 0):
            kinds = ["int", "int", "int", "string", "mixed", "bag"] + ["rough"] * 2 * last
            items[self.name()] = self.aggregate(scope, kinds)
        after = {name: kind for name, (kind, _) in items.items()}
        columns = (text if text == n else f"{text} AS {n}" for n, (_, text) in items.items())
        text = f"{word} {'DISTINCT ' * distinct}{', '.join(columns)}"
        # Sorting by every column leaves ties only between rows that are alike.
        keys = [SORT_KEYS.get(k, "{}").format(n) for n, k in after.items() if k in SORTED]
        self.random.shuffle(keys)
        if ordered and not (grouping or distinct) and self.chance(0.4):
            keys.insert(0, f"[{self.expression('any', scope, 1)}][0]")
        if ordered and keys:
            text += " ORDER BY " + ", ".join(k + self.pick(["", " ASC", " DESC"]) for k in keys)
        if cut and keys:
            text += self.pick(
                ["", "", "", " SKIP 0", " SKIP 1", f" SKIP {self.pick([2, self.graph.size // 3])}"]
            )
            text += self.pick([" LIMIT 1", " LIMIT 5", " LIMIT 20", " LIMIT 2 + 1", " LIMIT 60"])
            self.rows = min(self.rows, 60)
        return text, after, ordered and bool(keys)

    def body(self, scope):
        clauses = [self.match(scope) if self.chance(0.85) else self.unwind(scope)]
        if self.chance(0.08):
            scope.clear()
            self.rows = 1
            clauses = [self.shortest(scope)]
        for _ in range(self.pick([0, 0, 1, 1, 2, 3])):
            kind = self.pick(["with"] * 3 + ["match", "optional"] * 2 + ["unwind", "call"])
            if kind == "with" or self.rows > MOST_ROWS / 4:
                text, after, _ = self.projection("WITH", scope)
                scope.clear()
                scope.update(after)
                clauses.append(text + self.where(scope, 0.3))
            elif kind in ("match", "optional"):
                clauses.append(self.match(scope, optional=kind == "optional"))
            else:
                clauses.append(getattr(self, kind)(scope))
        return "\n".join(clauses)

    def of_every_form(self):
        """Queries that between them have each form of the graph, and each aggregate."""
        scope = dict(a="vertex", b="vertex", r="edge", rs="edges", p="path", q="shortest")
        match = (
            "MATCH p = (a)-[r]->(b)-[rs:S*0..1]-() WHERE a <> b AND r.uid < 12\n"
            "MATCH q = shortestPath((b)-[*]-(a))\nRETURN a.uid % 3 AS k, "
        )
        self.quantifies = False
        aggregates = {
            kind: [form.replace("?", word) for form in own for word in ("", "DISTINCT ")]
            for kind, own in forms.AGGREGATES.items()
        }
        for table in (forms.GRAPH_FORMS, aggregates):
            items = [(kind, form) for kind in table for form in variants(table[kind])]
            for at in range(0, len(items), 6):
                columns = {self.name(): item for item in items[at : at + 6]}
                texts = (f"{self.fill(form, scope, 2)} AS {n}" for n, (_, form) in columns.items())
                bags = [name for name, (kind, _) in columns.items() if kind == "bag"]
                yield Query(match + ", ".join(texts), self.parameters, False, bags)

    def idioms(self):
        return [Query(self.fill(form, {}, 1), self.parameters) for form in forms.IDIOMS]

    def union(self):
        parts = []
        for _ in range(self.pick([2, 2, 3])):
            scope, self.rows = {}, 1
            body = self.body(scope)
            a, b = (self.item(scope, ["int", "string", "mixed", "vertex"])[1] for _ in "ab")
            parts.append(f"{body}\nRETURN {a} AS a, {b} AS b")
        return self.pick(["\nUNION\n", "\nUNION ALL\n"]).join(parts)

    def query(self):
        if self.chance(0.07):
            return Query(self.union(), self.parameters)
        scope = {}
        body = self.body(scope)
        text, columns, ordered = self.projection("RETURN", scope, carry=False, last=True)
        bags = [name for name, kind in columns.items() if kind == "bag"]
        return Query(f"{body}\n{text}", self.parameters, ordered, bags)
