"""Builds that add to one store at the same time."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import says
from injection import injecting

MAPPING = "{labels: {V: {key: id}}, sources: {name: v, file: v.csv, vertices: {label: V}}}"
PLAIN = ["build", "mapping.yaml", "-o", "store.gk", "--force"]
IN_PLACE = [*PLAIN, "--base=store.gk"]


@pytest.fixture
def scene(folder):
    folder.build(MAPPING, v="id\nfirst\n")
    return folder


def ids(folder):
    return sorted(row["id"] for row in folder.graph().rows)


def add(folder, name, *arguments):
    folder.run(*arguments, "--bind=v=-", "--threads=1", "--quiet", input=f"id\n{name}\n".encode())


def hold_the_turn(folder):
    process = folder.start(*IN_PLACE, "--bind=v=-")
    assert process.stderr.readline() == "receiving input\n"
    return process


def test_all_succeed_and_every_row_is_stored(scene):
    os.symlink("store.gk", scene.path / "link.gk")
    os.symlink(".", scene.path / "here")
    paths = ["store.gk", "link.gk", "here/store.gk", scene.path / "store.gk"]
    names = scene.names()

    def shell(number):
        for turn in range(30):
            base, output = paths[number % 4], paths[turn % 4]
            flags = ["--base", base, "-o", output, "--force"]
            add(scene, f"{number}-{turn}", "build", "mapping.yaml", *flags)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(shell, range(8)))
    assert ids(scene) == sorted(["first", *(f"{n}-{t}" for n in range(8) for t in range(30))])
    assert scene.names() == names and (scene.path / "link.gk").is_symlink()


def test_a_build_in_place_never_undoes_a_plain_one(scene):
    with ThreadPoolExecutor(4) as pool:
        for turn in range(30):
            jobs = [pool.submit(add, scene, name, *IN_PLACE) for name in "abc"]
            add(scene, f"plain{turn}", *PLAIN)
            assert [job.result() for job in jobs] == [None] * 3
            assert set(ids(scene)) - set("abc") == {f"plain{turn}"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("building", [IN_PLACE, PLAIN])
def test_a_build_says_that_it_waits_and_can_be_stopped(scene, building, number):
    names = scene.names()
    with hold_the_turn(scene) as holder:
        with scene.start(*building) as waiter:
            assert "waiting for another build\n" in waiter.stderr
            assert ids(scene) == ["first"]  # a reader does not wait
            waiter.send_signal(number)
        holder.communicate("id\nsecond\n")
    assert (waiter.returncode, holder.returncode) == (-number, 0)
    assert (ids(scene), scene.names()) == (["first", "second"], names)


def test_the_turn_passes_on_when_its_holder_is_killed(scene):
    scene.write("v.csv", "id\nsecond\n")
    with hold_the_turn(scene) as holder, scene.start(*IN_PLACE) as waiter:
        assert waiter.stderr.readline() == "waiting for another build\n"
        holder.kill()
        waiter.communicate()
    assert (waiter.returncode, ids(scene)) == (0, ["first", "second"])


def test_a_store_that_another_program_replaces_is_not_overwritten(scene):
    scene.run("build", "mapping.yaml", "--bind=v=-", "-o", "other.gk", input=b"id\nother\n")
    with hold_the_turn(scene) as holder:
        scene.shell("mv other.gk store.gk")
        says(holder.communicate("id\nsecond\n")[1], "was replaced while this build added to it")
    assert (holder.returncode, ids(scene)) == (1, ["other"])


def test_without_locks_only_a_plain_build_succeeds(scene):
    scene.write("v.csv", "id\nsecond\n")
    says(scene.run(*IN_PLACE, env=injecting(no_locks=1), code=1).stderr, "cannot lock store.gk")
    assert ids(scene) == ["first"]
    scene.run(*PLAIN, env=injecting(no_locks=1))
    assert ids(scene) == ["second"]
