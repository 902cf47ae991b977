"""Queries tell edges apart and find their ids from either end, and many connections stay small."""
import collections
import itertools
import random

import pytest

from format_reader import Store

MAPPING = """
labels: {V: {key: id, types: {id: int}}}
sources:
  - file: e.csv
    edges:
      type: {column: type}
      from: {label: V, key: a, missing: create}
      to: {label: V, key: b, missing: create}
"""


def build(folder, edges):
    rows = "".join(f"{a},{kind},{b},{n}\n" for n, (a, kind, b) in enumerate(edges))
    return folder.build(MAPPING, e="a,type,b,n\n" + rows).edges


def test_ids_and_properties_from_the_far_end_of_hubs_and_parallel_edges(folder):
    rng = random.Random(1)
    edges = [(rng.randrange(900), rng.choice("AB"), rng.randrange(900)) for _ in range(3000)]
    edges += [(5, "A", rng.randrange(900)) for _ in range(4000)] + [(5, "A", 7)] * 1300
    stored = build(folder, edges)
    expected = sorted([e.end, id, e.start, e.properties["n"]] for id, e in enumerate(stored))
    found = folder.query("MATCH (b) WITH b MATCH (b)<-[e]-(a) RETURN id(b), id(e), id(a), e.n")
    assert sorted(found) == expected
    text = "MATCH (a {id: 5}), (b) WITH a, b MATCH (a)-[e]-(b) RETURN id(b), count(*), sum(id(e))"
    ids = collections.defaultdict(list)
    for id, edge in enumerate(stored):
        if 5 in (edge.start, edge.end):
            ids[edge.start + edge.end - 5].append(id)
    assert sorted(folder.query(text)) == sorted([b, len(own), sum(own)] for b, own in ids.items())


@pytest.mark.parametrize("read", ["", "r", "s", "t", "rs", "rt", "rst"])
def test_a_match_takes_no_edge_twice_whichever_ids_it_reads(folder, read):
    edges = [(0, "A", 1)] * 3 + [(1, "A", 0)] * 2 + [(1, "A", 1)] * 2 + [(0, "B", 1), (1, "A", 2)]
    steps = {
        (id, *ends)
        for id, edge in enumerate(build(folder, edges))
        for ends in [(edge.start, edge.end), (edge.end, edge.start)]
    }
    expected = sorted(
        [r[1], t[2], *({"r": r, "s": s, "t": t}[name][0] for name in read)]
        for r, s, t in itertools.product(steps, repeat=3)
        if r[2] == s[1] and s[2] == t[1] and len({r[0], s[0], t[0]}) == 3
    )
    columns = "".join(f", id({name})" for name in read)
    found = folder.query(f"MATCH (a)-[r]-()-[s]-()-[t]-(b) RETURN id(a), id(b){columns}")
    assert sorted(found) == expected
    if read in ("", "r"):
        found = folder.query(f"MATCH (a)-[r]-()-[*2]-(b) RETURN id(a), id(b){columns}")
        assert sorted(found) == expected


def test_a_long_trail_takes_neither_its_first_edges_nor_its_last_again(folder):
    build(folder, [(n, "A", (n + 1) % 40) for n in range(40)] + [(36, "A", 37)])
    assert folder.query("MATCH ({id: 0})-[*40]-(b) RETURN b.id, count(*)") == [[0, 4]]
    assert folder.query("MATCH ({id: 0})-[*41..]-(b) RETURN count(*)") == [[0]]


def test_connections_fill_several_chunks_and_no_part_of_the_stored_json(folder):
    rng = random.Random(2)
    labels = [f"É{n}" for n in range(60)]
    rows = [(rng.choice(labels), rng.choice("ST"), rng.choice(labels)) for _ in range(4000)]
    folder.build(
        """
        labels: {"*": {key: id}}
        sources:
          - file: e.csv
            edges:
              type: {column: type}
              from: {label: {column: a}, key: id, missing: create}
              to: {label: {column: b}, key: id, missing: create}
        """,
        e="a,type,b,id\n" + "".join(f"{a},{kind},{b},1\n" for a, kind, b in rows),
    )
    store = Store(folder.path / "store.gk")
    for schema in [folder.info(), folder.summary["schema"], store.schema]:
        assert {
            (connection["from"], name, connection["to"]): connection["count"]
            for name, kind in schema["edge_types"].items()
            for connection in kind["connections"]
        } == collections.Counter(rows)
    assert len(list(store.chunks("connections"))) > 1 and b'"from"' not in folder.read("store.gk")
