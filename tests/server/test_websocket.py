"""Bolt in a WebSocket, from the driver's browser build in Chromium, and frame by frame."""
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from browser import chromium
from harness import ROOT, says
from serving import PASSWORD, RUNAWAY, Server, wait_until

HEAD = {
    "Host": "localhost",
    "Upgrade": "WebSocket",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
    "Sec-WebSocket-Version": "13",
}
OFFER = b"\x60\x60\xb0\x17\0\0\4\5" + bytes(12)

# It gives the rows of some queries, or the code of the first failure.
SCRIPT = """
const [url, password, runaway, done] = arguments;
(async () => {
  const { default: neo4j } = await import("/neo4j-web.esm.min.js");
  const auth = neo4j.auth.basic("graphkiln", password);
  const driver = neo4j.driver(url, auth, { disableLosslessIntegers: true });
  const run = async (...request) => (await driver.session().run(...request)).records;
  const text = "é".repeat(300000);
  return [
    (await run("MATCH (s:Ship {id: 1}) RETURN s"))[0].get(0).properties.name,
    (await run("UNWIND range(1, 30000) AS n RETURN n")).length,
    (await run("RETURN $text", { text }))[0].get(0) === text,
    await run(runaway, {}, { timeout: 50 }).catch((error) => error.code),
  ];
})().then(done, (error) => done(error.code));
"""
ANSWERS = ["Fulmar", 30000, True, "Neo.ClientError.Transaction.TransactionTimedOut"]


@pytest.fixture(scope="module")
def from_a_page():
    """Runs the script in a page that another port of localhost serves."""
    files = ROOT / "build/drivers/node_modules/neo4j-driver/lib/browser"
    handler = partial(SimpleHTTPRequestHandler, directory=files)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        with chromium("ignore-certificate-errors") as browser:

            def run(url):
                browser.get(f"http://localhost:{site.server_port}/")
                return browser.execute_async_script(SCRIPT, url, PASSWORD, RUNAWAY)

            yield run
        site.shutdown()


def test_the_driver_in_a_browser(ports, certificate, from_a_page):
    for scheme, flags in [("bolt", []), ("neo4j+s", certificate)]:
        with Server(ports, "--allow-host=localhost", *flags) as server:
            assert from_a_page(f"{scheme}://localhost:{server.bolt}") == ANSWERS
    with Server(ports) as server:
        assert from_a_page(f"bolt://localhost:{server.bolt}") == "ServiceUnavailable"
        assert server.metric('refusals_total{reason="host"}') == 1


def upgrade(server, more="", **fields):
    """Gives the connection as a file, and the head of the response."""
    lines = "".join(f"{name}: {value}\r\n" for name, value in (HEAD | fields).items() if value)
    with socket.create_connection(("127.0.0.1", server.bolt), timeout=60) as connection:
        connection.sendall(f"GET / HTTP/1.1\r\n{lines}{more}\r\n".encode())
        stream = connection.makefile("rwb")
    return stream, b"".join(iter(stream.readline, b"\r\n")).decode()


def send(stream, first_byte, payload):
    masked = bytes(byte ^ b"mask"[at % 4] for at, byte in enumerate(payload))
    stream.write(bytes([first_byte, 0x80 | len(payload)]) + b"mask" + masked)
    stream.flush()


def test_who_may_upgrade(ports):
    with Server(ports, "--allow-host=graph.example") as server:
        for status, fields in [
            (101, {}),
            (101, {"Host": "graph.example:7687", "Origin": "https://graph.example"}),
            (101, {"Host": "127.0.0.1:1", "Origin": "http://127.0.0.1:1"}),
            (403, {"Host": "other.example"}),
            (403, {"Origin": "https://other.example"}),
            (403, {"Origin": "http://localhost:8080"}),
            (403, {"Origin": "null"}),
            (400, {"Origin": "http://localhost", "more": "origin: https://other.example\r\n"}),
            (400, {"more": "Origin : https://other.example\r\n"}),
            (400, {"Host": ""}),
            (400, {"Sec-WebSocket-Version": "8"}),
            (400, {"Cookie": "x" * 40000}),
        ]:
            stream, head = upgrade(server, **fields)
            assert head.split()[1] == str(status), fields
            if status == 403:
                says(stream.read().decode(), "--allow-host")
            stream.close()


@pytest.mark.threads
def test_fragments_pings_and_the_close(server):
    stream, head = upgrade(server)
    says(head, "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")
    for first_byte, payload in [(0x02, OFFER[:3]), (0x89, b"ping"), (0x80, OFFER[3:])]:
        send(stream, first_byte, payload)
    assert stream.read(12) == b"\x8a\4ping\x82\4\0\0\4\5"
    send(stream, 0x88, b"\x03\xe8")
    assert stream.read() == b"\x88\2\x03\xe8"
    stream.close()
    wait_until(lambda: server.metric('connections{protocol="bolt"}') == 0)


@pytest.mark.parametrize(
    "frame, code", [(b"\x81\x81maskx", 1003), (b"\x82\1x", 1002), (b"\xc2\x81maskx", 1002)]
)
def test_text_and_malformed_frames_close_it(server, frame, code):
    with upgrade(server)[0] as stream:
        stream.write(frame)
        stream.flush()
        assert stream.read() == b"\x88\2" + code.to_bytes(2, "big")
