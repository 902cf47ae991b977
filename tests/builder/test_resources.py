"""Memory, open files, the disk and signals."""
import json
import signal
import subprocess
import time
from random import Random

import pytest

from harness import PROGRAM, SANITIZED, says, table

EDGES = """
    labels: {V: {key: id}}
    sources:
      - file: e*.csv
        edges:
          - type: E
            from: {label: V, key: a, missing: create}
            to: {label: V, key: b, missing: create}
    """


def ring(count):
    keys = [f"{n:x}".rjust(15 + n % 86, "k") for n in range(count)]
    return "a,b\n" + "".join(f"{a},{b}\n" for a, b in zip(keys, keys[1:] + keys[:1]))


def build_limited(folder, limits, options):
    done = folder.shell(
        f"{limits}; graphkiln build mapping.yaml -o store.gk --quiet --json {options}"
    )
    return json.loads(done.stdout)


def test_a_million_keys_fit_16_mib_and_few_open_files(folder):
    folder.prepare(EDGES, {"e": ring(1_000_000)})
    summary = build_limited(
        folder, "ulimit -n 32" + ("" if SANITIZED else " -d 32768"), "--memory 16M"
    )
    assert summary["vertices"] == summary["edges"] == 1_000_000
    assert summary["spilled"] > 100 << 20


def test_a_wide_file_of_ten_times_the_budget(folder):
    header = ",".join(f"c{n}" for n in range(55))
    row = ",".join(f"value {n} of a row" for n in range(55))
    folder.prepare(
        table(), {"t": f"id,{header}\n" + "".join(f"{n},{row}\n" for n in range(90_000))}
    )
    summary = build_limited(folder, "true", "--memory 8M")
    assert summary["vertices"] == 90_000 and (SANITIZED or summary["peak_memory"] < 20 << 20)


@pytest.mark.threads
def test_many_files_with_many_threads_and_few_descriptors(folder):
    folder.prepare(EDGES, {f"e{n}": f"a,b\n{n},{n + 1}\n" for n in range(500)})
    assert build_limited(folder, "ulimit -n 32", "--threads 64")["edges"] == 500


def test_two_rows_take_little_memory(folder):
    folder.build(table(), t="id\n1\n2\n")
    assert folder.summary["peak_allocated"] < 5 << 20


def test_a_value_too_large_for_the_budget_says_so(folder):
    says(folder.refuse(table(), "--memory", "8M", t="id,v\n1," + "x" * (20 << 20)), "--memory")


@pytest.mark.parametrize("memory", ["1G", "8M"])
def test_a_file_size_limit_is_named(folder, memory):
    folder.prepare(EDGES, {"e": ring(50_000)})
    done = folder.shell(
        f"ulimit -f 300; graphkiln build mapping.yaml -o store.gk --memory {memory}", code=1
    )
    says(done.stderr, "cannot write", "File too large", "ulimit -f")
    assert folder.names() == ["e.csv", "mapping.yaml"]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_killed_rebuild_leaves_the_old_store_and_can_be_run_again(folder, number):
    folder.build(table(), t="id\nold\n")
    before = folder.names()
    command = ["build", "mapping.yaml", "-o", "store.gk", "--force", "--bind", "t.csv=-"]
    with subprocess.Popen(
        [PROGRAM, *command],
        cwd=folder.path,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stderr.readline() == b"receiving input\n"
        time.sleep(0.05)
        process.send_signal(number)
        assert process.wait(30) == -number
    assert folder.names() == before and folder.graph().rows == [{"id": "old"}]
    folder.run(*command, input=b"id\nnew\n")
    assert folder.graph().rows == [{"id": "new"}]


@pytest.mark.parametrize(
    "rule",
    [
        "vertices: {label: V, key: a}",
        "edges: {type: E, from: {label: V, key: a, missing: create}, to: {label: V, key: a}}",
    ],
)
def test_long_values_fit_the_budget_on_any_number_of_threads(folder, rule):
    mapping = f"{{labels: {{V: {{key: id}}}}, sources: {{file: 'e*.csv', {rule}}}}}"
    value = Random(1).randbytes(400_000 if SANITIZED else 4_000_000).hex()
    folder.prepare(mapping, {f"e{n}": f"a,v\n{n},{value}\n{n + 25},{value}\n" for n in range(25)})
    assert build_limited(folder, "true", "--threads 64")["rows"]["read"] == 50
    assert build_limited(folder, "true", "--threads 64 --base store.gk --force")["vertices"] == 50
