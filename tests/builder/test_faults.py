"""Each allocation and each system call of a build fails in turn.

Under `make sanitize` a leak or a stray access on the way out fails these too.
"""
import json
import os
import re

import pytest

from harness import SANITIZED, says
from injection import injecting

MAPPING = """
    labels: {P: {key: id, index: [name], types: {tags: "int[]"}, on_conflict: collect}}
    edge_types: {R: {unique: true}}
    sources:
      - file: p.csv
        let: {name: "regexReplace(name, 'e+', 'e')"}
        vertices: [{role: p, label: P}]
        edges: [{type: R, from: p, to: {label: P, key: friend}}]
      - file: e.json
        edges: [{type: S, from: {label: P, key: a}, to: {label: P, by: name}, properties: [w]}]
"""
BUILDING = [
    "build",
    "mapping.yaml",
    "--base=base.gk",
    "-o",
    "store.gk",
    "--force",
    "--quiet",
    "--max-bad-rows=all",
    "--rejects=bad",
]
SPILLING = "page=512,keep=0,buckets=2,slice=2000,max_slice=4000"
SHARES = 4
QUERY = """
    MATCH (a:P)-[:R*1..2]->(b) WHERE a.name STARTS WITH 'the' AND b.id IN ['1', '7']
    MATCH (c:P {tags: b.tags}), p = shortestPath((a)-[*]-(c))
    RETURN b{.*}, collect(DISTINCT p), [(b)--(d) | d.id] AS near ORDER BY near LIMIT 3;
    MATCH SHORTEST 2 (p = (a:P {id: '1'}) ((x)--(y:$('P')))+ (m)-->({id: '9'}) WHERE length(p) > 1)
    MATCH (m) ((v)-[r]->(w) WHERE v <> w){1,2} RETURN x, r
"""


@pytest.fixture
def scene(folder):
    rows = "".join(f'{i % 40},"the same naame {i % 40}",1;{i},{i * 7 % 41}\n' for i in range(44))
    folder.write("e.json", json.dumps([{"a": "1", "name": "the same naame 2", "w": 1.5}]))
    folder.build(MAPPING, "--max-bad-rows=all", "--rejects=bad", p="id,name,tags,friend\n" + rows)
    folder.shell("cp store.gk base.gk")
    folder.old = folder.read("store.gk")
    assert json.loads(folder.run(*BUILDING, "--json", tuning=SPILLING).stdout)["spilled"] > 0
    folder.new = folder.read("store.gk")
    return folder


def run(folder, kind, number, arguments):
    environment = injecting(kind=kind, at=number, **({} if number else {"count": "count"}))
    return folder.run(*arguments, code=None, tuning=SPILLING, env=environment)


def count_calls(folder, kind, arguments):
    assert run(folder, kind, 0, arguments).returncode in (0, 1)
    count = int(folder.read("count"))
    assert count > 0
    return count


CAUSES = {
    "alloc": "memory",
    "map": "memory",
    "open": "Too many open files",
    "lock": "cannot lock store.gk .* No locks available",
    "full": "No space left on device",
    **dict.fromkeys(["read", "write", "sync", "rename"], "Input/output error"),
}


def sweep(folder, kind, share, threads):
    """A fault may also be got over, and the store is then the same as without it."""
    arguments = [*BUILDING, f"--threads={threads}"]
    folder.write("store.gk", folder.old)
    count = count_calls(folder, kind, arguments)
    names, failures = folder.names(), 0
    for number in range(1, count + 1)[share]:
        folder.write("store.gk", folder.old)
        done = run(folder, kind, number, arguments)
        where = f"{kind} {number} of {count}: {done.stderr}"
        assert done.returncode in (0, 1) and folder.names() == names, where
        published = done.returncode == 0 or "store.gk is complete" in done.stderr
        assert folder.read("store.gk") == (folder.new if published else folder.old), where
        assert done.returncode == 0 or re.search(
            f"^graphkiln: .*{CAUSES[kind]}", done.stderr, re.M
        ), where
        failures += done.returncode
    assert failures


@pytest.mark.parametrize("share", range(SHARES))
def test_every_allocation(scene, share):
    sweep(scene, "alloc", slice(share, None, 2 * SHARES if SANITIZED else SHARES), 1)


@pytest.mark.parametrize("kind", sorted(set(CAUSES) - {"alloc"}))
def test_every_system_call(scene, kind):
    sweep(scene, kind, slice(None), 1)


@pytest.mark.parametrize("kind", ["open", "rename", "sync"])
def test_a_file_system_without_nameless_files(scene, monkeypatch, kind):
    monkeypatch.setenv("FAULT_NO_TMPFILE", "1")
    sweep(scene, kind, slice(None), 1)
    os.remove(scene.path / "store.gk")
    names = scene.names()
    assert run(scene, kind, 0, [word for word in BUILDING if word != "--force"]).returncode == 0
    assert scene.read("store.gk") == scene.new and scene.names() == sorted([*names, "store.gk"])


@pytest.mark.parametrize("kind", ["alloc", "write"])
def test_with_threads(scene, kind):
    if SANITIZED and kind == "alloc":
        pytest.skip("ASan itself stops if it has no memory as a thread starts")
    sweep(scene, kind, slice(None, None, 17), 3)


@pytest.mark.parametrize(
    "command",
    [["verify"], ["diff", "base.gk", "--json"], ["export", "--format=graphml"], ["query", QUERY]],
    ids=lambda command: command[0],
)
def test_readers_without_memory(scene, command):
    command = [command[0], "store.gk", *command[1:]]
    whole = scene.run(*command, code=None)
    assert whole.stdout
    for number in range(1, count_calls(scene, "alloc", command) + 1, 1 if QUERY in command else 3):
        done = run(scene, "alloc", number, command)
        if (done.returncode, done.stdout) != (whole.returncode, whole.stdout):
            assert done.returncode == (2 if "diff" in command else 1), f"{number}: {done.stderr}"
            says(done.stderr, "memory")


def test_suggest_without_memory(scene):
    scene.write("owns.csv", "# who\nfrom,to,type\np:1,firm:2,A\np:2,firm:2,B\n")
    scene.write("o.json", '{"rows": [{"id": 1, "by": {"id": 2}, "items": [{"p_id": 3}]}], "n": 1}')
    command = ["suggest", "p.csv", "owns.csv", "o.json", "--threads=1"]
    whole = scene.run(*command)
    for number in range(1, count_calls(scene, "alloc", command) + 1, 7 if SANITIZED else 2):
        done = run(scene, "alloc", number, command)
        if (done.returncode, done.stdout) != (0, whole.stdout):
            assert done.returncode == 1 and "memory" in done.stderr, f"{number}: {done.stderr}"
