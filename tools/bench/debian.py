"""Writes Debian's package index, as this machine has it, as a graph: debian.py DIR"""
import csv
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterable, Sequence

FIELDS = ["Package", "Version", "Section", "Installed-Size", "Size", "Description", "SHA256"]
RELATIONS = ["Pre-Depends", "Depends", "Recommends", "Suggests", "Breaks", "Conflicts"]


def write(name: str, header: str, rows: Iterable[Sequence[str]]) -> None:
    with Path(sys.argv[1], name).open("w", encoding="utf-8") as out:
        csv.writer(out, lineterminator="\n").writerows([header.split(), *rows])


index = subprocess.check_output(["apt-cache", "dumpavail"], encoding="utf-8")
stanzas = [dict(re.findall(r"^(\S+): (.*)", text, re.MULTILINE)) for text in index.split("\n\n")]
packages = {stanza["Package"]: stanza for stanza in stanzas if stanza}
if not packages:
    sys.exit("This machine has no package index. Run apt-get update first.")
maintains = [(package["Maintainer"], name) for name, package in packages.items()]

write(
    "packages.csv",
    "name version section installed_size size description sha256",
    ([package.get(field, "") for field in FIELDS] for package in packages.values()),
)
write("maintainers.csv", "name", ([name] for name in dict(maintains)))
write("maintains.csv", "source target", maintains)
# A virtual package has no stanza, so relations to one are left out.
write(
    "relations.csv",
    "source target kind",
    (
        [name, target, kind]
        for name, package in packages.items()
        for kind in RELATIONS
        for target in re.findall(r"(?:^|[,|] )([^ ,:]+)", package.get(kind, ""))
        if target in packages
    ),
)
