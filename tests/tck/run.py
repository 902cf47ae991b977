"""Runs the read-only scenarios of the openCypher TCK: run.py PROGRAM FOLDER

A scenario fails by a refusal, or by a wrong result, which also fails the run. An expected error
must come at compile time if the scenario says so; its class is not compared. Skipped are those that
write, need stub procedures, are tagged @ignore, or name a zone before 1900, where tz databases
differ.
"""
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from features import scenarios
from graphs import Failure, Graph
from values import STRING, canonical, expected, from_json

WRITES = re.compile(r"(?<![.:$\w])(CREATE|MERGE|SET|DELETE|REMOVE|FOREACH)\b(?!\s*:)", re.I)
OUTCOMES = ["passed", "refused", "wrong", "skipped"]


def is_skipped(scenario):
    return "@ignore" in scenario.tags or any(
        step.text.startswith("there exists a procedure")
        or re.search(r"'1[0-8]\d\d-[^']*\[", step.block)
        or (step.text.startswith("executing") and WRITES.search(re.sub(STRING, "", step.block)))
        for step in scenario.steps
    )


def named_graph(scenario, name):
    for folder in scenario.path.resolve().parents:
        if (folder / "graphs" / name).is_dir():
            return (folder / "graphs" / name / f"{name}.cypher").read_text()
    raise Failure(f"there is no graphs/{name} above the feature file")


def check_rows(step, rows):
    unordered = "ignoring element order" in step.text
    names = step.rows[0] if step.rows else []
    wanted = [canonical(dict(zip(names, map(expected, row))), unordered) for row in step.rows[1:]]
    got = [
        canonical({name: from_json(value) for name, value in row.items()}, unordered)
        for row in rows
    ]
    alike = wanted == got if ", in order" in step.text else sorted(wanted) == sorted(got)
    return ("passed", "") if alike else ("wrong", f"expected {wanted}, but got {got}")


def check_error(step, ask):
    try:
        ask("")
        return "wrong", f"expected that {step.text}"
    except Failure as failure:
        if "is not supported" in str(failure):
            return "refused", str(failure)
    try:
        ask("EXPLAIN ")
    except Failure:
        return "passed", ""
    return ("refused", "but only at run time") if "compile time" in step.text else ("passed", "")


def play(scenario, graph):
    flags = []
    for step in scenario.steps:
        if name := re.fullmatch("the (.*) graph", step.text):
            graph.execute(named_graph(scenario, name[1]))
        elif step.text.startswith("having executed"):
            graph.execute(step.block)
        elif step.text.startswith("parameter"):
            flags = [f"--param={name}={json.dumps(expected(value))}" for name, value in step.rows]
        elif step.text.startswith("executing query"):
            text = step.block or step.text.split(":", 1)[1]
            graph.store()
        elif step.text.startswith("the result should be"):
            return check_rows(step, graph.query(text, *flags))
        elif "should be raised" in step.text:
            return check_error(step, lambda prefix: graph.query(prefix + text, *flags))
    return "wrong", "the scenario checks nothing that the harness knows"


def run_feature(program, path):
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for scenario in scenarios(path):
            try:
                outcome = (
                    ("skipped", "")
                    if is_skipped(scenario)
                    else play(scenario, Graph(program, Path(folder)))
                )
            except Failure as failure:
                outcome = "refused", str(failure)
            except Exception as fault:
                outcome = "wrong", repr(fault)
            results.append((scenario.name, *outcome))
    return results


def main():
    program, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    paths = sorted(folder.rglob("*.feature"))
    counts = defaultdict(Counter)
    with ProcessPoolExecutor() as pool:
        for path, results in zip(paths, pool.map(partial(run_feature, program), paths)):
            for name, outcome, reason in results:
                counts["/".join(path.parent.parts[-2:])][outcome] += 1
                if reason:
                    print(f"{outcome}: {path.stem} {name}: {reason[:600]}")
    print(f"\n{'folder':40}" + "".join(f"{outcome:>9}" for outcome in OUTCOMES))
    for name, count in counts.items():
        print(f"{name:40}" + "".join(f"{count[outcome]:9}" for outcome in OUTCOMES))
    total = sum(counts.values(), Counter())
    print(
        f"\n{total['passed']} passed, {total['refused'] + total['wrong']} failed,"
        f" {total['skipped']} skipped"
    )
    return 1 if total["wrong"] or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
