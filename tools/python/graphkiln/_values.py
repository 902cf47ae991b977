"""The store's dates, times, durations and points as Python's values, in both directions."""

import json
from collections.abc import Callable, Mapping, Sequence, Set
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from graphkiln._errors import Error

# These are values of gk_type. With PLAIN, the extension converts the value that it is given.
PLAIN, DATE, DATETIME, TIME, LOCAL_TIME, LOCAL_DATETIME, DURATION, POINT = 0, 5, 6, 7, 8, 9, 10, 11

EPOCH = datetime(1970, 1, 1)
EPOCH_DAY = EPOCH.toordinal()
SECOND = timedelta(seconds=1)
NANOS = 10**9
THREE_DIMENSIONS = (4979, 9157)


class Point(NamedTuple):
    """A point. In the SRIDs 4326 and 4979, `x` is the longitude and `y` the latitude."""

    srid: int
    x: float
    y: float
    z: float | None = None


class Duration(NamedTuple):
    """A duration that is no timedelta: it has months, calendar days or nanoseconds."""

    months: int = 0
    days: int = 0
    seconds: int = 0
    nanos: int = 0


class Precise(NamedTuple):
    """A datetime or a time that is finer than Python's: `value`, and 1 to 999 nanoseconds more."""

    value: datetime | time
    extra_nanos: int


def precise(value: datetime | time, extra_nanos: int) -> datetime | time | Precise:
    return Precise(value, extra_nanos) if extra_nanos else value


def duration(months: int, days: int, seconds: int, nanos: int) -> timedelta | Duration:
    if months or days or nanos % 1000 or abs(seconds) >= timedelta.max.days * 86400:
        return Duration(months, days, seconds, nanos)
    return timedelta(0, seconds, nanos // 1000)


def zoned(utc: datetime, extra_nanos: int, offset: int, zone: str | None) -> object:
    """The offset is kept where this system's rules for the zone would give another."""
    fixed = timezone(offset * SECOND, zone) if zone else timezone(offset * SECOND)
    value = utc.replace(tzinfo=UTC).astimezone(fixed)
    try:
        local = value.astimezone(ZoneInfo(zone)) if zone else value
    except (KeyError, ValueError):
        local = value
    return precise(local if local.utcoffset() == value.utcoffset() else value, extra_nanos)


def time_with_offset(local: time, extra_nanos: int, offset: int) -> object:
    return precise(local.replace(tzinfo=timezone(offset * SECOND)), extra_nanos)


# What the fields of each struct of docs/arrow-tables.md stand for.
STRUCTS: dict[str | None, Callable[..., object]] = {
    "graphkiln.datetime": zoned,
    "graphkiln.localdatetime": precise,
    "graphkiln.localtime": precise,
    "graphkiln.time": time_with_offset,
    "graphkiln.duration": duration,
    "graphkiln.point": Point,
    "graphkiln.mixed": lambda *fields: next((f for f in fields if f is not None), None),
}


def parse_zone(name: str) -> tzinfo | None:
    if name == "UTC" or name[0] in "+-":
        return UTC if name == "UTC" else time.fromisoformat("00:00" + name).tzinfo
    return ZoneInfo(name)


def tick_decoder(format: str) -> Callable[[int], object]:
    """For the Arrow formats of timestamps, times and durations, in microseconds or nanoseconds."""
    kind, unit, zone_name = format[1], format[2], format[4:]
    if kind == "D":
        scale = 1 if unit == "n" else 1000
        return lambda ticks: duration(0, 0, *divmod(ticks * scale, NANOS))
    zone = parse_zone(zone_name) if zone_name else None
    start = EPOCH.replace(tzinfo=UTC) if zone else EPOCH

    def from_micros(micros: int) -> datetime | time:
        value = start + timedelta(0, 0, micros)
        return value.time() if kind == "t" else value.astimezone(zone) if zone else value

    if unit == "u":
        return from_micros
    return lambda nanos: precise(from_micros(nanos // 1000), nanos % 1000)


def decoder(format: str, extension: str | None, names: list[str]) -> Callable[[Any], object]:
    if extension == "arrow.json":
        return json.loads
    if extension in STRUCTS:
        make = STRUCTS[extension]
        return lambda fields: make(*fields)
    if format == "+s":
        return lambda fields: dict(zip(names, fields))
    if format == "tdD":
        return lambda days: date.fromordinal(EPOCH_DAY + days)
    return tick_decoder(format)


def decode(values: list[Any], format: str, extension: str | None, names: list[str]) -> list[Any]:
    """Converts a column of the Arrow type `format`, whose fields, if any, have these names."""
    convert = decoder(format, extension, names)
    try:
        return [None if value is None else convert(value) for value in values]
    except (OverflowError, ValueError) as cause:
        raise Error(
            f"a value has no form in Python ({cause}); use to_arrow(), or toString in a query",
            "bad_data",
        ) from None


def encode_time(value: datetime | time, extra_nanos: int) -> tuple[int, object]:
    offset = value.utcoffset()
    if isinstance(value, datetime):
        kind = LOCAL_DATETIME if offset is None else DATETIME
        days = value.toordinal() - EPOCH_DAY
        zone = getattr(value.tzinfo, "key", None) or getattr(value.tzinfo, "zone", None)
    else:
        kind, days, zone = LOCAL_TIME if offset is None else TIME, 0, None
    east = (offset or timedelta()) // SECOND
    seconds = days * 86400 + value.hour * 3600 + value.minute * 60 + value.second - east
    nanos = value.microsecond * 1000 + extra_nanos
    return kind, (seconds, nanos, east, None if zone == "UTC" else zone)


def encode(value: Any) -> tuple[int, object]:
    """Returns a parameter's gk_type, and the members that it has in a gk_value.

    The extension calls this for all but None, bool, an int of 64 bits, float, str, list, tuple
    and dict. pandas' times have their nanoseconds in an attribute.
    """
    if type(value).__name__ in ("NAType", "NaTType"):
        return PLAIN, None
    if isinstance(value, Point):
        if (value.z is None) == (value.srid in THREE_DIMENSIONS):
            raise Error(f"{value} must have a z if its SRID is 4979 or 9157, and otherwise none")
        return POINT, (value.srid, value.x, value.y, value.z or 0.0)
    if isinstance(value, Duration):
        return DURATION, value
    if isinstance(value, Precise):
        return encode_time(*value)
    if isinstance(value, (datetime, time)):
        return encode_time(value, getattr(value, "nanosecond", 0))
    if isinstance(value, date):
        return DATE, value.toordinal() - EPOCH_DAY
    if isinstance(value, timedelta):
        nanos = value.microseconds * 1000 + getattr(value, "nanoseconds", 0)
        return DURATION, (0, 0, value.days * 86400 + value.seconds, nanos)
    if isinstance(value, int):
        raise Error(f"the parameter {value} is too large for a 64-bit int", "bad_data")
    if isinstance(value, Mapping):
        return PLAIN, dict(value)
    if isinstance(value, (Sequence, Set)) and type(value) not in (bytes, bytearray):
        return PLAIN, list(value)
    # NumPy's tolist() would turn a time in nanoseconds into an int.
    is_numpy = type(value).__module__ == "numpy"
    if hasattr(value, "tolist") and not (is_numpy and value.dtype.kind in "mM"):
        return PLAIN, value.tolist()
    raise TypeError(f"a parameter cannot be a {type(value).__name__}, which no store holds")
