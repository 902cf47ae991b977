"""Measures the server on papers, over loopback, under wrk."""
import base64
import http.client
import json
import os
import re
import signal
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import Bench, say
from queries import QUERIES, author_ids
from results import MIB, Results

PASSWORD = "bench"
HEADERS = {
    "Authorization": "Basic " + base64.b64encode(f"graphkiln:{PASSWORD}".encode()).decode(),
    "Content-Type": "application/json",
}
QUERY = "/db/neo4j/query/v2"
RUNAWAY = "MATCH (a:Author), (p:Paper) WHERE a.id + p.year < 0 RETURN count(*)"
RELOADS = 10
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


class Server:
    def __init__(self, bench: Bench) -> None:
        self.folder = bench.folder
        self.process = subprocess.Popen(
            [bench.build / "graphkiln", "serve", bench.folder / "store.gk", "--http=0", "--bolt=0"],
            env={**os.environ, "GRAPHKILN_PASSWORD": PASSWORD},
            stderr=subprocess.PIPE,
            text=True,
        )
        self.port = int([self.line() for _ in range(4)][0].split(":")[-1])

    def line(self) -> str:
        assert self.process.stderr
        return str(self.process.stderr.readline())

    def query(self, statement: str, key: str = "0") -> int:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("POST", QUERY, body_of(statement, key), HEADERS)
        return connection.getresponse().status

    def own_memory(self) -> int:
        """Without the store's pages, which are the kernel's to keep or drop."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(re.findall(r"RssAnon:\s*(\d+)", status)[0])

    def load(self, requests: list[list[str]], clients: int, seconds: int) -> tuple[float, int]:
        """Requests a second, and how many failed."""
        listed = ",\n".join("{" + json.dumps(each)[1:-1] + "}" for each in requests)
        (self.folder / "wrk.lua").write_text(f"local all = {{{listed}}}{SCRIPT}")
        headers = [f"-H{name}: {value}" for name, value in HEADERS.items()]
        output = subprocess.check_output(
            [
                "wrk",
                "-t1",
                f"-c{clients}",
                f"-d{seconds}",
                "--timeout=10",
                *headers,
                "-swrk.lua",
                f"http://127.0.0.1:{self.port}",
            ],
            cwd=self.folder,
            text=True,
        )
        failures = " ".join(re.findall("(?:Socket errors|responses):(.*)", output))
        return float(re.findall(r"Requests/sec:\s*(\S+)", output)[0]), sum(
            map(int, re.findall(r"\d+", failures))
        )

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()


def body_of(statement: str, key: str) -> str:
    return json.dumps({"statement": statement, "parameters": {"id": int(key)}})


def time_start(bench: Bench, key: str) -> float:
    start = time.perf_counter()
    server = Server(bench)
    assert server.query(QUERIES[0].text, key) == 202
    taken = time.perf_counter() - start
    server.stop()
    return taken


def compare_rates(server: Server, ids: list[str], runs: int, results: Results) -> None:
    loads = {
        "/health": [["GET", "/health"]],
        "/vertex": [["GET", f"/vertex?label=Author&key={key}"] for key in ids],
        "Cypher": [["POST", QUERY, body_of(QUERIES[0].text, key)] for key in ids],
    }
    turns = [[server.load(requests, 64, 5) for requests in loads.values()] for _ in range(runs)]
    if any(failed for turn in turns for _, failed in turn):
        raise SystemExit("the server failed some lookups")
    health, *rates = (statistics.median(rate for rate, _ in each) for each in zip(*turns))
    for name, rate in zip(list(loads)[1:], rates):
        measure = f"key lookups by {name}: {rate:,.0f} a second against {health:,.0f} of /health"
        results.check("papers", measure, rate / health, ">=", 0.5)


def endure(server: Server, ids: list[str], seconds: int, results: Results) -> None:
    """Each reload gets a copy of the file, as it would from a rebuild."""
    requests = [
        ["POST", QUERY, body_of(query.text, key)]
        for key in ids[: KEYS // 3]
        for query in QUERIES[:3]
    ]
    memory = []
    with ThreadPoolExecutor() as pool:
        load = pool.submit(server.load, requests, 64, seconds)
        runaway = pool.submit(server.query, RUNAWAY)
        start = time.monotonic()
        for turn in range(1, RELOADS + 1):
            time.sleep(max(0, start + 0.9 * seconds * turn / RELOADS - time.monotonic()))
            memory.append(server.own_memory())
            subprocess.run(
                "cp store.gk next.gk && mv next.gk store.gk",
                shell=True,
                cwd=server.folder,
                check=True,
            )
            server.process.send_signal(signal.SIGHUP)
            if server.line() != "reloaded\n" or load.done():
                raise SystemExit("a reload failed, or came after the load")
            if runaway.done():
                runaway = pool.submit(server.query, RUNAWAY)
        rate, failed = load.result()
    say(f"  MiB before each reload: {[each // MIB for each in memory]}")
    results.check(
        "papers",
        f"failures of 64 clients at {rate:,.0f} queries a second, across {RELOADS} reloads",
        failed,
        "<=",
        0,
    )
    early, late = max(memory[1:4]), max(memory[-3:])
    results.check(
        "papers",
        f"the server's memory: {late / MIB:.0f} MiB at the end against {early / MIB:.0f} MiB",
        late / early,
        "<=",
        1.25,
    )


def serving(bench: Bench, results: Results) -> None:
    inputs = bench.inputs("papers")
    bench.graphkiln(inputs)
    ids = author_ids(inputs, KEYS)
    first = statistics.median(time_start(bench, key) for key in ids[:9])
    results.check(
        "papers", "from the server's start to its first answer, in ms", first * 1e3, "<", 100
    )
    server = Server(bench)
    try:
        compare_rates(server, ids, bench.runs, results)
        endure(server, ids, 60, results)
    finally:
        server.stop()
