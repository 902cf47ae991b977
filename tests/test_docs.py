"""Runs the examples in the docs, and checks their links and their tables of a mapping's keys.

A block that follows a line ending in `NAME`: is written to that file. In a console block, each
command is run and must print what follows it, where ... stands for anything.
"""
import re

import pytest

from harness import ROOT, SANITIZED

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:`([\w./-]+)`:\n\n)?```(\w*)\n(.*?)```", re.S)

# The section with each table of keys, and a mapping that has an unknown key in that place.
KEY_TABLES = {
    "mapping.md#the-top-level": "unknown: 1",
    "mapping.md#labels": "labels: {A: {unknown: 1}}",
    "mapping.md#edge_types": "edge_types: {A: {unknown: 1}}",
    "mapping.md#sources": "sources: {unknown: 1}",
    "mapping.md#vertices": "sources: {file: a.csv, vertices: {unknown: 1}}",
    "mapping.md#edges": "sources: {file: a.csv, edges: {unknown: 1}}",
    "mapping.md#references": "sources: {file: a.csv, edges: {from: {unknown: 1}}}",
    "values.md#settings-of-a-type": "types: {a: {type: int, unknown: 1}}",
}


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


def sections(page):
    """Returns the text under each heading, by the heading's anchor."""
    parts = re.split(r"^#+ (.*)$", BLOCK.sub("", page.read_text()), flags=re.M)
    anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in parts[1::2]]
    return dict(zip(anchors, parts[2::2]))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in sections(target), f"{path}#{anchor}"


@pytest.mark.parametrize("place", KEY_TABLES)
def test_a_table_has_just_the_keys_that_the_parser_takes(folder, place):
    """The message for an unknown key lists all the known ones."""
    message = folder.refuse(KEY_TABLES[place])
    accepted = re.search(r'"unknown" is not a key of .* \(of (.*)\)$', message, re.M)[1]
    page, anchor = place.split("#")
    first_cells = re.findall(r"^\| (.*?) \|", sections(ROOT / "docs" / page)[anchor], re.M)
    assert sorted(re.findall(r"`(\w+)`", " ".join(first_cells))) == sorted(accepted.split(", "))
