"""Measures graphkiln against itself: threads, memory, growth and awkward inputs."""
import filecmp
import json
import subprocess
from functools import partial
from pathlib import Path

from contest import Contest
from inputs import Workload
from measure import Failed, Run, Task, remove, timed
from program import digest_of
from results import MIB, Results

WORKLOADS = ["papers", "social"]

# Each shape's mapping, and the workload that it is nearer to.
SHAPES = {
    "quoted": ("papers", "papers"),
    "urls": ("social", "social"),
    "composite": ("composite", "papers"),
    "sorted": ("papers", "papers"),
    "reversed": ("papers", "papers"),
    "hub": ("papers", "papers"),
    "edge_list": ("edge_list", "papers"),
    "denormalised": ("denormalised", "papers"),
    "wide": ("wide", "papers"),
    "small_files": ("small_files", "papers"),
}


def resources(contest: Contest, results: Results) -> None:
    folder = contest.program.folder
    for name in WORKLOADS:
        build = partial(contest.program.load, contest.workload(name).mapping)
        runs = contest.turns(
            {
                "one": partial(build, "--threads=1", store="one.gk"),
                "two": partial(build, "--threads=2"),
                "small": partial(
                    build, "--threads=2", "--memory=128M", store="small.gk", limit="-d 262144"
                ),
            }
        )
        for store in ["one.gk", "small.gk"]:
            if not filecmp.cmp(folder / store, folder / "store.gk", shallow=False):
                raise Failed(f"{store} of {name} has other bytes than store.gk")
            remove(folder / store)
        one, two, small = (run.seconds for run in runs.values())
        results.check(name, "speed of 2 threads against 1", one / two, ">=", 1.7)
        results.check(name, "time with `--memory 128M`, for the same bytes", small / two, "<=", 2)


def builds(contest: Contest, *mappings: Path, limit: str = "") -> list[Run]:
    load = partial(contest.program.load, limit=limit)
    return list(contest.turns({str(each): partial(load, each) for each in mappings}).values())


def growth(contest: Contest, results: Results) -> None:
    small, large = builds(contest, *(contest.workload("papers", times=n).mapping for n in (1, 10)))
    contest.program.verified_counts(large)
    ratio = large.seconds / 10 / small.seconds
    results.check("papers", "time a row at 10 times the size", ratio, "<=", 1.25)


def reader(contest: Contest, results: Results) -> None:
    for name in WORKLOADS:
        store = contest.program.store_of(contest.workload(name).mapping)
        times = json.loads(timed([contest.program.tool("reading"), store]).output)
        results.check(name, "opening a warm store, in ms", times["open"] * 1e3, "<", 10)
        results.check(name, "a key lookup and its edges, in µs", times["lookup"] * 1e6, "<=", 3)


def hops(contest: Contest, results: Results) -> None:
    program = contest.program
    store = program.store_of(contest.workload("texts").mapping)
    ask = partial(program.run, "query", store, "MATCH ()-[:CITES]->(b) RETURN sum(size(b.text))")
    seconds = contest.turns({"hops": ask})["hops"].seconds
    results.check("texts", "500,000 hops to a text of 500 bytes, in s", seconds, "<=", 1.7)


def time_per_byte(run: Run, graph: Workload) -> float:
    return run.seconds / sum(file.stat().st_size for file in graph.folder.glob("*.csv"))


def shapes(contest: Contest, results: Results) -> None:
    for name, (mapping, nearer) in SHAPES.items():
        usual, awkward = contest.workload(nearer), contest.workload(name, mapping)
        plain, run = builds(contest, usual.mapping, awkward.mapping, limit="-n 64")
        contest.program.verified_counts(run)
        ratio = time_per_byte(run, awkward) / time_per_byte(plain, usual)
        results.check(name, f"time a byte against {nearer}", ratio, "<=", 3)
        budget = json.loads(run.output)["memory_budget"]
        results.check(name, "peak memory, in MiB", run.peak / MIB, "<=", budget / MIB)


def expressions(contest: Contest, results: Results) -> None:
    graph = contest.workload("papers")
    plain, reshaped = builds(contest, graph.mapping, graph.other_mapping("expressions.yaml"))
    ratio = reshaped.seconds / plain.seconds
    results.check("papers", "time with a `split` and a `where`", ratio, "<=", 2)


def implied(contest: Contest, results: Results) -> None:
    graph = contest.workload("kronecker")
    listed, made = builds(contest, graph.mapping, graph.other_mapping("kronecker_edges.yaml"))
    if digest_of(listed) != digest_of(made):
        raise Failed("the edges alone give another graph than they do with the vertices")
    measure = "time with `missing: create` and no file of vertices"
    results.check("kronecker", measure, made.seconds / listed.seconds, "<=", 1.4)


# Edges come first, so that none names a vertex that has been deleted.
CHANGES = """sources:
  - file: wrote.csv
    edges:
      type: WROTE
      from: {label: Author, key: author_id}
      to: {label: Paper, key: paper_id}
      properties: []
      delete: "op = 'D'"
  - file: authors.csv
    ignore: [op]
    vertices: {label: Author, delete: "op = 'D'", absent: clear}
  - file: papers.csv
    ignore: [op]
    vertices: {label: Paper, delete: "op = 'D'", absent: clear}
"""

# Writes a change for every hundredth row of a table. A third each of the vertices are deleted,
# updated and inserted, and half of the edges each are deleted and inserted.
CHANGE_ROWS = """
NR == 1 { print "op," $0 }
NR > 1 && NR % 100 == 0 && (!only || NR == only) {
    turn = NR / 100 % (edges ? 2 : 3)
    if (turn == 0) { print "D," $0; next }
    if (edges) { $1 = previous; print "I," $0 }
    else if (turn == 1) { $2 = $2 "s"; print "U," $0 }
    else { $1 = -$1; print "I," $0 }
}
{ previous = $1 }
"""


def write_changes(inputs: Path, folder: Path, only: int) -> Path:
    """Changes every hundredth row, or else just that line of the authors."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in inputs.glob("*.csv"):
        line = only if not only or file.stem == "authors" else -1
        flags = ["-F,", "-vOFS=,", f"-vonly={line}", f"-vedges={int(file.stem == 'wrote')}"]
        with (folder / file.name).open("w") as out:
            subprocess.run(["awk", *flags, CHANGE_ROWS, file], stdout=out, check=True)
    (folder / "mapping.yaml").write_text(CHANGES)
    return folder / "mapping.yaml"


def merge(contest: Contest, results: Results) -> None:
    """The 1% touch every chunk. The new row is a first vertex, which moves every id."""
    changes = {"change 1%": (0, 0.5), "update a row": (100, 1 / 3), "insert a row": (200, 1 / 3)}
    graph, program = contest.workload("papers"), contest.program
    flags = ["--base", program.store_of(graph.mapping), "--memory=128M"]
    tasks: dict[str, Task] = {"fresh": partial(program.load, graph.mapping)}
    for name, (only, _) in changes.items():
        mapping = write_changes(graph.folder, program.folder / f"changes-{only}", only)
        tasks[name] = partial(program.load, mapping, *flags, limit="-d 262144")
    runs = contest.turns(tasks)
    fresh = runs.pop("fresh")
    if any(digest_of(run) == digest_of(fresh) for run in runs.values()):
        raise Failed("a change file has changed nothing")
    check = partial(results.check, "papers")
    for name, run in runs.items():
        measure = f"time to {name} with `--memory 128M`, against a fresh build"
        check(measure, run.seconds / fresh.seconds, "<=", round(changes[name][1], 2))
    check("peak memory for those, in MiB", max(run.peak for run in runs.values()) / MIB, "<=", 128)


def tiny(contest: Contest, results: Results) -> None:
    mapping = contest.program.folder / "t.yaml"
    mapping.with_name("t.csv").write_text("id,name\n1,a\n2,b\n")
    mapping.write_text("{labels: {T: {key: id}}, sources: {file: t.csv, vertices: {label: T}}}")
    [run] = builds(contest, mapping)
    peak = json.loads(run.output)["peak_memory"]
    results.check("two rows", "wall time, in ms", run.seconds * 1e3, "<", 50)
    results.check("two rows", "peak memory, in MiB", peak / MIB, "<", 10)


def targets(contest: Contest, results: Results) -> None:
    for part in [resources, growth, reader, hops, shapes, expressions, implied, merge, tiny]:
        part(contest, results)
