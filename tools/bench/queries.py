"""Times queries on papers beside Ladybug, each within its own process."""
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from measure import Bench, remove
from results import Results

SAMPLES = 2000
REPEATS = 3


@dataclass
class Query:
    name: str
    speed: float  # the target, against Ladybug's
    text: str


AUTHOR = "MATCH (a:Author {id: $id})"
QUERIES = [
    Query("key lookup", 5, f"{AUTHOR} RETURN a.name AS name"),
    Query("one hop with titles", 5, f"{AUTHOR}-[:WROTE]->(p:Paper) RETURN p.title AS title"),
    Query(
        "two-hop distinct count",
        5,
        (
            f"{AUTHOR}-[:WROTE]->(:Paper)<-[:WROTE]-(b:Author) WHERE b.id <> a.id RETURN"
            " count(DISTINCT b.id) AS n"
        ),
    ),
    Query(
        "top authors by degree",
        5,
        (
            "MATCH (a:Author)-[:WROTE]->(:Paper) RETURN a.id AS id, a.name AS name, count(*) AS n"
            " ORDER BY n DESC, id LIMIT 10"
        ),
    ),
    Query("papers per year", 1 / 3, "MATCH (p:Paper) RETURN p.year AS year, count(*) AS n"),
]


def ask(command: Sequence[object], lines: list[str]) -> tuple[float, list[list[str]]]:
    """The median time of the second half, since the first warms, and each query's rows."""
    output = subprocess.check_output(
        [str(word) for word in command], input="".join(lines), text=True
    )
    times: list[float] = []
    answers: list[list[str]] = [[]]
    for line in output.splitlines():
        if line.startswith("{"):
            answers[-1].append(line)
        else:
            times.append(float(line))
            answers.append([])
    return statistics.median(times[len(times) // 2 :]), [sorted(rows) for rows in answers]


def author_ids(inputs: Path, count: int) -> list[str]:
    """Drawn by shuf, since this process's peak memory counts as that of each that it starts."""
    rows = subprocess.check_output(
        ["shuf", f"-n{count}", "--random-source=papers.csv", "authors.csv"], cwd=inputs, text=True
    )
    return [key for row in rows.splitlines() if (key := row.split(",")[0]).isdigit()]


def queries(bench: Bench, results: Results) -> None:
    inputs = bench.inputs("papers")
    bench.install_peers()
    bench.peer("ladybug", "papers", inputs)
    bench.graphkiln(inputs)
    ids = author_ids(inputs, 2 * SAMPLES)
    for query in QUERIES:
        lines = [
            f"{key} {query.text}\n" for key in (ids if "$id" in query.text else ["0"] * 2 * REPEATS)
        ]
        ours, answers = ask(
            [bench.build / "tools/bench/querying", bench.folder / "store.gk"], lines
        )
        theirs, expected = ask(bench.peer_command("query", "ladybug", "papers", inputs), lines)
        if answers != expected:
            raise SystemExit(f"graphkiln and Ladybug give different answers to {query.text}")
        measure = f"{query.name}: Ladybug's {theirs * 1e3:.3g} ms against {ours * 1e3:.3g} ms"
        results.check("papers", measure, theirs / ours, ">=", round(query.speed, 3))
    remove(bench.folder / "ladybug.db")
