"""Turns paths, frames and streams into the extension's inputs.

No library of frames is imported here. If the user has an object of one, it is loaded already.
"""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from graphkiln._arguments import Path
from graphkiln._errors import DataWarning, Error

if TYPE_CHECKING:
    from graphkiln._native import Input


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object:
        ...


class LazyFrame(Protocol):
    def collect_batches(self) -> Any:
        ...


Part = Path | ArrowStream | LazyFrame
Source = Part | Sequence[Part]

IN_MEMORY = ("pandas.DataFrame", "polars.DataFrame", "pyarrow.Table", "pyarrow.RecordBatch")
# The methods that give a stream, of the objects that are not one themselves.
LAZY: dict[str, Callable[[Any], Any]] = {
    "polars.LazyFrame": lambda frame: frame.collect_batches(),
    "pyarrow.dataset.Dataset": lambda dataset: dataset.scanner().to_reader(),
    "pyarrow.dataset.Scanner": lambda scanner: scanner.to_reader(),
}


def is_a(value: object, class_name: str) -> bool:
    module, _, name = class_name.rpartition(".")
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def index_to_columns(name: str, frame: Any) -> Any:
    """A named level of the index becomes a column. Unnamed ints only number the rows."""
    levels = []
    for level, label in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if label is None:
            if len(values) and values.dtype.kind not in "iu":
                warnings.warn(
                    f"the index of {name} has no name, so it is left out; to make it a column, name"
                    " it with rename_axis(), or else drop it with reset_index(drop=True)",
                    DataWarning,
                    stacklevel=4,
                )
        elif label not in frame.columns:
            levels.append(level)
        elif not values.equals(sys.modules["pandas"].Index(frame[label])):
            raise Error(f"{name} has an index and a different column named {label!r}; rename one")
    return (frame.reset_index(levels) if levels else frame).reset_index(drop=True)


def refuse_objects(frame: Any) -> None:
    """Polars would export the addresses of Python's objects."""
    for column, kind in frame.collect_schema().items():
        if kind == sys.modules["polars"].Object:
            raise TypeError(f'the column "{column}" holds objects; convert it or drop it')


def open_stream(name: str, source: Any) -> object:
    try:
        if is_a(source, "polars.DataFrame") or is_a(source, "polars.LazyFrame"):
            refuse_objects(source)
        for class_name, to_stream in LAZY.items():
            if is_a(source, class_name):
                source = to_stream(source)
        return source.__arrow_c_stream__()
    except Exception as cause:
        raise Error(f"cannot read the table {name}: {cause}", "bad_data") from cause


def to_inputs(sources: Iterable[tuple[str | None, Source]]) -> tuple[Input, ...]:
    inputs: list[Input] = []
    iterators = set()
    for name, source in sources:
        parts: Sequence[Any] = source if isinstance(source, (list, tuple)) else [source]
        if not parts:
            raise Error(f"the source {name} is an empty list; give it a path or a table")
        for part in parts:
            if isinstance(part, (str, os.PathLike)):
                inputs.append((name, os.fsencode(part), False))
                continue
            if not hasattr(part, "__arrow_c_stream__") and not any(is_a(part, c) for c in LAZY):
                raise TypeError(
                    "a source must be a path, a DataFrame or something else with"
                    f" __arrow_c_stream__, and {name or 'this'} is a {type(part).__name__}"
                )
            if name is None:
                raise TypeError('a table needs a name; give the sources as {"people": frame}')
            if isinstance(part, Iterator):
                if id(part) in iterators:
                    raise Error(f"the stream of {name} is given twice, and can be read only once")
                iterators.add(id(part))
            if is_a(part, "pandas.DataFrame"):
                part = index_to_columns(name, part)
            in_memory = any(is_a(part, class_name) for class_name in IN_MEMORY)
            inputs.append((name, partial(open_stream, name, part), in_memory))
    return tuple(inputs)
