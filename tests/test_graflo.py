"""GraFlo manifests."""
import hashlib
import json

import pytest

from harness import says


def vertex(name, *properties, **more):
    return {"name": name, "properties": list(properties), "identity": list(properties[:1]), **more}


def edge(source, target, relation=None, **more):
    return {"source": source, "target": target, "relation": relation, **more}


def call(function, *inputs, **more):
    module = "builtins" if function in ("int", "float", "str") else "graflo.util.transform"
    return {
        "transform": {"call": {"module": module, "foo": function, "input": list(inputs), **more}}
    }


def write(folder, vertices, edges, resources, model=None):
    """A resource is (its rows, its pipeline, its other keys); rows that are no text are JSON."""
    entries, connectors = [], []
    for number, (rows, pipeline, *more) in enumerate(resources):
        name, text = f"r{number}", isinstance(rows, str)
        folder.write(f"data/{name}.{'csv' if text else 'json'}", rows if text else json.dumps(rows))
        entries.append({"name": name, "pipeline": pipeline, **(more[0] if more else {})})
        connectors.append({"regex": f"^{name}", "sub_path": "data", "resource_name": name})
    graph = {"vertex_config": {"vertices": vertices}, "edge_config": {"edges": edges}}
    folder.write(
        "m.yaml",
        json.dumps(
            {
                "schema": {"metadata": {"name": "t"}, "graph": graph},
                "ingestion_model": {"resources": entries, **(model or {})},
                "bindings": {"connectors": connectors},
            },
            indent=1,
        ),
    )


def load(folder, vertices, edges, *resources, **model):
    write(folder, vertices, edges, resources, model)
    return folder.load_both("m.yaml")


def refuse(folder, vertices, edges, *resources, **model):
    write(folder, vertices, edges, resources, model)
    return folder.fail("m.yaml")


P = vertex("p", "id", "name")
Q = vertex("q", "code", "title")
ONLY = {"extraction_scope": "mapped_only"}


def staff(scope):
    return [
        {"edge": {"links": [{"source_role": "self", "target_role": "boss", "relation": "under"}]}},
        {"vertex": "p", "role": "self"},
        {"vertex": "p", "role": "boss", "from": {"id": "boss"}, **scope},
    ]


def test_roles_and_scope(folder):
    rows = "id,name,boss,other\n1,Ann,3,x\n2,Bo,1,y\n4,Cy,,z\n"
    graph = load(folder, [P], [edge("p", "p", "under")], (rows, staff(ONLY)))
    assert graph.rows == [
        {"id": "1", "name": "Ann"},
        {"id": "2", "name": "Bo"},
        {"id": "3"},
        {"id": "4", "name": "Cy"},
    ]
    assert graph.links() == [("1", "under", "3"), ("2", "under", "1")]
    says(folder.stderr, 'nothing took: "other"')
    graph = load(folder, [P], [edge("p", "p", "under")], (rows, staff({})))
    assert [row["name"] for row in graph.rows] == ["Bo", "Bo", "Ann", "Cy"]
    says(folder.stderr, "1 value overwritten")
    assert load(folder, [P], [edge("p", "p", "under")], (rows, staff({"keep_fields": []}))).rows[
        2
    ] == {"id": "3"}


def test_the_last_value_wins_even_if_empty(folder):
    rows = "id,name\n1, Ann\n1,\n2,Bo\n2\n,Nobody\n"
    assert load(folder, [P], [], (rows, [{"vertex": "p"}])).rows == [
        {"id": "1", "name": ""},
        {"id": "2", "name": "Bo"},
    ]
    says(folder.stderr, "1 vertex skipped")
    assert (
        load(folder, [P], [], (rows, [{"vertex": "p"}], {"drop_trivial_input_fields": True})).rows[
            0
        ]["name"]
        == "Ann"
    )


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


def test_routers(folder):
    steps = [
        {
            "vertex_router": {
                "type_field": "a_is",
                "type_map": {"Person": "p"},
                "vertex_from_map": {"p": {"id": "a"}, "q": {"code": "a"}},
            }
        },
        {
            "vertex_router": {
                "type_field": "b_is",
                "role": "b",
                "from": {"code": "b"},
                **ONLY,
            }
        },
        {
            "edge": {
                "source_type_field": "a_is",
                "target_role": "b",
                "relation_field": "how",
                "relation_map": {"W": "wrote"},
            }
        },
    ]
    rows = "a_is,a,b_is,b,how,name\nPerson,1,q,x,W,Ann\nq,x,q,y,cites,\nrobot,2,q,z,W,\n"
    graph = load(folder, [P, Q], [edge("p", "q", "wrote"), edge("q", "q")], (rows, steps))
    assert graph.rows[0] == {"id": "1", "name": "Ann"}
    assert [(e.start, e.type, e.end) for e in graph.edges] == [(0, "wrote", 1), (1, "cites", 2)]
    assert len(graph.vertices) == 4
    says(folder.stderr, "1 row with a type that the schema lacks")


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


def test_rename_implies_vertices_and_its_outputs_are_consumed(folder):
    rename = {"transform": {"rename": {"who": "id", "called": "name"}}}
    rows = "who,called,code\n1,Ann,a\n"
    assert load(folder, [P, Q], [], (rows, [rename])).rows == [{"id": "1", "name": "Ann"}]
    graph = load(
        folder,
        [P, vertex("q", "code", "name")],
        [],
        (rows, [{"vertex": "p"}, {"vertex": "q"}, rename]),
    )
    assert graph.rows == [{"id": "1", "name": "Ann"}, {"code": "a"}]


@pytest.mark.parametrize(
    "function, params, given, result",
    [
        ("split_keep_part", {"sep": "/", "keep": [-2, -1]}, "a/b/c", "b/c"),
        ("split_keep_part", {}, "a/b", "b"),
        ("round_str", {"ndigits": 2}, "2.675", round(2.675, 2)),
        ("round_str", {}, "2.5", 2),
        ("parse_date_yahoo", {}, "2020-01-02", "2020-01-02T12:00:00Z"),
        ("int", {}, "-12", -12),
        ("float", {}, "1e3", 1000.0),
        ("try_int", {}, "7", 7),
        ("try_int", {}, "7.5", "7.5"),
        ("remove_prefix", {"prefix": "it's"}, "it'sx", "x"),
        ("remove_suffix", {"suffix": "_id"}, "a_id", "a"),
        ("camel_to_snake", {}, "parseHTTPResponse2Go", "parse_http_response2_go"),
        ("snake_to_camel", {}, "_first_name__x_", "_firstNameX_"),
        ("snake_to_camel", {"upper_first": True}, "first_name", "FirstName"),
    ],
)
def test_stock_functions(folder, function, params, given, result):
    steps = [call(function, "name", params=params), {"vertex": "p"}]
    for rows in (f"id,name\n1,{given}\n", [{"id": "1", "name": given}]):
        value = load(folder, [P], [], (rows, steps)).rows[0]["name"]
        assert (value, type(value)) == (result, type(result))


def test_functions_of_several_inputs_or_outputs(folder):
    steps = [
        call("parse_date_standard", "day", output=list("ymd")),
        call("parse_date_ibes", "on", "at", output=["t"]),
        {"vertex": "p"},
    ]
    graph = load(
        folder,
        [vertex("p", "id", *"ymdt")],
        [],
        ("id,day,on,at\n1,2020-02-09,20210304,10:00:00\n", steps),
    )
    assert graph.rows == [{"id": "1", "y": 2020, "m": 2, "d": 9, "t": "2021-03-04T10:00:00Z"}]


def test_a_transform_that_fails(folder):
    resource = ("id,name\n1,1.5\n2,\n", [call("int", "name"), {"vertex": "p"}])
    assert load(folder, [P], [], resource).rows == [{"id": "1"}, {"id": "2"}]
    says(folder.stderr, "warning: r0: 1 row with a value that a transform could not take")
    says(
        refuse(folder, [P], [], (*resource, {"tolerate_transform_errors": False})),
        "r0.csv:2",
        "transform",
    )
    says(
        refuse(folder, [P], [], ("id\n1\n", resource[1], {"fail_fast": True})),
        "r0.csv:2",
        "lacks its input",
    )


def test_a_resource_s_types(folder):
    more = {"types": {"id": "int", "name": "bool"}}
    assert load(folder, [P], [], ("id,name\n10,False\n9,1\n", [{"vertex": "p"}], more)).rows == [
        {"id": 9, "name": True},
        {"id": 10, "name": False},
    ]
    says(
        refuse(folder, [P], [], ("id,name\n1,maybe\n", [{"vertex": "p"}], more)),
        "r0.csv:2",
        "name is no bool",
    )


def test_dressed_values_are_filtered_vertices_and_weigh_edges(folder):
    positive = {
        "if_then": [
            {"field": "name", "foo": "__eq__", "value": "Open"},
            {"field": "value", "foo": "__gt__", "value": 0},
        ]
    }
    metric = {
        "name": "m",
        "properties": ["name", "value"],
        "filters": [positive, {"not": [{"field": "name", "cmp_operator": "IN", "value": ["Low"]}]}],
    }
    steps = [
        call("round_str", name, params={"ndigits": 1}, dress={"key": "name", "value": "value"})
        for name in ("Open", "Close", "Low")
    ]
    steps += [
        {"vertex": "m"},
        {"vertex": "q"},
        {"source": "q", "target": "m", "vertex_weights": [{"name": "m", "fields": ["name"]}]},
    ]
    graph = load(
        folder,
        [metric, Q],
        [edge("q", "m", "has")],
        ("code,Open,Close,Low\na,1.04,-2,1\nb,-1,3,1\n", steps),
    )
    assert [
        (graph.rows[e.start]["code"], e.properties["m@name"], graph.rows[e.end]["value"])
        for e in graph.edges
    ] == [("a", "Close", -2.0), ("a", "Open", 1.0), ("b", "Close", 3.0)]


def digest(**fields):
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


def test_hashed_identities(folder):
    hashed = {"name": "p", "hash_identity_properties": ["b", "a"]}
    rows = [
        {"a": "é😀\n", "b": 1e16},
        {"a": [1, {"z": 0.5, "y": None}]},
        {"a": ""},
        {"a": "x", "id": "mine"},
    ]
    assert {row["id"] for row in load(folder, [hashed], [], (rows, [{"vertex": "p"}])).rows} == {
        digest(**rows[0]),
        digest(**rows[1], b=None),
        "mine",
    }


def test_a_funnel(folder):
    branches = [
        {"id": "email", "fields": ["email"]},
        {"id": "phone", "fields": ["phone", "land"], "when_all_present": ["phone"]},
    ]
    rows = "email,phone,land\nada@lovelace.io,1,\n,2,\n,,x\n"
    graph = load(
        folder,
        [{"name": "p", "identity_funnel": {"branches": branches}}],
        [],
        (rows, [{"vertex": "p"}]),
    )
    assert {row["id"] for row in graph.rows} == {
        "708f5d7d84b9fa70af73480833e8ecc28637e190a27a67c927acb3a6f5cd76c4",
        digest(_branch="phone", phone="2", land=""),
    }


@pytest.mark.parametrize("kind", ["assigned", "blank"])
def test_minted_identities(folder, kind):
    rows = [
        {"code": "a", "seen": [{"name": "x"}, {"name": "x"}]},
        {"code": "b", "seen": {"name": "x"}},
    ]
    steps = [{"vertex": "q"}, {"key": "seen", "pipeline": [{"vertex": "p"}]}]
    graph = load(
        folder,
        [{"name": "p", "properties": ["name"], kind: True}, Q],
        [edge("q", "p")],
        (rows, steps),
    )
    assert folder.counts() == {"p": 3, "q": 2, "q_p": 3} and len({e.end for e in graph.edges}) == 3


def test_all_properties_are_the_identity_by_default(folder):
    graph = load(
        folder,
        [{"name": "p", "properties": ["a", "b"]}],
        [],
        ("a,b\n1,2\n1,\n1,2\n,\n", [{"vertex": "p"}]),
    )
    assert graph.rows == [{"a": "1"}, {"a": "1", "b": "2"}]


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


def test_connectors_and_binds(folder):
    write(folder, [P], [], [("id\n1\n", [{"vertex": "p"}]), ("id\n2\n", [{"vertex": "p"}])])
    folder.write("data/r0-more.jsonl", '{"id": "3"}\n')
    folder.write("x.csv", "id\n4\n")
    assert [row["id"] for row in folder.load_both("m.yaml", "--bind=r1=x.csv").rows] == [
        "1",
        "3",
        "4",
    ]
    says(folder.fail("m.yaml", "--bind=r2=x.csv"), 'no source named "r2"')
    manifest = json.loads(folder.read("m.yaml"))
    manifest["bindings"] = {
        "connectors": [{"name": "c", "regex": "1", "sub_path": "data"}],
        "resource_connector": [{"resource": "r1", "connector": "c"}],
    }
    folder.write("m.yaml", json.dumps(manifest))
    folder.shell(
        "mkdir far; cd far; graphkiln build ../m.yaml -o ../store.gk --force 2>&1"
        " | grep 'r0 has no files'"
    )
    assert folder.graph().rows == [{"id": "2"}]
    manifest["bindings"]["connectors"][0]["regex"] = "none"
    folder.write("m.yaml", json.dumps(manifest))
    says(folder.fail("m.yaml"), "no file in data matches none")
    manifest["bindings"]["connectors"][0]["table_name"] = "t"
    folder.write("m.yaml", json.dumps(manifest))
    says(folder.fail("m.yaml"), '"table_name" is not supported', "--bind r1=PATH")
    folder.write("m.yaml", json.dumps({**manifest, "bindings": {}}))
    says(folder.fail("m.yaml"), "--bind r0=PATH")
    folder.shell(
        "graphkiln convert m.yaml > c.yaml;"
        " graphkiln build c.yaml --bind r0=x.csv --bind r1=- -o c.gk < x.csv"
    )


@pytest.mark.parametrize(
    "step, words",
    [
        (call("system", "name"), ["graflo.util.transform.system", "let"]),
        ({"vertex": "pp"}, ['no vertex "pp"', 'nearest is "p"']),
        ({"vertex": "p", "form": {}}, ['"form"', '"from"']),
        ({"transform": {"call": {"use": "x"}}}, ['no transform is named "x"']),
        (call("int", "a", input_groups=[["a"]]), ["input_groups"]),
        (call("round_str", "a", params={"digits": 1}), ['"digits"']),
        ({"colour": "red"}, ["no step"]),
        ({"source": "p", "target": "p", "target_match": "x"}, ["secondary identity"]),
    ],
)
def test_what_is_not_supported_is_refused_by_name_and_line(folder, step, words):
    message = refuse(
        folder, [P], [edge("p", "p")], ("id\n1\n", [{"vertex": "p"}, {"vertex": "p"}, step])
    )
    says(message, *words)
    assert int(message.split("m.yaml:")[1].split(":")[0]) > 20


def test_convert_wants_another_tool_s_import(folder):
    folder.write("m.yaml", "sources: [{file: a.csv, vertices: [{label: A}]}]")
    says(folder.run("convert", "m.yaml", code=1).stderr, "a graphkiln mapping already")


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


def test_str_spells_as_python_does(folder):
    rows = [{"id": value} for value in [True, 1e-5, 7, "x"]]
    graph = load(folder, [P], [], (rows, [{"vertex": "p"}], {"types": {"id": "str"}}))
    assert {row["id"] for row in graph.rows} == {str(row["id"]) for row in rows}
