"""The constraints of neo4j-admin's --schema."""
import pytest

from harness import parquet_bytes, says

NODES = ["--schema=s.cypher", "--nodes=P=n.csv"]
LABELLED = ["--schema=s.cypher", "--nodes=n.csv"]


def constrain(folder, *demands, pattern="(n:P)"):
    lines = [f"CREATE CONSTRAINT c{i} FOR {pattern} REQUIRE {x};\n" for i, x in enumerate(demands)]
    folder.write("s.cypher", "".join(lines))


def test_uniqueness_is_kept_in_the_store(folder):
    constrain(folder, "n.mail IS UNIQUE")
    says(folder.fail(*NODES, n="id:ID,mail\na,x\nb,x\n"), "n.csv:3", "n.csv:2", "mail")
    folder.load_both(*NODES, n="id:ID,mail\na,x\nb,\nc,\n")
    [constraint] = folder.info()["constraints"]
    assert constraint == {"label": "P", "unique": ["mail"], "covers_key_space": False}
    assert "warning" not in folder.stderr
    text = ":ACTION,id:ID,mail\nU,b,x\n"
    says(folder.fail("--base=store.gk", "--nodes=c.csv", c=text), "c.csv:2", "mail")


def test_uniqueness_holds_for_a_label_from_a_column_across_id_spaces(folder):
    constrain(folder, "n.id IS UNIQUE")
    flags = [*LABELLED, "--nodes=m.csv"]
    folder.write("n.csv", "id:ID(A),:LABEL\n1,P\n")
    assert len(folder.load_both(*flags, m="id:ID(B),:LABEL\n1,Q\n").rows) == 2
    says(folder.fail(*flags, m="id:ID(B),:LABEL\n1,Q;P\n"), "m.csv:2")


def test_a_new_constraint_holds_for_nodes_of_the_base_that_no_file_names(folder):
    folder.load("--nodes=P=n.csv", n="id:ID(P),mail\na,x\nb,x\n")
    constrain(folder, "n.mail IS UNIQUE")
    flags = ["--base=store.gk", "--schema=s.cypher", "--nodes=Q=q.csv"]
    says(folder.fail(*flags, q="id:ID(Q)\n1\n"), "mail")


@pytest.mark.parametrize(
    "demand, text, other, indexes",
    [
        ("n.id IS NODE KEY", "id:ID(P),:LABEL\na,P\n", "code:ID(Q),:LABEL\na,Q\n", []),
        ("(n.b, n.a) IS UNIQUE", "a:ID(P),b:ID(P),:LABEL\n1,1,P\n", ":ID\na\n", []),
        ("n.id IS KEY", "id:ID,:LABEL\na,P\n", "code:ID,:LABEL\nb,Q\n", [["id"]]),
    ],
)
def test_a_constraint_on_the_ids_needs_no_check(folder, demand, text, other, indexes):
    constrain(folder, demand)
    folder.load_both(*LABELLED, "--nodes=m.csv", n=text, m=other)
    assert "constraints" not in folder.info() and "warning" not in folder.stderr
    assert [index["properties"] for index in folder.info()["indexes"]] == indexes


@pytest.mark.parametrize(
    "header, row, flags, good",
    [
        ("v", "P,x", [], True),
        ("v", "Q;PP,", [], True),
        ("v", 'P,""', [], True),
        ("v", "Q; P,", [], False),
        ("v", "P", [], False),
        ("w", "P,x", [], False),
        ("v", 'P,""', ["--ignore-empty-strings"], False),
        ("v", "P,  ", ["--trim-strings"], False),
        ("v", r"P,\N", [r"--null-marker=\N"], False),
        ("v:int", 'P,""', [], False),
        ("v:int", "P, ", [], False),
        ("v:int[]", 'P,""', [], False),
        ("v:int[]", 'P,""', ["--keep-empty-arrays"], True),
    ],
)
def test_existence(folder, header, row, flags, good):
    constrain(folder, "n.v IS NOT NULL")
    folder.write("n.csv", f":ID,:LABEL,{header}\na,{row}\n")
    if good:
        ((labels, properties),) = folder.load_both(*LABELLED, *flags).vertices
        assert "v" in properties or "P" not in labels
    else:
        says(folder.fail(*LABELLED, *flags), "n.csv:2", 'c0 at s.cypher:1 requires "v" of every P')


def test_a_key_is_required_and_unique(folder):
    constrain(folder, "(n.a, n.b) IS NODE KEY")
    text = ":ID,a,b\n1,x,y\n2,x,z\n3,x,\n4,x,y\n"
    assert len(folder.load(*NODES, "--max-bad-rows=2", n=text).rows) == 2
    says(folder.stderr, "n.csv:4", 'requires "b"', "n.csv:5")


def test_an_update_may_leave_a_required_value_but_not_remove_it(folder):
    constrain(folder, "n.v IS NOT NULL")
    folder.write("n.csv", "id:ID,v\na,1\nb,2\nc,3\nd,4\n")
    folder.run("build", *NODES, "-o", "base.gk")
    header = ":ACTION,id:ID,v,:-PROPERTY,v:-PROPERTY,:-LABEL\n"
    flags = ["--base=base.gk", *LABELLED]
    graph = folder.load_both(*flags, n=header + "U,a,,w,,\nU,b,5,v,,\nU,c,,v,,P\nD,d,,v,,\n")
    assert graph.rows == [{"id": "a", "v": "1"}, {"id": "b", "v": "5"}, {"id": "c"}]
    assert "warning" not in folder.stderr
    for row in ["U,a,,w;v,,", "U,a,,,x,"]:
        says(folder.fail(*flags, n=f"{header}{row}\n"), "n.csv:2", "c0", "cannot be removed")
    says(folder.fail("--base=base.gk", *NODES, n=header + "C,e,,,,\n"), "n.csv:2", "fill it in")


def test_what_depends_on_the_base_is_said_to_be_unchecked(folder):
    folder.load("--nodes=n.csv", n="id:ID,:LABEL,v\na,P,\nb,Q,\n")
    constrain(folder, "n.v IS NOT NULL")
    folder.load("--base=store.gk", *LABELLED, n=":ACTION,id:ID,:+LABEL\nU,b,P\n")
    says(folder.stderr, "s.cypher:1", "not in the base", "has that already is not checked")


def test_existence_in_parquet(folder):
    constrain(folder, "n.v IS NOT NULL", "n.`s.x` IS NOT NULL")
    data = {
        ":ID": list("abcd"),
        ":LABEL": [["P"], ["Q", "P"], None, ["P"]],
        "v": [1, None, None, 2],
        "s": [{"x": 1}, {"x": 1}, None, {"x": None}],
    }
    folder.write("n.parquet", parquet_bytes(data))
    graph = folder.load("--schema=s.cypher", "--nodes=n.parquet", "--max-bad-rows=2")
    assert graph.rows == [{"v": 1, "s.x": 1}, {}]


def test_relationships_must_have_a_property_but_need_not_be_unique(folder):
    constrain(folder, "r.w IS RELATIONSHIP KEY", pattern="()-[r:R]-()")
    flags = [*LABELLED, "--relationships=R=r.csv"]
    header = ":START_ID,:END_ID,:TYPE,w,:ACTION,:-PROPERTY\n"
    graph = folder.load_both(*flags, n=":ID\na\n", r=header + "a,a,,1\na,a,S,\na,a,R,,U\n")
    assert [(edge.type, edge.properties) for edge in graph.edges] == [("R", {"w": "1"}), ("S", {})]
    says(folder.stderr, "s.cypher:1: the uniqueness of relationships is not checked")
    for row in ["a,a,,", "a,a,R,", "a,a,R,,U,w"]:
        says(folder.fail(*flags, r=f"{header}{row}\n"), "r.csv:2", 'requires "w" of every R')


@pytest.mark.parametrize("demand", ["n.v IS :: INTEGER", "n.v :: LIST<STRING NOT NULL>"])
def test_a_type_constraint_is_said_to_be_unchecked(folder, demand):
    constrain(folder, demand)
    assert folder.load(*NODES, n=":ID,v\na,\n").rows == [{}]
    says(folder.stderr, "s.cypher:1: this constraint is not checked")


def test_the_syntax_of_neo4j_4(folder):
    folder.write("s.cypher", "CREATE CONSTRAINT ON (n:P) ASSERT exists(n.v)")
    says(folder.fail(*NODES, n=":ID,v\na,\n"), 'the constraint at s.cypher:1 requires "v"')
