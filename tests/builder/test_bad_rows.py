"""One run finds every bad row."""
import json

import pytest

from harness import TINY, says, table

MAPPING = """
    labels: {P: {key: id, types: {age: int}}}
    sources:
      - {file: p.csv, vertices: [{label: P}]}
      - {file: e.csv, edges: [{type: E, from: {label: P, key: a}, to: {label: P, key: b%s}}]}
    """
FILES = {
    "p": (
        b'id,age,note\na,3,"two\nlines"\nb,old,\nc,4,,extra\nd,5,"oops\n'
        b"e,6,caf\xe9\nf,7,x\0y\ng,8\nh,9,\na,4,\n"
    ),
    "e": "a,b\na,h\na,b \nx,y\n",
}


def test_every_kind_in_one_run(folder):
    message = folder.refuse(MAPPING % "", **FILES)
    says(
        message,
        'p.csv:4: column "age": "old" is not an int',
        'p.csv:5: the row "c,4,,extra" has 4 fields, but the header has 3',
        'p.csv:6: column "note": the quote that opens',
        'p.csv:7: column "note": "caf\\xE9"',
        "encoding: windows-1252",
        'p.csv:8: column "note": "x\\x00y" has a NUL',
        "p.csv:9: the row",
        'p.csv:11: column "age"',
        "3 at p.csv:2",
        'e.csv:3: column "b": there is no P with id "b " for the edge to end at',
        'e.csv:4: column "a"',
        "9 bad rows, so no store was written",
        "--max-bad-rows",
    )


def test_a_limit_lets_the_build_finish_and_the_rejects_have_each_row(folder):
    says(folder.refuse(MAPPING % "", "--max-bad-rows", 8, **FILES), "9 bad rows")
    graph = folder.build(MAPPING % "", "--max-bad-rows", 9, "--rejects", "bad.jsonl")
    assert graph.rows == [{"id": "a", "age": 3, "note": "two\nlines"}, {"id": "h", "age": 9}]
    assert graph.links() == [("a", "E", "h")]
    rejects = list(map(json.loads, folder.read("bad.jsonl").splitlines()))
    assert [(r["file"], r["line"], r["kind"], r["row"]) for r in rejects] == [
        ("p.csv", 4, "value", "b,old,"),
        ("p.csv", 5, "malformed", "c,4,,extra"),
        ("p.csv", 6, "malformed", 'd,5,"oops'),
        ("p.csv", 7, "encoding", "e,6,caf\\xE9"),
        ("p.csv", 8, "encoding", "f,7,x\\x00y"),
        ("p.csv", 9, "malformed", "g,8"),
        ("p.csv", 11, "conflict", "a,4,"),
        ("e.csv", 3, "dangling", "a,b "),
        ("e.csv", 4, "dangling", "x,y"),
    ]
    says(rejects[0]["reason"], '"old" is not an int')
    assert [more["column"] for more in rejects[-1]["more"]] == ["b"]


def test_rejects_are_written_by_a_build_that_fails_and_emptied_by_a_clean_one(folder):
    folder.prepare(MAPPING % "", FILES)
    folder.run("build", "mapping.yaml", "-o", "s.gk", "--rejects", "bad.jsonl", code=1)
    assert len(folder.read("bad.jsonl").splitlines()) == 9 and "s.gk" not in folder.names()
    folder.build(table(), "--rejects", "bad.jsonl", t="id\n1\n")
    assert folder.read("bad.jsonl") == b""


@pytest.mark.threads
def test_reports_come_in_input_order_at_any_thread_count(folder):
    kinds = [
        "{n},1,",
        "{n},x,",
        '{n},1,"a\r\nb"',
        '{n},1,"open',
        "0,{n},",
        "{n},1",
        '{n},1,"x"y',
        "{n},1,",
    ]
    people = "id,age,note\n" + "".join(
        kinds[n * n % 17 % 8].format(n=n) + "\n" for n in range(3000)
    )
    folder.prepare(
        MAPPING % "", {"p": people, "e": "a,b\n" + "".join(f"{n},{n * 7}\n" for n in range(2000))}
    )
    seen = set()
    for threads, tuning in [(1, None), (5, TINY), (3, "chunk=1000,portable=1")]:
        done = folder.run(
            "build",
            "mapping.yaml",
            "--dry-run",
            "--quiet",
            "--rejects",
            "bad.jsonl",
            "--threads",
            threads,
            tuning=tuning,
            code=1,
        )
        seen.add((done.stderr, done.stdout, folder.read("bad.jsonl")))
    assert len(seen) == 1
    places = [
        (r["file"] == "e.csv", r["line"])
        for r in map(json.loads, folder.read("bad.jsonl").splitlines())
    ]
    assert places == sorted(set(places)) and len(places) > 2000
    assert len(done.stderr.splitlines()) < 50
    says(done.stderr, "more like these", 'in all in column "age" of p.csv')


def test_a_rare_problem_is_not_hidden_by_a_common_one(folder):
    rows = "".join(f"{n},x,1\n" for n in range(1000))
    says(
        folder.refuse(table(types={"a": "int", "b": "int"}), t=f"id,a,b\n{rows}z,1,y\n"),
        "1,000 in all",
        't.csv:1002: column "b"',
    )


def test_a_dry_run_prints_what_a_build_would_give_and_writes_nothing(folder):
    folder.prepare(MAPPING % "", {"p": "id,age\na,1\nb,\n", "e": "a,b\na,b\n"})
    before = folder.names()
    text = folder.run("build", "mapping.yaml", "-o", "store.gk", "--dry-run").stdout
    summary = json.loads(folder.run("build", "mapping.yaml", "--dry-run", "--json").stdout)
    assert folder.names() == before
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    assert folder.run("info", "store.gk").stdout.endswith(text) and "age: int, on 1" in text
    assert {**summary["schema"], "size": len(folder.read("store.gk"))} == folder.info()


@pytest.mark.parametrize(
    "people, edges, hint",
    [
        (
            "id,code\nAnn,1\nBo,2\n",
            "a,b\nAnn,2\nBo,1\n",
            'they match column "code" of p.csv, which is probably the key',
        ),
        ("id\nAnn\nBo\n", "a,b,who\nAnn,2,Bo\nBo,1,Ann\n", 'the key is probably in column "who"'),
    ],
)
@pytest.mark.parametrize("missing", ["", ", missing: skip"])
def test_where_most_references_dangle_the_likely_column_is_named(
    folder, people, edges, hint, missing
):
    folder.prepare(MAPPING % missing, {"p": people, "e": edges})
    done = folder.run("build", "mapping.yaml", "-o", "s.gk", "--quiet", code=0 if missing else 1)
    says(
        done.stderr,
        "warning: e.csv: 2 edges in 2 rows left out",
        'most values in column "b" are not keys of P',
        hint,
    )


def test_swapped_ends_are_named(folder):
    message = folder.refuse(
        """
        labels: {P: {key: id}, Q: {key: id}}
        sources:
          - {file: p.csv, vertices: [{label: P}]}
          - {file: q.csv, vertices: [{label: Q}]}
          - {file: e.csv, edges: [{type: E, from: {label: P, key: a}, to: {label: Q, key: b}}]}
        """,
        p="id\np\n",
        q="id\nq\n",
        e="a,b\nq,p\n",
    )
    says(message, 'column "a" are not keys of P; they are probably keys of Q')


def test_rejects_replace_another_kind_of_file_only_with_force(folder):
    folder.write("keep.txt", "precious")
    says(folder.refuse(MAPPING % "", "--rejects", "keep.txt", **FILES), "keep.txt", "--force")
    assert folder.read("keep.txt") == b"precious"


def test_json_lines_that_start_as_rejects_do_are_not_taken_for_them(folder):
    folder.write("keep.jsonl", '{"file":"a.txt","line":3}\n')
    says(folder.refuse(MAPPING % "", "--rejects", "keep.jsonl", **FILES), "keep.jsonl", "--force")
