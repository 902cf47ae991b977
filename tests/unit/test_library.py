"""Runs the C tests of the library, and the examples from its guide."""
import subprocess

import pytest

from harness import BUILD, ROOT


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "tests/unit").glob("*.c")))
@pytest.mark.threads
def test_unit(folder, name):
    done = subprocess.run(
        [BUILD / "tests/unit" / name], cwd=folder.path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_examples(folder):
    examples = BUILD / "docs/examples"
    assert folder.shell(f"{examples}/insert store.gk && {examples}/read store.gk").stdout == "Bo\n"
    assert folder.shell(f"{examples}/query store.gk").stdout == "Bo\n"
    assert folder.graph().edges == [(0, "KNOWS", 1, {"since": 2019})]
