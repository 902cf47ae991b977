"""Globs, wherever a file can be named."""
import os
import shutil
import subprocess

import pytest

import manifests
from harness import PROGRAM, says

TREE = ["inv/2024/i_b.csv", "inv/2024/q/i_c.csv", "inv/i_a.csv"]
OTHERS = ["inv/.old/i_x.csv", "inv/2024/.i_y.csv", "inv/2024/note.txt"]


@pytest.fixture
def tree(folder):
    """Each file has one row, which is the file's own path."""
    for path in TREE + OTHERS:
        folder.write(path, f"path\n{path}\n")
    return folder


def mapping(pattern):
    return {"sources": [{"name": "s", "file": pattern, "vertices": [{"label": "T"}]}]}


def paths(graph):
    return [row["path"] for row in graph.rows]


@pytest.mark.parametrize(
    "pattern, found",
    [
        ("inv/**/i_*.csv", TREE),
        ("**/*.csv", TREE),
        ("inv/**.csv", TREE),
        ("inv/**/**/i_?.csv", TREE),
        ("inv/2**_[bc].csv", TREE[:2]),
        ("inv/**/q/*", TREE[1:2]),
        ("inv/2024/**", [TREE[0], OTHERS[2], TREE[1]]),
        ("inv/*/i_*.csv", TREE[:1]),
        ("inv/{.,2024{,/q}}/i_*.csv", [TREE[2], *TREE[:2]]),
        ("inv/{**/i_c,i_a,*_a,none}.csv", TREE[1:]),
        ("inv/.*/*.csv", OTHERS[:1]),
        ("inv/**/.*.csv", OTHERS[1:2]),
        ("inv//2024/../\\i_*.csv", TREE[2:]),
    ],
)
def test_what_a_pattern_matches(tree, pattern, found):
    assert paths(tree.build(mapping(pattern))) == found


def test_escapes_and_an_open_brace_are_plain(folder):
    for name in ["a*{1", "ab{1"]:
        folder.write(f"{name}.csv", f"path\n{name}\n")
    assert paths(folder.build(mapping("a\\*{?.csv"))) == ["a*{1"]


def test_any_depth_in_a_bind_and_in_the_flags(tree):
    bind = f"--bind=s={tree.path}/inv/**/i_*.csv"
    assert paths(tree.build(mapping("none.csv"), bind)) == TREE
    for style in ["glob", "regex"]:
        flags = ["--nodes=inv/**/i_*.csv", f"--path-pattern-style={style}"]
        assert paths(tree.load_both(*flags)) == TREE


def test_any_depth_in_a_script_and_in_a_manifest(tree):
    script = "load(File.directory('inv').fileMatches('**/*.csv')).asVertices { label 'T' }"
    tree.write("load.groovy", script)
    assert paths(tree.load_both("load.groovy")) == TREE
    manifests.write(tree, [manifests.vertex("p", "path")], [], [("", [{"vertex": "p"}])])
    assert paths(tree.load_both("m.yaml", "--bind=r0=inv/**/*.csv")) == TREE


def test_links_are_followed_but_give_no_file_twice(tree):
    tree.write("archive/i_d.csv", "path\narchived\n")
    tree.write("i_outside.csv", "path\noutside\n")
    links = {"2023": "../archive", "latest": "2024", "2024/up": "../..", "me": "me", "gone": "no"}
    for name, target in {**links, "i_z.csv": "i_a.csv", "2023/back": "../inv"}.items():
        (tree.path / "inv" / name).symlink_to(target)
    assert paths(tree.build(mapping("inv/**/i_*.csv"))) == ["archived", *TREE]


def test_what_a_glob_must_not_pass_over(tree):
    says(tree.refuse(mapping("inv/*")), "inv/2024")
    says(tree.refuse(mapping(["inv/**/*.csv", "inv/*.csv"])), "inv/i_a.csv is listed twice")
    says(tree.refuse(mapping("inv/**/*.json")), "no file matches inv/**/*.json")
    says(tree.refuse(mapping("{a,b}" * 17)), "100,000 alternatives")
    says(tree.refuse(mapping("*/" * 3000)), "too long")
    (tree.path / "inv/2024/i_lost.csv").symlink_to("nowhere")
    says(tree.refuse(mapping("inv/**/*.csv")), "inv/2024/i_lost.csv")


def test_a_folder_that_cannot_be_read_is_an_error(tree):
    tree.prepare(mapping("inv/**/*.csv"), {})
    # Root reads any folder, unless it gives up the capabilities for that.
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []
    if drop and not shutil.which("setpriv"):
        pytest.skip("needs setpriv")
    (tree.path / "inv/2024/q").chmod(0)
    command = [*drop, PROGRAM, "build", "mapping.yaml", "-o", "store.gk"]
    done = subprocess.run(command, cwd=tree.path, capture_output=True, text=True)
    (tree.path / "inv/2024/q").chmod(0o700)
    assert done.returncode == 1
    says(done.stderr, "cannot list inv/2024/q/", "Permission denied")


def test_a_regular_expression_finds_a_name_that_is_not_utf8(folder):
    folder.write(os.fsdecode(b"caf\xe9.csv"), "id:ID\n1\n")
    folder.run("build", "--nodes=.*\\.csv", "-o", "store.gk", "--quiet")
    assert folder.graph().rows == [{"id": "1"}]
