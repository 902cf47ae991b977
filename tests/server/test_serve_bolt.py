"""Bolt, through Neo4j's driver and byte by byte."""
import os
import socket
import subprocess

import pytest

from harness import ROOT, says
from serving import PASSWORD, RUNAWAY, Bolt, Server, Struct, wait_until

pytestmark = pytest.mark.threads


def use_driver(url, **environment):
    done = subprocess.run(
        ["node", ROOT / "tests/drivers/driver.js", url, PASSWORD],
        env={**os.environ, "NODE_PATH": str(ROOT / "build/drivers/node_modules"), **environment},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.stdout == "done\n", done.stderr[:3000]


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_the_javascript_driver(server, scheme):
    use_driver(f"{scheme}://127.0.0.1:{server.bolt}")


def test_the_same_under_tls(ports, certificate):
    with Server(ports, *certificate) as server:
        use_driver(
            f"neo4j+s://localhost:{server.bolt}", NODE_EXTRA_CA_CERTS=str(ports.path / "cert.pem")
        )
        assert Bolt(server, log_on=False).version[:2] != b"\0\0"


@pytest.mark.parametrize(
    "offer, version",
    [(b"\0\0\1\xff\0\x08\x08\5", b"\4\5"), (b"\0\0\5\5\0\0\2\5", b"\2\5"), (b"\0\2\4\4", b"\0\0")],
)
def test_versions(server, offer, version):
    assert Bolt(server, offer, log_on=False).version == b"\0\0" + version


def test_nothing_runs_without_the_password(server):
    for offer, requests in [
        (b"\0\0\4\5", [(Bolt.HELLO, {})]),
        (b"\0\0\4\5", [(Bolt.HELLO, {}), (Bolt.RESET,)]),
        (b"\0\0\4\5", [(Bolt.HELLO, {}), (Bolt.LOGON, {"scheme": "none"}), (Bolt.RESET,)]),
        (b"\0\0\4\5", [(Bolt.HELLO, b"\xc4"), (Bolt.RESET,)]),
        (b"\0\0\0\5", [(Bolt.HELLO, {"principal": "neo4j", "credentials": PASSWORD})]),
    ]:
        client = Bolt(server, offer, log_on=False)
        for request in [*requests, (Bolt.RUN, "RETURN 1", {}, {})]:
            client.send(*request)
        assert list(iter(client.reply, None))[-1] == "FAILURE"
    client = Bolt(server, b"\0\0\0\5", log_on=False)
    assert [client.ask(Bolt.HELLO, client.token), client.ask(Bolt.BEGIN, {}, chunk=1)] == [
        "SUCCESS"
    ] * 2
    client.close()
    client = Bolt(server)
    assert [client.ask(Bolt.LOGOFF), client.ask(Bolt.BEGIN, {}), client.reply()] == [
        "SUCCESS",
        "FAILURE",
        None,
    ]


@pytest.mark.parametrize("text", [RUNAWAY, RUNAWAY.replace("count(*)", "x")])
def test_reset_interrupts(server, text):
    client = Bolt(server)
    client.start(text)
    client.send(Bolt.RUN, "RETURN 1", {}, {})
    client.send(Bolt.RESET)
    replies = [reply for reply in iter(client.reply, "SUCCESS") if reply != "RECORD"]
    assert replies in (["FAILURE", "IGNORED"], ["IGNORED", "IGNORED"])
    client.start("RETURN 7")
    assert (client.reply(), client.last, client.reply()) == (
        "RECORD",
        b"\xb1\x71\x91\x07",
        "SUCCESS",
    )


def test_a_client_that_vanishes_or_stalls_holds_up_no_one(server):
    gone, stalled, halfway = (Bolt(server) for _ in range(3))
    gone.start(RUNAWAY)
    stalled.start(RUNAWAY.replace("count(*)", "x"))
    halfway.socket.sendall(b"\0\x09\xb3")
    gone.close()
    wait_until(lambda: server.metric('queries_total{protocol="bolt",outcome="failed"}') == 1)
    assert Bolt(server).ask(Bolt.RUN, "RETURN 1", {}, {}) == "SUCCESS"
    stalled.close()
    halfway.close()
    wait_until(lambda: server.metric('connections{protocol="bolt"}') == 0)


@pytest.mark.parametrize(
    "value, words",
    [
        (b"\x91" * 5000 + b"\1", "200 deep"),
        (b"\xd6\xff\xff\xff\xff", "ends too early"),
        (b"\x81\xff", "not UTF-8"),
        (b"\xa1\1\1", "not a string"),
        (Struct(ord("D"), [1 << 40]), "outside the years"),
        (Struct(ord("i"), [0, 0, "Nowhere/Else"]), "zone is unknown"),
        (Struct(ord("d"), [0, -1]), "a time is out of range"),
        (Struct(ord("E"), [0, 0, (1 << 63) - 1, 10**9]), "a duration is out of range"),
        (Struct(ord("X"), [7203, 1, 2]), "has the wrong type"),
        (Struct(ord("N"), [1]), "cannot be a parameter"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_parameter_fails_only_its_query(server, value, words):
    client = Bolt(server)
    assert client.ask(Bolt.RUN, "RETURN $a", {"a": value}, {}) == "FAILURE"
    says(client.last.decode(errors="replace"), words)
    assert [client.ask(Bolt.PULL, {"n": 1}), client.ask(Bolt.RESET)] == ["IGNORED", "SUCCESS"]


def test_wrong_requests(server):
    client = Bolt(server)
    for before, request, words in [
        ([], (Bolt.BEGIN, {"imp_user": "ada"}), b"none to impersonate"),
        ([], (Bolt.BEGIN, {"db": "x" * 64}), b"only 63 bytes"),
        ([(Bolt.BEGIN, {})], (Bolt.PULL, {"n": 1}), b"needs an open result"),
        ([(Bolt.RUN, "RETURN 1", {}, {})], (Bolt.DISCARD, {"n": 0}), b"-1 or above 0"),
    ]:
        assert [client.ask(*each) for each in before] == ["SUCCESS"] * len(before)
        assert client.ask(*request) == "FAILURE" and words in client.last
        assert client.ask(Bolt.RESET) == "SUCCESS"
    with socket.create_connection(("127.0.0.1", server.bolt)) as browser:
        browser.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert browser.makefile("rb").read().endswith(b"for Bolt, alone or in a WebSocket\n")


def test_a_request_that_needs_too_much_memory(ports):
    with Server(ports, "--total-memory=8M") as server:
        for value, then in [
            (b"\xd6\0\x10\0\0" + b"\1" * (1 << 20), "SUCCESS"),
            ("x" * (9 << 20), None),
        ]:
            client = Bolt(server)
            assert client.ask(Bolt.RUN, "RETURN $a", {"a": value}, {}) == "FAILURE"
            assert b"--total-memory" in client.last
            assert (client.ask(Bolt.RESET) if then else client.reply()) == then


def test_limits(ports):
    with Server(ports, "--max-message=100K", "--max-connections=2") as server:
        first, second, third = Bolt(server), Bolt(server), Bolt(server, log_on=False)
        assert (third.ask(Bolt.HELLO, {}), b"limit of 2 connections" in third.last) == (
            "FAILURE",
            True,
        )
        assert first.ask(Bolt.RUN, "RETURN $a", {"a": "x" * 200000}, {}) == "FAILURE"
        assert b"--max-message" in first.last and first.reply() is None
        first.close()
        stranger = Bolt(server, log_on=False)
        assert stranger.ask(Bolt.HELLO, {"a": "x" * 70000}) == "FAILURE"
        assert b"before the log-on a message may have only 65536 bytes" in stranger.last
        second.ask(Bolt.BEGIN, {})
        assert [second.ask(Bolt.RUN, "RETURN 1", {}, {}) for _ in range(101)][99:] == [
            "SUCCESS",
            "FAILURE",
        ]
    with Server(ports, "--idle-timeout=1") as server:
        assert Bolt(server).reply() is None
