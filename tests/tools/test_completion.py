"""Presses Tab in a real bash and a real zsh."""
import os
import pty
import re
import select
import subprocess

import pytest

from harness import BUILD, ROOT

SHELLS = {
    "bash": (["bash", "--norc", "-i"], f"source {ROOT}/tools/package/bash/graphkiln"),
    "zsh": (
        ["zsh", "-f", "-i"],
        f"fpath=({ROOT}/tools/package/zsh $fpath); autoload compinit; compinit -uD",
    ),
}
MAPPING = """
    labels: {"Town $(touch ran)": {key: id}, "Bell\\a": {key: id}}
    sources:
      - file: t.csv
        vertices: [{label: "Town $(touch ran)", extra_labels: Harbour}, {label: "Bell\\a"}]
"""
CASES = [
    ("sug", ["suggest"]),
    ("help ver", ["help", "verify"]),
    ("build m -o s --max-b", ["build", "m", "-o", "s", "--max-bad-rows"]),
    ("build mapp", ["build", "mapping.yaml"]),
    ("export store.gk --format gr", ["export", "store.gk", "--format", "graphml"]),
    ("query store.gk --format=c", ["query", "store.gk", "--format=csv"]),
    ("get store.gk H", ["get", "store.gk", "Harbour"]),
    ("get ~/store.gk To", ["get", "HOME/store.gk", "Town $(touch ran)"]),
    ("get store.gk B", ["get", "store.gk", "B"]),
]


def read_until(terminal, pattern):
    seen = ""
    while not (found := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096).decode()
    return found


@pytest.mark.parametrize("shell", SHELLS)
def test_tab(folder, shell):
    """The line is completed, and then gets `show` in front, which prints its words."""
    folder.build(MAPPING, t="id\n1\n")
    command, setup = SHELLS[shell]
    terminal, theirs = pty.openpty()
    home = str(folder.path)
    environment = {"PATH": f"{BUILD}:/usr/bin:/bin", "HOME": home, "TERM": "xterm", "PS1": "ready>"}
    with subprocess.Popen(
        ["setsid", "--ctty", *command],
        cwd=home,
        env=environment,
        **dict.fromkeys(["stdin", "stdout", "stderr"], theirs),
    ) as process:
        try:
            read_until(terminal, "ready>")
            show = "show() { shift; printf '\\074%s\\076' \"$@\"; }"
            os.write(terminal, f"set -o emacs; {setup}; {show}; show - set\n".encode())
            read_until(terminal, r"(?s)<set>.*ready>")
            for typed, words in CASES:
                os.write(terminal, f"graphkiln {typed}\t\x01show \n".encode())
                line = read_until(terminal, r"(?s)(<.*>).*ready>")[1].replace(home, "HOME")
                assert re.findall("<(.*?)>", line) == words
        finally:
            process.kill()
            os.close(terminal), os.close(theirs)
    assert "ran" not in folder.names()
