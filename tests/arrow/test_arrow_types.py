"""Each row of the table in docs/arrow.md, from pyarrow, against the same values from CSV."""
import math
import random
import struct
import uuid
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.feather as feather
import pytest

from binding import BAD_DATA, INVALID, Builder, Failure
from harness import says, table

UUID = uuid.UUID("123e4567-e89b-12d3-a456-426614174000")
TEXTS = ["", "twelve bytes", "thirteen byte", 'a,"b"\n', "é€😀" * 30, "x" * 200, "z"]
BYTES = {b"\0\xff": "00ff", b"": "", b"more than twelve": b"more than twelve".hex()}
TIMES = {"s": "10:00:01", "ms": "00:00:36.001", "us": "00:00:00.036001", "ns": "00:00:00.000036001"}
FRACTIONS = {"s": "", "ms": ".999", "us": ".999999", "ns": ".999999999"}
TICKS = {"s": "1", "ms": "0.001", "us": "0.000001", "ns": "0.000000001"}
LISTS = [pa.list_, pa.large_list, pa.list_view, pa.large_list_view]
PAIR = pa.struct([("n", pa.int8()), ('s"', pa.string())])


def same(*values):
    return [(value, str(value)) for value in values]


def decimals(*texts):
    return [(Decimal(text), text) for text in texts]


def cases():
    """An Arrow type, the store's, and values beside their text in CSV."""
    yield pa.bool_(), "bool", same(True, False, *[True] * 9)
    yield pa.bool8(), "bool", [(0, "false"), (-3, "true")]
    for bits in [8, 16, 32, 64]:
        half = 2 ** (bits - 1)
        yield pa.type_for_alias(f"int{bits}"), "int", same(-half, -1, 0, half - 1)
        yield pa.type_for_alias(f"uint{bits}"), "int", same(0, min(2 * half, 2**63) - 1)
    for kind in [pa.float16(), pa.float32(), pa.float64()]:
        yield kind, "float", same(-0.0, 1.5, 65504.0, 2**-24, math.nan, math.inf, -math.inf)
    yield pa.float32(), "float", [(0.1, "0.10000000149011612")]
    yield pa.decimal32(9, 2), "string", decimals("12.50", "-0.05", "0.00", "9999999.99")
    yield pa.decimal64(18, 0), "int", decimals("0", "-999999999999999999", "1000000000")
    yield pa.decimal128(38, 0), "int", decimals(str(-(2**63)), str(2**63 - 1))
    yield pa.decimal128(38, 38), "string", decimals("-0." + "9" * 38, "0." + "0" * 37 + "1")
    yield pa.decimal128(5, -3), "string", [(Decimal("12e3"), "12000"), (Decimal("0e3"), "0")]
    yield pa.decimal256(76, 6), "string", decimals("-" + "9" * 70 + ".000001")
    for kind in [pa.string(), pa.large_string(), pa.string_view()]:
        yield kind, "string", same(*TEXTS)
    for kind in [pa.binary(), pa.large_binary(), pa.binary_view()]:
        yield kind, "string", list(BYTES.items())
    yield pa.binary(2), "string", [(b"\x12\xab", "12ab")]
    yield pa.uuid(), "string", [(UUID.bytes, str(UUID))]
    yield pa.json_(), "json", same('{"a": [1, 1e999]}', "null")
    yield pa.date32(), "date", [(-719528, "0000-01-01"), (2932896, "9999-12-31")]
    yield pa.date64(), "date", [(-86400000, "1969-12-31")]
    for unit, fraction in FRACTIONS.items():
        last = f"1969-12-31T23:59:59{fraction}"
        time = pa.time32(unit) if unit in ["s", "ms"] else pa.time64(unit)
        yield time, "localtime", [(36001, TIMES[unit])]
        yield pa.timestamp(unit), "localdatetime", [(-1, last)]
        yield pa.timestamp(unit, "UTC"), "datetime", [(-1, last + "Z")]
        yield pa.duration(unit), "duration", [(-1, f"PT-{TICKS[unit]}S"), (0, "PT0S")]
    yield pa.timestamp("s", "-03:30"), "datetime", [(0, "1969-12-31T20:30:00-03:30")]
    yield pa.timestamp("s", "Europe/Oslo"), "datetime", [
        (1603585800, "2020-10-25T02:30:00+02:00[Europe/Oslo]"),
        (1603589400, "2020-10-25T02:30:00+01:00[Europe/Oslo]"),
    ]
    yield pa.month_day_nano_interval(), "duration", [((14, -3, 10**9 + 1), "P1Y2M-3DT1.000000001S")]
    for kind in LISTS:
        yield kind(pa.int16()), "int[]", same([1, -2], [], [3])
        yield kind(pa.string_view()), "string[]", same(["a", "", "longer than a view"])
        yield kind(pa.int16()), "json", [([1, None], "[1,null]")]
    yield pa.list_(pa.float32(), 2), "float[]", same([0.5, 2.0], [-1.0, 0.25])
    yield pa.list_(pa.null()), "string[]", same([])
    yield pa.list_(pa.dictionary(pa.uint8(), pa.string())), "string[]", same(["a", "b", "a"])
    yield pa.list_(pa.date32()), "date[]", [([0, 1], "1970-01-01;1970-01-02")]
    yield pa.list_(pa.list_(pa.int8())), "json", [([[1], None, []], "[[1],null,[]]"), ([], "[]")]
    yield PAIR, "json", [
        ((1, "\n"), r'{"n":1,"s\"":"\n"}'),
        ((None, None), r'{"n":null,"s\"":null}'),
    ]
    yield pa.map_(pa.string(), pa.date32()), "json", [([("a", 0)], '{"a":"1970-01-01"}')]
    yield pa.map_(pa.int8(), pa.bool_()), "json", [([(2, True), (1, None)], '{"2":true,"1":null}')]
    yield pa.struct(
        [("u", pa.uint64()), ("d", pa.decimal128(30, 2)), ("f", pa.float64())]
    ), "json", [
        ((2**64 - 1, Decimal("0.10"), math.nan), '{"u":18446744073709551615,"d":0.10,"f":"NaN"}')
    ]


def layouts(values):
    """The same column in each way that Arrow has to hold it."""
    count = len(values)
    backwards = pa.concat_arrays([values.slice(i, 1) for i in reversed(range(count))])
    shifted = pa.concat_arrays([values.slice(0, 1)] * 11 + [values, values]).slice(11, count)
    yield values
    yield shifted
    yield pa.DictionaryArray.from_arrays(pa.array(reversed(range(count)), pa.uint8()), backwards)
    padded = pa.concat_arrays([values.slice(0, 1), values])
    ends = pa.array(range(5, count + 6), pa.int16())
    yield pa.RunEndEncodedArray.from_arrays(ends, padded).slice(5)


def numbered(values):
    return pa.record_batch({"id": pa.array(range(len(values)), pa.int64()), "v": values})


def build(folder, data, name="store.gk", counts_nulls=True):
    with Builder(folder.path / name) as builder:
        builder.counts_nulls = counts_nulls
        builder.declare("T", id="int")
        builder.vertices("T", data)
    return folder.read(name)


def array_of(values, kind):
    if isinstance(kind, pa.BaseExtensionType):
        return pa.ExtensionArray.from_storage(kind, pa.array(values, kind.storage_type))
    return pa.array(values, kind)


@pytest.mark.parametrize("kind,stored,pairs", list(cases()), ids=lambda x: str(x)[:30])
def test_a_type_gives_the_store_that_csv_does(folder, kind, stored, pairs):
    fields = ['"%s"' % text.replace('"', '""') for _, text in pairs]
    rows = "".join(f"{i},{field}\n" for i, field in enumerate([*fields, "", *fields]))
    folder.prepare(table(types={"id": "int", "v": stored}), {"t": "id,v\n" + rows})
    folder.run("build", "mapping.yaml", "-o", "csv.gk")
    values = [value for value, _ in pairs]
    column = array_of([*values, None, *values], kind)
    for layout in layouts(column):
        assert build(folder, numbered(layout)) == folder.read("csv.gk"), layout.type
    assert build(folder, numbered(column), counts_nulls=False) == folder.read("csv.gk")


def test_a_mapping_gives_each_type_the_store_that_the_builder_does(folder):
    """One file has every type in every layout, and the mapping declares nothing."""
    columns = {"id": pa.array(range(24))}
    for kind, _, pairs in cases():
        values = [*(value for value, _ in pairs), None] * 24
        for layout in layouts(array_of(values[:24], kind)):
            # IPC has no form for a dictionary of an extension type.
            if not (pa.types.is_dictionary(layout.type) and "extension" in str(layout.type)):
                columns[f"v{len(columns)}"] = layout
    data = pa.table(columns)
    feather.write_feather(data, folder.path / "t.arrow", chunksize=7)
    folder.build(table(file="t.arrow"))
    assert folder.read("store.gk") == build(folder, data, "builder.gk")


def stored(folder, values):
    build(folder, numbered(values))
    folder.run("verify", "store.gk")
    return [row.get("v") for row in folder.graph().rows]


def test_what_csv_cannot_spell(folder):
    texts = ["a\0b", "é\0" * 50, "x" * 100]
    assert stored(folder, pa.array(texts)) == texts
    assert stored(folder, pa.nulls(2)) == [None, None]
    assert stored(folder, pa.array([b"", None], pa.binary(0))) == ["", None]
    assert stored(folder, pa.array([[], None], pa.list_(pa.int8(), 0))) == [[], None]


def test_a_union_gives_each_row_its_own_type(folder):
    ids = pa.array([7, 2, 2, 7], pa.int8())
    children = [pa.array([1, 2, 3, None]), pa.array(["a", "b", "c", "d"])]
    sparse = pa.UnionArray.from_sparse(ids, children, type_codes=[7, 2])
    dense = pa.UnionArray.from_dense(
        ids, pa.array([1, 0, 3, 3], pa.int32()), children, None, [7, 2]
    )
    assert stored(folder, sparse) == [1, "b", "c", None]
    assert stored(folder, sparse.slice(2)) == ["c", None]
    assert stored(folder, dense.slice(1)) == ["a", "d", None]


def test_long_runs_in_slices(folder):
    numbers = pa.array([None if i % 700 < 9 else i // 1500 for i in range(9000)])
    runs = pa.Table.from_batches([numbered(pc.run_end_encode(numbers))])
    assert build(folder, runs.to_reader(max_chunksize=2500)) == build(folder, numbered(numbers))


def test_every_half_float(folder):
    raw = struct.pack("65536H", *range(65536))
    halves = pa.Array.from_buffers(pa.float16(), 65536, [None, pa.py_buffer(raw)])
    doubles = pa.array(struct.unpack("65536e", raw))
    assert build(folder, numbered(halves)) == build(folder, numbered(doubles))


def test_random_decimals(folder):
    chance = random.Random(1)
    numbers = [chance.choice([-1, 1]) * chance.getrandbits(bits) for bits in range(250)]
    numbers += [10**power for power in range(75)]
    values = [Decimal(f"{number}e-20") for number in numbers]
    assert stored(folder, pa.array(values, pa.decimal256(76, 20))) == [f"{x:f}" for x in values]


def texts(values, kind):
    """pyarrow does not check a view of bytes."""
    return pa.array(values, pa.binary_view() if kind == pa.string_view() else pa.binary()).view(
        kind
    )


REFUSED = [
    (pa.array([1, 2**63], pa.uint64()), "9223372036854775808 is too large for a 64-bit int; cast"),
    (pa.array([[1], [2**64 - 1]], pa.list_(pa.uint64())), "18446744073709551615 is too large"),
    (pa.array([0, -(2**63) - 1], pa.decimal128(38)), "-9223372036854775809 is too large"),
    (texts([b"ok", b"caf\xe9", b"x" * 99], pa.string()), r'"caf\xE9" is not UTF-8; decode it'),
    (texts([b"", b"\xc3", b"\xa9" * 99], pa.string()), r'"\xC3" is not UTF-8'),
    (texts([b"", b"\xed\xa0\x80"], pa.string_view()), r'"\xED\xA0\x80" is not UTF-8'),
    (array_of(["1", "{"], pa.json_()), '"{" is not JSON'),
    (pa.array([[], [("a", 1), ("a", 2)]], pa.map_(pa.string(), pa.int8())), "has a key twice"),
    (pa.array([0, 2932897], pa.date32()), "2932897 days after 1970 is outside the years 0 to 9999"),
    (pa.array([0, 1]).view(pa.date64()), "1 milliseconds after 1970 has a time"),
    (pa.array([0, 86400], pa.int32()).view(pa.time32("s")), "86400 seconds after midnight is no"),
    (pa.array([0, -1]).view(pa.time64("ns")), "-1 nanoseconds after midnight"),
    (pa.array([0, -(2**63)], pa.timestamp("us")), "microseconds after 1970 is outside"),
    (pa.array([0, 2**63 - 1], pa.timestamp("s", "Europe/Oslo")), "seconds after 1970 is outside"),
    (pa.array([0, 253402300799], pa.timestamp("s", "+01:00")), "seconds after 1970 is outside"),
]


@pytest.mark.parametrize("values,words", REFUSED, ids=[words[:30] for _, words in REFUSED])
def test_a_value_without_an_exact_form_is_refused(folder, values, words):
    batch = numbered(values)
    for data, status in [(batch, INVALID), (pa.Table.from_batches([batch]), BAD_DATA)]:
        with pytest.raises(Failure) as caught:
            build(folder, data)
        says(str(caught.value), 'row 2, column "v": ', words)
        assert (caught.value.status, caught.value.line) == (status, 2) and folder.names() == []


def test_a_value_that_no_row_has_is_not_refused(folder):
    large = pa.array([2**63, 1], pa.uint64())
    assert stored(folder, pa.DictionaryArray.from_arrays([1, 1], large)) == [1, 1]
    nulls = pa.array([True, False])
    assert stored(folder, pa.StructArray.from_arrays([large], "u", mask=nulls)) == [None, {"u": 1}]


@pytest.mark.parametrize(
    "kind,words",
    [
        (pa.timestamp("s", "Mars/Olympus"), 'the time zone "Mars/Olympus" is unknown'),
        (pa.list_(pa.opaque(pa.int64(), "a", "b")), 'the extension type "arrow.opaque"'),
    ],
)
def test_a_type_that_is_refused(folder, kind, words):
    with pytest.raises(Failure, match=f'^column "v": .*{words}') as caught:
        build(folder, pa.table({"id": [1], "v": pa.nulls(1, kind)}))
    assert caught.value.status == INVALID
