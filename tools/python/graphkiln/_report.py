"""What a build did with every row."""

from typing import Any


class Report(dict[str, Any]):
    """The summary that `graphkiln build --json` prints. Its members are also attributes."""

    ok: bool
    store: str | None
    vertices: int
    edges: int
    digest: str
    size: int
    schema: dict[str, Any]
    rows: dict[str, int]
    counts: dict[str, dict[str, int]]
    sources: list[dict[str, Any]]
    problems: list[dict[str, Any]]
    warnings: list[str]
    notes: list[str]
    seconds: float

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"a report has no {name!r}") from None

    def __repr__(self) -> str:
        return (
            f"<graphkiln.Report: {self.vertices:,} vertices and {self.edges:,} edges"
            f" from {self.rows['read']:,} rows, of which {self.rows['bad']:,} bad>"
        )
