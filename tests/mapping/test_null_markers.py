"""Null markers and the spaces around them."""
import pytest

from harness import says, table


def test_the_marker_that_a_message_advises_works(folder):
    rows = "id,n\n1,3\n2,NA \n"
    says(folder.refuse(table(types={"n": "int"}), t=rows), "set nulls: ['NA ']")
    graph = folder.build(table(types={"n": "int"}, nulls=["NA "]), t=rows)
    assert graph.rows == [{"id": "1", "n": 3}, {"id": "2"}]


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl"])
def test_a_marker_with_spaces_matches_only_those(folder, name):
    texts = ["x", " ", "  ", "- ", "-", " NA"]
    folder.write("t.csv", "id,s\n" + "".join(f"{n},{s}\n" for n, s in enumerate(texts)))
    folder.write("t.jsonl", "".join(f'{{"id":"{n}","s":"{s}"}}\n' for n, s in enumerate(texts)))
    graph = folder.build(table(file=name, nulls=[" ", "- ", "NA"]))
    assert [row.get("s") for row in graph.rows] == ["x", None, "  ", None, "-", None]
