"""build --check publishes only a store that passes."""
import json
import os
from xml.etree import ElementTree

import pytest

from harness import says
from injection import injecting

RULE = "// big enough\nMATCH (o:Order) WHERE o.total < $least RETURN o.id"
BUILDS = {
    "a mapping": ["mapping.yaml"],
    "a mapping in place": ["mapping.yaml", "--base=store.gk"],
    "a merge in place": ["--base=store.gk"],
    "neo4j-admin's flags": ["--nodes=Order=nodes.csv"],
}


def contents(folder):
    return {name: folder.read(name) for name in folder.names()}


@pytest.mark.parametrize("kind", BUILDS)
def test_only_a_store_that_passes_is_published(shop, kind):
    shop.write("nodes.csv", "id:ID,total:float\n1,5\n2,-3\n3,-1\n")
    shop.write("rules.cypher", RULE)
    words = ["build", *BUILDS[kind], "-o", "store.gk", "--force", "--json", "--check=rules.cypher"]
    before, inode = contents(shop), (shop.path / "store.gk").stat().st_ino
    done = shop.run(*words, "--param", "least=0", code=1)
    summary = json.loads(done.stdout)
    assert (summary["ok"], summary["store"], summary["size"]) == (False, None, 0)
    assert (summary["check"]["outcome"], summary["check"]["rules"][0]["count"]) == ("broken", 2)
    says(done.stderr, "BROKEN   big enough", "1 of 1 rule did not pass, so no store was written")
    assert contents(shop) == before and (shop.path / "store.gk").stat().st_ino == inode

    done = shop.run(*words, "--param=least=-9", "--quiet")
    assert json.loads(done.stdout)["check"]["ok"] and "big enough" not in done.stderr
    assert (shop.path / "store.gk").stat().st_ino != inode and shop.names() == list(before)
    shop.run("verify", "store.gk")


def test_nothing_is_left_where_temporary_files_need_names(shop):
    shop.write("rules.cypher", RULE)
    before = contents(shop)
    words = ["build", "mapping.yaml", "-o", "store.gk", "--force", "--check=rules.cypher"]
    env = injecting(no_tmpfile=1)
    says(shop.run(*words, "--param=least=0", code=1, env=env).stderr, "2 rows")
    shop.run(*words, "--param=least=-9", "--dry-run", "--temp-dir=.", env=env)
    assert contents(shop) == before


def test_a_check_leaves_no_trace_in_the_store(shop):
    shop.write("rules.cypher", RULE)
    flags = ["--check=rules.cypher", "--param=least=-9", "--junit=report.xml"]
    shop.run("build", "mapping.yaml", "-o", "new.gk", *flags)
    assert shop.read("new.gk") == shop.read("store.gk")
    modes = {(shop.path / name).stat().st_mode for name in ["new.gk", "store.gk", "report.xml"]}
    assert len(modes) == 1


def test_trouble_in_any_file_fails_the_build_and_is_in_the_report(shop):
    shop.write("a.cypher", "RETURN 1 LIMIT 0")
    shop.write("b.cypher", "MATCH (o:Oder) RETURN o")
    flags = ["--check=a.cypher", "--check", "b.cypher", "--junit=report.xml"]
    done = shop.run("build", "mapping.yaml", "-o", "new.gk", *flags, code=1)
    says(done.stderr, "b.cypher:1:10: ", 'the nearest is "Order"')
    root = ElementTree.fromstring(shop.read("report.xml"))
    assert (root.get("tests"), root.get("errors")) == ("2", "1") and "new.gk" not in shop.names()


@pytest.mark.parametrize("text, message", [("RETURN 1;\nMATCH (", ":2:8: "), ("", "no rules")])
def test_the_rules_are_parsed_before_any_input_is_read(shop, text, message):
    shop.write("r.cypher", text)
    stderr = shop.fail("mapping.yaml", "--check=r.cypher", "--bind-command=orders.csv=touch ran")
    says(stderr, "r.cypher", message)


def test_a_dry_run_checks_a_temporary_store(shop):
    shop.write("rules.cypher", RULE)
    before = contents(shop)
    words = ["build", "mapping.yaml", "--dry-run", "--json", "--check=rules.cypher", "--temp-dir=."]
    failed = json.loads(shop.run(*words, "--param=least=0", code=1).stdout)
    passed = json.loads(shop.run(*words, "--param=least=-9", "-o", "new.gk").stdout)
    assert (failed["check"]["broken"], passed["check"]["passed"]) == (1, 1)
    assert (passed["store"], passed["size"]) == (None, 0) and contents(shop) == before


def test_bad_rows_come_before_the_rules(shop):
    shop.write("rules.cypher", RULE)
    shop.write("customers.csv", "id\nx\n")
    words = ["build", "mapping.yaml", "-o", "new.gk", "--json", "--check=rules.cypher"]
    assert "check" not in json.loads(shop.run(*words, code=1).stdout)


def test_no_output_replaces_an_input_or_another_output(shop):
    shop.write("rules.cypher", "RETURN 1 LIMIT 0")
    os.mkdir(shop.path / "sub")
    before = {name: shop.read(name) for name in shop.names() if name != "sub"}
    for flags in [
        "-o new.gk --junit sub/../new.gk",
        "-o new.gk --junit orders.csv",
        "-o new.gk --junit mapping.yaml",
        "-o new.gk --junit rules.cypher",
        "-o new.gk --junit store.gk --base store.gk",
        "-o new.gk --junit both --rejects both",
        "-o new.gk --rejects rules.cypher",
        "-o rules.cypher",
    ]:
        shop.run("build", "mapping.yaml", "--force", "--check=rules.cypher", *flags.split(), code=1)
    os.rmdir(shop.path / "sub")
    assert contents(shop) == before


def test_the_options_for_rules_need_rules(shop):
    says(shop.fail("mapping.yaml", "--junit=report.xml", code=2), "need --check")


def test_a_sort_spills_to_the_folder_of_the_build(shop):
    rows = "UNWIND range(1, 900) AS a UNWIND range(1, 900) AS b"
    shop.write("rules.cypher", f"{rows} RETURN a, b ORDER BY b")
    words = ["build", "mapping.yaml", "-o", "new.gk", "--check=rules.cypher", "--memory=16M"]
    says(shop.run(*words, "--temp-dir=.", env={"TMPDIR": "none"}, code=1).stderr, "810,000 rows")
