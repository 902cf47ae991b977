"""Imports of Parquet files that must give Neo4j's graph. They share one set of flags."""
import tempfile
from datetime import datetime
from decimal import Decimal

import duckdb
import pyarrow as pa

from import_cases import PARQUET, Case

MOMENT = datetime(2020, 1, 2, 3, 4, 5, 678901)


def nodes(columns):
    """A node for each row of the columns, which are of one length."""
    count = len(next(iter(columns.values())))
    return Case(PARQUET, n={"id:ID": [str(i) for i in range(count)], **columns})


def linked(cell, ids, ends):
    edges = {":START_ID": ends[:1], ":END_ID": ends[1:], ":TYPE": ["S"], "w": [1.5]}
    return Case(PARQUET, n={cell: ids, "v": [3, 4]}, r=edges)


def with_header(header, **files):
    group = ",".join(f"{name}.parquet" for name in files)
    return Case(PARQUET, f"--nodes=h.csv,{group}", h=header, **files)


def from_duckdb(query):
    """pyarrow cannot write Parquet's INTERVAL."""
    with tempfile.NamedTemporaryFile() as file:
        duckdb.execute(f"COPY ({query}) TO '{file.name}' (FORMAT parquet, USE_TMP_FILE false)")
        return file.read()


def parquet_cases():
    cases = {
        "plain types": nodes(
            {
                "text": [" b ", "", None],
                "small": pa.array([1, -2, None], pa.int8()),
                "single": pa.array([0.1, 0, None], pa.float32()),
                "double": [float("nan"), float("inf"), -0.0],
                "bool": [True, False, None],
                "decimal": [Decimal("12.50"), Decimal("-0.01"), None],
                "whole": [Decimal(12), Decimal(0), None],
                "bytes": [b"\0\xff", b"a", None],
                "uuid": pa.array([b"0123456789abcdef", None, None], pa.uuid()),
                "repeated": pa.array(["a", "a", None]).dictionary_encode(),
                "nothing": [None] * 3,
                "left:IGNORE": [1, 2, 3],
                ":LABEL": ["A;B", " C", ""],
            }
        ),
        "times": nodes(
            {
                "date": [MOMENT.date()],
                "time": [MOMENT.time()],
                "zoned:time": [MOMENT.time()],
                "millis": pa.array([MOMENT], pa.timestamp("ms")),
                "nanos": pa.array([1234567891234567891], pa.timestamp("ns")),
                "utc": pa.array([MOMENT], pa.timestamp("us", "UTC")),
                "default:datetime": [MOMENT],
                "oslo:datetime{timezone:Europe/Oslo}": [MOMENT],
                "days:date": [5],
                "micros:datetime": [1577934245678901],
                "local:localdatetime": [1577934245678901],
            }
        ),
        "intervals": with_header(
            "id:ID,v\n", n=from_duckdb("SELECT 'x', INTERVAL '14 months 3 days 4.5 seconds'")
        ),
        "casts": nodes(
            {
                "a:int": ["5", ""],
                "b:long": [5.0, None],
                "c:string": [5, None],
                "d:double": [Decimal("12.50"), None],
                "e:string": [MOMENT.date(), None],
                "f:point": ["{x:1,y:2}", ""],
                "g:duration": ["P1D", ""],
                "h:char": ["a", ""],
            }
        ),
        "lists": nodes(
            {
                "a:long[]": [[1, 2], [], None],
                "b:long": [[1, 2], [], None],
                "c:string[]": [["a;b", ""], [], None],
                "d:string": [[1, 2], [], None],
                "e:int[]": ["1;2", "", None],
                "f": [[MOMENT.date()], [], None],
                "g": [[MOMENT], [], None],
            }
        ),
        "structs": nodes({"v": [{"a": 1, "b": "x", "c": ["y"]}, {"a": None, "b": "", "c": ["z"]}]}),
        "maps": nodes(
            {"v": pa.array([{"a": "x", "b c": "", "d": None}, {}], pa.map_("string", "string"))}
        ),
        "int ids": linked("id:ID", [1, 2], [1, 2]),
        "int ids without a name": linked(":ID", [1, 2], [1, 2]),
        "int ids and text ends": linked("id:ID", [1, 2], ["1", "2"]),
        "text ids and int ends": linked("id:ID", ["1", "2"], [1, 2]),
        "ids declared as long": linked("id:ID{id-type:long}", [1, 2], [1, 2]),
        "ids declared as string": linked("id:ID{id-type:string}", [1, 2], [1, 2]),
        "composite ids": Case(
            PARQUET,
            n={"a:ID": ["x", "y"], "b:ID": [1, 2]},
            r={"a:START_ID": ["x"], "b:START_ID": [1], "c:END_ID": ["y"], "d:END_ID": [2]},
        ),
        "a header of one line": with_header("id:ID,v:int\n", n={"a": ["x"], "b": ["5"]}),
        "a header of two lines": with_header(
            "v:int,id:ID\nb,a\n", n={"a": ["x"], "c": [1], "b": ["5"]}, m={"b": [6], "a": ["y"]}
        ),
        "a header over a struct": with_header("id:ID,v\na,b\n", n={"a": ["x"], "b": [{"k": 1}]}),
        "parts with other columns": Case(
            PARQUET,
            "--nodes=n.parquet,m.parquet",
            n={"id:ID": ["x"], "c": [1]},
            m={"b": [6], "id:ID": ["y"]},
        ),
    }
    return {f"Parquet: {name}": case for name, case in cases.items()}
