"""Measures graphkiln against its peers and its targets. docs/performance.md gives the method."""
import argparse
import json
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from contest import Contest
from features import features
from loading import loading
from measure import Failed, say
from peers import Peers
from program import Program
from queries import queries
from report import as_chart, as_text
from results import Results
from serving import serving
from targets import targets

PARTS = {part.__name__: part for part in [loading, features, queries, targets, serving]}


def absolute(text: str) -> Path:
    return Path(text).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=absolute, required=True)
    parser.add_argument("--baseline", type=absolute, help="another build, to take turns with")
    parser.add_argument("--peers", type=absolute, help="without their folder, they are left out")
    parser.add_argument("--folder", type=absolute, required=True)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--match", default="", help="a regular expression that picks features")
    options = parser.parse_args()
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    results = Results(options.scale, options.runs)
    try:
        for name in options.only:
            say(name)
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                ours, before, theirs = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(3))
                program = Program(options.build, ours)
                baseline = Program(options.baseline, before) if options.baseline else None
                peers = Peers(options.peers, theirs)
                contest = Contest(
                    folder, options.scale, options.runs, program, baseline, peers, options.match
                )
                PARTS[name](contest, results)
    except Failed as failure:
        sys.exit(str(failure))
    finally:
        print(as_text(results))
        (folder / "results.json").write_text(json.dumps(asdict(results), indent=1) + "\n")
        say(f"The figures are also in {folder / 'results.json'}.")
    if results.loads:
        (folder / "performance.svg").write_text(as_chart(results.loads))


if __name__ == "__main__":
    main()
