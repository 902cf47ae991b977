"""A store of each released format opens, whole, in every later version."""
import hashlib
import json
import lzma

import pytest

import golden_graphs
from format_reader import Store
from harness import ROOT, says

GOLDEN = ROOT / "testdata/golden"
STORE = GOLDEN / "format1.gk"
DIGEST = "0024ed1bb3be25f653ef0d422338c0b0"
SMALL = STORE.read_bytes()
LARGE = lzma.decompress((GOLDEN / "format1-blocks.gk.xz").read_bytes())
LARGE_DIGEST = "826fbb7fd3108a04952b03e4d681b625"

ENCODINGS = {
    *(f"several blocks of {t}" for t in "keys vertex_columns index out in edge_columns".split()),
    *("branch pages", "long block", "untagged keys", "untagged neighbours", "packed of slots", "packed of ends"),
    *(f"width {width}" for width in [0, "between", 56, 64]),
    *(f"scale {scale}" for scale in [0, "between", 15]),
    *(f"{form} {content}" for form in ["raw", "zstd"] for content in ["floats", "payloads"]),
    *(f"{form} {column}" for form in ["sparse", "full"] for column in ["label", "property"]),
}


def spelled(*parts):
    """As text, where 1, 1.0 and true differ, and so do the two zeros."""
    return hashlib.sha256(json.dumps(list(map(list, parts)), sort_keys=True).encode()).digest()


def schema_of(folder, store):
    return {**folder.info(store), "size": 0, "format": 0}


def test_the_files_never_change():
    assert hashlib.sha256(SMALL).hexdigest().startswith("3fb4d879d8d28dfdf1638f51e75cfde8")
    assert hashlib.sha256(LARGE).hexdigest().startswith("788e25f3c9f0a038520f15b90742ecbf")


@pytest.mark.parametrize(
    "data, digest, mapping, content",
    [
        (SMALL, DIGEST, "mapping.yaml", golden_graphs.small),
        (LARGE, LARGE_DIGEST, "blocks.yaml", golden_graphs.large),
    ],
    ids=["small", "large"],
)
def test_it_holds_its_graph_and_a_new_build_has_its_digest(folder, data, digest, mapping, content):
    folder.write("old.gk", data)
    folder.run("verify", "old.gk", "--digest", digest.upper())
    graph, (vertices, edges, _) = folder.graph("old.gk"), content()
    assert spelled(graph.vertices, graph.edges) == spelled(vertices, edges)
    folder.run("build", GOLDEN / mapping, "-o", "new.gk")
    assert schema_of(folder, "new.gk") == schema_of(folder, "old.gk")


def test_the_second_reader_finds_the_same_graphs_and_every_encoding(folder):
    met = set()
    for data, content in [(SMALL, golden_graphs.small), (LARGE, golden_graphs.large)]:
        store = Store(folder.write(f"{content.__name__}.gk", data))
        found = store.vertices(), store.edges(), store.index_entries()
        assert spelled(*found) == spelled(*content())
        assert sum(1 for _ in store.adjacency("in")) == store.schema["edges"]
        met |= store.met
    assert met == ENCODINGS


def test_searches_find_their_way_through_many_blocks(folder):
    folder.write("store.gk", LARGE)
    text = """
        MATCH (a:Längd {n: 3100}) RETURN id(a), left(a.text, 6);
        MATCH (a:Row {wide: 9223372036854775807}) WHERE a.n > 4091 RETURN collect(id(a));
        MATCH (a:Row {n: 3071})<-[e]-(b) RETURN count(e), max(b.n), count(e.wide)
    """
    assert folder.query(text) == [[3100, "4100\0a"], [[7293, 7295]], [16, 4095, 4]]
    says(folder.run("get", STORE, "Thing", "a").stdout, "(vertex 609;", "601 edges out")


def test_the_schema_has_every_kind_of_key_space_edge_type_and_index(folder):
    info = folder.info(STORE)
    assert {
        name: (len(space["key"]), space["partial_key"], space["hidden_key"], space["labels"])
        for name, space in info["key_spaces"].items()
    } == {
        "Hidden": (1, False, True, []),
        "Keyless": (0, False, False, ["Keyless"]),
        "Number": (1, False, False, ["Number"]),
        "Parts": (12, True, False, ["Parts"]),
        "Thing": (1, False, False, ["Thing", "Golden"]),
        "Unused": (1, False, False, ["Unused"]),
    }
    assert {name: (t["unique"], t["identity"]) for name, t in info["edge_types"].items()} == {
        "DAILY": (True, ["date"]),
        "HUB": (False, []),
        "ONCE": (True, []),
        "PLAIN": (False, []),
    }
    assert [index["properties"] for index in info["indexes"]] == [["n", "date"], ["text"]]


def test_it_has_every_type(folder):
    found = {
        kind
        for kinds in folder.info(STORE)["key_spaces"]["Thing"]["properties"].values()
        for kind in kinds
    }
    kinds = "string int float bool date datetime time localtime localdatetime duration point json"
    assert found == {kind + end for kind in kinds.split() for end in ("", "[]")}


def test_it_serves_as_a_base(folder):
    folder.load("--base", STORE)
    assert schema_of(folder, "store.gk") == schema_of(folder, STORE)


def test_another_digest_fails(folder):
    says(folder.run("verify", STORE, "--digest", "0" * 32, code=1).stderr, DIGEST, "0" * 32)
    says(folder.run("verify", STORE, "--digest", DIGEST[:8], code=2).stderr, "32 hexadecimal")


def test_a_newer_format_is_refused_by_every_command(folder):
    data = bytearray(SMALL)
    data[-16] = 3
    folder.write("newer.gk", bytes(data))
    for command in [
        "info newer.gk",
        "verify newer.gk",
        "export newer.gk",
        "get newer.gk Thing a",
        "diff newer.gk newer.gk",
        "build --base newer.gk -o x.gk",
    ]:
        done = folder.run(*command.split(), code=2 if "diff" in command else 1)
        says(done.stderr, "store format 3", "upgrade")
