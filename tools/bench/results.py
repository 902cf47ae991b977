"""The benchmark's figures."""
import operator
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from contest import Ours
from measure import Run

MIB = 1 << 20
RELATIONS = {">=": operator.ge, "<=": operator.le, "<": operator.lt}
# Each feature is timed at these fractions of the scale.
SIZES = {"small": 0.01, "large": 1}


@dataclass
class Load:
    workload: str
    loader: str
    seconds: float | None  # None if it failed
    peak_memory: int = 0
    store_size: int = 0

    @staticmethod
    def of(workload: str, loader: str, run: Run) -> "Load":
        return Load(workload, loader, run.seconds, run.peak, run.size)


@dataclass
class Comparison:
    name: str
    interface: str
    against: str
    size: str
    ours: float
    theirs: float | None
    before: float | None

    @staticmethod
    def of(
        name: str, interface: str, against: str, size: str, ours: Ours, theirs: Run | None
    ) -> "Comparison":
        seconds = theirs.seconds if theirs else None
        return Comparison(name, interface, against, size, ours.run.seconds, seconds, ours.before)

    def __str__(self) -> str:
        peer = f", {self.against} {self.theirs:.3g} s" if self.theirs else ""
        return f"{self.name}, {self.interface}, {self.size}: {self.ours:.3g} s{peer}"


@dataclass
class Check:
    workload: str
    measure: str
    value: float
    target: str
    met: bool


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") / (1 << 30)
    return (
        f"{len(os.sched_getaffinity(0))} processors, {model[1] if model else os.uname().machine}, "
        f"{memory:.0f} GiB"
    )


@dataclass
class Results:
    scale: float
    runs: int
    machine: str = field(default_factory=machine)
    loads: list[Load] = field(default_factory=list)
    features: list[Comparison] = field(default_factory=list)
    queries: list[Comparison] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)

    def check(self, workload: str, measure: str, value: float, relation: str, bound: float) -> None:
        met = RELATIONS[relation](value, bound)
        self.checks.append(Check(workload, measure, value, f"{relation} {bound:g}", met))
