"""What the stores in testdata/golden hold, stated apart from any version of the program."""
from harness import Edge, Vertex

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
KINDS = [["Red", "Round"], [], ["Red"]]


def small():
    """The vertices, edges and index entries of format1.gk."""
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
    """The same of format1-blocks.gk.xz."""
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
