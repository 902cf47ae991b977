"""Mappings and files that are refused outright, each with its place and remedy."""
import io
import json
import zipfile

import pytest

from harness import says, table

ROWS = "id,name\n1,a\n"


def edge(labels=None, **end):
    ends = {"from": {"label": "T"}, "to": {"label": "T", **end}}
    return {
        "labels": {"T": {"key": "id", **(labels or {})}},
        "sources": {"file": "t.csv", "edges": {"type": "E", **ends}},
    }


def vertex(**settings):
    return table(vertices={"label": "T", **settings})


def numbered(count):
    return {f"c{i}": "true" for i in range(count)}


WRONG = [
    (table(name=["a"]), "name must be text, not a list"),
    (table(key=["id", "id"]), 'a key has "id" twice'),
    (table(trim="maybe"), "trim must be true or false"),
    (table(skip=-1), "skip must be a whole number, 0 or more"),
    (table(types={"id": {"type": "int", "min": "low"}}), "min must be a whole number"),
    (table(types={"id": {"type": "datetime", "keep_dates": True}}), "keep_dates is not for a key"),
    (table(quote="''"), "quote must be one ASCII character, or none"),
    (table(delimiter='a"'), "the delimiter may not hold a line end, the quote or the escape"),
    (table(header=False), "header must list the columns"),
    (table(date_format="%Q"), "%Q"),
    (table(timezone="Mars/Olympus"), '"Mars/Olympus" is not a time zone'),
    (table(pattern="(?<id>"), "missing closing parenthesis"),
    (table(pattern=".*"), "the pattern has no named group"),
    (table(format="text"), "a pattern and format: text go together"),
    (table(format="jsonl", quote="none"), "quote is only for CSV"),
    (table(format="json", skip=1), "skip does not go with format: json"),
    (table(query="RETURN 1 AS id"), "file is for files, and not for a query"),
    (table(let=numbered(501)), "let may have at most 500 entries"),
    (table(vertices=[{"label": "T", "when": "true"}] * 2002), "at most 2000 expressions"),
    (table(vertices=[{"label": "T", "role": "a"}] * 2), 'two vertices have the role "a"'),
    (vertex(properties="name", **{"except": "id"}), "properties and except do not go together"),
    (vertex(types={"id": "int"}), '"id" is in the key of "T", which has one type in all sources'),
    (edge({"on_conflict": {"name": "reject"}}), "reject is for whole mentions"),
    (edge(on_ambiguous="all"), "on_ambiguous goes with by"),
    (edge(by="name", key=["id", "name"]), "by matches one column for each property"),
    (edge(by="name", missing="create"), "missing: create needs a key"),
    (edge({"types": {"name": "int[]"}}, by="name"), '"name" is a list, and by matches single'),
    (
        {**vertex(label="Persn"), "labels": {"Person": {}}},
        '"Persn" is not under labels, but "Person" is',
    ),
    ("labels: {}\n\x01", "mapping.yaml:2: this is not a mapping, which is YAML in UTF-8"),
    ("{[a]: b}", "mapping.yaml:1:2: a key must be plain text"),
    ("sources: {file: *csv}", "mapping.yaml:1:17: a star starts an alias"),
    ("labels: {}\n---\nsources: []", "mapping.yaml:2:1: a second YAML document"),
]


@pytest.mark.parametrize("mapping, words", WRONG, ids=[words for _, words in WRONG])
def test_a_wrong_mapping(folder, mapping, words):
    says(folder.refuse(mapping, t=ROWS), "mapping.yaml:", words)


def zip_of_a_folder():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("empty/", "")
    return packed.getvalue()


A, B = '{"id": "a"}', '{"id": "b"}'
BROKEN = [
    ("t.json", f"[{A}\n{B}]", "t.json:2: the JSON lacks a comma between two items"),
    ("t.json", f"[{A}, 1\n\n2]", "t.json:3: the JSON lacks a comma between two items"),
    ("t.json", f"[{A},\n,{B}]", "t.json:2: the JSON has a comma too many"),
    ("t.json", f"[,{A}]", "t.json:1: the JSON has a comma too many"),
    ("t.json", f"[{A},\n]", "t.json:2: the JSON has a comma too many"),
    ("t.json", f"{A},\n{B}", "t.json:1: the JSON has a comma outside any array"),
    ("t.json", f'[{A},\n{{"id": "b}}\n]', "t.json:2: the JSON that starts here has a string that"),
    ("t.jsonl", json.dumps(numbered(16385)), "more than 16,384 different keys"),
    ("t.csv", 'id,"name"s\n1,a\n', 't.csv:1: the header "id,"name"s" has a stray quote'),
    ("t.zip", zip_of_a_folder(), "t.zip is damaged or cut off (it holds no file)"),
]


@pytest.mark.parametrize("name, content, words", BROKEN, ids=[words for *_, words in BROKEN])
def test_a_broken_file_is_not_merely_bad_rows(folder, name, content, words):
    folder.write(name, content)
    says(folder.refuse(table(file=name), "--max-bad-rows=all"), words)


def test_a_column_may_not_give_labels_without_end(folder):
    rows = "id,kind\n" + "".join(f"1,k{i}\n" for i in range(65537))
    for mapping, words in [
        (vertex(label={"column": "kind"}), 'the column "kind" of t.csv has more than 65,535'),
        (vertex(extra_labels={"column": "kind"}), "there are more than 65,535 labels"),
    ]:
        says(folder.refuse(mapping, "--threads=1", "--max-bad-rows=all", t=rows), words)


def test_a_tuning_that_is_not_understood(folder):
    says(folder.refuse(table(), tuning="pages=1", t=ROWS), 'the tuning "pages=1" is not understood')


NO_BREAK, CURLY = "this has a no-break space (U+00A0)", "has curly quotes"
PASTED = [
    ("labels: {T: {key: id, types: {id: int,\xa0n: int}}}", "1:39", NO_BREAK),
    ("labels: {T: {types: {n:\xa0int}}}", "1:22", NO_BREAK),
    ("labels:\n  \xa0T: {key: id}", "2:3", NO_BREAK),
    ("labels:\n\xa0\xa0T:\n\xa0\xa0\xa0\xa0key: id", "2:1", NO_BREAK),
    ("labels:\n  T:\n    key:\xa0id\n    types: {n: int}", "3", NO_BREAK),
    ("labels: {“T”: {key: id}}", "1:10", CURLY),
    ("labels: {T: {types: {‘n’: int}}}", "1:22", CURLY),
    ("labels: {T: {key: „id“}}", "1:19", CURLY),
]


@pytest.mark.parametrize("text, place, words", PASTED)
def test_what_a_web_page_or_a_word_processor_does_to_a_mapping(folder, text, place, words):
    folder.write("t.csv", "id,n\n1,2\n")
    folder.write("m.yaml", text + "\nsources: {file: t.csv, vertices: {label: T}}\n")
    says(folder.fail("m.yaml"), f"m.yaml:{place}:", words)


def test_no_break_spaces_and_curly_quotes_may_be_text(folder):
    folder.write("t.csv", "id,“a”,b\xa0c,‘d’ e\n1,\xa0-,2,3\n")
    folder.write(
        "m.yaml",
        'types: {"“a”": int, b\xa0c: int, ‘d’ e: int} # note:\xa0pasted\n'
        'sources: {file: t.csv, nulls: "\xa0-", vertices: {label: T}}\n',
    )
    assert folder.load("m.yaml").rows == [{"id": "1", "b\xa0c": 2, "‘d’ e": 3}]
