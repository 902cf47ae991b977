"""Runs the program with tests/faults/inject.c preloaded."""
import os

from harness import BUILD


def injecting(**settings):
    """The environment for that. A keyword such as kind="sync" sets FAULT_KIND."""
    return {
        "LD_PRELOAD": str(BUILD / "tests/faults/inject.so"),
        "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        **{f"FAULT_{name.upper()}": str(value) for name, value in settings.items()},
    }
