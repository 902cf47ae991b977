"""Random graphs as CSV files and a mapping, and what a plain model says they hold."""
import datetime
import random

INTS = [0, 1, -1, 255, 256, 2**31, -(2**31), 2**53 + 1, 2**56, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 0.1, -2.5, 1e-7, 1e300, 5e-324, 123456.789, 1 / 3]
PIECES = ["a", "b", "Z", "0", " ", ",", '"', "\n", "\r\n", "é", "ß", "日本", "😀", "\x01", "\\", ";"]
TYPES = {
    "n": "int",
    "x": "float",
    "ok": "bool",
    "day": "date",
    "at": "datetime",
    "ns": "int[]",
    "text": "string",
}
KEYS = {
    "ByInt": {"id": "int"},
    "ByText": {"name": "string"},
    "ByBoth": {"region": "string", "number": "int"},
}


class Random(random.Random):
    def text(self):
        stem = self.choice(["", "", "https://example.org/" * 3, "k" * 700])
        return stem + "".join(self.choices(PIECES, k=self.randint(1, 6))) + "."

    def value(self, kind):
        if kind == "int":
            return self.choice([self.choice(INTS), self.randint(-50, 50), self.getrandbits(40)])
        if kind == "float":
            return self.choice([self.choice(FLOATS), round(self.uniform(-9, 9), 2), self.random()])
        if kind == "bool":
            return self.random() < 0.5
        if kind == "date":
            return datetime.date.fromordinal(self.randint(1, 3652059)).isoformat()
        if kind == "datetime":
            return (
                f"{self.randint(1900, 2100)}-03-0{self.randint(1, 9)}T23:59:0{self.randint(0, 9)}"
                + self.choice(["", ".250", ".000000001"])
                + self.choice(["Z", "+05:30", "-08:00"])
            )
        if kind == "int[]":
            return [self.value("int") for _ in range(self.randint(1, 4))]
        return self.choice(["", self.text(), self.text()])

    def properties(self, density):
        return {name: self.value(kind) for name, kind in TYPES.items() if self.random() < density}


def field(value, rng):
    if value is None:
        return ""
    text = ";".join(map(str, value)) if isinstance(value, list) else str(value)
    if text == "" or any(c in text for c in ',"\r\n') or rng.random() < 0.1:
        return '"' + text.replace('"', '""') + '"'
    return text


def key_order(key):
    return [part.encode() if isinstance(part, str) else part for part in key]


def merge(into, values, on_conflict):
    for name, value in values.items():
        if on_conflict == "last" or name not in into:
            into[name] = value


class Case:
    """Has `files` and `mapping`, and the expected `vertices` (in id order) and `edges`."""

    def __init__(self, seed, size):
        self.rng = Random(seed)
        self.size = size
        self.density = self.rng.choice([0, 0.1, 0.6, 1])
        self.files = {}
        self.mapping = {"labels": {}, "edge_types": {}, "sources": []}
        self.spaces = {name: {} for name in KEYS}  # key -> (labels, properties)
        self.keys = {name: self.make_keys(name) for name in KEYS}
        for name in KEYS:
            self.add_vertices(name)
        self.raw_edges = []
        for number in range(self.rng.randint(1, 4)):
            self.add_edges(number)
        self.rng.shuffle(self.mapping["sources"])
        self.settle()

    def make_keys(self, space):
        def part(kind):
            return self.rng.text() if kind == "string" else self.rng.value(kind)

        return [
            tuple(map(part, KEYS[space].values())) for _ in range(self.rng.randint(1, self.size))
        ]

    def row_count(self):
        return self.rng.choice([0, self.size // 3, self.size, self.size])

    def write_parts(self, name, columns, rows):
        """Spreads rows over files in order, some empty, each with its own column order."""
        cuts = sorted(self.rng.randint(0, len(rows)) for _ in range(self.rng.randint(0, 2)))
        for part, (start, end) in enumerate(zip([0] + cuts, cuts + [len(rows)])):
            order = self.rng.sample(columns, len(columns))
            lines = [",".join(order)] + [
                ",".join(field(row.get(c), self.rng) for c in order) for row in rows[start:end]
            ]
            ending = self.rng.choice(["\n", "\r\n", "\r"])
            bare = start == end and self.rng.random() < 0.5 and part > 0
            self.files[f"{name}-{part}"] = (
                "" if bare else ending.join(lines) + self.rng.choice(["", ending])
            )
        return f"{name}-*.csv"

    def add_vertices(self, space):
        on_conflict = self.rng.choice(["first", "last"])
        rows = []
        for _ in range(self.row_count()):
            key = self.rng.choice(self.keys[space])
            values = self.rng.properties(self.density)
            tags = self.rng.sample(["Red", "Green", "Blue", space], self.rng.choice([0, 0, 1, 3]))
            labels, properties = self.spaces[space].setdefault(key, (set(), {}))
            labels.update(tags)
            merge(properties, values, on_conflict)
            rows.append({**dict(zip(KEYS[space], key)), **values, "tags": tags or None})
        self.mapping["labels"][space] = {
            "key": list(KEYS[space]),
            "on_conflict": on_conflict,
            "types": {**KEYS[space], **TYPES},
            "index": ["text", ["n", "day"]],
        }
        self.mapping["sources"].append(
            {
                "file": self.write_parts(space, [*KEYS[space], *TYPES, "tags"], rows),
                "vertices": [{"label": space, "extra_labels": [{"column": "tags"}]}],
            }
        )

    def pick_end(self, space):
        hub = self.rng.random() < 0.4
        return self.keys[space][0] if hub else self.rng.choice(self.keys[space])

    def add_edges(self, number):
        spaces = self.rng.choices(list(KEYS), k=2)
        missing = self.rng.choices(["skip", "create"], k=2)
        columns = [[f"{end}_{part}" for part in KEYS[s]] for end, s in zip("ab", spaces)]
        types = [f"{self.rng.choice('AMZ')}{number}{i}" for i in range(self.rng.randint(1, 3))]
        for name in types:
            self.mapping["edge_types"][name] = {
                "types": TYPES,
                "unique": self.rng.choice([False, False, True, ["ok"]]),
                "on_conflict": self.rng.choice(["first", "last"]),
            }
        rows = []
        for _ in range(2 * self.row_count()):
            keys = [self.pick_end(space) for space in spaces]
            kind, values = self.rng.choice(types), self.rng.properties(self.density)
            for space, key, policy in zip(spaces, keys, missing):
                if policy == "create":
                    self.spaces[space].setdefault(key, (set(), {}))
            self.raw_edges.append((*zip(spaces, keys), kind, values))
            rows.append(
                {**dict(zip(columns[0] + columns[1], keys[0] + keys[1])), **values, "kind": kind}
            )
        ends = [{"label": s, "key": c, "missing": m} for s, c, m in zip(spaces, columns, missing)]
        self.mapping["sources"].append(
            {
                "file": self.write_parts(
                    f"edges{number}", [*columns[0], *columns[1], *TYPES, "kind"], rows
                ),
                "edges": [{"type": {"column": "kind"}, "from": ends[0], "to": ends[1]}],
            }
        )

    def settle(self):
        ids, self.vertices = {}, []
        for space in sorted(self.spaces):
            for key in sorted(self.spaces[space], key=key_order):
                labels, properties = self.spaces[space][key]
                ids[space, key] = len(ids)
                self.vertices.append(
                    (
                        [space] + sorted(labels - {space}),
                        {**dict(zip(KEYS[space], key)), **properties},
                    )
                )
        edges = {}
        for serial, (start, end, kind, values) in enumerate(self.raw_edges):
            if start in ids and end in ids:
                rule = self.mapping["edge_types"][kind]
                identity = (
                    serial
                    if not rule["unique"]
                    else None
                    if rule["unique"] is True
                    else values.get("ok")
                )
                merge(
                    edges.setdefault((ids[start], kind, ids[end], identity), {}),
                    values,
                    rule["on_conflict"],
                )
        self.edges = [(*identity[:3], values) for identity, values in edges.items()]
