"""Runs the C tests of the library, and the examples from its guide."""

import os
import subprocess

import pytest

from harness import BUILD, ROOT
from injection import injecting


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "tests/unit").glob("*.c")))
@pytest.mark.threads
def test_unit(folder, name):
    done = subprocess.run(
        [BUILD / "tests/unit" / name], cwd=folder.path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_examples(folder):
    examples = BUILD / "docs/examples"
    assert folder.shell(f"{examples}/insert store.gk && {examples}/read store.gk").stdout == "Bo\n"
    assert folder.shell(f"{examples}/query store.gk").stdout == "Bo\n"
    assert folder.graph().edges == [(0, "KNOWS", 1, {"since": 2019})]
    assert folder.shell(f"{examples}/columns store.gk").stdout == "2019\n"
    folder.shell(f"{examples}/batches batches.gk")
    assert folder.info("batches.gk")["digest"] == folder.info()["digest"]


def fail_each_allocation(folder, example, is_right):
    """An example must say that memory ran out, unless it gives the right result all the same."""

    def run(**settings):
        command = [BUILD / "docs/examples" / example, "store.gk"]
        environment = {**os.environ, **injecting(kind="alloc", **settings)}
        return subprocess.run(command, cwd=folder.path, env=environment, capture_output=True)

    assert is_right(run(at=0, count="count"))
    failures = 0
    for number in range(1, int(folder.read("count")) + 1):
        done = run(at=number)
        if done.returncode or not is_right(done):
            assert done.returncode == 1 and b"memory" in done.stderr, f"{number}: {done.stderr}"
            failures += 1
    assert failures > 0


def test_each_allocation_for_a_batch_may_fail(folder):
    def is_right(_):
        store = folder.read("store.gk")
        (folder.path / "store.gk").unlink()
        return store == folder.read("whole.gk")

    folder.shell(f"{BUILD}/docs/examples/batches whole.gk")
    fail_each_allocation(folder, "batches", is_right)


def test_each_allocation_for_a_stream_may_fail(folder):
    folder.shell(f"{BUILD}/docs/examples/insert store.gk")
    fail_each_allocation(folder, "columns", lambda done: done.stdout == b"2019\n")
