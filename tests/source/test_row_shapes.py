"""Rows that could be read as other rows: each rule, with the ordinary files that it must let by."""
import pytest

from harness import TINY, says, table

ADDRESSES = "id,address,city,fax\n1,4 Mill Rd,Leeds,555\n"
FILMS = 'id,title,year\nt1,"Rolling Home,1990\nt2,Plain,1991\nt3,The 12",1992\n'


@pytest.mark.parametrize(
    "text, line",
    [
        (ADDRESSES + "2,24, place Verte,Lyon,\n", 3),
        (ADDRESSES.replace("fax", "fax,") + "2,24,place Verte,Lyon,\n", 3),
        ("id,address,city,fax\n2,24, place Verte,Lyon,\n", 2),
        (ADDRESSES + "2,24, place Verte,Lyon,\n3,5, rue Haute,Nice,\n", 3),
        (ADDRESSES + "3,x,y,\n" * 200 + '2,24, place Verte,Lyon,""\n', 203),
        (ADDRESSES.replace("\n", ",\n") + "2,24, place Verte,Lyon,,\n", 3),
        (ADDRESSES.replace("\n", ",\n") + "2,Lyon,556,\n", 3),
        (ADDRESSES.replace("555", "555,") + "3,x,y,,\n2,24, place Verte,Lyon,,\n", 4),
        (ADDRESSES.replace("555", "555,") + "3,x,y,,\n2,Lyon,556,\n", 4),
        (ADDRESSES.replace("555", "555,") + "2,24 place Verte,Lyon,55", 3),
    ],
)
@pytest.mark.parametrize("tuning", [None, TINY])
def test_a_shifted_row_is_bad_even_where_its_last_field_is_empty(folder, text, line, tuning):
    says(folder.refuse(table(), t=text, tuning=tuning), f"t.csv:{line}: the row", "field")
    graph = folder.build(table(), "--max-bad-rows=all", tuning=tuning)
    assert {row["city"] for row in graph.rows} <= {"Leeds", "y"}


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b\n1,x,y,\n2,x,,\n",
        "id,a,b\n1,x,y,,,\n2,x,,,,",
        "id,a,b,\n1,x,y,\n2,x,,\n",
        "id,a,b,\n1,x,y\n2,x,\n",
        "id,a,b\n1,x,y,\nid,a,b\n,,\n2,x,,\n",
    ],
)
def test_rows_that_end_in_a_delimiter_load(folder, text):
    assert folder.build(table(), t=text).rows == [
        {"id": "1", "a": "x", "b": "y"},
        {"id": "2", "a": "x"},
    ]


def test_each_file_has_its_own_row_ends(folder):
    graph = folder.build(table(file="p*.csv"), p1="id,a\n1,x,\n", p2="id,a\n2,y\n")
    assert graph.rows == [{"id": "1", "a": "x"}, {"id": "2", "a": "y"}]


def test_a_last_row_that_is_cut_off_is_not_taken_for_a_short_one(folder):
    mapping = table(missing_fields="absent")
    says(folder.refuse(mapping, t="id,a,b\n1,x,y\n2,x"), "t.csv:3", "cut off")
    assert len(folder.build(mapping, t="id,a,b\n1,x,y\n2,x\n").rows) == 2
    assert len(folder.build(mapping, t="id,a,b\n1,x\n2,x").rows) == 2


@pytest.mark.parametrize(
    "text",
    [
        FILMS,
        FILMS.replace(",", "\t"),
        FILMS.replace(",", ";").replace("\n", "\r\n"),
        FILMS.replace("t2,Plain,1991\n", ""),
        FILMS.replace("t2,Plain,1991\n", "\n").replace("1990", "\\N"),
        FILMS + 't4,"Hello, World",1993\n',
        FILMS.replace("\n", ",\n"),
        'id,title\nann,"Rolling Home\ncy,Plain\nbo,The 12"\n',
        'id,title\n1,"Rolling Home\n2,The 12"\n',
        'id,title\nb2,"Rolling Home\nc3,Plain\n8,Other\n9,The 12"\na1,x\n7,y\n',
        'id,title\n1,"Rolling Home\n' + "2, plain\n" * 5 + '3, the 12"\n',
        'title,id\n"Rolling Home,1\nThe 12",2\n',
    ],
)
def test_stray_quotes_do_not_swallow_rows(folder, text):
    says(
        folder.refuse(table(), t=text), 't.csv:2: column "title"', "quote: none", "multiline: true"
    )
    if "Hello" not in text:
        assert '"Rolling Home' in [row["title"] for row in folder.build(table(quote="none")).rows]
    assert any("\n" in row["title"] for row in folder.build(table(multiline=True)).rows)


def test_nor_after_a_short_row_or_under_a_header_in_quotes(folder):
    short = FILMS.replace(",1990", "")
    for text in [short, '"id","title"\n1,"Rolling Home\n2,Plain\n3,The 12"\n']:
        says(folder.refuse(table(), t=text), "t.csv:2", "quote: none")


@pytest.mark.parametrize(
    "text",
    [
        'id,note\nAnn,"12 Mill Rd\nLeeds,UK"\nBo,4 High St\n',
        'id,note\n1,"Total due\n1,250 dollars"\n2,ok\n',
        'id,note\nadd,"def f():\n    return a,b"\nsub,x\n',
        'id\n"123\n456"\n7\n',
    ],
)
def test_one_line_that_happens_to_fit_is_no_row(folder, text):
    assert len(folder.build(table(), t=text).rows) == 2


def test_nor_where_rows_may_be_short(folder):
    text = 'id,title,year\n1,"Rolling Home,1990\n2,Plain,12"\n'
    says(folder.refuse(table(missing_fields="absent"), t=text), "t.csv:2", "quote: none")


@pytest.mark.parametrize(
    "before, value, after",
    [
        ("1,", "12 Mill Rd, Flat 2\nLeeds, UK", ",555"),
        ("ann,", "Mill Rd, Flat B\nLeeds, UK", ",home"),
        ("1,", "Flat 2, Rose House\n12, Mill Rd", ",Leeds"),
        ("1,", "Dear Bo, hello\nRed, green, blue\nYours, Ann", ",555"),
        ("1,", "a,b\nc,d", ",555"),
        ("1,", "two\nlines", ",555"),
        ("1,", 'a ""b"",1\n2,c', ",555"),
        ('"1",', "x,1\n2,y,3\n4,z", ',"555"'),
        ('0,"p, q",554\n1,', "x,1\n2,y", ",555"),
    ],
)
def test_a_field_of_several_lines_is_ordinary(folder, before, value, after):
    graph = folder.build(table(), t=f'id,address,phone\n{before}"{value}"{after}\n')
    assert graph.rows[-1]["address"] == value.replace('""', '"')


def test_only_a_true_repeat_of_the_header_is_passed_over(folder):
    text = 'word,lemma\nWord,Lemma\nword,lemma\n"word","lemma"\n\ufeffWORD,LEMMA\nran,run\n'
    graph = folder.build(table(key="word"), "--quiet", t=text)
    assert [row["word"] for row in graph.rows] == ["Word", "ran"]
    assert folder.summary["lines"]["repeated_headers"] == 3
    says(folder.stderr, "1 row with the header's names, taken for data")
    graph = folder.build(table(key="word", keep_repeated_headers=True))
    assert "word" in [row["word"] for row in graph.rows]
    stated = table(key="word", header=["word", "lemma"])
    assert len(folder.build(stated, t="ran,run\nword,lemma\n").rows) == 1
    says(folder.refuse(stated, t="ran,run\nlemma,word\n"), "t.csv:2", "keep_repeated_headers")


def test_empty_rows_are_counted(folder):
    assert len(folder.build(table(key=[]), t='a,b\n,\n"",""\nx,y\n').rows) == 1
    says(folder.stderr, "lines     4 read: 1 row, 1 header, 2 blank")
    assert len(folder.build(table(key=[], keep_quoted_blanks=True)).rows) == 2


def test_a_first_row_is_not_taken_for_the_header(folder):
    says(
        folder.refuse(table(key=[]), t="1,Ann\n2,Bo\n"), "t.csv:1", "header: [...]", "header: true"
    )
    assert folder.build(table(key=[], header=True)).rows == [{"1": "2", "Ann": "Bo"}]
    for text in ["land,2019\nNO,5\n", "0,1\nAnn,Bo\n", "0,score\n1,5\n", "0,1,2\n5,6,7\n"]:
        assert len(folder.build(table(key=[]), t=text).rows) == 1


def test_a_stated_header_does_not_override_the_file_s_own(folder):
    says(folder.refuse(table(header=["id", "name"]), t="name,id\nAnn,1\n"), "another order")


@pytest.mark.parametrize("source", [{"format": "jsonl"}, {"pattern": "(?<id>.*)"}])
def test_a_line_that_is_no_text_is_not_blank(folder, source):
    says(folder.refuse(table(**source), t=b"\xff\n"), "t.csv:1", "encoding")
    says(folder.refuse(table(encoding="ascii", **source), t=b"\n\xe9\xe9\n"), "t.csv:2")


def test_a_file_may_not_lack_every_column(folder):
    mapping = table(missing_columns="absent", vertices={"label": "T", "properties": "name"})
    says(folder.refuse(mapping, t="a7,Ann\nb8,Bo\n"), "t.csv:1", "none of the columns")
    assert folder.build(mapping, t="id\n1\n").rows == [{"id": "1"}]
