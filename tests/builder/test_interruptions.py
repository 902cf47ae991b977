"""Builds that are killed, that race each other, or whose input changes under them."""

import os
import random
import signal
import subprocess
import time

import pytest

from harness import says

MAPPING = """
    labels: {V: {key: id}}
    sources:
      - name: v
        file: v.csv
        vertices: [{role: v, label: V}]
        edges: [{type: E, from: v, to: {label: V, key: to}}]
      - {name: gate, file: gate.csv, vertices: [{label: V}]}
"""
BUILDING = ["build", "mapping.yaml", "-o", "store.gk", "--memory=16M"]


def rows(count):
    return "id,to\n" + "".join(f"v{i},v{i * 7 % count}\n" for i in range(count))


@pytest.fixture
def scene(folder):
    folder.build(MAPPING, v=rows(10), gate="id\n")
    folder.old = folder.read("store.gk")
    folder.write("v.csv", rows(30000))
    start = time.monotonic()
    folder.run(*BUILDING, "--force")
    folder.seconds = time.monotonic() - start
    folder.new = folder.read("store.gk")
    folder.write("store.gk", folder.old)
    return folder


def start_waiting(folder, *arguments):
    """A build that has found its files, and goes on when its stdin is closed."""
    process = folder.start(*BUILDING, "--bind=gate=-", *arguments)
    assert process.stderr.readline() == "receiving input\n"
    return process


@pytest.mark.parametrize(
    "number, times", [(signal.SIGKILL, 100), (signal.SIGINT, 15), (signal.SIGTERM, 15)]
)
def test_a_signal_at_any_moment_leaves_the_old_store_or_the_new(scene, number, times):
    rng, names, cut_short = random.Random(number), set(scene.names()), 0
    for turn in range(times):
        with scene.start(*BUILDING, "--force") as process:
            began = time.monotonic()
            try:
                process.wait(rng.uniform(0, 1.1 * scene.seconds))
                scene.seconds = time.monotonic() - began  # the machine has become less busy
            except subprocess.TimeoutExpired:
                process.send_signal(number)
            process.communicate()
        assert process.returncode in (0, -number)
        stored = scene.read("store.gk")
        assert stored == scene.new or (stored == scene.old and process.returncode)
        cut_short += stored == scene.old
        for name in set(scene.names()) - names:  # between the two calls that replace a file
            assert number == signal.SIGKILL and scene.read(name) == scene.new
        if turn % 5 == 0:
            scene.run(*BUILDING, "--force")
            assert scene.read("store.gk") == scene.new
        scene.write("store.gk", scene.old)
    assert cut_short


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_two_builds_to_one_path(scene, force):
    scene.shell("rm store.gk")
    scene.write("small.csv", rows(10))
    names = scene.names()
    with (
        start_waiting(scene, *force) as one,
        start_waiting(scene, *force, "--bind=v=small.csv") as other,
    ):
        for process in (one, other):
            process.stdin.write("id\n")
            process.stdin.close()
        said = one.stderr.read() + other.stderr.read()
    assert sorted([one.returncode, other.returncode]) == [0, 0 if force else 1]
    assert force or "already exists" in said
    assert scene.read("store.gk") in [
        store
        for store, process in [(scene.new, one), (scene.old, other)]
        if process.returncode == 0
    ]
    assert scene.names() == sorted([*names, "store.gk"])


CHANGES = {
    "shrinks": "truncate -s 5000 {}",
    "grows": "echo x,x >> {}",
    "is written to": "printf w | dd of={} bs=1 seek=9000 conv=notrunc; touch -d '1 second' {}",
}


@pytest.mark.parametrize("change", [*CHANGES.values(), "cp v.csv w; mv w v.csv"])
def test_an_input_that_changes_fails_the_build(scene, change):
    names = scene.names()
    with start_waiting(scene, "--force") as process:
        scene.shell(change.replace("{}", "v.csv"))
        says(process.communicate("id\n")[1], "v.csv changed while it was being read")
    assert (process.returncode, scene.read("store.gk"), scene.names()) == (1, scene.old, names)


@pytest.mark.parametrize("change", CHANGES.values())
def test_a_base_that_changes_fails_the_build(scene, change):
    scene.write("base.gk", scene.new)
    with start_waiting(scene, "--force", "--base=base.gk") as process:
        scene.shell(change.replace("{}", "base.gk"))
        said = process.communicate("id\n")[1]
    assert process.returncode == 1 and ("while it was being read" in said or "damaged" in said)
    assert scene.read("store.gk") == scene.old
    assert not [name for name in os.listdir(scene.path) if name.startswith(".")]
