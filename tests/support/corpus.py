"""The inputs of a fuzz target: testdata/fuzz/NAME.txt has one a line, with Python's escapes.

As a program, `corpus.py NAME FOLDER` writes them there as files.
"""
import sys
from pathlib import Path

CORPORA = Path(__file__).resolve().parents[2] / "testdata/fuzz"


def unpack(name, folder):
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for number, line in enumerate((CORPORA / f"{name}.txt").read_bytes().splitlines(), 1):
        paths.append(folder / f"line-{number}")
        paths[-1].write_bytes(line.decode("unicode_escape").encode("latin-1"))
    return paths


if __name__ == "__main__":
    unpack(sys.argv[1], Path(sys.argv[2]))
