"""Compares a suggested mapping with the truth of its data set.

A truth has, for each file's name, its acceptable `keys`, its `references` and its columns' `types`.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import yaml


class Choice(NamedTuple):
    kind: str  # link, key or type
    what: str
    right: bool
    unsure: bool


def listed(value):
    return value if isinstance(value, list) else [] if value is None else [value]


def unsure_lines(text, start):
    """The doubts in the block whose first line matches."""
    block = re.search(rf"^  {start}.*\n((?:   .*\n)*)", text, re.M)
    return [line for line in block[1].splitlines() if "# Unsure" in line] if block else []


class Source:
    def __init__(self, text, mapping, entry):
        self.entry = entry
        self.files = [Path(file).name for file in listed(entry["file"])]
        self.vertex = next(iter(listed(entry.get("vertices"))), {})
        label = self.vertex.get("label")
        self.label = mapping.get("labels", {}).get(label) or {}
        self.doubts = unsure_lines(text, f'- name: "?{re.escape(entry.get("name", "?"))}"? ')
        self.doubts += unsure_lines(text, f'"?{label}"?:')
        edges = listed(entry.get("edges"))
        self.ends = [e[end] for e in edges for end in ("from", "to") if isinstance(e[end], dict)]
        self.types = {}
        for owner in [self.label, self.vertex, *edges]:
            self.types.update(owner.get("types") or {})

    def doubts_column(self, columns):
        return any(f'"{name}"' in line for name in columns for line in self.doubts)

    def key(self):
        return listed(self.vertex.get("key", self.label.get("key")))

    def type_of(self, column):
        declared = self.types.get(column, "string")
        return declared["type"] if isinstance(declared, dict) else declared


def score_links(source, truth, files_of):
    found = []
    for end in source.ends:
        columns = listed(end["key"])
        targets = files_of[str(end["label"])]
        known = [one for one in truth["references"] if set(one["columns"]) == set(columns)]
        right = [one for one in known if targets & set(one["to"])]
        found += right
        if targets or any(not one.get("optional") for one in known):
            what = f"{source.files[0]} {columns} to {end['label']}"
            yield Choice("link", what, bool(right), source.doubts_column(columns))
    source.missed = [
        f"{source.files[0]} {one['columns']} to {one['to']}"
        for one in truth["references"]
        if not one.get("optional") and one not in found
    ]


def score_key_and_types(source, truth):
    key = source.key()
    if key:
        unsure = any("the key" in line or "keys repeat" in line for line in source.doubts)
        right = set(key) in [set(one) for one in truth["keys"]]
        yield Choice("key", f"{source.files[0]} {key}", right, unsure)
    used = {column for end in source.ends for column in listed(end["key"])} - set(key)
    is_text = not re.search(r"\.(json|parquet)", source.files[0])
    for column, types in truth["types"].items():
        if column not in used and ":" not in column and (is_text or column in source.types):
            what = f"{source.files[0]} {column} as {source.type_of(column)}, not {types}"
            right = source.type_of(column) in types
            yield Choice("type", what, right, source.doubts_column([column]))


def score(text, truths):
    """Returns the mapping's choices, the references that it lacks, and how many there are."""
    mapping = yaml.safe_load(text)
    sources = [Source(text, mapping, entry) for entry in mapping["sources"]]
    files_of = defaultdict(set)
    for source in sources:
        files_of[source.vertex.get("label")] |= set(source.files)
    choices, missed = [], []
    for source in sources:
        truth = truths[source.files[0]]
        choices += [*score_links(source, truth, files_of), *score_key_and_types(source, truth)]
        missed += source.missed
    wanted = [one for truth in truths.values() for one in truth["references"]]
    return choices, missed, sum(not one.get("optional") for one in wanted)
