"""Random graphs match a plain model, and have the same bytes however they are built."""
import json

import pytest

from harness import TINY
from model import Case

WAYS = [
    (["--threads", "1"], None),
    (["--threads", "4"], TINY),
    (["--threads", "3"], TINY + ",hash_bits=2,portable=1"),
    (["--memory", "8M"], "keep=0,hash_bits=1,word_bits=0"),
]


def exact(items):
    """As text, which tells 1 from 1.0 and True, and 0.0 from -0.0."""
    return [json.dumps(item, sort_keys=True) for item in items]


def check(folder, case, ways):
    graph = folder.build(case.mapping, **case.files)
    assert exact(graph.vertices) == exact(case.vertices)
    assert sorted(exact(graph.edges)) == sorted(exact(case.edges))
    assert [edge[:3] for edge in graph.edges] == sorted(edge[:3] for edge in case.edges)
    for arguments, tuning in ways:
        done = folder.run(
            "build",
            "mapping.yaml",
            "-o",
            "again.gk",
            "--force",
            "--json",
            *arguments,
            tuning=tuning,
        )
        assert folder.read("again.gk") == folder.read("store.gk")
        assert json.loads(done.stdout)["counts"] == folder.summary["counts"]
    return json.loads(done.stdout)


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.threads
def test_small_graphs(folder, seed):
    check(folder, Case(seed, size=[3, 30, 300][seed % 3]), WAYS)


@pytest.mark.parametrize("seed", [1, 4])
@pytest.mark.threads
def test_large_graphs_spill_under_a_small_budget(folder, seed):
    summary = check(
        folder,
        Case(seed, size=9000),
        [
            (["--threads", "4"], "page=4096,slice=60000,max_slice=90000,word_bits=0"),
            (["--memory", "8M"], None),
        ],
    )
    assert summary["spilled"] > 0
    assert summary["peak_allocated"] <= 8 << 20


@pytest.mark.threads
def test_both_directions_of_a_hub_span_many_blocks(folder):
    count = 150_000
    folder.prepare(
        """
        labels: {V: {key: id, types: {id: int}}}
        sources:
          - file: e.csv
            edges:
              - type: E
                from: {label: V, key: a, missing: create}
                to: {label: V, key: b, missing: create}
        """,
        {"e": "a,b\n" + "".join(f"7,{n * 7919 % count}\n{n},7\n" for n in range(count))},
    )
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--memory", "8M")
    folder.run("verify", "store.gk")
    hub = json.loads(folder.run("get", "store.gk", "V", 7, "--json", "--limit", 3).stdout)
    assert hub["out_degree"] == hub["in_degree"] == count + 1
    assert [edge["to"]["key"] for edge in hub["out"]] == [[0], [1], [2]]


def test_the_digest_depends_on_content_alone(folder):
    mapping = """
        labels: {V: {key: id}}
        sources:
          - {file: v*.csv, vertices: [{label: V}]}
          - {file: e.csv, edges: [{type: E, from: {label: V, key: a}, to: {label: V, key: b}}]}
        """

    def digest(**files):
        folder.build(
            mapping, **{"v1": "id,p\nx,1\ny,2\n", "v2": "", "e": "a,b,w\nx,y,1\nx,y,2\n", **files}
        )
        return folder.info()["digest"]

    same = {
        digest(),
        digest(v1="p,id,unused\n2,y,\n", v2="id,p\nx,1\nx,\n"),
        digest(e="a,b,w\nx,y,2\nx,y,1\n"),
    }
    others = [
        digest(v1="id,p\nx,2\ny,1\n"),
        digest(v1="id,q\nx,1\ny,2\n"),
        digest(e="a,b,w\ny,x,1\nx,y,2\n"),
        digest(e="a,b,w\nx,y,1\nx,y,2\nx,y,2\n"),
    ]
    assert len(same) == 1
    assert len(same | set(others)) == 5
