"""Who is measured, and in what order."""
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Callable

from inputs import Workload, workload
from measure import Failed, Run, Task, in_turn, say
from peers import Peers
from program import Program


@dataclass
class Ours:
    run: Run
    before: float | None  # the baseline's seconds


@dataclass
class Contest:
    folder: Path
    scale: float
    runs: int
    program: Program
    baseline: Program | None
    peers: Peers
    match: str = ""  # a regular expression for the names of the features to time
    after_peer: bool = field(default=True, init=False)

    def workload(self, name: str, mapping: str = "", times: float = 1) -> Workload:
        generator = self.program.tool("workload")
        return workload(name, self.scale * times, self.folder, generator, mapping)

    def turns(self, tasks: dict[str, Task], runs: int = 0) -> dict[str, Run]:
        """A run after a peer's pays for the memory that the peer gave back, so it is dropped."""
        if self.after_peer:
            next(iter(tasks.values()))()
            self.after_peer = False
        return in_turn(tasks, runs or self.runs)

    def ours(self, task: Callable[[Program], Run], runs: int = 0) -> Ours:
        """Takes turns with the baseline, unless that lacks the feature."""
        tasks: dict[str, Task] = {"now": partial(task, self.program)}
        if self.baseline:
            try:
                taken = self.turns({**tasks, "before": partial(task, self.baseline)}, runs)
                return Ours(taken["now"], taken["before"].seconds)
            except Failed as failure:
                say(f"trying again without the baseline: {failure}")
        return Ours(self.turns(tasks, runs)["now"], None)

    def theirs(self, task: Task, runs: int = 0) -> Run | None:
        if not self.peers.installed:
            return None
        self.after_peer = True
        return in_turn({"peer": task}, runs or self.runs)["peer"]
