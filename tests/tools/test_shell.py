"""The shell, and tables on a terminal. A real terminal emulator reads what they print."""

import json
import os
import signal
import stat
import time

import pexpect
import pyte
import pytest
from wcwidth import wcswidth

from harness import PROGRAM, says

PROMPT, MORE = "graphkiln>", "...>"
UP, LEFT = "\x1b[A", "\x1b[D"
MAPPING = {
    "labels": {"Town": {"key": "name"}, "Tax office": {"key": "name"}},
    "sources": [
        {
            "file": "t.csv",
            "vertices": [
                {
                    "role": "t",
                    "label": "Town",
                    "properties": ["name", "größe", "pop ulation", "pop\x1b"],
                },
                {"role": "o", "label": "Tax office", "properties": ["name"]},
            ],
            "edges": {"type": "TAXED_BY", "from": "t", "to": "o"},
        }
    ],
}


@pytest.fixture
def towns(folder):
    folder.build(MAPPING, t="name,größe,pop ulation,pop\x1b\nAldmoor,3,12,1\nBrisk,4,8,1\n")
    return folder


class Terminal:
    def __init__(self, folder, *arguments, columns=70):
        self.screen = pyte.Screen(columns, 200)
        self.stream = pyte.ByteStream(self.screen)
        environment = {**os.environ, "HOME": str(folder.path), "TERM": "xterm", "LC_ALL": "C"}
        environment.pop("GRAPHKILN_HISTORY", None)
        # libedit never frees its copies of the names of added functions. Nothing else calls wcsdup.
        folder.write("leaks", "leak:wcsdup\n")
        environment["LSAN_OPTIONS"] = "suppressions=leaks:print_suppressions=0"
        self.child = pexpect.spawn(
            str(PROGRAM),
            list(arguments),
            cwd=folder.path,
            env=environment,
            dimensions=(200, columns),
        )
        self.child.delaybeforesend = None

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display if line.strip()]

    def read_until(self, is_done):
        deadline = time.monotonic() + 60
        while not is_done():
            assert time.monotonic() < deadline, self.lines
            try:
                self.stream.feed(self.child.read_nonblocking(65536, 0.1))
            except pexpect.TIMEOUT:
                pass

    def type(self, keys, last=PROMPT):
        """Waits until the screen has changed and ends with `last`, and returns the new lines."""
        before = self.lines
        self.child.send(keys.encode())
        self.read_until(lambda: self.lines != before and self.lines[-1].endswith(last))
        return self.lines[len(before) : -1]

    def finish(self):
        with pytest.raises(pexpect.EOF):
            self.read_until(lambda: False)
        self.child.close()
        return self.child.exitstatus


def start(folder, *flags, **options):
    terminal = Terminal(folder, "shell", "store.gk", *flags, **options)
    terminal.type("")
    return terminal


@pytest.fixture
def shell(towns):
    terminal = start(towns)
    yield terminal
    terminal.child.send("\x15\x04")
    assert terminal.finish() == 0


def test_a_query_over_several_lines(shell):
    shell.type("MATCH (t:Town) // first;\r", MORE)
    shell.type("RETURN t.größe AS n, 'é;\r", MORE)
    lines = shell.type("' AS s; /* done */\r")
    assert lines[:4] == ["n  s", "-  ----", "3  é;\\n", "4  é;\\n"]
    assert lines[4].startswith("2 rows in ")
    says("".join(shell.type("RETURN nothing;\r")), 'no variable "nothing"')
    assert shell.type(f"RETURN 13 AS n;{LEFT * 7}2\r")[2] == "123"


def test_history_lasts_and_is_private(towns):
    first, second = start(towns), start(towns)
    first.type("RETURN 41\r", MORE)
    first.type("+ 1 AS n;\r")
    second.type("RETURN 7 AS n;\r")
    third = start(towns)
    assert "42" in third.type(f"{UP}{UP}\r")
    assert stat.S_IMODE((towns.path / ".graphkiln_history").stat().st_mode) == 0o600
    for terminal, word in [(first, ":exit"), (second, ".quit"), (third, "exit;")]:
        terminal.child.send(f"{word}\r")
        assert terminal.finish() == 0


@pytest.mark.parametrize(
    "typed, completed",
    [
        ("MATCH (n:to", "MATCH (n:Town"),
        ("MATCH (n:Town|Ta", "MATCH (n:Town|`Tax office`"),
        ("MATCH (n:`Tax o", "MATCH (n:`Tax office`"),
        ("MATCH (n {a: ')'})-[:T", "MATCH (n {a: ')'})-[:TAXED_BY"),
        ("MATCH (n {gr", "MATCH (n {größe"),
        ("RETURN n.grö", "RETURN n.größe"),
        ("RETURN n.pop", "RETURN n.`pop ulation`"),
        ("CALL db.lab", "CALL db.labels"),
        ("RETURN toupp", "RETURN toUpper"),
        ("MATCH (person) /* it's */ RETURN pers", "MATCH (person) /* it's */ RETURN person"),
        ("RETURN [x IN l WHERE x:To", "RETURN [x IN l WHERE x:Town"),
        ("RETURN {a:toupp", "RETURN {a:toUpper"),
        (".mo", ".mode"),
        (".mode c", ".mode csv"),
        (":format  J", ":format  jsonl"),
        ("MATCH (region) RET", "MATCH (region) RETURN"),
        ("opt", "OPTIONAL"),
        (":sch", ":schema"),
    ],
)
def test_completion(shell, typed, completed):
    shell.type(typed, typed)
    shell.type("\t", f"{PROMPT} {completed}")


def test_choices_are_listed_and_a_pasted_tab_stays(shell):
    shell.type("MATCH (n:", "(n:")
    assert shell.type("\t", "(n:") == ["`Tax office`  Town"]
    assert shell.type("\x15RETURN\tsize('a\tb') AS n;\r")[2] == "3"


def test_ctrl_c_stops_a_query_or_drops_a_line(shell):
    for _ in range(2):
        shell.type("UNWIND range(1, 100000) AS a UNWIND range(1, 1000000) AS n RETURN n;\r", "40")
        says(shell.type("\x03")[-1], "cancelled")
    shell.type("RETURN 1 +\r", MORE)
    says("".join(shell.type(":exit\r", MORE)), "still open")
    shell.type("\x03")
    shell.type(UP, ":exit")
    shell.type("\x03")
    assert shell.type("RETURN 5 AS n;\r")[2] == "5"


def test_a_long_line_that_is_pasted_while_a_query_runs(towns):
    terminal = start(towns, "--timeout=1", columns=400)
    terminal.type("UNWIND range(1, 100000) AS a UNWIND range(1, 1000000) AS n RETURN n;\r", "40")
    terminal.child.send(f"RETURN size([{'1,' * 3000}\r1]) AS n;\r")
    terminal.read_until(lambda: any(line.startswith("1 row in") for line in terminal.lines))
    assert "3001" in terminal.lines


def test_crlf_is_one_line_end_and_other_encodings_are_refused(shell):
    shell.type("RETURN size('a\r\n", MORE)
    assert shell.type("b') AS n;\r\n")[2] == "3"
    shell.child.send(b"RETURN 'caf\xe9s'")
    says("".join(shell.type(";\r")), "UTF-8")


def test_a_tab_at_the_end_of_a_marked_paste(shell):
    shell.type("\x1b[200~RETURN 1 AS ret\t", "ret")
    assert shell.type("LIMIT 1;\x1b[201~\r")[0] == "ret"


def test_a_file_that_is_no_history_is_left_alone(towns):
    towns.write(".graphkiln_history", "notes\n")
    terminal = start(towns)
    terminal.type("RETURN 1;\r")
    says(terminal.lines[0], "holds something else")
    assert towns.read(".graphkiln_history") == b"notes\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_other_signals_end_it(towns, number):
    terminal = start(towns)
    terminal.child.kill(number)
    terminal.finish()
    assert terminal.child.signalstatus == number


WIDE = f"RETURN 1234567890123456789 AS n, '{'日本' * 60}' AS a, '{'x' * 99}' AS b"


def test_a_table_fits_the_terminal_as_it_is_now(shell):
    shell.type(f":param q => '{'x' * 40}'\r")
    text = "RETURN $q AS a, $q AS b;\r"
    lines = shell.type(text)
    assert lines[2] == f"{'x' * 33}…  {'x' * 33}…"
    assert lines[-1] == "2 values cut short; :width all shows everything"
    shell.child.setwinsize(200, 30)
    assert shell.type(text)[2] == f"{'x' * 13}…  {'x' * 13}…"


def test_query_caps_its_rows_on_a_terminal_and_reads_stdin(towns):
    terminal = Terminal(towns, "query", "store.gk")
    terminal.type("", "graphkiln shell.")
    terminal.child.send("UNWIND range(1, 1234) AS n RETURN n\r\x04")
    assert terminal.finish() == 0
    *_, last, count, hint = terminal.lines
    assert last == "40" and count.startswith("1,234 rows in ")
    assert hint == "only the first 40 shown; --rows all shows the rest"


def test_a_pipe_gets_everything(towns):
    done = towns.run("query", "store.gk", f"UNWIND range(1, 99) AS i {WIDE}")
    assert done.stderr == "" and done.stdout.count("日本" * 60) == 99


@pytest.mark.parametrize("width", [1, 4, 5, 21, 22, 35, 36, 47, 48, 80, 300])
def test_no_line_is_too_wide_and_no_cut_is_silent(towns, width):
    done = towns.run("query", "store.gk", WIDE, f"--width={width}")
    row = done.stdout.splitlines()[2]
    assert max(map(wcswidth, done.stdout.splitlines())) <= max(width, 4)
    assert row.startswith("1234567890123456789  ") == (width >= 22) and "…" in row
    says(done.stderr, "left out" if width < 47 else "cut short", "--width all")


def piped(folder, text, *flags, code=0):
    return folder.run("shell", "store.gk", *flags, input=text.encode(), code=code)


def test_parameters(towns):
    done = piped(
        towns,
        """:format jsonl
        :param day => date('2020-01-31') + duration({days: $n})
        :param list=[1, {"a": null}]
        :params {n: 2, s: 'a;'};
        RETURN $day.month AS month, $list AS list, $n AS n, $s AS s;
        :param clear
        :param $x => 1.0
        :param
        """,
        "--param=n=1",
    )
    row, listed = done.stdout.splitlines()
    assert json.loads(row) == {"month": 2, "list": [1, {"a": None}], "n": 2, "s": "a;"}
    assert listed == "x: 1.0"


def test_files(towns):
    towns.write("q.cypher", "\ufeff:param x => 1\nRETURN $x AS a;\nRETURN 2 AS b")
    text = ":output out.csv\nRETURN 'x' AS s;\n.mode csv\n:source q.cypher\n"
    assert piped(towns, text).stdout == "a\n1\n\nb\n2\n"
    says(piped(towns, text.replace("'x'", "'y'"), code=1).stderr, "out.csv", "--force")
    assert towns.read("out.csv") == b"s\nx\n"
    piped(towns, ":rows 1\n:output 'a b.txt'\nUNWIND [1, 2] AS n RETURN n")
    assert towns.read("a b.txt") == b"n\n-\n1\n2\n"
    piped(towns, ":output --force out.csv\nRETURN 'y' AS s")
    assert towns.read("out.csv") == b"s\ny\n"


@pytest.mark.parametrize(
    "text, message",
    [
        ("\nRETURN\n  nothing;", "stdin:3:3"),
        (":frob", "no command :frob"),
        (":format xml", "the formats are"),
        (":format parquet\nRETURN 1;", "needs a file"),
        (":output a.xlsx", "end the name with"),
        (":output --force", "end the name with"),
        (":source .", "cannot read"),
        (":source loop", "16 deep"),
        (":param a => 1, 2", "expected"),
        (":rows 0", "above 0"),
        (":source none", "cannot read none"),
        (":param a", "NAME => EXPRESSION"),
        (":param a=nope", "JSON"),
        (":param a => 1 / 0", "divided by zero"),
        (":param {a: 1}.a", "not a map"),
        (":param a => COLLECT { MATCH (t) RETURN t }", "cannot hold a vertex"),
    ],
)
def test_without_a_terminal_the_first_failure_ends_it(towns, text, message):
    towns.write("loop", ":source loop")
    done = piped(towns, f"{text}\nRETURN 1;", code=1)
    assert done.stdout == ""
    says(done.stderr, message)
