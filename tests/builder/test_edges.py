"""Edges in numbers: the vertices that they create, and their types from a column."""
from collections import Counter
from random import Random

import pytest

from harness import TINY


def creating(label, key):
    return {"label": label, "key": key, "missing": "create"}


@pytest.mark.threads
@pytest.mark.parametrize("kind, threads", [("int", 1), ("string", 1), ("int", 2)])
def test_many_repeated_keys_each_create_one_vertex(folder, kind, threads):
    """The filter of repeats starts after 65,536 keys. Both key spaces have the same ones."""
    random = Random(1)
    pairs = [(random.randrange(1, 40_000), random.randrange(1, 40_000)) for _ in range(90_000)]
    pairs += [(0, 0), (-(2**63), 0), (0, -(2**63)), (2**63 - 1, 2**63 - 1)] * 2
    mapping = {
        "labels": {name: {"key": "id", "types": {"id": kind}} for name in "AB"},
        "sources": {
            "file": "e.csv",
            "edges": {"type": "E", "from": creating("A", "a"), "to": creating("B", "b")},
        },
    }
    folder.prepare(mapping, {"e": "a,b\n" + "".join(f"{a},{b}\n" for a, b in pairs)})
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--threads", threads)
    starts, ends = map(set, zip(*pairs))
    assert folder.counts() == {"A": len(starts), "B": len(ends), "E": len(pairs)}
    stored = folder.query("MATCH (a:A)-->(b:B) RETURN toInteger(a.id), toInteger(b.id)")
    assert Counter(map(tuple, stored)) == Counter(pairs)


def typed(ends, **more):
    """Edges whose type is in the column `kind`. Ends that are created put them in pass 1."""
    end = creating if ends == "created" else lambda label, key: {"label": label, "key": key}
    edges = {"type": {"column": "kind"}, "from": end("V", "a"), "to": end("V", "b"), **more}
    return {
        "labels": {"V": {"key": "id", "types": {"id": "int"}}},
        "sources": [
            {"file": "v.csv", "vertices": {"label": "V"}},
            {"file": "e.csv", "edges": edges},
        ],
    }


VERTICES = "id\n" + "".join(f"{n}\n" for n in range(50))


@pytest.mark.parametrize("tuning", [None, TINY, "word_bits=0"])
@pytest.mark.parametrize("ends", ["created", "found"])
@pytest.mark.parametrize("properties", [[], ["note"]])
def test_types_that_come_out_of_order_are_renumbered(folder, properties, ends, tuning):
    random = Random(1)
    edges = [
        (random.randrange(50), "ZMAQB"[n % 5], random.randrange(50), f"n{n}" if n % 3 else "")
        for n in range(3000)
    ]
    rows = "a,kind,b,note\n" + "".join("%d,%s,%d,%s\n" % edge for edge in edges)
    graph = folder.build(typed(ends, properties=properties), tuning=tuning, v=VERTICES, e=rows)
    assert [edge[:3] for edge in graph.edges] == sorted(edge[:3] for edge in edges)
    assert Counter((*edge[:3], edge.properties.get("note", "")) for edge in graph.edges) == Counter(
        (*edge[:3], edge[3] if properties else "") for edge in edges
    )
    incoming = folder.query("MATCH (b:V {id: 7})<-[e]-(a) RETURN a.id, type(e)")
    assert sorted(incoming) == sorted([a, kind] for a, kind, b, _ in edges if b == 7)


@pytest.mark.parametrize("step", [{}, {"where": "a IS NOT NULL"}])
def test_a_type_for_nearly_every_row_takes_no_more_memory(folder, step):
    mapping = typed("found")
    mapping["sources"][1].update(step)
    rows = "".join(f"{n % 50},T{n % 997:03},7,{n},x,y\n" for n in range(3000))
    graph = folder.build(mapping, "--memory=16M", v=VERTICES, e="a,kind,b,n,p,q\n" + rows)
    assert {int(edge.properties["n"]): edge[:3] for edge in graph.edges} == {
        n: (n % 50, f"T{n % 997:03}", 7) for n in range(3000)
    }


def test_a_hundred_rules_fit_the_least_memory(folder):
    mapping = typed("found")
    rule = mapping["sources"][1]["edges"]
    mapping["sources"][1]["edges"] = [{**rule, "type": f"T{n}"} for n in range(100)]
    rows = "a,b\n" + "".join(f"{n % 50},{n % 7}\n" for n in range(1100))
    folder.prepare(mapping, {"v": VERTICES, "e": rows})
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--memory=8M")
    assert folder.counts() == {"V": 50, **{f"T{n}": 1100 for n in range(100)}}
    assert folder.query("MATCH (:V {id: 49})-[:T99]->(b) RETURN sum(b.id)") == [
        [sum(n % 7 for n in range(49, 1100, 50))]
    ]
