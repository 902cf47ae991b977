"""The tasks of the benchmark that need Arrow or DataFrames.

    frames.py convert parquet|arrow                 CSV on stdin to that format on stdout
    frames.py build LIBRARY STORE MAPPING FILE...   graphkiln, from frames of those Parquet files
    frames.py Ladybug DATABASE FILE...              the statements on stdin, with pandas frames
    frames.py read STORE                            all vertices and edges to pandas

The frames are made first. The last three print the seconds that they take after that.
"""
import sys
import time
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any, Callable

Job = Callable[[], object]


def convert(form: str) -> None:
    csv = import_module("pyarrow.csv")
    table = csv.read_csv(sys.stdin.buffer, None, None, csv.ConvertOptions(strings_can_be_null=True))
    if form == "parquet":
        import_module("pyarrow.parquet").write_table(table, sys.stdout.buffer)
    else:
        import_module("pyarrow.feather").write_feather(table, sys.stdout.buffer)


def frames_of(library: str, files: tuple[str, ...]) -> dict[str, Any]:
    """DuckDB's are results that have yet to be computed."""
    return {Path(file).stem: import_module(library).read_parquet(file) for file in files}


def build(library: str, store: str, mapping: str, *files: str) -> Job:
    graphkiln = import_module("graphkiln")
    sources = {f"{name}.csv": frame for name, frame in frames_of(library, files).items()}
    return lambda: graphkiln.build(mapping, store, sources=sources, progress=False)


def ladybug(path: str, *files: str) -> Job:
    engine, frames = import_module("ladybug"), frames_of("pandas", files)
    statements = sys.stdin.read().splitlines()

    def load() -> None:
        with closing(engine.Database(path)) as database, closing(engine.Connection(database)) as to:
            for text in statements:
                to.execute(text, {name: frames[name] for name in frames if f"${name}" in text})

    return load


def read(path: str) -> Job:
    graphkiln = import_module("graphkiln")
    import_module("pandas")

    def fetch() -> list[Any]:
        with graphkiln.open(path) as store:
            results = [store.vertices("Author"), store.vertices("Paper"), store.edges("WROTE")]
            return [result.to_pandas() for result in results]

    return fetch


def main(task: str, *words: str) -> None:
    if task == "convert":
        return convert(*words)
    tasks: dict[str, Callable[..., Job]] = {"build": build, "Ladybug": ladybug, "read": read}
    job = tasks[task](*words)
    start = time.perf_counter()
    kept = job()  # noqa: F841
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
