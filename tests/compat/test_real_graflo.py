"""GraFlo and graphkiln make the same graph from the same manifest and files.

GRAFLO_SEEDS=N runs N random manifests of each kind.
"""
import inspect
import itertools
import json
import os
import random

import pytest
import yaml
from graflo.data_source.file import FileDataSource

from conformance import test_graflo_roles
from conformance.conftest import shared  # noqa: F401
from conformance.test_graflo_roles import manifest  # noqa: F401
from dialect import test_graflo, test_graflo_edges, test_graflo_keys, test_graflo_transforms
from harness import Folder, parquet_bytes
from manifests import File, as_file, write
from random_manifests import MAKERS, documents
from real_graflo import differences, ingest, read_manifest
from test_real_graflo_differences import CASES

# The ordinary tests that build a manifest run here again, with a folder that also asks GraFlo.
for module in (
    test_graflo,
    test_graflo_edges,
    test_graflo_keys,
    test_graflo_roles,
    test_graflo_transforms,
):
    for name, test in vars(module).items():
        if name.startswith("test_") and "load" in inspect.getsource(test):
            globals()[name] = test

# Their builds that differ: the test, the build's number in it, and the case in docs/graflo.md.
DIFFERENT = {
    ("test_minted_identities[blank]", 1): "edges of a `blank` vertex",
    ("test_all_properties_are_the_identity_by_default", 1): "an empty part of a composite identity",
    ("test_edges_merge_on_their_identity", 1): "an edge without `identities`",
    ("test_two_of_a_type_in_a_row_and_a_relation_from_a_field", 2): "a step for an undeclared edge",
    ("test_descend_pairs_within_a_subtree", 1): "subtrees of which some lack an end",
    ("test_lookup_only_never_makes_a_vertex", 1): '`1` and `"1"` as identities',
    ("test_defaults_that_are_written_out", 1): "`foo` in a filter, and `links: []`",
    (
        "test_rename_implies_vertices_and_its_outputs_are_consumed",
        1,
    ): "a pipeline of a single `rename`",
    ("test_a_resource_s_types", 1): "`bool`",
    (
        "test_filters[field: name, foo: __le__, value: 5.-b]",
        1,
    ): "`foo` in a filter, and `links: []`",
}


class ComparingFolder(Folder):
    def __init__(self, path, test):
        super().__init__(path)
        self.test, self.builds = test, 0

    def load_both(self, name, *flags, **files):
        """Compares the graph with GraFlo's, unless there are flags, which GraFlo has not."""
        graph = self.load(name, *flags, **files)
        self.builds += 1
        if flags:
            return graph
        try:
            found = differences(ingest(self, name), graph)
        except ValueError as refusal:
            found = [f"GraFlo refuses: {refusal}"]
        if (self.test, self.builds) in DIFFERENT:
            assert found and DIFFERENT[self.test, self.builds] in CASES
        else:
            assert not found, "\n".join(found)
        return graph


@pytest.fixture
def folder(tmp_path, request):
    return ComparingFolder(tmp_path, request.node.name)


@pytest.mark.parametrize("seed", range(int(os.environ.get("GRAFLO_SEEDS", 20))))
@pytest.mark.parametrize("make", MAKERS)
def test_random_manifests(folder, make, seed):
    write(folder, *make(random.Random(seed)))
    assert folder.load_both("m.yaml").vertices


@pytest.mark.parametrize("make", MAKERS)
def test_a_manifest_as_graflo_saves_it(folder, make):
    write(folder, *make(random.Random(1)))
    folder.write("saved.yaml", yaml.safe_dump(read_manifest(folder).to_dict()))
    assert not differences(ingest(folder), folder.load("saved.yaml"))


def test_graflo_cannot_read_parquet(folder):
    """Its reader gives empty batches without end. If that is mended, compare with it directly."""
    path = folder.write("t.parquet", parquet_bytes([{"id": 1}]))
    batches = list(itertools.islice(FileDataSource(path=path).iter_batches(batch_size=1), 100))
    assert len(batches) == 100 and batches[-1] == [[]]


def json_as_parquet(rows):
    file = as_file(rows)
    if file.suffix not in ("json", "jsonl"):
        return file
    texts = file.content.splitlines()
    rows = json.loads(file.content) if file.suffix == "json" else list(map(json.loads, texts))
    names = dict.fromkeys(name for row in rows for name in row)
    return File("parquet", parquet_bytes({name: [row.get(name) for row in rows] for name in names}))


# The documents have values of several types under one key, which no column can hold.
@pytest.mark.parametrize("seed", range(int(os.environ.get("GRAFLO_SEEDS", 2))))
@pytest.mark.parametrize("make", [make for make in MAKERS if make != documents])
def test_parquet_gives_graflo_s_graph_of_the_same_rows_in_json(tmp_path, make, seed):
    theirs, ours, rng = Folder(tmp_path / "json"), Folder(tmp_path / "parquet"), random.Random(seed)
    tables = []
    while not any(file.suffix == "parquet" for file, *_ in tables):
        vertices, edges, resources, *more = make(rng)
        tables = [(json_as_parquet(rows), *rest) for rows, *rest in resources]
    write(theirs, vertices, edges, resources, *more)
    write(ours, vertices, edges, tables, *more)
    graph = ours.load_both("m.yaml")
    assert graph.vertices and not differences(ingest(theirs), graph)
