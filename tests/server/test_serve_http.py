"""The HTTP API, and what keeps others out of it."""
import socket
import ssl
import time

import pytest

from harness import says
from serving import RUNAWAY, Server, receive, wait_until

pytestmark = pytest.mark.threads

QUERY = "/db/neo4j/query/v2"


def message(answer, status):
    assert answer.status == status, answer.body
    return answer.body["errors"][0]["message"]


def test_the_shape_of_an_answer(server):
    answer = server.query(
        "MATCH p = (:Ship {id: $id})-->() RETURN p, [point({x: 1, y: 2.5})] AS at", id=1
    )
    (ship, edge, port), at = answer.body["data"]["values"][0]
    assert (answer.status, answer.body["data"]["fields"], at) == (
        202,
        ["p", "at"],
        ["SRID=7203;POINT (1.0 2.5)"],
    )
    assert (ship["labels"], ship["properties"]["launched"]) == (["Ship", "Ferry"], "1998-04-17")
    assert edge == {
        "elementId": edge["elementId"],
        "startNodeElementId": ship["elementId"],
        "endNodeElementId": port["elementId"],
        "type": "BASED_AT",
        "properties": {},
    }
    for most, values, truncated in [(1, [[1]], True), (2, [[1], [2]], None)]:
        body = server.ask(QUERY, {"statement": "UNWIND [1, 2] AS n RETURN n", "maxRows": most}).body
        assert (body["data"]["values"], body.get("truncated")) == (values, truncated)
    assert server.query("RETURN $p", **{"p": 1, "p\0": 2}).body["data"]["values"] == [[1]]
    says(server.query("MATCH (n:Shop) RETURN n").body["notifications"][0]["description"], "Shop")


def test_a_vertex_and_its_neighbours_by_pages(server, ports):
    vertex = server.ask("/vertex?label=Island&key=Great+Holm").body["vertex"]
    assert vertex["properties"] == {"name": "Great Holm"}
    assert server.ask(f"/vertex?id={vertex['elementId']}").body["vertex"] == vertex
    path, listed, offset = "/neighbours?label=Port&key=Ardvey", [], 0
    while offset is not None:
        page = server.ask(f"{path}&limit=2&offset={offset}").body
        listed, offset = listed + page["neighbours"], page["next"]
    expected = ports.query("MATCH (:Port {name: 'Ardvey'})-[r]-(v) RETURN elementId(r), v.name")
    assert [
        [each["edge"]["elementId"], each["vertex"]["properties"]["name"]] for each in listed
    ] == expected
    assert page["total"] == len(expected) > 4
    assert server.ask(f"{path}&direction=in&type=BASED_AT&limit=0").body["total"] == 2
    assert server.ask("/schema").body["digest"] == page["digest"] == ports.info()["digest"]


def test_rows_as_a_file(server):
    rows = {"statement": "UNWIND ['=1', 'a,b', null] AS x RETURN x, 1.0 AS y"}
    answer = server.ask(QUERY, rows, Accept="text/csv")
    assert answer.body == "x,y\n'=1,1.0\n\"a,b\",1.0\n,1.0\n"
    assert answer.headers["Graphkiln-Guarded-Values"] == "1"
    answer = server.ask(QUERY, {"statement": "RETURN '=1' AS x"}, Accept="application/x-ndjson")
    assert answer.body == {"x": "=1"} and "Graphkiln-Guarded-Values" not in answer.headers
    for body, words in [
        ({**rows, "maxRows": 1}, "use LIMIT"),
        ({"statement": "UNWIND range(99999, 0, -1) AS n RETURN '=', 1 / n"}, "divided by zero"),
        ({"statement": "EXPLAIN RETURN 1"}, "plan"),
    ]:
        answer = server.ask(QUERY, body, Accept="text/csv")
        assert answer.status == 400 and words in answer.body["errors"][0]["message"]


def test_a_file_stays_within_the_memory(ports):
    with Server(ports, "--memory=8M", "--max-message=64K") as server:
        rows = {"statement": "UNWIND range(1, 9000000000) AS n RETURN n"}
        answer = server.ask(QUERY, rows, Accept="text/csv")
        assert answer.status == 400 and "memory" in answer.body["errors"][0]["message"]


def test_wrong_requests(server):
    for status, words, arguments, options in [
        (400, "line 1, column 7", [QUERY, {"statement": "RETURN"}], {}),
        (400, "build --base", [QUERY, {"statement": "CREATE ()"}], {}),
        (
            400,
            "divided by zero",
            [QUERY, {"statement": "UNWIND range(99999, 0, -1) AS n RETURN 1 / n"}],
            {},
        ),
        (400, "needs the form", [QUERY, {"query": "RETURN 1"}], {}),
        (400, "not JSON", [QUERY, "{"], {}),
        (400, "not UTF-8", [QUERY, b"\xff"], {}),
        (400, "200 deep", [QUERY, "[" * 9999], {}),
        (415, "Content-Type", [QUERY, "{}"], {"Content_Type": "text/plain"}),
        (406, "up to v1.1", [QUERY, "{}"], {"Accept": "application/vnd.neo4j.query.v9.0"}),
        (403, "impersonate", [QUERY, {"statement": "RETURN 1", "impersonatedUser": "ada"}], {}),
        (405, "POST", [QUERY], {}),
        (404, "nothing here", ["/db/a/b/query/v2"], {}),
        (404, 'key "Nowhere"', ["/vertex?label=Port&key=Nowhere"], {}),
        (404, "no vertex 999", ["/neighbours?id=999"], {}),
        (400, "not an int", ["/vertex?label=Ship&key=x"], {}),
        (400, "name a vertex", ["/vertex"], {}),
        (400, '"limit"', ["/neighbours?id=0&limit=-1"], {}),
        (400, '"key"', ["/vertex?label=Port&key=Ardvey%00"], {}),
        (409, "another store", ["/vertex?id=0&digest=0"], {}),
    ]:
        says(message(server.ask(*arguments, **options), status), words)


def test_a_failure_has_the_code_that_neo4j_gives_it(server):
    for text, code in {
        "RETURN nothing": "SyntaxError",
        "RETURN $lost": "ParameterMissing",
        "RETURN 1 % 0": "ArithmeticError",
        "RETURN 9223372036854775807 + 1": "ArithmeticError",
        "UNWIND [9223372036854775807, 1] AS n RETURN sum(n)": "ArithmeticError",
        "UNWIND [1, 'divided by zero'] AS n RETURN 1 / n": "TypeError",
    }.items():
        assert server.query(text).body["errors"][0]["code"] == f"Neo.ClientError.Statement.{code}"


def test_only_the_page_and_health_are_open(server):
    for path in ["/schema", "/metrics", "/vertex?id=0", "/neighbours?id=0"]:
        assert server.ask(path, Authorization="").status == 401
    answer = server.ask(QUERY, {"statement": "RETURN 1"}, password="sésam")
    assert (answer.status, answer.headers["WWW-Authenticate"][:5]) == (401, "Basic")
    assert server.ask("/health", Authorization="").body == {"status": "ok"}
    says(server.ask("/", Authorization="").headers["Content-Security-Policy"], "default-src 'none'")
    assert server.metric('refusals_total{reason="password"}') == 5


def test_host_and_origin(ports):
    with Server(ports, "--allow-host=graph.example") as server:
        own = f"127.0.0.1:{server.http}"
        for status, headers in [
            (200, {"Host": "LOCALHOST:1"}),
            (200, {"Host": "[::1]:1"}),
            (200, {"Host": "graph.example"}),
            (200, {"Origin": f"http://{own}"}),
            (200, {"Origin": "https://graph.example"}),
            (403, {"Host": "localhost.other.example"}),
            (403, {"Host": "other.example", "Origin": "http://other.example"}),
            (403, {"Origin": "http://127.0.0.1:1"}),
            (403, {"Origin": "null"}),
        ]:
            assert server.ask("/schema", **headers).status == status, headers


def test_tls(ports, certificate):
    with Server(
        ports, *certificate, tls=ssl.create_default_context(cafile=ports.path / "cert.pem")
    ) as server:
        assert server.link.startswith("https://") and server.query("RETURN 1").status == 202
        assert server.ask("/health", Host="ferries.example").status == 200


def test_limits(ports):
    flags = ["--max-message=10K", "--timeout=0.2", "--memory=8M"]
    with Server(ports, *flags) as server:
        says(message(server.query(RUNAWAY), 400), "limit of 0.2 s")
        says(message(server.query("RETURN range(1, 999999)"), 400), "limit of 8 MiB")
        says(
            message(server.query("UNWIND range(1, 9999) AS n RETURN $a", a="x" * 9000), 400),
            "its answer needs more",
        )
        for body in ["x" * 20000, iter([b"x" * 20000])]:
            says(message(server.ask(QUERY, body), 413), "--max-message")
        assert server.ask(QUERY, "", Content_Length=str(1 << 40)).status == 413
    with Server(ports, "--total-memory=8M") as server:
        for body in ["[" + "1," * 999999 + "1]", " " * (9 << 20)]:
            says(message(server.ask(QUERY, body), 503), "--total-memory")
    with Server(ports, "--total-memory=8M", "--max-connections=2", "--idle-timeout=2") as server:
        says(message(server.query("RETURN range(1, 999999)"), 503), "--total-memory")
        # Until the earlier connections are seen to be closed, this one may be refused.
        wait_until(lambda: 'connections{protocol="http"} 1\n' in server.ask("/metrics").body)
        idle = [socket.create_connection(("127.0.0.1", server.http)) for _ in range(2)]
        says(message(server.ask("/health"), 503), "limit of 2 connections")
        assert [each.recv(1) for each in idle] == [b"", b""]


def test_a_stranger_cannot_send_a_body_for_ever(ports):
    with Server(ports, "--idle-timeout=1") as server, pytest.raises(ConnectionError):
        server.ask(QUERY, (time.sleep(0.2) or b"x" for _ in range(100)), Authorization="")


@pytest.mark.parametrize(
    "start",
    [
        b"GET /health HTTP/1.1\r\nX: ",
        b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /health HTTP/1.1\r\nX: ",
        b"GET /health HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX: ",
    ],
    ids=["head", "second head", "trailer"],
)
def test_a_request_cannot_be_sent_for_ever(ports, start):
    with Server(ports, "--idle-timeout=0.2") as server:
        with socket.create_connection(("127.0.0.1", server.http)) as slow:
            slow.sendall(start)
            with pytest.raises(ConnectionError):
                wait_until(lambda: slow.sendall(b"x"))


def test_a_query_may_take_longer_than_its_request_may(ports):
    with Server(ports, "--idle-timeout=1", "--timeout=1.2") as server:
        says(message(server.query(RUNAWAY), 400), "limit of 1.2 s")


def test_a_query_ends_when_its_client_goes(server):
    before = server.metric("memory_bytes")
    runaway = server.send(QUERY, {"statement": RUNAWAY})
    assert receive(server.send(QUERY, {"statement": "RETURN 1"})).status == 202
    wait_until(lambda: server.metric("memory_bytes") > before + 1000)
    runaway.close()
    wait_until(lambda: server.metric('queries_total{protocol="http",outcome="failed"}') == 1)
    assert server.metric("query_seconds_count") == 2 and server.metric("query_seconds_sum") < 20
