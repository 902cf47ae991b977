"""Differences between stores."""

import json
import random
from collections import Counter

import pytest

from harness import ROOT, TINY, says, table

MAPPING = """
    labels: {P: {key: id, types: {id: int}}}
    edge_types: {DAILY: {unique: [day]}}
    sources:
      - {file: p.csv, vertices: [{label: P, extra_labels: [{column: is}]}]}
      - file: e.csv
        edges: [{type: {column: kind}, from: {label: P, key: a}, to: {label: P, key: b}}]
      - file: n.csv
        vertices: [{role: note, label: Note}]
        edges:
          - {type: BY, from: note, to: {label: P, key: by}}
          - {type: ON, from: {label: P, key: by}, to: note}
"""
HEADERS = {"p": "id,is,name\n", "e": "a,kind,b,day,w\n", "n": "text,by\n"}


def build_both(folder, old, new):
    for name, rows in [("old", old), ("new", new)]:
        folder.build(
            MAPPING, **{file: header + rows.get(file, "") for file, header in HEADERS.items()}
        )
        folder.shell(f"mv store.gk {name}.gk")


def diff(folder, *flags, code=1, **options):
    return folder.run("diff", "old.gk", "new.gk", *flags, code=code, **options).stdout


def test_counts_and_then_details(folder):
    build_both(
        folder,
        {
            "p": "1,A,Ann\n2,,Bo\n5,,\n",
            "e": "1,R,5,,1\n1,DAILY,5,mon,1\n1,DAILY,5,tue,1\n5,R,5,,1\n5,R,5,,2\n2,R,1,,\n",
        },
        {
            "p": "0,B,\x1b\n1,B,\n5,,\n",
            "e": "1,R,5,,2\n1,DAILY,5,mon,1\n1,DAILY,5,tue,2\n5,R,5,,1\n5,R,5,,3\n",
        },
    )
    lines = diff(folder).splitlines()
    assert lines[:12] == [
        "vertices  1 added, 1 removed, 1 changed",
        "  P: 1 added, 1 removed, 1 changed",
        "edges     1 added, 2 removed, 2 changed",
        "  DAILY: 0 added, 0 removed, 1 changed",
        "  R: 1 added, 2 removed, 1 changed",
        "",
        '+ P 0 :B (id: 0, name: "\\u001b")',
        "~ P 1",
        "    label added: B",
        "    label removed: A",
        '    name: "Ann" -> absent',
        '- P 2 (id: 2, name: "Bo")',
    ]
    assert lines[12:17] == [
        '~ P 1 -DAILY-> P 5 (day: "tue", w: "2")',
        '    w: "1" -> "2"',
        '~ P 1 -R-> P 5 (w: "2")',
        '    w: "1" -> "2"',
        "- P 2 -R-> P 1",
    ]
    assert sorted(lines[17:]) == ['+ P 5 -R-> P 5 (w: "3")', '- P 5 -R-> P 5 (w: "2")']
    assert diff(folder, "--limit=1").splitlines()[6:] == [lines[6], "and 7 more"]
    found = json.loads(diff(folder, "--json"))
    assert found["vertices"] == found["key_spaces"]["P"] == {"added": 1, "removed": 1, "changed": 1}
    assert found["changes"][1]["differences"] == {
        "name": {"old": "Ann", "new": None, "old_type": "string", "new_type": "null"}
    }


def test_order_does_not_count(folder):
    build_both(
        folder,
        {"p": "1,,\n2,,\n", "n": "x,1\ny,2\nx,2\n"},
        {"p": "2,,\n1,,\n", "n": "x,2\nx,1\ny,2\n"},
    )
    assert json.loads(diff(folder, "--json", code=0))["changes"] == []


def test_an_end_without_a_key_is_shown_by_its_content(folder):
    people = "1,,\n2,,\n"
    build_both(folder, {"p": people, "n": "x,1\n"}, {"p": people, "n": "x,2\n"})
    says(diff(folder), '+ Note #0 {text: "x"} -BY-> P 2')
    says(diff(folder, "--json"), '"key":[],"labels":["Note"],"properties":{"text":"x"}},"to"')


def test_types_count(folder):
    for name, types in [("old", {}), ("new", {"v": "date"})]:
        folder.build(table(types=types), t="id,v\n1,2020-01-01\n")
        folder.shell(f"mv store.gk {name}.gk")
    says(diff(folder), '"2020-01-01" (string) -> "2020-01-01" (date)')
    folder.build(table(types={"id": "int"}))
    folder.shell("mv store.gk new.gk")
    says(diff(folder), "vertices  1 added, 1 removed, 0 changed")


@pytest.mark.parametrize("partial", ["old", "new"])
def test_a_key_is_the_same_whether_or_not_it_may_be_partial(folder, partial):
    for name in ("old", "new"):
        mapping = table(key=["a", "b"], types={"b": "int"})
        mapping["labels"]["T"]["partial_key"] = name == partial
        folder.build(mapping, t=f"a,b,v\nx,1,\ny,2,{name}\n" + "y,,\n" * (name == partial))
        folder.shell(f"mv store.gk {name}.gk")
    counts = {"added": partial == "new", "removed": partial == "old", "changed": 1}
    assert json.loads(diff(folder, "--json"))["vertices"] == counts


def test_trouble_is_2(folder):
    folder.write("old.gk", "text")
    assert diff(folder, code=2) == ""
    build_both(folder, {}, {"p": "1,,\n"})
    folder.shell("graphkiln diff old.gk new.gk > /dev/full", code=2)


def random_rows(rng, size):
    ids = rng.sample(range(size + 2), size)
    daily = {(rng.choice(ids), rng.choice(ids[:3]), rng.choice("mt")) for _ in ids}
    edges = [f"{a},DAILY,{b},{day},{rng.choice('12')}\n" for a, b, day in sorted(daily)]
    edges += [
        f"{rng.choice(ids[:9])},{rng.choice('RS')},{rng.choice(ids)},,{rng.choice('12')}\n"
        for _ in range(4 * size)
    ]
    return {
        "p": "".join(f"{id},{rng.choice(['', '', 'A'])},{rng.choice('xxy')}\n" for id in ids),
        "e": "".join(edges),
        "n": "".join(f"{rng.choice('uvw')},{rng.choice(ids[:4])}\n" for _ in ids),
    }


def elements(graph):
    """The contents under each natural key."""
    names = [row.get("id", row.get("text")) for row in graph.rows]
    found = {}
    for name, vertex in zip(names, graph.vertices):
        found.setdefault(("vertices", name), []).append(json.dumps(vertex))
    for edge in graph.edges:
        key = ("edges", names[edge.start], names[edge.end], edge.type, edge.properties.get("day"))
        found.setdefault(key, []).append(json.dumps(edge.properties))
    return found


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.threads
def test_random_stores_against_a_model(folder, seed):
    rng = random.Random(seed)
    build_both(folder, *(random_rows(rng, [3, 20, 400][seed % 3]) for _ in range(2)))
    old, new = elements(folder.graph("old.gk")), elements(folder.graph("new.gk"))
    expected = Counter()
    for key in {*old, *new}:
        before, after = Counter(old.get(key, [])), Counter(new.get(key, []))
        if before.total() == after.total() == 1:
            expected[key[0], "changed"] += before != after
        else:
            expected[key[0], "added"] += (after - before).total()
            expected[key[0], "removed"] += (before - after).total()
    text = diff(folder, "--json")
    found = json.loads(text)
    assert (
        Counter(
            {
                (name, kind): count
                for name in ("vertices", "edges")
                for kind, count in found[name].items()
            }
        )
        == expected
    )
    plural = {"vertex": "vertices", "edge": "edges"}
    assert Counter((plural[c["element"]], c["change"]) for c in found["changes"]) == expected
    assert diff(folder, "--json", tuning=TINY) == text


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.threads
def test_ranges_threads_and_memory_leave_no_trace(folder, seed):
    """One store has most of the other's rows. Without notes, the edges are cut into ranges too."""
    rng = random.Random(seed)
    old, other = random_rows(rng, 1500), random_rows(rng, 1500)
    old["p"] = other["p"] = "".join(f"{id},,x\n" for id in range(1502))
    old["e"] += "".join(f"7,R,8,,{n % 3}\n" for n in range(2500))
    new = {
        name: "".join(x for x in text.splitlines(True) if rng.random() < 0.99)
        for name, text in old.items()
    }
    new["p"] = old["p"].replace("0,,x", "0,A,x") + "".join(
        f"{-n},,\n" for n in range(1, 1 + 300 * (seed % 3))
    )
    new["e"] = new["e"].replace("5,t,1", "5,t,2") + "".join(other["e"].splitlines(True)[-50:])
    if seed < 4:
        old["n"] = new["n"] = ""
    build_both(folder, old, new)
    text = diff(folder, "--threads=1")
    says(text, "\n~ P 10\n", "\n+ P ", "\n- P ")
    for flags, tuning in [
        (["--threads=3"], TINY),
        (["--threads=4"], "chunk=1,long_row=1"),
        (["--threads=2"], "chunk=3000"),
        (["--memory=8M"], None),
    ]:
        assert diff(folder, *flags, tuning=tuning) == text


@pytest.mark.parametrize("tuning", [None, "chunk=1"])
def test_an_edge_with_a_parallel_one_in_another_range_has_not_changed(folder, tuning):
    people = "1,,\n2,,\n"
    build_both(folder, {"p": people, "e": "1,R,2,,a\n1,R,2,,b\n"}, {"p": people, "e": "1,R,2,,c\n"})
    says(diff(folder, tuning=tuning), "edges     1 added, 2 removed, 0 changed")


def test_rows_longer_than_the_memory(folder):
    long = "x" * (9 << 20)
    build_both(folder, *({"p": f"1,,{long}\n2,,{long}{end}\n"} for end in "ab"))
    says(diff(folder, "--memory=8M", "--limit=0"), "vertices  0 added, 0 removed, 1 changed")


def test_stores_of_both_formats(folder):
    folder.write("old.gk", (ROOT / "testdata/golden/format1.gk").read_bytes())
    folder.run("build", "--base=old.gk", "-o", "new.gk")
    assert json.loads(diff(folder, "--json", code=0, tuning=TINY))["changes"] == []
    folder.prepare(
        {"sources": [{"file": "n.csv", "vertices": [{"label": "Number"}]}]}, {"n": "n\n2\n"}
    )
    folder.run("build", "mapping.yaml", "--base=old.gk", "-o", "new.gk", "--force")
    assert diff(folder, tuning=TINY).endswith("0 changed\n\n+ Number 2 (n: 2)\n")
