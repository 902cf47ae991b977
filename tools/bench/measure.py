"""Measurements of whole processes."""
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable, Mapping, Sequence

PATIENCE = 15  # seconds, after which a task is not repeated


class Failed(Exception):
    """A program did not do its task."""


@dataclass
class Run:
    seconds: float
    peak: int = 0  # bytes resident, mapped pages included
    size: int = 0  # bytes on disk
    output: str = ""


Task = Callable[[], Run]


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def remove(path: Path) -> None:
    """Removes the file or folder, and whatever its loader keeps beside it."""
    for entry in path.parent.glob(path.name + "*"):
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def clear(target: Path) -> None:
    """Gives a task that writes `target` a clean start, with no writes of another pending."""
    remove(target)
    os.sync()


def size_of(path: Path) -> int:
    entries = [*path.parent.glob(path.name + "*"), *path.rglob("*")]
    return sum(entry.stat().st_blocks * 512 for entry in entries if entry.is_file())


def timed(
    command: Sequence[object],
    target: Path | None = None,
    limit: str = "",
    text: str = "",
    code: int = 0,
) -> Run:
    """Runs a command that reads `text`, writes `target` from a clean start, and exits with `code`.

    It runs under `ulimit LIMIT`, if that is given."""
    words = [str(word) for word in command]
    if limit:
        words = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *words]
    if target:
        clear(target)
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as log:
        given.write(text)
        given.seek(0)
        start = time.perf_counter()
        with subprocess.Popen(
            words, stdin=given, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if (ended := os.waitstatus_to_exitcode(status)) != code:
            log.seek(0)
            raise Failed(f"{' '.join(words)} ended with {ended}: {log.read()[-1000:]}")
    return Run(seconds, usage.ru_maxrss * 1024, size_of(target) if target else 0, output)


def in_turn(tasks: Mapping[str, Task], runs: int) -> dict[str, Run]:
    """Takes turns, so that a slow spell of the machine falls on all alike.

    Gives the first run of each, with the median of the times."""
    taken: dict[str, list[Run]] = {name: [] for name in tasks}
    start = time.monotonic()
    for _ in range(runs):
        for name, task in tasks.items():
            taken[name].append(task())
        if time.monotonic() - start > PATIENCE * len(tasks):
            break
    return {
        name: replace(each[0], seconds=statistics.median_low(run.seconds for run in each))
        for name, each in taken.items()
    }
