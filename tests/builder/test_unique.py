"""Properties whose values no two vertices may share."""
import pytest

from harness import TINY, says, table

CHANGES = """
    sources:
      file: c.csv
      ignore: [op]
      vertices: {label: T, delete: "op = 'D'", absent: clear}
"""


def unique(*items, **source):
    mapping = table(**source)
    mapping["labels"]["T"]["unique"] = list(items)
    return mapping


@pytest.fixture
def based(folder):
    folder.build(unique("mail"), t="id,mail\n1,a\n2,b\n3,\n4,\n")
    folder.shell("mv store.gk base.gk")
    return folder


@pytest.mark.parametrize("tuning", [None, TINY])
def test_a_repeat_is_a_bad_row_with_both_places(folder, tuning):
    rows = "id,mail\n" + "".join(f"{n},m{n}\n" for n in range(300)) + "7,m7\nx,m5\n"
    said = folder.refuse(unique("mail"), t=rows, tuning=tuning)
    says(said, 't.csv:303: column "mail"', '"m5"', "t.csv:7", "1 bad row")


def test_a_combination_counts_only_where_it_is_whole(folder):
    rows = "id,a,b\n1,x,y\n2,x,z\n3,x,\n4,x,\n"
    folder.build(unique(["a", "b"]), t=rows)
    assert folder.info()["indexes"] == [{"key_space": "T", "properties": ["a", "b"], "count": 4}]
    says(folder.refuse(unique(["a", "b"]), t=rows + "5,x,z\n"), "t.csv:6", "t.csv:3")


def test_the_constraint_holds_in_later_builds(based):
    says(based.refuse(CHANGES, "--base=base.gk", c="op,id,mail\nU,3,a\n"), "c.csv:2", "base.gk")
    says(based.run("info", "base.gk").stdout, "\nunique\n  T (mail)\n")


def test_values_may_be_swapped_and_taken_over(based):
    graph = based.build(CHANGES, "--base=base.gk", c="op,id,mail\nU,3,a\nU,1,b\nD,2,\n")
    assert graph.rows == [{"id": "1", "mail": "b"}, {"id": "3", "mail": "a"}, {"id": "4"}]


def test_a_tolerated_repeat_leaves_its_vertex_as_it_was(based):
    rows = "op,id,mail\nU,2,a\nI,5,b\nI,6,c\n"
    graph = based.build(CHANGES, "--base=base.gk", "--max-bad-rows=2", c=rows)
    assert [row.get("mail") for row in graph.rows] == ["a", "b", None, None, "c"]
    assert based.summary["rows"]["bad"] == 2


def test_bases_that_break_it_are_refused(based):
    based.build(table(), t="id,mail\n8,a\n")
    says(based.fail("--base=base.gk", "--base=store.gk"), '"a"', "base.gk", "store.gk")


def test_a_constraint_on_a_label_spares_the_other_vertices(folder):
    vertex = {"label": "T", "extra_labels": {"column": "is"}}
    mapping = unique({"label": "Staff", "properties": ["badge"]}, vertices=[vertex])
    rows = "id,is,badge\n1,Staff,7\n2,,7\n"
    assert len(folder.build(mapping, t=rows).rows) == 2
    says(folder.refuse(mapping, t=rows + "3,Staff,7\n"), "t.csv:4", "t.csv:2")


def test_an_export_to_parquet_keeps_it(folder):
    mapping = unique("mail", {"label": "T", "properties": ["a", "b"]})
    folder.build(mapping, t="id,mail,a,b\n1,m,x,y\n")
    folder.run("export", "store.gk", "--format=parquet", "-o", "out")
    folder.run("build", "out/mapping.yaml", "-o", "back.gk")
    assert len(folder.info()["constraints"]) == 2
    assert folder.info("back.gk")["constraints"] == folder.info()["constraints"]


def test_a_flag_is_no_property(folder):
    says(folder.refuse(unique(True), t="id\n1\n"), "unique: [email]")
