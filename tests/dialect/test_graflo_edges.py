"""GraFlo manifests: which vertices an edge joins, and what it holds."""
import pytest

from harness import says
from manifests import P, Q, call, edge, load, refuse, vertex


def test_inferred_edges(folder):
    edges = [edge("p", "q"), edge("q", "p", "has"), edge("q", "p", "owns")]

    def kinds(pipeline=(), **more):
        graph = load(
            folder,
            [P, Q],
            edges,
            ("id,code\n1,a\n1,a\n", [{"vertex": "p"}, {"vertex": "q"}, *pipeline], more),
        )
        return sorted(link.type for link in graph.edges)

    assert kinds() == ["has", "owns", "p_q"]
    assert kinds(infer_edges=False) == []
    assert kinds(infer_edge_only=[{"source": "q", "target": "p"}]) == ["has", "owns"]
    assert kinds(infer_edge_except=[edge("q", "p", "has")]) == ["owns", "p_q"]
    assert kinds([{"from": "q", "to": "p", "relation": "owns"}]) == ["owns", "p_q"]


def test_edges_merge_on_their_identity(folder):
    rows = "id,code,year,note\n1,a,2020,x\n1,a,2020,y\n1,a,2021,z\n"

    def stored(**more):
        edges = [edge("p", "q", "r", properties=["year", {"name": "note"}], **more)]
        return sorted(
            e.properties["note"]
            for e in load(folder, [P, Q], edges, (rows, [{"vertex": "p"}, {"vertex": "q"}])).edges
        )

    assert stored() == ["x", "y", "z"]
    assert stored(identities=[["source", "target", "year"]]) == ["y", "z"]
    assert stored(identities=[["source", "target"]]) == ["z"]


def test_two_of_a_type_in_a_row_and_a_relation_from_a_field(folder):
    steps = [{"vertex": "p", "from": {"id": name}} for name in "ab"] + [
        {"source": "p", "target": "p", "relation_field": "how"}
    ]
    rows = "a,b,how\n1,2,likes\n2,2,likes\n2,1,owes\n3,1,\n"
    assert load(folder, [P], [edge("p", "p")], (rows, steps)).links() == [
        ("1", "likes", "2"),
        ("2", "owes", "1"),
        ("3", "p_p", "1"),
    ]
    assert load(folder, [P], [edge("p", "p", "owes")], (rows, steps)).links() == [
        ("2", "owes", "1")
    ]
    says(folder.stderr, "2 rows with an edge that the schema does not declare")


def test_descend_pairs_within_a_subtree(folder):
    rows = [
        {
            "groups": [
                {"code": "a", "people": [{"id": 1, "w": 5}, {"id": 2}]},
                {"code": "b", "people": {"id": 3}},
                {"code": "c"},
            ],
            "w": 9,
        },
        {},
    ]
    steps = [
        {
            "key": "groups",
            "pipeline": [
                {"vertex": "q"},
                {"descend": {"key": "people", "apply": [{"vertex": "p"}]}},
            ],
        }
    ]
    graph = load(folder, [P, Q], [edge("p", "q", "in", properties=["w"])], (rows, steps))
    assert graph.rows == [
        {"id": 1},
        {"id": 2},
        {"id": 3},
        {"code": "a"},
        {"code": "b"},
        {"code": "c"},
    ]
    assert [(e.start, e.end, e.properties["w"]) for e in graph.edges] == [
        (0, 3, 5),
        (1, 3, 9),
        (2, 4, 9),
    ]
    says(folder.run("get", "store.gk", "p", "1").stdout, "id: 1")
    assert "nothing took" not in folder.stderr


def test_lists_side_by_side_pair_every_way(folder):
    steps = [
        {"key": "ps", "pipeline": [{"vertex": "p"}]},
        {"key": "qs", "pipeline": [{"vertex": "q"}]},
    ]
    rows = [
        {"ps": [{"id": "1"}, {"id": "2"}], "qs": [{"code": "a"}, {"code": "b"}]},
        {"ps": [{"id": "3"}]},
    ]
    assert [
        (e.start, e.end) for e in load(folder, [P, Q], [edge("p", "q")], (rows, steps)).edges
    ] == [(0, 3), (0, 4), (1, 3), (1, 4)]


def test_scalar_elements_and_a_document_s_own_type(folder):
    tail = {
        "name": "tail",
        "module": "graflo.util.transform",
        "foo": "split_keep_part",
        "params": {"sep": "/", "keep": -1},
        "input": ["url"],
        "output": ["id"],
    }
    use = {"transform": {"call": {"use": "tail"}}}
    steps = [{"vertex": "p"}, use, {"key": "cites", "pipeline": [{"vertex": "p"}, use]}]
    rows = [{"url": "x/1", "name": "A", "cites": ["x/2", "y/3"]}]
    graph = load(folder, [P], [edge("p", "p", "cites")], (rows, steps), transforms=[tail])
    assert graph.links() == [("1", "cites", "2"), ("1", "cites", "3")] and graph.rows[1] == {
        "id": "2"
    }


def test_in_a_list_alone_the_first_points_to_the_others(folder):
    rows = [{"all": [{"id": "2"}, {"id": "1"}, {"id": "3"}]}]
    graph = load(
        folder, [P], [edge("p", "p", "r")], (rows, [{"key": "all", "pipeline": [{"vertex": "p"}]}])
    )
    assert graph.links() == [("2", "r", "1"), ("2", "r", "3")]


def test_any_key_and_matches(folder):
    rows = [
        {
            "id": "a",
            "needs": {"pre-depends": [{"id": "b"}], "suggests": [{"id": "c"}], "junk": 1},
            "keeper": {"code": "k"},
        }
    ]
    steps = [
        {"vertex": "p"},
        {"key": "needs", "pipeline": [{"any_key": True, "pipeline": [{"vertex": "p"}]}]},
        {"key": "keeper", "pipeline": [{"vertex": "q"}]},
        {"source": "p", "target": "p", "relation_from_key": True},
        {"source": "q", "target": "p", "relation": "keeps", "exclude_target": "needs"},
        {"source": "q", "target": "p", "relation": "hints", "match_target": "suggests"},
    ]
    graph = load(folder, [P, Q], [edge("p", "p"), edge("q", "p")], (rows, steps))
    assert graph.links() == [
        ("a", "pre_depends", "b"),
        ("a", "suggests", "c"),
        (None, "hints", "c"),
        (None, "keeps", "a"),
    ]


@pytest.mark.parametrize(
    "rule, ends", [(None, ["1", "2", "3"]), ("first", ["1", "3"]), ("skip", ["3"]), ("error", None)]
)
def test_secondary_identities(folder, rule, ends):
    vertices = [
        vertex("p", "id", secondary_identities=[{"name": "n", "fields": ["name", "town"]}]),
        Q,
    ]
    steps = [
        {"vertex": "q"},
        {"vertex": "p", "lookup_only": True},
        {"source": "q", "target": "p", "target_match": "n", "on_ambiguous": rule},
    ]
    resources = [
        ("id,name,town\n1,A,x\n2,A,x\n3,A,y\n", [{"vertex": "p"}]),
        ("code,name,town\na,A,x\nb,A,y\nc,Z,z\n", steps),
    ]
    if not ends:
        return says(refuse(folder, vertices, [edge("q", "p")], *resources), "r1.csv:2")
    graph = load(folder, vertices, [edge("q", "p")], *resources)
    assert [end for _, _, end in graph.links()] == ends and len(graph.vertices) == 6


def test_lookup_only_never_makes_a_vertex(folder):
    steps = [{"vertex": "q"}, {"vertex": "p", "lookup_only": True}]
    graph = load(
        folder,
        [P, Q],
        [edge("q", "p")],
        ([{"id": 1}], [{"vertex": "p"}]),
        ("code,id,name\na,1,X\nb,2,Y\n", steps),
    )
    assert (graph.rows[0], len(graph.vertices), len(graph.edges)) == ({"id": 1}, 3, 1)


def test_a_repeat_in_one_place_merges_before_pairing(folder):
    steps = [{"vertex": "p", "from": {"id": name}} for name in "abc"]
    assert load(folder, [P], [edge("p", "p", "r")], ("a,b,c\n4,5,4\n", steps)).links() == [
        ("4", "r", "5")
    ]


def test_two_of_a_type_found_by_a_secondary_identity(folder):
    steps = [{"vertex": "p", "from": {"name": name}, "lookup_only": True} for name in "ab"]
    steps.append(
        {"source": "p", "target": "p", "source_match": "secondary", "target_match": ["name"]}
    )
    resources = [("id,name\n1,x\n2,y\n", [{"vertex": "p"}]), ("a,b\ny,x\n", steps)]
    graph = load(
        folder,
        [vertex("p", "id", secondary_identities=[["name"]])],
        [edge("p", "p", "r")],
        *resources,
    )
    assert graph.links() == [("2", "r", "1")]


def test_a_router_s_vertices_pair_across_a_list(folder):
    rows = [{"all": [{"t": "p", "id": "1"}, {"t": "q", "code": "a"}, {"t": "p", "id": "2"}]}]
    steps = [{"key": "all", "pipeline": [{"vertex_router": {"type_field": "t"}}]}]
    assert load(folder, [P, Q], [edge("p", "q", "r")], (rows, steps)).links() == [
        ("1", "r", None),
        ("2", "r", None),
    ]


def test_weights_from_a_vertex_above_the_ends(folder):
    vertices = [P, Q, vertex("w", "at", "by")]
    rows = [{"at": "noon", "by": "Ann", "all": [{"id": "1", "code": "a"}]}]
    weights = [{"name": "w"}, {"name": "w", "map": {"by": "author"}}]
    link = {"source": "p", "target": "q", "vertex_weights": weights}
    inner = {"key": "all", "pipeline": [{"vertex": "p"}, {"vertex": "q"}, link]}
    graph = load(folder, vertices, [edge("p", "q")], (rows, [{"vertex": "w"}, inner]))
    assert [e.properties for e in graph.edges] == [{"w.at": "noon", "author": "Ann"}]
    says(refuse(folder, vertices, [edge("p", "q")], (rows, [inner])), "needs a w beside or above")


def test_an_edge_step_without_one_of_its_ends(folder):
    steps = [{"vertex": "p"}, {"source": "p", "target": "q"}]
    assert load(folder, [P, Q], [edge("p", "q")], ("id\n1\n", steps)).edges == []
    says(folder.stderr, 'the edge is never made, as no step here gives it a target "q"')


def test_one_relation_has_one_identity(folder):
    edges = [
        edge("p", "q", "r", properties=["w"]),
        edge("q", "p", "r", properties=["w"], identities=[["source", "target"]]),
    ]
    resource = ("id,code,w\n1,a,2\n", [{"vertex": "p"}, {"vertex": "q"}])
    says(refuse(folder, [P, Q], edges, resource), '"w" tells some edges of the relation "r" apart')


def test_a_relation_field_is_sought_at_and_above_both_ends(folder):
    rows = [{"id": "1", "all": [{"code": "a", "how": "wrote"}]}, {"id": "2", "how": "read"}]
    rows[1]["all"] = [{"code": "b"}]
    steps = [{"vertex": "p"}, {"key": "all", "pipeline": [{"vertex": "q"}]}]
    for ends in ["pq", "qp"]:
        link = {"source": ends[0], "target": ends[1], "relation_field": "how"}
        graph = load(folder, [P, Q], [edge(*ends)], (rows, [*steps, link]))
        assert [e.type for e in graph.edges] == ["wrote", "read"]


def test_the_first_of_a_list_gives_its_own_fields_to_its_edges(folder):
    rows = [{"w": 0, "all": [{"id": "1", "w": 1, "how": "leads"}, {"id": "2", "w": 2}]}]
    steps = [
        {"key": "all", "pipeline": [{"vertex": "p"}]},
        {"source": "p", "target": "p", "relation_field": "how"},
    ]
    graph = load(folder, [P], [edge("p", "p", properties=["w"])], (rows, steps))
    assert graph.edges == [(0, "leads", 1, {"w": 1})]


def test_an_edge_sees_what_the_last_vertex_step_consumed(folder):
    steps = [call("int", "w"), {"vertex": "p"}, {"vertex": "q", "from": {"title": "w"}}]
    edges = [edge("p", "q", properties=["w"])]
    graph = load(folder, [P, Q], edges, ("id,code,w\n1,a,07\n", steps))
    assert graph.edges[0].properties == {"w": 7}


def test_a_role_counts_as_a_level(folder):
    steps = [{"vertex": "p", "role": "boss", "from": {"id": "boss"}}, {"vertex": "p"}]
    link = {"source": "p", "target": "p", "relation_from_key": True}
    graph = load(folder, [P], [edge("p", "p")], ("id,boss\n1,2\n", [*steps, link]))
    assert graph.links() == [("1", "boss", "2")]


@pytest.mark.parametrize("more", [{}, {"relation": "other"}, {"relation_field": "how"}])
def test_a_relation_from_a_key_is_the_target_s(folder, more):
    rows = [{"id": "1", "team": {"staff": [{"id": "2"}]}, "works": [{"code": "a"}]}]
    steps = [
        {"vertex": "p"},
        {"key": "team", "pipeline": [{"key": "staff", "pipeline": [{"vertex": "p"}]}]},
        {"key": "works", "pipeline": [{"vertex": "q"}]},
        {"source": "p", "target": "q", "relation_from_key": True, **more},
    ]
    graph = load(folder, [P, Q], [edge("p", "q")], (rows, steps))
    assert graph.links() == [("1", "works", None), ("2", "works", None)]


def test_the_first_that_matches_points_to_the_others(folder):
    rows = [{"others": {"id": "1"}, "team": [{"id": "2"}, {"id": "3"}]}]
    steps = [
        {"any_key": True, "pipeline": [{"vertex": "p"}]},
        {"source": "p", "target": "p", "match": "team"},
    ]
    assert load(folder, [P], [edge("p", "p", "r")], (rows, steps)).links() == [("2", "r", "3")]


def test_sources_that_are_only_some_of_the_targets_also_join_each_other(folder):
    steps = [{"vertex": "p", "from": {"id": name}} for name in "abc"]
    steps[2]["role"] = "last"
    steps.append({"source": "p", "target": "p", "exclude_source": "last"})
    graph = load(folder, [P], [edge("p", "p", "r")], ("a,b,c\n1,2,3\n", steps))
    assert [start + end for start, _, end in graph.links()] == ["12", "13", "23"]
