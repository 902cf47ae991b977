"""The same input gives the same bytes anywhere. test_model.py has threads, budgets and scanners."""
import random
import shutil
import subprocess

import pytest

from harness import ROOT


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    """Turkish has a decimal comma, its own order, and another lower case of I."""
    path = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", path / "tr_TR.UTF-8"], check=True)
    environment = {"LOCPATH": str(path), "LC_ALL": "tr_TR.UTF-8"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=environment) == b"1,0"
    return environment


@pytest.mark.parametrize("case", ["golden", "demo"])
def test_folders_locales_zones_and_clocks_leave_no_trace(folder, locales, case):
    folder.run("build", ROOT / "testdata" / case / "mapping.yaml", "-o", "store.gk")
    shutil.copytree(
        ROOT / "testdata" / case, folder.path / "far away/é", copy_function=shutil.copyfile
    )
    folder.shell("touch -d 1999-01-01 far*/*/*; mkdir spill")
    leaky = {"ASAN_OPTIONS": "detect_leaks=0"}  # glibc loses its copy of LOCPATH
    for environment in [{**locales, **leaky}, {"TZ": "Pacific/Chatham", "LC_ALL": "C"}]:
        folder.run(
            "build",
            "far away/é/mapping.yaml",
            "-o",
            "far away/other.gk",
            "--force",
            "--temp-dir=spill",
            env=environment,
        )
        assert folder.read("far away/other.gk") == folder.read("store.gk")
        assert (
            folder.run("export", "store.gk", env=environment).stdout
            == folder.run("export", "store.gk").stdout
        )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.threads
def test_the_order_of_rows_and_their_files_leave_the_digest_alone(folder, seed):
    rng = random.Random(seed)
    mapping = """
        labels: {V: {key: id, types: {n: int}, on_conflict: collect, index: [n]}}
        sources:
          - file: part*.csv
            vertices: {role: v, label: V, properties: [id, n], extra_labels: {column: kind}}
            edges: {type: {column: kind}, from: v, to: {label: V, key: to, missing: create},
                    properties: [w]}"""
    rows = [
        f"v{rng.randrange(500)},{rng.randrange(3)},{rng.choice('ABC')},"
        f"v{rng.randrange(600)},{rng.randrange(2)}\n"
        for _ in range(3000)
    ]
    digests = set()
    for count in (1, 2, 7):
        rng.shuffle(rows)
        folder.build(
            mapping,
            **{f"part{i}": "id,n,kind,to,w\n" + "".join(rows[i::count]) for i in range(count)},
        )
        digests.add(folder.info()["digest"])
    assert len(digests) == 1
