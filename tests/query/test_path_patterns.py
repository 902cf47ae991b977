"""Quantified path patterns, selectors, dynamic labels and hints. test_query_model.py has more."""

import pytest

from harness import Folder, says

CHAIN = 100000


def graph(folder, edges):
    mapping = {
        "labels": {"T": {"key": "id", "types": {"id": "int"}}},
        "sources": [
            {
                "file": "t.csv",
                "vertices": [
                    {"role": end, "label": "T", "properties": {"id": end}} for end in "ab"
                ],
                "edges": {"type": "R", "from": "a", "to": "b", "properties": []},
            }
        ],
    }
    folder.prepare(mapping, {"t": "a,b\n" + "".join(f"{a},{b}\n" for a, b in edges)})
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    return folder


@pytest.fixture(scope="module")
def diamond(tmp_path_factory):
    """From 0 to 3 there are two ways of two edges, and one of three."""
    edges = [(0, 1), (0, 2), (1, 3), (2, 3), (1, 2)]
    return graph(Folder(tmp_path_factory.mktemp("diamond")), edges)


ENDS = "(:T {id: 0})-->+(:T {id: 3})"
ANSWERS = {
    "MATCH ((a)-->(b)){3} RETURN [v IN a | v.id], [v IN b | v.id]": [[[0, 1, 2], [1, 2, 3]]],
    "MATCH ({id: 0}) ((a)-[r]->(b {id: 9}))* (c) RETURN a, r, b, c.id": [[[], [], [], 0]],
    "MATCH ({id: 0})-[r WHERE endNode(r).id <> 2]->{2}(b) RETURN b.id, size(r)": [[3, 2]],
    "MATCH ({id: 0})-[r*2 WHERE endNode(r).id <> 2]->(b) RETURN b.id, size(r)": [[3, 2]],
    f"MATCH p = ALL SHORTEST {ENDS} RETURN length(p)": [[2], [2]],
    f"MATCH p = SHORTEST $two {ENDS} RETURN length(p)": [[2], [2]],
    f"MATCH p = SHORTEST $two GROUPS {ENDS} RETURN length(p)": [[2], [2], [3]],
    f"MATCH p = ANY SHORTEST {ENDS} WHERE length(p) > 2 RETURN length(p)": [],
    f"MATCH ANY SHORTEST (p = {ENDS} WHERE length(p) > 2) RETURN length(p)": [[3]],
    f"MATCH DIFFERENT RELATIONSHIPS ALL TRAIL PATHS {ENDS} RETURN count(*)": [[3]],
    "MATCH (z {id: 2}), p = ANY (({id: 0})-->+(m)-->({id: 3}) WHERE m = z) RETURN m.id": [[2]],
    "MATCH (z {id: 2}), p = ANY SHORTEST ({id: 1})-->+(z)-->() RETURN length(p)": [[2]],
    "MATCH any = ({id: 2})-->() RETURN length(any)": [[1]],
    "UNWIND ['T', 'U', ['T', 'U'], []] AS l RETURN COUNT { (:$(l)) }, COUNT { (:$any(l)) }": [
        [4, 4],
        [0, 0],
        [0, 4],
        [4, 0],
    ],
    "MATCH ()-[:$('R')*3]->(n) RETURN n:!$('T'), [n][0]:$('U')|T, null:$('T')": [
        [False, True, None]
    ],
    "MATCH (n:$('T\\u0000')) RETURN n": [],
    """MATCH (n:T)-->(m) USING INDEX SEEK n:T(id) USING TEXT INDEX n:T(a, b) USING SCAN m:T
    USING JOIN ON n, m WHERE n.id = 2 RETURN m.id""": [
        [3]
    ],
}


@pytest.mark.parametrize("text", ANSWERS)
def test_answers(diamond, text):
    assert diamond.query(text, "--param=two=2") == ANSWERS[text]


REFUSALS = {
    "MATCH ((a)-->+(b))+": "cannot hold another repetition",
    "MATCH ((a))+": "needs from 1 to 64 edges",
    f"MATCH (({')-->(' * 65}))+": "needs from 1 to 64 edges",
    f"MATCH {'(' * 200}a{')' * 200}": "100",
    "MATCH (a) MATCH ((a)-->(b))+": 'there is a variable "a" already',
    "MATCH ((a)-->(b))+ (a)": "has the type list",
    "MATCH (a) ((b)-->(c)) (d)": "without a quantifier",
    "MATCH ((a)-->(b)) ((c)-->(d))+": "without a quantifier",
    "MATCH ()-->{3,1}()": "must not exceed the second",
    "MATCH ()-->{$text}()": "cannot be a parameter",
    "MATCH (n) WHERE n IS NOT LABELED T": "IS LABELED is not supported",
    "FOR x IN [1]": "FOR is not supported",
    "{ RETURN 1 } UNION": "a query in braces is not supported",
    "MATCH (q = (a)-->(b))+": "a name for a part of a path is not supported",
    "MATCH ((a)-->(b))+ ((c)-->(d) WHERE c IN a)+": "put the whole path in parentheses",
    "MATCH ANY ((a)-->(b) WHERE b <> m)+ (m)-->()": "what lies within a selector",
    "MATCH shortestPath(((a)-->(b))+)": "put SHORTEST 1 before the pattern",
    "MATCH SHORTEST 0 (a)-->+(b)": "an int of at least 1",
    "MATCH SHORTEST $text (a)-->+(b)": "an int of at least 1",
    "MATCH SHORTEST (a)-->+(b)": "the number of paths",
    "MATCH ANY (a)-->+(b), (b)-->()": "needs a MATCH of its own",
    "MATCH ()-[r]->() MATCH ANY (a)-[r]->(b)": "need a new name",
    "MATCH REPEATABLE ELEMENTS (a)--()--(b)": "REPEATABLE ELEMENTS is not supported",
    "MATCH ACYCLIC (a)-->+(b)": "WALK or ACYCLIC is not supported",
    "MATCH (n:$text)": "needs parentheses",
    "MATCH (n:$(null))": "a string or a list of them",
    "MATCH (n:$(''))": "cannot be empty",
    "MATCH (n) USING n": "INDEX, SCAN or JOIN",
}


@pytest.mark.parametrize("text", REFUSALS, ids=lambda text: text[:60])
def test_refusals(diamond, text):
    done = diamond.run("query", "store.gk", f"{text} RETURN 1", '--param=text="a"', code=1)
    says(done.stderr, "line 1, column", REFUSALS[text])


def steps(folder, text):
    return {row[0]: row[1] for row in reversed(folder.query(f"EXPLAIN {text}"))}


def test_the_cheapest_step_is_chosen(diamond):
    assert "Trails" in steps(diamond, "MATCH (()-[r]->() WHERE r.w > 1)+ RETURN r")
    assert "Shortest" in steps(diamond, f"MATCH p = SHORTEST 1 {ENDS} RETURN p")
    assert "Select" in steps(diamond, "MATCH ((a)-->(b) WHERE a < b)+ (c) RETURN DISTINCT c")
    assert "by key" in steps(diamond, "MATCH (n:T) LET a = 1 FILTER n.id = 1 RETURN n")["Find"]


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    return graph(Folder(tmp_path_factory.mktemp("chain")), [(n, n + 1) for n in range(CHAIN)])


@pytest.mark.parametrize("counted", ["*", "DISTINCT b"])
def test_the_ends_along_a_long_chain(chain, counted):
    text = f"MATCH (:T {{id: 0}}) ((x)--(y) WHERE x.id < y.id)+ (b) RETURN count({counted})"
    assert chain.query(text, "--timeout=30") == [[CHAIN]]


def test_the_only_path_along_a_long_chain(chain):
    text = f"MATCH p = SHORTEST 3 (:T {{id: 0}}) (()--()--())+ (:T {{id: {CHAIN}}})"
    assert chain.query(f"{text} RETURN length(p)", "--timeout=30") == [[CHAIN]]


def test_a_dense_region_behind_a_bridge_is_not_walked_through(folder):
    clique = [(a, b) for a in range(2, 30) for b in range(2, a)]
    text = "MATCH p = SHORTEST 2 (:T {id: 0})--+(:T {id: 1}) RETURN length(p)"
    assert graph(folder, [(0, 1), (1, 2), *clique]).query(text, "--timeout=30") == [[1]]


@pytest.mark.parametrize(
    "rest, answer",
    [
        ("(()-->()-->())+ (b) RETURN count(DISTINCT b)", CHAIN // 2),
        ("((x)-->(y))+ (b) WHERE NOT (b)-->() RETURN size(x)", CHAIN),
        ("-[r*]->(b) WHERE NOT (b)-->() RETURN size(r)", CHAIN),
    ],
)
def test_no_work_for_each_edge_of_each_end(chain, rest, answer):
    assert chain.query(f"MATCH (:T {{id: 0}}) {rest}", "--timeout=30") == [[answer]]


def test_a_selector_ends_where_no_trail_fits(folder):
    text = "MATCH SHORTEST 1 (:T {id: 15})--{17}(:T {id: 12})-->+(:T {id: 7}) RETURN count(*)"
    ring = graph(folder, [(n, (n + 1) % 20) for n in range(20)])
    assert (
        ring.query(text, "--timeout=30")
        == ring.query(text.replace("12", "11"), "--timeout=30")
        == [[0]]
    )


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    """The vertex in column x of row y is 100y + x. Edges go right and down."""
    edges = [(n, n + 1) for n in range(6000) if n % 100 < 99] + [(n, n + 100) for n in range(5900)]
    return graph(Folder(tmp_path_factory.mktemp("grid")), edges)


START = "(:T {id: 0})"
ON_A_GRID = {
    f"p = ANY {START}--{{1,29}}(:T {{id: 1515}})--+(:T {{id: 2020}}) RETURN length(p)": [],
    f"p = ANY {START}--{{1,30}}(:T {{id: 1515}})--+(:T {{id: 2020}}) RETURN length(p)": [[40]],
    f"p = ANY {START}-->{{40,}}(:T {{id: 1515}}) RETURN length(p)": [],
    f"{START}-->{{40}}(b) RETURN count(DISTINCT b)": [[41]],
    f"{START}--{{2,}}(b) RETURN count(DISTINCT b)": [[6000]],
    f"{START} ((x)--(y))+ WHERE all(v IN y WHERE v.id < 5) RETURN count(*)": [[4]],
    f"""ANY (p = {START} ((x)--(y))+ (:T {{id: 2020}}) WHERE NOT any(v IN y WHERE v.id = 1))
    RETURN length(p)""": [
        [40]
    ],
}


@pytest.mark.parametrize("text", ON_A_GRID)
def test_the_trails_of_a_grid_are_not_listed(grid, text):
    assert grid.query(f"MATCH {text}", "--timeout=30") == ON_A_GRID[text]
