"""Inputs for the benchmark, and whole-process measurements."""
import filecmp
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Mapping, Sequence

HERE = Path(__file__).resolve().parent


@dataclass
class Run:
    seconds: float
    peak: int  # bytes resident, mapped pages included
    size: int  # bytes on disk
    output: str


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def remove(path: Path) -> None:
    """The file, and whatever its loader keeps beside it."""
    for entry in path.parent.glob(path.name + "*"):
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def size_of(path: Path) -> int:
    return sum(
        entry.stat().st_size for entry in path.parent.glob(path.name + "*") if entry.is_file()
    )


def timed(command: Sequence[object], target: Path, limit: str = "") -> Run:
    """Runs a loader that writes `target`, from a clean start, under `ulimit LIMIT` if given."""
    words = [str(word) for word in command]
    if limit:
        words = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *words]
    remove(target)
    os.sync()
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"failed: {' '.join(words)}")
    return Run(seconds, usage.ru_maxrss * 1024, size_of(target), output)


def in_turn(loaders: Mapping[str, Callable[[], Run]], runs: int) -> dict[str, Run]:
    """Takes turns, so that a slow spell of the machine falls on all alike. Gives medians."""
    taken: dict[str, list[Run]] = {name: [] for name in loaders}
    for _ in range(runs):
        for name, load in loaders.items():
            taken[name].append(load())
            say(f"  {name}: {taken[name][-1].seconds:.2f} s")
    return {
        name: Run(
            statistics.median(run.seconds for run in each),
            statistics.median_high(run.peak for run in each),
            each[-1].size,
            each[-1].output,
        )
        for name, each in taken.items()
    }


@dataclass
class Bench:
    build: Path
    folder: Path
    scale: float
    runs: int

    def inputs(self, name: str, mapping: str = "", times: int = 1) -> Path:
        """A workload's folder, written once for each generator, and read into the page cache."""
        folder = self.folder / f"{name}-{self.scale * times:g}"
        stamp = folder / "workload.c"
        if not stamp.exists() or not filecmp.cmp(stamp, HERE / "workload.c", shallow=False):
            say(f"writing {folder.name}")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            generator = self.build / "tools/bench/workload"
            subprocess.run([generator, name, folder, str(self.scale * times)], check=True)
            shutil.copy(HERE / "workload.c", stamp)
        shutil.copy(HERE / "mappings" / f"{mapping or name}.yaml", folder / "mapping.yaml")
        subprocess.run(["cat", *folder.glob("*.csv")], stdout=subprocess.DEVNULL, check=True)
        return folder

    def graphkiln(
        self,
        inputs: Path,
        *options: object,
        store: str = "store.gk",
        limit: str = "",
        mapping: str = "mapping.yaml",
    ) -> Run:
        target = self.folder / store
        return timed(
            [
                self.build / "graphkiln",
                "build",
                *([inputs / mapping] if mapping else []),
                "-o",
                target,
                "--quiet",
                "--json",
                *options,
            ],
            target,
            limit,
        )

    def verified_counts(self, run: Run) -> list[int]:
        summary = json.loads(run.output)
        subprocess.run(
            [self.build / "graphkiln", "verify", summary["store"]],
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return [summary["vertices"], summary["edges"]]

    def install_peers(self) -> None:
        folder = self.folder / "peers"
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(HERE / "peers.js", folder)
        shutil.copy(HERE / "package.json", folder)
        subprocess.run(
            ["npm", "install", "--no-audit", "--no-fund", "--loglevel=error"],
            cwd=folder,
            stdout=sys.stderr,
            check=True,
        )

    def peer_command(self, action: str, peer: str, workload: str, inputs: Path) -> list[str]:
        script = self.folder / "peers/peers.js"
        return [
            "node",
            str(script),
            action,
            peer,
            workload,
            str(inputs),
            str(self.folder / f"{peer}.db"),
        ]

    def peer(self, peer: str, workload: str, inputs: Path) -> Run:
        return timed(self.peer_command("load", peer, workload, inputs), self.folder / f"{peer}.db")

    def peer_counts(self, peer: str, workload: str, inputs: Path) -> list[int]:
        output = subprocess.check_output(self.peer_command("count", peer, workload, inputs))
        remove(self.folder / f"{peer}.db")
        return [int(line) for line in output.split()]
