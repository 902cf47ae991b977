"""Random series of change files, each against a fresh build of the state that it should leave."""
import json
import random

import pytest

from change_model import Change, Graph
from harness import TINY

TUNINGS = [None, TINY, f"{TINY},word_bits=0", f"{TINY},hash_bits=3"]
# Larger pages, so that large series spill without being slow.
SPILLING = "page=4096,keep=65536,slice=65536,max_slice=131072"


def build(folder, inputs, *flags, tuning=None):
    folder.prepare(*inputs)
    done = folder.run("build", "mapping.yaml", "--json", "--force", *flags, tuning=tuning)
    return json.loads(done.stdout)


def content(summary):
    """Which vertices and edges there are, and what the catalog has counted of them."""
    schema = summary["schema"]
    used = {
        section: {name: entry for name, entry in schema[section].items() if entry["count"]}
        for section in ("key_spaces", "labels", "edge_types")
    }
    return summary["digest"], schema["indexes"], used


def apply(folder, graph, change, before, tuning):
    graph.apply(change)
    flags = ["-o", "store.gk", *(["--base", "store.gk"] if before else [])]
    after = build(folder, change.files(), *flags, tuning=tuning)
    folder.run("verify", "store.gk")
    assert content(after) == content(build(folder, graph.files(), "-o", "fresh.gk"))
    for kind, counts in after["counts"].items():
        grown = after[kind] - (before[kind] if before else 0)
        assert counts["inserted"] - counts["deleted"] == grown
        assert counts["merged"] <= counts["read"]
    return after


def run_series(folder, rng, keys, sizes, tuning):
    graph = Graph()
    summary = apply(folder, graph, Change(rng, keys, keys, 0), None, tuning)
    if rng.random() < 0.5:
        folder.shell("mv fresh.gk store.gk")
    for size in sizes:
        repeatable = rng.random() < 0.4
        change = Change(rng, keys + 3, size, rng.choice([0.05, 0.3, 2]), repeatable)
        summary = apply(folder, graph, change, summary, tuning)
        if repeatable:
            assert apply(folder, graph, change, summary, tuning)["digest"] == summary["digest"]


@pytest.mark.parametrize("seed", range(20))
def test_small_series(folder, seed):
    for series in range(10 * seed, 10 * seed + 10):
        rng = random.Random(series)
        keys = rng.choice([3, 10, 60])
        sizes = [rng.choice([1, 4, keys]) for _ in range(rng.randint(1, 3))]
        run_series(folder, rng, keys, sizes, rng.choice(TUNINGS))


@pytest.mark.parametrize("seed", range(4))
def test_series_of_many_chunks(folder, seed):
    rng = random.Random(seed)
    sizes = rng.sample([2, 150, 12_000], 3)
    run_series(folder, rng, 20_000, sizes, SPILLING if seed % 2 else None)


@pytest.mark.threads
def test_a_change_gives_the_same_bytes_with_any_threads_and_memory(folder):
    rng = random.Random(1)
    build(folder, Change(rng, 12_000, 12_000, 0).files(), "-o", "base.gk")
    inputs = Change(rng, 12_000, 3000, 0.3).files()
    build(folder, inputs, "--base=base.gk", "-o", "one.gk", "--threads=1")
    build(folder, inputs, "--base=base.gk", "-o", "many.gk", "--threads=5", tuning=SPILLING)
    assert folder.read("one.gk") == folder.read("many.gk")
