"""Deletes, cleared values and replaced edges, one rule at a time."""

import json
import textwrap

import pytest

from harness import json_lines, says

BASE = """
    labels:
      P: {key: id, types: {id: int, born: date, left: date}}
      T: {key: name}
    edge_types: {MET: {types: {year: int}}}
    sources:
      - file: p.csv
        vertices: {role: p, label: P, extra_labels: {column: is}}
        edges: {type: IN, from: p, to: {label: T, key: team, missing: create}}
      - {file: e.csv, edges: {type: MET, from: {label: P, key: a}, to: {label: P, key: b}}}
"""
MET = "type: MET, from: {label: P, key: a}, to: {label: P, key: b}"
TEAM = "{type: IN, from: p, to: {label: T, key: team}, replace: true}"


@pytest.fixture
def based(folder):
    folder.build(
        BASE,
        p="id,name,born,left,is,team\n1,Ann,2000-01-02,,Boss,red\n2,Bo,,,,blue\n3,Cy,,,,red\n",
        e="a,b,year\n1,2,2001\n1,2,2002\n2,3,2003\n",
    )
    folder.shell("mv store.gk base.gk")
    return folder


def mapping(vertex=None, edge=None, head="", file="c.csv", more=""):
    rules = [f"vertices: {{role: p, label: P, {vertex}}}"] * (vertex is not None)
    rules += [f"edges: {edge}"] * bool(edge)
    return f"{head}\nsources: {{file: {file}, {', '.join(rules)}, {more}}}"


def change(folder, rows, *flags, **parts):
    return folder.build(mapping(**parts), "--base=base.gk", *flags, c=rows)


def refusal(folder, rows, **parts):
    return folder.refuse(mapping(**parts), "--base=base.gk", c=rows)


def counts(folder, kind):
    names = ["inserted", "updated", "deleted", "not_found"]
    return [folder.summary["counts"][kind][name] for name in names]


def edges(graph, name):
    def key(vertex):
        return graph.rows[vertex].get("id", graph.rows[vertex].get("name"))

    found = [e for e in graph.edges if e.type == name]
    return sorted((key(e.start), key(e.end), *e.properties.values()) for e in found)


def test_a_deleted_vertex_takes_its_edges_and_needs_only_its_key(based):
    rows = "id,born,team\n2,never,nowhere\n9,,\n"
    graph = change(based, rows, vertex="delete: true", edge=TEAM)
    assert [row.get("id") for row in graph.rows] == [1, 3, None, None]
    assert graph.links("name") == [("Ann", "IN", "red"), ("Cy", "IN", "red")]
    assert counts(based, "vertices") == [0, 0, 1, 1] and counts(based, "edges") == [0, 0, 4, 0]
    says(based.stderr, "0 inserted, 0 updated, 1 deleted, 1 not found")


def test_a_delete_and_an_insert_make_a_fresh_vertex(based):
    vertex = "delete: \"op = 'D'\", properties: [name]"
    graph = change(based, "op,id,name\nD,1,\nI,1,Al\nI,7,Di\nD,7,\n", vertex=vertex)
    assert graph.vertices[0] == (["P"], {"id": 1, "name": "Al"})
    assert edges(graph, "MET") == [(2, 3, 2003)] and counts(based, "vertices") == [2, 0, 2, 0]


def test_only_the_columns_of_the_source_are_cleared(based):
    graph = change(based, "id,born\n1,\n2,\n", vertex="absent: clear")
    assert graph.rows[:2] == [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bo"}]
    assert counts(based, "vertices") == [0, 1, 0, 0]


def test_a_property_without_values_keeps_its_type(based):
    change(based, "id,born\n1,\n", vertex="absent: clear")
    based.shell("graphkiln build --base store.gk -o base.gk --force")
    change(based, "id,born,left\n2,3 Feb 2001,4 Feb 2001\n", vertex="")
    assert based.query("MATCH (p:P {id: 2}) RETURN p.born.day, p.left.day") == [[3, 4]]
    assert "empty_properties" not in based.info()


def test_another_type_may_be_stated_for_a_property_without_values(based):
    graph = change(based, "id,left\n2,7\n", vertex="", head="labels: {P: {types: {left: int}}}")
    assert graph.rows[1]["left"] == 7


@pytest.mark.parametrize("padding", [0, 5000], ids=["early key", "late key"])
def test_json_clears_by_null_and_by_a_key_that_other_objects_have(based, padding):
    rows = [{"id": 1, "name": None}, *[{"id": 3, "name": "Cy"}] * padding, {"id": 2, "born": None}]
    based.write("c.jsonl", json_lines(rows))
    graph = based.build(mapping("absent: clear", file="c.jsonl"), "--base=base.gk")
    assert graph.rows[:3] == [{"id": 1}, {"id": 2}, {"id": 3, "name": "Cy"}]


def test_only_a_null_member_clears(based):
    rows = 'id,more\n1,"{""born"": null}"\n'
    graph = change(based, rows, vertex="absent: clear, properties_from: more")
    assert graph.rows[0] == {"id": 1, "name": "Ann"}


@pytest.mark.parametrize("team, teams", [("", ["red"]), ("blue", ["blue"])])
def test_a_row_that_deletes_replaces_another_vertex_s_edges_only_by_new_ones(based, team, teams):
    vertices = "[{label: P, key: gone, delete: true}, {role: p, label: P, absent: clear}]"
    text = f"sources: {{file: c.csv, vertices: {vertices}, edges: {TEAM}}}"
    graph = based.build(text, "--base=base.gk", c=f"gone,id,team\n2,1,{team}\n")
    assert [end for start, end in edges(graph, "IN") if start == 1] == teams


def test_a_row_that_deletes_makes_no_empty_vertex_without_a_key(based):
    vertices = "[{label: P, delete: true}, {label: Remark, properties: [text]}]"
    text = f"sources: {{file: c.csv, vertices: {vertices}}}"
    graph = based.build(text, "--base=base.gk", c="id,text\n1,\n2,left\n")
    assert [row for labels, row in graph.vertices if labels == ["Remark"]] == [{"text": "left"}]


def test_a_row_that_deletes_an_edge_clears_nothing(based):
    edge = "{type: MET, from: p, to: {label: P, key: b}, delete: true}"
    graph = change(based, "id,name,b\n1,,2\n", vertex="absent: clear", edge=edge)
    assert graph.rows[0]["name"] == "Ann" and edges(graph, "MET") == [(2, 3, 2003)]


@pytest.mark.parametrize(
    "absent, teams", [("keep", [(1, "blue"), (1, "red")]), ("clear", [(1, "red")])]
)
def test_replaced_edges_add_up_unless_the_vertex_is_cleared(based, absent, teams):
    graph = change(based, "id,team\n1,blue\n2,\n1,red\n", vertex=f"absent: {absent}", edge=TEAM)
    assert edges(graph, "IN") == [*teams, (3, "red")]
    assert counts(based, "edges") == [len(teams) - 1, 0, 1, 0]


def test_an_empty_list_replaces_by_nothing(based):
    based.write("c.jsonl", '{"id": 1, "teams": []}\n{"id": 2, "teams": ["red", "blue"]}\n')
    for more, column in [("", "teams"), ("each: {team: teams}", "team")]:
        edge = TEAM.replace("key: team", f"key: {column}")
        text = mapping("properties: [], absent: clear", edge, file="c.jsonl", more=more)
        graph = based.build(text, "--base=base.gk")
        assert edges(graph, "IN") == [(2, "blue"), (2, "red"), (3, "red")]


def test_a_bad_row_replaces_nothing(based):
    graph = change(based, "id,born,team\n1,never,blue\n", "--max-bad-rows=1", vertex="", edge=TEAM)
    assert edges(graph, "IN") == [(1, "red"), (2, "blue"), (3, "red")]


def test_labels_and_properties_are_removed(based):
    vertex = "remove_labels: {column: not}, remove_properties: [name, {column: drop}]"
    graph = change(based, "id,not,drop\n1,Boss,born\n", vertex=vertex)
    assert graph.vertices[0] == (["P"], {"id": 1})


def test_a_name_that_is_only_removed_does_not_enter_the_store(based):
    vertex = "extra_labels: {column: add}, remove_labels: {column: drop}, remove_properties: [age]"
    graph = change(based, "id,add,drop\n1,,Absent\n2,,New\n3,New,\n1,Old,\n1,,Old\n", vertex=vertex)
    assert [vertex.labels for vertex in graph.vertices[:3]] == [["P", "Boss"], ["P"], ["P", "New"]]
    assert list(based.info()["labels"]) == ["Boss", "New", "Old", "P", "T"]
    based.write("rules.cypher", "MATCH (p:P) WHERE p.age < 0 RETURN p")
    says(based.run("check", "store.gk", "rules.cypher", code=2).stderr, '"age"')


def test_a_shared_label_is_removed_once_it_is_each_vertex_s_own(based):
    says(refusal(based, "id\n1\n", vertex="remove_labels: P"), "c.csv:2", "label: []")
    graph = change(based, "id\n1\n", vertex="remove_labels: P", head="labels: {P: {label: []}}")
    assert [vertex.labels for vertex in graph.vertices[:3]] == [["Boss"], ["P"], ["P"]]


def test_a_match_finds_one_parallel_edge(based):
    head, edge = "edge_types: {MET: {match: [year]}}", f"{{{MET}, update: true}}"
    graph = change(based, "a,b,year,at\n1,2,2002,home\n1,2,1999,x\n", edge=edge, head=head)
    found = [edge.properties for edge in graph.edges if edge.type == "MET"]
    assert sorted(found, key=len) == [{"year": 2001}, {"year": 2003}, {"at": "home", "year": 2002}]
    assert counts(based, "edges") == [0, 1, 0, 1]


def test_a_delete_finds_parallel_edges_that_fill_many_chunks(folder):
    rows = "a,b,year\n1,1,0\n" + "".join(f"1,2,{n}\n" for n in range(40_000)) + "1,3,0\n"
    folder.build(BASE, p="id,is,team\n1,,\n2,,\n3,,\n", e=rows)
    folder.shell("mv store.gk base.gk")
    edge = f"{{{MET}, properties: [year], delete: \"op = 'D'\"}}"
    graph = change(folder, "op,a,b,year\nI,1,2,-1\nD,1,2,\nI,1,2,-2\n", edge=edge)
    assert edges(graph, "MET") == [(1, 1, 0), (1, 2, -2), (1, 3, 0)]
    assert counts(folder, "edges") == [2, 0, 40_001, 0]


def test_edges_that_come_and_go_take_no_memory(based):
    rows = "op,a,b\n" + "I,1,2\nD,1,2\n" * 200_000 + "I,1,2\n"
    edge = f"{{{MET}, delete: op = 'D'}}"
    graph = change(based, rows, "--memory=8M", edge=edge, more="ignore: op")
    assert edges(graph, "MET") == [(1, 2), (2, 3, 2003)]
    assert counts(based, "edges") == [200_001, 0, 200_002, 0]


def test_a_million_deleted_parallel_edges_fit_the_least_memory(folder):
    folder.prepare(
        f"""
        labels: {{P: {{key: id, types: {{id: int}}}}}}
        sources: [{{file: p.csv, vertices: {{label: P}}}}, {{file: e.csv, edges: {{{MET}}}}}]
        """,
        {"c": "a,b\n5,6\n"},
    )
    folder.shell(
        "(echo id; seq 0 999999) > p.csv;"
        "(echo a,b,note; seq 0 999999 | sed 's/.*/0,&,&\\n&,0,&\\n5,6,&/') > e.csv;"
        "graphkiln build mapping.yaml -o base.gk"
    )
    folder.prepare(mapping(edge=f"{{{MET}, delete: true}}"), {})
    folder.run("build", "mapping.yaml", "--base=base.gk", "--memory=8M", "-o", "store.gk")
    assert folder.counts()["MET"] == 2_000_000


def test_doubled_edges_are_named_with_both_remedies(based):
    change(based, "a,b,year\n1,2,2001\n1,2,2005\n", edge=f"{{{MET}}}")
    says(based.stderr, "1 new MET edge is identical", "unique: true", "replace: true")


def test_a_type_becomes_unique_unless_its_edges_differ(based):
    rows, edge = "a,b,year\n2,3,2003\n", f"{{{MET}}}"
    says(refusal(based, rows, edge=edge, head="edge_types: {MET: {unique: true}}"), "2001", "2002")
    graph = change(based, rows, edge=edge, head="edge_types: {MET: {unique: [year]}}")
    assert edges(graph, "MET") == [(1, 2, 2001), (1, 2, 2002), (2, 3, 2003)]
    assert based.info()["edge_types"]["MET"]["identity"] == ["year"]


@pytest.mark.parametrize(
    "rows, parts, words",
    [
        ("id,name\n,x\n", dict(vertex="delete: true"), ["c.csv:2", "to delete is empty"]),
        ("id\n1\n", dict(vertex="remove_properties: id"), ['"id" identifies']),
        ("id\n1\n", dict(vertex="absent: drop"), ["keep", "clear"]),
        ("id\n1\n", dict(vertex="replace: true"), ['"replace"']),
        ("a,b\n1,2\n", dict(edge=f"{{{MET}, update: true}}"), ["unique or match"]),
        ("a,b\n1,2\n", dict(edge=f"{{{MET}, delete: true, replace: true}}"), ["does not go with"]),
        (
            "a,b\n1,2\n",
            dict(edge=f"{{{MET}, delete: true}}", head="edge_types: {MET: {match: [year]}}"),
            ['told apart by "year"'],
        ),
        (
            "a,b\n1,2\n",
            dict(edge=f"{{{MET}, delete: true}}", head="edge_types: {MET: {match: []}}"),
            ["c.csv:2", "2 MET edges match", "on_ambiguous: all"],
        ),
    ],
)
def test_refusals(based, rows, parts, words):
    says(refusal(based, rows, **parts), *words)


def test_a_missing_column_is_reported_with_the_header_as_it_is(based):
    message = refusal(based, "op,id\nD,1\n", vertex="delete: op = 'D'", edge=TEAM)
    says(message, 'no column "team"', 'the header has "op", "id"; ')


def test_a_vertex_without_a_key_cannot_be_deleted(folder):
    text = "sources: {file: c.csv, vertices: {label: N, delete: true}}"
    says(folder.refuse(text, c="x\n1\n"), '"N" has no key by which to find')


def test_changed_text_keeps_a_table_of_symbols_only_while_that_suits_it(folder):
    def text(number, words):
        return " ".join(words[number * step % len(words)] for step in (1, 7, 31, 101, 503))

    def build(numbers, words, *flags):
        """Returns the summary."""
        rows = "".join(f"{n},{text(n, words)} {n}\n" for n in numbers)
        source = "sources: {file: c.csv, vertices: {label: P}}"
        head = "labels: {P: {key: id, types: {id: int}}}\n"
        folder.prepare(head + source, {"c": "id,text\n" + rows})
        done = folder.run("build", "mapping.yaml", "-o", "store.gk", "--force", "--json", *flags)
        return json.loads(done.stdout)

    latin = textwrap.wrap("".join(chr(97 + n * n % 23 + n % 3) for n in range(4000)), 7)
    greek = ["".join(chr(848 + ord(letter)) for letter in word) for word in latin]
    build(range(20_000), latin)
    for night in range(10):
        drifted = build(range(night, 20_000, 10), greek, "--base=store.gk")
    folder.run("verify", "store.gk")
    fresh = build(range(20_000), greek)
    assert drifted["digest"] == fresh["digest"] and drifted["size"] <= 1.25 * fresh["size"]
