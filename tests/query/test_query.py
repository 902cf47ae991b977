"""The query command: its output, its refusals and its limits."""
import csv
import io
import json

import pytest

from harness import ROOT, says, table
from injection import injecting

GOLDEN = ROOT / "testdata/golden/format1.gk"


def refusal(folder, text, *flags):
    done = folder.run(
        "query", "store.gk", *flags, input=text.encode(errors="surrogateescape"), code=1
    )
    assert done.stdout == ""
    return done.stderr


ANSWERS = """
UNWIND [1, 3] AS x RETURN sum(x / [2][0]), sum(x / [2.0][0])
=> [[1, 2.0]]

MATCH (s:Ship) ORDER BY s.knots DESC LIMIT 1 MATCH (s)-[r IS BASED_AT]->(p IS Port) RETURN p.name
=> [["Ardvey"]]

RETURN replace('aé', '', '-'), 'a' || 'b', [1] || [2], 1 || null, 1_000, char_length('é')
=> [["-a-é-", "ab", [1, 2], null, 1000, 1]]

MATCH (a)-[r]->(b) WHERE elementId(r) IN ['e0', '1'] RETURN id(r), elementId(r), a = startNode(r)
=> [[0, "e0", true]]

WITH range(1, 9999) AS l UNWIND l AS x WITH l, x ORDER BY -x LIMIT 5000 RETURN sum(l[x - 1])
=> [[37497500]]

UNWIND [1, 2] AS n WITH {l: [x IN range(1, 30) | [x, CASE n WHEN 1 THEN 0 END]]} AS m
UNWIND range(1, 40) AS x RETURN [x, 0] IN m.l AS found, count(*) ORDER BY found
=> [[false, 20], [true, 30], [null, 30]]

UNWIND [3, 1, 2] AS n MATCH (v) WHERE v.id > 0 AND toInteger(v.knots) = 14 + 8 * (n - 1)
RETURN n, v.id ORDER BY n
=> [[1, 1], [2, 3]]

UNWIND [1, 2, 3] AS n MATCH (s:Ship) WHERE s.id > 1 AND 2 / (s.id - 1) = n RETURN n, s.id
=> [[1, 3], [2, 2]]

MATCH (:Port {name: 'Ardvey'})<-[:BASED_AT]-(s) RETURN s{.name, old: s.launched.year < 2000}
ORDER BY s.id
=> [[{"name": "Fulmar", "old": true}], [{"name": "Little Auk", "old": false}]]

MATCH (s:Ship {id: 1}) RETURN [x IN [s] WHERE x:Ferry | x.id], s:Launch|Ferry, s['na' + 'me']
=> [[[1], true, "Fulmar"]]

MATCH (s:Ship) WHERE s.id <= 3 CALL (s) { MATCH (s)-->(p) RETURN p.name AS port } RETURN s.id,
port
=> [[1, "Ardvey"], [2, "Nethwick"], [3, "Ardvey"]]

UNWIND [1, 2] AS x CALL { WITH x UNWIND [x, 5] AS y RETURN y ORDER BY y DESC LIMIT 1 UNION
RETURN 5 AS y } RETURN x, y
=> [[1, 5], [2, 5]]

UNWIND [1, 2] AS x OPTIONAL CALL (x) { WITH x WHERE x > 1 RETURN x AS y } RETURN x, y
=> [[1, null], [2, 2]]

MATCH (a:Port {name: 'Ardvey'}), (b:Port {name: 'Nethwick'}) RETURN
length(shortestPath((a)-[*]-(b)))
=> [[1]]

MATCH (:Ship {id: 1})-[r]->{2}(:Island) RETURN [e IN r | type(e)]
=> [[["BASED_AT", "ON"]]]

MATCH (n) WHERE elementId(n) IN ['0', '0', 'x'] OR false RETURN id(n)
=> [[0]]

MATCH (n) WHERE id(n) IN [1, 1.0, -1, 99999, null] RETURN elementId(n)
=> [["1"]]

CALL db.relationshipTypes()
=> [["BASED_AT"], ["ON"], ["SAILS_TO"]]

CALL db.labels() YIELD label AS l WHERE l < 'L' RETURN collect(l) AS all
=> [[["Ferry", "Island"]]]

CALL db.propertyKeys() YIELD propertyKey AS k WITH k WHERE k CONTAINS 'm' RETURN k
=> [["minutes"], ["name"]]

UNWIND [2, 4, 4, 4, 5, 5, 7, 9] AS x RETURN stDevP(x), avg(x), percentileCont(x, 0.5),
percentileDisc(x, 1)
=> [[2.0, 5.0, 4.5, 9]]

UNWIND [9223372036854775807, 9223372036854775807] AS x RETURN avg(x) > 9e18
=> [[true]]

UNWIND ['P1D', 'P2D'] AS x RETURN sum(duration(x)), avg(duration(x))
=> [["P3D", "P1DT12H"]]

UNWIND ['b', 'abc', 'aa', 'a'] AS x RETURN min(x), max(x)
=> [["a", "b"]]

UNWIND [1, 1.0, {a: 1, b: 2}, {b: 2, a: 1.0}, 0.0 / 0, 0.0 / 0, 0, -0.0] AS x RETURN
count(DISTINCT x)
=> [[4]]

UNWIND [40, 41] AS n WITH range(1, n) + [null] AS l UNWIND range(21, 42) AS x RETURN count(x IN
l)
=> [[41]]

UNWIND range(1, 1000) AS x RETURN toString(x) AS s ORDER BY x % 7 DESC, s SKIP 100 LIMIT 2
=> [["727"], ["734"]]

UNWIND range(1, 9999) AS i WITH i, range(i, i + 299) AS l, {a: [toString(i)]} AS m, [] AS none
UNWIND [1, 2, 3] AS j WITH l, m, none, j ORDER BY i % 9000 DESC LIMIT 4 RETURN l[0], m.a, none
=> [[8999, ["8999"], []], [8999, ["8999"], []], [8999, ["8999"], []], [8998, ["8998"], []]]

UNWIND range(1, 9000000000000) AS x RETURN x LIMIT 1
=> [[1]]

RETURN size(reduce(l = [], x IN range(1, 3000) | l + x))
=> [[3000]]

RETURN datetime() = datetime.statement(), date({year: 2020, week: 53, dayOfWeek: 5}),
date({year: 2020, ordinalDay: 60})
=> [[true, "2021-01-01", "2020-02-29"]]

RETURN datetime.fromEpochMillis(-1), date({year: 2020, quarter: 4, dayOfQuarter: 92})
=> [["1969-12-31T23:59:59.999Z", "2020-12-31"]]

RETURN point.distance(point({x: 0, y: 0}), point({x: 3, y: 4})),
round(point.distance(point({latitude: 0, longitude: 0}), point({latitude: 0, longitude: 1})))
=> [[5.0, 111320.0]]

MATCH (s:Ship {id: 1}) RETURN labels(s), keys(s), toJson(s{.knots})
=> [[["Ship", "Ferry"], ["id", "knots", "launched", "name"], "{\\"knots\\":14.5}"]]

MATCH p = (:Ship {id: 1})-->+(:Island) WHERE length(p) < 3
RETURN [v IN nodes(p) | v.name], [e IN relationships(p) | e:ON]
=> [[["Fulmar", "Ardvey", "Great Holm"], [false, true]]]

MATCH (s:Ship {id: 1})-[:BASED_AT]->*(x) RETURN x.name
=> [["Fulmar"], ["Ardvey"]]

MATCH (s:(Ferry|Launch)&!Port WHERE s.id > 1) OPTIONAL MATCH (s)<--(x) RETURN s.id, x:Port
=> [[2, null], [3, null]]

MATCH (s:Ship {id: 1}) RETURN exists(s.name), exists(s.berths), exists((s)-->()), exists((s)<--())
=> [[true, false, true, false]]

RETURN length(shortestPath((:Ship {id: 1})-[*]->(:Island {name: 'Little Holm'})))
=> [[3]]

MATCH (p:Port)<--(:Ship) RETURN p.name AS name, p.name + count(*) LIMIT 1
=> [["Ardvey", "Ardvey2"]]

MATCH (s:Ship) WHERE rand() < 2 RETURN count(*)
=> [[3]]

MATCH (s:Ship), (t:Ship) WHERE [x IN [s.knots] | x * 2] = [t.knots * 2] RETURN s.id, t.id
ORDER BY s.id
=> [[1, 1], [2, 2], [3, 3]]

UNWIND [0, 1, 2] AS n MATCH (s:Ship) WHERE s.id + n = 3 RETURN n, s.id
=> [[0, 3], [1, 2], [2, 1]]

UNWIND [1, 2] AS x WITH x, x + 1 AS y RETURN DISTINCT [i IN [[1]] | i + y] AS l
ORDER BY [i IN [[1]] | i + y] DESC
=> [[[[1, 3]]], [[[1, 2]]]]
"""


@pytest.mark.parametrize("case", ANSWERS.split("\n\n"), ids=lambda case: case[:40].strip())
def test_answers(ports, case):
    text, rows = case.split("=>")
    assert json.dumps(ports.query(text, "--memory=64M"), ensure_ascii=False) == rows.strip()


def test_elements_are_as_an_export_has_them(folder):
    folder.write("store.gk", GOLDEN.read_bytes())
    exported = [
        json.loads(line) for line in folder.run("export", "store.gk").stdout.split("\n")[:-1]
    ]
    rows = folder.query("MATCH (n) RETURN n UNION ALL MATCH ()-[n]->() RETURN n ORDER BY n")
    assert [row[0] for row in rows] == exported


def test_a_table_is_aligned_and_safe(ports):
    text = (
        "UNWIND [['日本', 1], ['a\\u001b\\n', 100]] AS r RETURN r[0] AS text, r[1] AS n, {`a b`: r}"
        " AS map"
    )
    assert ports.run("query", "store.gk", text).stdout.splitlines() == [
        "text     n    map",
        "-------  ---  " + "-" * 27,
        '日本       1  {"a b": ["日本", 1]}',
        'a\\x1B\\n  100  {"a b": ["a\\u001b\\n", 100]}',
    ]
    lines = ports.run("query", "store.gk", "UNWIND range(1, 3000) AS n RETURN n").stdout.split()
    assert lines[2:] == [str(n) for n in range(1, 3001)]


def test_csv_reads_back_and_holds_no_formula(ports):
    values = ["a,b", 'say "x"\n', "", None, "-5", -5, "=1+1", " @x", "+49-30-12", [1, "a"]]
    arguments = [
        "query",
        "store.gk",
        "UNWIND $all AS x RETURN x, 0 AS y",
        f"--param=all={json.dumps(values)}",
        "--format=csv",
    ]
    done, verbatim = ports.run(*arguments), ports.run(*arguments, "--verbatim")
    read = [[row[0] for row in csv.reader(io.StringIO(each.stdout))] for each in (done, verbatim)]
    assert read[0] == ["x", *values[:3], "", "-5", "-5", "'=1+1", "' @x", "'+49-30-12", '[1,"a"]']
    assert read[1][7:10] == values[6:9] and '\n"",0\n,0\n' in done.stdout
    says(done.stderr, "3 of the values", "--verbatim")


def test_a_script_from_a_file_or_stdin(ports):
    script = "\ufeff// first;\r\nRETURN ';' AS a;;\r\nRETURN 2 AS a; /* end */\r\n"
    ports.write("q.cypher", script)
    for done in [
        ports.run("query", "store.gk", "--format=jsonl", *how, input=script.encode())
        for how in (["-f", "q.cypher"], ["-"], [])
    ]:
        assert done.stdout == '{"a":";"}\n{"a":2}\n'
    says(ports.run("query", "store.gk", script + "RETURN b", code=1).stderr, "line 4, column 8")
    assert ports.query("UNWIND [1, 2] AS n RETURN n // one\rLIMIT 1") == [[1]]
    ports.run("query", "store.gk", " ; ", code=2)


def test_names_that_the_store_lacks_get_a_note(ports):
    done = ports.run("query", "store.gk", "MATCH (p:port)-[:SAIL_TO]->(q:port) RETURN p.berth")
    assert done.stderr.splitlines() == [
        'note: the store has no edge type "SAIL_TO"; the nearest is "SAILS_TO"',
        'note: the store has no label "port"; the nearest is "Port"',
        'note: the store has no vertex property "berth"; the nearest is "berths"',
    ]
    done = ports.run("query", "store.gk", "MATCH ()-[r]->() RETURN r.minuets")
    says(done.stderr, 'no edge property "minuets"; the nearest is "minutes"')


@pytest.mark.parametrize(
    "text, note",
    [
        ("(s:Ship) WHERE s.launched > '2010-01-01'", "or bounds; write date('...')"),
        ("(:Ship {id: '1'})", '"id" has the type int, which no string equals or bounds; leave the'),
        ("(s:Ship) WHERE s.launched < datetime('2010-01-01')", "no datetime equals or bounds; wri"),
        ("(s:Ship) WHERE s.id IN ['1', '2']", "leave the quotes off"),
        ("(s:Ship) WHERE s.launched STARTS WITH '2010'", "put toString() around it"),
        ("(s:Ship) WHERE s.id IN ['1', 2] OR s.id IN [] OR s.name CONTAINS 'a'", None),
        ("(p:Port) WHERE 7 = p.name", "put the value in quotes"),
        ("()-[r:SAILS_TO]->() WHERE r.minutes = true", "give a value of its type"),
        ("(:Port)-[:BASED_AT]->(:Ship)", 'the "BASED_AT" edges between these vertices all go the'),
        ("(s:Ship) WITH s MATCH (s)<--(:Port)", "turn the arrow round"),
        ("(s:Ship) WHERE 1 < s.id < 2.5 AND s.launched > date('2010-01-01') AND s.id = null", None),
        ("(:Ship)-->(:Port)<--(:Ferry), (:Port)-[:BASED_AT]-(:Ship), (:Ship)-->(:Island)", None),
        ("(n) WHERE NOT n:Ship MATCH (n)<-[:BASED_AT]-()", None),
        ("(n) OPTIONAL MATCH (n:Port) MATCH (n)-[:BASED_AT]->()", None),
    ],
)
def test_what_can_never_match_gets_a_note(ports, text, note):
    stderr = ports.run("query", "store.gk", f"MATCH {text} RETURN count(*)").stderr
    assert note in stderr and stderr.count("\n") == 1 if note else stderr == ""


REFUSALS = {
    "MATCH (n)\n  SET n.a = 1": ['line 2, column 3, at "SET n.a = 1"', "build --base"],
    "MATCH (n) WHERE EXISTS { CREATE () } RETURN n": ["CREATE would write"],
    "LOAD CSV FROM 'x' AS row RETURN row": ["LOAD CSV is not supported"],
    "CALL apoc.help('x')": ['no procedure "apoc.help"'],
    "RETURN 'é' + 1 / 0": ["column 16", "divided by zero"],
    "MATCH (s:Ship) RETURN sum(s.name)": ["column 23", 'not the string "Fulmar"'],
    "UNWIND [1, 'a'] AS n MATCH (n)-->() RETURN n": ["needs a vertex, not the int 1"],
    "MATCH (ferry) RETURN Ferry": ['no variable "Ferry"', 'the nearest is "ferry"'],
    "RETURN $x": ['"x" has been given no value'],
    "RETURN $0": ['"0" has been given no value'],
    "UNWIND [1] AS x UNWIND [2] AS x RETURN x": ["column 17", 'a variable "x" already'],
    "MATCH ()-[r]->(r) RETURN r": ["column 16", "type edge, but here it needs the type vertex"],
    "MATCH ()-[r]->()-[r]->() RETURN r": ["column 19", "never takes an edge twice"],
    "RETURN 1 AS a UNION RETURN 1 AS b": ["column 21", "need the same columns"],
    "RETURN 1 UNION ALL RETURN 1 UNION RETURN 1": ["column 29", "cannot be mixed"],
    "RETURN [(a)-->() | count(*)]": ["column 8", "comprehension cannot aggregate"],
    "MATCH (a) WHERE (a)-->(b) RETURN a": ["column 24", 'bring in the variable "b"'],
    "MATCH (a) RETURN (a)-->()": ["column 18", "can only be a test"],
    "RETURN COLLECT { RETURN 1, 2 }": ["column 8", "a RETURN of one column"],
    "MATCH (a) WHERE count(*) > 1 RETURN a": ["column 17", "count cannot aggregate here"],
    "RETURN sum(rand())": ["column 8", "cannot take a random value"],
    "MATCH () RETURN *": ["column 10", "no variables to return"],
    "WITH 1 RETURN 2": ["column 6", "needs a name"],
    "RETURN 1 AS a, 2 AS a": ["column 16", 'two columns have the name "a"'],
    "MATCH (a) RETURN min(a) ORDER BY max(a)": ["column 34", "not among the columns"],
    "MATCH (a) RETURN id(a) + count(*)": ["column 21", '"a" has no single value'],
    "UNWIND [1] AS x RETURN x LIMIT x": ["column 32", "LIMIT cannot depend on a row"],
    "RETURN 1 SKIP -1": ["SKIP cannot be negative"],
    "RETURN 1 SKIP 'a'": ["column 15", "SKIP needs an int, but this has the type string"],
    "RETURN 1 LIMIT 1 - 2": ["LIMIT needs an int of 0 or more, not the int -1"],
    "RETURN 1 ORDER BY 1 SKIP null": ["SKIP needs an int of 0 or more, not null"],
    "RETURN labels(1)": ["column 15", "labels needs a vertex, but this has the type int"],
    "UNWIND [1, 'a'] AS x RETURN x:A": ["a label needs a vertex or an edge, not the int 1"],
    "UNWIND [1, 'a'] AS r MATCH ()-[r]->() RETURN r": ["needs an edge, not the int 1"],
    "UNWIND [1, 'a'] AS x RETURN stDev(x)": ['needs numbers, not the string "a"'],
    "UNWIND [1, 'a'] AS x RETURN avg(x)": ['or else durations, not the string "a"'],
    "RETURN percentileDisc(1, 2)": ["a number from 0 to 1, not the int 2"],
    "UNWIND range(1, 1 / 0) AS x RETURN x": ["column 19", "divided by zero"],
    "RETURN exists(1)": ["exists needs a pattern or a property"],
    "OPTIONAL UNWIND [1] AS x RETURN x": ["column 10", "expected MATCH"],
    "MATCH (n $map) RETURN n": ["column 10", "{name: $map.name}"],
    "MATCH (n {a: 1}.a) RETURN n": ["expected a map of properties"],
    "MATCH ()-[*1[0]]->() RETURN 1": ["expected a number of edges"],
    "MATCH shortestPath(()-->()-->()) RETURN 1": ["column 7", "a pattern of one edge"],
    "MATCH ()-[r*]->() MATCH shortestPath(()-[r*]->()) RETURN r": ["column 42", "a new name"],
    "WITH 2 AS a " * 10001 + "RETURN a": ["10,000 variables"],
    "RETURN 1 || 2": ["two strings or two lists"],
    "RETURN COUNT { MATCH (a) UNION MATCH (b) }": ["needs a RETURN"],
    "RETURN row()": ["only for mappings"],
    "MATCH (n) RETURN 'a' + n": ["arithmetic needs numbers"],
    "MATCH (n) RETURN toJson([n])": ["properties()"],
    "MATCH (n) RETURN point({x: n, y: 1})": ["point needs values"],
    "RETURN '\udcff'": ["column 9", "not UTF-8"],
    "RETURN " + "(" * 5000: ["100 deep"],
    "RETURN " + "COUNT { RETURN " * 5000: ["100 deep"],
    "RETURN " + "COUNT { RETURN " * 20 + "1" + (" }" + " + 1" * 400) * 20: ["500 operations"],
    "CALL { " * 5000: ["100 deep"],
    "MATCH (n:" + "!" * 5000: ["100 deep"],
    "MATCH ()" + "--()" * 500 + " RETURN 1": ["more than 128"],
    "WITH 1 AS a " * 5000 + "RETURN a": ["2,000 steps"],
    "WITH [] AS a " + "WITH [a, a] AS a " * 100 + "RETURN a": ["67 million items"],
    "RETURN reduce(a = [], x IN range(1, 999) | [a])": ["200 deep"],
    " " * (17 << 20): ["16 MiB"],
}


@pytest.mark.parametrize("text", REFUSALS, ids=lambda text: ascii(text[:30]))
def test_refusals(ports, text):
    says(refusal(ports, text), *REFUSALS[text])


def test_a_parameter_must_be_json(ports):
    says(refusal(ports, "RETURN $name", "--param=name=Ada"), '"name"', "double quotes")


@pytest.mark.parametrize(
    "text",
    [
        "UNWIND range(1, 9000000000000) AS x RETURN count(*)",
        "WITH reduce(s = 'a', i IN range(1, 21) | s + s) AS s RETURN btrim(s, toUpper(s) + 'a')",
        (
            "WITH range(1, 9999) AS l RETURN any(a IN l WHERE any(b IN l WHERE any(c IN l WHERE c <"
            " 0)))"
        ),
    ],
)
def test_the_limit_on_time(ports, text):
    says(refusal(ports, text, "--timeout=0.1"), "limit of 0.1 s")


@pytest.mark.parametrize(
    "names, end", [(60000, ", a AS a0"), (4000, " WITH *" * 200 + " WITH 1")], ids=["as", "star"]
)
def test_the_limit_on_time_holds_for_binding_names(ports, names, end):
    """Each has a fault at its end, which there is no time to reach."""
    text = f"WITH 1 AS a WITH {', '.join(f'a AS a{i}' for i in range(names))}{end} RETURN 1"
    says(refusal(ports, text, "--timeout=0.5"), "limit of 0.5 s")


@pytest.mark.parametrize("rest", ["collect(x)", "x ORDER BY x", "x, count(*)", "count(DISTINCT x)"])
def test_the_limit_on_memory(ports, rest):
    says(
        refusal(ports, f"UNWIND range(1, 9000000000000) AS x RETURN {rest}", "--memory=8M"),
        "limit of 8 MiB",
    )


def test_a_batch_that_ran_out_of_memory_leaves_no_text_behind(ports):
    text = """WITH reduce(s = '0123456789', i IN range(1, 15) | s + s) AS s
        UNWIND range(10, 50) AS i RETURN DISTINCT size(s + toString(i))"""
    assert ports.query(text, "--memory=8M") == [[10 * 2**15 + 2]]


@pytest.mark.parametrize("before", ["", "1, "])
def test_a_sort_key_too_large_for_the_memory_is_not_passed_over(ports, before):
    text = f"""WITH reduce(s = 'z', i IN range(1, 18) | s + s) AS s UNWIND range(1, 3000) AS i
        RETURN i ORDER BY {before}CASE i WHEN 2000 THEN [x IN range(1, 40) | s] ELSE ['a'] END DESC
        LIMIT 1"""
    says(refusal(ports, text, "--memory=8M"), "limit of 8 MiB")
    assert ports.query(text, "--memory=128M") == [[2000]]


def answers_when_allocations_fail(folder, text):
    """The different answers that come of failing each allocation in turn, or none."""
    query = "query", "store.gk", text, "--format=csv", "--threads=1"
    answers = {folder.run(*query, env=injecting(kind="alloc", count="count")).stdout}
    for number in range(1, int(folder.read("count")) + 1):
        done = folder.run(*query, code=None, env=injecting(kind="alloc", at=number))
        assert done.returncode == 0 or (done.returncode == 1 and "memory" in done.stderr)
        if done.returncode == 0:
            answers.add(done.stdout)
    return [answer.split() for answer in answers]


LINKED = """
labels: {V: {key: id, types: {id: int}}}
sources:
  file: t.csv
  vertices: {label: V}
  edges: {type: E, from: {label: V, key: id}, to: {label: V, key: next, missing: create}}
"""


def test_a_long_trail_that_lacks_the_memory_to_step_back_loses_no_match(folder):
    """The trail's map of edges is due to grow when the last edge is popped. That edge is then taken
    again, without the loop before it."""
    chain = "".join(f"{i},{i + 1}\n" for i in range(95))
    mapping = LINKED.replace("{label: V}", "{label: V, properties: []}")
    folder.build(mapping, t=f"id,next\n94,94\n{chain}")
    text = "MATCH (:V {id: 0})-[*]->() RETURN count(*) AS n"
    assert answers_when_allocations_fail(folder, text) == [["n", "97"]]


def test_the_plan_does_not_depend_on_the_memory_for_a_sample(folder):
    """Only the sample tells that the search should start at b, which decides the first row."""
    rows = "".join(f"{i},{599 - i},x,{'y' if i % 100 == 0 else 'n'}\n" for i in range(600))
    folder.build(LINKED, t=f"id,next,common,rare\n{rows}")
    text = "MATCH (a {common: 'x'})-->(b {rare: 'y'}) RETURN b.id LIMIT 1"
    assert answers_when_allocations_fail(folder, text) == [["b.id", "0"]]


def test_a_property_that_lacks_memory_is_not_taken_from_other_rows(ports):
    text = """UNWIND [1, 2, 3] AS n MATCH (s:Ship) WHERE s.id > 1 AND 2 / (s.id - 1) = n
        RETURN n, s.id"""
    assert answers_when_allocations_fail(ports, text) == [["n,s.id", "1,3", "2,2"]]


def test_a_sort_that_lacks_the_memory_to_share_a_list_fails_cleanly(ports):
    text = """WITH range(1, 99) AS l UNWIND [1, 2, 3] AS x WITH l, x ORDER BY -x
        RETURN l[x] AS item"""
    assert answers_when_allocations_fail(ports, text) == [["item", "4", "3", "2"]]


@pytest.mark.parametrize("rest", ["max(s)", "s ORDER BY x DESC LIMIT 1", "s SKIP 299999"])
def test_rows_stream(ports, rest):
    text = f"UNWIND range(100001, 400000) AS x WITH x, 'a row ' + x AS s RETURN {rest}"
    assert ports.query(text, "--memory=8M") == [["a row 400000"]]


PLANS = {
    "MATCH p = ({id: 2})-[*]->(b) WHERE NOT any(v IN nodes(p) WHERE v:X) WITH b RETURN min(b)": [
        "Find",
        "Filter",
        "Reach",
        "Aggregate",
        "Compute",
    ],
    "MATCH (s:Ship) WITH s WHERE s.id = $x RETURN s": ["Find (s:Ship) by key", "Filter"],
    "MATCH ()-[r]->() WHERE id(r) = $x RETURN r": ["Find () by id", "Expand", "Filter"],
    "MATCH (a)-[:BASED_AT]->(p:Port) WHERE p.name = $x RETURN a": [
        "Find (p:Port) by key of Port, name",
        "Filter",
        "Expand",
    ],
    "MATCH (p:Port)<--(s:Ship {id: 2}) RETURN p": [
        "Find (s:Ship {id: 2}) by key",
        "Filter",
        "Expand",
    ],
    "MATCH (s:Ship) RETURN s.knots, count(*)": ["Find", "Aggregate", "Compute"],
    "MATCH (:Port)<-[r]-() RETURN count(r)": ["KnownCount", "Aggregate", "Compute"],
    "MATCH (s:Ship) RETURN count(s)": ["KnownCount", "Aggregate", "Compute"],
    "MATCH (s:Ship) WHERE s.id = 1 OR s.id = $x RETURN s": [
        "Find (s:Ship) by key of Ship, id or by key",
        "Filter",
    ],
    "MATCH (:Ship)-[:BASED_AT]->(p:Port {name: $x}) RETURN p, count(*)": [
        "Find (p:Port {name: $x}) by key",
        "Filter",
        "CountEdges",
        "Aggregate",
        "Compute",
    ],
    "MATCH (s:Ship {id: 2})-[*]->(p) RETURN DISTINCT p": ["Find", "Filter", "Reach", "Distinct"],
}


@pytest.mark.parametrize("text", PLANS)
def test_plans(ports, text):
    steps = [
        f"{step.strip()} {detail}"
        for step, detail, _ in ports.query("EXPLAIN " + text, "--param=x=1")
    ]
    assert [step[: len(start)] for step, start in zip(steps, PLANS[text])] == PLANS[text]
    assert len(steps) == len(PLANS[text])


def test_a_large_graph(folder):
    """A chain, with a hub that spans many chunks and columns that outgrow the cache."""
    count = 30000
    mapping = table(types={"id": "int", "n": "int"})
    mapping["sources"][0]["vertices"][0]["role"] = "t"
    mapping["sources"][0]["edges"] = [
        {"type": name.upper(), "from": "t", "to": {"label": "T", "key": name}}
        for name in ("next", "hub", "far")
    ]
    rows = [
        f"{i},{i % 7 or ''},{'x' * 200}{i},{i + 1 if i + 1 < count else ''},0,{i * 7919 % count}\n"
        for i in range(count)
    ]
    folder.prepare(mapping, {"t": "id,n,text,next,hub,far\n" + "".join(rows)})
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    ends = f"(a:T {{id: 0}}), (b:T {{id: {count - 1}}})"
    for text, answer in {
        f"MATCH {ends}, p = shortestPath((a)-[:NEXT*]-(b)) RETURN length(p)": [[count - 1]],
        "MATCH (:T {id: 100})-[:NEXT*]-(b) RETURN count(*)": [[count - 1]],
        "MATCH (:T {id: 0})-[:HUB]-(b) RETURN count(*)": [[count]],
        "MATCH (a:T)-[:NEXT]->(b)-[:HUB]->(h)<-[:HUB]-(a) RETURN count(*)": [[count - 1]],
        "MATCH (a:T), (b:T) WHERE toUpper(a.text) = toUpper(b.text) RETURN count(*)": [[count]],
        "MATCH (a:T) MATCH (b:T) WHERE b.text IN [a.text] RETURN count(*)": [[count]],
        "UNWIND range(0, 99999, 10) AS i MATCH ()-[r]->() WHERE id(r) = i RETURN count(*)": [
            [9000]
        ],
        "MATCH (a:T), (b:T) WHERE a.text = b.text RETURN count(*)": [[count]],
        "MATCH (a:T) WHERE a.n IN range(1, 999999) RETURN count(*)": [[count - count // 7 - 1]],
        "MATCH (a:T) WHERE a.id IN range(29990, 40000) RETURN count(*)": [[10]],
        "MATCH (a:T) WITH collect(a.id) AS ids MATCH (b:T) WHERE b.id IN ids RETURN count(*)": [
            [count]
        ],
        "MATCH (a:T) RETURN a.n AS n, count(*) ORDER BY n": [
            [n % 7 or None, len(range(n % 7, count, 7))] for n in range(1, 8)
        ],
    }.items():
        assert folder.query(text) == answer, text
    text = "MATCH (:T)-[:FAR]->(b) RETURN sum(toInteger(substring(b.text, 200)))"
    assert folder.query(text, "--memory=8M") == folder.query(text) == [[sum(range(count))]]
