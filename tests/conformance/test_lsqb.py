"""LDBC's LSQB data, in neo4j-admin's CSV, loads whole."""
import re

import pytest


def flags(data):
    for file in sorted(data.glob("*.csv")):
        words = file.stem.split("_")
        if len(words) == 3:
            kind = re.sub("([A-Z])", r"_\1", words[1]).upper()
            yield f"--relationships={kind}={file}"
        else:
            yield f"--nodes={'Message:' * (file.stem in ('Comment', 'Post'))}{file.stem}={file}"


@pytest.mark.parametrize("size, counts", [("sfexample", (28, 72)), ("sf0.003", (31524, 49680))])
def test_counts(folder, shared, size, counts):
    graph = folder.load_both(
        "--delimiter", "|", "--id-type=INTEGER", *flags(shared / "data/lsqb" / size)
    )
    assert (len(graph.vertices), len(graph.edges)) == counts
    found = folder.counts()
    assert found["Message"] == found["Comment"] + found["Post"]
