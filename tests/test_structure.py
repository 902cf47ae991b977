"""Includes point one way, and no function is left without a caller."""
import graphlib
import re
import subprocess
from collections import defaultdict

import pytest

from harness import BUILD, INSTRUMENTED, ROOT

ARCHITECTURE = (ROOT / "docs/architecture.md").read_text()
LAYERS = re.findall(r"^\| `(\w+/\w+)` \|", ARCHITECTURE, re.M)
FILES = sorted(
    str(path.relative_to(ROOT))
    for pattern in ["include/*/*.h", "src/**/*.[ch]", "src/**/*.cc"]
    + ["tools/graphkiln/*.[ch]", "tools/python/native/*.[ch]"]
    for path in ROOT.glob(pattern)
)


def folder_of(file):
    return file.rsplit("/", 1)[0]


def layer_of(file):
    return "/".join(file.split("/")[:2])


def is_in_subfolder(file):
    return file.startswith("src/") and folder_of(file) != layer_of(file)


def includes(file):
    for name in re.findall(r'^#include "(.*)"', (ROOT / file).read_text(), re.M):
        (found,) = {f"{root}/{name}" for root in ["include", "src", folder_of(file)]} & set(FILES)
        yield found


def test_a_folder_includes_only_those_above_it_in_the_architecture():
    assert {layer_of(file) for file in FILES} == set(LAYERS)
    assert [
        (file, header)
        for file in FILES
        for header in includes(file)
        if LAYERS.index(layer_of(header)) > LAYERS.index(layer_of(file))
        or (file.startswith("tools/") and header.startswith("src/"))
    ] == []


def test_a_subfolder_includes_only_those_before_it():
    order = [
        f"{layer}/{name}"
        for layer, names in re.findall(r"^\| `(\w+/\w+)` \|.*\|(.*)\|$", ARCHITECTURE, re.M)
        for name in re.findall(r"`(\w+)`", names)
    ]
    assert [
        (file, header)
        for file in filter(is_in_subfolder, FILES)
        for header in filter(is_in_subfolder, includes(file))
        if order.index(folder_of(header)) > order.index(folder_of(file))
    ] == []


def test_files_that_the_architecture_names_exist():
    paths = re.findall(r"`((?:\w+/)+\w+)(?:\.[ch])?`", ARCHITECTURE)
    roots = [ROOT, ROOT / "src", ROOT / "include"]
    assert paths and [
        path
        for path in paths
        if "NAME" not in path
        if not any((root / (path + end)).exists() for root in roots for end in ["", ".c", ".h"])
    ] == []


def test_modules_have_no_cycle():
    """A module is a header and the source file of its name."""
    needs = defaultdict(set)
    for file in FILES:
        needs[file[:-2]] |= {header[:-2] for header in includes(file)} - {file[:-2]}
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) == len(needs)


def test_the_builder_is_opaque_to_other_layers():
    def reaches(file, header):
        return file == header or any(reaches(other, header) for other in includes(file))

    outside = [file for file in FILES if layer_of(file) != "src/builder"]
    used = {h for file in outside for h in includes(file) if layer_of(h) == "src/builder"}
    assert used and [header for header in used if reaches(header, "src/builder/internal.h")] == []


def test_only_the_store_calls_lmdb():
    users = {layer_of(file) for file in FILES if "<lmdb.h>" in (ROOT / file).read_text()}
    assert users == {"src/store"}


def test_pages_that_comments_name_exist():
    named = {
        page for file in FILES for page in re.findall(r"docs/[\w-]+\.md", (ROOT / file).read_text())
    }
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def symbols(*arguments):
    """Their names, by nm's letter for their kind."""
    found = defaultdict(set)
    for line in subprocess.check_output(["nm", "-P", *arguments], text=True).splitlines():
        if not line.endswith(":"):
            found[line.split()[1]].add(line.split()[0])
    return found


@pytest.mark.skipif(INSTRUMENTED, reason="instruments add names of their own")
def test_the_library_has_no_dead_function_and_never_prints_or_exits():
    inner = symbols(BUILD / "obj/internals.a")
    helper = symbols(*BUILD.glob("obj/tools/arrow/*.o"))["U"]
    public = symbols("-D", *BUILD.glob("libgraphkiln*.so"))["T"]
    assert inner["T"] - inner["U"] - helper - public == set()
    assert inner["U"] & {"stdout", "stderr", "printf", "puts", "perror", "exit", "abort"} == set()


def test_the_library_names_no_flag_of_the_command_line():
    """Exports and neo4j-admin's imports have flags of their own, and two files are for people."""
    flags = set(re.findall(r'"(--[\w-]+)"', (ROOT / "tools/graphkiln/flags.c").read_text()))
    own = re.compile(r"src/dialect/neo4j/|src/output/export/|src/suggest/write_mapping.c")
    assert flags and [
        (file, line.strip())
        for file in FILES
        if file.startswith("src/") and not own.match(file)
        for line in (ROOT / file).read_text().splitlines()
        if '"' in line and flags & set(re.findall(r"--[\w-]+", line))
        if not re.search(r"graphkiln build|\.empty_end", line)
    ] == []
