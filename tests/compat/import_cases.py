"""Gives the same flags and files to neo4j-admin and to graphkiln.

An import and a server's start take seconds, so cases with the same flags share them. Each case
gets a folder, a label and id spaces of its own, and its part of the graph is found by that label.
"""
import re
from collections import defaultdict
from functools import partial

import typed_graph
from harness import Folder, parquet_bytes
from real_neo4j import Neo4j

REFUSED = "refused"
PARQUET = "--input-type=parquet"
SMALL_BUFFER = "--read-buffer-size=65536"  # Neo4j makes several for each file.
GROUP = re.compile(r"(--nodes|--relationships)=(?:([^=]*)=)?(.*)")
ID_CELL = re.compile(r"(:(?:START_|END_)?ID)\b(?:\((.*?)\))?")


class Case:
    """A keyword such as people=TEXT is the file people.csv, and a dict of columns is
    people.parquet. `n` and `r` need no flag."""

    def __init__(self, *arguments, **files):
        self.files = files
        self.flags = tuple(word for word in arguments if not GROUP.match(word))
        self.groups = [word for word in arguments if GROUP.match(word)] or [
            flag + (".parquet" if isinstance(files[name], dict) else ".csv")
            for name, flag in [("n", "--nodes=n"), ("r", "--relationships=R=r")]
            if name in files
        ]

    def write(self, folder, label):
        """Writes the files, and returns the flags that name them."""
        own_spaces = partial(ID_CELL.sub, rf"\1({label}\2)")
        for name, content in self.files.items():
            if isinstance(content, dict):
                content = parquet_bytes({own_spaces(cell): v for cell, v in content.items()})
            elif isinstance(content, str):
                content = own_spaces(content)
            suffix = "parquet" if content[:4] == b"PAR1" else "csv"
            folder.write(f"{label}/{name}.{suffix}", content)
        groups = []
        for flag, names, paths in (GROUP.match(group).groups() for group in self.groups):
            if flag == "--nodes":
                names = f"{label}:{names}" if names else label
            paths = re.sub(r"('?)((?<=')[^']*'|[^,']+)", rf"\1{label}/\2", paths)
            groups.append(f"{flag}={names}={paths}" if names else f"{flag}={paths}")
        return groups


class Importers:
    """Runs the cases when their results are first asked for."""

    def __init__(self, path, cases, refused=()):
        self.folder, self.neo4j = Folder(path), Neo4j(path / "neo4j")
        self.cases = cases
        self.labels = {case: f"Case{i}_" for i, case in enumerate([*cases, *refused])}
        self.groups = {case: case.write(self.folder, label) for case, label in self.labels.items()}
        self.results, self.said = {}, defaultdict(str)

    def ours(self, case):
        arguments = [*case.flags, *self.groups[case], "-o", "store.gk", "--force", "--quiet"]
        done = self.folder.run("build", *arguments, code=None)
        assert done.returncode in (0, 1), done.stderr
        self.said[case] += done.stderr
        return REFUSED if done.returncode else typed_graph.read_store(self.folder)

    def theirs(self, case):
        if case not in self.results:
            self.load([other for other in self.cases if other.flags == case.flags])
        return self.results[case]

    def refusal(self, case):
        """What neo4j-admin says of a case that it must refuse. That needs no server."""
        done = self.neo4j.load(*case.flags, *self.groups[case], cwd=self.folder.path)
        assert done.returncode != 0, done.stdout
        return done.stdout

    def load(self, cases):
        """The first fault ends an import, so that is run again without the case that it names."""
        while cases:
            groups = [group for case in cases for group in self.groups[case]]
            done = self.neo4j.load(SMALL_BUFFER, *cases[0].flags, *groups, cwd=self.folder.path)
            if done.returncode == 0:
                with self.neo4j.serve() as driver:
                    parts = typed_graph.by_label(typed_graph.read(driver))
                self.results.update({case: parts[self.labels[case]] for case in cases})
                return
            fault = done.stdout.partition("Command Failed")[2]
            named = [case for case in cases if self.labels[case] in fault]
            for case in named or cases:
                self.results[case] = REFUSED
                self.said[case] += fault or done.stdout
            cases = [case for case in cases if case not in self.results]


def column(kind, *fields, flags=()):
    """Nodes with the ids 0, 1 and so on, and those fields in the column v."""
    rows = "".join(f"{i},{field}\n" for i, field in enumerate(fields))
    return Case(*flags, n=f"id:ID,v:{kind}\n{rows}")
