"""Each shape of key gets the encoding that suits it, and is found by equality and by range."""

import bisect
import json
import random

import pytest

from format_reader import Store
from harness import json_lines

DOMAINS = ["example.org"] * 4 + ["mail.example.com"] * 3 + ["a-very-long-name.of-a.faculty.example"]


def letters(rng, most):
    return "".join(rng.choices("ab\0é", k=rng.randint(1, most)))


# Each shape: what makes a key, and the encodings that it must and must not get.
SHAPES = {
    "dense": (lambda rng, n: n - 700, "keys as numbers", "keys as strings"),
    "whole range": (lambda rng, n: rng.getrandbits(64) - 2**63, "width 64", "keys as strings"),
    "bursts": (lambda rng, n: (n // 50 << 57) - 2**63 + n, "width 64", "keys as strings"),
    "eight bytes": (lambda rng, n: f"{rng.getrandbits(32):08x}", "keys as numbers", "restarts"),
    "short": (lambda rng, n: letters(rng, 9), "restarts", "keys as numbers"),
    "hashes": (lambda rng, n: f"{rng.getrandbits(128):032x}", "restarts", "endings"),
    "mail": (
        lambda rng, n: f"{letters(rng, 8)}@{rng.choice(DOMAINS)}",
        "endings",
        "keys as numbers",
    ),
    "nested": (lambda rng, n: "a" * (1 + n % 90) + "b" * (n // 90), "endings", "keys as numbers"),
    "urls": (
        lambda rng, n: f"https://example.org/{'x' * 300}/{rng.getrandbits(600):x}/index.html",
        "several blocks of keys",
        "keys as numbers",
    ),
}


def neighbours_of(key):
    if isinstance(key, int):
        return [max(key - 1, -(2**63)), key, min(key + 1, 2**63 - 1)]
    return [key[:-1], key[:3], key, key + "\0", key + "z"]


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_of_key(folder, name):
    rng, (make, wanted, unwanted) = random.Random(name), SHAPES[name]
    keys = sorted({make(rng, n) for n in range(1500)})
    folder.write("t.jsonl", json_lines({"k": key} for key in keys))
    kind = {"key": "k", "types": {"k": "int" if isinstance(keys[0], int) else "string"}}
    mapping = {"labels": {"T": kind}, "sources": {"file": "t.jsonl", "vertices": {"label": "T"}}}
    assert [row["k"] for row in folder.build(mapping).rows] == keys
    store = Store(folder.path / "store.gk")
    store.met.clear()
    assert [properties["k"] for _, properties in store.vertices()] == keys
    assert wanted in store.met and unwanted not in store.met

    probes = [probe for key in keys for probe in neighbours_of(key)]
    rng.shuffle(probes)
    expected = []
    for probe in probes:
        at = bisect.bisect_left(keys, probe)
        least = keys[at] if at < len(keys) else None
        expected.append([at if least == probe else None, least])
    text = f"""
        UNWIND {json.dumps(probes, ensure_ascii=False)} AS probe
        OPTIONAL MATCH (same:T {{k: probe}})
        RETURN id(same), COLLECT {{ MATCH (t:T) WHERE t.k >= probe RETURN t.k LIMIT 1 }}[0]
    """
    folder.write("q.cypher", text)
    lines = folder.run("query", "store.gk", "-f", "q.cypher", "--format=jsonl").stdout.split("\n")
    assert [list(json.loads(line).values()) for line in lines[:-1]] == expected
