"""The benchmark runs, at a size where its times mean nothing. The peers are left out."""
import json
import subprocess

import pytest

from harness import BUILD, PRODUCERS, ROOT, SANITIZED

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitizer cannot run under ulimit -d")


def bench(folder, part, scale, *options):
    tables = subprocess.check_output(
        [
            PRODUCERS / "bin/python",
            "-B",
            ROOT / "tools/bench/bench.py",
            "--build",
            BUILD,
            "--folder",
            folder,
        ]
        + ["--scale", scale, "--runs", "1", "--only", part, *options],
        text=True,
    )
    return tables, json.loads((folder / "results.json").read_text())


def test_every_target_gets_its_figure(tmp_path):
    checks = bench(tmp_path, "targets", "0.001")[1]["checks"]
    assert {"papers", "social", "hub", "two rows"} <= {check["workload"] for check in checks}
    assert all(check["value"] > 0 for check in checks)


def test_every_feature_is_timed_at_both_sizes_and_beside_a_baseline(tmp_path):
    tables, results = bench(tmp_path, "features", "0.002", "--baseline", BUILD)
    timed = {(row["name"], row["size"]) for row in results["features"] if row["before"] > 0}
    library = ["Arrow batches", "the inserter", "the inserter, alternating", "Arrow streams"]
    commands = ["export to graphml", "`suggest`", "`check`, with five rules"]
    for name in ["CSV", "xz", "JSON", *library, *commands]:
        assert {(name, "small"), (name, "large")} <= timed and f"| {name} " in tables


def test_every_query_is_answered(tmp_path):
    results = bench(tmp_path, "queries", "0.001")[1]
    text = (ROOT / "tools/bench/forum.cypher").read_text()
    written = text.count(";\n") - text.count("// paths:")  # Those need Neo4j and its driver.
    names = {row["name"].removesuffix(", prepared") for row in results["queries"]}
    assert len(names) == written >= 30
    ways = {row["interface"] for row in results["features"]}
    assert ways == {"library", "library, prepared", "command line", "HTTP"}
