"""Clocks, time zones, durations, points and JSON, from a field to the export."""
import datetime
import random
import zoneinfo

import pytest

from harness import says, table

EXACT = {
    "time": {"10:30+01": "10:30:00+01:00", "23:59:59.000000001Z": "23:59:59.000000001Z"},
    "localtime": {"1:05 PM": "13:05:00", "00:00:00.25": "00:00:00.250"},
    "localdatetime": {"2014-02-03 10:30": "2014-02-03T10:30:00"},
    "datetime": {
        "2020-07-01T12:00[Europe/Oslo]": "2020-07-01T12:00:00+02:00[Europe/Oslo]",
        "2020-10-25T02:30+01:00[Europe/Oslo]": "2020-10-25T02:30:00+01:00[Europe/Oslo]",
    },
    "date": {"2015-W30-2": "2015-07-21", "2015-202": "2015-07-21"},
    "duration": {"P1Y2M3DT4H5M6.5S": "P1Y2M3DT4H5M6.5S", "P2W": "P14D", "PT-0.5S": "PT-0.5S"},
    "point": {
        "{x: 1, y: -2.5}": {"crs": "cartesian", "x": 1.0, "y": -2.5},
        "{latitude: 59.9, longitude: 10.7, height: 3}": {
            "crs": "wgs-84-3d",
            "latitude": 59.9,
            "longitude": 10.7,
            "height": 3.0,
        },
    },
    "json": {
        '{"b": [1, null], "a": 1.0}': {"a": 1.0, "b": [1, None]},
        '{"a": {"a": 1}, "b": [{"a": 2}]}': {"a": {"a": 1}, "b": [{"a": 2}]},
        '"\u0085\u2028"': "\x85\u2028",
    },
    "duration[]": {"P1D;PT1H": ["P1D", "PT1H"]},
}


def column(texts):
    return "id,v\n" + "".join(
        f'{i:04},"{text.replace(chr(34), 2 * chr(34))}"\n' for i, text in enumerate(texts)
    )


@pytest.mark.parametrize("kind", EXACT)
def test_values_are_exact(folder, kind):
    graph = folder.build(table(types={"v": kind}), t=column(EXACT[kind]))
    assert [row["v"] for row in graph.rows] == list(EXACT[kind].values())


@pytest.mark.parametrize(
    "kind, text",
    [
        ("localtime", "10:30+01:00"),
        ("localtime", "25:00"),
        ("localdatetime", "2014-02-03T10:30Z"),
        ("datetime", "2020-07-01T12:00+05:00[Europe/Oslo]"),
        ("datetime", "2020-07-01T12:00[Mars/Olympus]"),
        ("datetime", "2020-07-01T12:00[../../etc/passwd]"),
        ("datetime", "2020-03-29T02:30[Europe/Oslo]"),
        ("duration", "PT0.0000000001S"),
        ("duration", "P99999999999999999999Y"),
        ("point", "{latitude: 91, longitude: 0}"),
        ("point", "{x: 1}"),
        ("json", "{a}"),
        ("json", '[{"b": {"a": 1, "\\u0061": 2}}]'),
        ("json", "{" + ",".join(f'"{i % 20}":0' for i in range(21)) + "}"),
    ],
)
def test_what_would_change_is_a_bad_row(folder, kind, text):
    says(folder.refuse(table(types={"v": kind}), t=column([text])), 't.csv:2: column "v"')


def test_a_time_that_a_zone_has_twice_needs_a_rule(folder):
    source = {"types": {"v": "datetime"}, "timezone": "Europe/Oslo"}
    says(folder.refuse(table(**source), t=column(["2020-10-25 02:30"])), "ambiguous_time")
    for rule, offset in [("earlier", "+02:00"), ("later", "+01:00")]:
        (row,) = folder.build(table(**source, ambiguous_time=rule)).rows
        assert row["v"] == f"2020-10-25T02:30:00{offset}[Europe/Oslo]"


@pytest.mark.parametrize(
    "zone", ["America/New_York", "Australia/Lord_Howe", "Europe/Dublin", "Asia/Kathmandu"]
)
def test_zones_agree_with_python(folder, zone):
    chance = random.Random(zone)
    times = [
        datetime.datetime.fromtimestamp(
            chance.randint(-3 * 10**9, 10**10), zoneinfo.ZoneInfo(zone)
        )
        for _ in range(2000)
    ]
    times = [time for time in times if not time.fold]
    graph = folder.build(
        table(types={"v": "datetime"}, timezone=zone, ambiguous_time="earlier"),
        t=column(time.replace(tzinfo=None).isoformat() for time in times),
    )
    assert [row["v"] for row in graph.rows] == [
        f"{time.isoformat().replace('+00:00', 'Z')}[{zone}]" for time in times
    ]
