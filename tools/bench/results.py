"""The benchmark's figures, as tables, as JSON and as a chart."""
import operator
import os
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from measure import Run

MIB = 1 << 20
RELATIONS = {">=": operator.ge, "<=": operator.le, "<": operator.lt}


@dataclass
class Load:
    workload: str
    loader: str
    seconds: float
    peak_memory: int
    store_size: int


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


def table(header: list[str], rows: list[list[str]]) -> str:
    """Markdown, aligned so that it also reads well on a terminal."""
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "".join("| " + " | ".join(map(str.ljust, line, widths)) + " |\n" for line in lines)


@dataclass
class Results:
    scale: float
    runs: int
    machine: str = field(default_factory=machine)
    loads: list[Load] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)

    def add(self, workload: str, runs: dict[str, Run]) -> None:
        self.loads += [
            Load(workload, name, run.seconds, run.peak, run.size) for name, run in runs.items()
        ]

    def check(self, workload: str, measure: str, value: float, relation: str, bound: float) -> None:
        self.checks.append(
            Check(
                workload, measure, value, f"{relation} {bound:g}", RELATIONS[relation](value, bound)
            )
        )

    def as_json(self) -> dict[str, object]:
        return asdict(self)

    def as_text(self) -> str:
        loads = table(
            ["workload", "loader", "wall time", "peak memory", "store"],
            [
                [
                    x.workload,
                    x.loader,
                    f"{x.seconds:.2f} s",
                    f"{x.peak_memory / MIB:,.0f} MiB",
                    f"{x.store_size / MIB:,.0f} MiB",
                ]
                for x in self.loads
            ],
        )
        checks = table(
            ["workload", "measure", "value", "target", ""],
            [
                [x.workload, x.measure, f"{x.value:.2f}", x.target, "met" if x.met else "MISSED"]
                for x in self.checks
            ],
        )
        return (
            f"scale {self.scale:g}, medians of {self.runs}, on {self.machine}\n\n{loads}\n{checks}"
        )

    def as_chart(self, loaders: list[str]) -> str:
        """Wall times as bars, each workload to its own scale."""
        shapes, y = [], 8
        for workload in dict.fromkeys(
            load.workload for load in self.loads if load.loader == loaders[-1]
        ):
            loads = [x for x in self.loads if x.workload == workload and x.loader in loaders]
            shapes.append(
                f'<text x="12" y="{y + 18}" font-weight="bold">{workload}: wall time</text>'
            )
            for load in sorted(loads, key=lambda x: x.seconds):
                y += 26
                width = 440 * load.seconds / max(x.seconds for x in loads)
                colour = "#c8501e" if load.loader == loaders[0] else "#9aa4ad"
                shapes += [
                    f'<text x="92" y="{y + 16}" text-anchor="end">{load.loader}</text>',
                    f'<rect x="100" y="{y + 2}" width="{width:.1f}" height="19" fill="{colour}"/>',
                    f'<text x="{106 + width:.1f}" y="{y + 16}">{load.seconds:.1f} s</text>',
                ]
            y += 38
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="610" height="{y}" '
            'font-family="sans-serif" font-size="14">\n'
            f'<rect width="610" height="{y}" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n"
        )
