"""Damaged stores are found out, and never give a wrong answer."""
import random
import struct

import pytest

from forgery import only_block, with_block
from golden_graphs import golden
from harness import ROOT, SANITIZED

GOLDEN = ROOT / "testdata/golden"
PAGE = 4096
SHARES = 8
COMMANDS = [
    "info {} --json",
    "export {}",
    "get {} Thing a --json",
    "get {} Number 400",
    f"diff {GOLDEN}/format1.gk {{}}",
    "export {} --format graphml",
    "build --base {} --dry-run --quiet",
    "query {} MATCH(a)-[r]-(b)RETURN*",
]


def damage(rng, data):
    """Much of a page is padding, so the starts and ends of pages get more than their share."""
    kind = rng.randrange(10)
    if kind == 0:
        return data[
            : rng.choice([rng.randrange(len(data)), rng.randrange(len(data) // PAGE) * PAGE])
        ]
    if kind == 1:
        at, source = (rng.randrange(len(data) // PAGE) * PAGE for _ in range(2))
        data[at : at + PAGE] = rng.choice([bytes(PAGE), data[source : source + PAGE]])
        return data
    for _ in range(rng.choice([1, 1, 1, 8])):
        within = rng.choice(
            [rng.randrange(PAGE), rng.randrange(160), PAGE - 1 - rng.randrange(200)]
        )
        data[(rng.randrange(len(data) // PAGE + 1) * PAGE + within) % len(data)] ^= rng.choice(
            [1 << rng.randrange(8), rng.randrange(1, 256)]
        )
    return data


@pytest.mark.parametrize("share", range(SHARES))
def test_two_thousand_damaged_stores(folder, share):
    rng, sound = random.Random(share), (GOLDEN / f"format{1 + share % 2}.gk").read_bytes()
    folder.write("d.gk", sound)
    answers = {command: folder.run(*command.format("d.gk").split()).stdout for command in COMMANDS}
    for turn in range((200 if SANITIZED else 2000) // SHARES):
        data = sound
        while data == sound:
            data = bytes(damage(rng, bytearray(sound)))
        folder.write("d.gk", data)
        assert "d.gk" in folder.run("verify", "d.gk", code=1).stderr, turn
        for command in rng.sample(COMMANDS, 3):
            done = folder.run(*command.format("d.gk").split(), code=None)
            if done.returncode == 0:
                assert done.stdout == answers[command], f"{turn} {command}: {done.stderr}"
            else:
                assert done.returncode == (
                    2 if "diff" in command else 1
                ), f"{turn} {command}: {done.stderr}"
                assert "d.gk" in done.stderr and answers[command].startswith(done.stdout), (
                    turn,
                    command,
                )


@pytest.mark.parametrize("table", ["keys", "out", "in", "connections"])
def test_damage_behind_right_checksums_is_found_or_changes_no_answer(folder, table):
    """The head of a chunk says where all else is, so heads get most of the damage."""
    sound, rng, refused = golden("format2-varied.gk.xz"), random.Random(table), 0
    key, block = only_block(folder.write("d.gk", sound), table)
    count = int.from_bytes(block[-4:], "little")
    ends = [end for _, end in struct.iter_unpack("<QI", block[-4 - 12 * count : -4])]
    text = """
        MATCH (a)-[e]-(b) RETURN a.mail, id(e), id(b);
        MATCH (a:User) MATCH (b:User {mail: a.mail}) RETURN id(b);
        MATCH (a), (b) WHERE id(a) = 599 WITH a, b MATCH (a)-[e]->(b) RETURN id(e)
    """
    answer = folder.run("query", "d.gk", text).stdout
    turns = 15 if SANITIZED else 60
    for _ in range(turns):
        at = rng.choice([rng.choice([0, *ends[:-1]]) + rng.randrange(24), rng.randrange(ends[-1])])
        at %= ends[-1]
        changed = block[:at] + bytes([block[at] ^ 1 << rng.randrange(8)]) + block[at + 1 :]
        folder.write("d.gk", with_block(sound, key, block, changed))
        verified = folder.run("verify", "d.gk", code=None)
        asked = folder.run("query", "d.gk", text, code=None)
        assert {verified.returncode, asked.returncode} <= {0, 1}, at
        assert verified.returncode or asked.stdout == answer, at
        refused += "d.gk is damaged" in verified.stderr
    assert refused > turns / 2
