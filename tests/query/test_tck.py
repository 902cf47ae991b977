"""The TCK's harness tells right from wrong."""
import sys

from harness import PROGRAM, ROOT, says


def test_each_outcome(folder):
    output = folder.shell(
        f"{sys.executable} -B {ROOT}/tests/tck/run.py {PROGRAM} {ROOT}/testdata/tck", code=1
    ).stdout
    says(
        output,
        "wrong: own Only the first is right, example 2",
        "refused: own Only the first is right, example 3",
        "wrong: own An error",
    )
    assert output.endswith("\n2 passed, 3 failed, 1 skipped\n")
