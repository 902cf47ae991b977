"""A folder holds the old export or the complete new one, and never loses another file."""
import os
import random
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import PROGRAM, SANITIZED, says
from injection import injecting

MARKER = "export-incomplete.csv"


def build(folder, name, count, *types):
    folder.write("n.csv", "id:ID\n" + "".join(f"{name}{i}\n" for i in range(count)))
    rows = (f"{name}{i},{name}{i * 7 % count},{t}\n" for i in range(count) for t in types)
    folder.write("r.csv", ":START_ID,:END_ID,:TYPE\n" + "".join(rows))
    folder.run("build", "--nodes=N=n.csv", "--relationships=r.csv", "-o", f"{name}.gk", "--force")


def files(path):
    return {str(p.relative_to(path)): p.is_file() and p.read_bytes() for p in path.rglob("*")}


class Scene:
    """The folder `work/out`, with an old export and the user's own files in it."""

    def __init__(self, folder, layout, name="neo4j", count=3):
        self.folder, self.name, self.work = folder, name, folder.path / "work"
        self.faults = {"no_exchange": 1, "no_tmpfile": 1} if layout == "no exchange" else {}
        self.own = ["out/notes.txt", *["out/sub/more.txt"] * (layout == "subfolder")]
        self.exists = layout != "absent"
        build(folder, "old", 3, "BOTH", "GONE")
        build(folder, "new", count, "BOTH", "ADDED")
        self.reset(with_export=False)
        started = time.monotonic()
        self.export("new")
        self.seconds, self.new = time.monotonic() - started, files(self.work)
        self.reset()
        self.old = files(self.work)

    def arguments(self, store):
        return ["export", f"{store}.gk", "--format", self.name, "-o", "work/out", "--force"]

    def export(self, store, code=0, **faults):
        environment = injecting(**self.faults, **faults)
        return self.folder.run(*self.arguments(store), code=code, env=environment)

    def reset(self, with_export=True):
        shutil.rmtree(self.work, ignore_errors=True)
        self.work.mkdir()
        for name in self.own * self.exists:
            self.folder.write(f"work/{name}", "mine")
        if with_export and self.exists:
            self.export("old")

    def each_fault(self, kind, **faults):
        self.export("new", kind=kind, count="count")
        for number in range(1, int(self.folder.read("count")) + 1):
            self.reset()
            yield self.export("new", code=None, kind=kind, at=number, **faults)

    def visible(self):
        return {name: data for name, data in files(self.work).items() if ".graphkiln-" not in name}


LAYOUTS = ["absent", "flat", "subfolder", "no exchange"]


@pytest.mark.parametrize("name", ["neo4j", "neptune"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_signal_at_any_moment(folder, name, number):
    scene, rng, cut_short = Scene(folder, "flat", name, 20000), random.Random(number), 0
    for _ in range(20):
        with subprocess.Popen([PROGRAM, *scene.arguments("new")], cwd=folder.path) as process:
            time.sleep(rng.uniform(0, 1.1 * scene.seconds))
            for _ in range(2):  # as timeout(1) does
                process.send_signal(number)
                time.sleep(0.0001)
        found = scene.visible() if number == signal.SIGKILL else files(scene.work)
        assert process.returncode in (0, -number)
        assert found == scene.new or (found == scene.old and process.returncode)
        cut_short += found == scene.old
        scene.reset()
    assert cut_short


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ["open", "write", "sync", "rename", "alloc"])
def test_each_call_fails(folder, layout, kind):
    if SANITIZED and kind == "alloc" and layout != next(iter(LAYOUTS)):
        pytest.skip("the layouts share nearly all their allocations")
    scene, failures = Scene(folder, layout), 0
    for done in scene.each_fault(kind):
        published = done.returncode == 0 or " is complete" in done.stderr
        assert done.returncode in (0, 1), done.stderr
        assert files(scene.work) == (scene.new if published else scene.old), done.stderr
        failures += done.returncode
    assert failures


@pytest.mark.parametrize("layout", LAYOUTS)
def test_sigterm_at_each_rename(folder, layout):
    scene = Scene(folder, layout)
    for done in scene.each_fault("rename", signal=int(signal.SIGTERM)):
        assert done.returncode == -signal.SIGTERM and files(scene.work) in (scene.old, scene.new)


@pytest.mark.parametrize("name", ["neo4j", "neptune"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_sigkill_at_each_rename_leaves_nothing_partial_that_loads(folder, layout, name):
    scene, marked = Scene(folder, layout, name), 0
    flags = "@work/out/import.args" if name == "neo4j" else "--nodes work/out/*.csv"
    for _ in scene.each_fault("rename", signal=int(signal.SIGKILL)):
        found = scene.visible()
        marked += bool(found.pop(f"out/{MARKER}", None))
        if found not in (scene.old, scene.new):
            assert (scene.work / "out" / MARKER).exists()
            assert folder.shell(f"graphkiln build {flags} --dry-run", code=None).returncode
        scene.export("new")
        assert scene.visible() == scene.new
    assert bool(marked) == (layout in ["subfolder", "no exchange"])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_exports_at_once_take_turns(folder, layout):
    scene = Scene(folder, layout, "neptune")
    scene.export("old")
    whole = [files(scene.work), scene.new]
    with ThreadPoolExecutor(4) as pool:
        for _ in range(10):
            scene.reset()
            assert [done.stderr for done in pool.map(scene.export, ["old", "new"] * 2)] == [""] * 4
            assert files(scene.work) in whole


@pytest.mark.parametrize("path", [".", "../out", "../link", "../link/"])
def test_the_current_folder_stays_the_same_folder(folder, path):
    scene = Scene(folder, "flat")
    os.symlink("out", scene.work / "link")
    exporting = f"graphkiln export ../../new.gk --format neo4j -o {path} --force"
    says(folder.shell(f"cd work/out && {exporting} && cat import.args").stdout, "ADDED")
    os.remove(scene.work / "link")
    assert files(scene.work) == scene.new


@pytest.mark.parametrize("layout", ["absent", "flat"])
def test_a_link_to_the_folder_stays_a_link(folder, layout):
    scene = Scene(folder, layout)
    os.symlink("work/out/", folder.path / "link")
    folder.run("export", "new.gk", "--format=neo4j", "-o", "link/", "--force")
    assert (folder.path / "link").is_symlink() and files(scene.work) == scene.new


def test_a_mount_point(folder):
    scene = Scene(folder, "flat")
    mounting = "unshare -m sh -c 'mount --bind work/out work/out && {}'"
    if folder.shell(mounting.format("true"), code=None).returncode:
        pytest.skip("mounting is not allowed")
    folder.shell(mounting.format(" ".join(["graphkiln", *scene.arguments("new")])))
    assert files(scene.work) == scene.new


def test_an_earlier_file_is_removed_only_with_force_and_if_unchanged(folder):
    scene = Scene(folder, "flat", "neptune")
    folder.shell("cd work/out && cp -a edges-GONE.csv edges-COPY.csv && rm vertices* edges-BOTH*")
    says(folder.run(*scene.arguments("new")[:-1], code=1).stderr, "edges-GONE.csv already exists")
    folder.shell("echo >> work/out/edges-GONE.csv")
    before = files(scene.work)
    says(folder.run(*scene.arguments("new"), "--strict", code=1).stderr, "nothing was written")
    assert files(scene.work) == before
    says(scene.export("new").stderr, '"edges-GONE.csv" is in the folder', '"edges-COPY.csv" is in')
    assert files(scene.work) == before | scene.new
