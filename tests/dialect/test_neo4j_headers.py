"""Which line of a group is its header, and how it is split: no row is lost, and no value moved."""
import pytest

from harness import says

GROUP = "--nodes=h.csv,a.csv"
AUTO = "--auto-skip-subsequent-headers"


def ids(graph):
    return [row["id"] for row in graph.rows]


@pytest.mark.parametrize("flag", ["--nodes", "--relationships"])
def test_a_group_with_nothing_in_it(folder, flag):
    message = folder.fail("--nodes=n.csv", f"{flag}=a.csv,b.csv", n=":ID\n1\n", a="", b="\n")
    says(message, f"{flag}=a.csv,b.csv has no header")


def test_a_failed_producer_leaves_the_old_store(folder):
    folder.load("--nodes=n.csv", n="id:ID\n1\n")
    done = folder.shell("graphkiln build --nodes=<(false) -o store.gk --force", code=1)
    says(done.stderr, "has no header")
    assert ids(folder.graph()) == ["1"]


def test_an_empty_part_among_others(folder):
    folder.write_all({"p0": "", "p1": "id:ID\n1\n", "p2": "", "q0": "", "q1": "id\n1\n"})
    for group in ["p0.csv,p1.csv,p2.csv", "q.\\.csv"]:
        assert ids(folder.load_both(f"--nodes={group}")) == ["1"]


def test_a_row_does_not_stand_in_for_an_empty_header_file(folder):
    says(folder.fail(GROUP, h="", a="1,x\n2,y\n"), "a.csv:1", "since h.csv is empty")


def test_a_file_with_rows_is_read_once(folder):
    files = {"a": "v\n1\n", "b": "2\n"}
    says(folder.fail("--nodes=a.csv,b.csv,a.*", **files), "a.csv is listed twice")
    assert len(folder.load("--nodes=h.csv,[bh].csv", h="v\n").rows) == 1


@pytest.mark.parametrize(
    "text",
    ["1,x\n2,y\n3,z\n\nid:ID,v\n4,w\n", "name\nann\nsee:ID\nbo\n", "#1,x\nid:ID,v\n2,y\n"],
)
def test_rows_above_the_first_header_are_no_title(folder, text):
    says(folder.fail("--nodes=n.csv", n=text), "so does line 1", "--skip-lines=0")


@pytest.mark.parametrize(
    "title", ["People\n", "People,\n", "# people, 2020\n", "People, by name, 2020\n\n", "sep=,\n"]
)
def test_titles_above_the_first_header(folder, title):
    assert ids(folder.load_both("--nodes=n.csv", n=title + "id:ID,v\n1,x\n")) == ["1"]


def test_a_value_that_ends_like_a_keyword_is_data(folder):
    assert len(folder.load("--nodes=n.csv", n="a,b\n1,x\n2,y\n3,see:ID\n").rows) == 3


@pytest.mark.parametrize("above", ["7\n", "7,,\n", "7,x\n\n", "#7,x,y\n", "7,x,y\n"])
def test_rows_above_a_later_header_are_no_title(folder, above):
    files = {"h": "id:ID,v,w\n", "a": above + "id:ID,v,w\n8,x,y\n"}
    says(folder.fail(GROUP, **files), "rows seem to stand above it")


def test_titles_above_later_headers(folder):
    files = {"h": "Part one\nid:ID,v\n1,x\n", "a": "Part two\nid:ID,v\n2,y\n"}
    assert ids(folder.load_both(GROUP, **files)) == ["1", "2"]
    assert ids(folder.load_both(GROUP, h="id:ID\n1\n", a="# two\nid:ID\n2\n")) == ["1", "2"]


@pytest.mark.parametrize(
    "header, line", [("word:ID,lemma", "Word,Lemma"), (":ID,key,value", "7,key,value")]
)
def test_a_line_that_may_be_a_header_or_a_row(folder, header, line):
    says(folder.fail(GROUP, h=header, a=line), "a.csv:1", line, AUTO, f"{AUTO}=false")
    assert len(folder.load_both(GROUP, AUTO).rows) == 0
    assert len(folder.load_both(GROUP, f"{AUTO}=false").rows) == 1


@pytest.mark.parametrize(
    "header, line",
    [("id:ID,name,:LABEL", "id,name,kind"), ("id:ID,age:int,:LABEL", "Id,Age,Kind")],
)
def test_bare_names_that_can_only_be_a_header(folder, header, line):
    assert ids(folder.load_both(GROUP, h=header, a=line + "\n1,2,A\n")) == ["1"]


def test_a_header_without_keywords_in_another_order(folder):
    says(folder.fail(GROUP, h="a,b\n", a="b,a\n1,2\n"), "a.csv:1", "another order")
    assert folder.load(GROUP, f"{AUTO}=false").rows == [{"a": "b", "b": "a"}, {"a": "1", "b": "2"}]
    assert folder.load(GROUP, a="a,a\n").rows == [{"a": "a", "b": "a"}]
    assert folder.load(GROUP, h="name,town\n", a="town,name\nA,b\n").rows == [
        {"name": "b", "town": "A"}
    ]


@pytest.mark.parametrize("line", ["name,key:ID,town", "key:ID,town:string,name", "1,see:ID,x"])
def test_a_skipped_header_must_line_up(folder, line):
    files = {"h": "id:ID,name,town\n", "a": line + "\n1,2,3\n"}
    says(folder.fail(GROUP, AUTO, **files), "a.csv:1", "its own --nodes")
    assert ids(folder.load(GROUP, AUTO, a="key:ID,name:string,city\n1,2,3\n")) == ["1"]


def test_rows_with_another_delimiter_are_not_short_rows(folder):
    says(folder.fail(GROUP, h="id:ID,v\n", a="1;x\n2;y\n"), "a.csv:1", "delimiter ';'")
    assert ids(folder.load(GROUP, "--skip-lines=0")) == ["1;x", "2;y"]
    assert ids(folder.load(GROUP, a="1;x\n2\n")) == ["1;x", "2"]


@pytest.mark.parametrize(
    "text, row",
    [
        ("size w;h;d,name\n1;2,x\n", {"size w;h;d": "1;2", "name": "x"}),
        ("name;area, km;pop\nx;1;2\n", {"name": "x", "area, km": "1", "pop": "2"}),
        ("yes|no\nyes\n", {"yes|no": "yes"}),
        ("yes|no\n1|2\n", {"yes": "1", "no": "2"}),
        ("sep=;\na,b;c\n1,2;3\n", {"a,b": "1,2", "c": "3"}),
    ],
)
def test_the_delimiter_of_a_header_without_keywords(folder, text, row):
    assert folder.load_both("--nodes=n.csv", n=text).rows == [row]
