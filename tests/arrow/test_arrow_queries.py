"""A query's rows, read as Arrow streams."""

import datetime as dt

import polars as pl
import pyarrow as pa
import pytest

from binding import NOT_FOUND, Failure, streams

MAPPING = """
labels:
  P: {key: id, types: {id: int}}
  H: {key: code, keep_key: false, label: []}
edge_types:
  OWNS: {types: {since: date}}
sources:
  - file: rows.csv
    vertices: [{role: p, label: P, properties: [name, _type]}, {role: h, label: H}]
    edges: {type: OWNS, from: p, to: h, properties: [since]}
"""
ADA = {"_id": 2, "_labels": ["P"], "id": 1, "_type": "a", "name": "Ada"}
HUT = {"_id": 0, "_labels": [], "_key": "hut"}
OWNS = {"_id": 0, "__type": "OWNS", "_from": 2, "_to": 0, "since": dt.date(2001, 2, 3)}


@pytest.fixture
def ask(folder):
    rows = "id,name,_type,code,since\n1,Ada,a,hut,2001-02-03\n2,,b,inn,\n"
    folder.build(MAPPING, rows=rows)

    def ask(text, **options):
        parts = streams(folder.path / "store.gk", "query", text, **options)
        whole = pa.concat_tables(map(pa.table, parts))
        whole.validate(full=True)
        return whole

    return ask


def test_columns_have_the_types_of_their_values(ask):
    data = ask(
        """MATCH (p:P) RETURN p.id AS id, p.name AS name, p.id / 2.0 AS half, p.id > 1 AS more,
        [p.id, null] AS list, datetime('2020-01-01T00:00[Europe/Oslo]') AS at, p.none AS none,
        {a: p.id} AS map, {} AS empty, CASE p.id WHEN 1 THEN 1 ELSE 'x' END AS mixed ORDER BY id"""
    )
    assert [str(kind) for kind in data.schema.types] == [
        *"int64 large_string double bool".split(),
        "large_list<item: int64>",
        "timestamp[us, tz=Europe/Oslo]",
        "null",
        "struct<a: int64>",
        "extension<arrow.json>",
        "struct<string: large_string, int: int64>",
    ]
    last = data.to_pylist()[1]
    assert last.pop("at") == dt.datetime(2019, 12, 31, 23, tzinfo=dt.timezone.utc)
    mixed = {"string": "x", "int": None}
    assert list(last.values()) == [2, None, 1.0, True, [2, None], None, {"a": 2}, "{}", mixed]
    assert len(pl.from_arrow(data)) == len(data.to_pandas()) == 2


def test_vertices_edges_and_paths_have_their_content(ask):
    (row,) = ask("MATCH path = (p:P {id: 1})-[e]->(h) RETURN *, {all: [p]} AS nested").to_pylist()
    either = dict.fromkeys({**ADA, **HUT})
    path = {"nodes": [{**either, **ADA}, {**either, **HUT}], "relationships": [OWNS]}
    assert row == {"p": ADA, "e": OWNS, "h": HUT, "path": path, "nested": {"all": [ADA]}}


def test_an_empty_result_has_its_columns(ask):
    data = ask("MATCH (p:P {id: 9}) RETURN p, p.name AS name")
    assert (data.num_rows, data.column_names) == (0, ["p", "name"])


def test_a_map_with_too_many_keys_is_json(ask):
    members = ", ".join(f"k{i}: {i}" for i in range(1025))
    assert ask(f"RETURN {{{members}}} AS m")["m"][0].as_py().startswith('{"k0":0,')


def test_columns_can_be_chosen(ask):
    assert ask("RETURN 1 AS a, 2 AS b, 3 AS c", columns="ca").to_pylist() == [{"c": 3, "a": 1}]
    with pytest.raises(Failure, match='the query has no column "b"') as failure:
        ask("RETURN 1 AS a", columns="b")
    assert failure.value.status == NOT_FOUND


def test_a_failing_query_gives_no_table(ask):
    with pytest.raises(Failure, match="zero"):
        ask("UNWIND [1, 0] AS n RETURN 1 / n")


def test_a_large_result_goes_to_a_file_and_comes_in_parts(ask, monkeypatch, tmp_path):
    text = "UNWIND range(1, %d) AS n RETURN n, '" + "x" * 300 + "' + n AS text"
    data = ask(text % 40_000, parts=3, batch_rows=999)
    assert data["n"].to_pylist() == list(range(1, 40_001))
    assert data["text"][-1].as_py().endswith("x40000")
    assert max(batch.num_rows for batch in data.to_batches()) == 999
    monkeypatch.setenv("TMPDIR", str(tmp_path / "gone"))
    assert ask(text % 1000).num_rows == 1000
    with pytest.raises(Failure, match="gone"):
        ask(text % 40_000)
