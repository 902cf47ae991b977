"""The command line: usage, what it prints, and what it does to files."""
import json
import os
import pty
import subprocess

import pytest

from harness import PROGRAM, ROOT, says, table

COMMANDS = "suggest convert build info get query serve export verify diff check".split()
DEMO = ROOT / "testdata/demo/mapping.yaml"


@pytest.fixture
def demo(folder):
    folder.run("build", DEMO, "-o", "store.gk")
    return folder


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(folder, command):
    says(folder.run("--help").stdout, f"  {command} ")
    text = folder.run(command, "--help").stdout
    says(text, f"usage: graphkiln {command}")
    says(text.split("Example")[1], f"graphkiln {command}")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "bild",
        "build",
        "build m.yaml",
        "build m.yaml -o",
        "build a b -o s",
        "build m -o s --nope",
        "build m -o s --threads 0",
        "build m -o s --threads two",
        "build m -o s --memory 1K",
        "build m -o s --memory lots",
        "build m -o s --max-bad-rows -1",
        "build m -o s --bind x",
        "info",
        "get s.gk T",
        "export s.gk --format xml",
        "verify a b",
    ],
)
def test_wrong_usage_exits_with_2(folder, arguments):
    done = folder.run(*arguments.split(), code=2)
    assert done.stdout == "" and "--help" in done.stderr


@pytest.mark.parametrize(
    "arguments, advice",
    [
        ("bild", "  build "),
        ("build people.csv -o s", "graphkiln suggest *.csv > mapping.yaml"),
        ("build A.CSV.gz b.csv", "A.CSV.gz holds rows"),
        ("build m.yaml s.gk", "needs -o"),
        ("query s.gk MATCH (n) RETURN n", "single quotes"),
        ("query s.gk x --format xml", "use table, csv, jsonl, parquet or arrow"),
        ("query s.gk x --param a", "NAME=JSON"),
        ("query s.gk x --timeout soon", "a number of seconds"),
        ("export s.gk -o s.csv", "s.csv needs --format"),
        ("serve s.gk --http 70000", "up to 65535"),
        ("build @absent", "cannot read the arguments in absent: No such file"),
        ("build @.", "Is a directory"),
        ("build --nodes=a.csv -o s --force=maybe", "true or false"),
    ],
)
def test_a_slip_gets_its_remedy(folder, arguments, advice):
    says(folder.run(*arguments.split(), code=2).stderr, advice)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_of_arguments_with_any_line_end(folder, end):
    folder.write("args", end.join(["# it's a comment", "--nodes=T=t.csv", "--quiet", ""]))
    assert folder.load("@args", t="id:ID\na\n").rows == [{"id": "a"}]


def test_an_export_follows_the_name_of_its_file(demo):
    demo.shell("graphkiln export store.gk -o a.GraphML && graphkiln export store.gk -o a.ndjson")
    assert (demo.read("a.GraphML")[:5], demo.read("a.ndjson")[:7]) == (b"<?xml", b'{"type"')


def test_a_query_file_that_cannot_be_read(demo):
    says(demo.run("query", "store.gk", "-f", "absent", code=1).stderr, "absent: No such file")
    demo.write("wide", "RETURN 1".encode("utf-16"))
    says(demo.run("query", "store.gk", "-f", "wide", code=1).stderr, "save it as UTF-8")


def test_an_existing_file_needs_force(folder):
    folder.write("store.gk", "precious").chmod(0o600)
    says(folder.run("build", DEMO, "-o", "store.gk", code=1).stderr, "already exists", "--force")
    assert folder.read("store.gk") == b"precious"
    folder.run("build", DEMO, "-o", "store.gk", "--force")
    assert folder.info()["vertices"] == 11
    assert (folder.path / "store.gk").stat().st_mode & 0o777 == 0o600
    assert folder.names() == ["store.gk"]


@pytest.mark.parametrize("target", ["t.csv", "./mapping.yaml", "link.csv"])
@pytest.mark.parametrize("option", ["-o", "--rejects"])
def test_an_input_is_never_replaced(folder, target, option):
    folder.prepare(table(), {"t": "id\n1\n"})
    os.symlink("t.csv", folder.path / "link.csv")
    before = folder.read(target)
    done = folder.run("build", "mapping.yaml", "-o", "s.gk", "--force", option, target, code=1)
    says(done.stderr, "is an input")
    assert folder.read(target) == before


def test_the_rejects_are_never_the_store(demo):
    before = demo.read("store.gk")
    done = demo.run("build", DEMO, "-o", "store.gk", "--force", "--rejects", "./store.gk", code=1)
    says(done.stderr, "both the store and the rejects")
    assert demo.read("store.gk") == before


def test_a_failed_build_leaves_the_old_store(demo):
    before = demo.read("store.gk")
    demo.prepare(table(types={"id": "int"}), {"t": "id\nx\n"})
    demo.run("build", "mapping.yaml", "-o", "store.gk", "--force", code=1)
    assert demo.read("store.gk") == before
    assert demo.names() == ["mapping.yaml", "store.gk", "t.csv"]


def test_paths_that_cannot_be_written(folder):
    says(folder.run("build", DEMO, "-o", "no/s.gk", code=1).stderr, "no/s.gk", "No such file")
    says(folder.run("build", DEMO, "-o", ".", "--force", code=1).stderr, "folder")
    says(
        folder.run("build", DEMO, "-o", "s.gk", "--temp-dir", "no", code=1).stderr,
        "temporary file in no",
    )
    assert folder.names() == []


def test_the_summary_accounts_for_every_row(folder):
    folder.build(
        """
        labels: {P: {key: id}}
        edge_types: {E: {unique: true}}
        sources:
          - file: t.csv
            vertices: [{role: p, label: P}]
            edges:
              - {type: E, from: p, to: {label: P, key: a, missing: create}}
              - {type: F, from: p, to: {label: P, key: b}}
        """,
        "--max-bad-rows",
        2,
        t="id,a,b\n1,2,1\n1,2,9\n,3,\n4\n",
    )
    summary = folder.summary
    assert summary["rows"] == {"read": 4, "filtered": 0, "bad": 2, "tolerated": 0}
    same = dict(stored=2, merged=1, overwritten=0, inserted=2, updated=0, deleted=0, not_found=0)
    assert summary["counts"] == {
        "vertices": dict(read=3, skipped=1, created=1, rejected=0, **same),
        "edges": dict(read=6, skipped=2, created=0, rejected=1, **same),
    }
    assert summary["peak_memory"] > 0 and sum(summary["phases"].values()) <= summary["seconds"]
    says(folder.stderr, "vertices  2 stored: 3 read, 1 merged, 1 skipped, 1 endpoint created")


def test_progress_is_plain_off_a_terminal_and_quiet_is_quiet(folder):
    done = folder.run("build", DEMO, "-o", "a.gk")
    assert done.stdout == "" and "\r" not in done.stderr and "\x1b" not in done.stderr
    says(done.stderr, "reading vertices\n", "built a.gk")
    assert folder.run("build", DEMO, "-o", "b.gk", "--quiet").stderr == ""


def test_a_terminal_gets_a_bar(folder):
    reader, writer = pty.openpty()
    subprocess.run(
        [PROGRAM, "build", DEMO, "-o", folder.path / "s.gk"],
        stderr=writer,
        check=True,
        env={**os.environ, "TERM": "xterm"},
    )
    shown = b""
    while b"built" not in shown:
        shown += os.read(reader, 4096)
    says(shown.decode(), "\rreading vertices       ....................   0%", "\r\x1b[Klines")
    os.close(reader)
    os.close(writer)


def test_info(demo):
    info = demo.info()
    assert (info["format"], info["vertices"], info["edges"], len(info["digest"])) == (2, 11, 14, 32)
    assert info["size"] == len(demo.read("store.gk"))
    assert info["key_spaces"]["Port"]["properties"]["facilities"] == {"string[]": 4}
    assert info["edge_types"]["ON"]["connections"] == [{"from": "Port", "to": "Island", "count": 5}]
    says(
        demo.run("info", "store.gk").stdout,
        info["digest"],
        "Port: 5",
        "name: string, key",
        "Port -> Island",
    )


def test_get(demo):
    ship = json.loads(demo.run("get", "store.gk", "Ship", "03", "--json").stdout)
    assert ship["labels"] == ["Ship", "Launch"] and ship["properties"]["launched"] == "2021-06-11"
    assert [(e["type"], e["to"]["key"]) for e in ship["out"]] == [("BASED_AT", ["Ardvey"])]
    assert json.loads(demo.run("get", "--json", "store.gk", "Launch", 3).stdout) == ship
    says(
        demo.run("get", "store.gk", "Port", "Tornish").stdout,
        "berths: 1",
        '-ON-> Island "Sule"',
        '<-SAILS_TO- Port "Ardvey" (minutes: 80, takes_cars: false)',
    )


@pytest.mark.parametrize(
    "words, reason",
    [
        ("Ship 9", 'no Ship with the key "9"'),
        ("Ferry 3", "no Ferry"),
        ("Ship x", "is not an int"),
        ("Ship 1 2", "1 part, not 2"),
        ("Shp 1", 'nearest is "Ship"'),
    ],
)
def test_get_says_why_it_found_nothing(demo, words, reason):
    says(demo.run("get", "store.gk", *words.split(), code=1).stderr, reason)


def test_get_takes_composite_and_negative_keys(folder):
    folder.build(table(key=["a", "b"], types={"a": "int"}), t="a,b,c\n-5,-x,found\n")
    says(folder.run("get", "store.gk", "T", -5, "--", "-x").stdout, 'c: "found"')


def test_export_to_a_file(demo):
    demo.run("export", "store.gk", "--format", "jsonl", "-o", "out.jsonl")
    assert demo.read("out.jsonl").decode() == demo.run("export", "store.gk").stdout
    says(demo.run("export", "store.gk", "-o", "out.jsonl", code=1).stderr, "--force")
    done = demo.run("export", "store.gk", "--format=jsonl", "-o", "store.gk", "--force", code=1)
    says(done.stderr, "the store itself")


@pytest.mark.parametrize("command", ["info store.gk", "export store.gk", "get store.gk Ship 1"])
def test_a_full_stdout_is_a_failure(demo, command):
    says(demo.shell(f"graphkiln {command} >/dev/full", code=1).stderr, "No space left")


@pytest.mark.parametrize("command", ["info", "verify", "export"])
def test_other_files_are_not_stores(demo, command):
    demo.write("empty", "")
    demo.write("text", "id,name\n" * 2000)
    demo.write("cut", demo.read("store.gk")[:-5000])
    for name in ["empty", "text", "cut", "."]:
        says(demo.run(command, name, code=1).stderr, f"{name} is not a graphkiln store")


def test_control_characters_never_reach_the_terminal(folder):
    nasty = "\x1b]0;x\x07\x9b"
    folder.build(
        table(vertices=[{"label": "T", "extra_labels": {"column": "l"}}]),
        "--max-bad-rows",
        1,
        t=f"id,l,{nasty}\na,{nasty},{nasty}\na,,{nasty}2\n",
    )
    outputs = [folder.stderr] + [
        folder.run(*words.split()).stdout
        for words in [
            "info store.gk",
            "info store.gk --json",
            "get store.gk T a",
            "export store.gk",
        ]
    ]
    for output in outputs:
        assert "]0;x" in output and not set(output) & set("\x1b\x07\x9b")


def test_bidirectional_controls_are_escaped_in_text_for_people(folder):
    controls = "".join(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))
    nasty = f"\u202f{controls}\u2065"  # Their neighbours are no controls.
    folder.build(table(), t="id\nb\n")
    folder.write("old.gk", folder.read("store.gk"))
    folder.build(table(), "--max-bad-rows", 1, t=f"id,{nasty}\na,{nasty}\na,{nasty}2\n")
    outputs = [
        folder.stderr,
        folder.run("get", "store.gk", "T", nasty, code=1).stderr,
        folder.run("info", "store.gk").stdout,
        folder.run("get", "store.gk", "T", "a").stdout,
        folder.run("diff", "old.gk", "store.gk", code=1).stdout,
        folder.run("query", "store.gk", "MATCH (n) RETURN n, keys(n)", "--format=table").stdout,
        folder.run("query", "store.gk", f"RETURN '{nasty}'", "--format=table").stdout,
    ]
    for output in outputs:
        assert "\u202f\\" in output and "\u2065" in output and not set(output) & set(controls)


def test_info_is_json_whatever_a_name_holds(folder):
    folder.write("a.csv", "id,x\x7fy\n1,2\n")
    folder.write("m.yaml", "sources: [{file: a.csv, vertices: [{label: A}]}]")
    folder.run("build", "m.yaml", "-o", "s.gk")
    text = folder.run("info", "s.gk", "--json").stdout
    assert "\x7f" not in text and "x\x7fy" in json.loads(text)["vertex_properties"]


def test_a_value_that_looks_like_an_option_is_shown_as_it_is(folder):
    folder.write("a.csv", "n\nuse options.force\n")
    folder.write(
        "m.yaml", "labels: {A: {types: {n: int}}}\nsources: [{file: a.csv, vertices: [{label: A}]}]"
    )
    shown = folder.run("build", "m.yaml", "-o", "s.gk", code=1).stderr
    assert '"use options.force"' in shown and "with --max-bad-rows" in shown
