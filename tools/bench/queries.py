"""Times queries on forum through each interface. The answers must equal the peer's."""

import json
import re
import statistics
import subprocess
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Callable, ContextManager, Iterator, Sequence

import servers
from contest import Contest, Ours
from inputs import HERE, Workload
from measure import Failed, Run, say
from program import Program
from results import SIZES, Comparison, Results

# How many keys make one run of a query of each kind.
KEYS = {"lookup": 200, "traversal": 5, "application": 5, "paths": 5}


@dataclass
class Query:
    kind: str
    name: str
    text: str
    for_ladybug: str


def forum_queries() -> list[Query]:
    form = r"^// (\w+): (.*)\n(?:// Ladybug: (.*) => (.*)\n)?([^;]*);"
    found = re.findall(form, (HERE / "forum.cypher").read_text(), re.MULTILINE)
    return [
        Query(kind, name, text := " ".join(lines.split()), text.replace(ours, theirs))
        for kind, name, ours, theirs, lines in found
    ]


PATHS = [query for query in forum_queries() if query.kind == "paths"]
QUERIES = [query for query in forum_queries() if query not in PATHS]
LOOKUPS = [query for query in QUERIES if query.kind == "lookup"]
EVERYONE = "MATCH (p:Person) RETURN p.id, p.name, p.gender, p.age"
STREAM = Query("stream", "everyone", EVERYONE, EVERYONE)

# Runs a query with one key, and gives its seconds and its rows as JSON lines.
Ask = Callable[[Query, str], Run]


def answer_of(lines: str) -> list[str]:
    """Rows may come in any order, and sums of floats may differ in their last digits."""
    rows = [json.loads(x, parse_float=lambda n: f"{float(n):.9g}") for x in lines.splitlines()]
    return sorted(str(list(row.values()) if isinstance(row, dict) else row) for row in rows)


@contextmanager
def session(command: Sequence[object], ladybug: bool = False) -> Iterator[Ask]:
    """Talks to querying.c or client.py, so that one process answers many queries."""

    def ask(query: Query, key: str) -> Run:
        assert process.stdin and process.stdout
        print(key, query.for_ladybug if ladybug else query.text, file=process.stdin, flush=True)
        rows = []
        while (line := process.stdout.readline()).startswith(("[", "{")):
            rows.append(line)
        if not line:
            raise Failed(f"{words} did not answer {query.text}")
        return Run(float(line), output="".join(rows))

    words = [str(word) for word in command]
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        yield ask
        process.communicate()


@dataclass
class Asker:
    """Each run of a lookup has new keys, so that no cache holds its answers."""

    ask: Ask
    keys: Callable[[str], list[str]]
    count: int  # of keys in a run, at most
    runs: Counter[str] = field(default_factory=Counter)

    def run(self, query: Query) -> Run:
        keys = ["0"]
        if label := re.search(r"(\w+) {id: \$id}", query.text):
            count = min(self.count, KEYS[query.kind])
            skip = count * self.runs[query.name] if query.kind == "lookup" else 0
            keys = self.keys(label[1])[skip : skip + count]
        self.runs[query.name] += 1
        taken = [self.ask(query, key) for key in keys]
        seconds = statistics.mean(run.seconds for run in taken)
        return Run(seconds, output="".join(run.output for run in taken))


@dataclass
class Interface:
    name: str
    queries: list[Query]
    ours: Callable[[Program], ContextManager[Ask]]
    against: str
    theirs: Callable[[], ContextManager[Ask]]
    keys: int = max(KEYS.values())
    warming: int = 1  # runs that are not timed


def interfaces(contest: Contest, graph: Workload, stack: ExitStack) -> Iterator[Interface]:
    peers = contest.peers

    def library(program: Program, *flags: str) -> ContextManager[Ask]:
        return session([program.tool("querying"), program.store_of(graph.mapping), *flags])

    def ladybug(engine: str = "Ladybug") -> ContextManager[Ask]:
        return session(peers.client(engine, peers.database_of("Ladybug", graph)), ladybug=True)

    def prepared(program: Program) -> ContextManager[Ask]:
        """A baseline may not have prepared queries."""
        return library(program, *["prepared"] * (program is contest.program))

    @contextmanager
    def command(program: Program) -> Iterator[Ask]:
        words = ["query", program.store_of(graph.mapping), "--format=jsonl"]
        yield lambda query, key: program.run(*words, query.text, f"--param=id={key}")

    @contextmanager
    def ladybug_anew() -> Iterator[Ask]:
        path = peers.database_of("Ladybug", graph)
        yield lambda query, key: peers.run("Ladybug", path, [query.for_ladybug], key)

    @contextmanager
    def served(protocol: str, program: Program) -> Iterator[Ask]:
        with servers.graphkiln(program, program.store_of(graph.mapping)) as server:
            with session(peers.client(protocol, server.ports[protocol])) as ask:
                yield ask

    @cache
    def neo4j_ports() -> dict[str, int]:
        unique = "CREATE CONSTRAINT FOR (v:{}) REQUIRE v.id IS UNIQUE"
        ports = stack.enter_context(servers.neo4j(peers.database_of("neo4j-admin", graph))).ports
        peers.run("Bolt", ports["Bolt"], map(unique.format, ["Person", "Message"]))
        return ports

    def neo4j(protocol: str) -> ContextManager[Ask]:
        return session(peers.client(protocol, neo4j_ports()[protocol]))

    yield Interface("library", QUERIES, library, "Ladybug", ladybug, warming=0)
    against = "Ladybug, prepared"
    yield Interface("library, prepared", LOOKUPS, prepared, against, partial(ladybug, against))
    scans = [query for query in QUERIES if query.kind == "analytics"][:3]
    against = "Ladybug, opened anew"
    yield Interface("command line", LOOKUPS + scans, command, against, ladybug_anew, 2, warming=0)
    for name in ["HTTP", "Bolt"] if peers.installed else ["HTTP"]:
        ours, theirs = partial(served, name), partial(neo4j, name)
        yield Interface(name, [*LOOKUPS, STREAM], ours, "Neo4j", theirs, warming=3)
    if peers.installed:
        longer = [query for query in QUERIES if query.kind not in ("lookup", "application")]
        ours, theirs = partial(served, "Bolt"), partial(neo4j, "Bolt")
        yield Interface("Bolt", longer, ours, "Neo4j", theirs)
        yield Interface("Bolt", PATHS, ours, "Neo4j", theirs, warming=3)


def repeats(contest: Contest) -> int:
    return max(contest.runs, 2)  # The first may be cold.


def warmed(contest: Contest, graph: Workload, way: Interface, ask: Ask) -> Asker:
    count = KEYS["lookup"] * (2 * repeats(contest) + way.warming)
    asker = Asker(ask, cache(partial(graph.keys, count=count)), way.keys)
    for query in way.queries * way.warming:
        asker.run(query)
    return asker


def time_ours(contest: Contest, graph: Workload, way: Interface) -> list[Ours]:
    contest.after_peer = False  # Dropping a run would give the two sides different keys.
    with ExitStack() as stack:
        askers = {
            program.build: warmed(contest, graph, way, stack.enter_context(way.ours(program)))
            for program in filter(None, [contest.program, contest.baseline])
        }
        measured = [
            contest.ours(lambda program: askers[program.build].run(query), repeats(contest))
            for query in way.queries
        ]
    return measured


def time_theirs(contest: Contest, graph: Workload, way: Interface) -> list[Run | None]:
    if not contest.peers.installed:
        return [None] * len(way.queries)
    with way.theirs() as ask:
        asker = warmed(contest, graph, way, ask)
        return [
            contest.theirs(partial(asker.run, query), repeats(contest)) for query in way.queries
        ]


def compare(way: Interface, size: str, query: Query, ours: Ours, theirs: Run | None) -> Comparison:
    if theirs and answer_of(ours.run.output) != answer_of(theirs.output):
        raise Failed(f"graphkiln and {way.against} give different answers to {query.text}")
    name = f"{query.kind}: {query.name}" + ", prepared" * way.name.endswith("prepared")
    return Comparison.of(name, way.name, way.against, size, ours, theirs)


def mean_of(name: str, parts: list[Comparison]) -> Comparison:
    def mean(times: list[float | None]) -> float | None:
        return statistics.geometric_mean(filter(None, times)) if all(times) else None

    return replace(
        parts[0],
        name=f"{name} ({len(parts)})",
        ours=statistics.geometric_mean(part.ours for part in parts),
        theirs=mean([part.theirs for part in parts]),
        before=mean([part.before for part in parts]),
    )


def queries(contest: Contest, results: Results) -> None:
    for size, times in SIZES.items():
        graph = contest.workload("forum", times=times)
        with ExitStack() as stack:
            every = interfaces(contest, graph, stack)
            ways = [way for way in every if re.search(contest.match, f"{way.name}, {size}")]
            say(f"  {size}: graphkiln")
            ours = [time_ours(contest, graph, way) for way in ways]
            say(f"  {size}: the peers")
            theirs = [time_theirs(contest, graph, way) for way in ways]
        for way, *taken in zip(ways, ours, theirs):
            each = list(map(partial(compare, way, size), way.queries, *taken))
            for kind in dict.fromkeys(query.kind for query in way.queries):
                parts = [part for part in each if part.name.startswith(kind)]
                results.features.append(mean_of(f"queries: {kind}", parts))
            if way.queries is QUERIES:
                results.features.append(mean_of("queries: all", each))
            if way.name.startswith("library"):
                results.queries += each
