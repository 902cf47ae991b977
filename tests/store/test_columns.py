"""Each shape of data gets the encoding that suits it, and comes back whole however it is read."""

import datetime
import json
import math
import random
import struct

import pytest

from builder.test_model import exact
from forgery import forged, only_block, with_block
from format_reader import Store
from harness import SANITIZED, TINY, json_lines, says

WORDS = [
    "".join(random.Random(n).choices("etaoinshrdlucmfwé世", k=2 + n % 7)) for n in range(3000)
] + ["\0", "𝄞"]
ZONES = ["+01:00[Africa/Lagos]", "+09:00[Asia/Tokyo]", "-03:30", "Z"]


def sentence(rng, words):
    return " ".join(rng.choices(WORDS, k=words))


def single(rng):
    return struct.unpack("f", struct.pack("f", rng.gauss(0, 1)))[0]


def clock(rng):
    moment = datetime.datetime(2000, 1, 1) + datetime.timedelta(seconds=rng.randrange(10**8))
    return f"{moment.isoformat()}.{rng.randrange(1, 1000):03}"


def sometimes(share, make):
    return lambda rng, row: make(rng, row) if rng.random() < share else None


def wide(rng, row):
    return rng.getrandbits(40)


def odd_float(rng, row):
    odd = [math.pi, -0.0, 1e300, "NaN", "-Infinity"]
    return rng.choice(odd) if row % 50 == 0 else rng.randrange(-(10**5), 10**5) / 100


# Each column: its type, what makes a row's value, and some of the encodings that it must get.
SHAPES = {
    "random": ("int", wide, ["integers", "no segments"]),
    "extreme": ("int", lambda rng, row: rng.getrandbits(64) - 2**63, ["integers", "width 64"]),
    "rising": ("int", lambda rng, row: row * 1000 + rng.randrange(999), ["integers", "segments"]),
    "round": ("int", lambda rng, row: rng.randrange(-9999, 9999) * 60, ["integers", "unit"]),
    "status": (
        "int",
        lambda rng, row: rng.choice([-(2**63), -1, 404, 2**63 - 1]),
        ["dictionary", "integers of entries"],
    ),
    "flag": ("bool", lambda rng, row: rng.random() < 0.5, ["integers"]),
    "day": ("date", lambda rng, row: clock(rng)[:10], ["integers"]),
    "price": ("float", lambda rng, row: rng.randrange(10**6) / 100, ["decimals"]),
    "odd": ("float", odd_float, ["decimals", "exceptions"]),
    "single": ("float", lambda rng, row: single(rng), ["singles"]),
    "double": ("float", lambda rng, row: rng.gauss(0, 1), ["doubles"]),
    "third": (
        "float",
        lambda rng, row: rng.choice([-2 / 3, -1 / 3, -0.0, 0.0, 1 / 3, "NaN"]),
        ["dictionary"],
    ),
    "title": ("string", lambda rng, row: sentence(rng, rng.randrange(9)), ["symbols", "escapes"]),
    "record": ("json", lambda rng, row: {"a": sentence(rng, 3)}, ["symbols"]),
    "url": (
        "string",
        lambda rng, row: f"https://example.org/{sentence(random.Random(row // 40), 12)}/{row}",
        ["frames", "several frames", "zstd frame"],
    ),
    "document": (
        "string",
        sometimes(0.02, lambda rng, row: sentence(rng, rng.randrange(200, 1200))),
        ["frames", "several frames", "list of rows"],
    ),
    "kind": ("string", lambda rng, row: rng.choice(["", "a", "b\0", "é"]), ["dictionary"]),
    "cycle": (
        "string",
        lambda rng, row: sentence(random.Random(row % 100), 9),
        ["dictionary", "symbols of entries"],
    ),
    "instant": ("datetime", lambda rng, row: clock(rng) + "Z", ["times", "unit"]),
    "zoned": (
        "datetime",
        lambda rng, row: clock(rng) + rng.choice(ZONES),
        ["times", "dictionary of zones"],
    ),
    "local": ("localdatetime", lambda rng, row: clock(rng), ["times"]),
    "time": ("time", lambda rng, row: clock(rng)[11:] + "+02:00", ["times"]),
    "span": ("duration", lambda rng, row: f"P1Y2M{row + 1}DT4H5M6.7S", ["frames"]),
    "embedding": (
        "float[]",
        sometimes(0.02, lambda rng, row: [single(rng) for _ in range(768)]),
        ["lists", "singles of items"],
    ),
    "ids": (
        "int[]",
        lambda rng, row: [wide(rng, row) for _ in range(rng.randrange(5))],
        ["lists", "integers of items"],
    ),
    "tags": (
        "string[]",
        lambda rng, row: rng.sample(WORDS[:40], rng.randrange(2, 6)),
        ["lists", "dictionary of items"],
    ),
    "visits": (
        "datetime[]",
        lambda rng, row: [clock(rng) + rng.choice(ZONES) for _ in range(2)],
        ["lists", "times of items"],
    ),
    "empty": ("int[]", lambda rng, row: [], ["dictionary", "lists of entries"]),
    "common": ("int", sometimes(0.4, wide), ["bitmap of rows"]),
    "rare": ("int", sometimes(0.04, wide), ["list of rows"]),
    "scarce": ("string", sometimes(0.002, lambda rng, row: "a"), ["raw payloads"]),
}


def build(folder, seed, count, names, *arguments, tuning=None):
    """Builds vertices with these columns, and returns their properties."""
    rng = random.Random(seed)
    rows = [{"id": row, **{n: SHAPES[n][1](rng, row) for n in names}} for row in range(count)]
    rows = [{name: value for name, value in row.items() if value is not None} for row in rows]
    folder.write("t.jsonl", json_lines(rows))
    mapping = {
        "labels": {"T": {"key": "id", "types": {"id": "int", **{n: SHAPES[n][0] for n in names}}}},
        "sources": {"file": "t.jsonl", "vertices": {"label": "T"}},
    }
    assert exact(folder.build(mapping, *arguments, tuning=tuning).rows) == exact(rows)
    return rows


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_gets_its_encoding(folder, name):
    rows = build(folder, name, 3000, [name])
    store = Store(folder.path / "store.gk")
    assert exact(properties for _, properties in store.vertices()) == exact(rows)
    assert store.met_in[name] >= set(SHAPES[name][2])
    assert store.digest() == folder.info()["digest"]


@pytest.mark.threads
@pytest.mark.parametrize("seed, count", enumerate([1, 33, 129, 257, 2500, 9000]))
def test_several_shapes_by_every_way_of_reading_and_building(folder, seed, count):
    names = random.Random(seed).sample(sorted(SHAPES), 5 if count > 8192 else len(SHAPES))
    rows = build(folder, seed, count, names)
    first = folder.read("store.gk")
    build(folder, seed, count, names, "--memory=8M")
    assert folder.read("store.gk") == first
    build(folder, seed, count, names, "--threads=3", tuning=TINY + ",portable=1")
    assert folder.read("store.gk") == first

    ids = random.Random(seed).choices(range(count), k=200)
    found = folder.query(f"UNWIND {ids} AS id MATCH (t:T {{id: id}}) RETURN properties(t)")
    assert exact(properties for (properties,) in found) == exact(rows[id] for id in ids)
    folder.write("base.gk", first)
    assert exact(folder.load("--base", "base.gk").rows) == exact(rows)


@pytest.mark.parametrize(
    "kind, items",
    [("bool", [False] * 140_000), ("string", [""] * 70_000), ("int", [2, 4, 6, 2**40] * 32_000)],
    ids=["too many words", "too many payloads", "nearly too many"],
)
def test_long_lists_fit_the_least_memory(folder, kind, items):
    folder.write("t.jsonl", json.dumps({"id": 1, "all": items}))
    mapping = {
        "labels": {"T": {"key": "id", "types": {"all": f"{kind}[]"}}},
        "sources": {"file": "t.jsonl", "vertices": {"label": "T"}},
    }
    folder.build(mapping)
    (folder.path / "store.gk").rename(folder.path / "base.gk")
    assert folder.load("--base", "base.gk", "--memory=8M").rows[0]["all"] == items
    assert ("lists" if kind == "int" else "frames") in stored_encodings(folder, "all")


def stored_encodings(folder, name):
    store = Store(folder.path / "store.gk")
    list(store.vertices())
    return store.met_in[name]


@pytest.mark.parametrize(
    "kind, values, old, new",
    [
        ("int", range(50, 90), b"\x64\xb2\x01\x01", b"\x66\xb2\x01\x01"),
        ("int", range(50, 90), b"\x64\xb2\x01\x01", b"\x64\xb4\x01\x01"),
        ("float", range(1, 41), struct.pack("<2d", 1, 40), struct.pack("<2d", 1, 39)),
        ("string", range(50, 90), b"\00250\00289", b"\00250\00288"),
        ("time", [f"00:00:{s:02}Z" for s in range(1, 41)], b"\2\x50\7", b"\0\x50\7"),
    ],
)
def test_verify_finds_a_wrong_least_or_greatest_value(folder, kind, values, old, new):
    mapping = {"types": {"v": kind}, "sources": {"file": "t.csv", "vertices": {"label": "T"}}}
    folder.build(mapping, t="v\n" + "".join(f"{value}\n" for value in values))
    folder.write("forged.gk", forged(folder.path / "store.gk", "vertex_columns", old, new))
    says(folder.run("verify", "forged.gk", code=1).stderr, "least or greatest value is wrong")


def test_verify_finds_a_dictionary_out_of_order(folder):
    mapping = {"sources": {"file": "t.csv", "vertices": {"label": "T"}}}
    folder.build(mapping, t="v\n" + "ant\nbee\ncat\ndog\n" * 20)
    folder.write("forged.gk", forged(folder.path / "store.gk", "vertex_columns", b"bee", b"cow"))
    says(folder.run("verify", "forged.gk", code=1).stderr, "vertex_columns table is malformed")


@pytest.mark.parametrize(
    "name", ["rising", "odd", "title", "url", "kind", "zoned", "tags", "common", "rare"]
)
def test_damage_behind_right_checksums_is_found_or_changes_no_value(folder, name):
    """The headers and indexes are at the two ends of a column, so those get most of the damage."""
    build(folder, 0, 1000, [name])
    sound, answer = folder.read("store.gk"), folder.run("export", "store.gk").stdout
    key, block = only_block(folder.path / "store.gk", "vertex_columns")
    size, rng, refused = int.from_bytes(block[-8:-4], "little"), random.Random(name), 0
    turns = 10 if SANITIZED else 40
    for _ in range(turns):
        at = rng.choice([rng.randrange(60), size - 1 - rng.randrange(60), rng.randrange(size)])
        changed = block[:at] + bytes([block[at] ^ rng.randrange(1, 256)]) + block[at + 1 :]
        folder.write("d.gk", with_block(sound, key, block, changed))
        verified = folder.run("verify", "d.gk", code=None)
        exported = folder.run("export", "d.gk", "-o", "d.jsonl", "--force", code=None)
        assert {verified.returncode, exported.returncode} <= {0, 1}, at
        assert verified.returncode or folder.read("d.jsonl").decode() == answer, at
        refused += "d.gk is damaged" in verified.stderr
    assert refused > turns / 2


@pytest.mark.parametrize("width, cells", [(60, 60), (15_000, 12)], ids=["dense", "sparse"])
def test_small_cells_fit_the_least_memory_and_rare_names_make_short_chunks(folder, width, cells):
    rng = random.Random(0)
    rows = [
        {"id": row, **{f"p{name}": "" for name in rng.sample(range(width), cells)}}
        for row in range(150_000 // cells)
    ]
    folder.write("t.jsonl", json_lines(rows))
    mapping = {
        "labels": {"T": {"key": "id", "types": {"id": "int"}}},
        "sources": {"file": "t.jsonl", "vertices": {"label": "T"}},
    }
    folder.build(mapping)
    (folder.path / "store.gk").rename(folder.path / "base.gk")
    assert folder.load("--base", "base.gk", "--memory=8M").rows == rows
    store = Store(folder.path / "store.gk")
    headers = [(chunk.varint(), chunk.varint()) for _, chunk in store.chunks("vertex_columns")]
    assert max(columns for _, columns in headers) <= min(width, 2 * 256 * cells)
    assert max(count for count, _ in headers) > 256
