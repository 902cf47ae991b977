"""Runs graphkiln's server and Neo4j's, on free ports of loopback."""
import os
import socket
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

from client import PASSWORD
from measure import Failed, timed
from peers import NEO4J
from program import Program


@dataclass
class Server:
    process: "subprocess.Popen[str]"
    ports: dict[str, int]
    tls: bool = False

    def line(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline()


def free_ports() -> dict[str, int]:
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return {"Bolt": a.getsockname()[1], "HTTP": b.getsockname()[1]}


@contextmanager
def running(
    command: Sequence[object], ports: dict[str, int], ready: str, **variables: str
) -> Iterator[Server]:
    with subprocess.Popen(
        [str(word) for word in command],
        env={**os.environ, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            server, said = Server(process, ports), ""
            while ready not in said:
                if not (line := server.line()):
                    raise Failed(f"the server did not start: {said}")
                said += line
            yield server
        finally:
            process.terminate()
            process.communicate()


def certify(folder: Path) -> list[str]:
    """Makes a certificate that signs itself, and gives the options that serve it."""
    certificate, key = folder / "cert.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench"
    timed([*request.split(), "-keyout", key, "-out", certificate])
    return [f"--tls-cert={certificate}", f"--tls-key={key}"]


@contextmanager
def graphkiln(program: Program, store: Path, tls: bool = False) -> Iterator[Server]:
    ports = free_ports()
    options = [f"--{protocol.lower()}={port}" for protocol, port in ports.items()]
    options += certify(store.parent) if tls else []
    command = [program.build / "graphkiln", "serve", store, *options]
    with running(command, ports, "\npassword", GRAPHKILN_PASSWORD=PASSWORD) as server:
        server.tls = tls
        yield server


@contextmanager
def neo4j(home: Path) -> Iterator[Server]:
    ports = free_ports()
    command = [NEO4J, home, "server", ports["Bolt"], ports["HTTP"]]
    with running(command, ports, "Started.") as server:
        yield server
