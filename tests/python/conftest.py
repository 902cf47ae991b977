"""These tests import the package from the build's folder."""
import os
import sys

import pytest

from harness import BUILD, SANITIZED

sys.path.insert(0, str(BUILD / "python"))

# A sanitizer must be in a process from its start, so tests/arrow/test_sanitized.py starts one.
if SANITIZED and "libasan" not in os.environ.get("LD_PRELOAD", ""):
    collect_ignore_glob = ["test_python_*.py"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
