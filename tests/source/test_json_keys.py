"""The keys of JSON that come after the first objects, by which a source's columns are chosen."""

import json
from random import Random

import pytest

from harness import TINY, json_lines, says, table

# These are more than the sample, which ends with the chunk that has the 4,096th object.
EARLY = [{"id": n, "name": f"the object with the number {n}"} for n in range(7000)]


def mapping(types=None, **source):
    return table(types={"id": "int", **(types or {})}, file="t*.jsonl", name="t", **source)


def restarted(folder):
    return "listing JSON keys" in folder.summary["phases"]


@pytest.mark.threads
@pytest.mark.parametrize("tuning", [None, TINY])
def test_a_late_key_is_one_more_property(folder, tuning):
    late = [{"id": 7000, "age": 3, "zone": [1.5]}, {"id": 7001, "born": "2020-1-2", "name": "x"}]
    last = [{"id": 7002, "only here": {"a": 1}, "age": "old"}]
    folder.write("t1.jsonl", json_lines(EARLY + late))
    folder.write("t2.jsonl", json_lines(last))
    graph = folder.build(mapping(), "--threads=3", tuning=tuning)
    assert graph.rows == EARLY + late + last
    assert not restarted(folder)


def test_a_late_key_that_the_mapping_reads_or_leaves(folder):
    folder.write("t.jsonl", json_lines(EARLY + [{"id": 7000, "age": "3", "note": 1}]))
    vertices = {"label": "T", "properties": ["age"]}
    graph = folder.build(mapping({"age": "int"}, vertices=vertices))
    assert graph.rows[-2:] == [{"id": 6999}, {"id": 7000, "age": 3}]
    assert folder.summary["sources"][0]["unused_columns"] == ["name", "note"]
    assert not restarted(folder) and not folder.summary["warnings"]


@pytest.mark.threads
@pytest.mark.parametrize(
    "late, stored",
    [
        ({"born": "2020/1/2"}, {"born": "2020-01-02"}),
        ({"Born": "2020/1/2"}, {"born": "2020-01-02"}),
        ({"Name": "x"}, {"Name": "x"}),
        ({"": 1}, {"column_3": 1}),
    ],
)
def test_a_late_key_like_a_known_name_starts_the_build_again(folder, late, stored):
    folder.write("t.jsonl", '{"id": "bad"}\n' + json_lines(EARLY + [{"id": 7000, **late}]))
    flags = ["--threads=3", "--max-bad-rows=1", "--rejects=rejects"]
    graph = folder.build(mapping({"born": "date"}), *flags)
    assert graph.rows == EARLY + [{"id": 7000, **stored}]
    assert restarted(folder)
    assert folder.summary["rows"]["read"] == 7002 and folder.read("rejects").count(b"\n") == 1


@pytest.mark.parametrize(
    "command",
    [
        "cat rows | graphkiln build mapping.yaml --bind t=-",
        "graphkiln build mapping.yaml --bind-command 't=cat rows && rm rows'",
    ],
)
def test_a_pipe_is_read_once_though_the_build_starts_again(folder, command):
    folder.write("rows", json_lines(EARLY + [{"id": 7000, "Born": "2020/1/2"}]))
    folder.prepare(mapping({"born": "date"}), {})
    folder.summary = json.loads(folder.shell(f"{command} -o store.gk --json").stdout)
    assert folder.graph().rows == EARLY + [{"id": 7000, "born": "2020-01-02"}]
    assert restarted(folder)


def test_a_late_key_of_a_malformed_row_counts_wherever_chunks_end(folder):
    folder.write("t.jsonl", json_lines(EARLY) + '{"Name": 1, "id": oops}'.ljust(200) + "\n")
    stores = set()
    for tuning in [None, TINY]:
        folder.build(mapping(), "--max-bad-rows=1", tuning=tuning)
        says(folder.stderr, "t.jsonl:7001")
        stores.add(folder.read("store.gk"))
    assert len(stores) == 1


def test_objects_with_a_few_of_16_000_keys_each(folder):
    random = Random(1)
    objects = [
        {"id": n, **{f"k{k}": [k, str(k)][n % 2] for k in random.sample(range(16_000), 4)}}
        for n in range(12_000)
    ]
    folder.write("t.jsonl", json_lines(objects))
    assert folder.build(mapping()).rows == objects
