"""Reads a store: queries, checks, vertices and edges."""

import importlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from graphkiln import _native
from graphkiln._arguments import Path, memory_size, seconds, thread_count
from graphkiln._check import DEFAULT_LIMIT, check_request
from graphkiln._errors import Error
from graphkiln._report import CheckReport
from graphkiln._values import decode, encode


def require(package: str, method: str) -> Any:
    try:
        return importlib.import_module(package)
    except ModuleNotFoundError as cause:
        if cause.name != package:
            raise
        message = f"{method}() needs {package}; install it with: pip install {package}"
        raise ModuleNotFoundError(message, name=package) from None


class Result:
    """A table of a query's rows, or of vertices or edges.

    It can be read any number of times, from any thread, and also after its store has been closed.
    Iterating gives a tuple for each row. `notes` tell of parts of a query that can never match.
    """

    __slots__ = ("_table", "notes")

    def __init__(self, table: object, notes: list[str]) -> None:
        self._table = table
        self.notes = notes

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return _native.names(_native.stream(self._table))

    def __repr__(self) -> str:
        notes = "".join(f"; {note}" for note in self.notes)
        return f"<graphkiln.Result: {', '.join(self.columns)}{notes}>"

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        stream = _native.stream(self._table)
        while columns := _native.next_columns(stream, decode):
            yield from zip(*columns)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Returns a new stream of the whole table, always in the table's own schema."""
        return _native.stream(self._table)

    def _read(self, method: str) -> Any:
        """Going batch by batch lets Ctrl-C in."""
        pyarrow = require("pyarrow", method)
        reader = pyarrow.RecordBatchReader.from_stream(self)
        try:
            return pyarrow.Table.from_batches([batch for batch in reader], reader.schema)
        except OSError as cause:
            raise Error(str(cause), "damaged") from None

    def to_arrow(self) -> Any:
        """Returns a pyarrow.Table."""
        return self._read("to_arrow")

    def to_polars(self) -> Any:
        """Returns a polars.DataFrame."""
        polars = require("polars", "to_polars")
        try:
            return polars.DataFrame(self)
        except polars.exceptions.ComputeError as cause:
            raise Error(str(cause), "damaged") from None

    def to_pandas(self) -> Any:
        """Returns a pandas.DataFrame.

        Ints and bools with nulls get pandas' nullable types. Lists, maps, JSON and the values for
        which Arrow has no type are the same objects as in rows.
        """
        pandas = require("pandas", "to_pandas")
        table = self._read("to_pandas")
        nullable = {"int64": pandas.Int64Dtype(), "bool": pandas.BooleanDtype()}
        columns = {}
        for name, column in zip(table.column_names, table.columns):
            kind = str(column.type)
            if kind.startswith(("large_list", "struct", "extension")):
                stream = table.select([name]).__arrow_c_stream__()
                values = []
                while batch := _native.next_columns(stream, decode):
                    values += batch[0]
                columns[name] = pandas.Series(values, dtype=object)
            elif kind in nullable and column.null_count:
                columns[name] = column.to_pandas(types_mapper=lambda _: nullable[kind])
            else:
                # The frame must be writable, and an array that is shared with Arrow is not.
                series = column.to_pandas()
                columns[name] = series.copy() if column.num_chunks == 1 else series
        return pandas.DataFrame(columns, copy=False)


class Prepared:
    """A query that runs each time it is called, from any thread, while its store is open."""

    __slots__ = ("_store", "_query")

    def __init__(self, store: object, query: object) -> None:
        self._store = store
        self._query = query

    def __call__(
        self,
        parameters: Mapping[str, Any] | None = None,
        *,
        timeout: float | None = None,
        memory: int | str | None = None,
        threads: int | None = None,
    ) -> Result:
        limits = seconds("timeout", timeout), memory_size(memory), thread_count(threads)
        given: dict[str, Any] = dict(parameters or ())
        return Result(*_native.query(self._store, self._query, given, encode, *limits))


class Store:
    """An open store. Any number of threads may use it at once."""

    def __init__(self, path: Path) -> None:
        self.path = os.fspath(path)
        self._store = _native.open(os.fsencode(path))

    def __repr__(self) -> str:
        return f"<graphkiln.Store: {self.path}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Later calls raise Error. Calls that are under way finish, and results stay readable."""
        _native.close(self._store)

    @property
    def schema(self) -> dict[str, Any]:
        """The key spaces, labels and edge types, with their counts, and the digest."""
        schema: dict[str, Any] = json.loads(_native.schema(self._store))
        return schema

    def query(
        self,
        text: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        timeout: float | None = None,
        memory: int | str | None = None,
        threads: int | None = None,
    ) -> Result:
        """Runs a Cypher query to its end. `timeout` is in seconds."""
        run = Prepared(self._store, text)
        return run(parameters, timeout=timeout, memory=memory, threads=threads)

    def prepare(self, text: str) -> Prepared:
        """Parses and plans a query once, to be called with any parameters."""
        return Prepared(self._store, _native.prepare(self._store, text))

    def check(
        self,
        rules: Path | Sequence[Path],
        parameters: Mapping[str, Any] | None = None,
        *,
        timeout: float | None = None,
        memory: int | str | None = None,
        limit: int = DEFAULT_LIMIT,
        junit: Path | None = None,
    ) -> CheckReport:
        """Runs the rules of one or more files. The report is true only if all of them pass.

        `timeout` and `memory` are for each rule, and `limit` is the most rows to keep of one. A
        rule that is broken or in trouble raises nothing, but a file that cannot be read does.
        """
        request = check_request(
            rules, parameters, seconds("timeout", timeout), junit, memory_size(memory), limit
        )
        return CheckReport(json.loads(_native.check(self._store, request)))

    def vertices(self, key_space: str, columns: Sequence[str] | None = None) -> Result:
        """The vertices of a label's key space: the dense `_id`, the key and the properties."""
        return self._table(False, key_space, columns)

    def edges(self, type: str, columns: Sequence[str] | None = None) -> Result:
        """The edges of a type: the `_id` of their ends as `_from` and `_to`, and the properties."""
        return self._table(True, type, columns)

    def _table(self, of_edges: bool, name: str, columns: Sequence[str] | None) -> Result:
        names = [columns] if isinstance(columns, str) else columns
        chosen = None if names is None else tuple(names)
        return Result(_native.table(self._store, of_edges, name, chosen), [])


def open(path: Path) -> Store:
    """Opens a store, to be closed by a `with` statement or by its `close`."""
    return Store(path)
