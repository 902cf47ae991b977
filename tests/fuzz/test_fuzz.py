"""Replays each fuzz target's corpus, which has whatever once made it fail."""
import subprocess

import pytest

from corpus import unpack
from harness import BUILD, ROOT

TARGETS = sorted({path.stem for path in (ROOT / "tests/fuzz").glob("*.c")} - {"replay"})


@pytest.mark.parametrize("name", TARGETS)
def test_corpus(folder, name):
    inputs = unpack(name, folder.path)
    done = subprocess.run(
        [BUILD / "tests/fuzz" / name, *inputs], cwd=folder.path, capture_output=True, timeout=120
    )
    assert inputs and done.returncode == 0, done.stderr.decode(errors="replace")
