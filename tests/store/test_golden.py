"""A store of each released format opens, whole, in every later version."""
import hashlib
import json
import signal

import pytest

from format_reader import TYPES, Store
from golden_graphs import GOLDEN, STORES, empty, golden, large, mapping_of, small, typed, varied
from harness import says
from serving import Server

DIGESTS = {
    small: "0024ed1bb3be25f653ef0d422338c0b0",
    large: "826fbb7fd3108a04952b03e4d681b625",
    varied: "f549c2ef5ecc10a9979dde99cc39debe",
    typed: "efe7d37bb5159b622652162112b5f1af",
    empty: "0" * 32,
}
each_small_store = pytest.mark.parametrize("store", [GOLDEN / "format1.gk", GOLDEN / "format2.gk"])

FORMAT_1 = {
    *(f"several blocks of {t}" for t in "keys vertex_columns index out in edge_columns".split()),
    *("branch pages", "long block", "untagged keys", "untagged neighbours"),
    *("packed of slots", "packed of ends", "pages of 4096"),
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
    *("no items", "frames of zones", "several chunks of connections", "pages of 32768"),
    *("scale between", "raw floats", "raw payloads", "zstd payloads"),
    *(f"{name} of entries" for name in "decimals symbols times lists".split()),
}
SCALAR_TYPES = set(TYPES.split())
LIST_TYPES = {f"{name}[]" for name in SCALAR_TYPES}
# The types for which a build may choose each encoding. One list type stands for all in frames.
ENCODED_TYPES = {
    "plain": SCALAR_TYPES | LIST_TYPES | {"label"},
    "integers": {"int", "bool", "date"},
    **dict.fromkeys(["decimals", "singles", "doubles"], {"float"}),
    "frames": {"string", "json", "duration", "point", "int[]"},
    "symbols": {"string", "json"},
    "times": {"datetime", "time", "localtime", "localdatetime"},
    "lists": LIST_TYPES,
    "dictionary": SCALAR_TYPES - {"bool"} | LIST_TYPES,
}


def spelled(*parts):
    """As text, where 1, 1.0 and true differ, and so do the two zeros."""
    return hashlib.sha256(json.dumps(list(map(list, parts)), sort_keys=True).encode()).digest()


def schema_of(folder, store):
    return {**folder.info(store), "size": 0, "format": 0}


def test_the_files_never_change():
    assert [hashlib.sha256(golden(name)).hexdigest()[:32] for name in STORES] == [
        "3fb4d879d8d28dfdf1638f51e75cfde8",
        "788e25f3c9f0a038520f15b90742ecbf",
        "15bc1000f89679444aec32dcfbe1fbd4",
        "a0a19d48ad7779e8205e9a468cf7612b",
        "7773ffd4a97839bc0057718701c7c887",
        "ef06fabcfc5c8512a75a30c416842128",
        "a55f9991a71cf3b134ad9f64753c3bca",
        "ac05b41a9943aa78836ed604e7caf1e0",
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
    met, met_types = {1: set(), 2: set()}, set()
    for name, content in STORES.items():
        store = Store(folder.write(f"{name}.gk", golden(name)))
        found = store.vertices(), store.edges(), store.index_entries()
        assert spelled(*found) == spelled(*content())
        assert sum(1 for _ in store.adjacency("in")) == store.schema["edges"]
        met[store.schema["format"]] |= store.met
        met_types |= store.met_types if store.schema["format"] == 2 else set()
    assert met[1] == FORMAT_1 and FORMAT_2 - met[2] == set()
    assert {(name, t) for name, types in ENCODED_TYPES.items() for t in types} == met_types


@pytest.mark.parametrize("name, content", STORES.items())
def test_a_build_on_it_is_a_fresh_build(folder, name, content):
    """The new schema comes from what the reader made of the old one, so none of that was lost."""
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
    assert found == SCALAR_TYPES | LIST_TYPES


def test_every_type_is_in_a_key_and_an_index_and_the_schema_has_its_optional_members(folder):
    folder.write("store.gk", golden("format2-types.gk.xz"))
    info = folder.info()
    keys = [[part["type"] for part in space["key"]] for space in info["key_spaces"].values()]
    assert {key[0] for key in keys if len(key) == 1} == SCALAR_TYPES and ["json", "string"] in keys
    uses = info["key_spaces"]["Indexed"]["properties"]
    indexed = [index["properties"][0] for index in info["indexes"] if index["count"]]
    assert {kind for name in indexed for kind in uses[name]} == SCALAR_TYPES | LIST_TYPES
    assert info["constraints"] == [
        {"label": "Indexed", "unique": ["text"], "covers_key_space": True},
        {"label": "Other", "unique": ["n"], "covers_key_space": False},
    ]
    assert info["empty_properties"] == [
        {"key_space": "Indexed", "name": "unset", "type": "date"},
        {"edge_type": "UNSET", "name": "unset", "type": "date"},
    ]


@each_small_store
def test_another_digest_fails(folder, store):
    digest = DIGESTS[small]
    says(folder.run("verify", store, "--digest", "0" * 32, code=1).stderr, digest, "0" * 32)
    says(folder.run("verify", store, "--digest", digest[:8], code=2).stderr, "32 hexadecimal")
