"""The benchmark runs, at a size where its times mean nothing. The peers are left out."""
import json
import subprocess
import sys

import pytest

from harness import BUILD, ROOT, SANITIZED


@pytest.mark.skipif(SANITIZED, reason="a sanitizer cannot run under ulimit -d")
def test_every_part_gives_its_figures(tmp_path):
    parts = ["resources", "growth", "reader", "shapes", "expressions", "flags", "merge", "tiny"]
    output = subprocess.check_output(
        [sys.executable, "-B", ROOT / "tools/bench/bench.py", "--build", BUILD]
        + ["--folder", tmp_path, "--scale", "0.001", "--runs", "1", "--only", *parts]
    )
    checks = json.loads(output.splitlines()[-1])["checks"]
    assert {"papers", "social", "hub", "two rows"} <= {check["workload"] for check in checks}
    assert all(check["value"] > 0 for check in checks)
