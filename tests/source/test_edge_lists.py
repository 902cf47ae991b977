"""Edge lists as benchmarks publish them: comments, blanks between fields, and no header."""
import pytest

from harness import says

PAIRS = [("0", "E", "1"), ("1", "E", "2")]


def edges(**source):
    ends = [{"label": "V", "key": key, "missing": "create"} for key in ("from", "to")]
    rule = {"type": "E", "from": ends[0], "to": ends[1]}
    return {"labels": {"V": {"key": "id"}}, "sources": {"file": "t.csv", "edges": rule, **source}}


LISTS = {
    "comments": "# Directed graph, as crawled\n# Nodes: 3\n# From\tTo\n0\t1\n1\t2\n",
    "one comment": "# From\tTo\n0\t1\n1\t2\n",
    "a comment without a space": "#From,To\n0,1\n1,2\n",
    "a bare mark": "#\n0 1\n1 2\n",
    "many comments": "# licence\n" * 200 + "0\t1\n1\t2\n",
    "percent signs": "% sym unweighted\n% 2 3\n0 1\n1 2\n",
    "runs of blanks": "  0     1\n  1 \t 2  \r\n\n",
    "Matrix Market": "%%MatrixMarket matrix coordinate pattern general\n%note\n\n3 3 2\n0 1\n1 2",
}


@pytest.mark.parametrize("name", LISTS)
@pytest.mark.parametrize("tuning", [None, "chunk=1,portable=1"])
def test_a_list_needs_only_the_names_of_its_columns(folder, name, tuning):
    assert folder.build(edges(header=["from", "to"]), t=LISTS[name], tuning=tuning).links() == PAIRS
    assert folder.summary["lines"]["read"] == len(LISTS[name].splitlines())


@pytest.mark.parametrize("comment", [{}, {"comment": "#"}])
@pytest.mark.parametrize("delimiter", ["\t", "  "])
def test_the_last_comment_may_be_the_header(folder, comment, delimiter):
    text = LISTS["comments"].replace("\t", delimiter)
    assert folder.build(edges(**comment), t=text).links() == PAIRS
    assert (folder.summary["lines"]["comments"], folder.summary["lines"]["headers"]) == (2, 1)


@pytest.mark.parametrize("settings", [{}, {"comment": "%", "delimiter": "blanks"}, {"skip": 1}])
def test_the_sizes_of_a_matrix_are_no_edge(folder, settings):
    text = "%%MatrixMarket matrix coordinate real general\n3 3 2\n0 1 0.5\n1 2 1.5\n"
    assert folder.build(edges(header=["from", "to", "w"], **settings), t=text).links() == PAIRS


@pytest.mark.parametrize("tuning", [None, "chunk=1"])
def test_stated_comments_may_stand_anywhere_and_hold_anything(folder, tuning):
    text = b'--,"\nfrom,to\n0,1\n--,"open \xff\n1,2\n--'
    assert folder.build(edges(comment="--"), t=text, tuning=tuning).links() == PAIRS
    assert folder.summary["lines"]["comments"] == 3
    graph = folder.build(edges(comment="--"), t='from,to\n-1,"a\n--b"\n', tuning=tuning)
    assert graph.links() == [("-1", "E", "a\n--b")]


@pytest.mark.parametrize(
    "source, text",
    [
        ({"format": "jsonl"}, '# x\n{"from": "0", "to": "1"}\n{"from": "1", "to": "2"}\n'),
        ({"pattern": "(?<from>.) -> (?<to>.)"}, "0 -> 1\n# x\n1 -> 2\n"),
    ],
)
def test_comments_in_other_formats(folder, source, text):
    assert folder.build(edges(comment="#", **source), t=text).links() == PAIRS


def test_quotes_hold_blanks(folder):
    graph = folder.build(edges(delimiter="blanks"), t='from to\n"a  b"  "c\nd" \n')
    assert graph.links() == [("a  b", "E", "c\nd")]


@pytest.mark.parametrize("first", ["#tag", "#1", "%20", "//host"])
def test_a_row_that_starts_with_such_a_mark_is_a_row(folder, first):
    for second in ["ann", "7"]:
        graph = folder.build(edges(header=["from", "to"]), t=f"{first},5\n{second},6\n")
        assert (first, "E", "5") in graph.links()


@pytest.mark.parametrize(
    "text, line",
    [
        ("# of items,5\nann,bo\n", 1),
        ("#src,dst\n0,1\n", 1),
        ("# Nodes: 3\n0,1\n# 1,2\n", 3),
        ("0,1\n# a,b\n", 2),
        ("0,1\n#\n", 2),
    ],
)
def test_a_line_that_may_be_either_asks_for_the_setting(folder, text, line):
    says(folder.refuse(edges(header=["from", "to"]), t=text), f"t.csv:{line}", 'comment: "#"')
    assert len(folder.build(edges(header=["from", "to"], comment="#")).edges) == 1


def test_comments_can_be_turned_off(folder):
    graph = folder.build(edges(header=["from", "to"], comment="none"), t="# of items,5\n0,1\n")
    assert graph.links() == [("# of items", "E", "5"), ("0", "E", "1")]


def test_a_comment_sign_needs_quotes_in_yaml(folder):
    mapping = "sources:\n  file: t.csv\n  comment: #\n  vertices: {label: T}\n"
    says(folder.refuse(mapping, t="a\nx\n"), "in quotes")


def test_blanks_in_text_are_not_taken_for_a_delimiter(folder):
    says(folder.refuse(edges(header=["from", "to"]), t="Ann Lee\nBo,Cy\nDi,Ed\n"), "t.csv:1")
    mapping = edges(header=["from", "to"], missing_fields="absent")
    says(folder.refuse(mapping, t="Ann Lee\nBo Ray\n"), "t.csv:1", "end is empty")
    three = edges(header=["from", "to", "town"])
    says(folder.refuse(three, t="1\tAnn Lee\n2\tBo Chan\n3\tCy\tYork\n"), "t.csv:1", "2 fields")
    says(folder.refuse(edges(), t="from\tsent to\n1\tAnn Lee\n"), 'no column "to"')


def test_text_behind_a_mark_is_a_row_above_other_text(folder):
    assert len(folder.build(edges(header=["from", "to"]), t="#N/A,Ann\n1,Bo\n").edges) == 2


def test_a_matrix_that_is_cut_off(folder):
    text = LISTS["Matrix Market"].replace("3 3 2", "3 3 5")
    says(folder.refuse(edges(header=["from", "to"]), t=text), "2 of the 5 entries")
