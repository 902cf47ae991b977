"""Stores as folders of Parquet files, which build the same graph, and a query's rows as a file."""

import datetime as dt
import json
import lzma
import os
import pty
import random
import shutil
import signal
import subprocess
import time

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness import BUILD, ROOT, json_lines, says

GOLDEN = ROOT / "testdata/golden"
SHOP = """
labels:
  Person: {key: id, types: {id: int}}
  Shop: {key: [town, name], keep_key: false}
edge_types:
  LIKES: {types: {since: date}}
sources:
  - file: rows.csv
    vertices:
      - {role: p, label: Person, properties: [_from_id]}
      - {role: s, label: Shop}
      - {role: v, label: Visit, properties: [_id]}
    edges:
      - {type: LIKES, from: p, to: s, properties: [since, _from_id]}
      - {type: OF, from: v, to: p}
      - {type: OF, from: v, to: s}
"""
ROWS = "id,town,name,since,_id,_from_id\n7,Ely,Mill,2001-02-03,b,x\n5,Ely,Inn,,a,\n"


def build(folder, mapping, **tables):
    """Builds a store that is too large for the harness to read back."""
    folder.prepare(mapping, tables)
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--force", "--quiet")


def export(folder, *flags, store="store.gk", to="out", **options):
    return folder.run("export", store, "--format", "parquet", "-o", to, *flags, **options)


def declared(schema):
    """What a store says of itself, but for the names of hidden keys."""
    for space in schema["key_spaces"].values():
        for part in space["key"] if space["hidden_key"] else []:
            del part["name"]
    return [schema[name] for name in ["digest", "key_spaces", "edge_types", "indexes"]]


def check_round_trip(folder, store="store.gk"):
    assert export(folder, "--strict", "--force", store=store).stderr == ""
    built = folder.run("build", "out/mapping.yaml", "-o", "again.gk", "--force", "--quiet")
    assert built.stderr == ""
    assert declared(folder.info("again.gk")) == declared(folder.info(store))


def check_readers(folder):
    for path in (folder.path / "out").glob("*.parquet"):
        data = pq.read_table(path, page_checksum_verification=True)
        hashes = f"SELECT hash(COLUMNS(*)) FROM read_parquet('{path}')"
        frame = pd.read_parquet(path, dtype_backend="pyarrow")  # Python has no year 0.
        assert len(duckdb.sql(hashes).fetchall()) == len(frame) == data.num_rows


@pytest.fixture
def shop(folder):
    folder.build(SHOP, rows=ROWS)
    return folder


def test_edges_have_the_keys_of_their_ends(shop):
    check_round_trip(shop)
    files = {path.name: pq.read_table(path).to_pydict() for path in shop.path.glob("out/*.parquet")}
    assert files == {
        "vertices-Person.parquet": {"id": [5, 7], "_from_id": [None, "x"]},
        "vertices-Shop.parquet": {"_key_1": ["Ely", "Ely"], "_key_2": ["Inn", "Mill"]},
        "vertices-Visit.parquet": {"__id": [4, 5], "_id": ["b", "a"]},
        "edges-LIKES.parquet": {
            "__from_id": [5, 7],
            "_to_key_1": ["Ely", "Ely"],
            "_to_key_2": ["Inn", "Mill"],
            "_from_id": [None, "x"],
            "since": [None, dt.date(2001, 2, 3)],
        },
        "edges-OF.parquet": {
            "_from": [4, 4, 5, 5],
            "_to_Person_id": [7, None, 5, None],
            "_to_Shop_key_1": [None, "Ely", None, "Ely"],
            "_to_Shop_key_2": [None, "Mill", None, "Inn"],
        },
    }


def test_the_order_of_rows_does_not_matter(shop):
    export(shop)
    for path in shop.path.glob("out/*.parquet"):
        pq.write_table(pq.read_table(path)[::-1], path)
    shop.run("build", "out/mapping.yaml", "-o", "again.gk", "--quiet")
    assert shop.info("again.gk")["digest"] == shop.info()["digest"]


@pytest.mark.parametrize("name", sorted(path.name for path in GOLDEN.glob("*.gk*")))
def test_golden_stores_come_back(folder, name):
    content = (GOLDEN / name).read_bytes()
    folder.write("store.gk", lzma.decompress(content) if name.endswith(".xz") else content)
    check_round_trip(folder)
    check_readers(folder)


def test_an_import_for_neo4j_comes_back(folder):
    folder.load(
        *"--nodes=a.csv --nodes=Loose=b.csv --nodes=c.csv --relationships=r.csv".split(),
        a=":ID(A),name,n:int[],:LABEL\nx,Ada,1;2,One;Two\ny,,,\n",
        b="size:float\n1.5\nNaN\n",
        c='code:ID,at:point\n1,"{x:1,y:2}"\n',
        r=":START_ID(A),:END_ID,:TYPE\nx,1,R\nx,1,R\ny,1,S\n",
    )
    check_round_trip(folder)


def test_a_hidden_key_gives_way_to_a_property_of_its_name(folder):
    source = {"file": "rows.csv", "vertices": {"label": "V"}}
    labels = {"V": {"key": "a", "keep_key": False}}
    folder.build({"labels": labels, "sources": source}, rows="a,b\n1,x\n")
    labels["V"]["key"] = "b"
    folder.prepare({"labels": labels, "sources": source}, {"rows": "b\n2\n"})
    folder.run("build", "mapping.yaml", "--base", "store.gk", "-o", "both.gk", "--quiet")
    check_round_trip(folder, "both.gk")
    assert folder.info("again.gk")["key_spaces"]["V"]["key"][0]["name"] == "_key"


def test_what_no_build_would_read_is_refused(folder):
    rule = {"label": "V", "properties": [], "properties_from": "m"}
    rows = [{"m": {f"p{i}_{j}": 1 for j in range(8193)}} for i in range(2)]
    folder.write("wide.jsonl", json_lines(rows))
    build(folder, {"sources": {"file": "wide.jsonl", "vertices": rule}})
    says(export(folder, code=1).stderr, '"V" needs more than 16,384 columns', "jsonl")
    source = {"file": "rows.csv", "let": {"long": f"range(0, {2**23})"}, "vertices": {"label": "V"}}
    build(folder, {"sources": source}, rows="a\nx\n")
    before = folder.names()
    says(export(folder, code=1).stderr, '"long" of "V" has a value of more than 64 MiB')
    assert folder.names() == before


def test_a_store_with_nothing_comes_back(folder):
    folder.build({"edge_types": {"E": None}, "sources": []})
    check_round_trip(folder)
    check_readers(folder)


VALUES = {
    "string": ["", " a ", "NULL", "a\0b", "[1]", "é\n\"'", "007"],
    "int": ["0", "-9223372036854775808", "9223372036854775807", "5"],
    "float": ["NaN", "-0.0", "0.0", "-Infinity", "0.1"],
    "bool": ["true", "false"],
    "date": ["0000-01-01", "9999-12-31", "2001-02-03"],
    "datetime": [
        "2020-01-01T00:00Z",
        "2020-10-25T02:30+01:00[Europe/Oslo]",
        "0001-01-01T00:00:00.000000001+05:45",
        "2020-01-01T00:00Z[UTC]",
        "1999-01-01T00:00:00.123456789-03:00",
    ],
    "time": ["00:00+14:00", "23:59:59.999999999Z"],
    "localtime": ["12:00", "00:00:00.000000001"],
    "localdatetime": ["0000-01-01T00:00", "2020-01-01T00:00:00.000000001"],
    "duration": ["PT1S", "P1M2DT-0.5S", "PT0.000000001S"],
    "point": ["{x: 1, y: -0.0}", "{latitude: 1, longitude: 2, height: 3}"],
    "json": [{}, [], [1, None], {"b": 1.0, "a": [{}]}, 5, 10**30],
}
NAMES = [
    *"a A a_ _a _id __id _key _key_1 _labels _from _to _from_a _to_key a.b a.list.element".split(),
    *'* << null ~ ../x x=1 é É q"\\'.split(),
    *[" b", "b ", "{a}: #", "\t\n\u2028\ufffe"],
    "é" * 512,
]


def random_mapping(chance, folder):
    """A graph with every kind of key and value, under awkward names, from JSON lines."""

    def some(most, items=NAMES):
        return chance.sample(items, chance.randint(0, most))

    def draw(kind, pool=VALUES):
        if kind.endswith("[]"):
            return [draw(kind[:-2]) for _ in range(chance.randint(0, 2))]
        return chance.choice(pool[kind])

    def add_source(kind, rule, names, rows):
        types = {name: chance.choice([*VALUES]) for name in names}
        types = {n: t + "[]" * (t != "json" and chance.random() < 0.3) for n, t in types.items()}
        pool = {name: some(1, values) or values for name, values in VALUES.items()}
        for row in rows:
            present = [(i, name) for i, name in enumerate(names) if chance.random() < 0.8]
            row.update({f"p{i}": draw(types[name], pool) for i, name in present})
        path = f"{len(sources)}.jsonl"
        folder.write(path, json_lines(rows))
        rule.update(types=types, properties={name: f"p{i}" for i, name in enumerate(names)})
        sources.append({"file": path, "missing_columns": "absent", kind: rule})

    def columns(prefix, key):
        return {f"{prefix}{i}": part for i, part in enumerate(key)}

    labels, edge_types, sources, keys = {}, {}, [], {}
    for name in chance.sample(NAMES, chance.randint(1, 4)):
        parts = {
            part: chance.choice([*VALUES]) for part in chance.sample(NAMES, chance.randint(1, 3))
        }
        parts = {part: "int" if kind == "json" else kind for part, kind in parts.items()}
        flags = {flag: chance.random() < 0.3 for flag in ["partial_key", "drop_key"]}
        flags["keep_key"] = chance.random() < 0.7
        properties = [other for other in some(5) if other not in parts]
        labels[name] = dict(flags, key=[*parts], types=parts, label=some(2), empty_key=True)
        labels[name]["on_conflict"] = "last"
        indexed = sorted({*properties, *parts} - set(parts if flags["drop_key"] else []))
        labels[name]["index"] = [some(min(2, len(indexed)), indexed) or ["absent"]]
        keys[name] = []
        for _ in range(chance.randint(0, 2)):
            added = [[draw(kind) for kind in parts.values()] for _ in range(chance.randint(1, 5))]
            for key in added[: flags["partial_key"] and len(parts) > 1]:
                key[chance.randrange(len(key))] = None
            rule = {"label": name, "key": [*columns("k", parts)]}
            rule["extra_labels"] = some(1) + [{"column": "more"}]
            add_source(
                "vertices",
                rule,
                properties,
                [columns("k", key) | {"more": some(1, "XYZ")} for key in added],
            )
            keys[name] += added
    filled = [name for name in keys if keys[name]]
    for name in some(3):
        properties = some(3)
        edge_types[name] = {
            "unique": chance.choice([False, True, properties[:1] or False]),
            "on_conflict": "last",
        }
        for _ in range(chance.randint(0, 3) if filled else 0):
            ends = {"from": chance.choice(filled), "to": chance.choice(filled)}
            rule = {
                end: {"label": space, "key": [*columns(end, keys[space][0])]}
                for end, space in ends.items()
            }
            rows = [{} for _ in range(chance.randint(1, 6))]
            for row in rows:
                for end, space in ends.items():
                    row.update(columns(end, chance.choice(keys[space])))
            add_source("edges", dict(rule, type=name), properties, rows)
    return {"labels": labels, "edge_types": edge_types, "sources": sources}


@pytest.mark.parametrize("seed", range(int(os.environ.get("GRAPHKILN_SEEDS", 12))))
def test_random_stores_come_back(folder, seed):
    # YAML takes a long key only behind a question mark.
    text = json.dumps(random_mapping(random.Random(seed), folder))
    long = json.dumps(NAMES[-1]) + ":"
    folder.write("mapping.yaml", text.replace(long, "? " + long))
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--quiet")
    check_round_trip(folder)
    check_readers(folder)


@pytest.fixture
def large(folder):
    """The vertices outgrow the row group that their first rows suggest, and the edges need two."""
    count = 20_000
    texts = ["x"] * (count - 40) + [chr(65 + i) * 2**20 for i in range(40)]
    pq.write_table(pa.table({"id": range(count), "text": texts}), folder.path / "v.parquet")
    ends = {"a": [*range(count)] * 27, "b": [*range(27)] * count}
    pq.write_table(pa.table(ends), folder.path / "e.parquet")
    start, end = ({"label": "V", "key": name} for name in ends)
    sources = [
        {"file": "v.parquet", "vertices": {"label": "V"}},
        {"file": "e.parquet", "edges": {"type": "E", "from": start, "to": end}},
    ]
    build(folder, {"labels": {"V": {"key": "id"}}, "sources": sources})
    return folder


def test_row_groups_are_bounded_and_the_same_on_any_threads(large):
    check_round_trip(large)
    export(large, "--threads", "1", to="one")
    export(large, "--threads", "4", to="four")
    for name in ["vertices-V.parquet", "edges-E.parquet"]:
        assert len({(large.path / to / name).read_bytes() for to in ["out", "one", "four"]}) == 1
        assert pq.read_metadata(large.path / "out" / name).num_row_groups == 2
    total = duckdb.sql(f"SELECT sum(_to_id) FROM '{large.path}/out/edges-E.parquet'")
    assert total.fetchall() == [(20_000 * sum(range(27)),)]
    damaged = large.path / "out/edges-E.parquet"
    content = bytearray(damaged.read_bytes())
    content[200] ^= 1
    damaged.write_bytes(content)
    with pytest.raises(OSError, match="CRC"):
        pq.read_table(damaged, page_checksum_verification=True)


def stalled_program(folder):
    """A copy of the program, whose helper notes that it has started and then waits to be let go."""
    shutil.copy(BUILD / "graphkiln", folder.write("bin/graphkiln", "") or folder.path / "bin")
    script = (
        f"touch started\nwhile [ ! -e go ]; do sleep 0.01; done\nexec {BUILD}/graphkiln-arrow $1"
    )
    folder.write("bin/graphkiln-arrow", f"#!/bin/sh\n{script}\n")
    (folder.path / "bin/graphkiln-arrow").chmod(0o755)
    return folder.path / "bin/graphkiln"


@pytest.mark.parametrize("command", [["export", "store.gk"], ["query", "store.gk", "RETURN 1"]])
def test_an_interruption_or_a_missing_helper_leaves_nothing(shop, command):
    arguments = [stalled_program(shop), *command, "--format", "parquet", "-o", "out"]
    before = set(shop.names())
    with subprocess.Popen(arguments, cwd=shop.path) as process:
        while not (shop.path / "started").exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        shop.write("go", "")
    assert process.returncode == -signal.SIGINT
    (shop.path / "bin/graphkiln-arrow").unlink()
    done = subprocess.run(
        arguments, cwd=shop.path, env={"PATH": ""}, capture_output=True, text=True
    )
    assert done.returncode == 1 and "make arrow" in done.stderr
    assert set(shop.names()) - before == {"started", "go"}


@pytest.mark.parametrize("command", ["export store.gk", "query store.gk 'MATCH (n) RETURN n'"])
def test_a_failed_write_leaves_nothing(shop, command):
    before = shop.names()
    line = f"trap '' XFSZ; ulimit -f 0; graphkiln {command} --format parquet -o out"
    shop.shell(f"({line}) 2>&1 | grep -q 'cannot write out'")
    assert shop.names() == before


def test_a_folder_is_replaced_only_by_force(shop):
    export(shop)
    shop.run("export", "store.gk", "--format", "neptune", "-o", "out", "--force")
    assert (shop.path / "out/edges-OF.parquet").exists()
    shop.build({"sources": {"file": "rows.csv", "vertices": {"label": "Row"}}})
    says(export(shop, code=1).stderr, "--force")
    export(shop, "--force")
    assert [path.name for path in shop.path.glob("out/*.parquet")] == ["vertices-Row.parquet"]
    says(shop.run("export", "store.gk", "--format", "parquet", code=2).stderr, "needs -o")


READERS = {"parquet": pq.read_table, "arrow": lambda file: pa.ipc.open_file(file).read_all()}


@pytest.mark.parametrize("form", READERS)
def test_a_query_writes_one_file(shop, form):
    text = "MATCH (p:Person)-[e]->() RETURN p, e.since AS since, {} AS none ORDER BY p.id"
    name = f"rows.{form}"
    shop.run("query", "store.gk", text, "-o", name)
    person = {"__id": 1, "_labels": ["Person"], "id": 7, "_from_id": "x"}
    rows = READERS[form](shop.path / name).to_pylist()
    assert rows[1:] == [{"p": person, "since": dt.date(2001, 2, 3), "none": "{}"}]
    shop.shell(f"graphkiln query store.gk '{text}' --format {form} | cmp - {name}")
    says(shop.run("query", "store.gk", "RETURN 1", "-o", name, code=1).stderr, "--force")
    for wrong, why in [
        ("UNWIND [1, 0] AS n RETURN 1 / n", "zero"),
        ("RETURN 1; RETURN 2", "several"),
    ]:
        says(shop.run("query", "store.gk", wrong, "-o", name, "--force", code=None).stderr, why)
        assert READERS[form](shop.path / name).to_pylist() == rows
    shop.run("query", "store.gk", "MATCH (n:None) RETURN n.a AS a;", "-o", name, "--force")
    assert READERS[form](shop.path / name).to_pydict() == {"a": []}
    shop.run("query", "store.gk", "UNWIND range(1, 40000) AS n RETURN n", "-o", name, "--force")
    assert READERS[form](shop.path / name)["n"].to_pylist() == [*range(1, 40001)]


def test_a_large_result_waits_in_the_folder_that_is_given(shop):
    words = ["query", "store.gk", "UNWIND range(1, 1000000) AS n RETURN n", "-o", "n.arrow"]
    says(shop.run(*words, "--temp-dir=none", code=1).stderr, "temporary file in none")
    shop.run(*words, "--temp-dir=.", env={"TMPDIR": "none"})


def test_a_query_writes_text_to_a_file_and_no_binary_to_a_terminal(shop):
    shop.run("query", "store.gk", "RETURN 1 AS n", "-o", "n.csv")
    assert shop.read("n.csv") == b"n\n1\n"
    says(shop.run("query", "store.gk", "RETURN 1", "-o", "n.xls", code=2).stderr, "--format")
    own = shop.run(
        "query", "store.gk", "RETURN 1", "--format=arrow", "-ostore.gk", "--force", code=1
    )
    says(own.stderr, "the store itself")
    ends = pty.openpty()
    arguments = [BUILD / "graphkiln", "query", shop.path / "store.gk", "RETURN 1", "--format=arrow"]
    done = subprocess.run(arguments, stdout=ends[1], stderr=subprocess.PIPE, text=True)
    for end in ends:
        os.close(end)
    assert done.returncode == 2 and "not for a terminal" in done.stderr


def test_edges_share_a_reference_by_its_role(folder):
    start = {"label": "V", "key": "a", "role": "start", "missing": "create"}
    edges = [
        {"type": "E", "from": start, "to": {"label": "V", "key": "b"}, "properties": []},
        {"type": "LOOP", "from": "start", "to": "start"},
    ]
    mapping = {"labels": {"V": {"key": "id"}}, "sources": {"file": "rows.csv", "edges": edges}}
    folder.build(mapping, rows="a,b\nx,y\ny,\n")
    counts = {name: kind["count"] for name, kind in folder.info()["edge_types"].items()}
    assert counts == {"E": 1, "LOOP": 2}
    edges[1]["to"] = start
    says(folder.refuse(mapping), 'have the role "start"')


def test_a_dropped_key_links_and_orders_but_is_not_stored(folder):
    source = {"file": "rows.csv", "vertices": {"role": "v", "label": "V", "properties": "name"}}
    source["edges"] = {"type": "E", "from": "v", "to": "v"}
    folder.build({"sources": source}, rows="name\nb\na\n")
    keyless = folder.info()
    source["edges"]["to"] = {"label": "V", "key": "next"}
    label = {"key": "n", "types": {"n": "int"}, "drop_key": True}
    mapping = {"labels": {"V": label}, "sources": source}
    folder.build(mapping, rows="n,name,next\n10,a,10\n9,b,9\n")
    assert declared(folder.info()) == declared(keyless)
    folder.run("verify", "store.gk")
    says(folder.refuse(mapping, rows="n,name,next\n1,a,77\n"), "77")
    label["index"] = "n"
    says(folder.refuse(mapping), "dropped", "cannot be indexed")
