"""Runs the real Neo4j as a separate program, on a free port of loopback."""

import os
import subprocess
from contextlib import contextmanager

from neo4j import GraphDatabase

from harness import ROOT
from serving import free_port

# These runs are short, so a quick start counts for more than a fast compiler or a large cache.
ENVIRONMENT = {
    **os.environ,
    "JAVA_OPTS": "-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "NEO4J_SETTINGS": "server.memory.pagecache.size=128m",
}


class Neo4j:
    def __init__(self, home):
        self.command = [ROOT / "tools/peers/neo4j", home]

    def load(self, *flags, cwd):
        """Runs neo4j-admin's full import, and returns the finished process."""
        arguments = ["database", "import", "full", "--overwrite-destination"]
        return subprocess.run(
            [*self.command, "admin", *arguments, "--max-off-heap-memory=200m", *flags],
            cwd=cwd,
            env=ENVIRONMENT,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )

    @contextmanager
    def serve(self, http_port=None):
        """Gives a driver that is connected to its server."""
        port = free_port()
        with subprocess.Popen(
            [*self.command, "server", str(port), *([str(http_port)] if http_port else [])],
            env=ENVIRONMENT,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                said = ""
                while "Started." not in said:
                    line = process.stdout.readline()
                    assert line, said
                    said += line
                with GraphDatabase.driver(f"bolt://127.0.0.1:{port}") as driver:
                    yield driver
            finally:
                process.kill()
