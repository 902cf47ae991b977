"""How a file is split into rules, and how those are named."""
import pytest

from harness import says

RULES = """\
// The header, which names nothing.

MATCH (o:Order)
\tWHERE o.id = 9 RETURN o;
// ----------
/// Two lines;
//
//   é  joined
/* RETURN 1; */
WITH ';' AS `a;b` // not; a name
WHERE `a;b` <> ";" /* ; */ RETURN 1; // ignored
UNWIND [] AS x RETURN x; // behind
UNWIND [] AS y RETURN y;;

// twice
UNWIND [] AS x RETURN x;
// twice
WITH 'a
b' AS s WHERE size(s) <> 3 RETURN s
// The end.
"""
NAMED = [
    ("MATCH (o:Order) WHERE o.id = 9 RETURN o", 3),
    ("Two lines; é joined", 10),
    ("behind", 12),
    ("UNWIND [] AS y RETURN y", 13),
    ("twice", 16),
    ("twice (line 18)", 18),
]


@pytest.mark.parametrize(
    "encoding, line_end",
    [("utf-8", "\n"), ("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-32", "\n")],
)
def test_names_and_lines(shop, encoding, line_end):
    rules = shop.check(RULES.replace("\n", line_end).encode(encoding), code=0)["rules"]
    assert [(rule["name"], rule["line"]) for rule in rules] == NAMED


def test_joined_files_keep_their_byte_order_marks(shop):
    rules = shop.check("\ufeff// one\nRETURN 1 LIMIT 0;\n" * 2, code=0)["rules"]
    assert [rule["name"] for rule in rules] == ["one", "one (line 4)"]


def test_errors_have_their_place_and_spoil_only_their_rule(shop):
    text = "RETURN 'é' LIMIT 0; RETURN #;\nRETURN '\\u12;';\nRETURN\n  x;\n"
    text += "RETURN 1 LIMIT 0; /* RETURN 1;"
    assert [rule["error"] for rule in shop.check(text, code=2)["rules"]] == [
        None,
        'rules.cypher:1:28: at "#": this character has no meaning here',
        "rules.cypher:2:8: at \"'\\u12;'\": a Unicode escape is wrong",
        'rules.cypher:4:3: at "x": there is no variable "x" here; text needs quotes, and WITH'
        " passes on only what it lists",
        None,
        'rules.cypher:5:19: at "/* RETURN 1;": a comment is not closed',
    ]


UNUSABLE = {
    "empty": (b"", "has no rules"),
    "comments": (b"// RETURN 1;\n;;/* RETURN 1 */", "has no rules"),
    "latin-1": (b"RETURN 1;\n// caf\xe9", "rules.cypher:2:7: this is not UTF-8"),
    "many": (b"x;" * 10001, "more than 10,000 rules"),
    "large": (b" " * (16 << 20) + b"x", "16 MiB, which is the limit for a file of rules"),
}


@pytest.mark.parametrize("kind", UNUSABLE)
def test_a_file_that_cannot_be_used_is_trouble(shop, kind):
    content, message = UNUSABLE[kind]
    report = shop.check(content, code=2)
    assert (report["ok"], report["rules"]) == (False, [])
    says(report["error"], message)
