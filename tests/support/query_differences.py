"""The table in docs/query.md of the answers that differ from Neo4j's."""
import re

from harness import ROOT

FAILS = "fails"


def read_table():
    """Each row's expression, and then what graphkiln and Neo4j give: an expression, or FAILS."""
    section = (ROOT / "docs/query.md").read_text().split("## Differences from Neo4j")[1]
    lines = re.findall(r"^\| `.*", section.split("\n## ")[0], re.M)
    return [[cell.strip(" `") for cell in line.split("|")[1:4]] for line in lines]


DIFFERENCES = read_table()
