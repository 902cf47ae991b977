"""`each` repeats only what is about its elements."""
import json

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


def numbered(**source):
    """A post for each row, with an edge to each number from 1 to its `count`."""
    return {
        "labels": {"Post": {"key": "id"}, "Number": {"key": "n", "types": {"n": "int"}}},
        "sources": [
            {
                "file": "t.csv",
                "each": {"n": "range(1, toInteger(count))"},
                "vertices": [{"role": "post", "label": "Post"}, {"role": "n", "label": "Number"}],
                "edges": {"type": "HAS", "from": "post", "to": "n"},
                **source,
            }
        ],
    }


def test_a_row_may_make_more_rows_than_a_batch_holds(folder):
    counts = {"a": 3, "b": 5000, "c": 0, "d": 1023, "e": 1024, "f": 1025}
    rows = "id,count\n" + "".join(f"{name},{count}\n" for name, count in counts.items())
    graph = folder.build(numbered(), t=rows)
    links = [(graph.rows[edge.start]["id"], graph.rows[edge.end]["n"]) for edge in graph.edges]
    assert links == [(name, n + 1) for name, count in counts.items() for n in range(count)]
    assert graph.rows[5000:] == [{"id": name, "count": str(n)} for name, n in counts.items()]
    assert folder.summary["counts"]["vertices"]["merged"] == sum(counts.values()) - 5000


@pytest.mark.parametrize("fault", [{"reject": {"far": "n > 4000"}}, {"where": "1/(n-4001) < 9"}])
def test_a_fault_in_a_later_batch_leaves_out_the_whole_row_and_no_other(folder, fault):
    mapping = numbered(**fault)
    mapping["sources"].append({"file": "u.csv", "vertices": {"label": "Post"}})
    graph = folder.build(
        mapping, "--max-bad-rows=1", "--threads=1", t="id,count\na,2\nb,5000\n", u="id\nc\n"
    )
    assert graph.rows == [{"n": 1}, {"n": 2}, {"id": "a", "count": "2"}, {"id": "c"}]
    assert len(graph.edges) == 2
    says(folder.stderr, "t.csv:3")


@pytest.mark.parametrize("on_edges", [[], ["text"]])
def test_a_long_value_is_not_held_once_for_each_element(folder, on_edges):
    text = "word " * 4000
    mapping = numbered(edges={"type": "HAS", "from": "post", "to": "n", "properties": on_edges})
    mapping["sources"][0]["vertices"][0]["properties"] = ["text"]
    folder.prepare(mapping, {"t": f"id,count,text\na,900,{text}\n"})
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--memory=8M")
    assert folder.query("MATCH (p)-[e]->() RETURN p.text, e.text, count(*)") == [
        [text, text if on_edges else None, 900]
    ]


def test_a_member_s_fault_keeps_its_words(folder):
    mapping = numbered()
    mapping["sources"][0]["vertices"][0].update(properties=["a", "count"], properties_from="more")
    more = '"{""a"": ""y"", ""z"": true}"'
    rows = "".join(f"{n},{'0' * n}1,x,{more}\n" for n in range(32))
    folder.build(mapping, "--max-bad-rows=all", "--rejects=rejects", t="id,count,a,more\n" + rows)
    assert [json.loads(line)["reason"] for line in folder.read("rejects").splitlines()] == [
        'the member "a" differs from the key or column of that name; give that another name'
    ] * 32
