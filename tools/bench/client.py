"""Runs statements in another engine, or through a server: client.py ENGINE PATH|PORT

It speaks as querying.c does. Each line of stdin is a value for $id, a space and a statement. For
each it prints the rows as JSON lines, and then the seconds that it took. At the end it prints the
seconds from opening to closing, which leave out Python's start and the loading of the engine.
"""
import base64
import http.client
import importlib
import json
import os
import sys
import time
import warnings
from contextlib import closing, contextmanager
from decimal import Decimal
from functools import cache, partial
from typing import Any, Callable, ContextManager, Iterator

USER, PASSWORD = "graphkiln", "bench"
HEADERS = {
    "Authorization": "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode(),
    "Content-Type": "application/json",
}
QUERY = "/db/neo4j/query/v2"

# Takes a statement and its parameters, and gives a list of rows.
Execute = Callable[[str, dict[str, int]], Any]


@contextmanager
def kuzu(module: Any, path: str) -> Iterator[Execute]:
    with closing(module.Database(path)) as database, closing(module.Connection(database)) as link:
        yield lambda text, parameters: link.execute(text, parameters).get_all()


@contextmanager
def kuzu_prepared(module: Any, path: str) -> Iterator[Execute]:
    """Only a statement's first run prepares it."""
    warnings.simplefilter("ignore", DeprecationWarning)
    with closing(module.Database(path)) as database, closing(module.Connection(database)) as link:
        prepare = cache(link.prepare)
        yield lambda text, parameters: link.execute(prepare(text), parameters).get_all()


@contextmanager
def neug(module: Any, path: str) -> Iterator[Execute]:
    def execute(text: str, _: dict[str, int]) -> Any:
        """The result of a COPY has an entry for each row that it read, and is not fetched."""
        result = link.execute(text)
        return list(result) if " RETURN " in text else []

    with closing(module.Database(path)) as database, closing(database.connect()) as link:
        yield execute


@contextmanager
def duckdb(module: Any, path: str) -> Iterator[Execute]:
    with module.connect(path) as link:
        link.execute("SET enable_progress_bar = false")
        yield lambda text, _: link.execute(text).fetchall()


@contextmanager
def duckdb_to(method: str, module: Any, path: str) -> Iterator[Execute]:
    """Keeps each result as a table or a frame, and gives its number of rows."""
    tables = []

    def execute(text: str, _: dict[str, int]) -> Any:
        tables.append(getattr(link.sql(text), method)())
        return [[len(tables[-1])]]

    with module.connect(path) as link:
        link.execute("SET enable_progress_bar = false")
        yield execute


@contextmanager
def bolt(module: Any, port: str) -> Iterator[Execute]:
    with module.GraphDatabase.driver(f"bolt://127.0.0.1:{port}", auth=(USER, PASSWORD)) as driver:
        with driver.session(database="neo4j") as session:
            yield lambda text, parameters: session.run(text, parameters).values()


@contextmanager
def query_api(_: Any, port: str) -> Iterator[Execute]:
    def execute(text: str, parameters: dict[str, int]) -> Any:
        body = json.dumps({"statement": text, "parameters": parameters})
        link.request("POST", QUERY, body.encode(), HEADERS)
        return json.load(link.getresponse())["data"]["values"]

    with closing(http.client.HTTPConnection("127.0.0.1", int(port))) as link:
        yield execute


# The modules that each engine needs, its own last, and the way to open it.
ENGINES: dict[str, tuple[str, Callable[[Any, str], ContextManager[Execute]]]] = {
    "Kuzu": ("kuzu", kuzu),
    "Ladybug": ("ladybug", kuzu),
    "Ladybug, prepared": ("ladybug", kuzu_prepared),
    "NeuG": ("neug", neug),
    "DuckDB": ("duckdb", duckdb),
    "DuckDB to Arrow": ("pyarrow.dataset duckdb", partial(duckdb_to, "to_arrow_table")),
    "DuckDB to pandas": ("pandas duckdb", partial(duckdb_to, "df")),
    "Bolt": ("neo4j", bolt),
    "HTTP": ("http", query_api),
}


def plain(value: object) -> object:
    """Ladybug's sum of ints is a decimal."""
    return int(value) if isinstance(value, Decimal) else str(value)


def main() -> None:
    out = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # NeuG logs to stdout.
    names, connect = ENGINES[sys.argv[1]]
    *_, module = map(importlib.import_module, names.split())
    opened = time.perf_counter()
    with connect(module, sys.argv[2]) as execute:
        for line in sys.stdin:
            key, text = line.strip().split(" ", 1)
            start = time.perf_counter()
            rows = execute(text, {"id": int(key)} if "$id" in text else {})
            taken = time.perf_counter() - start
            out.writelines(json.dumps(row, default=plain) + "\n" for row in rows)
            print(taken, file=out, flush=True)
    print(time.perf_counter() - opened, file=out, flush=True)


if __name__ == "__main__":
    main()
