"""The manifest of GraFlo's article on roles runs as it is printed there."""
import re

import pytest

from harness import says


@pytest.fixture
def manifest(folder, shared):
    article = (shared / "background/graflo-roles.txt").read_text()
    rows = re.search(r"data/family.csv:\n\n(.*?\n)\n", article, re.S)[1]
    folder.write("data/family.csv", rows.replace("\t", ","))
    return re.search(r"^manifest.yaml\n\n(.*?)\ningest.py", article, re.S | re.M)[1]


def test_as_printed(folder, manifest):
    folder.write("manifest.yaml", manifest)
    graph = folder.load_both("manifest.yaml")
    assert folder.counts() == {"person": 5, "child_of": 3, "parent_of": 3}
    assert [row.get("name") for row in graph.rows] == ["Alice", "Bob", "Carol", None, None]
    assert [start + end for start, kind, end in graph.links() if kind == "child_of"] == [
        "14",
        "21",
        "32",
    ]


def test_without_the_scopes(folder, manifest):
    folder.write("manifest.yaml", re.sub(r" *extraction_scope.*\n", "", manifest))
    assert folder.load_both("manifest.yaml").rows[3] == {"id": "4", "name": "Alice", "age": "88"}
    says(folder.stderr, "8 values overwritten")
