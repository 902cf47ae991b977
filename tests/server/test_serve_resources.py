"""What the server holds of memory, and what becomes of it when its file is tampered with.

These are not for `make race`: replacing a page that other threads read is a race by design.
"""
import itertools
import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import INSTRUMENTED, Folder
from large_graph import LargeGraph
from serving import Bolt, Server, wait_until

# These take seconds, and go on reading the file, on helper threads too.
LONG = [
    "UNWIND range(1, 99999) AS i MATCH (a:B {k: 'k' + toString(12000 + i % 6000)})-[r]-(b)"
    " RETURN count(DISTINCT [properties(r), properties(b)])",
    "MATCH (a:A)--(b)--(c)-[r]-(d) RETURN max(toUpper(toString(properties(d).s))), count(r.s)",
    "MATCH (a)-[r]-(b)--(c) RETURN count(DISTINCT keys(c) + labels(b) + keys(r))",
]
SHORT = [
    "MATCH (a)-[r]->(b) WHERE a.n % 7 = 0 RETURN a, r, b",
    "MATCH (a) RETURN toUpper(a.s), a.k, a.e, a.m ORDER BY a.f",
    "MATCH (a:A) WHERE a.i > 100 AND a.j = 3 AND a.s >= 'a' RETURN key(a), a.t",
    "MATCH (a:A)--(b)--(c:C) WHERE a.n < 200 RETURN c.k, count(*)",
]
DAMAGED = "Neo.DatabaseError.General.StorageDamageDetected"


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    """Two stores with the same tables, the smaller first."""
    folder = Folder(tmp_path_factory.mktemp("stores"))
    built = []
    for seed in [1, 2]:
        LargeGraph(seed).build(folder)
        built.append(folder.read("store.gk"))
    return sorted(built, key=len)


def outcome(server, text):
    body = server.query(text).body
    return body["errors"][0]["code"] if "errors" in body else body["data"]["values"]


@pytest.mark.parametrize(
    "script", ["cp tiny store.gk", "cp larger store.gk", "truncate -s 9000 store.gk", ">store.gk"]
)
def test_writing_over_the_file_fails_the_queries_that_run(ports, stores, script):
    ports.write("tiny", ports.read("store.gk"))
    ports.write("larger", stores[1] + bytes(9000))
    ports.write("store.gk", stores[0])
    with Server(ports) as server:
        clients = [Bolt(server) for _ in LONG]
        for client, text in zip(clients, LONG):
            client.start(f"UNWIND range(1, 999) AS turn {text}")
        ports.shell(script)
        for client in clients:
            assert client.reply() == "FAILURE" and DAMAGED.encode() in client.last
        assert outcome(server, "RETURN 1") == DAMAGED
        ports.shell("mv tiny store.gk")
        assert server.signal(signal.SIGHUP) == "reloaded\n"
        assert outcome(server, "MATCH (s:Ship {id: 1}) RETURN s.name") == [["Fulmar"]]


def test_a_deleted_file_is_still_served(server, ports):
    ports.shell("rm store.gk")
    assert server.signal(signal.SIGHUP).startswith("not reloaded")
    assert outcome(server, "MATCH (s:Ship {id: 1}) RETURN s.name") == [["Fulmar"]]


def test_an_answer_is_right_or_is_a_failure(folder, stores):
    path = folder.write("store.gk", stores[0])
    turns = int(os.environ.get("OVERWRITES", 12))
    ways = itertools.cycle([("wb", b""), ("wb", stores[1]), ("r+b", stores[1])])
    with Server(folder) as server, ThreadPoolExecutor(len(SHORT)) as pool:
        right = [outcome(server, text) for text in SHORT]
        for turn, (mode, content) in zip(range(turns), ways):
            answers = [pool.submit(outcome, server, text) for text in SHORT]
            time.sleep(turn % 11 / 500)
            with open(path, mode) as file:
                file.write(content)
            assert all(each.result() in (rows, DAMAGED) for each, rows in zip(answers, right))
            folder.write("next.gk", stores[0]).rename(path)
            assert server.signal(signal.SIGHUP) == "reloaded\n"


def test_reloads_while_the_file_is_being_written(folder, stores):
    path = folder.write("store.gk", stores[0])

    def overwrite():
        for content in stores * 300:
            path.write_bytes(content)
            time.sleep(0.0005)

    with Server(folder) as server, ThreadPoolExecutor(1) as pool:
        writer = pool.submit(overwrite)
        while not writer.done():
            assert "reloaded" in server.signal(signal.SIGHUP)
        assert server.signal(signal.SIGHUP) == "reloaded\n"
        assert outcome(server, "MATCH (n) RETURN count(n.n)") == [[21000]]


def test_a_reload_waits_for_a_writer(folder, stores):
    path = folder.write("store.gk", stores[0])
    with Server(folder) as server:
        with path.open("wb") as file:
            server.process.send_signal(signal.SIGHUP)
            time.sleep(0.05)
            file.write(stores[1])
        assert server.process.stderr.readline() == "reloaded\n"


def resident(server, field):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) >> 10


@pytest.mark.skipif(INSTRUMENTED, reason="a sanitizer has an allocator of its own")
def test_idle_connections_give_their_memory_back(ports):
    with Server(ports, "--total-memory=128M") as server:
        clients = [Bolt(server) for _ in range(16)]
        text = "UNWIND range(1, 100000) AS n WITH collect([n, 'a' + n]) AS all"
        text += " UNWIND all AS pair RETURN pair ORDER BY pair[1]"
        for client in clients:
            assert client.ask(Bolt.RUN, text, {}, {}) == "SUCCESS"
            client.send(Bolt.PULL, {"n": 2000})
            assert len(list(iter(client.reply, "SUCCESS"))) == 2000
            assert client.ask(Bolt.DISCARD, {"n": -1}) == "SUCCESS"
        assert resident(server, "VmHWM") < 128 and resident(server, "RssAnon") < 32
        wait_until(lambda: server.metric("memory_bytes") < 1 << 20)
