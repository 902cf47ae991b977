"""Runs the tests of this folder, and those of the Python package, in a Python with ASan."""
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import BUILD


@pytest.mark.parametrize("tests", ["arrow", "python"])
def test_with_asan(tmp_path, tests):
    """Python leaks by design, so leaks are left to tests/unit/batches.c."""
    linked = subprocess.check_output(["ldd", BUILD / "libgraphkiln.so"], text=True)
    environment = {
        **os.environ,
        "LD_PRELOAD": re.search(r"/\S+libasan\S+", linked)[0] + " libstdc++.so.6",
        "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":detect_leaks=0",
    }
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--capture=sys", f"--basetemp={tmp_path}/inner"]
        + [Path(__file__).parents[1] / tests],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr
