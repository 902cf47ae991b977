"""neo4j-admin loads what `export --format neo4j` writes, to the same graph."""
import json
import lzma
import os
import re
from collections import Counter
from functools import cache

import typed_graph
from harness import ROOT
from import_cases import Case
from random_imports import random_case
from real_neo4j import Neo4j

GOLDEN = ROOT / "testdata/golden"
SEEDS = range(int(os.environ.get("GRAPHKILN_SEEDS", 6)))

# Names that mean something in a header, a pattern or a file of arguments, and unusual values.
AWKWARD = Case(
    n='''"id:ID(é +[x]='#$.)",:LABEL,"q""r:duration[]",t:datetime,s:string[]
" a ",x:y§a=b,PT-0.000000001S§P-1M1DT-1S,1850-01-01T00:00[America/New_York],§
"",,PT9223372036854775807S,2020-10-25T02:30+01:00[Europe/Oslo],";|^~§ "
"\\",;,P0D,0000-01-01T00:00-18:00,"""§\\"
''',
    r=""":START_ID(é +[x]='#$.),:END_ID(é +[x]='#$.),:TYPE\n" a ","",a/b:c*\n\\,\\,A/b:c*\n""",
)


def without(graph, unwanted):
    """The graph without each property for whose name and value `unwanted` is true."""

    @cache
    def strip(element):
        if isinstance(element, typed_graph.Relationship):
            element = element._replace(start=strip(element.start), end=strip(element.end))
        kept = tuple(pair for pair in element.properties if not unwanted(*pair))
        return element._replace(properties=kept)

    return Counter(map(strip, graph.elements()))


def check_export(folder):
    """Returns the names of the properties that the export warned of. All others must be equal."""
    original = typed_graph.read_store(folder)
    warnings = folder.run("export", "store.gk", "--format=neo4j", "-o", "out").stderr
    names = {json.loads(name) for name in re.findall(r'^warning: (".*?") of ', warnings, re.M)}
    neo4j = Neo4j(folder.path / "neo4j")
    done = neo4j.load("@import.args", cwd=folder.path / "out")
    assert done.returncode == 0, done.stdout
    with neo4j.serve() as driver:
        theirs = typed_graph.read(driver)
    typed_graph.check_equal(
        *(without(graph, lambda name, _: name in names) for graph in (original, theirs))
    )
    if names:
        # What was written as text is the same text to both importers.
        folder.load("@out/import.args")
        ours = without(typed_graph.read_store(folder), lambda _, value: value == "[]")
        typed_graph.check_equal(ours, theirs)
    return names


def test_the_golden_graph_of_every_type(folder):
    folder.write("store.gk", (GOLDEN / "format1.gk").read_bytes())
    assert check_export(folder) == {"json", "jsons", "id", "ns", "points"}


def test_the_large_golden_graph(folder):
    folder.write("store.gk", lzma.decompress((GOLDEN / "format1-blocks.gk.xz").read_bytes()))
    assert check_export(folder) == {"text"}


def test_random_graphs(folder):
    flags = ("--multiline-fields=true", "--array-delimiter=§")
    cases = [AWKWARD, *(random_case(seed, flags) for seed in SEEDS)]
    groups = [case.write(folder, f"Case{i}_") for i, case in enumerate(cases)]
    folder.load(*flags, *(group for own in groups for group in own))
    assert check_export(folder) == set()
