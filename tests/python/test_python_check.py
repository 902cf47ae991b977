"""Rules, on a store and in a build."""
import os
import pickle
import signal
import threading
from pathlib import Path

import graphkiln
import pytest

MAPPING = {
    "labels": {"T": {"key": "id", "types": {"id": "int"}}},
    "sources": {"file": "t.csv", "vertices": {"label": "T"}},
}


@pytest.fixture(autouse=True)
def files(in_scratch_folder):
    Path("t.csv").write_text("id\n1\n2\n3\n")
    Path("rules.cypher").write_text("// small\nMATCH (t:T) WHERE t.id > $most RETURN t.id AS id")


@pytest.fixture
def store():
    assert graphkiln.build(MAPPING, "t.gk").check is None
    with graphkiln.open("t.gk") as opened:
        yield opened


def test_a_report_is_true_only_if_all_rules_pass(store):
    assert store.check(Path("rules.cypher"), {"most": 3})
    Path("slip.cypher").write_text("MATCH (t:t) RETURN t")
    report = store.check(["rules.cypher", "slip.cypher"], {"most": 1}, limit=1, junit="out.xml")
    assert not report and (report.outcome, report.broken, report.trouble) == ("trouble", 1, 1)
    broken, trouble = report.failures
    assert (broken.name, broken.count, broken.rows) == ("small", 2, [{"id": 2}])
    assert 'the nearest is "T"' in trouble.error and "small: rules.cypher:2: 2 rows" in repr(report)
    assert 'failures="1" errors="1"' in Path("out.xml").read_text()


def test_what_keeps_all_rules_from_running_is_raised(store):
    with pytest.raises(graphkiln.Error, match="cannot read none.cypher"):
        store.check("none.cypher")
    with pytest.raises(graphkiln.Error, match="needs a file of rules"):
        store.check([])
    with pytest.raises(graphkiln.Error, match="which junit= never replaces"):
        store.check("rules.cypher", junit="t.gk")


def test_a_timeout_and_ctrl_c_stop_a_rule(store):
    slow = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN a"
    Path("slow.cypher").write_text(slow)
    assert "limit of 0.05 s" in store.check("slow.cypher", timeout=0.05).rules[0].error
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        store.check("slow.cypher")


def test_a_build_publishes_only_what_passes():
    with pytest.raises(graphkiln.CheckFailed, match="small: rules.cypher:2: 1 row") as caught:
        graphkiln.build(MAPPING, "t.gk", check="rules.cypher", parameters={"most": 2})
    assert pickle.loads(pickle.dumps(caught.value)).report.check.rules[0].rows == [{"id": 3}]
    assert not Path("t.gk").exists()
    report = graphkiln.build(MAPPING, "t.gk", check=["rules.cypher"], parameters={"most": 3})
    assert report.check.passed == 1 and Path("t.gk").exists()
    with pytest.raises(graphkiln.Error, match="need check="):
        graphkiln.build(MAPPING, "u.gk", junit="out.xml")
