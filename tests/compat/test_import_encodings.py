"""Text in another encoding is read as Neo4j reads it, except as docs/neo4j.md says."""
import json
import re

import pytest

from harness import ROOT
from real_neo4j import Neo4j

# For each row of the table: Java's names, and Python's codec, which only chooses the codes to try.
# With each name goes the number of those codes that are read otherwise than in Java.
ROWS = {
    "`EUC-JP`": [("EUC-JP", "euc_jp", 1)],
    "`GBK`": [("GBK", "gbk", 1)],
    "`GB18030`": [("GB18030", "gb18030", 6)],
    "`Big5`": [("Big5", "big5", 265)],
    "`Johab`, `MacRoman`, `MacCyrillic`": [
        ("Johab", "johab", 1),
        ("MacRoman", "mac_roman", 2),
        ("MacCyrillic", "mac_cyrillic", 2),
    ],
    "some of IBM's code pages": [("IBM856", "cp856", 3)],
}
EXACT = [("Shift_JIS", "shift_jis", 0)]


def codes_of(codec):
    """Each code of one or two bytes that is one character, other than the marks of CSV."""
    singles = [bytes([byte]) for byte in range(1, 256) if byte not in b'\r\n",']
    pairs = [bytes([lead, trail]) for lead in range(0x81, 0xFF) for trail in range(0x31, 0xFF)]
    texts = {code: code.decode(codec, "replace") for code in singles + pairs}
    return [code for code, text in texts.items() if len(text) == 1 and text != "\ufffd"]


def test_each_row_of_the_table_has_a_case():
    section = (ROOT / "docs/neo4j.md").read_text("utf8").split("## Encodings")[1].split("\n## ")[0]
    assert re.findall(r"^\| (.*?) \|", section, re.M)[1:] == list(ROWS)


@pytest.mark.parametrize("name, codec, count", sum(ROWS.values(), EXACT))
def test_every_code(folder, name, codec, count):
    """Neo4j's report of a missing end shows how it read that id, so no server is needed."""
    codes = codes_of(codec)
    flag = f"--input-encoding={name}"
    rows = b"".join(b"%d,(%s)\n" % row for row in enumerate(codes))
    graph = folder.load(
        flag, "--nodes=t.csv", f"--max-bad-rows={len(codes)}", t=b"i:int,v\n" + rows
    )
    ours = {row["i"]: row["v"][1:-1] for row in graph.rows}
    assert len(ours) > 0.9 * len(codes)
    assert ("is read as in Java, except" in folder.stderr) == (count > 0)

    folder.write_all({"n": ":ID\na\n", "r": b':START_ID,:END_ID\na,"(%s)"\n' % b",".join(codes)})
    done = Neo4j(folder.path / "neo4j").load(
        *(flag, "--nodes=./n.csv", "--relationships=R=./r.csv"),
        *("--skip-bad-relationships", "--report-file=./report"),
        cwd=folder.path,
    )
    assert done.returncode == 0, done.stdout
    theirs = json.loads(folder.read("report"))["relationship"]["target"]["id"][1:-1].split(",")
    assert len(theirs) == len(codes)
    differing = [(codes[i], text, theirs[i]) for i, text in ours.items() if text != theirs[i]]
    assert len(differing) == count, ascii(differing[:8])
