"""A graph in dicts, random change files for it, and what those should do to it."""
import copy
import csv
import io
import random

VERTEX_COLUMNS = ["op", "id", "name", "score", "bio", "add", "remove", "forget", "home"]
EDGE_COLUMNS = ["op", "type", "a", "b", "day", "note"]
# The edges of these types are the same if they have the same ends, and these properties.
IDENTITIES = {"RATED": (), "MET": ("day",), "PAID": ("day",), "LIKES": ()}
UNIQUE = ("RATED", "MET")

DECLARATIONS = {
    "labels": {
        "P": {"key": "id", "types": {"id": "int", "score": "int"}, "index": ["name"]},
        "C": {"key": "id", "index": [["name", "score"]], "types": {"score": "int"}},
    },
    "edge_types": {
        "RATED": {"unique": True},
        "MET": {"unique": ["day"]},
        "PAID": {"match": ["day"], "on_ambiguous": "all"},
    },
}


def as_csv(columns, rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def end(space, column, missing="skip"):
    return {"label": space, "key": column, "missing": missing}


def vertex_source(space, clears):
    vertex = {
        "role": "v",
        "label": space,
        "properties": ["name", "score", "bio"],
        "extra_labels": [{"column": "add"}],
        "remove_labels": [{"column": "remove"}],
        "remove_properties": [{"column": "forget"}],
        "delete": "op = 'D'",
        "update": "op = 'U'",
        "absent": "clear" if clears else "keep",
    }
    home = {"type": "HOME", "from": "v", "to": end("C", "home"), "replace": True}
    return {"file": f"{space}.csv", "vertices": vertex, "edges": [home] if space == "P" else []}


def edge_source(clears, creates):
    edges = [
        {
            "type": name,
            "from": end("P", "a"),
            "to": end("P", "b", "create" if creates else "skip"),
            "properties": ["day", "note"],
            "when": f"type = '{name}'",
            "delete": "op = 'D'",
            "update": name != "LIKES" and "op = 'U'",
            "absent": "clear" if clears else "keep",
        }
        for name in IDENTITIES
    ]
    return {"file": "edges.csv", "edges": edges}


TAGS = {
    "file": "tags.csv",
    "edges": {"type": "TAG", "from": end("P", "a"), "to": end("C", "b"), "replace": True},
}


def assign(properties, row, names, clears):
    for name in names:
        if row.get(name) is not None:
            properties[name] = row[name]
        elif clears:
            properties.pop(name, None)


class Graph:
    """A vertex is (labels, properties), by (space, key). Edges are lists of properties, by their
    (start, type), and then by their end."""

    def __init__(self):
        self.vertices, self.edges = {}, {}
        self.deleted, self.replaced = {}, set()
        self.clock = 0

    def parallel(self, start, name, stop):
        """The edges that have not gone with an end, each as [time, properties]."""
        edges = self.edges.setdefault((start, name), {}).setdefault(stop, [])
        since = max(self.deleted.get(start, 0), self.deleted.get(stop, 0))
        if edges and edges[0][0] < since:
            edges.clear()
        return edges

    def replace(self, start, name, stop, supersedes):
        if supersedes or (start, name) not in self.replaced:
            self.edges.pop((start, name), None)
        self.replaced.add((start, name))
        if stop[1] is not None:
            self.parallel(start, name, stop).append([self.clock, {}])

    def apply_vertex(self, space, row, clears):
        key = (space, row["id"])
        if row["op"] == "D":
            self.vertices.pop(key, None)
            self.deleted[key] = self.clock
            return
        if row["op"] != "U" or key in self.vertices:
            labels, properties = self.vertices.setdefault(key, (set(), {}))
            labels.discard(row.get("remove"))
            labels.update(row["add"].split(";") if row.get("add") else ())
            properties.pop(row.get("forget"), None)
            assign(properties, row, ("name", "score", "bio"), clears)
        if space == "P":
            self.replace(key, "HOME", ("C", row.get("home")), clears)

    def apply_edge(self, row, clears, creates):
        name, stop = row["type"], ("P", row["b"])
        edges = self.parallel(("P", row["a"]), name, stop)
        adds = row["op"] == "I"
        if adds and creates:
            self.vertices.setdefault(stop, (set(), {}))
        found = [
            edge
            for edge in ([] if adds and name not in UNIQUE else edges)
            if all(edge[1].get(part) == row.get(part) for part in IDENTITIES[name])
        ]
        if row["op"] == "D":
            gone = set(map(id, found))
            edges[:] = [edge for edge in edges if id(edge) not in gone]
            return
        if adds and not found:
            found = [[self.clock, {}]]
            edges += found
        for _, properties in found:
            assign(properties, row, ("day", "note"), clears)

    def apply(self, change):
        for name in change.order:
            for row in change.rows[name]:
                self.clock += 1
                if name == "edges":
                    self.apply_edge(row, change.clears, change.creates)
                elif name == "tags":
                    self.replace(("P", row["a"]), "TAG", ("C", row["b"]), False)
                else:
                    self.apply_vertex(name, row, change.clears)
        self.replaced.clear()
        for (start, name), stops in self.edges.items():
            for stop in list(stops):
                has_ends = start in self.vertices and stop in self.vertices
                if not has_ends or not self.parallel(start, name, stop):
                    del stops[stop]

    def files(self):
        """The files of a fresh build, and its mapping."""
        files, sources = {}, []
        for space in "PC":
            rows = [
                {"id": key[1], "labels": ";".join(labels), **properties}
                for key, (labels, properties) in self.vertices.items()
                if key[0] == space
            ]
            files[f"all_{space}"] = as_csv(["id", "labels", "name", "score", "bio"], rows)
            vertex = {"label": space, "extra_labels": [{"column": "labels"}]}
            sources.append({"file": f"all_{space}.csv", "vertices": vertex})
        for space in "PC":
            rows = [
                {"type": name, "a": start[1], "b": stop[1], **properties}
                for (start, name), stops in self.edges.items()
                for stop, edges in stops.items()
                for _, properties in edges
                if stop[0] == space
            ]
            files[f"to_{space}"] = as_csv(EDGE_COLUMNS[1:], rows)
            ends = {"from": end("P", "a", "error"), "to": end(space, "b", "error")}
            edges = {"type": {"column": "type"}, **ends}
            sources.append({"file": f"to_{space}.csv", "edges": edges})
        return {**DECLARATIONS, "sources": sources}, files


class Change:
    """Random change files. If they are `repeatable`, applying them again changes nothing."""

    def __init__(self, rng: random.Random, keys, count, deletes, repeatable=False):
        self.rng, self.keys = rng, keys
        self.clears, self.creates = rng.random() < 0.5, rng.random() < 0.3
        self.ops = ["I", "D"] if repeatable else ["I", "D", "U"]
        self.weights = [1, deletes, 0.3][: len(self.ops)]
        self.repeatable = repeatable
        self.hubs = [0, keys // 2]
        # Changes that crowd into a range of keys leave the other chunks of a large base untouched.
        self.low = rng.choice([0, 0, rng.randrange(keys)]) if deletes else 0
        self.high = keys if self.low == 0 else self.low + rng.randint(1, 20)
        counts = [count if not deletes or rng.random() < 0.75 else 0 for _ in range(4)]
        self.rows = {
            "P": [self.vertex("P") for _ in range(counts[0])],
            "C": [self.vertex("C") for _ in range(counts[1] // 2)],
            "edges": [self.edge() for _ in range(3 * counts[2])],
            "tags": [self.tag() for _ in range(counts[3])],
        }
        self.order = rng.sample(list(self.rows), 4)

    def maybe(self, *values, chance=0.6):
        return self.rng.choice(values) if self.rng.random() < chance else None

    def key(self, space, hub=0.0):
        is_hub = self.rng.random() < hub
        number = self.rng.choice(self.hubs) if is_hub else self.rng.randrange(self.low, self.high)
        return 7 * number - 20 if space == "P" else f"c{number}"

    def op(self):
        return self.rng.choices(self.ops, self.weights)[0]

    def vertex(self, space):
        return {
            "op": self.op(),
            "id": self.key(space, 0.002),
            "name": self.maybe("Ann", "Bo", f"n{self.rng.randrange(999)}"),
            "score": self.maybe(1, 2, self.rng.getrandbits(40)),
            "bio": self.maybe("x" * self.rng.randrange(1, 900), chance=0.1),
            "add": self.maybe("A", "B", "A;Z", chance=0.3),
            "remove": self.maybe("A", "B", "Never", chance=0.2),
            "forget": self.maybe("name", "bio", "nothing", chance=0.1),
            "home": self.maybe(self.key("C", 0.3)) if space == "P" else None,
        }

    def edge(self):
        op, name = self.op(), self.rng.choice(list(IDENTITIES))
        if name not in UNIQUE and op == "I" and self.repeatable or (name, op) == ("LIKES", "U"):
            op = "D"
        return {
            "op": op,
            "type": name,
            "a": self.key("P", 0.6),
            "b": self.key("P", 0.6),
            "day": self.maybe("mon", "tue", chance=0.8),
            "note": self.maybe("yes", "no", f"n{self.rng.randrange(999)}"),
        }

    def tag(self):
        return {"a": self.key("P", 0.3), "b": self.maybe(self.key("C", 0.1), chance=0.9)}

    def files(self):
        sources = {
            "P": vertex_source("P", self.clears),
            "C": vertex_source("C", self.clears),
            "edges": edge_source(self.clears, self.creates),
            "tags": TAGS,
        }
        columns = {"P": VERTEX_COLUMNS, "C": VERTEX_COLUMNS, "edges": EDGE_COLUMNS, "tags": "ab"}
        mapping = {**copy.deepcopy(DECLARATIONS), "sources": [sources[name] for name in self.order]}
        return mapping, {name: as_csv(columns[name], rows) for name, rows in self.rows.items()}
