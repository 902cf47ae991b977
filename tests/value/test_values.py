"""Values are converted exactly or refused."""
import json

import pytest
from hypothesis import HealthCheck, given, settings, strategies

from harness import says, table


def column(kind, **source):
    return table(key=[], types={"v": kind}, **source)


def csv_of(texts, delimiter=","):
    return f"n{delimiter}v\n" + "".join(f'{n}{delimiter}"{text}"\n' for n, text in enumerate(texts))


def read(folder, kind, texts, delimiter=",", **source):
    graph = folder.build(column(kind, **source), t=csv_of(texts, delimiter))
    return [row.get("v") for row in graph.rows]


@pytest.mark.parametrize(
    "kind, spellings",
    [
        ("string", {"007": "007", "null": "null", " a ": " a ", "": "", "\x1b[2J": "\x1b[2J"}),
        (
            "int",
            {
                "41": 41,
                "+7": 7,
                " -007 ": -7,
                "1e3": 1000,
                "12.0": 12,
                "": None,
                " ": None,
                "9223372036854775807": 2**63 - 1,
                "-9223372036854775808": -(2**63),
                "1,234,567": 1234567,
            },
        ),
        (
            "float",
            {
                "1.5": 1.5,
                "-0": -0.0,
                "1e-400": 0.0,
                ".5": 0.5,
                "2": 2.0,
                "1.234": 1.234,
                "0.1000000000000000055511151231257827": 0.1,
                "NaN": "NaN",
                "-inf": "-Infinity",
            },
        ),
        ("bool", {"True": True, "FALSE": False, "yes": True, "n": False, "t": True, "0": False}),
        (
            "date",
            {
                text: "2014-02-03"
                for text in [
                    "2014-02-03",
                    "2014/02/03",
                    "20140203",
                    "3 Feb 2014",
                    "February 3rd, 2014",
                    "03-FEB-2014",
                    "Mon, 3 Feb 2014",
                    "2014-02-03 00:00:00",
                ]
            },
        ),
        (
            "datetime",
            {
                "2014-02-03T10:30:00Z": "2014-02-03T10:30:00Z",
                "2014-02-03": "2014-02-03T00:00:00Z",
                "2014-02-03 10:30:00.5+00": "2014-02-03T10:30:00.500Z",
                "3 Feb 2014 1:05 PM": "2014-02-03T13:05:00Z",
                "1969-12-31T23:59:59.000000001-0330": "1969-12-31T23:59:59.000000001-03:30",
            },
        ),
        ("int[]", {"1;2": [1, 2], "3": [3], "{4,5}": [4, 5], "{}": [], "": None}),
        ("string[]", {"a;;b c": ["a", "", "b c"], '{x,""y,z""}': ["x", "y,z"]}),
    ],
)
def test_spellings(folder, kind, spellings):
    assert json.dumps(read(folder, kind, spellings)) == json.dumps(list(spellings.values()))


@pytest.mark.parametrize(
    "kind, text, reason",
    [
        ("int", "old", "is not an int"),
        ("int", "1.5", "has a fraction"),
        ("int", "0x10", "is not an int"),
        ("int", "9223372036854775808", "too large"),
        ("int", "NULL", "nulls: ['NULL']"),
        ("float", "1e999", "too large"),
        ("float", "1.2.3", "is not a float"),
        ("bool", "maybe", "is not a bool"),
        ("date", "2014-02-30", "does not exist"),
        ("date", "2014-02-03T10:00", "has a time"),
        ("date", "Tue 3 Feb 2014", "does not exist"),
        ("date", "3/2/14", "date_format"),
        ("datetime", "2014-02-03T24:10", "does not exist"),
        ("datetime", "2014-02-03T10:00:00.0000000001", "finer than a nanosecond"),
        ("date", "2014/123", "is not a date"),
        ("date", "2014-W54-1", "does not exist"),
        ("datetime", "2014-02-03T10:00+01:7", "is not a datetime"),
        ("time", "10:00[Europe/Oslo]", "needs an offset"),
        ("localtime", "10:00:00.", "is not a localtime"),
        ("localtime", "10:00Z", "has an offset"),
        ("duration", "P0.5M", "has a fraction of a nanosecond, a day or a month"),
        ("duration", "1 day 04:5:06", "is not a duration"),
        ("duration", "3 fortnights", "is not a duration"),
        ("point", "{x: 1, y: 2, srid: wgs}", "is not a point"),
        ("int[]", "1;x", 'has the item "x"'),
        ("int[]", "{1,NULL}", "has a NULL"),
    ],
)
def test_refusals_give_file_line_column_and_value(folder, kind, text, reason):
    says(folder.refuse(column(kind), t=csv_of([text])), f't.csv:2: column "v": "{text}" ', reason)


def test_an_empty_string_and_an_absent_one_stay_apart(folder):
    assert folder.build(table(), t='id,s\na,""\nb,\n').rows == [{"id": "a", "s": ""}, {"id": "b"}]


def test_source_options(folder):
    assert read(folder, "date", ["03/02/14"], date_format="%d/%m/%y") == ["2014-02-03"]
    assert read(folder, "date", ["03/02/2014"], date_format="MM/dd/yyyy") == ["2014-03-02"]
    assert read(folder, "float", ["1.234"], decimal=",") == [1234.0]
    assert read(folder, "string[]", ["a;b|{c}"], list_delimiter="|") == [["a;b", "{c}"]]
    assert read(
        folder, "datetime", ["2014-02-03 10:00", "2014-02-03 10:00Z"], timezone="+01:00"
    ) == ["2014-02-03T10:00:00+01:00", "2014-02-03T10:00:00Z"]


@pytest.mark.parametrize(
    "date_format, text, expected",
    [
        ("EEE, d MMM uuuu h:mm a", "Mon, 3 Feb 2014 1:05 PM", "2014-02-03T13:05:00Z"),
        ("DD.MM.YY HH:mm:ss.SSSX", "03.02.14 10:05:06.5+01", "2014-02-03T10:05:06.500+01:00"),
        ("yyyy'y'MM'm'dd", "2014y02m03", "2014-02-03T00:00:00Z"),
        ("%A %e %B %Y %% %I%p", "Monday 3 February 2014 % 12AM", "2014-02-03T00:00:00Z"),
        ("%d/%m/%Y", "03-02-2014", "2014-02-03T00:00:00Z"),
        ("%m/%d/%Y", "2014-02-03", "2014-02-03T00:00:00Z"),
    ],
)
def test_date_formats(folder, date_format, text, expected):
    assert read(folder, "datetime", [text], date_format=date_format) == [expected]


def test_a_format_needs_a_whole_date_and_known_letters(folder):
    for date_format in ["%m/%Y", "%d/%m/%Y %Q", "dd/MM/yyyy GG"]:
        said = folder.refuse(column("date", date_format=date_format), t=csv_of([]))
        says(said, f'"{date_format}" is not a date format')


def test_a_format_with_the_year_first_does_not_settle_other_spellings(folder):
    said = folder.refuse(column("date", date_format="%Y-%m-%d"), t=csv_of(["03/02/2014"]))
    says(said, "could have the day or the month first")
    texts = ["03/02/2014", "25/02/2014"]
    assert read(folder, "date", texts, date_format="%Y-%m-%d") == ["2014-02-03", "2014-02-25"]


def test_a_float_is_rounded_by_all_of_its_digits(folder):
    tie = "9007199254740993." + "0" * 800
    assert read(folder, "float", [tie, tie + "1"]) == [2.0**53, 2.0**53 + 2]


@settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    strategies.lists(
        strategies.floats(allow_nan=False, allow_infinity=False)
        | strategies.decimals(-(10**9), 10**9, places=3).map(float),
        max_size=40,
    )
)
def test_floats_come_back_bit_for_bit(folder, numbers):
    assert list(map(repr, read(folder, "float", map(repr, numbers)))) == list(map(repr, numbers))
