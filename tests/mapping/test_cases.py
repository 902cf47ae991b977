"""The worked examples in testdata/ give the results that are written in them."""
from harness import ROOT


def build_case(folder, mapping):
    folder.run("build", ROOT / "testdata" / mapping, "-o", "store.gk")
    folder.run("verify", "store.gk")
    return folder.graph()


def test_family_has_three_people_in_each_row(folder):
    graph = build_case(folder, "cases/family/mapping.yaml")
    assert folder.counts() == {"person": 5, "child_of": 3, "parent_of": 3}
    assert graph.rows == [
        {"id": 1, "name": "Alice", "age": 88},
        {"id": 2, "name": "Bob", "age": 61},
        {"id": 3, "name": "Carol", "age": 34},
        {"id": 4},
        {"id": 5},
    ]
    assert graph.links() == [
        (1, "child_of", 4),
        (1, "parent_of", 2),
        (2, "child_of", 1),
        (2, "parent_of", 3),
        (3, "child_of", 2),
        (3, "parent_of", 5),
    ]


def test_articles_have_no_key_and_authors_do(folder):
    graph = build_case(folder, "cases/articles/mapping.yaml")
    assert folder.counts() == {"Article": 4, "Author": 3, "WROTE": 4}
    assert [row["name"] for row in graph.rows[4:]] == ["Mark", "Max", "Michael"]
    assert [(graph.rows[e.start]["name"], graph.rows[e.end]["date"]) for e in graph.edges] == [
        ("Mark", "2013-05-21"),
        ("Max", "2012-01-01"),
        ("Max", "2015-06-30"),
        ("Michael", "2014-02-03"),
    ]


def test_tree_takes_labels_and_types_from_the_row(folder):
    graph = build_case(folder, "cases/tree/mapping.yaml")
    assert folder.counts() == {
        "Unit": 4,
        "Company": 1,
        "Division": 1,
        "Team": 2,
        "PART_OF": 2,
        "REPORTS_TO": 1,
    }
    assert graph.links() == [(2, "PART_OF", 1), (3, "PART_OF", 2), (4, "REPORTS_TO", 1)]


def test_table(folder):
    graph = build_case(folder, "cases/tables/table1.yaml")
    assert graph.rows == [{"a": n, "b": n} for n in (1, 2, 3)]


def test_demo(folder):
    build_case(folder, "demo/mapping.yaml")
    assert folder.counts() == {
        "Ferry": 2,
        "Island": 3,
        "Launch": 1,
        "Port": 5,
        "Ship": 3,
        "BASED_AT": 3,
        "ON": 5,
        "SAILS_TO": 6,
    }
