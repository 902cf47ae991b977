"""Shows the figures as tables and as a chart. A ratio is their time over ours."""
from results import MIB, SIZES, Check, Comparison, Load, Results


def table(header: list[str], rows: list[list[str]]) -> str:
    """Markdown, aligned so that it also reads well on a terminal."""
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "".join("| " + " | ".join(map(str.ljust, line, widths)) + " |\n" for line in lines)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:#.2g}".rstrip(".")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{figure(seconds)} s" if seconds >= 0.0995 else f"{figure(seconds * 1e3)} ms"


def ratio(theirs: float | None, ours: float | None) -> str:
    return figure(theirs / ours) if theirs and ours else ""


def mebibytes(size: int) -> str:
    return f"{size / MIB:,.0f} MiB" if size else ""


def by_workload(loads: list[Load]) -> dict[str, list[Load]]:
    """The fastest comes first, and one that failed last."""
    ordered = sorted(loads, key=lambda load: load.seconds or float("inf"))
    return {x.workload: [load for load in ordered if load.workload == x.workload] for x in loads}


def loads_table(loads: list[Load]) -> str:
    ours = {load.workload: load.seconds for load in loads if load.loader == "graphkiln"}
    rows = [
        [
            "" if place else workload,
            load.loader,
            duration(load.seconds) or "failed",
            ratio(load.seconds, ours[workload]),
            mebibytes(load.peak_memory),
            mebibytes(load.store_size),
        ]
        for workload, each in by_workload(loads).items()
        for place, load in enumerate(each)
    ]
    return table(["workload", "loader", "time", "ratio", "peak memory", "store"], rows)


def comparisons_table(title: str, comparisons: list[Comparison]) -> str:
    """A row has both sizes, and the row with the worst ratio comes first."""
    grouped: dict[tuple[str, ...], dict[str, Comparison]] = {}
    for x in sorted(comparisons, key=lambda x: (x.theirs or 0) / x.ours):
        grouped.setdefault((x.name, x.interface, x.against), {})[x.size] = x
    width = 3 if any(x.before for x in comparisons) else 2
    header = [title, "interface", "against"]
    for size in SIZES:
        header += [size, "ratio", "baseline's"][:width]
    rows = []
    for names, sizes in grouped.items():
        rows.append(list(names))
        for found in map(sizes.get, SIZES):
            cells = ["", "", ""]
            if found:
                ours = found.ours
                cells = [duration(ours), ratio(found.theirs, ours), ratio(found.before, ours)]
            rows[-1] += cells[:width]
    return table(header, rows)


def checks_table(checks: list[Check]) -> str:
    rows = [
        [x.workload, x.measure, f"{x.value:.3g}", x.target, "met" if x.met else "**missed**"]
        for x in checks
    ]
    return table(["workload", "measure", "value", "target", ""], rows)


def as_text(results: Results) -> str:
    parts = [
        f"scale {results.scale:g}, up to {results.runs} runs, on {results.machine}\n",
        loads_table(results.loads) if results.loads else "",
        comparisons_table("feature", results.features) if results.features else "",
        comparisons_table("query", results.queries) if results.queries else "",
        checks_table(results.checks) if results.checks else "",
    ]
    return "\n".join(filter(None, parts))


def as_chart(loads: list[Load]) -> str:
    """Draws the times as bars, each workload to its own scale."""
    shapes, y = [], 8
    for workload, each in by_workload(loads).items():
        times = {load.loader: load.seconds for load in each if load.seconds}
        shapes.append(f'<text x="12" y="{y + 16}" font-weight="bold">{workload}</text>')
        for loader, seconds in times.items():
            width = 360 * seconds / max(times.values())
            colour = "#c8501e" if loader == "graphkiln" else "#9aa4ad"
            shapes += [
                f'<text x="182" y="{y + 16}" text-anchor="end">{loader}</text>',
                f'<rect x="190" y="{y + 4}" width="{width:.1f}" height="15" fill="{colour}"/>',
                f'<text x="{196 + width:.1f}" y="{y + 16}">{duration(seconds)}</text>',
            ]
            y += 19
        y += 14
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="610" height="{y}" '
        'font-family="sans-serif" font-size="13">\n'
        f'<rect width="610" height="{y}" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )
