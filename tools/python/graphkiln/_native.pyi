"""The C extension, whose source is in tools/python/native. Handles and streams are capsules."""

from collections.abc import Callable
from typing import Any, TypeAlias

from graphkiln._errors import Error

# A source's name; a path, or a function that opens a stream; and whether its batches are in memory.
Input: TypeAlias = tuple[str | None, bytes | Callable[[], object], bool]
# Threads and memory, with 0 for the default; the temporary folder; and a function for the members
# of a gk_progress.
Resources: TypeAlias = tuple[
    int, int, bytes | None, Callable[[str, int, float, float], object] | None
]
# The files of rules; the parameters and their encoder, the seconds and the memory, as for a query;
# the most rows to keep of a rule; and the JUnit file.
Check: TypeAlias = tuple[
    tuple[bytes, ...],
    dict[str, Any],
    Callable[[Any], tuple[int, object]],
    float,
    int,
    int,
    bytes | None,
]

def version() -> str: ...
def suggest(inputs: tuple[Input, ...], resources: Resources, folder: bytes | None, /) -> bytes: ...
def build(
    inputs: tuple[Input, ...],
    resources: Resources,
    mapping_path: bytes | None,
    mapping_text: bytes | None,
    output: bytes | None,
    bases: tuple[bytes, ...],
    commands: tuple[tuple[str, bytes], ...],
    variables: tuple[tuple[str, bytes], ...],
    schema: bytes | None,
    force: bool,
    dry_run: bool,
    max_bad_rows: int,
    rejects: bytes | None,
    check: Check | None,
    /,
) -> tuple[bytearray, Error | None]:
    """Returns the report as JSON, and any failure. A failure without a report is raised."""

def open(path: bytes, /) -> object: ...
def close(store: object, /) -> None: ...
def schema(store: object, /) -> str: ...
def prepare(store: object, text: str, /) -> object: ...
def query(
    store: object,
    text_or_prepared: object,
    parameters: dict[str, Any],
    encode: Callable[[Any], tuple[int, object]],
    seconds: float,
    memory: int,
    threads: int,
    /,
) -> tuple[object, list[str]]:
    """Returns a table and the query's notes."""

def check(store: object, check: Check, /) -> bytearray:
    """Returns the report as JSON."""

def table(
    store: object, of_edges: bool, name: str, columns: tuple[str, ...] | None, /
) -> object: ...
def stream(table: object, /) -> object: ...
def names(stream: object, /) -> list[str]: ...
def next_columns(
    stream: object, decode: Callable[[list[Any], str, str | None, list[str]], list[Any]], /
) -> list[list[Any]] | None:
    """Returns the columns of the next batch, or None after the last."""
