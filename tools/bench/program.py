"""One build of graphkiln, as the benchmark runs it."""
import json
from dataclasses import dataclass, field
from pathlib import Path

from inputs import FRAMES
from measure import Run, timed


@dataclass
class Program:
    build: Path
    folder: Path  # for what it writes
    stores: dict[Path, Path] = field(default_factory=dict)

    def tool(self, name: str) -> Path:
        return self.build / "tools/bench" / name

    def run(self, *words: object, target: Path | None = None, code: int = 0) -> Run:
        return timed([self.build / "graphkiln", *words], target, code=code)

    def load(self, *words: object, store: str = "store.gk", limit: str = "") -> Run:
        target = self.folder / store
        command = [self.build / "graphkiln", "build", *words, "-o", target, "--quiet", "--json"]
        return timed(command, target, limit)

    def python(self, *words: object, target: Path | None = None) -> Run:
        command = ["env", f"PYTHONPATH={self.build}/python", *FRAMES, *words]
        return Run(float(timed(command, target).output))

    def store_of(self, mapping: Path, *options: object) -> Path:
        """Builds the store the first time that it is asked for."""
        if mapping not in self.stores:
            name = f"kept-{len(self.stores)}.gk"
            self.load(mapping, *options, store=name)
            self.stores[mapping] = self.folder / name
        return self.stores[mapping]

    def verified_counts(self, run: Run) -> list[int]:
        summary = json.loads(run.output)
        self.run("verify", summary["store"])
        return [summary["vertices"], summary["edges"]]


def digest_of(run: Run) -> str:
    return str(json.loads(run.output)["digest"])
