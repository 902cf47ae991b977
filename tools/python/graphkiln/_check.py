"""The options of a check, as both a store and a build take them."""

from collections.abc import Mapping, Sequence
from typing import Any

from graphkiln import _native
from graphkiln._arguments import Path, count, optional_path, paths
from graphkiln._values import encode

DEFAULT_LIMIT = 10


def check_request(
    rules: Path | Sequence[Path],
    parameters: Mapping[str, Any] | None,
    seconds: float,
    junit: Path | None,
    memory: int = 0,
    limit: int = DEFAULT_LIMIT,
) -> "_native.Check":
    rows = count("limit", limit, 0, 2**64 - 1)
    return paths(rules), dict(parameters or ()), encode, seconds, memory, rows, optional_path(junit)
