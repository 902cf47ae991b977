"""A store of each released format opens, whole, in every later version."""
import hashlib
import json
import signal

import pytest

from format_reader import Store
from golden_graphs import GOLDEN, STORES, golden, large, mapping_of, small, varied
from harness import says
from serving import Server

DIGESTS = {
    small: "0024ed1bb3be25f653ef0d422338c0b0",
    large: "826fbb7fd3108a04952b03e4d681b625",
    varied: "f549c2ef5ecc10a9979dde99cc39debe",
}
each_small_store = pytest.mark.parametrize("store", [GOLDEN / "format1.gk", GOLDEN / "format2.gk"])

FORMAT_1 = {
    *(f"several blocks of {t}" for t in "keys vertex_columns index out in edge_columns".split()),
    *("branch pages", "long block", "untagged keys", "untagged neighbours"),
    *("packed of slots", "packed of ends"),
    *(f"width {width}" for width in [0, "between", 56, 64]),
    *(f"scale {scale}" for scale in [0, "between", 15]),
    *(f"{form} {content}" for form in ["raw", "zstd"] for content in ["floats", "payloads"]),
    *(f"{form} {column}" for form in ["sparse", "full"] for column in ["label", "property"]),
}
FORMAT_2 = {
    *("keys as numbers", "keys as strings", "endings", "restarts"),
    *("gaps neighbours", "whole neighbours"),
    *(f"{form} of {content}" for form in ["bitmap", "packed"] for content in ["slots", "ends"]),
    *"integers decimals singles doubles frames symbols times lists dictionary".split(),
    *("segments", "no segments", "unit", "exceptions", "several frames", "escapes"),
    *("raw frame", "zstd frame", "dictionary of zones"),
    *("integers of items", "integers of entries", "frames of entries"),
    *("bitmap of rows", "list of rows", "tagged label", "long block"),
}


def spelled(*parts):
    """As text, where 1, 1.0 and true differ, and so do the two zeros."""
    return hashlib.sha256(json.dumps(list(map(list, parts)), sort_keys=True).encode()).digest()


def schema_of(folder, store):
    return {**folder.info(store), "size": 0, "format": 0}


def test_the_files_of_format_1_never_change():
    assert [hashlib.sha256(golden(name)).hexdigest()[:32] for name in list(STORES)[:2]] == [
        "3fb4d879d8d28dfdf1638f51e75cfde8",
        "788e25f3c9f0a038520f15b90742ecbf",
    ]


@pytest.mark.parametrize("name, content", STORES.items())
def test_it_holds_its_graph_and_a_new_build_has_its_digest(folder, name, content):
    folder.write("old.gk", golden(name))
    folder.run("verify", "old.gk", "--digest", DIGESTS[content].upper())
    graph, (vertices, edges, _) = folder.graph("old.gk"), content()
    assert spelled(graph.vertices, graph.edges) == spelled(vertices, edges)
    folder.run("build", mapping_of(content, folder), "-o", "new.gk")
    assert schema_of(folder, "new.gk") == schema_of(folder, "old.gk")
    assert name.startswith(f"format{folder.info('old.gk')['format']}")
    folder.run("diff", "old.gk", "new.gk")


def test_the_second_reader_finds_the_same_graphs_and_every_encoding(folder):
    met = {1: set(), 2: set()}
    for name, content in STORES.items():
        store = Store(folder.write(f"{name}.gk", golden(name)))
        found = store.vertices(), store.edges(), store.index_entries()
        assert spelled(*found) == spelled(*content())
        assert sum(1 for _ in store.adjacency("in")) == store.schema["edges"]
        met[store.schema["format"]] |= store.met
    assert met[1] == FORMAT_1 and FORMAT_2 - met[2] == set()


@pytest.mark.parametrize("name, content", list(STORES.items())[:2])
def test_a_build_on_a_base_of_format_1_is_a_fresh_build(folder, name, content):
    folder.write("old.gk", golden(name))
    folder.run("build", "--base", "old.gk", "-o", "old.gk", "--force")
    folder.run("build", mapping_of(content, folder), "-o", "new.gk")
    old, new = folder.info("old.gk"), folder.info("new.gk")
    assert old.pop("size") <= 1.01 * new.pop("size") and old == new
    folder.run("verify", "old.gk", "--digest", DIGESTS[content])


@pytest.mark.parametrize(
    "command",
    [
        "get STORE Thing a --json",
        "get STORE Number 400",
        "export STORE --format graphml",
        "query STORE MATCH(a)-[r]-(b)RETURN(a),id(r),r,b --format jsonl",
        "query STORE MATCH()-[r]->()WHERE(id(r)=300)RETURN(r)",
    ],
)
def test_a_command_gives_the_same_for_both_formats(folder, command):
    old, new = (
        folder.run(*command.replace("STORE", f"{GOLDEN}/format{number}.gk").split()).stdout
        for number in (1, 2)
    )
    assert old == new != ""


def test_diff_finds_one_change_across_formats(folder):
    mapping = {"sources": {"file": "t.csv", "vertices": {"label": "Number"}}}
    folder.build(mapping, "--base", GOLDEN / "format1.gk", t="n\n2\n")
    old, new = (
        folder.run("diff", GOLDEN / f"format{number}.gk", "store.gk", code=1).stdout
        for number in (1, 2)
    )
    assert old == new and "Number" in old


def test_a_server_tells_the_formats_apart_and_reloads_from_one_to_the_other(folder):
    text = "MATCH (:Number {n: 400})<-[e]-() RETURN id(e)"
    folder.write("store.gk", golden("format1.gk"))
    with Server(folder) as server:
        answer = server.query(text).body["data"]
        folder.write("store.gk", golden("format1.gk"))
        assert server.query(text).body["data"] == answer and answer["values"] == [[28]]
        folder.write("store.gk", golden("format2.gk"))
        assert server.query(text).status == 500
        assert server.signal(signal.SIGHUP) == "reloaded\n"
        assert server.query(text).body["data"] == answer


@pytest.mark.parametrize("number", [1, 2])
def test_searches_find_their_way_through_many_blocks(folder, number):
    folder.write("store.gk", golden(f"format{number}-blocks.gk.xz"))
    text = """
        MATCH (a:Längd {n: 3100}) RETURN id(a), left(a.text, 6);
        MATCH (a:Row {wide: 9223372036854775807}) WHERE a.n > 4091 RETURN collect(id(a));
        MATCH (a:Row {n: 3071})<-[e]-(b) RETURN count(e), max(b.n), count(e.wide)
    """
    assert folder.query(text) == [[3100, "4100\0a"], [[7293, 7295]], [16, 4095, 4]]
    thing = folder.run("get", GOLDEN / f"format{number}.gk", "Thing", "a").stdout
    says(thing, "(vertex 609;", "601 edges out")


@each_small_store
def test_the_schema_has_every_kind_of_key_space_edge_type_and_index(folder, store):
    info = folder.info(store)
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


@each_small_store
def test_it_has_every_type(folder, store):
    found = {
        kind
        for kinds in folder.info(store)["key_spaces"]["Thing"]["properties"].values()
        for kind in kinds
    }
    kinds = "string int float bool date datetime time localtime localdatetime duration point json"
    assert found == {kind + end for kind in kinds.split() for end in ("", "[]")}


@each_small_store
def test_it_serves_as_a_base(folder, store):
    folder.load("--base", store)
    assert schema_of(folder, "store.gk") == schema_of(folder, store)


@each_small_store
def test_another_digest_fails(folder, store):
    digest = DIGESTS[small]
    says(folder.run("verify", store, "--digest", "0" * 32, code=1).stderr, digest, "0" * 32)
    says(folder.run("verify", store, "--digest", digest[:8], code=2).stderr, "32 hexadecimal")
