"""The features that build, export or check a store, each beside a peer. All run on papers."""
import os
import re
import shutil
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Callable, Iterator

from contest import Contest
from graphs import Table
from inputs import MAPPINGS, Workload
from measure import Failed, Run, Task, clear, remove, say, timed
from peers import Peers, copy, linked, ranked, rows_of, sql
from program import Program, digest_of
from results import SIZES, Comparison, Results

# DuckDB reads these itself.
FORMATS = {
    "TSV": "tsv",
    "JSON lines": "jsonl",
    "JSON": "json",
    "text by a pattern": "txt",
    "UTF-16": "utf16.csv",
    "gzip": "csv.gz",
    "zstd": "csv.zst",
    "Parquet": "parquet",
}
# It cannot read these, so the time to unpack them is added to its time on plain CSV.
PACKED = {"bzip2": "csv.bz2", "xz": "csv.xz", "lz4": "csv.lz4", "zip": "zip"}
# The ways of inserting.c.
INSERTING = {"Arrow batches": "arrow", "the inserter": "rows", "the inserter, alternating": "mixed"}

# Edges as they are given, by the keys of their ends.
WROTE = (
    "(SELECT a.id source, p.id target FROM {0}WROTE"
    " JOIN {0}Author a ON a.v = s JOIN {0}Paper p ON p.v = d)"
)
CONTENT = ["(SELECT * EXCLUDE v FROM {0}Author)", "(SELECT * EXCLUDE v FROM {0}Paper)", WROTE]

# Rules that papers passes, each in Cypher and in SQL.
RULES = {
    "MATCH (p:Paper) WHERE p.year < 1000 OR p.year > 3000 RETURN p.id": (
        "SELECT id FROM Paper WHERE year < 1000 OR year > 3000"
    ),
    "MATCH (a:Author) WHERE a.name IS NULL RETURN a.id": "SELECT id FROM Author WHERE name IS NULL",
    "MATCH (p:Paper) WHERE p.title STARTS WITH ' ' RETURN p.id": (
        "SELECT id FROM Paper WHERE starts_with(title, ' ')"
    ),
    "MATCH (p:Paper) WHERE COUNT { (p)<-[:WROTE]-() } > 1000000 RETURN p.id": (
        "SELECT d FROM WROTE_in GROUP BY d HAVING count(*) > 1000000"
    ),
    "MATCH (a:Author)-[:WROTE]->(p:Paper) WHERE p.year < 1900 RETURN a.id, p.id": (
        "SELECT a.id, p.id FROM WROTE JOIN Author a ON a.v = s JOIN Paper p ON p.v = d"
        " WHERE p.year < 1900"
    ),
}


@dataclass
class Feature:
    name: str
    ours: Callable[[Program], Run]
    against: str
    theirs: Task
    interface: str = "command line"


def build(*words: object) -> Callable[[Program], Run]:
    return lambda program: program.load(*words)


def neptune_flags(graph: Workload) -> list[str]:
    """Neptune's ids are unique across labels, so each gets the first letter of its own."""
    scripts = [
        "1c~id,~label,name:String,affiliation:String\n1!s/[^,]*/a&,Author/",
        "1c~id,~label,title:String,year:Int\n1!s/[^,]*/p&,Paper/",
        "1c~id,~from,~to,~label\n" r"1!s/\(.*\),\(.*\),\(.*\)/e\1,a\2,p\3,WROTE/",
    ]
    flags = []
    for table, script in zip(graph.tables, scripts):
        path = graph.folder / "derived" / f"{table.file}.gremlin"
        if not path.exists():
            source = graph.file(table, "numbered.csv" if table.ends else "csv")
            timed(
                ["sh", "-c", 'sed "$1" "$2" > "$3~" && mv "$3~" "$3"', "sh", script, source, path]
            )
        flags.append(f"--{'relationships' if table.ends else 'nodes'}={path}")
    return flags


def reading(graph: Workload, peers: Peers, plain: Task) -> Iterator[Feature]:
    def duckdb(kind: str) -> Run:
        return peers.create("DuckDB", sql(graph, kind))

    def unpacked(tool: str) -> Run:
        words = "unzip -p" if tool == "zip" else f"{tool} -dc"
        files = [graph.file(table, PACKED[tool]) for table in graph.tables]
        unpacking = timed(["sh", "-ec", f'for f; do {words} "$f"; done >/dev/null', "sh", *files])
        return Run(unpacking.seconds + plain().seconds)

    digests: dict[Path, set[str]] = defaultdict(set)

    def alike(*words: object) -> Callable[[Program], Run]:
        def load(program: Program) -> Run:
            run = program.load(*words)
            digests[program.build].add(digest_of(run))
            if len(digests[program.build]) > 1:
                raise Failed(f"{words[0]} gives another graph than the plain CSV")
            return run

        return load

    yield Feature("CSV", alike(graph.mapping), "DuckDB", plain)
    for name, kind in FORMATS.items():
        yield Feature(name, alike(graph.mapping_for(kind)), "DuckDB", partial(duckdb, kind))
    for tool, kind in PACKED.items():
        ours = alike(graph.mapping_for(kind))
        yield Feature(tool, ours, "unpacking, then DuckDB", partial(unpacked, tool))
    ipc = alike(graph.mapping_for("arrow"))
    yield Feature("Arrow IPC, with lz4", ipc, "DuckDB on Parquet", partial(duckdb, "parquet"))
    piped = [f"--bind-command={each.file}.csv=cat '{graph.file(each)}'" for each in graph.tables]
    yield Feature("CSV from commands", alike(graph.mapping, *piped), "DuckDB on files", plain)


def dialects(graph: Workload, peers: Peers, plain: Task) -> Iterator[Feature]:
    importer = partial(peers.load, "neo4j-admin", graph)
    yield Feature("neo4j-admin's flags", build(*graph.neo4j_flags()), "neo4j-admin", importer)
    bindings = [f"--bind={table.file}={graph.file(table)}" for table in graph.tables]
    script = [MAPPINGS / "papers.groovy", "--schema", MAPPINGS / "schema.groovy"]
    for name, ours in {
        "Neptune's CSV": build(*neptune_flags(graph)),
        "a GraFlo manifest": build(MAPPINGS / "graflo.yaml", *bindings),
        "a Graph Loader script": build(*script, f"--var=folder={graph.folder}"),
    }.items():
        yield Feature(name, ours, "DuckDB on plain CSV", plain)


def building(graph: Workload, peers: Peers, own: Task) -> Iterator[Feature]:
    wrote = graph.tables[-1]
    bare = [
        f"CREATE TEMP TABLE given AS FROM {rows_of(graph, wrote)}",
        *(
            ranked(Table(label, "", "id"), f"(SELECT DISTINCT {column} id FROM given)")
            for label, (column, _) in zip(wrote.ends, wrote.columns)
        ),
        *linked(graph, wrote, "given"),
    ]
    indexed = [*sql(graph), "CREATE INDEX n ON Author(name)", "CREATE INDEX y ON Paper(year)"]
    for name, mapping, statements in [
        ("a bare edge list", "edge_list.yaml", bare),
        ("two indexes", "indexed.yaml", indexed),
    ]:
        theirs = partial(peers.create, "DuckDB", statements)
        yield Feature(name, build(graph.other_mapping(mapping)), "DuckDB", theirs)

    def checked(run: Run, program: Program, way: str) -> Run:
        if digest_of(program.run("info", program.folder / "store.gk", "--json")) != digest_of(
            own()
        ):
            raise Failed(f"{way} gives another graph than the plain CSV")
        return run

    def insert(way: str, program: Program) -> Run:
        target = program.folder / "store.gk"
        files = [graph.file(table, "txt") for table in graph.tables]
        seconds = float(timed([program.tool("inserting"), way, target, *files], target).output)
        return checked(Run(seconds), program, way)

    def from_frames(library: str, program: Program) -> Run:
        target = program.folder / "store.gk"
        files = [graph.file(table, "parquet") for table in graph.tables]
        run = program.python("build", library, target, graph.mapping, *files, target=target)
        return checked(run, program, library)

    for name, way in INSERTING.items():
        yield Feature(name, partial(insert, way), "graphkiln on CSV", own, "library")
    in_duckdb = list(sql(graph, "parquet"))
    frames: list[tuple[str, str, str, Task]] = [
        ("pandas frames", "pandas", "graphkiln on CSV", own),
        ("Polars frames", "polars", "graphkiln on CSV", own),
        ("pandas frames, again", "pandas", "Ladybug", partial(peers.load_frames, graph)),
        ("DuckDB's results", "duckdb", "DuckDB", partial(peers.create, "DuckDB", in_duckdb)),
    ]
    for name, library, against, task in frames:
        yield Feature(name, partial(from_frames, library), against, task, "Python")


def changing(graph: Workload, peers: Peers) -> Iterator[Feature]:
    """Every hundredth edge is added once more."""
    wrote = graph.tables[-1]
    added = graph.file(wrote, "some.csv")
    rule = graph.mapping.read_text().split("file: wrote.csv")[1]
    delta = graph.write("delta.yaml", f"sources:\n  - file: {added.name}{rule}")

    def changed(peer: str, statement: str) -> Run:
        original = peers.database_of(peer, graph)
        remove(peers.folder / "peer.db")
        shutil.copy(original, peers.folder / "peer.db")
        os.sync()
        return peers.run(peer, peers.folder / "peer.db", [statement, "CHECKPOINT"])

    def diff(program: Program) -> Run:
        old = program.store_of(graph.mapping)
        return program.run("diff", old, program.store_of(delta, "--base", old), "--limit=9", code=1)

    def differences() -> Run:
        changed("DuckDB", "INSERT INTO WROTE FROM WROTE WHERE rowid % 100 = 0")
        counts = [
            f"SELECT count(*) FROM ({rows.format(one)} EXCEPT ALL {rows.format(other)})"
            for rows in CONTENT
            for one, other in [("old.", ""), ("", "old.")]
        ]
        attach = f"ATTACH '{peers.database_of('DuckDB', graph)}' AS old (READ_ONLY)"
        return peers.run("DuckDB", peers.folder / "peer.db", [attach, *counts])

    yield Feature(
        "`--base`, with 1% more edges",
        lambda program: program.load(delta, "--base", program.store_of(graph.mapping)),
        "Ladybug's `COPY`, in place",
        partial(changed, "Ladybug", copy("Ladybug", wrote, added)),
    )
    yield Feature("`diff` of that change", diff, "DuckDB's `EXCEPT ALL`", differences)


def reporting(graph: Workload, peers: Peers) -> Iterator[Feature]:
    def ask(statements: list[str]) -> Run:
        return peers.run("DuckDB", peers.database_of("DuckDB", graph), statements)

    def export(form: str, program: Program) -> Run:
        store, target = program.store_of(graph.mapping), program.folder / "export"
        return program.run("export", store, "--format", form, "-o", target, target=target)

    @cache
    def copy_out(form: str) -> Run:
        """Our export is durable, so the time to write DuckDB's files to the disk is added."""
        files = [peers.folder / f"export{number}" for number in range(len(CONTENT))]
        clear(peers.folder / "export")
        run = ask(
            [f"COPY {x.format('')} TO '{to}' (FORMAT {form})" for x, to in zip(CONTENT, files)]
        )
        return replace(run, seconds=run.seconds + timed(["sync", *files]).seconds)

    forms = dict(jsonl="JSON", graphml="JSON", neo4j="CSV", neptune="CSV", parquet="Parquet")
    for ours, theirs in forms.items():
        against = f"DuckDB's `COPY` to {theirs}"
        yield Feature(
            f"export to {ours}", partial(export, ours), against, partial(copy_out, theirs)
        )

    def stream(program: Program) -> Run:
        store = program.store_of(graph.mapping)
        return Run(float(timed([program.tool("streaming"), store]).output))

    def to_pandas(program: Program) -> Run:
        return program.python("read", program.store_of(graph.mapping))

    def fetch(form: str) -> Run:
        statements = [f"FROM {table.name}" for table in graph.tables]
        return peers.run(f"DuckDB to {form}", peers.database_of("DuckDB", graph), statements)

    for name, task, form, interface in [
        ("Arrow streams", stream, "Arrow", "library"),
        ("all vertices and edges to pandas", to_pandas, "pandas", "Python"),
    ]:
        yield Feature(name, task, f"DuckDB, fetching as {form}", partial(fetch, form), interface)

    tables = ["Author", "Paper", "WROTE", "WROTE_in"]
    yield Feature(
        "`verify`",
        lambda program: program.run("verify", program.store_of(graph.mapping)),
        "DuckDB, hashing every value",
        partial(ask, [f"SELECT bit_xor(hash(COLUMNS(*))) FROM {name}" for name in tables]),
    )
    rules = graph.write("rules.cypher", ";\n".join(RULES))
    yield Feature(
        "`check`, with five rules",
        lambda program: program.run("check", program.store_of(graph.mapping), rules),
        "DuckDB, the same in SQL",
        partial(ask, list(RULES.values())),
    )
    files = [graph.file(table) for table in graph.tables]
    summaries = [f"SUMMARIZE FROM read_csv('{file}', sample_size=-1)" for file in files]
    yield Feature(
        "`suggest`",
        lambda program: program.run("suggest", *files),
        "DuckDB's `SUMMARIZE`",
        partial(peers.run, "DuckDB", ":memory:", summaries),
    )


def features_of(graph: Workload, contest: Contest) -> list[Feature]:
    peers = contest.peers

    @cache
    def plain() -> Run:
        return contest.theirs(partial(peers.load, "DuckDB", graph)) or Run(0)

    @cache
    def own() -> Run:
        return contest.ours(build(graph.mapping)).run

    return [
        *reading(graph, peers, plain),
        *dialects(graph, peers, plain),
        *building(graph, peers, own),
        *changing(graph, peers),
        *reporting(graph, peers),
    ]


def features(contest: Contest, results: Results) -> None:
    for size, times in SIZES.items():
        listed = features_of(contest.workload("papers", times=times), contest)
        listed = [feature for feature in listed if re.search(contest.match, feature.name)]
        measured = [contest.ours(feature.ours) for feature in listed]
        for feature, ours in zip(listed, measured):
            theirs = contest.theirs(feature.theirs)
            names = feature.name, feature.interface, feature.against
            results.features.append(Comparison.of(*names, size, ours, theirs))
            say(f"  {results.features[-1]}")
