"""What the stores in testdata/golden hold, stated apart from any version of the program.

As a program, it writes those that are listed here and do not exist yet. The others never change.
"""

import lzma
import tempfile
from pathlib import Path

from format_reader import TYPES
from harness import ROOT, Edge, Folder, Vertex, json_lines
from injection import injecting

GOLDEN = ROOT / "testdata/golden"
TEXT = 'Grüße, "世界"\n'
SCALARS = {
    "text": TEXT,
    "n": -(2**63),
    "f": 0.30000000000000004,
    "b": True,
    "date": "0001-02-03",
    "datetime": "2020-07-01T12:00:00.000000001+02:00[Europe/Oslo]",
    "time": "23:59:59-03:30",
    "localtime": "00:00:00.500",
    "localdatetime": "1960-01-02T03:04:05",
    "duration": "P1Y2M-3DT4H5M6.7S",
    "point": {"crs": "wgs-84-3d", "latitude": 60.0, "longitude": 10.5, "height": 5.0},
    "json": {"a": [1, None]},
}
LISTS = {
    **{f"{name}s": [value, value] for name, value in SCALARS.items()},
    "fs": ["NaN", "-Infinity", -0.0],
    "points": [
        {"crs": "cartesian", "x": 1.0, "y": 2.0},
        {"crs": "cartesian-3d", "x": 1.0, "y": 2.0, "z": 3.0},
        {"crs": "wgs-84", "latitude": 2.0, "longitude": 1.0},
    ],
}
THINGS = [
    {"id": "a", **SCALARS, **LISTS, "mixed": 1},
    {"id": "b", "text": "", "n": 2**63 - 1, "b": False, "ns": [], "mixed": "one"},
    {"id": "c\0d", "f": 2.5, "mixed": [1.5]},
]
TYPE_OF = dict(zip(SCALARS, TYPES.split()))
KINDS = [["Red", "Round"], [], ["Red"]]


def small():
    """The vertices, edges and index entries of mapping.yaml."""
    words = "the same words, again and again: "
    vertices = [
        *[Vertex([], {})] * 3,
        *(Vertex(["Keyless"], {"mixed": thing["mixed"]}) for thing in THINGS),
        *(
            Vertex(["Number"], {"n": i * i, "f": i / 4, "text": f"{words}{i}"})
            for i in range(1, 601)
        ),
        *(Vertex(["Parts"], key) for key in [{"f": 2.5}, {"n": 2**63 - 1, "b": False}, SCALARS]),
        *(Vertex(["Thing", "Golden", *kinds], thing) for thing, kinds in zip(THINGS, KINDS)),
    ]
    edges = [
        *(Edge(i, "DAILY", 609 + i, {} if i else {"date": "0001-02-03"}) for i in range(3)),
        *(Edge(i, "PLAIN", i, {}) for i in [3, 3, 4, 4, 5, 5]),
        *(Edge(609, "HUB", 6 + i, {}) for i in range(600)),
        *(
            Edge(609 + i, "ONCE", 608 - i, {**thing, "kinds": kinds} if kinds else thing)
            for i, (thing, kinds) in enumerate(zip(THINGS, KINDS))
        ),
    ]
    indexes = [
        [([-(2**63), "0001-02-03"], 609), ([2**63 - 1, None], 610)],
        [([""], 610), ([TEXT], 609)],
    ]
    return vertices, edges, indexes


def large():
    """The same of blocks.yaml."""
    first, most = 3200, 2**63 - 1
    long = [{"text": f"{1000 + n}\0{'abcdefghij' * 210}", "n": n} for n in range(first)]
    rows = [
        {
            "n": n,
            "wide": n % 2 * most,
            "fifty_six": n % 2 * (2**56 - 1),
            "whole": n % 4 - 2.0,
            "tiny": n % 2 / 1e15,
            "third": (n % 2 + 1) / 3e20,
            "pair": [n % 2, 7],
        }
        for n in range(4096)
    ]
    vertices = [Vertex(["Längd"], key) for key in long]
    vertices += [Vertex(["Row", "Každý"], row) for row in rows]
    edges = [
        Edge(first + n, "TO", first + i * 256 + n % 256, {"wide": i % 2 * most} if n < 1024 else {})
        for n in range(4096)
        for i in range(12)
    ]
    indexes = [
        [([n], n) for n in range(first)],
        sorted(([row["pair"]], first + row["n"]) for row in rows),
        sorted(([row["wide"], row["n"]], first + row["n"]) for row in rows),
    ]
    return vertices, edges, indexes


def scattered(n, limit):
    return (n + 1) ** 3 * 0x9E3779B97F4A7C15 % 2**64 * limit >> 64


def word(n):
    return "".join("etaoinsé"[scattered(n % 300 * 9 + i, 8)] for i in range(3 + n % 300 % 5))


def varied_row(n):
    row = {
        "mail": f"{n:03}.{word(n)}@{['example.org', 'post.example.com'][scattered(n, 2)]}",
        "rising": n * 60000 + scattered(n, 999) * 60,
        "price": 1 / 3 if n % 100 == 7 else scattered(n, 10**5) / 100,
        "single": (2**23 + scattered(n, 2**23)) / 2**40,
        "double": scattered(n, 2**52) / 3**20,
        "title": " ".join(word(scattered(5 * n + i, 300)) for i in range(5)) + chr(0x21 + n % 200),
        "page": f"https://example.org/{' '.join(word(n // 40 + i) for i in range(12))}/{n}",
        "kind": word(n % 3),
        "at": f"2020-01-{1 + n % 28:02}T{n % 24:02}:{scattered(n, 60):02}:00Z",
        "zoned": f"2020-01-01T{n // 60:02}:{n % 60:02}:00+09:00[Asia/Tokyo]",
        "status": [200, 404, 100000][n % 3],
        "ids": [scattered(n + i, 1000) for i in range(n % 4)],
        "common": n if scattered(n, 2) else None,
        "rare": n if n % 16 == 0 else None,
    }
    return {name: value for name, value in row.items() if value is not None}


def varied():
    """The same of a graph with the encodings of format 2 that those two lack."""
    count = 600
    vertices = [Vertex(["User", "Odd"][: 1 + n % 2], varied_row(n)) for n in range(count)]
    ends = [(n, scattered(n, count)) for n in range(count)]
    ends += [(count - 1, scattered(n, count)) for n in range(1100)]
    return vertices, [Edge(start, "TO", end, {}) for start, end in sorted(ends)], []


def write_lines(folder, name, rows):
    folder.write(name, json_lines(rows))


def write_varied(folder):
    vertices, edges, _ = varied()
    mails = [vertex.properties["mail"] for vertex in vertices]
    rows = [{**vertex.properties, "more": vertex.labels[1:]} for vertex in vertices]
    write_lines(folder, "users.jsonl", rows)
    user = {"label": "User", "extra_labels": [{"column": "more"}]}
    to = {"type": "TO", "from": {"label": "User", "key": "a"}, "to": {"label": "User", "key": "b"}}
    types = {"at": "datetime", "zoned": "datetime", "ids": "int[]"}
    mapping = {
        "labels": {"User": {"key": "mail", "types": types}},
        "sources": [{"file": "users.jsonl", "vertices": user}, {"file": "to.csv", "edges": to}],
    }
    folder.prepare(
        mapping, {"to": "a,b\n" + "".join(f"{mails[e.start]},{mails[e.end]}\n" for e in edges)}
    )


def sample(kind, n):
    """The nth value of a type."""
    text = " ".join(word(scattered(9 * n + i, 300)) for i in range(9))
    clock, day = f"{n // 60:02}:{n % 60:02}:07", f"{1900 + n}-01-02"
    zone = ["Z", "+09:00[Asia/Tokyo]", "+05:30[Asia/Kolkata]"][n % 3]
    return {
        "string": text,
        "int": n * n * 999 - 5,
        "float": n * n * 99.25,
        "bool": n % 3 == 0,
        "date": day,
        "datetime": f"2020-01-02T{clock}{zone}",
        "time": f"{clock}.500-03:30",
        "localtime": clock,
        "localdatetime": f"{day}T{clock}",
        "duration": f"P{1 + n}Y2M-3DT4H5M6.7S",
        "point": {"crs": "cartesian", "x": n / 2, "y": -1.0},
        "json": [text],
    }[kind]


def typed_rows():
    """Each type has 200 rows, with many, some and few distinct values, and the same of lists."""
    for kind in TYPES.split():
        for n in range(200):
            row = {}
            for spread, i in {"many": n, "some": n % 100, "few": n % 3}.items():
                row[f"{kind}_{spread}"] = sample(kind, i)
                row[f"{kind}s_{spread}"] = [sample(kind, j) for j in [*range(i % 9), i]]
            yield row
    yield from ({"bools_none": []} for _ in range(40))
    yield {"ints_long": [0] * (2**17 + 1), "float_lone": 2.25}


def typed():
    """The same of a graph with each type in each of its encodings, in keys and in indexes."""
    indexed = dict(sorted({**SCALARS, **LISTS}.items()))
    vertices = [
        Vertex(["Indexed"], {"id": "a", **indexed}),
        *(Vertex([f"Key_{name}"], {name: SCALARS[name]}) for name in sorted(SCALARS)),
        Vertex(["Pair"], {"json": SCALARS["json"], "text": TEXT}),
        *(Vertex(["Value"], {"row": n, **row}) for n, row in enumerate(typed_rows())),
    ]
    edges = [Edge(0, f"T{n:04}", 0, {}) for n in range(1025)] + [Edge(0, "UNSET", 0, {})]
    return vertices, edges, [[([value], 0)] for value in indexed.values()] + [[]]


def write_typed(folder):
    vertices, edges, _ = typed()
    rows = [vertex.properties for vertex in vertices if vertex.labels == ["Value"]]
    write_lines(folder, "one.jsonl", [{**vertices[0].properties, "unset": None}])
    write_lines(folder, "values.jsonl", rows)
    types = {**TYPE_OF, **{f"{name}s": f"{kind}[]" for name, kind in TYPE_OF.items()}}
    types |= {"unset": "date", "row": "int"}
    for name in {name for row in rows for name in row} - {"row"}:
        kind = name.split("_")[0]
        types[name] = kind[:-1] + "[]" if kind.endswith("s") else kind
    unique = [["text"], {"label": "Other", "properties": ["n"]}]
    keys = {**{f"Key_{name}": [name] for name in SCALARS}, "Pair": ["json", "text"]}
    ends = {end: {"label": "Indexed", "key": "id"} for end in ("from", "to")}
    mapping = {
        "types": types,
        "labels": {
            "Indexed": {"key": "id", "index": [*SCALARS, *LISTS, "unset"], "unique": unique},
            "Value": {"key": "row"},
            **{label: {"key": key} for label, key in keys.items()},
        },
        "sources": [
            {
                "file": "one.jsonl",
                "vertices": [
                    {"label": "Indexed", "except": []},
                    *({"label": label, "properties": key} for label, key in keys.items()),
                ],
                "edges": {"type": "UNSET", "properties": ["unset"], **ends},
            },
            {"file": "values.jsonl", "vertices": {"label": "Value"}},
            {"file": "types.csv", "edges": {"type": {"column": "type"}, **ends}},
        ],
    }
    folder.prepare(mapping, {"types": "id,type\n" + "".join(f"a,{e.type}\n" for e in edges[:-1])})


def empty():
    return [], [], []


def write_empty(folder):
    folder.prepare({"sources": {"file": "t.csv", "vertices": {"label": "T"}}}, {"t": "id\n"})


def mapping_of(content, folder):
    """Returns the path of a graph's mapping. Unless that is checked in, this writes the input."""
    if content in (small, large):
        return GOLDEN / ("mapping.yaml" if content is small else "blocks.yaml")
    {varied: write_varied, typed: write_typed, empty: write_empty}[content](folder)
    return folder.path / "mapping.yaml"


STORES = {
    "format1.gk": small,
    "format1-blocks.gk.xz": large,
    "format2.gk": small,
    "format2-blocks.gk.xz": large,
    "format2-varied.gk.xz": varied,
    "format2-types.gk.xz": typed,
    "format2-empty.gk.xz": empty,
    "format2-pages.gk.xz": small,  # with the largest pages that LMDB chooses
}


def golden(name):
    data = (GOLDEN / name).read_bytes()
    return lzma.decompress(data) if name.endswith(".xz") else data


def main():
    for name, content in STORES.items():
        if not (GOLDEN / name).exists():
            env = injecting(page_size=32768) if "pages" in name else None
            with tempfile.TemporaryDirectory() as path:
                folder = Folder(Path(path))
                folder.run("build", mapping_of(content, folder), "-o", "store.gk", env=env)
                data = folder.read("store.gk")
            (GOLDEN / name).write_bytes(lzma.compress(data) if name.endswith(".xz") else data)


if __name__ == "__main__":
    main()
