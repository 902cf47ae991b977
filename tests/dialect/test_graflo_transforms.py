"""GraFlo manifests: transforms, a resource's types, and filters."""
import pytest

from harness import says
from manifests import ONLY, P, Q, call, edge, json_lines, load, refuse, vertex, write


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
        ("camel_to_snake", {}, "Big Cat_Food", "big _cat__food"),
        ("snake_to_camel", {}, "_first_name__x_", "_firstNameX_"),
        ("snake_to_camel", {"upper_first": True}, "first_name", "FirstName"),
        ("snake_to_camel", {}, "a_ßb_ﬁx", "aSsbFix"),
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
            {"field": "name", "operator": "__eq__", "value": "Open"},
            {"field": "value", "operator": "__gt__", "value": 0},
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


def test_str_spells_as_python_does(folder):
    rows = [{"id": value} for value in [True, 1e-5, 7, "x"]]
    graph = load(folder, [P], [], (json_lines(rows), [{"vertex": "p"}], {"types": {"id": "str"}}))
    assert {row["id"] for row in graph.rows} == {str(row["id"]) for row in rows}


def test_a_call_for_each_input(folder):
    steps = [call("int", "a", "b", strategy="each", output=["id", "name"]), {"vertex": "p"}]
    assert load(folder, [P], [], ("a,b\n1,2\n", steps)).rows == [{"id": 1, "name": 2}]


def test_a_day_that_its_month_lacks_is_no_date(folder):
    steps = [call("parse_date_standard", "day", output=list("ymd")), {"vertex": "p"}]
    rows = "id,day\n1,2021-02-29\n2,2020-2-29\n3,soon\n4,\n5,0000-01-01\n"
    graph = load(folder, [vertex("p", "id", *"ymd")], [], (rows, steps))
    assert graph.rows[:3] == [{"id": "1"}, {"id": "2", "y": 2020, "m": 2, "d": 29}, {"id": "3"}]
    says(folder.stderr, "3 rows with a value that a transform could not take")


def load_filtered(folder, test, rows):
    """The filter is YAML, as only values without quotes are numbers and truths."""
    steps = [{"transform": {"rename": {"id": "id", "v": "name"}}}, {"vertex": "p", **ONLY}]
    write(folder, [vertex("p", "id", "name", filters=["FILTER"])], [], [(rows, steps)])
    folder.write("m.yaml", folder.read("m.yaml").decode().replace('"FILTER"', f"{{{test}}}"))
    return [row["id"] for row in folder.load_both("m.yaml").rows]


@pytest.mark.parametrize(
    "test, ids",
    [
        ("field: name, operator: __eq__, value: True", "a"),
        ("field: name, operator: __gt__, value: +05", "c"),
        ("field: name, foo: __le__, value: 5.", "b"),
        ("field: name, cmp_operator: IN, value: [-1, .5, '6']", "bd"),
        ("field: name, cmp_operator: IS_NULL", "e"),
        ("or: []", ""),
    ],
)
def test_filters(folder, test, ids):
    rows = [{"id": id, "v": v} for id, v in zip("abcde", [True, 0.5, 6, "6", None])]
    assert load_filtered(folder, test, json_lines(rows)) == list(ids)


@pytest.mark.parametrize("value", [[[]], [[1, 2]]])
def test_a_filter_refuses_a_list_among_its_values(folder, value):
    test = {"field": "name", "operator": "IN", "value": value}
    resource = ("id,name\n1,2\n", [call("int", "name"), {"vertex": "p"}])
    message = refuse(folder, [vertex("p", "id", "name", filters=[test])], [], resource)
    says(message, "a filter's value must be text, not a list")


def test_a_filter_that_compares_text_with_a_number(folder):
    assert load_filtered(folder, "field: name, operator: __gt__, value: 1", "id,v\na,2\n") == []
    says(folder.stderr, "compares text with a number", "1 row with values that a vertex's filters")


@pytest.mark.parametrize(
    "function, given, result",
    [
        ("int", "\t4\n", 4),
        ("float", "\t4\n", 4.0),
        ("float", True, 1.0),
        ("round_str", "2.6\n", 3),
        ("snake_to_camel", "a_b\n", "aB\n"),
    ],
)
def test_functions_of_white_space_and_bools(folder, function, given, result):
    resource = ([{"id": "1", "name": given}], [call(function, "name"), {"vertex": "p"}])
    assert repr(load(folder, [P], [], resource).rows[0]["name"]) == repr(result)


def test_from_reads_what_another_step_has_consumed(folder):
    makers = [{"vertex": "p"}, {"vertex": "q", "from": {"code": "id", "title": "who"}}]
    for step in [{"transform": {"rename": {"who": "id"}}}, call("str", "who", output=["id"])]:
        graph = load(folder, [P, Q], [], ("who\nAnn\n", [step, *makers]))
        assert graph.rows == [{"id": "Ann"}, {"code": "Ann", "title": "Ann"}]


def test_a_transform_that_fails_hides_the_field_of_its_output(folder):
    vertices = [P, vertex("q", "code", "name")]
    for column in ["name", "other"]:
        steps = [call("int", column, output=["name"]), {"vertex": "p"}, {"vertex": "q"}]
        graph = load(folder, vertices, [], ("id,code,name,other\n1,a,x,y\n", steps))
        assert graph.rows == [{"id": "1"}, {"code": "a"}]
        says(folder.stderr, "1 row with a value that a transform could not take")


def test_a_filter_sees_all_outputs_of_a_call_for_each_input(folder):
    large = vertex("p", "id", "name", filters=[{"field": "name", "operator": "__gt__", "value": 5}])
    steps = [call("int", "id", "name", strategy="each"), {"vertex": "p", **ONLY}]
    assert load(folder, [large], [], ("id,name\n1,9\n2,3\n", steps)).rows == [{"id": 1, "name": 9}]


def test_from_takes_a_field_where_the_transform_had_no_input(folder):
    steps = [call("str", "nick", output=["called"]), {"vertex": "p", "from": {"name": "called"}}]
    rows = [{"id": "1", "nick": "An", "called": "Ann"}, {"id": "2", "called": "Bo"}]
    assert [row["name"] for row in load(folder, [P], [], (rows, steps)).rows] == ["An", "Bo"]
