"""Checks of the arguments that several calls take."""

import operator
import os
import re
from collections.abc import Sequence

from graphkiln._errors import Error

Path = str | os.PathLike[str]


def optional_path(path: Path | None) -> bytes | None:
    return None if path is None else os.fsencode(path)


def paths(given: Path | Sequence[Path]) -> tuple[bytes, ...]:
    return tuple(map(os.fsencode, [given] if isinstance(given, (str, os.PathLike)) else given))


def seconds(keyword: str, value: float | None) -> float:
    """Returns 0 for no limit."""
    if value is not None and not value > 0:
        raise Error(f"{keyword}= needs a number of seconds above 0, not {value}")
    return value or 0


def count(keyword: str, value: int, least: int, most: int) -> int:
    if not least <= operator.index(value) <= most:
        raise Error(f"{keyword}= needs a number from {least} to {most}, not {value}")
    return value


def thread_count(threads: int | None) -> int:
    """Returns 0 for the default."""
    return 0 if threads is None else count("threads", threads, 1, 65536)


def memory_size(memory: int | str | None) -> int:
    """Returns a number of bytes, or 0 for the default."""
    if memory is None:
        return 0
    found = re.fullmatch(r"(\d+\.?\d*) ?(?:([kmgt])(?:i?b)?|b?)", str(memory).lower())
    size = float(found[1]) * 1024 ** " kmgt".index(found[2] or " ") if found else 0
    if not 8 << 20 <= size < 1 << 60:
        raise Error(f'memory= needs a size of at least 8M, such as "512M" or "2G", not {memory!r}')
    return int(size)
