"""Writes a mapping that is given as a dict as YAML, which is what the library reads."""

import json
import os
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

# JSON allows these in a string. YAML refuses them, or takes them for line ends.
UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
NAME = "mapping"


def scalar(value: Any, place: str) -> str:
    if isinstance(value, (os.PathLike, date)):
        value = value.isoformat() if isinstance(value, date) else os.fspath(value)
    if not isinstance(value, str | int | float | None):
        raise TypeError(f"{place} is a {type(value).__name__}, which a mapping cannot hold")
    text = json.dumps(value, ensure_ascii=False)
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class MappingText:
    """Each value starts a line, so that the line in a message tells which value is meant."""

    def __init__(self, mapping: Mapping[str, Any]) -> None:
        self.lines = [""]
        self.places = [NAME]
        self.add(mapping, NAME)

    def add(self, value: Any, place: str) -> None:
        items: list[tuple[Any, str, Any]]
        if isinstance(value, Mapping):
            brackets = "{}"
            items = [(key, f"{scalar(key, place)}: ", item) for key, item in value.items()]
        elif isinstance(value, (list, tuple)):
            brackets = "[]"
            items = [(index, "", item) for index, item in enumerate(value)]
        else:
            self.lines[-1] += scalar(value, place)
            return
        self.lines[-1] += brackets[0]
        for key, start, item in items:
            self.lines.append(f" {start}")
            self.places.append(f"{place}[{key!r}]")
            self.add(item, self.places[-1])
            self.lines[-1] += ","
        self.lines[-1] += brackets[1]

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def locate(self, message: str) -> str:
        """Replaces a place such as mapping:7:2 by one such as mapping['sources'][0]."""
        return re.sub(
            rf"^{NAME}:(\d+)(:\d+)?",
            lambda found: self.places[min(int(found[1]), len(self.places)) - 1],
            message,
        )
