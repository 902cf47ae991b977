"""Compressed files, pipes and databases."""
import bz2
import glob
import gzip
import io
import lzma
import os
import random
import shutil
import subprocess
import tempfile
import zipfile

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
        (r"printf 'PAR1\x15\x04\x15\x00\x00PAR1' > t", "is a Parquet file"),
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
