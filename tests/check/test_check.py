"""The check command: outcomes, names that the store lacks, limits and JUnit XML."""
import os
import signal
import subprocess
import time
from xml.etree import ElementTree

import pytest

from harness import PROGRAM, says, table

PASSES = "// small\nMATCH (o:Order) WHERE o.total > 99 RETURN o;\n"
BREAKS = "// positive\nMATCH (o:Order) WHERE o.total < 0 RETURN o.id AS id ORDER BY id;\n"
MISSPELT = "// misspelt\nMATCH (o:Oder) RETURN o;\n"
ENDLESS = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b WITH a WHERE a + b < 0 RETURN a;"


def outcomes(report):
    return [rule["outcome"] for rule in report["rules"]]


def test_all_rules_run_and_the_worst_outcome_is_the_exit_code(shop):
    assert shop.check(PASSES, code=0)["ok"] is True
    assert outcomes(shop.check(BREAKS + PASSES, code=1)) == ["broken", "passed"]
    report = shop.check(MISSPELT + BREAKS + "RETURN (;" + PASSES, code=2)
    assert outcomes(report) == ["trouble", "broken", "trouble", "passed"]
    totals = [report[name] for name in ["ok", "outcome", "error", "passed", "broken", "trouble"]]
    assert totals == [False, "trouble", None, 1, 1, 2]
    broken = report["rules"][1]
    assert (broken["name"], broken["file"], broken["line"]) == ("positive", "rules.cypher", 4)
    assert (broken["count"], broken["rows"]) == (2, [{"id": 2}, {"id": 3}])


def test_the_text_for_people(shop):
    shop.write("a.cypher", PASSES + BREAKS)
    done = shop.run("check", "store.gk", "a.cypher", "-", "--limit=1", input=b"MATCH", code=2)
    assert done.stdout.splitlines() == [
        "passed   small",
        "BROKEN   positive (a.cypher:4): 2 rows",
        "    id",
        "    --",
        "     2",
        "    and 1 more",
        "TROUBLE  MATCH",
        "3 rules: 1 passed, 1 broken, 1 in trouble",
    ]
    assert done.stderr == '    stdin:1:6: expected "(", but found the end\n'
    done = shop.run("check", "store.gk", "a.cypher", "--quiet", "--limit=0", code=1)
    assert done.stdout == "BROKEN   positive (a.cypher:4): 2 rows\n"


NO_TOTAL = 'no "Customer" vertex has the property "total"; it belongs to "Order"'
NO_NAEM = 'no vertex property "naem"; the nearest is "name"'
SLIPS = {
    "MATCH (c:Custmer) RETURN c": 'no label "Custmer"; the nearest is "Customer"',
    "MATCH (c) WHERE c:Customer|Client AND false RETURN c": 'no label "Client"',
    "MATCH (c:Customer) WHERE (c)-[:PLACD]->() RETURN c": '"PLACD"; the nearest is "PLACED"',
    "MATCH (c:Customer) WHERE EXISTS { (c)-->(:order) } RETURN c": 'the nearest is "Order"',
    "MATCH (c) UNWIND [c] AS x WITH x WHERE x:Nobody RETURN x": 'no label "Nobody"',
    "MATCH (c:Customer) WHERE c.total < 0 RETURN c": NO_TOTAL,
    "MATCH (c {total: 7}) WHERE c:Customer RETURN c": NO_TOTAL,
    "MATCH (c:Customer) WITH c AS d WHERE d['total'] < 0 RETURN d": NO_TOTAL,
    "MATCH (c:Customer) WHERE c.naem IS NULL RETURN c": NO_NAEM,
    "MATCH (c:Customer {naem: 'x'}) RETURN c": NO_NAEM,
    "MATCH (c) WHERE c['naem'] = 'x' RETURN c": NO_NAEM,
    "MATCH (c:Customer) WHERE false RETURN c{.naem}": NO_NAEM,
    "MATCH (c) WITH collect(c) AS l WHERE any(x IN l WHERE x.naem = 'x') RETURN 1": NO_NAEM,
    "MATCH p = ()-->() WHERE head(nodes(p))['naem'] = 'x' RETURN p": NO_NAEM,
    "MATCH ()-[:PLACED*1..2 {chanel: 'x'}]->() RETURN 1": '"chanel"; the nearest is "channel"',
    "MATCH ()-[r:PLACED]->() WHERE r.total < 0 RETURN r": 'no edge property "total"',
    "MATCH (o:Order) WHERE o.by = 7 RETURN o": 'no vertex property "by"',
    "MATCH (o:Order) WHERE o.day > '2030-01-01' RETURN o": "write date('...')",
    "MATCH (o:Order) WHERE o.total > $most RETURN o": '"most" has been given no value',
    "MATCH (o:Order) WHERE o.id / 0 > 1 RETURN o": "divided by zero",
    "MATCH (o:Order) DELETE o": "would write",
}


def test_slips_are_trouble(shop):
    rules = shop.check(";\n".join(SLIPS), code=2)["rules"]
    assert len(rules) == len(SLIPS)
    for line, (rule, message) in enumerate(zip(rules, SLIPS.values()), 1):
        assert rule["outcome"] == "trouble", rule
        says(rule["error"], f"rules.cypher:{line}:", message)


PASSING = {
    "MATCH (r:Refund) WHERE r.amount < r.other RETURN r": ['the store has no "Refund" vertices'],
    "MATCH ()-[r:REFUNDS]->() WHERE r.why IS NULL RETURN r": ['the store has no "REFUNDS" edges'],
    "MATCH (c:Customer {fax: ''}) RETURN c": ['no vertex has a value for the property "fax"'],
    "MATCH (:Order)-[:PLACED]->(c:Customer) RETURN c": [
        'the "PLACED" edges between these vertices all go the other way; turn the arrow round'
    ],
    "MATCH (n:Customer|Order) WHERE n.total > 99 OR n.name = '' RETURN n": [],
    "MATCH (n) WHERE 'password' IN keys(n) OR 'Draft' IN labels(n) RETURN n": [],
    "MATCH (n) UNWIND ['pin'] AS k WITH n WHERE n[k] IS NOT NULL RETURN n": [],
    "WITH {a: 1} AS m WHERE m.b = 1 OR m['c'] = 1 RETURN m": [],
    "MATCH (o:Order) WITH count(o) AS n WHERE n <> 3 RETURN n": [],
    "MATCH (o:Order) WHERE o.total > 99 RETURN o.id, count(*)": [],
    "RETURN 1 LIMIT 0": [],
}


def test_what_is_no_slip_passes(shop):
    rules = shop.check(";".join(PASSING), code=0)["rules"]
    assert [rule["notes"] for rule in rules] == list(PASSING.values())
    (rule,) = shop.check("MATCH (c:Customer) WHERE c.fax IS NULL RETURN c", code=1)["rules"]
    assert rule["count"] == 2


def test_a_key_that_is_no_property_is_trouble(shop):
    shop.prepare(table() | {"labels": {"T": {"key": "id", "keep_key": False}}}, {"t": "id\n1\n"})
    shop.run("build", "mapping.yaml", "-o", "store.gk", "--force")
    says(shop.check("MATCH (t:T {id: '2'}) RETURN t", code=2)["rules"][0]["error"], "use key(n)")


def test_a_rule_that_can_never_pass_says_why(shop):
    hopeless = [
        "MATCH (o:Order) WHERE o.total > 99 RETURN count(*)",
        "MATCH (o:Order) WITH count(o) AS n RETURN n = 3 LIMIT 1",
        "OPTIONAL MATCH (o:Order {id: 9}) RETURN o",
        "RETURN EXISTS { (:Order {id: 9}) }",
        "EXPLAIN MATCH (o:Order) RETURN o",
    ]
    grouped = "MATCH (o:Order) RETURN o.id, count(*)"
    rules = shop.check(";".join([*hopeless, grouped]), code=1)["rules"]
    assert ["can never pass" in "".join(rule["notes"]) for rule in rules] == [True] * 5 + [False]


def test_all_rows_are_counted_in_little_memory(shop):
    many = "UNWIND range(1, 1500) AS a UNWIND range(1, 1000) AS b RETURN a, b;"
    long = "UNWIND range(1, 9) AS a RETURN reduce(s = 'abc', i IN range(1, 17) | s + s)"
    first, second = shop.check(many + long, "--memory=16M", code=1)["rules"]
    assert (first["count"], first["rows"]) == (1500000, [{"a": 1, "b": b} for b in range(1, 11)])
    assert (second["count"], len(second["rows"])) == (9, 2)


def test_a_sort_spills_to_the_folder_that_is_given(shop):
    rule = "UNWIND range(1, 900) AS a UNWIND range(1, 900) AS b RETURN a, b ORDER BY b"
    (result,) = shop.check(rule, "--memory=8M", "--threads=1", "--temp-dir=none", code=2)["rules"]
    says(result["error"], "temporary file in none")


def test_limits_and_parameters_are_for_each_rule(shop):
    large = "UNWIND range(1, 900) AS a UNWIND range(1, 900) AS b RETURN collect([a, b]);"
    rules = f"{ENDLESS}\n {large}\nMATCH (o:Order) WHERE o.total > $most RETURN o.id"
    slow, _, last = shop.check(rules, "--timeout=0.05", "--param=most=4", code=2)["rules"]
    says(slow["error"], "rules.cypher:1:1: ", "limit of 0.05 s")
    assert last["rows"] == [{"o.id": 1}]
    (rule,) = shop.check("\n " + large, "--memory=8M", code=2)["rules"]
    says(rule["error"], "rules.cypher:2:2: ", "raise --memory")


def test_junit_has_failures_and_errors(shop):
    shop.write("report.xml", "stale")
    shop.write("more.cypher", PASSES)
    shop.check(PASSES + BREAKS + MISSPELT, "more.cypher", "--junit=report.xml", code=2)
    root = ElementTree.fromstring(shop.read("report.xml"))
    counts = [list(map(each.get, ["tests", "failures", "errors"])) for each in [root, *root]]
    assert counts == [["4", "1", "1"], ["3", "1", "1"], ["1", "0", "0"]]
    passed, broken, trouble = root.find("testsuite[@name='rules.cypher']")
    assert (passed.get("name"), passed.get("line"), len(passed)) == ("small", "2", 0)
    assert broken.find("failure").text == "2 rows\nid\n--\n 2\n 3\n"
    says(trouble.find("error").get("message"), "rules.cypher:6:10: ", 'no label "Oder"')


def test_text_stays_text(shop):
    name = '<a b="c">&]]> \x1b[2J \uffff é'
    query = "RETURN '</failure>\\u0000\\u001b\\uFFFE' AS `\x07`, ['\x9b']"
    shop.write("a\x1b<.cypher", f"// {name}\n{query}")
    done = shop.run("check", "store.gk", "a\x1b<.cypher", "--junit=report.xml", code=1)
    assert not set(done.stdout) & set("\0\x07\x1b\x9b")
    case = ElementTree.fromstring(shop.read("report.xml")).find("testsuite/testcase")
    assert case.get("name") == '<a b="c">&]]> \\x1B[2J \\uffff é'
    assert case.get("file") == "a\\x1B<.cypher"
    says(case.find("failure").text, "</failure>\\x00\\x1B\\ufffe")
    (rule,) = shop.check("RETURN '\\u001b é' AS `é`", code=1)["rules"]
    assert rule["rows"] == [{"é": "\x1b é"}]


@pytest.mark.parametrize("store, rules", [("none.gk", "rules.cypher"), ("store.gk", "none.cypher")])
def test_a_check_that_cannot_start_leaves_no_stale_report(shop, store, rules):
    shop.check(PASSES, "--junit=report.xml", code=0)
    done = shop.run("check", store, rules, "--junit=report.xml", "--json", code=2)
    says(done.stdout, '"ok":false', "No such file")
    says(ElementTree.fromstring(shop.read("report.xml")).find(".//error").text, "none.")


def test_junit_never_replaces_a_store_or_the_rules(shop):
    shop.write("rules.cypher", BREAKS)
    shop.write("other.gk", shop.read("store.gk"))
    shop.write("damaged.gk", "x")
    os.symlink("rules.cypher", shop.path / "soft")
    os.link(shop.path / "store.gk", shop.path / "hard")
    before = {name: shop.read(name) for name in shop.names()}
    for target in ["./store.gk", "rules.cypher", "soft", "hard", "other.gk"]:
        done = shop.run("check", "store.gk", "rules.cypher", "--junit", target, code=2)
        says(done.stderr, "never replace")
    shop.run("check", "damaged.gk", "rules.cypher", "--junit=damaged.gk", code=2)
    shop.shell("graphkiln check store.gk - --junit rules.cypher < rules.cypher", code=2)
    done = shop.run("check", "store.gk", "rules.cypher", "--junit=no/such.xml", code=2)
    assert done.stdout == "" and "cannot write no/such.xml" in done.stderr
    assert {name: shop.read(name) for name in shop.names()} == before


def test_the_report_is_as_private_as_the_store(shop):
    os.chmod(shop.path / "store.gk", 0o600)
    shop.check(BREAKS, "--junit=report.xml", code=1)
    assert (shop.path / "report.xml").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "words", ["check store.gk rules.cypher", "build mapping.yaml -o new.gk --check rules.cypher"]
)
def test_ctrl_c_stops_it_and_leaves_nothing(shop, words):
    shop.write("rules.cypher", ENDLESS * 2)
    before = shop.names()
    command = [PROGRAM, *words.split(), "--junit=report.xml"]
    with subprocess.Popen(command, cwd=shop.path, stderr=subprocess.PIPE) as process:
        while "build" in words and process.stderr.readline() not in (b"checking\n", b""):
            pass
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == -signal.SIGINT
    assert shop.names() == before
