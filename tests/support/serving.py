"""Runs the real server on free ports of loopback, and talks to it."""

import base64
import http.client
import json
import os
import re
import signal
import socket
import struct
import subprocess
import time
from collections import namedtuple

from harness import PROGRAM

PASSWORD = "sésame"
RUNAWAY = "UNWIND range(1, 9000000000000) AS x RETURN count(*)"

Answer = namedtuple("Answer", "status body headers")
Struct = namedtuple("Struct", "tag fields")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


class Server:
    """On leaving, it is stopped and must exit with 0, so a sanitizer's findings count."""

    def __init__(self, folder, *flags, password=PASSWORD, tls=None):
        environment = {
            name: value for name, value in os.environ.items() if name != "GRAPHKILN_PASSWORD"
        }
        self.process = subprocess.Popen(
            [PROGRAM, "serve", "store.gk", "--http=0", "--bolt=0", *flags],
            cwd=folder.path,
            env={**environment, **({"GRAPHKILN_PASSWORD": password} if password else {})},
            stderr=subprocess.PIPE,
            text=True,
        )
        self.banner = "".join(self.process.stderr.readline() for _ in range(4))
        assert "password" in self.banner, self.banner
        self.link = self.banner.split()[1]
        self.http, self.bolt = map(int, re.findall(r":(\d+)", self.banner))
        self.password, self.tls = password or self.banner.split()[-1], tls

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None and not hasattr(self, "stopping"):
            self.stop()
        said = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0, said

    def stop(self):
        self.stopping = self.signal(signal.SIGTERM)

    def signal(self, number):
        self.process.send_signal(number)
        return self.process.stderr.readline()

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection("localhost", self.http, context=self.tls, timeout=60)
        return http.client.HTTPConnection("127.0.0.1", self.http, timeout=60)

    def send(self, path, body=None, method=None, password=None, **headers):
        token = base64.b64encode(f"graphkiln:{password or self.password}".encode()).decode()
        headers = {
            "Authorization": f"Basic {token}",
            "Content-Type": "application/json",
            **{name.replace("_", "-"): value for name, value in headers.items()},
        }
        connection = self.connect()
        body = json.dumps(body) if isinstance(body, dict) else body
        connection.request(
            method or ("GET" if body is None else "POST"),
            path,
            body,
            {name: value for name, value in headers.items() if value},
        )
        return connection

    def ask(self, *arguments, **options):
        return receive(self.send(*arguments, **options))

    def query(self, statement, **parameters):
        return self.ask("/db/neo4j/query/v2", {"statement": statement, "parameters": parameters})

    def metric(self, name):
        return float(
            re.search(f"^graphkiln_{re.escape(name)} (.*)", self.ask("/metrics").body, re.M)[1]
        )


def receive(connection):
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    is_json = text and response.headers["Content-Type"].startswith("application/")
    return Answer(response.status, json.loads(text) if is_json else text, response.headers)


def pack(value):
    """Always in the widest form. Bytes are taken as packed already."""
    if isinstance(value, bytes):
        return value
    if isinstance(value, Struct):
        return bytes([0xB0 + len(value.fields), value.tag]) + b"".join(map(pack, value.fields))
    if isinstance(value, int):
        return struct.pack(">Bq", 0xCB, value)
    if isinstance(value, str):
        return struct.pack(">BI", 0xD2, len(value.encode())) + value.encode()
    items = [side for pair in value.items() for side in pair] if isinstance(value, dict) else value
    return struct.pack(">BI", 0xDA if isinstance(value, dict) else 0xD6, len(value)) + b"".join(
        map(pack, items)
    )


class Bolt:
    """Just enough of a client to do what drivers will not. Replies stay packed."""

    HELLO, RESET, RUN, BEGIN, COMMIT, DISCARD, PULL, LOGON, LOGOFF = (
        1,
        0x0F,
        0x10,
        0x11,
        0x12,
        0x2F,
        0x3F,
        0x6A,
        0x6B,
    )
    REPLIES = {0x70: "SUCCESS", 0x71: "RECORD", 0x7E: "IGNORED", 0x7F: "FAILURE"}

    def __init__(self, server, offer=b"\0\0\4\5", log_on=True):
        self.socket = socket.create_connection(("127.0.0.1", server.bolt), timeout=60)
        self.stream = self.socket.makefile("rb")
        self.socket.sendall(b"\x60\x60\xb0\x17" + offer.ljust(16, b"\0"))
        self.version = self.stream.read(4)
        self.token = {"scheme": "basic", "principal": "graphkiln", "credentials": server.password}
        if log_on:
            assert [self.ask(self.HELLO, {}), self.ask(self.LOGON, self.token)] == ["SUCCESS"] * 2

    def close(self):
        self.stream.close()
        self.socket.close()

    def send(self, tag, *fields, chunk=0xFFFF):
        data = pack(Struct(tag, fields))
        pieces = [data[i : i + chunk] for i in range(0, len(data), chunk)] + [b""]
        self.socket.sendall(b"".join(struct.pack(">H", len(piece)) + piece for piece in pieces))

    def reply(self):
        """Its kind, or None at the end of the connection. All of it is in `last`."""
        self.last = b""
        while size := int.from_bytes(self.stream.read(2), "big"):
            self.last += self.stream.read(size)
        return self.REPLIES[self.last[1]] if self.last else None

    def ask(self, *request, **options):
        self.send(*request, **options)
        return self.reply()

    def start(self, text, **settings):
        assert self.ask(self.RUN, text, {}, settings) == "SUCCESS", self.last
        self.send(self.PULL, {"n": -1})
