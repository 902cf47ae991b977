"""A query on a store as a mapping's source."""

import pytest

from harness import ROOT, json_lines, says, table

GOLDEN = ROOT / "testdata/golden/format1.gk"


def copying(query, store=GOLDEN):
    return {"sources": {"store": str(store), "query": query, "vertices": {"label": "V"}}}


def test_every_type_stays_what_it_was(folder):
    properties = folder.info(GOLDEN)["key_spaces"]["Thing"]["properties"]
    names = [name for name, types in properties.items() if "json" not in "".join(types)]
    columns = ", ".join(f"n.`{name}` AS `{name}`" for name in names)
    graph = folder.build(copying(f"MATCH (n:Thing) RETURN {columns}"))
    assert folder.info()["key_spaces"]["V"]["properties"] == {
        name: properties[name] for name in names
    }
    old = [
        vertex.properties for vertex in folder.graph(GOLDEN).vertices if "Thing" in vertex.labels
    ]
    assert graph.rows == [{name: row[name] for name in names if name in row} for row in old]


def test_values_that_json_lacks(folder):
    folder.build(
        copying(
            "RETURN 0.0 / 0 AS a, [1.0, 1.0 / 0] AS b, '2020-01-02' AS c, '' AS d, [date('2020')]"
            " AS e, {k: 1} AS f, 'a\\tb' AS g"
        )
    )
    types = folder.info()["key_spaces"]["V"]["properties"]
    assert [
        name for entry in types.values() for name in entry
    ] == "float float[] string string date[] json string".split()


def test_rows_are_reshaped_and_upserted_into_their_own_store(folder):
    folder.run("build", ROOT / "testdata/demo/mapping.yaml", "-o", "ports.gk")
    mapping = """
        sources:
          store: ports.gk
          query: MATCH (p:Port)<-[:BASED_AT]-(s) RETURN p.name AS name, min(s.launched) AS first
          let: {since: first.year}
          where: since < 2000
          vertices: {label: Port, properties: [name, since]}
    """
    folder.prepare(mapping, {})
    says(
        folder.run("build", "mapping.yaml", "-o", "ports.gk", "--force", code=1).stderr,
        "is an input",
    )
    folder.run("build", "mapping.yaml", "--base=ports.gk", "-o", "ports.gk", "--force")
    folder.shell("mv ports.gk store.gk")
    assert folder.query("MATCH (p {since: 1998}) RETURN p.name, p.berths") == [["Ardvey", 4]]


@pytest.mark.parametrize(
    "query, words",
    [
        ("MATCH (n) RETURN n", ['"n" holds a vertex']),
        ("RETURN rand() AS r", ["two builds would differ"]),
        ("RETURN date({timezone: 'UTC'}) AS r", ["parts that make one"]),
        ("RETURN\nx", ["mapping.yaml:1: in the query: line 2, column 1"]),
    ],
)
def test_refusals(folder, query, words):
    says(folder.refuse(copying(query)), *words)


def test_a_column_that_the_query_lacks(folder):
    mapping = {**copying("RETURN 1 AS idd"), "labels": {"V": {"key": "id"}}}
    says(folder.refuse(mapping), 'no column "id"')


def test_a_misspelt_name_is_a_warning(folder):
    folder.build(copying("MATCH (n:Thng) RETURN 1 AS a"))
    says(folder.stderr, 'no label "Thng"', "has no rows")


def test_a_key_does_not_turn_into_text_unasked(folder):
    mapping = {**copying("RETURN 7 AS id"), "labels": {"V": {"key": "id"}}}
    says(folder.refuse(mapping), "types: {id: int}")
    mapping["labels"]["V"]["types"] = {"id": "string"}
    assert folder.build(mapping).rows == [{"id": "7"}]


def test_a_json_string_stays_a_string(folder):
    values = ["42", "plain", "", '{"a": 1}', 42, {"k": "7"}]
    lines = json_lines({"id": n, "v": v} for n, v in enumerate(values))
    folder.write("t.jsonl", lines)
    folder.build(table(types={"id": "int", "v": "json"}, file="t.jsonl"))
    folder.shell("mv store.gk first.gk")
    mapping = copying("MATCH (t:T) RETURN t.v AS v, {m: t.v} AS more", "first.gk")
    mapping["types"] = {"v": "json", "m": "json"}
    mapping["sources"]["vertices"]["properties_from"] = "more"
    assert folder.build(mapping).rows == [{"v": v, "m": v} for v in values]


def test_null_markers_hold_for_values_and_members(folder):
    mapping = copying("RETURN -1 AS a, 1 AS b, 'NA' AS c, {d: -1, e: 2, f: 'NA'} AS more")
    mapping["sources"]["nulls"] = ["-1", "NA"]
    mapping["sources"]["vertices"]["properties_from"] = "more"
    assert folder.build(mapping).rows == [{"b": 1, "e": 2}]


def test_a_sort_spills_to_the_folder_of_the_build(folder):
    query = "UNWIND range(1, 900) AS a UNWIND range(1, 900) AS b RETURN a, b ORDER BY b"
    folder.prepare(copying(query), {})
    words = ["build", "mapping.yaml", "-o", "store.gk", "--memory=16M", "--temp-dir=."]
    folder.run(*words, env={"TMPDIR": "none"})
