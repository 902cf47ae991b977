"""Starting, switching to a new store, and stopping."""
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import says, table
from serving import RUNAWAY, Bolt, Server, receive, wait_until

pytestmark = pytest.mark.threads

COUNT = "MATCH (t:T) RETURN count(t.id)"


def rebuild(folder, count):
    folder.prepare(table(), {"t": "id\n" + "".join(f"{i}\n" for i in range(count))})
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--force")


def counted(server):
    return server.query(COUNT).body["data"]["values"][0][0]


def test_a_password_is_made_and_printed_with_a_link(ports):
    with Server(ports, password=None) as one, Server(ports, password=None) as other:
        assert one.link == f"http://127.0.0.1:{one.http}/#password={one.password}"
        assert one.ask("/schema").status == 200 and len(one.password) >= 20
        assert other.ask("/schema", password=one.password).status == 401


def test_refusals_to_start(ports, server, certificate):
    for code, words, flags, password in [
        (1, "--no-tls", ["--listen=0.0.0.0"], "p"),
        (1, "already in use", [f"--bolt={server.bolt}"], "p"),
        (1, "both --tls-cert and --tls-key", certificate[:1], "p"),
        (1, "in PEM", [certificate[0], "--tls-key=cert.pem"], "p"),
        (1, "cannot read none", [certificate[0], "--tls-key=none"], "p"),
        (2, "is empty", [], ""),
        (2, "above 0", ["--timeout=0"], "p"),
        (2, "both off", ["--http=off", "--bolt=off"], "p"),
    ]:
        done = ports.run(
            "serve",
            "store.gk",
            "--http=0",
            "--bolt=0",
            *flags,
            code=code,
            env={"GRAPHKILN_PASSWORD": password},
        )
        says(done.stderr, words)
    assert server.password not in server.banner


def test_reloads_fail_no_request(folder):
    rebuild(folder, 1)
    with Server(folder) as server, ThreadPoolExecutor(4) as pool:

        def watch():
            seen = [counted(server)]
            while seen[-1] < 6:
                seen.append(counted(server))
            return seen

        old = Bolt(server)
        old.ask(Bolt.BEGIN, {})
        watchers = [pool.submit(watch) for _ in range(4)]
        for count in range(2, 7):
            rebuild(folder, count)
            assert (server.signal(signal.SIGHUP), counted(server)) == ("reloaded\n", count)
        assert all(each.result() == sorted(each.result()) for each in watchers)
        old.start(COUNT)
        assert (old.reply(), old.last[-1], old.reply()) == ("RECORD", 1, "SUCCESS")
        assert server.metric("open_stores") == 2
        old.ask(Bolt.COMMIT)
        assert server.metric("open_stores") == 1


def test_a_damaged_store_is_refused(folder):
    rebuild(folder, 5000)
    with Server(folder) as server:
        rebuild(folder, 6000)
        data = folder.read("store.gk")
        for at in range(100, len(data), len(data) // 7):
            os.replace(
                folder.write("new", data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]),
                folder.path / "store.gk",
            )
            says(server.signal(signal.SIGHUP), "not reloaded", "store.gk")
            assert counted(server) == 5000


def test_a_store_that_is_written_over_is_not_read(folder):
    rebuild(folder, 5000)
    folder.shell("mv store.gk large.gk")
    rebuild(folder, 2)
    folder.shell("mv store.gk small.gk; cp large.gk store.gk")
    with Server(folder) as server:
        client = Bolt(server)
        client.ask(Bolt.BEGIN, {})
        folder.shell("cp small.gk store.gk")
        assert (
            client.ask(Bolt.RUN, COUNT, {}, {}) == "FAILURE" and server.metric("open_stores") == 1
        )
        assert (server.query(COUNT).status, server.ask("/health").status) == (500, 500)
        assert (server.signal(signal.SIGHUP), counted(server)) == ("reloaded\n", 2)


def test_a_store_is_served_for_as_long_as_its_bytes_are_the_same(folder):
    rebuild(folder, 3)
    other = folder.read("store.gk")
    rebuild(folder, 2)
    data = folder.read("store.gk")
    at = data.index(b'"key_spaces"')
    assert len(other) == len(data)
    with Server(folder) as server, open(folder.path / "store.gk", "r+b", buffering=0) as file:
        client = Bolt(server)
        client.ask(Bolt.BEGIN, {})
        folder.shell("touch -d 2001-01-01 store.gk")
        assert (counted(server), client.ask(Bolt.RUN, COUNT, {}, {})) == (2, "SUCCESS")
        client.close()
        for time, (content, status) in enumerate(
            [(data[:at] + b"'" + data[at + 1 :], 500), (data, 202), (other, 500), (data, 202)]
        ):
            os.pwrite(file.fileno(), content, 0)
            os.utime(file.fileno(), (time, time))
            assert [server.query(COUNT).status for _ in range(2)] == [status] * 2


def refuses(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_sigterm_drains(ports):
    with Server(ports) as server:
        idle, busy, slow = Bolt(server), Bolt(server), server.connect()
        busy.ask(Bolt.BEGIN, {})
        halfway = server.send("/db/neo4j/query/v2", '{"statement": ', Content_Length="25")
        slow.connect()
        assert server.ask("/health").status == 200
        server.stop()
        assert idle.reply() is None
        wait_until(lambda: refuses(server.http) and refuses(server.bolt))
        busy.start("RETURN 1")
        assert [busy.reply(), busy.reply(), busy.ask(Bolt.COMMIT), busy.reply()] == [
            "RECORD",
            "SUCCESS",
            "SUCCESS",
            None,
        ]
        halfway.send(b'"RETURN 1"}')
        assert receive(halfway).body["data"]["values"] == [[1]]


def test_draining_has_an_end(ports):
    with Server(ports, "--timeout=0.5") as server:
        client = Bolt(server)
        client.ask(Bolt.BEGIN, {})
        runaway = server.send("/db/neo4j/query/v2", {"statement": RUNAWAY})
        server.stop()
        assert client.reply() is None
        runaway.close()
