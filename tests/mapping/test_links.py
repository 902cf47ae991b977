"""References by an indexed property or a list, collected values, and keys that only link."""
import random

import pytest

from harness import TINY, says

TOWNS = "id,code\n1,a\n2,b\n3,b\n"


def by_code(**reference):
    return {
        "labels": {"Town": {"key": "id", "index": ["code"]}, "P": {"key": "id"}},
        "sources": [
            {
                "file": "p.csv",
                "vertices": [{"role": "p", "label": "P"}],
                "edges": [
                    {
                        "type": "IN",
                        "from": "p",
                        "to": {"label": "Town", "by": "code", "key": "town", **reference},
                    }
                ],
            },
            {"file": "towns.csv", "vertices": [{"label": "Town"}]},
        ],
    }


def test_ambiguous_and_unknown_values_are_reported(folder):
    message = folder.refuse(by_code(), towns=TOWNS, p="id,town\nx,a\ny,b\nz,c\n")
    says(message, "p.csv:3", "on_ambiguous", "p.csv:4", '"c"', "2 bad rows")


@pytest.mark.parametrize("rule, ends", [("first", "12"), ("all", "123")])
def test_on_ambiguous(folder, rule, ends):
    mapping = by_code(on_ambiguous=rule, missing="skip")
    graph = folder.build(mapping, towns=TOWNS, p="id,town\nx,a\ny,b\nz,c\n")
    assert "".join(end for _, _, end in graph.links()) == ends
    edges = folder.summary["counts"]["edges"]
    assert edges["read"] + edges["created"] == edges["stored"] + edges["skipped"]


def test_by_needs_an_index(folder):
    mapping = by_code()
    del mapping["labels"]["Town"]["index"]
    says(folder.refuse(mapping, towns=TOWNS, p="id,town\n"), "mapping.yaml", "index")


@pytest.mark.parametrize("seed", range(3))
def test_by_matches_a_model_with_long_values(folder, seed):
    chance = random.Random(seed)
    codes = [chance.choice(["", "é" * 700]) + str(i) for i in range(40)]
    towns = {f"{i:03}": chance.choice(codes) for i in range(150)}
    people = {f"p{i:03}": chance.choice(codes) for i in range(200)}
    graph = folder.build(
        by_code(on_ambiguous="all", missing="skip"),
        tuning=TINY + ",hash_bits=3",
        towns="id,code\n" + "".join(f"{k},{v}\n" for k, v in towns.items()),
        p="id,town\n" + "".join(f"{k},{v}\n" for k, v in people.items()),
    )
    assert graph.links() == [(p, "IN", t) for p in people for t in towns if people[p] == towns[t]]


def test_a_list_valued_reference_makes_an_edge_an_item(folder):
    mapping = """
        labels: {P: {key: id, types: {id: int}}}
        sources:
          - file: t.csv
            let: {friends: "split(friends, ' ')"}
            vertices: [{role: p, label: P}]
            edges: [{type: KNOWS, from: p, to: {label: P, key: friends}}]
    """
    graph = folder.build(mapping, "--max-bad-rows", 1, t="id,friends\n1,2 3\n2,\n3,1 9\n")
    assert graph.links() == [(1, "KNOWS", 2), (1, "KNOWS", 3), (3, "KNOWS", 1)]
    says(folder.stderr, "t.csv:4", "9")


@pytest.mark.threads
@pytest.mark.parametrize("tuning", [None, TINY])
def test_collect_keeps_every_different_value_in_order(folder, tuning):
    mapping = """
        labels: {T: {key: id, types: {n: int}, on_conflict: collect}}
        edge_types: {E: {unique: true, on_conflict: collect}}
        sources:
          - file: t.csv
            vertices: [{role: t, label: T, properties: [id, n]}]
            edges: [{type: E, from: t, to: t, properties: n}]
    """
    graph = folder.build(mapping, tuning=tuning, t="id,n\na,10\na,-2\nb,1\na,10\na,\nb,1\n")
    assert graph.rows == [{"id": "a", "n": [-2, 10]}, {"id": "b", "n": 1}]
    assert [edge.properties for edge in graph.edges] == [{"n": ["-2", "10"]}, {"n": "1"}]


def test_a_key_that_is_not_kept_still_links_and_finds(folder):
    mapping = """
        labels: {T: {key: id, keep_key: false}}
        sources:
          - file: t.csv
            vertices: [{role: t, label: T}]
            edges: [{type: E, from: t, to: {label: T, key: to}}]
    """
    graph = folder.build(mapping, t="id,name,to\n1,a,2\n2,b,\n")
    assert graph.rows == [{"name": "a"}, {"name": "b"}]
    assert graph.links("name") == [("a", "E", "b")]
    says(folder.run("get", "store.gk", "T", "2").stdout, '"b"')


def test_by_fails_where_it_could_never_match(folder):
    mapping = by_code(missing="skip")
    mapping["sources"][1]["let"] = {"code": "toInteger(code)"}
    says(folder.refuse(mapping, towns="id,code\n1,5\n", p="id,town\nx,5\n"), "declare its type")
    mapping["labels"]["Town"]["types"] = {"code": "int"}
    assert folder.build(mapping).links() == [("x", "IN", "1")]
    mapping["labels"]["Town"]["on_conflict"] = "collect"
    says(folder.refuse(mapping, towns="id,code\n1,5\n1,6\n"), "single values")


def test_collect_takes_an_empty_list_for_no_values(folder):
    folder.write("t.jsonl", "".join(f'{{"id": "a", "v": {v}}}\n' for v in ([], [2], [], [1])))
    mapping = "{labels: {T: {key: id, on_conflict: collect}}, sources: "
    graph = folder.build(mapping + "{file: t.jsonl, vertices: {label: T}}}")
    assert graph.rows == [{"id": "a", "v": [1, 2]}]
