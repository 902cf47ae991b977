"""What this version does with a store from a later one, and with an LMDB that has other pages."""
import json
import struct

import lmdb
import pytest

from forgery import only_block, with_block
from format_reader import hash64, seal_hash, seal_parts
from golden_graphs import GOLDEN, golden
from harness import says
from injection import injecting

SOUND = golden("format2.gk")
PAGES = SOUND[: seal_parts(SOUND)[0]]
COMMANDS = [
    "info later.gk",
    "verify later.gk",
    "export later.gk",
    "get later.gk Thing a",
    "query later.gk RETURN(1)",
    "diff later.gk later.gk",
    "build --base later.gk -o x.gk",
]


def sealed(pages, required=b"", optional=b"", data_version=1, number=2):
    """Its one extent has all the pages."""
    terms = required + optional + struct.pack("<HHI", len(required), len(optional), data_version)
    data = pages + struct.pack("<QQ", 0, len(pages)) + terms + struct.pack("<3Q8x", 1, 0, number)
    return data[:-24] + struct.pack("<QQ", seal_hash(data), number) + b"GRAPHKLN"


def with_tables(folder, change_schema, **tables):
    """Returns the sound store's pages with another schema, and more tables of one chunk each."""
    path = folder.write("pages", PAGES)
    with lmdb.open(str(path), subdir=False, lock=False, max_dbs=9) as env:
        with env.begin(env.open_db(b"schema")) as transaction:
            ((_, block),) = transaction.cursor()
        schema = json.loads(block[: int.from_bytes(block[-8:-4], "little")])
        change_schema(schema)
        for name, chunk in {"schema": json.dumps(schema).encode(), **tables}.items():
            block = chunk + bytes(-(len(chunk) + 32) % 4096) + struct.pack("<QII", 0, len(chunk), 1)
            database = env.open_db(name.encode())
            with env.begin(database, write=True) as transaction:
                transaction.drop(database, delete=False)
                transaction.put(struct.pack(">QQQ", 0, 0, hash64(block)), block)
    return path.read_bytes()


@pytest.mark.parametrize(
    "data, said",
    [
        (sealed(PAGES, number=3), ["store format 3", "upgrade"]),
        (sealed(PAGES, b"teleport warp", b"hints"), ['lacks: "teleport warp"', "upgrade"]),
        (sealed(PAGES, data_version=3), ["LMDB's data version 3", "upgrade"]),
        (sealed(PAGES[:20] + b"\3" + PAGES[21:]), ["cannot open", "use a release of LMDB 0.9"]),
    ],
    ids=["format", "feature", "the store's LMDB", "the program's LMDB"],
)
def test_every_command_refuses_and_says_why(folder, data, said):
    folder.write("later.gk", data)
    for command in COMMANDS:
        says(folder.run(*command.split(), code=2 if "diff" in command else 1).stderr, *said)


@pytest.mark.parametrize("table", ["keys", "index", "out", "in", "connections"])
def test_an_unknown_tag_that_no_feature_announces_is_damage(folder, table):
    key, block = only_block(GOLDEN / "format2.gk", table)
    folder.write("later.gk", with_block(SOUND, key, block, b"\0\3" + block[2:]))
    says(folder.run("verify", "later.gk", code=1).stderr, f"its {table} table is malformed")


def test_a_build_refuses_an_lmdb_that_writes_other_pages(folder):
    mapping = GOLDEN / "mapping.yaml"
    done = folder.run("build", mapping, "-o", "x.gk", code=1, env=injecting(lmdb=1))
    says(done.stderr, "cannot write x.gk", "data version 1", "use a release of LMDB 0.9")
    assert folder.names() == []


def test_optional_features_and_unknown_members_and_tables_are_passed_over(folder):
    def add_members(schema):
        space, kind = schema["key_spaces"]["Thing"], schema["edge_types"]["HUB"]
        label, index = schema["labels"]["Red"], schema["indexes"][0]
        for part in [schema, space, space["key"][0], kind, label, index]:
            part["later"] = {"identity": [1]}

    pages = with_tables(folder, add_members, hints=b"?")
    folder.write("later.gk", sealed(pages, optional=b"hints"))
    answers = [folder.run(*command.split()) for command in COMMANDS]
    says(answers[-1].stderr, "later.gk has features", '"hints"')
    folder.run("diff", GOLDEN / "format2.gk", "later.gk")
    assert folder.info("x.gk")["digest"] == folder.info("later.gk")["digest"]
    assert folder.info("later.gk")["edge_types"]["HUB"]["connections"] == [
        {"from": "Thing", "to": "Number", "count": 600}
    ]


@pytest.mark.parametrize(
    "change, said",
    [
        (lambda s: s["key_spaces"]["Number"]["properties"].update(b={"bool": 1}), "and counts"),
        (lambda s: s["key_spaces"]["Number"]["properties"]["f"].update(int=1), "and counts"),
        (lambda s: s["labels"]["Red"]["key_spaces"].update(Number=1), "and counts"),
        (lambda s: s.update(format=1), "name two formats"),
    ],
)
def test_a_false_count_is_no_unknown_member(folder, change, said):
    folder.write("false.gk", sealed(with_tables(folder, change)))
    says(folder.run("verify", "false.gk", code=1).stderr, "is damaged", said)
