"""Runs the real program in a scratch folder, and reads what it built."""

import json
import os
import subprocess
import textwrap
from collections import namedtuple
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GRAPHKILN_BUILD", ROOT / "build"))
PROGRAM = BUILD / "graphkiln"
# The Python environment with pyarrow, pandas and Polars, which `make test` installs.
PRODUCERS = Path(os.environ.get("PEERS", ROOT / "build/peers"), "producers")
SANITIZED = "sanitize" in BUILD.parts
INSTRUMENTED = SANITIZED or BUILD.name == "coverage"

# A sanitizer's finding must not pass for the program's own exit code 1.
os.environ.setdefault("ASAN_OPTIONS", "exitcode=86")
os.environ.setdefault("TSAN_OPTIONS", "exitcode=86")
os.environ.setdefault("UBSAN_OPTIONS", "exitcode=86:print_stacktrace=1")

# Pages, slices and chunks so small that a few rows spill, split and cross every boundary.
TINY = "page=256,keep=1024,buckets=4,slice=700,max_slice=1500,chunk=64"

Vertex = namedtuple("Vertex", "labels properties")
Edge = namedtuple("Edge", "start type end properties")


class Graph:
    """Vertices and edges in order of id."""

    def __init__(self, lines):
        self.vertices, self.edges = [], []
        for item in map(json.loads, lines):
            if item["type"] == "node":
                assert item["id"] == str(len(self.vertices)) and not self.edges
                self.vertices.append(Vertex(item["labels"], item["properties"]))
            else:
                assert item["id"] == str(len(self.edges))
                self.edges.append(
                    Edge(
                        int(item["start"]["id"]),
                        item["label"],
                        int(item["end"]["id"]),
                        item["properties"],
                    )
                )

    @cached_property
    def rows(self):
        return [vertex.properties for vertex in self.vertices]

    def links(self, name="id"):
        """Each edge as (a property of its start, its type, the same of its end)."""
        return [
            (self.rows[e.start].get(name), e.type, self.rows[e.end].get(name)) for e in self.edges
        ]


class Folder:
    def __init__(self, path):
        self.path = path

    def write(self, name, content):
        target = self.path / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())
        return target

    def read(self, name):
        return (self.path / name).read_bytes()

    def names(self):
        return sorted(entry.name for entry in self.path.iterdir())

    def run(self, *arguments, code=0, tuning=None, env=None, **options):
        environment = {
            **os.environ,
            **({"GRAPHKILN_TUNING": tuning} if tuning else {}),
            **(env or {}),
        }
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.path,
            env=environment,
            capture_output=True,
            timeout=300,
            **options,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert code is None or done.returncode == code, done.stderr
        return done

    def start(self, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([PROGRAM, *arguments], cwd=self.path, text=True, **pipes)

    def shell(self, script, code=0):
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=self.path,
            capture_output=True,
            text=True,
            env={
                **os.environ,
                "PATH": f"{BUILD}:{PRODUCERS}/bin:{os.environ['PATH']}",
                "PYTHONPATH": str(BUILD / "python"),
            },
            timeout=300,
        )
        assert code is None or done.returncode == code, done.stderr
        return done

    def write_all(self, files):
        """A keyword such as people=TEXT writes people.csv."""
        for name, content in files.items():
            self.write(f"{name}.csv", content)

    def prepare(self, mapping, files):
        self.write_all(files)
        self.write(
            "mapping.yaml",
            textwrap.dedent(mapping) if isinstance(mapping, str) else json.dumps(mapping),
        )

    def build(self, mapping, *arguments, tuning=None, **files):
        """Builds and verifies store.gk, keeps the summary, and returns the graph."""
        self.prepare(mapping, files)
        return self.load("mapping.yaml", *arguments, tuning=tuning)

    def load(self, *arguments, tuning=None, **files):
        """The same from any arguments."""
        self.write_all(files)
        done = self.run("build", *arguments, "-o", "store.gk", "--force", "--json", tuning=tuning)
        self.summary, self.stderr = json.loads(done.stdout), done.stderr
        self.run("verify", "store.gk")
        return self.graph()

    def load_both(self, *arguments, **files):
        """Also checks that the import, converted to a mapping, builds the same digest."""
        graph = self.load(*arguments, **files)
        self.write("converted.yaml", self.run("convert", *arguments).stdout)
        bases = [word for word in map(str, arguments) if word.startswith("--base=")]
        self.run("build", "converted.yaml", *bases, "-o", "converted.gk", "--force")
        assert self.info("converted.gk")["digest"] == self.info()["digest"]
        return graph

    def refuse(self, mapping, *arguments, tuning=None, **files):
        """Expects the build to fail and leave nothing, and returns what it said."""
        self.prepare(mapping, files)
        return self.fail("mapping.yaml", *arguments, tuning=tuning)

    def fail(self, *arguments, tuning=None, code=1, **files):
        """The same from any arguments."""
        self.write_all(files)
        before = self.names()
        done = self.run(
            "build", *arguments, "-o", "refused.gk", "--quiet", code=code, tuning=tuning
        )
        assert self.names() == before
        return done.stderr

    def graph(self, store="store.gk"):
        return Graph(self.run("export", store, "--format", "jsonl").stdout.split("\n")[:-1])

    def query(self, text, *flags):
        """The rows of store.gk's answer, as lists."""
        output = self.run("query", "store.gk", text, "--format=jsonl", *flags).stdout
        return [list(json.loads(line).values()) for line in output.split("\n")[:-1]]

    def info(self, store="store.gk"):
        return json.loads(self.run("info", store, "--json").stdout)

    def counts(self, store="store.gk"):
        info = self.info(store)
        return {
            name: entry["count"]
            for section in ("labels", "edge_types")
            for name, entry in info[section].items()
        }


def table(key="id", types=None, **source):
    """The mapping of t.csv to vertices of one label."""
    return {
        "labels": {"T": {"key": key, "types": types or {}}},
        "sources": [{"file": "t.csv", "vertices": [{"label": "T"}], **source}],
    }


def parquet_bytes(data, **options):
    """A Parquet file of a list of rows, or of a dict of columns."""
    import pyarrow as pa  # Most tests do without it, and it is slow to load.
    import pyarrow.parquet as pq

    sink = pa.BufferOutputStream()
    table = pa.Table.from_pylist(data) if isinstance(data, list) else pa.table(data)
    pq.write_table(table, sink, **options)
    return sink.getvalue().to_pybytes()


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def says(message, *parts):
    for part in parts:
        assert part in message, f"{part!r} is not in: {message}"
