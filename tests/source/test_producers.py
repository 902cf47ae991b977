"""A program that should have given a source its rows, and failed."""
import signal
import subprocess
import time

import pytest

from harness import PROGRAM, says, table

BUILD = "graphkiln build mapping.yaml -o store.gk --force --quiet"


@pytest.fixture
def built(folder):
    folder.build(table(name="t"), t="id,v\n1,a\n")
    return folder


@pytest.mark.parametrize(
    "source", [{}, {"header": ["id", "v"]}, {"format": "jsonl"}, {"pattern": "(?<id>.*)"}]
)
def test_an_empty_pipe_replaces_no_store(built, source):
    good = built.read("store.gk")
    built.prepare(table(name="t", **source), {})
    says(built.shell(f"{BUILD} --bind t=<(false)", code=1).stderr, "is empty", "did not fail")
    assert built.read("store.gk") == good


@pytest.mark.parametrize("source, text", [({}, ""), ({}, "\ufeff\n"), ({"format": "json"}, "")])
def test_nor_does_a_file_without_the_header_that_it_should_have(folder, source, text):
    says(folder.refuse(table(**source), t=text), "t.csv", "did not fail")


def test_other_empty_files_are_fine(folder):
    assert len(folder.build(table(file="p*.csv"), p1="", p2="id\n1\n", p3="").rows) == 1
    for source in [{"header": ["id"]}, {"format": "jsonl"}]:
        assert folder.build(table(**source), t="").rows == []
    assert folder.build(table(format="json"), t="[]").rows == []


def test_a_pipe_that_ends_inside_a_line_gets_a_warning(built):
    warning = "ends inside a line"
    says(built.shell(f"printf 'id,v\\n2,123' | {BUILD} --bind t=-").stderr, "stdin", warning)
    flags = "printf 'id:ID\\n2' | graphkiln build --nodes=- -o store.gk --force"
    says(built.shell(flags).stderr, "stdin " + warning)
    assert built.shell(f"printf 'id,v\\n2,123\\n' | {BUILD} --bind t=-").stderr == ""
    assert built.shell(f"printf 'id,v\\n2,123' > t.csv; {BUILD}").stderr == ""
    assert built.shell(f"{BUILD} --bind-command 't=cat t.csv'").stderr == ""


@pytest.mark.parametrize(
    "command, words",
    [
        ("cat t.csv; exit 3 # secret", "exit status 3"),
        ("cat t.csv; exec >&-; sleep 0.2; false", "exit status 1"),
        ("cat t.csv; kill -9 $$", "signal 9"),
        ("no-such-program", "exit status 127"),
        ("true", "is empty"),
    ],
)
def test_a_command_that_fails_fails_the_build(built, command, words):
    message = built.fail("mapping.yaml", "--max-bad-rows=all", "--bind-command", f"t={command}")
    says(message, "the output of t's command", words)
    assert "secret" not in message


def test_commands_add_up_and_each_runs_once(built):
    mapping = table(name="t")
    mapping["sources"].append({"name": "t", "vertices": {"label": "U"}})
    commands = [f"--bind-command=t=echo >> runs; printf 'id\\n{n}\\n' | gzip" for n in (2, 3)]
    built.build(mapping, "--bind=t=t.csv", *commands)
    assert (built.counts(), built.read("runs")) == ({"T": 3, "U": 3}, b"\n\n")


def test_a_command_does_not_take_another_source_s_input(built):
    built.shell(f"printf 'id\\n7\\n' | {BUILD} --bind-command 't=cat; cat t.csv' --bind t=-")
    assert [row["id"] for row in built.graph().rows] == ["1", "7"]


def test_a_mapping_runs_no_command(built):
    says(built.refuse(table(file="$(touch ran)")), "cannot read")
    says(built.refuse(table(command="touch ran")), '"command" is not a key')


def test_a_command_does_not_run_for_a_build_that_cannot_start(built):
    built.run("build", "mapping.yaml", "-o", "store.gk", "--bind-command=t=touch ran", code=1)
    assert "ran" not in built.names()


def test_a_signal_ends_the_build_while_a_command_runs(built):
    arguments = [
        "build",
        "mapping.yaml",
        "-o",
        "new.gk",
        "--bind-command=t=touch ran; exec sleep 60",
    ]
    process = subprocess.Popen([PROGRAM, *arguments], cwd=built.path, stderr=subprocess.PIPE)
    while "ran" not in built.names():
        time.sleep(0.01)
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=30)  # The command has the pipe too, for as long as it runs.
    assert process.returncode == -signal.SIGTERM and "new.gk" not in built.names()
