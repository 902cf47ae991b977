"""These tests load the shared library, and the producers that `make test` installs."""
import os
import sys
import sysconfig

from harness import ROOT, SANITIZED

PRODUCERS = os.path.join(os.environ.get("PEERS", ROOT / "build/peers"), "producers")
sys.path.insert(0, sysconfig.get_path("platlib", "venv", {"platbase": PRODUCERS}))

# A sanitizer must be in a process from its start, so test_sanitized.py starts one for the others.
if SANITIZED and "libasan" not in os.environ.get("LD_PRELOAD", ""):
    collect_ignore_glob = ["test_arrow_*.py"]
else:
    collect_ignore_glob = ["test_sanitized.py"]
