"""Seeded files: every line is counted once, and one slip never moves a value or loses a row."""
import csv
import io
import json
from collections import Counter
from random import Random

import pytest

from harness import TINY, table

WORDS = ["Leeds", "Mill Rd", "Zoë", "12", "4.5", "A7", "2014-02-03", "it's"]
AWKWARD = ["Lee, Ann", '12"', '"Heroes"', "two\nlines", "a;b", ",", "4 Mill Rd,\nLeeds, UK", " x"]


class Sheet:
    """A clean table, as some program would write it."""

    def __init__(self, seed):
        rng = self.rng = Random(seed)
        self.delimiter = rng.choice(",,;\t")
        self.quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONE])
        self.end = rng.choice(["", "", self.delimiter]) + rng.choice(["\n", "\r\n"])
        self.header_end = rng.choice([self.end, self.end.lstrip(self.delimiter)])
        self.names = ["id", *["name", "town", "note", "fax"][: rng.randint(1, 4)]]
        values = WORDS + [""] * 3 + (AWKWARD if self.quoting != csv.QUOTE_NONE else [])
        self.rows = [
            [str(n), *(rng.choice(values) for _ in self.names[1:])]
            for n in range(rng.choice([4, 12, 150]))
        ]
        self.fields = [[self.spell(value) for value in row] for row in self.rows]

    def spell(self, value):
        special = set(value) & {self.delimiter, '"', "\n"}
        return (
            '"%s"' % value.replace('"', '""') if special or self.quoting == csv.QUOTE_ALL else value
        )

    def header(self):
        return self.delimiter.join(map(self.spell, self.names)) + self.header_end

    def line(self, fields):
        return self.delimiter.join(fields) + self.end

    def text(self, fields):
        return self.header() + "".join(map(self.line, fields))

    def stored(self, folder):
        return [[row.get(name, "") for name in self.names] for row in folder.graph().rows]


def slip(sheet, kind):
    """The text with one slip, and the cells that it may change. None if it has no place for one."""
    rng, fields = sheet.rng, [list(row) for row in sheet.fields]
    quoted = kind.startswith("lost")
    cells = [
        (r, c)
        for r, row in enumerate(fields)
        for c, field in enumerate(row)
        if kind == "missing field" or field.startswith('"') == quoted
    ]
    if kind == "cut-off end":
        text = sheet.text(fields)
        cut = rng.randint(1, len(sheet.line(fields[-1])) - 1)
        return text[:-cut], {(len(fields) - 1, len(sheet.names) - 1)}
    if not cells:
        return None
    r, c = rng.choice(cells)
    changed = {(r, c)}
    field = fields[r][c]
    if kind == "missing field":
        del fields[r][c]
    elif kind == "two stray quotes":
        later = [cell for cell in cells if cell[0] > r and fields[cell[0]][cell[1]]]
        if not later or sheet.quoting != csv.QUOTE_NONE:
            return None
        r2, c2 = rng.choice([cell for cell in later if cell[1] == c][:3] or later)
        fields[r][c] = '"' + field
        fields[r2][c2] += '"'
        changed.add((r2, c2))
    else:
        at = rng.randint(0, len(field))
        fields[r][c] = {
            "unquoted delimiter": field[:at] + sheet.delimiter + field[at:],
            "lost opening quote": field[1:],
            "lost closing quote": field[:-1],
            "lost quotes": field[1:-1],
            "stray opening quote": '"' + field,
            "stray quote": field[:at] + '"' + field[at:],
        }[kind]
    return sheet.text(fields), changed


SLIPS = [
    "unquoted delimiter",
    "lost opening quote",
    "lost closing quote",
    "lost quotes",
    "stray opening quote",
    "stray quote",
    "two stray quotes",
    "missing field",
    "cut-off end",
]
KEYLESS = table(key=[], vertices={"label": "T", "except": []}, ignore=[], warn={"odd": "id = ''"})


def build(folder, text, **options):
    folder.write("t.csv", text)
    arguments = ["mapping.yaml", "-o", "store.gk", "--force", "--json"]
    return json.loads(folder.run("build", *arguments, code=None, **options).stdout)


@pytest.mark.parametrize("seed", range(60))
def test_a_slip_makes_a_bad_row_or_stays_in_its_cell(folder, seed):
    sheet = Sheet(seed)
    folder.prepare(KEYLESS, {})
    assert build(folder, sheet.text(sheet.fields))["ok"]
    assert sheet.stored(folder) == sheet.rows
    for kind in SLIPS * 2:
        text, changed = slip(sheet, kind) or (None, None)
        if not text:
            continue
        summary = build(folder, text)
        if not summary["ok"]:
            assert summary["rows"]["bad"], (kind, text)
            continue
        stored = sheet.stored(folder)
        if summary["lines"]["blank"]:  # The slip took the only value of its row.
            r, c = min(changed)
            assert not any(sheet.rows[r][:c] + sheet.rows[r][c + 1 :]), (kind, text)
            stored.insert(r, sheet.rows[r])
        assert len(stored) == len(sheet.rows), (kind, text)
        for r, row in enumerate(sheet.rows):
            moved = [c for c in range(len(row)) if stored[r][c] != row[c] and (r, c) not in changed]
            assert not moved, (kind, text)


@pytest.mark.parametrize("seed", range(20))
def test_whatever_a_writer_that_quotes_writes_is_read_back(folder, seed):
    rng = Random(seed)
    pieces = ["a", "7", "Ann", ",", ", ", "\n", "\r\n", '"', " ", "#"]
    names = ["id", "name", "note"][: rng.randint(2, 3)]
    rows = [
        [str(n), *("".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in names[1:])]
        for n in range(2000)
    ]
    out = io.StringIO()
    csv.writer(out).writerows([names, *rows])
    graph = folder.build(table(types={"id": "int"}, trim=False), t=out.getvalue())
    assert [[str(row[name]) for name in names] for row in graph.rows] == rows


def messy_file(sheet, expected):
    """Adds what it writes to the counts that are expected."""
    rng = sheet.rng
    parts = [("skipped", "made on Monday\n")]
    parts += [("comments", "// licence\n")] * rng.choice([0, 1, 100])
    parts += [("blank", "\n")] * rng.choice([0, 1, 100])
    parts += rng.choice([[], [("titles", "Staff\n"), ("blank", "\n")]]) + [
        ("headers", sheet.header())
    ]
    for fields in sheet.fields:
        fate = rng.choice(["stored"] * 4 + ["filtered", "unwanted", "bad"])
        expected[fate] += 1
        key = {"stored": fields[0], "filtered": "-1", "unwanted": "-2", "bad": "x"}[fate]
        parts.append(("rows", sheet.line([key, *fields[1:]])))
        blanks = [("blank", text) for text in ["\n", "  \r\n", sheet.line([""] * len(fields))]]
        others = [("comments", '//,"\n'), ("repeated_headers", sheet.header())]
        parts += rng.sample(blanks + others, rng.choice([0, 0, 1, 2]))
    for kind, text in parts:
        expected[kind] += 1
        expected["continued"] += text.count("\n") - 1
        expected["read"] += text.count("\n")
    text = "".join(text for _, text in parts)
    return text.rstrip("\r\n") if parts[-1][0] == "rows" and rng.random() < 0.5 else text


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.threads
def test_every_line_is_in_exactly_one_count(folder, seed):
    expected = Counter()
    files = {f"p{n}": messy_file(Sheet(3 * seed + n), expected) for n in range(seed % 3 + 1)}
    mapping = table(
        key=[],
        types={"id": "int"},
        file="p*.csv",
        skip=1,
        comment="//",
        where="id <> '-1'",
        vertices={"label": "T", "when": "id <> '-2'"},
    )
    arguments = ["--max-bad-rows=all", "--threads=3"]
    graph = folder.build(mapping, *arguments, tuning=TINY if seed % 2 else None, p9="", **files)
    lines, rows = folder.summary["lines"], folder.summary["rows"]
    assert (
        lines == {kind: expected[kind] for kind in lines} == folder.summary["sources"][0]["lines"]
    )
    assert 2 * lines["read"] == sum(lines.values())
    assert (len(graph.rows), rows["filtered"], rows["bad"]) == (
        expected["stored"],
        expected["filtered"] + expected["unwanted"],
        expected["bad"],
    )
    assert rows["read"] == lines["rows"] == len(graph.rows) + rows["filtered"] + rows["bad"]
