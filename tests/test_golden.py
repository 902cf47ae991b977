"""A store of each released format opens, whole, in every later version."""
from harness import ROOT, says

GOLDEN = ROOT / "testdata/golden"
STORE = GOLDEN / "format1.gk"
DIGEST = "0024ed1bb3be25f653ef0d422338c0b0"


def test_it_is_sound_and_holds_what_it_was_built_from(folder):
    folder.run("verify", STORE, "--digest", DIGEST.upper())
    fresh, golden = folder.load(GOLDEN / "mapping.yaml"), folder.graph(STORE)
    assert (golden.vertices, golden.edges) == (fresh.vertices, fresh.edges)
    folder.run("diff", STORE, "store.gk")
    says(
        folder.run("get", STORE, "Thing", "a").stdout,
        '"2020-07-01T12:00:00.000000001+02:00[Europe/Oslo]"',
        "601 edges out",
    )


def test_it_has_every_type(folder):
    found = {
        kind
        for kinds in folder.info(STORE)["key_spaces"]["Thing"]["properties"].values()
        for kind in kinds
    }
    kinds = "string int float bool date datetime time localtime localdatetime duration point json"
    assert found == {kind + end for kind in kinds.split() for end in ("", "[]")}


def test_it_serves_as_a_base(folder):
    folder.load("--base", STORE)
    assert {**folder.info(), "size": 0} == {**folder.info(STORE), "size": 0}


def test_another_digest_fails(folder):
    says(folder.run("verify", STORE, "--digest", "0" * 32, code=1).stderr, DIGEST, "0" * 32)
    says(folder.run("verify", STORE, "--digest", DIGEST[:8], code=2).stderr, "32 hexadecimal")


def test_a_newer_format_is_refused_by_every_command(folder):
    data = bytearray(STORE.read_bytes())
    data[-16] = 2
    folder.write("newer.gk", bytes(data))
    for command in [
        "info newer.gk",
        "verify newer.gk",
        "export newer.gk",
        "get newer.gk Thing a",
        "diff newer.gk newer.gk",
        "build --base newer.gk -o x.gk",
    ]:
        done = folder.run(*command.split(), code=2 if "diff" in command else 1)
        says(done.stderr, "store format 2", "upgrade")
