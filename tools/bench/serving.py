"""Measures the server on papers, over loopback, under wrk and Neo4j's Python driver."""
import http.client
import importlib
import itertools
import json
import re
import shutil
import signal
import ssl
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from client import HEADERS, PASSWORD, QUERY, USER
from contest import Contest
from measure import Failed, timed
from results import MIB, Results
from servers import Server, graphkiln

AUTHOR = "MATCH (a:Author {id: $id})"
LOOKUP = f"{AUTHOR} RETURN a.name"
MIXED = [
    LOOKUP,
    f"{AUTHOR}-[:WROTE]->(p:Paper) RETURN p.title",
    f"{AUTHOR}-[:WROTE]->(:Paper)<-[:WROTE]-(b:Author) RETURN count(DISTINCT b.id)",
]
RUNAWAY = "MATCH (a:Author), (p:Paper) WHERE a.id + p.year < 0 RETURN count(*)"
RELOADS = 10
BOLT_CLIENTS = 8
KEYS = 20000  # more than there are chunks of authors, so that no cache gets an easy few

# For wrk: it goes round the requests that are listed before it.
SCRIPT = """
local made, at = {}, 0
function init()
  for i, each in ipairs(all) do made[i] = wrk.format(each[1], each[2], nil, each[3]) end
end
function request()
  at = at % #made + 1
  return made[at]
end
"""


def body_of(statement: str, key: str) -> str:
    return json.dumps({"statement": statement, "parameters": {"id": int(key)}})


def post(server: Server, statement: str, key: str = "0") -> int:
    connection = http.client.HTTPConnection("127.0.0.1", server.ports["HTTP"])
    if server.tls:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = http.client.HTTPSConnection(connection.host, connection.port, context=context)
    connection.request("POST", QUERY, body_of(statement, key), HEADERS)
    return connection.getresponse().status


def own_memory(server: Server) -> int:
    """The store's pages are left out, since they are the kernel's to keep or drop."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return 1024 * int(re.findall(r"RssAnon:\s*(\d+)", status)[0])


def wrk(server: Server, requests: list[list[str]], seconds: int) -> tuple[float, int]:
    """Gives the requests a second of 64 clients, and how many failed."""
    listed = ",\n".join("{" + json.dumps(each)[1:-1] + "}" for each in requests)
    options = ["-t1", "-c64", f"-d{seconds}", "--timeout=10"]
    headers = [f"-H{name}: {value}" for name, value in HEADERS.items()]
    with tempfile.NamedTemporaryFile("w") as script:
        print(f"local all = {{{listed}}}{SCRIPT}", file=script, flush=True)
        address = f"{'https' if server.tls else 'http'}://127.0.0.1:{server.ports['HTTP']}"
        output = timed(["wrk", *options, *headers, f"-s{script.name}", address]).output
    failures = " ".join(re.findall("(?:Socket errors|responses):(.*)", output))
    rate = float(re.findall(r"Requests/sec:\s*(\S+)", output)[0])
    return rate, sum(map(int, re.findall(r"\d+", failures)))


def drive(server: Server, ids: list[str], seconds: int) -> tuple[int, int]:
    """Runs transactions as one Bolt client, which connects anew every second and never tries
    again. Gives the number of queries, and how many failed."""
    neo4j = importlib.import_module("neo4j")
    url = f"{'bolt+ssc' if server.tls else 'bolt'}://127.0.0.1:{server.ports['Bolt']}"
    requests = zip(itertools.cycle(MIXED), itertools.cycle(ids))
    end, count, failed = time.monotonic() + seconds, 0, 0
    with neo4j.GraphDatabase.driver(url, auth=(USER, PASSWORD), max_connection_lifetime=1) as pool:
        while time.monotonic() < end:
            text, key = next(requests)
            count += 1
            try:
                with pool.session() as session, session.begin_transaction() as work:
                    rows = work.run(text, id=int(key)).values()
                failed += text == LOOKUP and len(rows) != 1
            except (neo4j.exceptions.Neo4jError, neo4j.exceptions.DriverError):
                failed += 1
    return count, failed


def compare_rates(server: Server, ids: list[str], runs: int, results: Results) -> None:
    loads = {
        "`/health`": [["GET", "/health"]],
        "`/vertex`": [["GET", f"/vertex?label=Author&key={key}"] for key in ids],
        "Cypher": [["POST", QUERY, body_of(LOOKUP, key)] for key in ids],
    }
    turns = [[wrk(server, requests, 5) for requests in loads.values()] for _ in range(runs)]
    if any(failed for turn in turns for _, failed in turn):
        raise Failed("the server failed some lookups")
    health, *rates = (statistics.median(rate for rate, _ in each) for each in zip(*turns))
    for name, rate in zip(list(loads)[1:], rates):
        measure = f"key lookups by {name}: {rate:,.0f} a second against {health:,.0f} of `/health`"
        results.check("papers", measure, rate / health, ">=", 0.5)


def endure(server: Server, store: Path, ids: list[str], seconds: int, results: Results) -> None:
    """Each reload gets a copy of the file, as it would from a rebuild."""
    requests = [["POST", QUERY, body_of(text, key)] for key in ids[: KEYS // 3] for text in MIXED]
    memory = []
    with ThreadPoolExecutor(BOLT_CLIENTS + 2) as pool:
        load = pool.submit(wrk, server, requests, seconds)
        shares = [ids[first::BOLT_CLIENTS] for first in range(BOLT_CLIENTS)]
        drivers = [pool.submit(drive, server, share, seconds) for share in shares]
        runaway = pool.submit(post, server, RUNAWAY)
        start = time.monotonic()
        for turn in range(1, RELOADS + 1):
            time.sleep(max(0, start + 0.9 * seconds * turn / RELOADS - time.monotonic()))
            memory.append(own_memory(server))
            Path(shutil.copy(store, store.with_name("next.gk"))).rename(store)
            server.process.send_signal(signal.SIGHUP)
            if server.line() != "reloaded\n" or load.done():
                raise Failed("a reload failed, or came after the load")
            if runaway.done():
                runaway = pool.submit(post, server, RUNAWAY)
        rate, failed = load.result()
    count, lost = map(sum, zip(*(driver.result() for driver in drivers)))
    for clients, speed, failures in [
        ("64 HTTP", rate, failed),
        (f"{BOLT_CLIENTS} Bolt", count / seconds, lost),
    ]:
        measure = f"failures of {clients} clients under TLS at {speed:,.0f} queries a second"
        results.check("papers", f"{measure}, across {RELOADS} reloads", failures, "<=", 0)
    early, late = max(memory[1:4]), max(memory[-3:])
    measure = f"the server's memory: {late / MIB:.0f} MiB at the end against {early / MIB:.0f} MiB"
    results.check("papers", measure, late / early, "<=", 1.25)


def serving(contest: Contest, results: Results) -> None:
    graph = contest.workload("papers")
    store, ids = contest.program.store_of(graph.mapping), graph.keys("Author", KEYS)

    def time_start(key: str) -> float:
        start = time.perf_counter()
        with graphkiln(contest.program, store) as server:
            if post(server, LOOKUP, key) != 202:
                raise Failed("the server failed its first lookup")
            return time.perf_counter() - start

    first = statistics.median(map(time_start, ids[:9])) * 1e3
    results.check("papers", "from the server's start to its first answer, in ms", first, "<", 100)
    with graphkiln(contest.program, store) as server:
        compare_rates(server, ids, contest.runs, results)
    with graphkiln(contest.program, store, tls=True) as server:
        endure(server, store, ids, 60, results)
