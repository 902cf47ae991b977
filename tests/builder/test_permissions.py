"""Who can read what is written, and where a symbolic link takes it."""
import os
import struct
import subprocess

import pytest

from harness import PROGRAM, says
from injection import injecting

MAPPING = "{labels: {V: {key: id}}, sources: {name: v, file: v.csv, vertices: {label: V}}}"
BUILD = ["build", "mapping.yaml", "--base=store.gk", "--force", "-o"]
WRITERS = {
    "store": [*BUILD, "out"],
    "rejects": [*BUILD, "other.gk", "--rejects=out"],
    "export": ["export", "store.gk", "--force", "-o", "out"],
}
ACL = "system.posix_acl_access"

each_writer = pytest.mark.parametrize("writing", WRITERS.values(), ids=WRITERS)
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")


@pytest.fixture(params=["nameless", "named"])
def scene(request, folder, monkeypatch):
    before = os.umask(0o022)
    folder.build(MAPPING, v="id\na\n")
    for name, value in injecting(no_tmpfile=1).items() if request.param == "named" else []:
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(folder.path)
    yield folder
    os.umask(before)


def rights(path):
    found = os.stat(path)
    return found.st_uid, found.st_gid, found.st_mode & 0o7777


def give(path, owner, group, mode):
    os.chown(path, owner, group)
    os.chmod(path, mode)


def acl(user, group, other):
    """The rights of user 1234, of the owning group and of others, as the kernel takes them."""
    entries = [(1, 6, -1), (2, user, 1234), (4, group, -1), (16, user | group, -1), (32, other, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_acl(path, value, name=ACL):
    try:
        os.setxattr(path, name, value)
    except OSError:
        pytest.skip("the file system has no ACLs")


@as_root
@each_writer
def test_replacing_keeps_owner_group_and_mode(scene, writing):
    give(scene.write("out", "old"), 1234, 1235, 0o640)
    scene.run(*writing)
    assert rights("out") == (1234, 1235, 0o640) and scene.read("out") != b"old"


@as_root
@pytest.mark.parametrize("old, new", [(0o640, 0o600), (0o664, 0o644), (0o604, 0o600)])
def test_a_group_that_cannot_be_kept_passes_no_rights_on(scene, old, new):
    give("store.gk", 1234, 1235, old)
    subprocess.run(["setpriv", "--bounding-set=-chown", PROGRAM, *BUILD, "store.gk"], check=True)
    assert rights("store.gk") == (0, 0, new)


@each_writer
@pytest.mark.parametrize("base, new", [(0o600, 0o600), (0o640, 0o640), (0o666, 0o644)])
def test_a_result_is_no_wider_than_the_store_that_it_came_from(scene, writing, base, new):
    os.chmod("store.gk", base)
    for _ in ["new", "replaced"]:
        scene.run(*writing)
        assert rights("out")[2] == new
        os.chmod("out", 0o644)


@as_root
def test_a_base_s_group_is_not_the_new_file_s(scene):
    give("store.gk", 1234, 1235, 0o640)
    scene.run(*BUILD, "out")
    assert rights("out") == (0, 0, 0o600)


def test_an_acl_is_kept_and_counts_as_a_limit(scene):
    set_acl("store.gk", acl(user=4, group=0, other=0))
    scene.run(*BUILD, "store.gk")
    assert os.getxattr("store.gk", ACL) == acl(user=4, group=0, other=0)
    set_acl("store.gk", acl(user=0, group=4, other=4))
    scene.run(*BUILD, "out")
    assert rights("out")[2] == 0o600


def test_only_a_new_file_inherits_the_folder_s_acl(scene):
    set_acl(".", acl(user=4, group=4, other=0), "system.posix_acl_default")
    scene.run("build", "mapping.yaml", "-o", "out")
    assert os.getxattr("out", ACL) == acl(user=4, group=4, other=0)
    scene.run(*BUILD, "store.gk")
    assert ACL not in os.listxattr("store.gk") and rights("store.gk")[2] == 0o644


def test_temporary_files_with_names_are_private(folder):
    folder.build(MAPPING, v="id\na\n")
    with subprocess.Popen(
        [PROGRAM, *WRITERS["rejects"], "--bind=v=-"],
        cwd=folder.path,
        env={**os.environ, **injecting(no_tmpfile=1)},
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stderr.readline() == b"receiving input\n"
        assert [rights(path)[2] for path in folder.path.glob(".graphkiln-*")] == [0o600] * 2
        process.communicate(b"id\n")


@as_root
@pytest.mark.parametrize("subfolder", [False, True])
def test_a_folder_and_its_files_keep_their_permissions(scene, subfolder):
    exporting = [*WRITERS["export"], "--format=neo4j"]
    scene.run(*exporting)
    give("out", 1234, 1235, 0o2750)
    give("out/nodes-V.csv", 1236, 1237, 0o640)
    set_acl("out", acl(user=4, group=4, other=0), "system.posix_acl_default")
    os.remove("out/import.args")
    if subfolder:
        os.mkdir("out/mine")
    scene.run(*exporting)
    assert rights("out") == (1234, 1235, 0o2750) and os.listxattr("out")
    assert rights("out/nodes-V.csv") == (1236, 1237, 0o640)
    assert rights("out/import.args") == (0, 1235, 0o640)
    os.chmod("store.gk", 0o600)
    scene.run(*exporting)
    assert rights("out/nodes-V.csv")[2] == rights("out/import.args")[2] == 0o600


@each_writer
@pytest.mark.parametrize("dangling", [False, True])
def test_a_link_is_written_through(scene, writing, dangling):
    os.mkdir("far")
    os.symlink("far/next", "out")
    os.symlink("real", "far/next")
    if not dangling:
        scene.write("far/real", "old")
    scene.run(*writing)
    assert (os.readlink("out"), os.readlink("far/next")) == ("far/next", "real")
    assert scene.read("far/real") != b"old" and sorted(os.listdir("far")) == ["next", "real"]


def test_links_that_lead_to_no_place_for_a_file(scene):
    os.symlink("loop", "loop")
    says(scene.run(*BUILD, "loop", code=1).stderr, "Too many levels")
    os.symlink("other.gk", "out")
    says(scene.run(*WRITERS["rejects"], code=1).stderr, "both the store and the rejects")
    done = scene.shell("graphkiln export store.gk --force -o /proc/self/fd/1 >> v.csv", code=1)
    says(done.stderr, "stands for an open descriptor")


@as_root
def test_another_user_s_link_in_a_shared_folder_is_refused(scene):
    os.mkdir("shared")
    os.chmod("shared", 0o1777)
    os.symlink("../new.gk", "shared/out")
    os.lchown("shared/out", 1234, 1234)
    scene.run(*BUILD, "shared/out", code=1)
    assert "new.gk" not in scene.names()


def test_a_store_is_no_wider_than_one_that_it_queries(scene):
    os.chmod("store.gk", 0o600)
    source = {"store": "store.gk", "query": "MATCH (v) RETURN v.id AS id"}
    scene.prepare({"sources": {**source, "vertices": {"label": "W"}}}, {})
    scene.run("build", "mapping.yaml", "-o", "out")
    assert rights("out")[2] == 0o600
