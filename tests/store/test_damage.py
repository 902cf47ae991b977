"""Damaged stores are found out, and never give a wrong answer."""
import random

import pytest

from harness import ROOT, SANITIZED

SOUND = ROOT / "testdata/golden/format1.gk"
PAGE = 4096
SHARES = 8
COMMANDS = [
    "info {} --json",
    "export {}",
    "get {} Thing a --json",
    "get {} Number 400",
    f"diff {SOUND} {{}}",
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
    rng, sound = random.Random(share), SOUND.read_bytes()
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
