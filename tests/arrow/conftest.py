"""These tests load the shared library."""
import os

from harness import SANITIZED

# A sanitizer must be in a process from its start, so test_sanitized.py starts one for the others.
if SANITIZED and "libasan" not in os.environ.get("LD_PRELOAD", ""):
    collect_ignore_glob = ["test_arrow_*.py"]
else:
    collect_ignore_glob = ["test_sanitized.py"]
