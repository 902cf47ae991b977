"""What a build did with every row, and what a check found."""

from typing import Any, Literal

Outcome = Literal["passed", "broken", "trouble"]


class Record(dict[str, Any]):
    """A JSON object whose members are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"a report has no {name!r}") from None


class RuleResult(Record):
    """How one rule ended. `count` counts its rows, and `rows` has the first, in JSON's types."""

    name: str
    file: str
    line: int
    outcome: Outcome
    count: int
    rows: list[dict[str, Any]]
    error: str | None
    notes: list[str]
    seconds: float

    def __str__(self) -> str:
        rows = f"{self.count:,} row{'' if self.count == 1 else 's'}"
        found = self.error or f"{self.file}:{self.line}: {rows}"
        return "; ".join([f"{self.name}: {found}", *self.notes])


class CheckReport(Record):
    """What `graphkiln check --json` prints. It is true only if every rule has passed."""

    ok: bool
    outcome: Outcome
    passed: int
    broken: int
    trouble: int
    rules: list[RuleResult]

    def __init__(self, members: dict[str, Any]) -> None:
        super().__init__(members, rules=list(map(RuleResult, members["rules"])))

    @property
    def failures(self) -> list[RuleResult]:
        """The rules that are broken or in trouble."""
        return [rule for rule in self.rules if rule.outcome != "passed"]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        counts = f"{self.passed} passed, {self.broken} broken, {self.trouble} in trouble"
        return "\n  ".join([f"<graphkiln.CheckReport: {counts}", *map(str, self.failures)]) + ">"


class Report(Record):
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

    @property
    def check(self) -> CheckReport | None:
        """What the rules found, if any were run."""
        return CheckReport(self["check"]) if "check" in self else None

    def __repr__(self) -> str:
        return (
            f"<graphkiln.Report: {self.vertices:,} vertices and {self.edges:,} edges"
            f" from {self.rows['read']:,} rows, of which {self.rows['bad']:,} bad>"
        )
