"""Suggestions for Parquet and Arrow files and folders, alone and beside CSV."""
import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq
import pytest
import yaml

from harness import says
from suggest.suggestions import links

IDS = list(range(1000, 8000, 70))
CUSTOMERS = pa.table({"id": IDS, "name": [f"c{n}" for n in IDS]})


def orders(references):
    return pa.table({"id": range(len(references)), "customer_id": references})


def suggest(folder, inputs):
    folder.shell(f"graphkiln suggest {inputs} > mapping.yaml")
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--force")
    return yaml.safe_load(folder.read("mapping.yaml"))


def sizes(folder):
    graph = folder.graph()
    return len(graph.vertices), len(graph.edges)


def write(folder, name, table):
    if name.endswith(".csv"):
        table.to_pandas().to_csv(folder.path / name, index=False)
    else:
        (pq.write_table if "parquet" in name else feather.write_feather)(table, folder.path / name)


def test_types_come_from_the_file_and_are_not_declared(folder):
    row = {
        "id": 1,
        "zip": 1234,
        "digits": "12",
        "marker": "NULL",
        "whole": 2.0,
        "day": datetime.date(2024, 3, 1),
        "tags": ["a"],
        "place": {"x": 1},
        "nothing": None,
    }
    write(folder, "things.snappy.parquet", pa.Table.from_pylist([row, {"id": 2}]))
    mapping = suggest(folder, "things.snappy.parquet")
    assert mapping["labels"] == {"Thing": {"key": "id"}}
    assert set(mapping["sources"][0]) == {"name", "file", "vertices"}
    found = folder.info()["key_spaces"]["Thing"]["properties"]
    assert {name: list(kinds) for name, kinds in found.items() if name != "id"} == {
        "zip": ["int"],
        "digits": ["string"],
        "marker": ["string"],
        "whole": ["float"],
        "day": ["date"],
        "tags": ["string[]"],
        "place": ["json"],
    }


@pytest.mark.parametrize(
    "customers, key, name, reference, declared",
    [
        ("customers.parquet", int, "orders.csv", int, None),
        ("customers.csv", int, "orders.parquet", int, {"id": "int"}),
        ("customers.feather", int, "orders.parquet", float, None),
        ("customers.parquet", float, "orders.csv", int, {"id": "int"}),
        ("customers.parquet", int, "orders.arrow", str, {"id": "string"}),
        ("customers.parquet", str, "orders.parquet", int, None),
    ],
)
def test_references_are_found_across_formats_and_types(
    folder, customers, key, name, reference, declared
):
    write(folder, customers, CUSTOMERS.set_column(0, "id", [[key(n) for n in IDS]]))
    write(folder, name, orders([reference(n) for n in IDS[:40] * 2] + [None]))
    mapping = suggest(folder, f"{customers} {name}")
    assert mapping["labels"]["Customer"].get("types") == declared
    assert links(folder) == {("Order", "HAS_CUSTOMER", "Customer")}
    assert sizes(folder) == (181, 80)


def test_small_numbers_in_strings_overlap_by_chance_too(folder):
    write(folder, "shops.parquet", pa.table({"id": [str(n) for n in range(100)]}))
    write(folder, "items.parquet", pa.table({"id": range(500, 600), "size": ["3", "4"] * 50}))
    suggest(folder, "*.parquet")
    assert links(folder) == set()


def test_a_folder_is_one_source_with_the_columns_of_all_its_parts(folder):
    write(folder, "customers.parquet", CUSTOMERS)
    parts = {
        "year=2023": pa.table({"customer_id": IDS[:30], "id": range(30)}),
        "year=2024": pa.table({"id": [30, 31], "customer_id": [float(IDS[0]), None]}),
        "year=2025": pa.table({"id": [32], "note": ["no customer"]}),
    }
    for name, part in parts.items():
        folder.write(f"orders/{name}/.part-0.parquet.crc", "x")
        write(folder, f"orders/{name}/part-0.parquet", part)
    folder.write("orders/_SUCCESS", "")
    mapping = suggest(folder, "customers.parquet orders/")
    assert [source["file"] for source in mapping["sources"]] == ["customers.parquet", "orders"]
    assert sizes(folder) == (133, 31)
    assert folder.graph().rows.count({"id": 32, "note": "no customer", "year": 2025}) == 1


def test_numbered_files_are_parts_if_their_columns_agree(folder):
    write(folder, "customers1.parquet", CUSTOMERS[:50])
    write(folder, "customers2.parquet", CUSTOMERS[50:])
    write(folder, "customers3.parquet", pa.table({"flag": [True, False]}))
    sources = suggest(folder, "*.parquet")["sources"]
    assert sources[0]["file"] == ["customers1.parquet", "customers2.parquet"]
    assert len(sources) == 2 and sizes(folder) == (102, 0)
    says(folder.read("mapping.yaml").decode(), "# 2 rows")


@pytest.mark.parametrize("kind", [int, float, str])
def test_an_edge_list_with_missing_ends(folder, kind):
    ends = {"source": [kind(n) for n in (1, 2, 3)], "target": [kind(2), None, kind(1)]}
    write(folder, "links.parquet", pa.table(ends))
    suggest(folder, "links.parquet")
    assert sizes(folder) == (3, 2)
    says(folder.read("mapping.yaml").decode(), '1 row has no "target"')


def test_what_a_store_cannot_hold_as_it_is(folder):
    frame = pd.DataFrame({"id": [1, 2**63], "month": pd.period_range("2024-01", periods=2)})
    frame.to_parquet(folder.path / "things.parquet")
    assert suggest(folder, "things.parquet")["sources"][0]["ignore"] == ["month"]
    assert folder.graph().rows == [{"id": "1"}, {"id": str(2**63)}]
    says(folder.read("mapping.yaml").decode(), "Unsure: this column is left out")


def test_a_folder_without_tables_and_a_damaged_file_are_refused(folder):
    folder.write("text/a.md", "id\n1\n")
    says(folder.run("suggest", "text", code=1).stderr, "text is a folder without")
    write(folder, "a.parquet", CUSTOMERS)
    folder.write("a.parquet", folder.read("a.parquet")[:-20])
    says(folder.run("suggest", "a.parquet", code=1).stderr, "a.parquet is damaged")
