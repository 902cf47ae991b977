"""An export is the same on any number of threads, and bounds its memory and its open files."""

import csv
import json
import random
import shutil

import pytest

from harness import SANITIZED, json_lines, says, table
from injection import injecting

pytestmark = pytest.mark.threads

FORMATS = ["jsonl", "graphml", "neo4j", "neptune"]
PEOPLE, TOWNS, EDGES = 25_000, 300, 60_000
MAPPING = {
    "labels": {
        "Person": {"key": "id", "types": {"born": "date", "seen": "datetime", "tags": "string[]"}},
        "Town": {"key": ["n", "zone"], "types": {"n": "int"}, "partial_key": True},
    },
    "sources": [
        {
            "file": "people.jsonl",
            "vertices": {"label": "Person", "extra_labels": [{"column": "role"}]},
        },
        {"file": "towns.jsonl", "vertices": {"label": "Town"}},
        {
            "file": "knows.jsonl",
            "edges": {
                "type": {"column": "type"},
                "from": {"label": "Person", "key": "a"},
                "to": {"label": "Person", "key": "b"},
            },
        },
        {
            "file": "lives.jsonl",
            "edges": {
                "type": "AT",
                "from": {"label": "Person", "key": "a"},
                "to": {"label": "Town", "key": ["n", "zone"]},
            },
        },
    ],
}


def person(number):
    return f'{number:05}"' + "é" * (number % 40)


def town(number):
    return {"n": number, "zone": "z"} if number % 3 else {"n": number}


def build_mixed(folder):
    """Several ranges of rows with sparse and mixed properties. Returns people and edges."""
    rng = random.Random(1)
    values = {
        "born": lambda: f"{rng.randrange(1000, 2100)}-02-28",
        "seen": lambda: rng.choice(["2020-01-02T03:04:05Z", "2020-01-02T03:04:05+01:00"]),
        "tags": lambda: rng.choices(["a", "b;", "<c>"], k=rng.randrange(3)),
        "mixed": lambda: rng.choice([rng.randrange(-99, 99), rng.random(), True, "x\ny", "\0"]),
    }
    people = [
        {"id": person(i), **{name: make() for name, make in values.items() if rng.random() < 0.4}}
        for i in range(PEOPLE)
    ]
    files = {
        "people": [{**row, "role": rng.choice([None, "Chief"])} for row in people],
        "towns": map(town, range(TOWNS)),
        "knows": [
            {"a": person(rng.randrange(PEOPLE)), "b": person(rng.randrange(PEOPLE))}
            | {"type": rng.choice("KL"), "w": rng.choice([None, i, 0.5])}
            for i in range(EDGES)
        ],
        "lives": [{"a": person(i), **town(i % TOWNS)} for i in range(0, PEOPLE, 7)],
    }
    for name, rows in files.items():
        folder.write(f"{name}.jsonl", json_lines(rows))
    folder.prepare(MAPPING, {})
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    return people, files["knows"]


def export(folder, name, threads, store="store.gk", **options):
    """The exit code, the messages, and the bytes of each file."""
    shutil.rmtree(folder.path / "out", ignore_errors=True)
    (folder.path / "out").mkdir()
    flags = ["--format", name, "-o", "out/x", "--threads", threads]
    done = folder.run("export", store, *flags, **options)
    paths = (folder.path / "out").rglob("*")
    return done.returncode, done.stderr, {p.name: p.read_bytes() for p in paths if p.is_file()}


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))[1:]


@pytest.mark.parametrize("name", FORMATS)
def test_the_same_bytes_and_warnings_on_any_threads(folder, name):
    people, knows = build_mixed(folder)
    alone = export(folder, name, 1)
    assert export(folder, name, 4) == alone
    links = sorted((row["a"], row["b"], row["type"]) for row in knows)
    lacking = [i for i, row in enumerate(people) if row.get("mixed") == "\0"]
    if name == "jsonl":
        graph = folder.graph()
        assert graph.rows[:PEOPLE] == people and graph.rows[PEOPLE:] == [*map(town, range(TOWNS))]
        assert sorted((a, b, kind) for a, kind, b in graph.links() if kind != "AT") == links
        return
    (warning,) = [line for line in alone[1].splitlines() if '"mixed"' in line]
    says(warning, f"({len(lacking)} in all, first on vertex {lacking[0]})")
    if name != "graphml":
        paths = (folder.path / "out/x").glob("*-[KL]*.csv")
        first, prefix = (0, "") if name == "neo4j" else (1, "Person:")
        found = sorted(tuple(row[first : first + 3]) for path in paths for row in rows_of(path))
        assert found == [(prefix + a, prefix + b, kind) for a, b, kind in links]


def test_the_first_damage_is_reported_on_any_threads(folder):
    rng = random.Random(1)
    rows = "".join(f"{i:06}{rng.randbytes(8).hex()},{rng.random()}\n" for i in range(100_000))
    folder.build(table(types={"v": "float"}), t="id,v\n" + rows)
    sound, messages = folder.read("store.gk"), set()
    for _ in range(8):
        data = bytearray(sound)
        for _ in range(6):
            data[rng.randrange(len(data) // 10, len(data) * 9 // 10)] ^= 1
        folder.write("d.gk", bytes(data))
        alone, together = (folder.run("export", "d.gk", "--threads", n, code=1) for n in (1, 4))
        assert (alone.stdout, alone.stderr) == (together.stdout, together.stderr)
        messages.add(alone.stderr)
    assert len(messages) > 1


@pytest.mark.skipif(SANITIZED, reason="ASan itself stops if it has no memory as a thread starts")
def test_threads_without_memory_fail_or_change_nothing(folder):
    build_mixed(folder)
    whole = export(folder, "neo4j", 4, env=injecting(kind="alloc", count="count"))
    calls = int(folder.read("count"))
    for number in range(1, calls, calls // 40):
        done = export(folder, "neo4j", 4, env=injecting(kind="alloc", at=number), code=None)
        assert done == whole or (done[0], done[2], "memory" in done[1]) == (1, {}, True), number


def limited(folder, limit, name):
    limiting = "" if SANITIZED and "-d" in limit else f"ulimit {limit};"
    folder.shell(f"{limiting} graphkiln export store.gk --format {name} -o out --threads 4")


def test_long_values_are_not_all_held(folder):
    sizes = [20 << 20 if i == 30 else 1 << 20 for i in range(100)]
    folder.prepare(
        table(), {"t": "id,v\n" + "".join(f"{i:03},{'x' * n}\n" for i, n in enumerate(sizes))}
    )
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    limited(folder, f"-d {120 << 10}", "jsonl")
    with (folder.path / "out").open() as lines:
        assert [json.loads(line)["properties"]["v"].count("x") for line in lines] == sizes


def test_edges_between_long_keys_are_not_all_held(folder):
    """A few bytes of the store become 80 MB of text."""
    keys = [letter * 10_000 for letter in "abcd"]
    folder.write("n.csv", "id:ID\n" + "\n".join(keys) + "\n")
    pairs = sorted((keys[i % 4], keys[i % 3]) for i in range(4000))
    folder.write("r.csv", ":START_ID,:END_ID\n" + "".join(f"{a},{b}\n" for a, b in pairs))
    folder.run("build", "--nodes=N=n.csv", "--relationships=R=r.csv", "-o", "store.gk")
    limited(folder, f"-d {48 << 10}", "neo4j")
    assert rows_of(folder.path / "out/relationships-R.csv") == [[a, b, "R"] for a, b in pairs]


def test_a_sync_that_fails_while_the_file_grows_fails_the_export(folder):
    folder.prepare(table(), {"t": "id,v\n" + "".join(f"{i},{'x' * 10**6}\n" for i in range(40))})
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    export(folder, "jsonl", 4, env=injecting(kind="sync", count="count"))
    assert int(folder.read("count")) == 3  # that one, the closing one, and the folder's
    _, message, files = export(folder, "jsonl", 4, env=injecting(kind="sync", at=1), code=1)
    says(message, "cannot write out/x", "Input/output error")
    assert files == {}


def build_types(folder, types, count):
    """The last type has half of the edges, so its file is written in several pieces."""
    edges = [(i % 1000, i, min(i * 7 % (2 * types), types - 1)) for i in range(count)]
    folder.write("n.csv", "id:ID\n" + "".join(f"{i:03}\n" for i in range(1000)))
    rows = "".join(f"{a:03},{a * a % 1000:03},{n},T{kind:04}\n" for a, n, kind in edges)
    folder.write("r.csv", ":START_ID,:END_ID,n:int,:TYPE\n" + rows)
    folder.run("build", "--nodes=N=n.csv", "--relationships=r.csv", "-o", "store.gk")
    return edges


def test_thousands_of_types_with_few_descriptors(folder):
    edges = build_types(folder, 2000, 40_000)
    limited(folder, "-n 48", "neptune")
    paths = sorted((folder.path / "out").iterdir())
    assert [path.name for path in paths[:-1]] == [f"edges-T{kind:04}.csv" for kind in range(2000)]
    found = [[(int(r[1]), int(r[4]), int(r[3][1:])) for r in rows_of(path)] for path in paths[:-1]]
    assert all(rows == sorted(rows, key=lambda row: row[0]) for rows in found)
    assert all(kind == i for i, rows in enumerate(found) for _, _, kind in rows)
    assert sorted(row for rows in found for row in rows) == sorted(edges)


@pytest.mark.parametrize("kind", ["open", "write", "rename", "map"])
@pytest.mark.parametrize("system", [{}, {"no_tmpfile": 1}], ids=["usual", "no O_TMPFILE"])
def test_a_failure_among_closed_files_leaves_nothing(folder, kind, system):
    build_types(folder, 45, 10_000)
    whole = export(folder, "neo4j", 1, env=injecting(kind=kind, count="count", **system))
    calls, failures = int(folder.read("count")), 0
    for number in range(calls, 0, -1 - calls // 20):
        environment = injecting(kind=kind, at=number, **system)
        code, message, files = export(folder, "neo4j", 1, env=environment, code=None)
        published = code == 0 or "out/x is complete" in message
        assert files == (whole[2] if published else {}) and "--temp-dir" not in message, message
        assert [path.name for path in (folder.path / "out").iterdir()] == ["x"] * published
        failures += code == 1
    assert failures
