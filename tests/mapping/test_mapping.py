"""What each part of a mapping does."""
import pytest

from harness import TINY, says, table

PEOPLE = """
    labels: {P: {key: id, types: {id: int}}}
    edge_types: {E: %s}
    sources:
      - {file: e.csv, edges: [{type: E, from: {label: P, key: a}, to: {label: P, key: b%s}}]}
      - {file: p.csv, vertices: [{label: P}]}
    """


def people(edge_type="{}", to=""):
    return PEOPLE % (edge_type, to)


def test_ids_follow_key_spaces_then_keys(folder):
    graph = folder.build(
        """
        labels: {b: {key: k, types: {k: int}}, B: {key: k}}
        sources: [{file: t.csv, vertices: [{label: b}, {label: B}]}]
        """,
        t="k\n10\n-3\n9\n",
    )
    assert [row["k"] for row in graph.rows] == ["-3", "10", "9", -3, 9, 10]


def test_the_first_vertex_takes_what_nothing_else_uses(folder):
    graph = folder.build(
        """
        labels: {Boss: {key: id}, P: {key: id}}
        sources:
          - file: t.csv
            ignore: [secret]
            vertices:
              - {role: p, label: P}
              - {role: boss, label: Boss, properties: {id: boss_id}}
            edges: [{type: UNDER, from: p, to: boss, properties: [since]}]
        """,
        t="id,name,secret,boss_id,since\n1,Ann,x,9,2020\n",
    )
    assert graph.rows == [{"id": "9"}, {"id": "1", "name": "Ann"}]
    assert graph.edges == [(1, "UNDER", 0, {"since": "2020"})]


def test_renaming_and_the_columns_that_nothing_took(folder):
    graph = folder.build(
        """
        labels: {P: {key: id}}
        sources:
          - {file: t.csv, ignore: c, vertices: [{label: P, properties: [a, {id: n, full: b}]}]}
        """,
        t="n,a,b,c,d\n1,2,3,4,5\n",
    )
    assert graph.rows == [{"id": "1", "a": "2", "full": "3"}]
    assert folder.summary["sources"][0]["unused_columns"] == ["d"]
    says(folder.stderr, 'columns that nothing took: "d"')


def test_a_vertex_can_name_its_key_column_and_take_the_rest(folder):
    graph = folder.build(table(vertices=[{"label": "T", "key": "n"}]), t="n,a\n1,2\n")
    assert graph.rows == [{"id": "1", "a": "2"}]


def test_key_spaces_and_labels_are_apart(folder):
    graph = folder.build(
        """
        labels:
          a: {key: id, label: Thing}
          b: {key: id, label: [Thing, B]}
          c: {key: id, label: []}
        sources: [{file: t.csv, vertices: [{label: a}, {label: b}, {label: c}]}]
        """,
        t="id\n1\n",
    )
    assert [vertex.labels for vertex in graph.vertices] == [["Thing"], ["Thing", "B"], []]
    assert folder.counts() == {"B": 1, "Thing": 2}


def test_labels_from_a_column_have_their_own_keys_and_types(folder):
    graph = folder.build(
        """
        labels: {A: {key: n, types: {n: int}}, B: {key: s}, "*": {key: s, types: {n: float}}}
        sources: [{file: t.csv, vertices: [{label: {column: kind, default: B}}]}]
        """,
        t="kind,n,s\nA,1,x\n,2,x\nC,3,x\n",
    )
    assert graph.vertices == [
        (["A"], {"n": 1, "s": "x"}),
        (["B"], {"s": "x", "n": "2"}),
        (["C"], {"s": "x", "n": 3.0}),
    ]


def test_an_undeclared_label_from_a_column_is_a_bad_row(folder):
    message = folder.refuse(
        """
        labels: {A: {key: id}}
        sources: [{file: t.csv, vertices: [{label: {column: kind}}]}]
        """,
        t="kind,id\nA,1\nQ,2\n,3\n",
    )
    says(
        message,
        't.csv:3: column "kind": the label "Q" is not under labels',
        't.csv:4: column "kind": the label is empty',
    )


def test_references_can_take_their_label_from_a_column(folder):
    graph = folder.build(
        """
        labels: {"*": {key: id}}
        sources:
          - file: e.csv
            edges:
              - {type: E, from: {label: {column: ka}, key: a}, to: {label: {column: kb}, key: b}}
          - {file: v.csv, vertices: [{label: {column: kind}}]}
        """,
        v="kind,id\nX,1\nY,1\n",
        e="ka,a,kb,b\nY,1,X,1\n",
    )
    assert graph.edges == [(1, "E", 0, {})]


def test_extra_labels_gather_from_every_mention(folder):
    graph = folder.build(
        table(vertices=[{"label": "T", "extra_labels": ["Z", {"column": "k"}]}]),
        t="id,k\n1,M;A\n1,B\n2,\n2,T\n",
    )
    assert [vertex.labels for vertex in graph.vertices] == [["T", "A", "B", "M", "Z"], ["T", "Z"]]


def test_mentions_merge_and_equal_values_do_not_conflict(folder):
    graph = folder.build(table(types={"n": "int"}), t="id,n,s\na,1,\na,01,x\na,,x\n")
    assert graph.rows == [{"id": "a", "n": 1, "s": "x"}]
    assert folder.summary["counts"]["vertices"]["merged"] == 2


def test_a_conflict_gives_both_places_and_values(folder):
    message = folder.refuse(
        table(file=["a.csv", "b.csv"]), a="id,name\nx,Ann\n", b="id,name\ny,\nx,Bo\n"
    )
    says(
        message,
        'b.csv:3: column "name"',
        'T with id "x"',
        '"Bo" here and "Ann" at a.csv:2',
        "on_conflict",
    )


def test_a_tolerated_conflict_drops_only_the_later_value(folder):
    graph = folder.build(table(), "--max-bad-rows", 1, t="id,a,b\nx,1,\nx,2,3\n")
    assert graph.rows == [{"id": "x", "a": "1", "b": "3"}]


@pytest.mark.parametrize("policy, kept", [("first", "1"), ("last", "4")])
def test_first_and_last_go_by_source_file_and_line(folder, policy, kept):
    graph = folder.build(
        f"""
        labels: {{T: {{key: id, on_conflict: {policy}}}}}
        sources:
          - {{file: z.csv, vertices: [{{label: T}}]}}
          - {{file: "p*.csv", vertices: [{{label: T}}]}}
        """,
        tuning=TINY,
        z="id,v\nx,1\n",
        p1="id,v\nx,2\n",
        p2="id,v\nx,3\nx,4\nx,\n",
    )
    assert graph.rows == [{"id": "x", "v": kept}]
    assert folder.summary["counts"]["vertices"]["overwritten"] == 3


def test_composite_keys_do_not_collide(folder):
    graph = folder.build(table(key=["a", "b"]), t="a,b\nab,c\na,bc\na,b\n")
    assert [(row["a"], row["b"]) for row in graph.rows] == [("a", "b"), ("a", "bc"), ("ab", "c")]


def test_a_partial_key_is_bad_unless_allowed(folder):
    mapping = table(key=["a", "b"])
    says(
        folder.refuse(mapping, t="a,b\nx,\n,x\n"),
        't.csv:2: column "b"',
        't.csv:3: column "a"',
        "partial_key",
    )
    mapping["labels"]["T"]["partial_key"] = True
    assert folder.build(mapping).rows == [{"b": "x"}, {"a": "x"}]


def test_an_absent_key_is_skipped_unless_values_would_be_lost(folder):
    mapping = """
        labels: {P: {key: id}}
        sources:
          - file: t.csv
            vertices:
              - {role: a, label: P}
              - {role: b, label: P, properties: {id: boss, name: boss_name}}
            edges: [{type: E, from: a, to: b}]
        """
    graph = folder.build(mapping, t='id,boss,boss_name\n1,,\n2,"",\n3,1,Ann\n')
    assert graph.links() == [("3", "E", "1")]
    assert (
        folder.summary["counts"]["vertices"]["skipped"]
        == folder.summary["counts"]["edges"]["skipped"]
        == 2
    )
    says(
        folder.refuse(mapping, t="id,boss,boss_name\n1,,Ann\n"),
        't.csv:2: column "boss"',
        "would be lost",
    )


def test_an_edge_file_needs_both_keys(folder):
    files = {"p": "id\n1\n", "e": "a,b\n1,\n"}
    says(folder.refuse(people(), **files), 'e.csv:2: column "b"', "empty", "missing: skip")
    assert folder.build(people(to=", missing: skip"), **files).edges == []


def test_missing_ends(folder):
    files = {"p": "id\n1\n", "e": "a,b\n1,1\n1,5\n1,5\n"}
    says(
        folder.refuse(people(), **files), 'e.csv:3: column "b": there is no P with id 5', "e.csv:4"
    )
    assert folder.build(people(to=", missing: skip"), **files).links() == [(1, "E", 1)]
    assert folder.summary["sources"][0]["skipped_edges"] == 2
    assert folder.build(people(to=", missing: create"), **files).links() == [
        (1, "E", 1),
        (1, "E", 5),
        (1, "E", 5),
    ]
    assert folder.summary["counts"]["vertices"]["created"] == 1


def test_unique_edges(folder):
    files = {"p": "id\n1\n2\n", "e": "a,b,k,v\n1,2,x,1\n2,1,x,2\n1,2,y,3\n1,2,x,4\n"}

    def values(edge_type):
        return [edge.properties["v"] for edge in folder.build(people(edge_type), **files).edges]

    assert values("{}") == ["1", "4", "3", "2"]
    assert values("{unique: true, on_conflict: first}") == ["1", "2"]
    assert values("{unique: [k], on_conflict: last}") == ["4", "3", "2"]
    says(
        folder.refuse(people("{unique: [k]}")), 'e.csv:5: column "v"', '"4" here and "1" at e.csv:2'
    )


def test_a_bad_row_contributes_nothing(folder):
    graph = folder.build(
        """
        labels: {P: {key: id}}
        edge_types: {"*": {types: {n: int}}}
        sources:
          - file: t.csv
            vertices: [{role: p, label: P, extra_labels: {column: label}}]
            edges:
              - type: {column: type}
                from: p
                to: {label: P, key: to, missing: create}
                properties: n
        """,
        "--max-bad-rows",
        "all",
        t="id,label,type,to,n\n1,A,X,2,5\n3,B,Y,4,five\n",
    )
    assert graph.links() == [("1", "X", "2")]
    assert folder.counts() == {"A": 1, "P": 2, "X": 1}


def test_globs_are_relative_to_the_mapping_and_in_byte_order(folder):
    for name in ["b", "a10", "a9", "B"]:
        folder.write(f"odd [dir]/parts/{name}.csv", f"n\n{name}\n")
    folder.write("odd [dir]/m.yaml", "sources: [{file: parts/*.csv, vertices: [{label: T}]}]")
    folder.run("build", "odd [dir]/m.yaml", "-o", "store.gk")
    assert [row["n"] for row in folder.graph().rows] == ["B", "a10", "a9", "b"]


def test_bind_replaces_a_source_s_files(folder):
    graph = folder.build(
        table(name="things"),
        "--bind",
        "things=a.csv",
        "--bind",
        "things=b*.csv",
        t="id\nt\n",
        a="id\na\n",
        b1="id\nb\n",
    )
    assert graph.rows == [{"id": "a"}, {"id": "b"}]
    says(folder.refuse(table(name="things"), "--bind", "thing=a.csv"), 'nearest is "things"')


def test_files_without_rows_give_an_empty_store(folder):
    assert folder.build(people(), p="id\n", e="a,b\n").vertices == []
    assert folder.counts() == {"P": 0, "E": 0}


def test_a_type_that_no_column_has_is_noted(folder):
    folder.build(table(types={"heigth": "int"}), t="id,height\n1,2\n")
    says(folder.summary["notes"][0], '"heigth"', 'nearest is "height"')


def test_anchors_and_merge_keys(folder):
    graph = folder.build(
        """
        labels: {A: &usual {key: id, types: {id: int}}, B: {<<: *usual, label: C}}
        sources: [{file: t.csv, vertices: [{label: A}, {label: B}]}]
        """,
        t="id\n1\n",
    )
    assert graph.vertices == [(["A"], {"id": 1}), (["C"], {"id": 1})]


SOURCE = "sources:\n  - file: t.csv\n    "


@pytest.mark.parametrize(
    "mapping, parts",
    [
        ("", ["empty"]),
        ("id,name\n1,a\n", ["not a mapping"]),
        ("lables: {}\nsources: []", ["mapping.yaml:1:1", '"lables"', 'nearest is "labels"']),
        (SOURCE + "vertexes: []", ["mapping.yaml:3:5", 'nearest is "vertices"']),
        (SOURCE + "file: u.csv", ["mapping.yaml:3", "twice"]),
        (SOURCE + "skip: 1", ['needs "vertices" or "edges"']),
        (SOURCE + "vertices: [{role: a}]", ['needs "label"']),
        (
            SOURCE + "vertices: [{label: T, properties: [nmae]}]",
            ["t.csv:1", 'no column "nmae"', "mapping.yaml:3", 'did you mean "name"'],
        ),
        (
            SOURCE + "vertices: [{label: T, properties: [name, {name: id}]}]",
            ['two columns give the property "name"'],
        ),
        (
            SOURCE
            + "vertices: [{label: T, role: self}]\n    edges: [{type: E, from: slef, to: self}]",
            ["mapping.yaml:4", 'nearest is "self"'],
        ),
        (
            SOURCE + "edges: [{type: E, from: {label: T, key: id}, to: {label: T, key: id}}]",
            ['"T" has no key'],
        ),
        (
            "labels: {T: {key: [a, b]}}\n"
            + SOURCE
            + "edges: [{type: E, from: {label: T, key: id}, to: {label: T}}]",
            ["2 parts"],
        ),
        (
            "labels: {Person: {key: id}}\n" + SOURCE + "vertices: [{label: person}]",
            ['"person" is not under labels, but "Person" is'],
        ),
        ("labels: {T: {types: {a: integer}}}\nsources: []", ['"integer" is not a type', "int"]),
        ("labels: {T: {types: {a: string[]}}}\nsources: []", ["mapping.yaml:1", '"string[]"']),
        ("labels: {T: {key: a, types: {a: 'int[]'}}}\nsources: []", ["list", "key"]),
        ("labels: {T: {on_conflict: lsat}}\nsources: []", ['nearest is "last"']),
        (
            "sources: [{file: none.csv, vertices: [{label: T}]}]",
            ["mapping.yaml:1", "none.csv", "No such file"],
        ),
        ("sources: [{file: 'x*.csv', vertices: [{label: T}]}]", ["no file matches x*.csv"]),
        ("sources: [{file: ., vertices: [{label: T}]}]", ["is a folder"]),
        ("sources: [{file: [t.csv, '*.csv'], vertices: [{label: T}]}]", ["listed twice"]),
        ("sources: " + "[" * 100_000, ["nested more than 64"]),
        (
            "a: &a [1,1,1,1,1,1,1,1,1]\n"
            + "".join(f"{b}: &{b} [{f'*{a},' * 20}]\n" for a, b in zip("abcdefg", "bcdefgh")),
            ["limit"],
        ),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_wrong_mapping_says_where_and_what_to_do(folder, mapping, parts):
    says(folder.refuse(mapping, t="id,name\n1,a\n"), *parts)
