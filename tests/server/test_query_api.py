"""The Query API's summaries, its typed JSON, and discovery."""
import pytest

from harness import says
from serving import Server

QUERY = "/db/neo4j/query/v2"
TYPED = "application/vnd.neo4j.query"


def typed(kind, value):
    return {"$type": kind, "_value": value}


def echo(server, value, media_type=TYPED):
    body = {"statement": "RETURN $a", "parameters": {"a": value}}
    return server.ask(QUERY, body, Content_Type=media_type, Accept=f"{media_type};q=1, */*")


def steps(plan):
    return [plan] + [step for child in plan["children"] for step in steps(child)]


def test_a_summary(server, ports):
    statement = "RETURN 'é' AS a\nUNION MATCH (n:Shop)-[:SELLS]->() RETURN n.prize AS a"
    body = server.ask(QUERY, {"statement": statement, "includeCounters": True}).body
    assert (body["queryType"], body["bookmarks"]) == ("r", [f"graphkiln:{ports.info()['digest']}"])
    assert len(body["counters"]) == 14 and not any(body["counters"].values())
    notes = {note["code"].split(".")[-1]: note for note in body["notifications"]}
    assert notes.keys() == {
        f"Unknown{kind}Warning" for kind in ["Label", "RelationshipType", "PropertyKey"]
    }
    position = {"offset": statement.index("Shop"), "line": 2, "column": 16}
    assert notes["UnknownLabelWarning"]["position"] == position


def test_a_plan_has_the_steps_of_the_command_s_table(server, ports):
    text = (
        "MATCH (s:Ship) WHERE COUNT { (s)--()--() } > 0 OPTIONAL MATCH (s)-->(p:Port)"
        " RETURN p.name AS name ORDER BY name UNION RETURN 'more' AS name"
    )
    explained, profiled = (server.query(f"{word} {text}").body for word in ["EXPLAIN", "PROFILE"])
    assert explained["data"] == {"fields": ["name"], "values": []}
    assert profiled["data"] == server.query(text).body["data"]
    root, *others = steps(profiled["profiledQueryPlan"])
    assert root["records"] == len(profiled["data"]["values"])
    assert sorted(
        (step["operatorType"], step["arguments"].get("Details", ""), step["records"])
        for step in others
    ) == sorted(
        (name.strip(), detail, rows or 0)
        for name, detail, _, rows, _ in ports.query(f"PROFILE {text}")
    )
    assert [step["operatorType"] for step in steps(explained["queryPlan"])[1:]] == [
        step["operatorType"] for step in others
    ]


@pytest.mark.parametrize("media_type", [TYPED, f"{TYPED}.v1.0", f"{TYPED}.v1.1"])
def test_typed_values_come_back_as_they_went(server, media_type):
    values = [
        typed("Null", None),
        typed("Boolean", True),
        typed("Integer", "-9223372036854775808"),
        *(typed("Float", text) for text in ["1.234", "-0.0", "1.0E7", "NaN", "-Infinity"]),
        typed("String", ' "é" '),
        typed("Map", {"$type": typed("List", [])}),
        typed("Date", "2020-01-02"),
        typed("Time", "10:00:01.5+01:00"),
        typed("LocalTime", "10:00:00"),
        typed("OffsetDateTime", "2020-01-02T10:00:00Z"),
        typed("ZonedDateTime", "2020-01-02T10:00:00.5+01:00[Europe/Oslo]"),
        typed("LocalDateTime", "2020-01-02T10:00:00"),
        typed("Duration", "P1Y2M3DT4.5S"),
        typed("Point", "SRID=4979;POINT Z (1.0 2.0 3.0)"),
    ]
    answer = echo(server, typed("List", values), media_type)
    assert answer.body["data"]["values"] == [[typed("List", values)]]
    assert answer.headers["Content-Type"] == media_type


def test_a_typed_path(server):
    body = {"statement": "MATCH p = (:Ship {id: 1})-->() RETURN p"}
    [[path]] = server.ask(QUERY, body, Accept=TYPED).body["data"]["values"]
    ship, edge, port = (each["_value"] for each in path["_value"])
    assert [each["$type"] for each in path["_value"]] == ["Node", "Relationship", "Node"]
    assert ship["_labels"] == ["Ship", "Ferry"]
    assert ship["_properties"]["id"] == typed("Integer", "1")
    assert (edge["_start_node_element_id"], edge["_type"], edge["_end_node_element_id"]) == (
        ship["_element_id"],
        "BASED_AT",
        port["_element_id"],
    )


def test_wrong_typed_parameters(server):
    for value, words in [
        (1, "needs the form"),
        (typed("List", [{"$type": "Null"}]), "needs the form"),
        (typed("Integer", "x"), "not an int"),
        (typed("Map", []), "does not have the form"),
        (typed("Base64", "AA=="), 'cannot have the $type "Base64"'),
        (typed("Node", {}), 'cannot have the $type "Node"'),
    ]:
        answer = echo(server, value)
        assert answer.status == 400
        says(answer.body["errors"][0]["message"], words)


def test_discovery(ports):
    with Server(ports) as server:
        found = server.ask("/", Accept="application/json", Authorization="", Host="[::1]:9").body
        assert (found["bolt_direct"], found["bolt_routing"], found["query"]) == (
            f"bolt://[::1]:{server.bolt}",
            f"neo4j://[::1]:{server.bolt}",
            "http://[::1]:9/db/{databaseName}/query/v2",
        )
        says(server.ask("/", Accept="text/html, application/json").body, "<title>")
