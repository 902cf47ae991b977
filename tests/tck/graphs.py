"""Turns the TCK's set-up scripts into stores.

CREATE and DELETE are carried out here. Any other clause, and any expression with a variable, is
left to the program, on the graph so far. A row maps each variable to the text of an expression.
"""
import json
import re
import subprocess

from values import STRING

TOKEN = re.compile(rf"{STRING}|`[^`]*`|//[^\n]*|\w+|\s+|.", re.S)
CLAUSES = {"CREATE", "MATCH", "UNWIND", "WITH", "DELETE", "DETACH"}
ELEMENT = re.compile(r"\s*(\w*)\s*((?::\s*(?:\w+|`[^`]*`)\s*)*)(?:\{(.*)\})?\s*", re.S)


class Failure(Exception):
    """The program's message."""


def outermost(text):
    """The tokens, with all that is in brackets as one."""
    found, depth = [], 0
    for token in TOKEN.findall(text):
        token = " " if token.startswith("//") else token
        found[-1:] = [found[-1] + token] if depth else found[-1:] + [token]
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
    return found


def split(text, starts):
    parts = [""]
    for token in outermost(text):
        parts += [""] * (token.upper() in starts)
        parts[-1] += token
    return [part.strip(",; \t\n") for part in parts if part.strip(",; \t\n")]


class Graph:
    def __init__(self, program, folder):
        self.program, self.folder = program, folder
        self.vertices, self.edges = [], []
        self.built = None

    def run(self, *arguments):
        done = subprocess.run(
            [self.program, *arguments], cwd=self.folder, capture_output=True, timeout=120
        )
        if done.returncode not in (0, 1):
            raise RuntimeError(f"exit code {done.returncode}: {done.stderr.decode()}")
        if done.returncode:
            raise Failure(done.stderr.decode().splitlines()[-1])
        return done.stdout.decode()

    def build(self, sources, store):
        labels = {"V": {"key": "_id", "types": {"_id": "int"}, "label": [], "keep_key": False}}
        (self.folder / "mapping.yaml").write_text(
            json.dumps({"labels": labels, "sources": sources}, ensure_ascii=False)
        )
        self.run("build", "mapping.yaml", "-o", store, "--force", "--quiet", "--threads=1")

    def store(self):
        """Each vertex and edge is a source whose query, on an empty store, gives its properties."""

        def source(columns, **rule):
            query = "RETURN " + ", ".join(f"{text} AS `{name}`" for name, text in columns.items())
            return {"store": "empty.gk", "query": query, **rule}

        sources = [
            source({"_id": number, **vertex[1]}, vertices={"label": "V", "extra_labels": vertex[0]})
            for number, vertex in enumerate(self.vertices)
            if vertex
        ]
        ends = {end: {"label": "V", "key": f"_{end}"} for end in ("from", "to")}
        sources += [
            source({"_from": a, "_to": b, **properties}, edges={"type": type_, **ends})
            for a, type_, b, properties in self.edges
        ]
        if not (self.folder / "empty.gk").exists():
            (self.folder / "none.csv").write_text("_id\n")
            self.build([{"file": "none.csv", "vertices": {"label": "V"}}], "empty.gk")
        if sources and sources != self.built:
            self.build(sources, "store.gk")
        self.built = sources
        return "store.gk" if sources else "empty.gk"

    def query(self, text, *flags):
        lines = self.run("query", self.store(), "--format=jsonl", *flags, "--", text).split("\n")
        return [json.loads(line) for line in lines[:-1]]

    def spell(self, value):
        """Vertices keep the order in which they were made, so an id is enough for one."""
        if isinstance(value, list):
            return f"[{', '.join(map(self.spell, value))}]"
        if not isinstance(value, dict):
            return json.dumps(value)
        if value.get("type") == "node":
            return f"_all[{value['id']}]"
        if value.get("type") == "relationship":
            return json.dumps(f"{value['start']['id']} {value['label']} {value['end']['id']}")
        return "{%s}" % ", ".join(f"`{name}`: {self.spell(item)}" for name, item in value.items())

    def through(self, rows, clauses):
        names = list(rows[0]) if rows else []
        listed = ", ".join(f"[{', '.join(row[name] for name in names)}]" for row in rows)
        named = "".join(f"_row[{i}] AS `{name}`, " for i, name in enumerate(names))
        start = (
            f"MATCH (v) WITH collect(v) AS _all UNWIND [{listed}] AS _row WITH {named}0 AS _none"
        )
        return [
            {name: self.spell(value) for name, value in row.items() if name != "_none"}
            for row in self.query(f"{start} {clauses}")
        ]

    def element(self, text, row):
        name, labels, properties = ELEMENT.fullmatch(text[1:-1]).groups()
        pairs = [
            [side.strip(" `\t\n") for side in pair.split(":", 1)]
            for pair in split(properties or "", ",")
        ]
        for pair in pairs:
            if set(re.findall(r"\w+", re.sub(rf"{STRING}|\w+\s*:", "", pair[1]))) & set(row):
                pair[1] = self.through([row], f"RETURN {pair[1]} AS value")[0]["value"]
        return name, [label.strip("`") for label in re.findall(r"\w+|`[^`]*`", labels)], dict(pairs)

    def vertex(self, text, row):
        name, labels, properties = self.element(text, row)
        if name in row:
            return int(row[name][5:-1])
        self.vertices.append((labels, properties))
        if name:
            row[name] = f"_all[{len(self.vertices) - 1}]"
        return len(self.vertices) - 1

    def create(self, pattern, row):
        last = edge = None
        tokens = [token for token in outermost(pattern) if token.strip()]
        for i, token in enumerate(tokens):
            if token[0] == "[":
                edge, leftward = self.element(token, row), tokens[i - 2] == "<"
            elif token[0] == "(":
                vertex = self.vertex(token, row)
                if edge:
                    a, b = (vertex, last) if leftward else (last, vertex)
                    self.edges.append((a, edge[1][0], b, edge[2]))
                last = vertex

    def delete(self, text):
        if text.startswith("_all"):
            raise Failure("the harness cannot delete a vertex")
        a, type_, b = json.loads(text).split()
        self.edges = [edge for edge in self.edges if edge[:3] != (int(a), type_, int(b))]

    def execute(self, script):
        rows = [{}]
        for clause in split(script, CLAUSES):
            word, rest = re.fullmatch(r"(\w+)(.*)", clause, re.S).groups()
            if word.upper() not in ("CREATE", "DELETE"):
                rows = self.through(rows, f"{clause} WITH *, 0 AS _some RETURN *")
                rows = [
                    {name: text for name, text in row.items() if name != "_some"} for row in rows
                ]
                continue
            for row in rows:
                for part in split(rest, ","):
                    if word.upper() == "CREATE":
                        self.create(part, row)
                    else:
                        self.delete(row[part])
