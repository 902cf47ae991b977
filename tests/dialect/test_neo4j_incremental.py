"""The files and flags of neo4j-admin's incremental import, on a base."""
import pytest

from harness import TINY, parquet_bytes, says

BASE = "--base=base.gk"
NODES = [BASE, "--nodes=Person=c.csv"]
EDGES = [BASE, "--relationships=e.csv"]
PEOPLE = "id:ID,name,age:int\na,Ada,30\nb,Bo,40\nc,Cy,50\n"
KNOWS = ":START_ID,:END_ID,:TYPE,since:int,w\na,b,K,1,x\na,b,K,2,y\nb,c,K,3,z\nc,a,L,,\n"
ADA, BO, CY = (
    {"id": name[0].lower(), "name": name, "age": age}
    for name, age in [("Ada", 30), ("Bo", 40), ("Cy", 50)]
)


def make_base(folder, *arguments, **files):
    folder.write_all(files)
    folder.run("build", *arguments, "-o", "base.gk", "--force")


@pytest.fixture
def based(folder):
    make_base(folder, "--nodes=Person=p.csv", "--relationships=k.csv", p=PEOPLE, k=KNOWS)
    return folder


@pytest.fixture
def mapped(folder):
    """A base from a mapping, whose key spaces are not named after their labels."""
    mapping = """
        labels:
          people: {key: id, label: Person, types: {id: int}}
          films: {key: id, label: Film}
        edge_types: {SAW: {unique: true}}
        sources:
          - file: p.csv
            vertices:
              - {role: p, label: people, properties: [id, name]}
              - {role: f, label: films, properties: {id: film}}
            edges: {type: SAW, from: p, to: f}
        """
    folder.prepare(mapping, {"p": "id,name,film\n1,Ada,1\n2,Bo,2\n"})
    make_base(folder, "mapping.yaml")
    return folder


def edges(graph):
    return [(*link, edge.properties) for link, edge in zip(graph.links(), graph.edges)]


def changes(folder, kind):
    counts = folder.summary["counts"][kind]
    return [counts[name] for name in ("inserted", "updated", "deleted", "not_found")]


def test_actions_in_any_spelling_give_the_digest_of_a_fresh_build(based):
    rows = "delete,a,,\n u ,b,,41\nC,d,Di,\n,e,Ed,\nCreate,f,,\nD,x,,\nUPDATE,y,Yo,\n"
    graph = based.load_both(*NODES, c=":ACTION,id:ID,name,age:int\n" + rows)
    assert graph.rows[:3] == [{**BO, "age": 41}, CY, {"id": "d", "name": "Di"}]
    assert changes(based, "vertices") == [3, 1, 1, 2]
    digest = based.info()["digest"]
    based.load(
        "--nodes=Person=p.csv",
        "--relationships=k.csv",
        p="id:ID,name,age:int\nb,Bo,41\nc,Cy,50\nd,Di,\ne,Ed,\nf,,\n",
        k=":START_ID,:END_ID,:TYPE,since:int,w\nb,c,K,3,z\n",
    )
    assert based.info()["digest"] == digest


def test_a_quoted_empty_field_is_a_value_with_a_warning(based):
    based.write("c.csv", ':ACTION,id:ID,name,age:int\n"U","a","",""\nU,b,,\n')
    assert based.load_both(*NODES).rows[0] == {**ADA, "name": ""}
    says(based.stderr, "1 row", "--ignore-empty-strings")
    assert based.load_both(*NODES, "--ignore-empty-strings").rows[0] == ADA


def test_an_unknown_action_is_a_bad_row(based):
    says(based.fail(*NODES, c="id:ID,:ACTION\na,D\nb,MERGE\n"), "c.csv:3", "the :ACTION is unknown")
    assert based.load(*NODES, "--max-bad-rows=1").rows == [BO, CY]


def test_a_delete_without_an_id_is_a_bad_row_that_names_no_setting_of_a_mapping(based):
    says(based.fail(*NODES, c="id:ID,:ACTION\n,D\n"), "c.csv:2", "fill it in, or remove the row")


@pytest.mark.parametrize("tuning", [None, TINY])
def test_rows_for_one_node_apply_in_order_and_can_be_applied_twice(based, tuning):
    rows = "C,n,One,1,\nU,n,Two,,age\nD,n,,,\nC,n,,3,\nU,n,,4,\nC,m,M,1,\nU,m,N,,age\nU,a,A,,\n"
    based.write("c.csv", ":ACTION,id:ID,name,age:int,:-PROPERTY\n" + rows + "U,a,B,,\n")
    expected = [{**ADA, "name": "B"}, BO, CY, {"id": "m", "name": "N"}, {"id": "n", "age": 4}]
    assert based.load(*NODES, tuning=tuning).rows == expected
    assert based.load("--base=store.gk", NODES[1], tuning=tuning).rows == expected


def test_creating_a_node_twice_is_a_duplicate_but_one_of_the_base_is_updated(based):
    based.write("c.csv", ":ACTION,id:ID,name\nC,n,One\nC,n,Two\nC,a,Al\n")
    says(based.fail(*NODES), "c.csv:3", "--skip-duplicate-nodes")
    rows = based.load_both(*NODES, "--skip-duplicate-nodes").rows
    assert rows == [{**ADA, "name": "Al"}, BO, CY, {"id": "n", "name": "One"}]
    says(based.stderr, "a row for a node of the base updates it")


def test_labels_are_added_and_removed_even_that_of_the_key_space_and_the_flag(based):
    text = "id:ID,:+LABEL,:-LABEL,:LABEL\na,X;Y,Person,Z\nb,,Q; Person,\nd,,Q,\n"
    graph = based.load_both(*NODES, c=text)
    assert [v.labels for v in graph.vertices] == [["X", "Y", "Z"], [], ["Person"], ["Person"]]
    assert graph.rows[:3] == [ADA, BO, CY]


def test_properties_are_removed_by_list_and_by_column(based):
    text = ":ACTION,id:ID,:-PROPERTY,age:-PROPERTY,age:int\nU,a,name|age|x,,\nU,b,,false,\nU,c,,,\n"
    assert based.load_both(*NODES, "--array-delimiter=|", c=text).rows == [
        {"id": "a"},
        {"id": "b", "name": "Bo"},
        CY,
    ]
    says(based.stderr, "1 row", "only an empty field keeps it")
    says(based.fail(*NODES, c=":ACTION,id:ID,:-PROPERTY\nU,a,id\n"), "c.csv:2", "cannot be removed")


@pytest.mark.parametrize(
    "cell", [":ID", "id:ID", ":ID(Person)", "id:ID(G){label:Person}", "id:ID(label:Person)"]
)
def test_a_file_of_only_ids_and_actions(based, cell):
    graph = based.load_both(BASE, "--nodes=c.csv", c=f"{cell},:ACTION\nb,D\n")
    assert graph.vertices == [(["Person"], ADA), (["Person"], CY)]
    assert graph.links() == [("c", "L", "a")]
    assert "warning" not in based.stderr


@pytest.mark.parametrize(
    "flag, cell",
    [("", "id:ID{label:Person}"), ("", ":ID(G){label:Person}"), ("Person=", "id:ID")],
)
def test_a_label_finds_a_key_space_of_another_name(mapped, flag, cell):
    mapped.write("c.csv", f":ACTION,{cell},name\nU,2,Bob\nD,1,\n")
    graph = mapped.load_both(BASE, f"--nodes={flag}c.csv")
    assert graph.vertices == [
        (["Film"], {"id": "1"}),
        (["Film"], {"id": "2"}),
        (["Person"], {"id": 2, "name": "Bob"}),
    ]


def test_ends_follow_their_id_spaces_into_the_base(mapped):
    flags = [BASE, "--nodes=Person=c.csv", "--nodes=f.csv", "--relationships=SAW=e.csv"]
    graph = mapped.load_both(
        *flags,
        c="id:ID(P){label:Person}\n3\n",
        f="id:ID(F){label:Film}\n",
        e=":ACTION,:START_ID(P),:END_ID(F),stars\nC,3,1,\nD,1,1,\nU,2,2,5\n",
    )
    assert edges(graph) == [(2, "SAW", "2", {"stars": "5"}), (3, "SAW", "1", {})]
    text = ":ACTION,:START_ID{label:Person},:END_ID{label:Film},:TYPE\nD,1,1,SAW\n"
    assert mapped.load_both(*EDGES, e=text).links() == [(2, "SAW", "2")]
    message = mapped.fail(
        *flags,
        c="id:ID{label:Person}\n",
        f="id:ID{label:Film}\n",
        e=":ACTION,:START_ID,:END_ID\nD,1,1\n",
    )
    says(message, "e.csv:1", "c.csv or of f.csv")


@pytest.mark.parametrize(
    "header, words",
    [
        (":ID", "films or to its people"),
        ("name:ID{label:Person}", 'finds the nodes of "people" by id, and not by "name"'),
    ],
)
def test_ids_that_cannot_find_their_nodes_are_refused(mapped, header, words):
    says(mapped.fail(BASE, "--nodes=c.csv", c=f"{header},:ACTION\n1,D\n"), "c.csv:1", words)


def test_a_new_key_space_or_a_missing_label_is_pointed_out(mapped):
    mapped.load(BASE, "--nodes=c.csv", c="id:ID{label:Persn},:ACTION\n1,D\n")
    says(mapped.stderr, "these ids update nothing")
    flags = [BASE, "--nodes=c.csv"]
    assert len(mapped.load(*flags, c="id:ID(G){label:Person}\n1\n").rows) == 5
    says(mapped.stderr, "add --incremental")
    assert len(mapped.load_both(*flags, "--incremental").rows) == 4
    says(mapped.stderr, "without the label Person")


def test_a_base_whose_files_named_their_ids_differently(folder):
    flags = ["--nodes=Person=p.csv", "--nodes=Film=f.csv"]
    make_base(folder, *flags, p="pid:ID,mail\np1,a\np2,b\n", f="fid:ID\nf1\n")
    graph = folder.load_both(*NODES, c=":ACTION,pid:ID{label:Person}\nD,p1\nC,p3\n")
    assert graph.rows == [{"fid": "f1"}, {"pid": "p2", "mail": "b"}, {"pid": "p3"}]
    says(folder.fail(*NODES, c=":ACTION,mail:ID{label:Person}\nD,a\n"), 'and not by "mail"')


def test_composite_ids(folder):
    make_base(folder, "--nodes=Person=p.csv", p="a:ID,b:ID\n1,1\n1,2\n")
    assert folder.load_both(*NODES, c=":ID,:ID,:ACTION\n1,1,D\n").rows == [{"a": "1", "b": "2"}]


def test_relationships_are_found_by_their_identifiers(based):
    rows = "U,a,b,K,1,new,\nD,a,b,K,2,,\nU,b,c,K,3,,w\nD,c,a,L,,,\nC,c,b,M,4,,\nU,c,b,M,4,v,\n"
    missing = "D,a,b,K,9,,\nU,a,c,K,1,,\nD,a,x,K,1,,\nU,x,a,N,1,,\n"
    header = ":ACTION,:START_ID,:END_ID,:TYPE,since:int{identifier:true},w,:-PROPERTY\n"
    for flags in [[], ["--create-missing-nodes"]]:
        graph = based.load_both(*EDGES, *flags, e=header + rows + missing)
        assert edges(graph) == [
            ("a", "K", "b", {"since": 1, "w": "new"}),
            ("b", "K", "c", {"since": 3}),
            ("c", "M", "b", {"since": 4, "w": "v"}),
        ]
        assert graph.rows == [ADA, BO, CY] and changes(based, "edges") == [1, 2, 2, 4]
    says(based.fail(*EDGES, e=header + "C,a,b,K,1,,w\n"), "e.csv:2", "no property to remove")


def test_a_file_without_actions_adds_relationships_beside_one_with_them(based):
    flags = [*EDGES, "--relationships=K=g.csv"]
    based.write("g.csv", ":ACTION,:START_ID,:END_ID,since{identifier:true}\nD,a,b,1\nD,a,b,2\n")
    graph = based.load_both(*flags, e=":START_ID,:END_ID,:TYPE\na,b,K\na,b,k\n")
    assert edges(graph)[:2] == [("a", "K", "b", {}), ("a", "k", "b", {})]
    based.load("--base=store.gk", *flags[1:])
    assert changes(based, "edges") == [2, 0, 0, 2]
    says(based.stderr, "warning")


@pytest.mark.parametrize("action, after", [("U", ["n", "n", "z"]), ("D", ["z"])])
def test_a_row_that_matches_several_relationships(based, action, after):
    flags = [BASE, "--relationships=K=e.csv"]

    def values(*more):
        return [e.properties["w"] for e in based.load_both(*flags, *more).edges if e.type == "K"]

    based.write("e.csv", f":ACTION,:START_ID,:END_ID,w\n{action},a,b,n\n")
    assert values() == ["x", "y", "z"]
    says(based.stderr, "e.csv:2", "2 K edges match", "--update-all-matching-relationships")
    says(based.fail(*flags, "--bad-tolerance=0"), "e.csv:2")
    assert values("--update-all-matching-relationships") == after


def test_identifiers_must_agree_with_other_files_and_with_the_base(mapped):
    header = ":ACTION,:START_ID(people),:END_ID(films),:TYPE"
    mapped.write("e.csv", header + ",n{identifier:true}\nD,1,1,SAW,5\n")
    says(mapped.fail(*EDGES), "e.csv:2", "the base tells each SAW apart by its ends")
    says(mapped.fail(*EDGES, "--relationships=g.csv", g=header + "\n"), "g.csv:1", "of e.csv")


def test_nodes_come_before_relationships_whatever_the_order_of_the_flags(based):
    based.write("c.csv", ":ACTION,id:ID\nD,a\nC,a\nD,c\n")
    graph = based.load_both(*EDGES, NODES[1], e=":START_ID,:END_ID,:TYPE\nb,a,N\n")
    assert graph.links() == [("b", "N", "a")]
    says(based.fail(*EDGES, NODES[1], e=":START_ID,:END_ID,:TYPE\nb,c,N\n"), "e.csv:2")


def test_changes_without_a_base_apply_to_earlier_rows(folder):
    graph = folder.load_both(
        "--nodes=P=c.csv",
        "--relationships=R=e.csv",
        c=":ACTION,id:ID,v,:-LABEL\nC,a,1,\nC,b,1,\nU,a,2,P\nD,b,,\nU,c,1,\n",
        e=":ACTION,:START_ID,:END_ID,w\nC,a,a,1\nU,a,a,2\n",
    )
    assert graph.vertices == [([], {"id": "a", "v": "2"})]
    assert edges(graph) == [("a", "R", "a", {"w": "2"})]
    says(folder.stderr, "there is no --base")


def test_a_pasted_command(based):
    based.write("c.csv", "id:ID,:ACTION\na,D\n")
    words = ["database", "import", "incremental", "--force", "--stage=all", NODES[1], "neo4j"]
    assert based.load(*words, BASE).rows == [BO, CY]
    says(based.fail(*words, code=None), "needs the store that it changes", "--base")
    says(based.fail(*NODES, "--stage=prepare", code=None), "--stage=prepare is not supported")
    assert based.load("database", "import", "full", "--nodes=p.csv", "neo4j").rows == [ADA, BO, CY]


def test_parquet(based):
    nodes = {
        ":ACTION": ["u", "D", None, "U"],
        "id:ID{label:Person}": ["a", "c", "d", "b"],
        ":+LABEL": [["X"], None, [], None],
        ":-LABEL": [["Person"], None, [], None],
        ":-PROPERTY": ["name", None, "", None],
        "age:-PROPERTY": [None, None, None, True],
    }
    based.write("c.parquet", parquet_bytes(nodes))
    based.write("e.parquet", parquet_bytes({"op": ["D"], "s": ["a"], "e": ["b"], "n": [1]}))
    based.write("h.csv", ":ACTION,:START_ID,:END_ID,since{identifier:true}\n")
    graph = based.load_both(BASE, "--nodes=Person=c.parquet", "--relationships=K=h.csv,e.parquet")
    assert graph.vertices == [
        (["X"], {"id": "a", "age": 30}),
        (["Person"], {"id": "b", "name": "Bo"}),
        (["Person"], {"id": "d"}),
    ]
    assert edges(graph) == [("a", "K", "b", {"since": 2, "w": "y"})]
