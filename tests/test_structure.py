"""Includes point one way, and no function is left without a caller."""
import graphlib
import re
import subprocess
from collections import defaultdict

import pytest

from harness import BUILD, INSTRUMENTED, ROOT

LAYERS = re.findall(r"^\| `(\w+/\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
FILES = sorted(
    str(path.relative_to(ROOT))
    for pattern in ["include/*/*.h", "src/**/*.[ch]", "tools/graphkiln/*.[ch]"]
    for path in ROOT.glob(pattern)
)


def folder_of(file):
    return file.rsplit("/", 1)[0]


def layer_of(file):
    return "/".join(file.split("/")[:2])


def is_in_subfolder(file):
    return folder_of(file) != layer_of(file)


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


def test_subfolders_have_no_cycle():
    needs = defaultdict(set)
    for file in filter(is_in_subfolder, FILES):
        needs[folder_of(file)] |= {folder_of(h) for h in includes(file) if is_in_subfolder(h)}
        needs[folder_of(file)] -= {folder_of(file)}
    assert set(graphlib.TopologicalSorter(needs).static_order()) >= set(needs)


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
    public = symbols("-D", *BUILD.glob("libgraphkiln*.so"))["T"]
    assert inner["T"] - inner["U"] - public == set()
    assert inner["U"] & {"stdout", "stderr", "printf", "puts", "perror", "exit", "abort"} == set()
