"""Suggests mappings, and builds stores."""

import json
import os
import signal
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any, Literal

from graphkiln import _native
from graphkiln._arguments import (
    Path,
    count,
    memory_size,
    optional_path,
    paths,
    seconds,
    thread_count,
)
from graphkiln._check import check_request
from graphkiln._errors import BadRows, CheckFailed, DataWarning, Error
from graphkiln._mapping import NAME, MappingText
from graphkiln._progress import Callback, reporting
from graphkiln._report import Report
from graphkiln._sources import Source, to_inputs

ALL_BAD_ROWS = 2**64 - 1
SHOWN_PROBLEMS = 10


@contextmanager
def keeping_interrupts() -> Iterator[None]:
    """Ctrl-C may strike inside a user's stream. An Arrow stream can pass on only an error's text,
    so this remembers the exception itself, and raises it in place of the Error."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    handle = handler
    raised: list[BaseException] = []

    def remember(number: int, frame: FrameType | None) -> None:
        try:
            handle(number, frame)
        except BaseException as interrupt:
            raised.append(interrupt)
            raise

    signal.signal(signal.SIGINT, remember)
    try:
        yield
    except Error:
        if raised:
            raise raised.pop() from None
        raise
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def running(
    threads: int | None,
    memory: int | str | None,
    temp_dir: Path | None,
    progress: bool | Callback | None,
) -> Iterator["_native.Resources"]:
    with keeping_interrupts(), reporting(progress) as report:
        yield thread_count(threads), memory_size(memory), optional_path(temp_dir), report


def suggest(
    sources: Mapping[str, Source] | Sequence[Path] | Path,
    *,
    folder: Path | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    temp_dir: Path | None = None,
    progress: bool | Callback | None = None,
) -> str:
    """Returns a first mapping, as YAML, for some named sources or for some files.

    `folder` is where the mapping will be saved: files inside it get relative paths. The other
    options are those of `build`.
    """
    inputs = to_inputs(sources.items() if isinstance(sources, Mapping) else [(None, sources)])
    with running(threads, memory, temp_dir, progress) as resources:
        return os.fsdecode(_native.suggest(inputs, resources, optional_path(folder)))


def settings(values: Mapping[str, Path] | None) -> tuple[tuple[str, bytes], ...]:
    return tuple((name, os.fsencode(value)) for name, value in (values or {}).items())


def refusal(failure: Error, report: Report) -> Error:
    """Returns the exception for a build that failed on its data, with the first of the reasons."""
    kind: type[BadRows | CheckFailed]
    if report.check is None:
        kind = BadRows
        first = [problem["message"] for group in report.problems for problem in group["first"]]
    else:
        kind, first = CheckFailed, list(map(str, report.check.failures))
    return kind("\n  ".join([str(failure), *first[:SHOWN_PROBLEMS]]), report)


def build(
    mapping: Mapping[str, Any] | Path | None,
    output: Path | None = None,
    *,
    sources: Mapping[str, Source] | None = None,
    base: Path | Sequence[Path] | None = None,
    force: bool = False,
    dry_run: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    temp_dir: Path | None = None,
    max_bad_rows: int | Literal["all"] = 0,
    rejects: Path | None = None,
    commands: Mapping[str, str] | None = None,
    variables: Mapping[str, Path] | None = None,
    schema: Path | None = None,
    check: Path | Sequence[Path] | None = None,
    parameters: Mapping[str, Any] | None = None,
    check_timeout: float | None = None,
    junit: Path | None = None,
    progress: bool | Callback | None = None,
) -> Report:
    """Builds the store `output`, and returns the report.

    `mapping` is a dict, a path, or YAML of more than one line. With None, the stores of `base` are
    merged. `sources` gives the mapping's sources, by name, a path or a table each, or a list of
    those. `progress` is True, False or a function; by default, a long build shows a bar on a
    terminal or in a notebook. `check` names files of rules that the store must pass, and
    `parameters` are for those. The other options are those of the command line.

    Raises BadRows if there are more than `max_bad_rows`, CheckFailed if a rule does not pass, and
    Error for any other failure. Then, as after Ctrl-C, no store is written.
    """
    bases = () if base is None else paths(base)
    if output is None and not dry_run:
        raise Error("build needs the path of the store to write, or dry_run=True")
    if mapping is None and (not bases or sources or commands or variables or schema):
        raise Error("build needs a mapping, unless it only merges the stores of base=")
    if check is None and (parameters or check_timeout or junit):
        raise Error("parameters=, check_timeout= and junit= need check= and the rules")
    timeout = seconds("check_timeout", check_timeout)
    rules = None if check is None else check_request(check, parameters, timeout, junit)
    path: Path | None = NAME
    text: MappingText | str | None = None
    if isinstance(mapping, Mapping):
        text = MappingText(mapping)
    elif isinstance(mapping, str) and ("\n" in mapping or mapping.startswith("{")):
        text = mapping
    else:
        path = mapping
    limit = ALL_BAD_ROWS if max_bad_rows == "all" else max_bad_rows
    inputs = to_inputs((sources or {}).items())
    try:
        with running(threads, memory, temp_dir, progress) as resources:
            summary, failure = _native.build(
                inputs,
                resources,
                optional_path(path),
                None if text is None else str(text).encode(errors="surrogateescape"),
                optional_path(output),
                bases,
                settings(commands),
                settings(variables),
                optional_path(schema),
                force,
                dry_run,
                count("max_bad_rows", limit, 0, ALL_BAD_ROWS),
                optional_path(rejects),
                rules,
            )
    except Error as error:
        if isinstance(text, MappingText):
            error.args = (text.locate(str(error)),)
        raise
    report = Report(json.loads(summary))
    for warning in report.warnings:
        warnings.warn(warning, DataWarning, stacklevel=2)
    if failure:
        raise refusal(failure, report) if failure.status == "bad_data" else failure
    return report
