"""Loads a workload into each peer, durably, by its bulk path and with its default resources."""
import json
import re
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Iterable

from graphs import Table
from inputs import FRAMES, HERE, Workload, pattern_of
from measure import Run, clear, remove, size_of, timed

NEO4J = HERE.parent / "peers/neo4j"
LOADERS = ["neo4j-admin", "DuckDB", "Ladybug", "Kuzu", "NeuG"]
TIMEOUT = ["timeout", 600]


def declared(columns: list[tuple[str, str]]) -> list[str]:
    return [f"{name} {kind}" for name, kind in columns]


def copy(peer: str, table: Table, file: Path) -> str:
    """The dialect is stated, which spares each peer its detection."""
    dialect = "delim=','" if peer == "NeuG" else "auto_detect=false, quote='\"', escape='\"'"
    return f"COPY {table.name} FROM '{file}' (header=true, {dialect})"


def schema(graph: Workload) -> Iterable[str]:
    for table in graph.tables:
        parts = declared(table.properties)
        if table.ends:
            parts.insert(0, "FROM {} TO {}".format(*table.ends))
        else:
            parts.append(f"PRIMARY KEY({table.key})")
        yield f"CREATE {'REL' if table.ends else 'NODE'} TABLE {table.name}({', '.join(parts)})"


def cypher(peer: str, graph: Workload) -> list[str]:
    return [*schema(graph), *(copy(peer, table, graph.file(table)) for table in graph.tables)]


def rows_of(graph: Workload, table: Table, kind: str = "csv") -> str:
    """Gives the SQL that reads one file of a workload."""
    file, columns = graph.file(table, kind), dict(table.columns)
    if kind.startswith("json"):
        layout = "array" if kind == "json" else "newline_delimited"
        return f"read_json('{file}', format='{layout}', columns={columns})"
    if kind == "parquet":
        return f"read_parquet('{file}')"
    if kind == "txt":
        lines = f"read_csv('{file}', auto_detect=false, delim='|', columns={{'line': 'STRING'}})"
        fields = f"regexp_extract(line, '^{pattern_of(table)}$', {list(columns)})"
        typed = ", ".join(f"fields.{name}::{to} AS {name}" for name, to in table.columns)
        return f"(SELECT {typed} FROM (SELECT {fields} AS fields FROM {lines}))"
    options = {"tsv": r", delim='\t'", "utf16.csv": ", encoding='utf-16'"}.get(kind, "")
    dialect = "auto_detect=false, header=true, quote='\"', escape='\"'"
    return f"read_csv('{file}', {dialect}, columns={columns}{options})"


def ranked(table: Table, rows: str) -> str:
    rank = f"row_number() OVER (ORDER BY {table.key})"
    return f'CREATE TABLE "{table.name}" AS SELECT {rank} v, * FROM {rows} ORDER BY {table.key}'


def linked(graph: Workload, table: Table, rows: str) -> list[str]:
    keys = {each.name: each.key for each in graph.tables}
    joins = " ".join(
        f'JOIN "{label}" {end} ON {end}.{keys[label]} = e.{column}'
        for end, label, (column, _) in zip("ab", table.ends, table.columns)
    )
    properties = "".join(f", e.{name}" for name, _ in table.properties)
    return [
        f"CREATE TABLE {table.name} AS SELECT a.v s, b.v d{properties} FROM {rows} e {joins}"
        " ORDER BY 1, 2",
        f"CREATE TABLE {table.name}_in AS SELECT d, s{', rowid e' if properties else ''}"
        f" FROM {table.name} ORDER BY 1, 2",
    ]


def sql(graph: Workload, kind: str = "csv") -> Iterable[str]:
    """DuckDB is no graph store. It does the same work: ids by rank of key, edges in both orders."""
    for table in graph.tables:
        rows = rows_of(graph, table, kind)
        yield from linked(graph, table, rows) if table.ends else [ranked(table, rows)]


@dataclass
class Peers:
    installed: Path | None  # the folder that `make peers` fills
    folder: Path  # for what they write
    databases: dict[tuple[str, Path], Path] = field(default_factory=dict)

    def client(self, engine: str, where: object) -> list[object]:
        return [sys.executable, "-B", HERE / "client.py", engine, where]

    def run(self, peer: str, path: object, statements: Iterable[str], key: str = "0") -> Run:
        """Gives the time from opening to closing, and the rows."""
        text = "".join(f"{key} {statement}\n" for statement in statements)
        run = timed([*TIMEOUT, *self.client(peer, path)], text=text)
        lines = run.output.splitlines(keepends=True)
        rows = "".join(line for line in lines if line.startswith("["))
        return replace(run, seconds=float(lines[-1]), output=rows)

    def create(self, peer: str, statements: Iterable[str], name: str = "peer.db") -> Run:
        path = self.folder / name
        clear(path)
        run = self.run(peer, path, [*statements, "CHECKPOINT"])
        return replace(run, size=size_of(path))

    def load(self, peer: str, graph: Workload, name: str = "peer.db") -> Run:
        if peer != "neo4j-admin":
            return self.create(peer, sql(graph) if peer == "DuckDB" else cypher(peer, graph), name)
        home = self.folder / name
        command = [NEO4J, home, "admin", "database", "import", "full", *graph.neo4j_flags()]
        run = timed([*TIMEOUT, *command, f"--report-file={home}/import.report"], home)
        return replace(run, size=size_of(home / "data/databases"))

    def load_frames(self, graph: Workload) -> Run:
        """Loads Ladybug from pandas."""
        path = self.folder / "peer.db"
        copies = [f"COPY {table.name} FROM ${table.file}" for table in graph.tables]
        files = [graph.file(table, "parquet") for table in graph.tables]
        text = "\n".join([*schema(graph), *copies, "CHECKPOINT"])
        return Run(
            float(timed([*TIMEOUT, *FRAMES, "Ladybug", path, *files], path, text=text).output)
        )

    def database_of(self, peer: str, graph: Workload) -> Path:
        """Loads the workload the first time that it is asked for."""
        if (peer, graph.folder) not in self.databases:
            name = f"{peer}-{graph.folder.name}.db"
            self.load(peer, graph, name)
            self.databases[peer, graph.folder] = self.folder / name
        return self.databases[peer, graph.folder]

    def counts(self, peer: str, graph: Workload, loaded: Run) -> list[int]:
        """Counts the vertices and the edges in what was loaded last, and removes it."""
        path = self.folder / "peer.db"
        if peer == "neo4j-admin":
            found = re.findall(r"(\d+) nodes\s+(\d+) relationships", loaded.output)[-1]
            counts = [int(count) for count in found]
        else:
            forms = ["MATCH (v:{}) RETURN count(*)", "MATCH ()-[e:{}]->() RETURN count(*)"]
            if peer == "DuckDB":
                forms = ['SELECT count(*) FROM "{}"', "SELECT count(*) FROM {}_in"]
            asked = (forms[bool(table.ends)].format(table.name) for table in graph.tables)
            counts = [0, 0]
            for table, row in zip(graph.tables, self.run(peer, path, asked).output.splitlines()):
                counts[bool(table.ends)] += json.loads(row)[0]
        remove(path)
        return counts
