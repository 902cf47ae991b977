"""Neo4j's own clients, and those built on them, connect with their default settings."""
import os
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, says
from serving import Server

PEERS = Path(os.environ.get("PEERS", ROOT / "build/peers"))
DRIVERS = ROOT / "tests/drivers"
JAVA = [PEERS / "java", "-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED"]
READ_ONLY = "Neo.ClientError.Statement.AccessMode\n"


@pytest.fixture
def server(ports):
    """Its password can stand in a URL, and in a command under any locale."""
    with Server(ports, password="secret") as running:
        yield running


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python(script, server, scheme="bolt"):
    url = f"{scheme}://127.0.0.1:{server.bolt}"
    return run(PEERS / "clients/bin/python", DRIVERS / script, url, server.password)


def test_the_python_driver(ports, certificate):
    for scheme, flags in [("bolt", []), ("neo4j", []), ("neo4j+ssc", certificate)]:
        with Server(ports, *flags) as server:
            assert python("python_driver.py", server, scheme) == READ_ONLY


def test_neomodel(server, ports):
    reached = ports.query("MATCH ({name: 'Ardvey'})-[:SAILS_TO]->(p) RETURN p.name ORDER BY p.name")
    assert python("neomodel_client.py", server).splitlines() == [
        "Tornish;Skarra",
        ";".join(name for name, in reached),
    ]


def test_langchain(server):
    says(
        python("langchain_client.py", server),
        "Port {name: STRING, berths: INTEGER, facilities: LIST}",
        "SAILS_TO {minutes: INTEGER, takes_cars: BOOLEAN}",
        "(:Ship)-[:BASED_AT]->(:Port)",
        "`knots`: FLOAT Min: 14.5, Max: 22.5",
    )


def test_the_java_driver(server):
    """The driver comes with Neo4j, of whose jars it gets only its own."""
    names = ["neo4j-java-driver", "neo4j-bolt-connection", "netty", "react"]
    jars = ":".join(str(jar) for name in names for jar in (PEERS / "neo4j").glob(f"{name}*"))
    url = f"neo4j://127.0.0.1:{server.bolt}"
    source = DRIVERS / "JavaDriver.java"
    assert run(*JAVA, "-ea", "-cp", jars, source, url, server.password) == READ_ONLY


def test_cypher_shell(server, ports):
    script = """
        :param id => 0 + 1
        :begin
        MATCH (s:Ship {id: $id}) RETURN s;
        :commit
        EXPLAIN MATCH (p:Port) RETURN p;
        PROFILE MATCH (s:Ship) WHERE COUNT { (s)--()--() } > 0 RETURN max(s.name);
        :use system
        SHOW DATABASES YIELD name;
    """
    shell = [f"-Duser.home={ports.path}", "-cp", PEERS / "cypher-shell/*", "org.neo4j.shell.Main"]
    login = ["-a", f"neo4j://127.0.0.1:{server.bolt}", "-u", "graphkiln", "-p", server.password]
    says(
        run(*JAVA, *shell, *login, "--format=verbose", input=script),
        '(:Ship:Ferry {name: "Fulmar"',
        '"EXPLAIN"',
        "(p:Port) by scan of Port",
        '"Shearwater"',
        "Time (ms)",
        "+Subquery",
        '"neo4j"',
    )
