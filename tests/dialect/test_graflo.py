"""GraFlo manifests: vertices and their identities, files, and refusals."""
import hashlib
import json

import pytest

from harness import says
from manifests import ONLY, P, Q, call, edge, json_lines, load, refuse, vertex, write


def staff(scope):
    return [
        {"edge": {"links": [{"source_role": "self", "target_role": "boss", "relation": "under"}]}},
        {"vertex": "p", "role": "self"},
        {"vertex": "p", "role": "boss", "from": {"id": "boss"}, **scope},
    ]


def test_spaces_are_dropped_only_at_the_start_of_a_field(folder):
    graph = load(folder, [P], [], ("id,name\n 1, Ann \n", [{"vertex": "p"}]))
    assert graph.rows == [{"id": "1", "name": "Ann "}]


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
    for kept, boss in [(["id"], {"id": "3"}), ([], {"id": "3", "name": "Ann"})]:
        graph = load(folder, [P], [edge("p", "p", "under")], (rows, staff({"keep_fields": kept})))
        assert graph.rows[2] == boss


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


def test_a_router_maps_only_what_a_type_declares(folder):
    router = {"type_field": "is", "from": {"id": "key", "code": "key"}}
    graph = load(folder, [P, Q], [], ("is,key\np,1\nq,a\n", [router]))
    assert graph.rows == [{"id": "1"}, {"code": "a"}]


def test_a_router_neither_consumes_nor_filters_what_transforms_gave(folder):
    large = vertex("p", "id", "name", filters=[{"field": "name", "operator": "__gt__", "value": 9}])
    routers = [{"type_field": "is", "role": role, "from": {"id": role}} for role in "abc"]
    steps = [call("int", "name"), routers[0], routers[1], {**routers[2], **ONLY}]
    graph = load(folder, [large], [], ("is,a,b,c,name\np,1,2,3,7\n", steps))
    assert graph.rows == [{"id": "1", "name": 7}, {"id": "2", "name": 7}, {"id": "3"}]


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
    assert {
        row["id"] for row in load(folder, [hashed], [], (json_lines(rows), [{"vertex": "p"}])).rows
    } == {
        digest(**rows[0]),
        digest(**rows[1], b=None),
        digest(a="x", b=None),
    }
    says(folder.stderr, 'nothing took: "id"')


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
        (call("split_keep_part", "a", params={"keep": []}), ["keep is empty"]),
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


def fields(count):
    return [f"f{number}" for number in range(count)]


@pytest.mark.parametrize(
    "vertices, steps, more, words",
    [
        ([P, P], [], {}, 'two vertices are named "p"'),
        ([vertex("*", "id")], [], {}, "may not be named *"),
        ([{"name": "p"}], [], {}, "p has no identity"),
        ([vertex("p", *fields(2001))], [], {}, "more than 2,000 properties"),
        ([{"name": "p", "identity": fields(2001)}], [], {}, "more than 2,000 fields"),
        ([vertex("p", identity_funnel={"branches": [{}]})], [], {}, 'a branch needs "fields"'),
        (None, [], {}, "needs graph, with vertex_config and its vertices"),
        ([P], [{"vertex": "p"}] * 201, {}, "200 steps of each kind"),
        ([P], [{"any_key": True, "pipeline": []}], {}, "any_key needs JSON"),
        ([P], [{"type": "edge", "target": "p"}], {}, "needs source or source_role"),
        ([P], [], {"extra_weights": [{}]}, "extra_weights are not supported"),
        ([P], [], {"types": {"id": "date"}}, '"date" is not a type of a resource'),
        ([P], [{"transform": {}}], {}, "needs either rename or call"),
        ([P], [call("int", "a", "b")], {}, "builtins.int takes 1 input"),
        ([P], [call("int", "a", output=["b", "c"])], {}, "gives 1 value"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_manifests(folder, vertices, steps, more, words):
    says(refuse(folder, vertices, [], ("id\n1\n", steps, more)), "m.yaml:", words)


def test_pairing_has_a_limit(folder):
    steps = [{"vertex": "p"}, {"vertex": "q"}] * 100
    edges = [edge("p", "q"), edge("q", "p")]
    says(refuse(folder, [P, Q], edges, ("id\n1\n", steps)), "more than 20,000 steps")


def test_options_that_a_manifest_cannot_take(folder):
    write(folder, [P], [], [("id\n1\n", [{"vertex": "p"}])])
    says(folder.fail("m.yaml", "--var=a=b"), "--var is only for a Graph Loader script")


def test_a_group_of_steps_an_encoding_and_json_without_a_name(folder):
    write(folder, [P], [], [("", [{"pipeline": [{"vertex": "p"}]}], {"encoding": "ISO-8859-1"})])
    folder.write("data/r0.csv", b"id\n\xe9\n")
    assert folder.load_both("m.yaml").rows == [{"id": "é"}]
    write(folder, [P], [], [("", [{"key": "all", "pipeline": [{"vertex": "p"}]}])])
    folder.write("rows", '[{"all": [{"id": "a"}]}]')
    assert folder.load_both("m.yaml", "--bind=r0=rows").rows == [{"id": "a"}]


def test_columns_named_like_words_of_an_expression(folder):
    names = ["end", "distinct", "count", "all", "exists", "a`b", "1st"]
    rows = ",".join(["id", *names]) + "\nx" + ",7" * len(names) + "\n"
    resource = (rows, [{"vertex": "p"}], {"types": dict.fromkeys(names, "int")})
    graph = load(folder, [vertex("p", "id", *names)], [], resource)
    assert graph.rows == [{"id": "x", **dict.fromkeys(names, 7)}]
