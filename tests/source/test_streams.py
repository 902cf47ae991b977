"""Compressed files, pipes and databases."""
import bz2
import glob
import gzip
import io
import lzma
import os
import random
import shutil
import struct
import subprocess
import tempfile
import zipfile
import zlib

import pytest
import zstandard

from harness import says, table

NUMBERS = random.Random(1)
TEXT = ("id,v\n" + "".join(f"{n},{NUMBERS.getrandbits(40)}\n" for n in range(20000))).encode()


def zipped(data, *more):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ["folder/t.csv", *more]:
            archive.writestr(name, data)
    return out.getvalue()


CODECS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": zipped,
    "zst": zstandard.ZstdCompressor(write_checksum=True).compress,
}


def digest(folder, data):
    folder.prepare(table(), {"t": data})
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--force")
    return folder.info()["digest"]


@pytest.mark.parametrize("codec", CODECS)
def test_compressed_files_and_pipes_are_known_by_their_bytes(folder, codec):
    plain = digest(folder, TEXT)
    assert digest(folder, CODECS[codec](TEXT)) == plain
    assert digest(folder, CODECS[codec](TEXT.decode().encode("utf-16"))) == plain
    folder.shell("cat t.csv | graphkiln build mapping.yaml -o piped.gk --bind t.csv=-")
    assert folder.read("piped.gk") == folder.read("store.gk")
    assert folder.build(table(), t=CODECS[codec](b"id\n")).rows == []
    assert folder.build(table(header=["id"]), t=CODECS[codec](b"")).rows == []


@pytest.mark.parametrize("codec", CODECS)
def test_a_flipped_byte_or_a_cut_is_an_error_that_names_the_file(folder, codec):
    whole = CODECS[codec](TEXT)
    for at in [1, 200, len(whole) // 2, len(whole) - 300]:
        flipped = whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]
        for data in [flipped, whole[: at + 8]]:
            says(folder.refuse(table(), "--max-bad-rows", "all", t=data), "t.csv")
    says(folder.refuse(table(), t=whole[:-1]), "t.csv")


@pytest.mark.parametrize("codec", ["gz", "bz2", "xz", "zst"])
def test_every_stream_of_a_file_is_read_or_the_build_fails(folder, codec):
    first, second = CODECS[codec](TEXT[:50000]), CODECS[codec](TEXT[50000:])
    assert digest(folder, first + second) == digest(folder, TEXT)
    says(
        folder.refuse(table(), "--max-bad-rows", "all", t=first + b"?" + second[1:]),
        "t.csv is damaged",
    )


HEADER_CRC, EXTRA, NAME, COMMENT = 2, 4, 8, 16
ALL_FIELDS = HEADER_CRC | EXTRA | NAME | COMMENT


def member(data, flags=ALL_FIELDS, level=6, name=b"t.csv", extra=b"ab\2\0\0c", method=8):
    """A member of gzip, with the optional fields that the flags name."""
    header = struct.pack("<2sBBIBB", b"\x1f\x8b", method, flags, 1_700_000_000, 0, 3)
    if flags & EXTRA:
        header += struct.pack("<H", len(extra)) + extra
    if flags & NAME:
        header += name + b"\0"
    if flags & COMMENT:
        header += b"rows\0"
    if flags & HEADER_CRC:
        header += struct.pack("<H", zlib.crc32(header) & 0xFFFF)
    body = zlib.compress(data, level, wbits=-15)
    return header + body + struct.pack("<II", zlib.crc32(data), len(data))


def flip(data, at, bit):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]


def test_gzip_with_any_header_fields_and_empty_members(folder):
    step = len(TEXT) // 32 + 1
    data = b"".join(
        member(TEXT[flags * step :][:step], flags, level=flags % 10) + member(b"", flags)
        for flags in range(32)
    )
    assert gzip.decompress(data) == TEXT
    assert digest(folder, data) == digest(folder, TEXT)


def test_gzip_header_fields_may_be_empty_or_longer_than_a_read(folder):
    data = member(TEXT[:99], name=b"n" * 200_000, extra=bytes(0xFFFF))
    assert digest(folder, data + member(TEXT[99:], name=b"", extra=b"")) == digest(folder, TEXT)


@pytest.mark.parametrize("flags", [0, HEADER_CRC, EXTRA, NAME | COMMENT, ALL_FIELDS])
@pytest.mark.parametrize("level", [0, 9])
def test_a_read_may_end_at_any_byte_of_a_gzip_member(folder, flags, level):
    """Empty members with long names put each byte in turn at a multiple of the size of a read."""
    read_size = 64 * 1024
    rows = [b"%03d,%s\n" % (n, b"ab" * 9) for n in range(100)]
    data = bytearray(member(b"id,v\n"))
    for split, row in enumerate(rows):
        gap = -(len(data) + len(member(b"", NAME, name=b"")) + split) % read_size
        data += member(b"", NAME, name=b"n" * gap)
        assert (len(data) + split) % read_size == 0 and len(member(row, flags, level)) < len(rows)
        data += member(row, flags, level)
    assert digest(folder, bytes(data)) == digest(folder, b"id,v\n" + b"".join(rows))


@pytest.mark.parametrize(
    "bad, words",
    [
        (member(b"2\n", method=7), "unknown method"),
        *[(member(b"2\n", flags), "unknown flags") for flags in (32, 64, 128)],
        (member(b"2\n").replace(b"t.csv", b"u.csv"), "a header's CRC is wrong"),
        (flip(member(b"2\n", 0), 10, 2), "compressed data is invalid"),
        (flip(member(b"2\n"), -8, 0), "its CRC or its length is wrong"),
        (flip(member(b"2\n"), -4, 0), "its CRC or its length is wrong"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_check_of_a_gzip_member(folder, bad, words):
    for data in [bad, member(b"id\n1\n") + bad]:
        says(folder.refuse(table(), t=data), "t.csv is damaged", words)


def test_gzip_that_is_cut_at_any_offset_is_refused(folder):
    """A cut between two members leaves a valid file, which no reader can tell from a whole one."""
    members = [member(TEXT[:150]), member(TEXT[150:170], 0, level=0), member(TEXT[170:180], NAME)]
    whole = b"".join(members)
    for size in set(range(len(whole))) - {len(members[0]), len(members[0] + members[1])}:
        folder.write("t.gz", whole[:size])
        says(folder.refuse(table(file="t.gz"), "--max-bad-rows=all"), "t.gz is damaged or cut off")


@pytest.mark.parametrize("seed, level", enumerate([0, 1, 9]))
def test_a_flipped_bit_in_gzip_never_builds_another_graph(folder, seed, level):
    """Only a bit that means nothing, as in a header's time, may go unnoticed."""
    first = member(TEXT[:90_000], level=level)
    whole = first + member(TEXT[90_000:100_000], NAME, level)
    expected = digest(folder, whole)
    chance = random.Random(seed)
    frames = [*range(40), *range(len(first) - 10, len(first) + 25), *range(len(whole))[-10:]]
    for at in frames + chance.sample(range(len(whole)), 100):
        bit = chance.randrange(8)
        folder.write("t.csv", flip(whole, at, bit))
        done = folder.run(
            "build", "mapping.yaml", "-o", "store.gk", "--force", "--max-bad-rows=all", code=None
        )
        if done.returncode == 0:
            assert folder.info()["digest"] == expected, (at, bit)
        else:
            assert done.returncode == 1 and "t.csv" in done.stderr, (at, bit, done.stderr)


def test_a_zip_holds_one_file(folder):
    assert digest(folder, zipped(TEXT, "__MACOSX/._t.csv")) == digest(folder, TEXT)
    says(folder.refuse(table(), t=zipped(TEXT, "u.csv")), "t.csv holds several files")


def test_one_pipe_feeds_both_passes_and_the_rejects(folder):
    folder.write(
        "mapping.yaml",
        """
        labels: {P: {key: a}}
        sources:
          - {file: "-", edges: [{type: E, from: {label: P}, to: {label: P, key: b}}]}
          - {file: "-", vertices: [{label: P, properties: []}]}
        """,
    )
    folder.run(
        "build",
        "mapping.yaml",
        "-o",
        "store.gk",
        "--max-bad-rows",
        1,
        "--rejects",
        "bad.jsonl",
        input=b"a,b\n1,2\n2,1\n2,3\n",
    )
    assert folder.graph().links("a") == [("1", "E", "2"), ("2", "E", "1")]
    says(folder.read("bad.jsonl").decode(), '"file":"stdin","line":4', '"row":"2,3"')


def test_a_named_pipe_is_waited_for(folder):
    folder.prepare(table(), {})
    folder.shell(
        "mkfifo t.csv; (sleep 0.3; printf 'id\\n1\\n' > t.csv) & "
        "graphkiln build mapping.yaml -o store.gk"
    )
    assert folder.graph().rows == [{"id": "1"}]


def test_sqlite(folder):
    folder.prepare(table(name="t", types={"id": "int", "x": "float"}), {})
    folder.shell(
        """
        sqlite3 db "create table t(id, s, x);
            insert into t values (1, 'a,\\"b\\"', 1e100), (2, '', null), (3, null, 2)"
        graphkiln build mapping.yaml -o store.gk \\
            --bind-command "t=sqlite3 -csv -header db 'select * from t'"
        """
    )
    assert folder.graph().rows == [
        {"id": 1, "s": 'a,"b"', "x": 1e100},
        {"id": 2, "s": ""},
        {"id": 3, "x": 2.0},
    ]


@pytest.fixture
def postgres():
    """A server of its own, on a socket in a folder of its own. It refuses to run as root."""
    programs = os.path.dirname(sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb"))[-1])
    user = "nobody" if os.getuid() == 0 else None
    with tempfile.TemporaryDirectory() as home:

        def run(program, *arguments):
            subprocess.run(
                [f"{programs}/{program}", "-D", f"{home}/data", *arguments],
                user=user,
                cwd=home,
                check=True,
                stdout=subprocess.DEVNULL,
            )

        if user:
            shutil.chown(home, user)
        run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "start", "-w", "-o", f"-k {home} -c listen_addresses= -c timezone=UTC")
        yield f"{programs}/psql -X -h {home} -p 5432 -U test postgres"
        run("pg_ctl", "stop", "-m", "immediate")


def test_postgresql(folder, postgres):
    types = {
        "id": "int",
        "ok": "bool",
        "tags": "string[]",
        "ns": "int[]",
        "at": "datetime",
        "day": "date",
        "x": "float",
    }
    folder.prepare(table(name="t", types=types), {})
    folder.write(
        "query.sql",
        """
        select 1 id, true ok, array['a b', 'c,"d"', ''] tags, array[1, 2] ns, E'two\\nlines' s,
               timestamptz '2014-02-03 10:30:00.25+01' "at", date '2014-02-03' "day", 1.5::float8 x
        union all select 2, false, '{}', null, null, null, null, 'NaN'""",
    )
    folder.shell(
        f"graphkiln build mapping.yaml -o store.gk --bind-command 't={postgres} --csv -f query.sql'"
    )
    assert folder.graph().rows == [
        {
            "id": 1,
            "ok": True,
            "tags": ["a b", 'c,"d"', ""],
            "ns": [1, 2],
            "s": "two\nlines",
            "at": "2014-02-03T09:30:00.250Z",
            "day": "2014-02-03",
            "x": 1.5,
        },
        {"id": 2, "ok": False, "tags": [], "x": "NaN"},
    ]


@pytest.mark.parametrize("name, start", [("t.csv.gz", b""), ("t.csv.bz2", b"BZh9")])
def test_an_archive_that_is_cut_off_at_its_start(folder, name, start):
    folder.write(name, start)
    says(folder.refuse(table(key=[], file=name)), name, "cut off")


def test_a_long_window_of_zstd(folder):
    parameters = zstandard.ZstdCompressionParameters(window_log=31, enable_ldm=True)
    writer = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    data = writer.compress(TEXT) + writer.flush()
    assert zstandard.get_frame_parameters(data).window_size == 1 << 31
    assert digest(folder, data) == digest(folder, TEXT)


@pytest.mark.parametrize("codec", ["gz", "bz2", "xz", "zst"])
@pytest.mark.parametrize("zeros", [4, 100_000])
def test_zeros_after_an_archive_are_padding(folder, codec, zeros):
    padded = CODECS[codec](TEXT) + bytes(zeros)
    assert digest(folder, padded) == digest(folder, TEXT)
    says(folder.refuse(table(), t=padded + b"1,2\n"), "t.csv is damaged")


def test_lz4(folder):
    plain = digest(folder, TEXT)
    folder.shell("lz4 -q t.csv t.lz4")
    assert digest(folder, folder.read("t.lz4")) == plain
    says(folder.refuse(table(), t=folder.read("t.lz4")[:-900]), "t.csv is damaged")


@pytest.mark.parametrize(
    "make, words",
    [
        ("tar -czf t rows.csv", "is a tar archive; unpack it"),
        ("tar -cf t rows.csv", "is a tar archive"),
        ("gzip -c rows.csv | gzip > t", "compressed twice"),
        ("sqlite3 t 'create table t(id)'", "is a SQLite database"),
        (r"printf 'PAR1\x15\x04\x15\x00\x00PAR1' | gzip > t", "is a Parquet file"),
        (r"printf '\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\x00' > t", "Excel workbook; save the sheet"),
        ("mkdir xl; cp rows.csv xl/; python3 -m zipfile -c t rows.csv xl", "save the sheet as CSV"),
        ("graphkiln build mapping.yaml --bind t=rows.csv -o t", "is a store; use --base"),
    ],
)
def test_another_kind_of_file_is_named(folder, make, words):
    folder.prepare(table(file="t"), {"rows": "id\n1\n"})
    folder.shell(make)
    for source in [{}, {"header": ["id"]}, {"format": "jsonl"}]:
        says(folder.refuse(table(file="t", **source), "--max-bad-rows=all"), words)


@pytest.mark.parametrize("name", ["PAR1", "ORC", "PK", "BZh", "ARROW1"])
def test_text_may_start_as_those_do(folder, name):
    assert folder.build(table(), t=f"{name},id\nx,1\n").rows == [{"id": "1", name: "x"}]
