"""Runs the examples in the docs.

A block that follows a line ending in `NAME`: is written to that file. In a console block, each
command is run and must print what follows it, where ... stands for anything.
"""
import re

import pytest

from harness import ROOT, SANITIZED

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:`([\w./-]+)`:\n\n)?```(\w*)\n(.*?)```", re.S)


def check_console(folder, text):
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        done = folder.shell(f"exec 2>&1; {command}", code=None)
        pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", expected)))
        assert re.fullmatch(pattern, done.stdout, re.S), f"{command} printed:\n{done.stdout}"
        assert done.returncode == (1 if "graphkiln: " in expected else 0), done.stdout


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```console" in p.read_text()], ids=lambda p: p.name
)
def test_examples(folder, page):
    if SANITIZED and page.name == "python.md":
        pytest.skip("a sanitizer must be in a process from its start")
    for name, language, text in BLOCK.findall(page.read_text()):
        if language == "console":
            check_console(folder, text)
        elif name:
            folder.write(name, text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
