"""Measures graphkiln against its peers and its targets. docs/performance.md gives the method."""
import argparse
import filecmp
import json
import shutil
import subprocess
from functools import partial
from pathlib import Path

from measure import HERE, Bench, Run, in_turn, remove, say
from queries import queries
from results import MIB, Results
from serving import serving

WORKLOADS = ["papers", "social"]
PEERS = ["kuzu", "ladybug", "duckdb"]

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


def digest_of(run: Run) -> str:
    return str(json.loads(run.output)["digest"])


def peers(bench: Bench, results: Results) -> None:
    bench.install_peers()
    for name in WORKLOADS:
        inputs = bench.inputs(name)
        runs = in_turn(
            {
                "graphkiln": partial(bench.graphkiln, inputs),
                **{peer: partial(bench.peer, peer, name, inputs) for peer in PEERS},
            },
            bench.runs,
        )
        ours = runs["graphkiln"]
        counts = [
            bench.verified_counts(ours),
            *(bench.peer_counts(peer, name, inputs) for peer in PEERS),
        ]
        if any(each != counts[0] for each in counts):
            raise SystemExit(f"the loaders hold different counts of {name}: {counts}")
        results.add(name, runs)
        check = partial(results.check, name)
        check(
            "speed against the faster of Kuzu and Ladybug",
            min(runs["kuzu"].seconds, runs["ladybug"].seconds) / ours.seconds,
            ">=",
            8,
        )
        check("speed against DuckDB", runs["duckdb"].seconds / ours.seconds, ">=", 2.5)
        check("store size against Ladybug's", ours.size / runs["ladybug"].size, "<=", 0.5)
        check(
            "peak memory against the least of the peers'",
            ours.peak / min(runs[peer].peak for peer in PEERS),
            "<",
            1,
        )


def resources(bench: Bench, results: Results) -> None:
    for name in WORKLOADS:
        build = partial(bench.graphkiln, bench.inputs(name))
        runs = in_turn(
            {
                "--threads 1": partial(build, "--threads", 1, store="one.gk"),
                "--threads 2": partial(build, "--threads", 2),
                "--memory 128M": partial(
                    build, "--threads", 2, "--memory", "128M", store="small.gk", limit="-d 262144"
                ),
            },
            bench.runs,
        )
        for store in ["one.gk", "small.gk"]:
            if not filecmp.cmp(bench.folder / store, bench.folder / "store.gk", shallow=False):
                raise SystemExit(f"{store} of {name} has other bytes than store.gk")
            remove(bench.folder / store)
        one, two, small = (run.seconds for run in runs.values())
        results.add(name, runs)
        results.check(name, "speed of 2 threads against 1", one / two, ">=", 1.7)
        results.check(
            name, "time in 128M against the default, for the same bytes", small / two, "<=", 2
        )


def growth(bench: Bench, results: Results) -> None:
    runs = in_turn(
        {
            f"scale x{times}": partial(bench.graphkiln, bench.inputs("papers", times=times))
            for times in (1, 10)
        },
        bench.runs,
    )
    small, large = runs.values()
    bench.verified_counts(large)
    results.add("papers", runs)
    results.check(
        "papers", "time a row at 10 times the size", large.seconds / 10 / small.seconds, "<=", 1.5
    )


def reader(bench: Bench, results: Results) -> None:
    for name in WORKLOADS:
        bench.graphkiln(bench.inputs(name))
        times = json.loads(
            subprocess.check_output(
                [bench.build / "tools/bench/reading", bench.folder / "store.gk"]
            )
        )
        results.check(name, "open, in ms", times["open"] * 1e3, "<", 10)
        results.check(
            name, "key lookup and neighbours, in microseconds", times["lookup"] * 1e6, "<", 5
        )


def time_per_byte(run: Run, inputs: Path) -> float:
    return run.seconds / sum(file.stat().st_size for file in inputs.glob("*.csv"))


def shapes(bench: Bench, results: Results) -> None:
    for name, (mapping, nearer) in SHAPES.items():
        inputs, usual = bench.inputs(name, mapping), bench.inputs(nearer)
        runs = in_turn(
            {
                nearer: partial(bench.graphkiln, usual),
                name: partial(bench.graphkiln, inputs, limit="-n 64"),
            },
            bench.runs,
        )
        bench.verified_counts(runs[name])
        results.add(name, {"graphkiln": runs[name]})
        results.check(
            name,
            f"time a byte against {nearer}",
            time_per_byte(runs[name], inputs) / time_per_byte(runs[nearer], usual),
            "<=",
            3,
        )
        results.check(
            name,
            "peak memory against the budget",
            runs[name].peak / json.loads(runs[name].output)["memory_budget"],
            "<=",
            1,
        )


def expressions(bench: Bench, results: Results) -> None:
    inputs = bench.inputs("papers")
    shutil.copy(HERE / "mappings/expressions.yaml", inputs)
    runs = in_turn(
        {
            "plain": partial(bench.graphkiln, inputs),
            "split and where": partial(bench.graphkiln, inputs, mapping="expressions.yaml"),
        },
        bench.runs,
    )
    plain, reshaped = (run.seconds for run in runs.values())
    results.check("papers", "time with a split and a where", reshaped / plain, "<=", 2)


def flags(bench: Bench, results: Results) -> None:
    inputs = bench.inputs("papers")
    groups = {
        "authors": ("--nodes=Author", "id:ID(Author),name,affiliation"),
        "papers": ("--nodes=Paper", "id:ID(Paper),title,year:int"),
        "wrote": ("--relationships=WROTE", ":START_ID(Author),:END_ID(Paper)"),
    }
    words = ["--id-type=integer", "--skip-lines=1"]
    for name, (flag, header) in groups.items():
        (inputs / f"{name}.header").write_text(header + "\n")
        words.append(f"{flag}={inputs / name}.header,{inputs / name}.csv")
    runs = in_turn(
        {
            "mapping": partial(bench.graphkiln, inputs),
            "neo4j-admin's flags": partial(bench.graphkiln, inputs, *words, mapping=""),
        },
        bench.runs,
    )
    mapped, flagged = runs.values()
    if digest_of(mapped) != digest_of(flagged):
        raise SystemExit("the flags give another graph than the mapping")
    results.check(
        "papers", "time with neo4j-admin's flags", flagged.seconds / mapped.seconds, "<=", 1.1
    )


def split_off(inputs: Path, folder: Path) -> None:
    """Puts every hundredth row in a delta, and the others in a base that makes its missing ends."""
    for part in ["base", "delta"]:
        (folder / part).mkdir(parents=True, exist_ok=True)
        for file in inputs.glob("*.csv"):
            test = "NR == 1 || NR % 100" + (" == 0" if part == "delta" else "")
            with (folder / part / file.name).open("w") as out:
                subprocess.run(["awk", test, file], stdout=out, check=True)
    mapping = (inputs / "mapping.yaml").read_text()
    (folder / "base/mapping.yaml").write_text(mapping.replace("_id}", "_id, missing: create}"))
    (folder / "delta/mapping.yaml").write_text(mapping[mapping.index("sources:") :])


def merge(bench: Bench, results: Results) -> None:
    inputs, folder = bench.inputs("papers"), bench.folder / "merge"
    split_off(inputs, folder)
    bench.graphkiln(folder / "base", store="merge/base.gk")
    add = partial(bench.graphkiln, folder / "delta", "--base", folder / "base.gk")
    runs = in_turn(
        {
            "fresh": partial(bench.graphkiln, inputs),
            "base and 1%": add,
            "the same in 128M": partial(add, "--memory", "128M", limit="-d 262144"),
        },
        bench.runs,
    )
    fresh, merged, small = runs.values()
    if len({digest_of(run) for run in runs.values()}) > 1:
        raise SystemExit("the base and the delta give another graph than a fresh build")
    results.add("papers", runs)
    results.check(
        "papers", "time to add 1% against a fresh build", merged.seconds / fresh.seconds, "<=", 1
    )
    results.check(
        "papers", "peak memory for that against a budget of 128M", small.peak / (128 * MIB), "<=", 1
    )
    remove(folder)


def tiny(bench: Bench, results: Results) -> None:
    inputs = bench.folder / "two_rows"
    inputs.mkdir(exist_ok=True)
    (inputs / "t.csv").write_text("id,name\n1,a\n2,b\n")
    (inputs / "mapping.yaml").write_text(
        "{labels: {T: {key: id}}, sources: {file: t.csv, vertices: {label: T}}}"
    )
    run = in_turn({"two rows": partial(bench.graphkiln, inputs)}, bench.runs)["two rows"]
    results.check("two rows", "wall time, in ms", run.seconds * 1e3, "<", 50)
    results.check(
        "two rows", "peak memory, in MiB", json.loads(run.output)["peak_memory"] / MIB, "<", 10
    )


PARTS = {
    part.__name__: part
    for part in [
        peers,
        resources,
        growth,
        reader,
        shapes,
        expressions,
        flags,
        merge,
        queries,
        serving,
        tiny,
    ]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    options = parser.parse_args()
    bench = Bench(options.build.resolve(), options.folder.resolve(), options.scale, options.runs)
    results = Results(bench.scale, bench.runs)
    bench.folder.mkdir(parents=True, exist_ok=True)
    for name in options.only:
        say(name)
        PARTS[name](bench, results)
    remove(bench.folder / "store.gk")
    (bench.folder / "results.json").write_text(json.dumps(results.as_json(), indent=1) + "\n")
    if "peers" in options.only:
        (bench.folder / "performance.svg").write_text(results.as_chart(["graphkiln", *PEERS]))
    print(results.as_text())
    print(json.dumps(results.as_json()))
    say(f"The JSON is also in {bench.folder / 'results.json'}.")


if __name__ == "__main__":
    main()
