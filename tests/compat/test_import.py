"""The same flags and files give Neo4j's graph, or differ from it as docs/neo4j.md says."""
import os
from collections import namedtuple
from datetime import date, datetime, timedelta
from pathlib import Path

import pyarrow as pa
import pytest

import typed_graph
from dialect import test_neo4j_tutorial as tutorial
from harness import ROOT, Folder, parquet_bytes, says
from import_cases import PARQUET, REFUSED, Case, Importers, column
from parquet_cases import parquet_cases
from random_imports import random_case
from real_neo4j import Neo4j

DATA = os.environ.get("GRAPHKILN_DATA") and Path(os.environ["GRAPHKILN_DATA"]) / "data"
SEEDS = range(int(os.environ.get("GRAPHKILN_SEEDS", 6)))

# Each set of flags costs an import and a server, so there are few.
MARKS = ("--delimiter=;", "--array-delimiter=U+007C", "--vector-delimiter=,", "--quote='")
PIPES = ("--delimiter=|", "--id-type=integer", "--path-pattern-style=glob")
LENIENT = (
    *("--trim-strings=true", "--ignore-empty-strings=true", "--ignore-extra-columns=true"),
    *("--legacy-style-quoting=true", "--multiline-fields=true", "--normalize-types=false"),
    *("--skip-duplicate-nodes=true", "--skip-bad-relationships=true"),
)


def tutorial_cases():
    files, flags = tutorial.FILES, tutorial.FLAGS
    parts = {}
    for name, text in files.items():
        header, *rows = text.splitlines(keepends=True)
        parts[f"{name}-head"], parts[f"{name}-all"] = header, "".join(rows)
        parts[f"{name}-part2"], parts[f"{name}-part10"] = "".join(rows[:2]), "".join(rows[2:])

    def grouped(rest):
        groups = [flag.replace(".csv", "-head.csv,") for flag in flags]
        return Case(*(group + rest.format(name) for group, name in zip(groups, files)), **parts)

    def changed(*arguments, **others):
        return Case(*arguments, **{**files, **others})

    marked = {name: text.translate(str.maketrans(';,"', "|;'")) for name, text in files.items()}
    return {
        "headers in the files": changed(*flags),
        "other delimiters": changed(*MARKS, *flags, **marked),
        "header files": grouped("{0}-all.csv"),
        "parts": grouped("{0}-part2.csv,{0}-part10.csv"),
        "patterns": grouped("{0}-part.*"),
        "a pattern with a comma": grouped("'{0}-part[0-9]{{1,2}}.csv'"),
        "labels in flags": changed("--nodes=Hull:Wood=boats.csv", *flags[1:]),
        "a type in a flag": changed(
            *flags[:2],
            "--relationships=SAILED=crew.csv",
            crew=files["crew"].replace(",:TYPE", "").replace(",SAILED", ""),
        ),
        "an array": changed(*flags, crew=':START_ID,p:string[],:END_ID,:TYPE\nbo,"a;b",b1,S\n'),
        "id spaces": changed(
            *flags,
            boats=":ID(Boat-ID),name\n1,Heron\n2,Tern\n",
            sailors=":ID(Sailor-ID),name\n1,Ada\n2,Bo\n",
            crew=":START_ID(Sailor-ID),:END_ID(Boat-ID),:TYPE\n1,2,SAILED\n",
        ),
        "a missing start": changed(*LENIENT, *flags, crew=files["crew"] + "dee,Mate,b1,SAILED\n"),
        "a repeated id": changed(*LENIENT, *flags, sailors=files["sailors"] + "bo,Other,Diver\n"),
    }


def data_cases():
    """air-routes has Neptune's headers, which are put into Neo4j's words."""
    nodes, edges = (
        (DATA / f"air-routes/air-routes-latest-{name}.csv").read_text("utf8")
        for name in ("nodes", "edges")
    )
    lsqb = {path.stem: path.read_text("utf8") for path in sorted(DATA.glob("lsqb/sf0.003/*.csv"))}
    groups = [f"--{'relationships' if '_' in name else 'nodes'}={name}={name}.csv" for name in lsqb]
    return {
        "air-routes": Case(
            n=nodes.replace("~id,~label", "id:ID,:LABEL", 1),
            r=edges.replace("~id,~from,~to,~label", "id:long,:START_ID,:END_ID,:TYPE", 1),
        ),
        "lsqb": Case(*PIPES, *groups, **lsqb),
    }


SPACED = [" a ", '" a "', " ", '" "', '""', "", "\ta\t", "\u00a0a\u2003"]
EQUAL = {
    **tutorial_cases(),
    **(data_cases() if DATA else {}),
    **parquet_cases(),
    "short rows": Case(n="id:ID,a,b:int\n1,x\n2\n"),
    "extra fields": Case(*LENIENT, n="id:ID,a\n1,x,\n2,y,z\n"),
    "line ends": Case(n="id:ID,a\n1,x\n\n2,y\r\n3,z\r#4,w"),
    "spaces": column("string", *SPACED, ' "a"'),
    "trimmed spaces": column("string", *SPACED, flags=LENIENT),
    "items": column("string[]", "a;;b;", ";", "[a]", *SPACED),
    "trimmed items": column("string[]", " a ; b ", '" a ; b "', "a;;b", flags=LENIENT),
    "empty quotes": Case(n='id:ID,a:char,b:int,c:boolean,d:date,e:int[]\n"","","","","",""\n'),
    "wide scalars": Case(n="id:ID,a:byte,b:int,c:float\n1,300,3000000000,0.1\n"),
    "odd cells": Case(n="id:ID,size (m):int,a:b:string,,c:IGNORE\n1,2,3,4,5\n"),
    "joined ids": Case(*MARKS, n="a:ID;b:ID\nx;1\ny;2\n", r=":START_ID;:END_ID\nx1;y2\n"),
    "padded ids": Case(n="a:ID{id-type:long}\n01\n2\n", r=":START_ID,:END_ID\n1,02\n"),
    "an offset with seconds": column("datetime", "1850-01-01T00:00-04:56:02"),
    "a time shown twice": column("datetime", "2020-10-25T02:30[Europe/Oslo]"),
    **{
        f"seed {seed} {name}": random_case(f"{name}{seed}", flags, joined=flags == MARKS)
        for name, flags in dict(plain=(), marks=MARKS, pipes=PIPES, lenient=LENIENT).items()
        for seed in SEEDS
    },
}

# What an importer makes of a case: the property v or v.a of each node, or a refusal.
Difference = namedtuple("Difference", "case theirs ours")
Error = namedtuple("Error", "words")


def point(longitude):
    return ("point", 4326, longitude, 1.0)


def of_one_node(case, *outcomes):
    return Difference(case, *(one if isinstance(one, Error) else [one] for one in outcomes))


def differ(kind, field, theirs, ours, flags=()):
    return of_one_node(column(kind, field, flags=flags), theirs, ours)


def in_file(text, theirs, ours, *flags, **files):
    return Difference(Case(*flags, n=text, **files), theirs, ours)


def in_parquet(cell, value, theirs, ours, kind=None, **options):
    content = parquet_bytes({"id": ["1"], "v": pa.array([value], kind)}, **options)
    case = Case(PARQUET, "--nodes=h.csv,n.parquet", h=f"id:ID,{cell}\n", n=content)
    return of_one_node(case, theirs, ours)


EPOCH = datetime(1970, 1, 1)
DIFFERENCES = {
    "`yes` or `1` as a boolean": [differ("boolean", word, False, True) for word in ("yes", "1")],
    "`maybe` as a boolean": [differ("boolean", "maybe", False, Error("not a bool"))],
    "only spaces, in a column that is not text": [
        differ("boolean", '" "', False, None),
        differ("long", " ", Error("Not an integer"), None),
    ],
    "a `float[]`, or a `float` with `--normalize-types=false`": [
        differ("float[]", "0.1", [0.10000000149011612], [0.1]),
        differ("float", "0.1", 0.10000000149011612, 0.1, LENIENT),
    ],
    "`1e999`": [differ("double", "1e999", float("inf"), Error("too large"))],
    "a duration with a fraction, such as `P0.7W`": [
        differ(
            "duration", "P0.7W", ("duration", 0, 4, 77759, 999999999), ("duration", 0, 4, 77760, 0)
        )
    ],
    "a time that the clocks skipped": [
        differ(
            "datetime",
            "2020-03-29T02:30[Europe/Oslo]",
            ("datetime", 1585445400, 0, "Europe/Oslo"),
            Error("never came"),
        )
    ],
    "a `time` in a named zone": [
        differ("time{timezone:Asia/Tokyo}", "00:00", ("time", 0, 32400), Error("needs an offset"))
    ],
    "a longitude beyond 180 degrees": [
        differ("point", '"{latitude:1,longitude:190}"', point(-170.0), Error("out of range"))
    ],
    "the composite ids (`x`, empty) and (empty, `x`)": [
        in_file("a:ID,b:ID,v\nx,,1\n,x,2\n", ["1"], ["1", "2"], *LENIENT)
    ],
    "a node with an empty id field": [in_file("id:ID,v\n,x\n", ["x"], Error("is empty"))],
    "spaces around a label, a type or a column's name, and an empty label": [
        in_file("id:ID,v \n1,x\n", [None], ["x"]),
        in_file("v:ID,:LABEL\n1,A; B\n", ["1"], ["1"]),
        in_file("v:ID,:LABEL\n1,A;;B\n", ["1"], ["1"]),
        in_file("v:ID\n1\n", ["1"], ["1"], r=":START_ID,:END_ID,:TYPE\n1,1, T\n"),
    ],
    "a short row that ends with an empty field": [
        in_file("id:ID,a,v\n1,\n2\n", ["2"], [None, None])
    ],
    "an empty `:TYPE` after a row that has one, with a type in the flag": [
        in_file("v:ID\n1\n", Error("missing"), ["1"], r=":START_ID,:END_ID,:TYPE\n1,1,S\n1,1,\n")
    ],
    "a line end at either end of an array's item, with `--trim-strings`": [
        differ("string[]", '"a\n;b"', ["a", "b"], ["a\n", "b"], LENIENT)
    ],
    "a line of only spaces": [in_file("v:ID,a\n1,x\n  \n", ["  ", "1"], ["1"])],
    "a header that is repeated, with or without its types": [
        in_file("id:ID,v,age\n1,x\n", ["v", "x", "y"], ["x", "y"], "--nodes=n.csv,m.csv", m=text)
        for text in ("id:ID,v,age\n2,y\n", "id,v,age\n2,y\n")
    ],
    "no `--delimiter`, and tabs, semicolons or pipes in the header": [
        in_file(f"a{mark}v\n1{mark}x\n", [None], ["x"]) for mark in "\t;|"
    ],
    "a space after each delimiter, in the header too": [in_file("id:ID, v\n1, x\n", [None], ["x"])],
    "`a/**/b.csv` as a glob": [
        in_file(
            "v\n",
            ["deep", "hidden"],
            ["deep", "top"],
            *PIPES,
            "--nodes=n.csv,a/**/b.csv",
            **{"a/b": "top\n", "a/c/b": "deep\n", "a/.c/b": "hidden\n"},
        )
    ],
    "a line end in quotes": [differ("string", '"a\nb"', Error("Multi-line"), "a\nb")],
    "an empty field beyond the header's, or spaces after a closing quote": [
        differ("string", "x,", Error("more columns"), "x"),
        differ("string", '"x" ', Error("after an ending quote"), "x"),
    ],
    "a title above the header, `char[]`, and the other [spellings](values.md) of numbers and dates": [  # noqa: E501
        in_file("Boats\nid:ID,v\n1,x\n", Error("more columns"), ["x"]),
        differ("char[]", "a;b", Error("not a valid type"), ["a", "b"]),
        differ("long", "+5", Error("Not an integer"), 5),
        differ("date", "2 Jan 1970", Error("cannot be parsed"), ("date", 1)),
    ],
    "a `vector`": [
        in_file(
            'id:ID,"v:vector{coordinateType:int,dimensions:2}"\n1,3;4\n',
            Error("not supported"),
            [[3, 4]],
        )
    ],
    "`UTC` as the default zone of datetimes": [
        differ("datetime{timezone:UTC}", "1970", ("datetime", 0, 0, "UTC"), ("datetime", 0, 0, 0))
    ],
    "a `byte[]`": [differ("byte[]", "1;-2", b"\x01\xfe", [1, -2])],
    "a year before 0 or after 9999": [
        differ("date", "-0001-12-31", ("date", -719529), Error("not a date")),
        differ("date", "+10000-01-01", ("date", 2932897), Error("not a date")),
    ],
    "a zone's name that is not spelled as in the tz database, such as `europe/oslo`": [
        differ(
            "datetime",
            "1980-01-01T01:00[europe/oslo]",
            ("datetime", 315532800, 0, "Europe/Oslo"),
            Error("not a datetime"),
        )
    ],
}
PARQUET_DIFFERENCES = {
    "an unsigned int with its highest bit set": [
        in_parquet("v", 2**32 - 1, -1, 2**32 - 1, pa.uint32())
    ],
    "`float` for doubles, or `double` for singles": [
        in_parquet("v:float", 0.1, 0.10000000149011612, 0.1),
        in_parquet("v:double", 0.1, 0.1, 0.10000000149011612, pa.float32()),
    ],
    "`int` for a number with a fraction": [in_parquet("v:int", 5.5, 5, Error("has a fraction"))],
    "`boolean` for text or numbers": [
        in_parquet("v:boolean", value, value, True) for value in ("true", 1)
    ],
    "`string` for a float with an exponent": [in_parquet("v:string", 1e21, "1.0E21", "1.0e21")],
    "`localdatetime` for a timestamp with a zone": [
        in_parquet(
            "v:localdatetime",
            EPOCH,
            ("localdatetime", 0, 0),
            Error("has an offset"),
            pa.timestamp("us", "UTC"),
        )
    ],
    "`time` or `localtime` for numbers": [
        in_parquet("v:localtime", 5, ("localtime", 5), Error("has numbers"))
    ],
    "a `TIME` that is marked as UTC": [
        in_parquet(
            "v", EPOCH.time(), ("time", 0, 0), ("localtime", 0), write_time_adjusted_to_utc=True
        )
    ],
    "a timestamp's zone or a duration, which only Arrow's metadata has": [
        in_parquet(
            "v", EPOCH, ("datetime", 0, 0, 0), ("datetime", 0, 0, "CET"), pa.timestamp("us", "CET")
        ),
        in_parquet("v", timedelta(seconds=5), 5_000_000, ("duration", 0, 0, 5, 0)),
    ],
    "a half float, or `JSON`": [
        in_parquet("v", 0.5, "0.5", 0.5, pa.float16()),
        in_parquet("v", '{"a": 1}', '{"a": 1}', {"a": 1}, pa.json_()),
    ],
    "text for an array that ends with the delimiter": [
        in_parquet("v:string[]", "a;", ["a"], ["a", ""])
    ],
    "a null in a list": [
        in_parquet("v", ["a", None], ["a"], ["a", None]),
        in_parquet("v:long[]", [1, None], [1], Error("null cannot be stored")),
    ],
    "an empty list of strings without a type, or a null one in a struct": [
        in_parquet("v", [], b"", [], pa.list_(pa.string())),
        in_parquet("v", {"a": None}, b"", None, pa.struct({"a": pa.list_(pa.string())})),
    ],
    "a list as `:LABEL`": [in_parquet(":LABEL", ["A", "B"], None, None)],
    "a date or a time in a struct": [in_parquet("v", {"a": date(1970, 1, 2)}, 1, ("date", 1))],
    "a struct in a struct": [in_parquet("v", {"a": {"b": 1}}, 1, None)],
    "a type for a struct or a map": [in_parquet("v:string", {"a": 1}, "1", Error("own types"))],
    "a list of longs without a type, or a map that is null": [
        in_parquet("v", [1], Error("not a supported property value"), [1]),
        in_parquet("v", None, Error("out of bounds"), None, pa.map_(pa.string(), pa.int64())),
    ],
}
ALL_DIFFERENCES = {**DIFFERENCES, **PARQUET_DIFFERENCES}
OVERWRITING = "`--overwrite-destination` and a failed import"


@pytest.fixture(scope="module")
def importers(tmp_path_factory):
    differences = [one for row in ALL_DIFFERENCES.values() for one in row]
    loaded = [one.case for one in differences if not isinstance(one.theirs, Error)]
    refused = [one.case for one in differences if isinstance(one.theirs, Error)]
    return Importers(tmp_path_factory.mktemp("imports"), [*EQUAL.values(), *loaded], refused)


@pytest.mark.parametrize("name", dict.fromkeys([*EQUAL, "air-routes", "lsqb"]))
def test_the_graphs_are_equal(importers, name):
    if name not in EQUAL:
        pytest.skip("GRAPHKILN_DATA is not set")
    case = EQUAL[name]
    ours, theirs = importers.ours(case), importers.theirs(case)
    assert ours and REFUSED not in (ours, theirs), importers.said[case]
    typed_graph.check_equal(ours, theirs)


def test_each_row_of_the_table_has_a_case():
    section = (ROOT / "docs/neo4j.md").read_text("utf8").split("## Where the result differs")[1]
    rows = [line for line in section.split("\n## ")[0].splitlines() if line.startswith("| ")]
    names = [row.split(" | ")[0][2:] for row in rows]
    assert names == ["input", *DIFFERENCES, OVERWRITING, "input", *PARQUET_DIFFERENCES]


def check_values(graph, expected, said):
    assert graph != REFUSED, said
    nodes = [node for node in graph.elements() if isinstance(node, typed_graph.Node)]
    rows = [dict(node.properties) for node in nodes]
    found = [row.get("v", row.get("v.a", "None")) for row in rows]
    assert sorted(found) == sorted(map(repr, expected))


@pytest.mark.parametrize("row", ALL_DIFFERENCES)
def test_a_row_of_the_table(importers, row):
    for case, theirs, ours in ALL_DIFFERENCES[row]:
        graph = importers.ours(case)
        if isinstance(ours, Error):
            assert graph == REFUSED
            says(importers.said[case], ours.words)
        else:
            check_values(graph, ours, importers.said[case])
        if isinstance(theirs, Error):
            says(importers.refusal(case), theirs.words)
        else:
            check_values(importers.theirs(case), theirs, importers.said[case])
            assert importers.theirs(case) != graph


def test_a_failed_import_over_a_store(tmp_path):
    folder, neo4j = Folder(tmp_path), Neo4j(tmp_path / "neo4j")
    folder.load("--nodes=./good.csv", good="id:ID\nkept\n", bad="id:ID,v:int\na,x\n")
    folder.run("build", "--nodes=./bad.csv", "--overwrite-destination", "-o", "store.gk", code=1)
    assert folder.graph().rows == [{"id": "kept"}]

    def holds_the_node():
        stored = tmp_path.glob("neo4j/data/databases/neo4j/neostore.nodestore.db")
        return any(any(path.read_bytes()) for path in stored)

    assert neo4j.load("--nodes=./good.csv", cwd=tmp_path).returncode == 0 and holds_the_node()
    assert neo4j.load("--nodes=./bad.csv", cwd=tmp_path).returncode != 0 and not holds_the_node()
