"""Writes the workloads, and the same rows in other formats. Each is kept for the next run."""
import filecmp
import json
import random
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from graphs import GRAPHS, Table
from measure import say

HERE = Path(__file__).resolve().parent
MAPPINGS = HERE / "mappings"
FRAMES = [sys.executable, "-B", str(HERE / "frames.py")]

# These hold for papers alone, whose files have at most three columns, and quotes only in the last.
TO_TSV = r"""sed 's/,/\t/; s/,/\t/; s/"//g'"""
TO_JSONL = r"""awk -F '\t' 'NR == 1 { split($0, names); next } {
    for (i = 1; i <= NF; i++)
        if ($i != "") printf($i ~ /^[0-9]+$/ ? "%s\"%s\":%s" : "%s\"%s\":\"%s\"",
                             i > 1 ? "," : "{", names[i], $i)
    print "}" }'"""
# The filter that makes each kind of file from the plain CSV.
FILTERS = {
    "tsv": TO_TSV,
    "jsonl": f"{TO_TSV} | {TO_JSONL}",
    "json": f"{TO_TSV} | {TO_JSONL} | sed '1s/^/[/; $!s/$/,/; $s/$/]/'",
    "txt": f"{TO_TSV} | tail -n +2",
    "rows": "tail -n +2",
    "some.csv": "awk 'NR == 1 || NR % 100 == 0'",
    "utf16.csv": "iconv -f UTF-8 -t UTF-16",
    "csv.gz": "gzip -1",
    "csv.zst": "zstd",
    "csv.bz2": "bzip2",
    "csv.xz": "xz -0",
    "csv.lz4": "lz4",
    "zip": "zip -q -1",
    "parquet": shlex.join([*FRAMES, "convert", "parquet"]),
    "arrow": shlex.join([*FRAMES, "convert", "arrow"]),
    "numbered.csv": "awk '{ print NR \",\" $0 }'",
}
NEO4J_TYPES = {"INT64": "long", "DOUBLE": "double", "DATE": "date", "STRING": "string"}


def pattern_of(table: Table) -> str:
    """Gives the regular expression for a line of the table's text file."""
    return r"\t".join(rf"(?P<{name}>[^\t]*)" for name, _ in table.columns)


@dataclass
class Workload:
    name: str
    folder: Path

    @property
    def mapping(self) -> Path:
        return self.folder / "mapping.yaml"

    @property
    def tables(self) -> list[Table]:
        return GRAPHS[self.name]

    def file(self, table: Table, kind: str = "csv") -> Path:
        path = self.folder / "derived" / f"{table.file}.{kind}"
        if kind == "csv":
            return self.folder / path.name
        if not path.exists():
            unfinished = path.with_name("unfinished")
            with self.file(table).open() as plain, unfinished.open("w") as out:
                subprocess.run(FILTERS[kind], shell=True, stdin=plain, stdout=out, check=True)
            unfinished.rename(path)
        return path

    def write(self, name: str, text: str) -> Path:
        path = self.folder / "derived" / name
        path.write_text(text)
        return path

    def mapping_for(self, kind: str) -> Path:
        text = self.mapping.read_text()
        for table in self.tables:
            source = json.dumps(str(self.file(table, kind)))
            if kind == "txt":
                between = "\n    " if table.ends else ", "
                source += f"{between}pattern: '{pattern_of(table)}'"
            text = text.replace(f"{table.file}.csv", source)
        return self.write(f"{kind}.yaml", text)

    def other_mapping(self, name: str) -> Path:
        return Path(shutil.copy(MAPPINGS / name, self.folder))

    def neo4j_flags(self) -> list[str]:
        numbered = self.tables[0].columns[0][1] == "INT64"
        flags = [f"--id-type={'integer' if numbered else 'string'}"]
        for table in self.tables:
            fields = [f"{name}:{NEO4J_TYPES[kind]}" for name, kind in table.properties]
            if table.ends:
                fields[:0] = [f":START_ID({table.ends[0]})", f":END_ID({table.ends[1]})"]
            else:
                fields[0] = f"{table.key}:ID({table.name})"
            header = self.write(f"{table.file}.header", ",".join(fields) + "\n")
            flag = "--relationships" if table.ends else "--nodes"
            flags.append(f"{flag}={table.name}={header},{self.file(table, 'rows')}")
        return flags

    def keys(self, label: str, count: int) -> list[str]:
        """Draws keys from random places in the file.

        It is not read whole, since this process's peak memory counts as that of each child."""
        [path] = (self.file(table) for table in self.tables if table.name == label)
        chance, size = random.Random(1), path.stat().st_size
        keys: list[str] = []
        with path.open("rb") as file:
            while len(keys) < count:
                file.seek(chance.randrange(size))
                file.readline()
                keys += re.findall(r"^\d+", file.readline().decode())
        return keys


def workload(name: str, scale: float, parent: Path, generator: Path, mapping: str = "") -> Workload:
    """Writes it once for each version of its generator, and reads it into the page cache."""
    folder = parent / f"{name}-{scale:g}"
    script = HERE / f"{name}.py"
    source = script if script.exists() else HERE / "workload.c"
    stamp = folder / source.name
    if not stamp.exists() or not filecmp.cmp(stamp, source, shallow=False):
        say(f"writing {folder.name}")
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "derived").mkdir(parents=True)
        command = [sys.executable, str(script)] if script.exists() else [str(generator), name]
        subprocess.run([*command, folder, str(scale)], check=True)
        shutil.copy(source, stamp)
    shutil.copy(MAPPINGS / f"{mapping or name}.yaml", folder / "mapping.yaml")
    subprocess.run(["cat", *folder.rglob("*.*")], stdout=subprocess.DEVNULL, check=True)
    return Workload(name, folder)
