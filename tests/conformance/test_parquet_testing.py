"""The files of apache/parquet-testing, from many writers, against the values that pyarrow reads."""
import json
import math
import os
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness import says

FILES = sorted(Path(os.environ["GRAPHKILN_DATA"], "data/parquet-testing").glob("*.parquet"))
MAPPING = {"sources": [{"name": "t", "vertices": {"label": "T"}}]}
FLOATS = {math.inf: "Infinity", -math.inf: "-Infinity"}


def same(ours, theirs):
    """Compares a value of the JSON export with one of pyarrow's scalars."""
    kind = theirs.type
    if not theirs.is_valid:
        return ours is None
    if pa.types.is_struct(kind):
        return list(ours) == list(theirs) and all(same(ours[key], theirs[key]) for key in ours)
    if pa.types.is_map(kind):
        pairs = {str(pair[0].as_py()): pair[1] for pair in theirs.values}
        return list(ours) == list(pairs) and all(same(ours[key], pairs[key]) for key in ours)
    if pa.types.is_list(kind):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    if pa.types.is_timestamp(kind):
        return np.datetime64(ours.removesuffix("Z"), kind.unit).astype(np.int64) == theirs.value
    value = theirs.as_py()
    if isinstance(value, float):
        return repr(ours) == repr("NaN" if math.isnan(value) else FLOATS.get(value, value))
    value = value.hex() if isinstance(value, bytes) else value
    return repr(ours) == repr(f"{value:f}" if isinstance(value, Decimal) else value)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_file_gives_what_pyarrow_reads(folder, path):
    try:
        theirs = pq.read_table(path, page_checksum_verification=True)
    except (OSError, pa.ArrowInvalid):
        assert path.stem in ["rle-dict-uncompressed-corrupt-checksum", "incorrect_map_schema"]
        says(folder.refuse(MAPPING, f"--bind=t={path}", "--max-bad-rows=all"), "is damaged")
        return
    if path.stem == "int96_from_spark":
        return check_far_timestamps(folder, path)
    rows = folder.build(MAPPING, f"--bind=t={path}").rows
    assert len(rows) == theirs.num_rows and {key for row in rows for key in row} <= set(
        theirs.column_names
    )
    for name, column in zip(theirs.column_names, theirs.columns):
        for row, value in zip(rows, column):
            assert same(row.get(name), value), (name, json.dumps(row.get(name)), value)


def check_far_timestamps(folder, path):
    """By default pyarrow wraps the year 9999 around to 1816. The last row is of the year 290000."""
    theirs = pq.read_table(path, coerce_int96_timestamp_unit="us")["a"][:5].to_pylist()
    rows = folder.build(MAPPING, f"--bind=t={path}", "--max-bad-rows=1").rows
    assert [row.get("a") for row in rows] == [time and time.isoformat() for time in theirs]
    says(folder.stderr, "row 6", "outside the years 0 to 9999")
