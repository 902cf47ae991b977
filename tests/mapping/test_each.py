"""`each` repeats only what is about its elements."""
import pytest

from harness import says

POSTS = "id,author,tags,places\n1,ann,a|b|c,x|y\n2,bo,a,\n3,bo,,x\n"


def posts(vertices=(), edges=(), **source):
    return {
        "labels": {name: {"key": name.lower()} for name in ["Id", "Author", "Tag", "Place"]},
        "sources": {
            "file": "t.csv",
            "each": {"tag": "split(tags, '|')", "place": "split(places, '|')"},
            "vertices": [
                {"role": name.lower(), "label": name, "properties": []}
                for name in ["Id", "Author", "Tag", "Place"]
            ]
            + list(vertices),
            "edges": list(edges),
            **source,
        },
    }


@pytest.mark.parametrize(
    "edge, count",
    [
        ({"from": "author", "to": "id"}, 3),
        ({"from": {"label": "Author"}, "to": {"label": "Id"}}, 3),
        ({"from": "id", "to": "tag"}, 4),
        ({"from": "id", "to": "place"}, 3),
        ({"from": "tag", "to": "place"}, 6),
        ({"from": "author", "to": "id", "properties": "tag"}, 4),
        ({"from": "author", "to": "id", "when": "tag IS NOT NULL"}, 4),
    ],
)
def test_an_edge_is_made_once_for_the_elements_that_it_uses(folder, edge, count):
    folder.build(posts(edges=[{"type": "E", **edge}]), t=POSTS)
    assert folder.counts() == {"Id": 3, "Author": 2, "Tag": 3, "Place": 2, "E": count}


def test_a_vertex_without_a_key_is_made_once_and_has_all_its_edges(folder):
    note = {"role": "note", "label": "Note", "properties": {"post": "id"}}
    graph = folder.build(posts([note], [{"type": "E", "from": "note", "to": "tag"}]), t=POSTS)
    pairs = [(graph.rows[edge.start]["post"], graph.rows[edge.end]["tag"]) for edge in graph.edges]
    assert pairs == [("1", "a"), ("1", "b"), ("1", "c"), ("2", "a")]
    assert folder.counts()["Note"] == 3


def test_it_is_made_for_the_first_element_that_passes_the_filter(folder):
    edge = {"type": "E", "from": "author", "to": "id"}
    graph = folder.build(posts(edges=[edge], where="tag = 'c' OR tag = 'b'"), t=POSTS)
    assert len(graph.edges) == 2  # post 3 has no tag to test


def test_equal_elements_each_count(folder):
    folder.build(posts(edges=[{"type": "E", "from": "id", "to": "tag"}]), t=POSTS + "4,cy,a|a,\n")
    assert folder.counts()["E"] == 6


def test_a_row_is_no_duplicate_of_itself_and_is_warned_of_once(folder):
    mapping = posts(warn={"by Ann": "author = 'ann'"})
    mapping["labels"]["Id"]["on_conflict"] = "reject"
    folder.build(mapping, t=POSTS)
    says(folder.stderr, "1 row by Ann")
