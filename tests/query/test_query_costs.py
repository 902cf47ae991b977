"""Queries that would take minutes if a step cost a list's length or a hub's degree each time."""

import pytest

from harness import Folder, json_lines, table

TIMEOUT = "--timeout=30"
LEAVES = 100000


def test_items_of_a_long_property_in_a_loop(folder):
    size = 100000
    lists = [[(i * step) % 10 for i in range(size)] for step in (3, 7)]
    rows = json_lines({"id": n, "e": e} for n, e in enumerate(lists))
    folder.write("t.jsonl", rows)
    folder.build(table(types={"id": "int", "e": "int[]"}, file="t.jsonl"))
    found = folder.query(
        f"""MATCH (a:T), (b:T)
        RETURN reduce(sum = 0, i IN range(0, {size - 1}) | sum + a.e[i] * b.e[i])
        ORDER BY a.id, b.id""",
        TIMEOUT,
    )
    assert found == [[sum(x * y for x, y in zip(a, b))] for a in lists for b in lists]


def test_reduce_builds_a_long_list(ports):
    assert (
        ports.query(
            """UNWIND [200000, 3] AS n WITH n, reduce(l = [], i IN range(1, n) | l + [2 * i]) AS l
        RETURN l = range(2, 2 * n, 2), size(l)""",
            TIMEOUT,
        )
        == [[True, 200000], [True, 3]]
    )


def test_lists_that_reduce_extends_stay_apart(ports):
    assert (
        ports.query("""WITH reduce(l = [], i IN range(1, 5) | l + i) AS start
        RETURN [x IN [6, 7] | reduce(l = start, i IN [x, x] | l + i)], start,
        reduce(l = [0], i IN [1, 2] | (l + i) + (l + -i))""")
        == [
            [
                [[1, 2, 3, 4, 5, 6, 6], [1, 2, 3, 4, 5, 7, 7]],
                [1, 2, 3, 4, 5],
                [0, 1, 0, -1, 2, 0, 1, 0, -1, -2],
            ]
        ]
    )


@pytest.fixture(scope="module")
def star(tmp_path_factory):
    """Vertex 0 has an edge to each odd vertex, and that has one to the next."""
    folder = Folder(tmp_path_factory.mktemp("star"))
    mapping = {
        "labels": {"T": {"key": "id", "types": {"id": "int"}}},
        "sources": [
            {
                "file": "t.csv",
                "vertices": {"role": "t", "label": "T", "properties": ["id"]},
                "edges": {"type": "R", "from": {"label": "T", "key": "parent"}, "to": "t"},
            }
        ],
    }
    rows = "".join(f"{n},{0 if n % 2 else n - 1}\n" for n in range(1, 2 * LEAVES + 1))
    folder.prepare(mapping, {"t": f"id,parent\n0,\n{rows}"})
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    return folder


@pytest.mark.parametrize("edge", ["-[:R]->", "-[r]-"])
def test_an_edge_between_a_hub_and_a_known_vertex(star, edge):
    assert (
        star.query(
            f"""MATCH (hub:T {{id: 0}}), (b:T)
        RETURN b.id % 2 AS odd, EXISTS {{ (hub){edge}(b) }}, count(*) ORDER BY odd""",
            TIMEOUT,
        )
        == [[0, False, LEAVES + 1], [1, True, LEAVES]]
    )


@pytest.mark.parametrize("pattern", ["(hub)-[*]->(b)", "(b)-[*]-(hub)"])
def test_shortest_paths_do_not_expand_a_hub(star, pattern):
    assert (
        star.query(
            f"""MATCH (hub:T {{id: 0}}), (b:T) WHERE 0 < b.id <= 40000
        MATCH p = shortestPath({pattern}) RETURN length(p) AS hops, count(*) ORDER BY hops""",
            TIMEOUT,
        )
        == [[1, 20000], [2, 20000]]
    )
