"""Reads the TCK's Gherkin files into scenarios, with their outlines expanded."""
import re
from collections import namedtuple

Scenario = namedtuple("Scenario", "path name tags steps")
Step = namedtuple("Step", "text block rows")

KEYWORD = re.compile(r"(?:Given|When|Then|And|But) +(.*)")


def cells(line):
    escapes = {"n": "\n", "|": "|", "\\": "\\"}
    return [
        re.sub(r"\\([n|\\])", lambda found: escapes[found[1]], cell.strip())
        for cell in re.findall(r"((?:\\.|[^|\\])*)\|", line[1:])
    ]


def sections(text):
    """Each heading, with its tags and steps. A table of examples counts as a step."""
    found, tags, block = [], [], None
    for line in text.split("\n"):
        bare = line.strip()
        if bare == '"""':
            block = found[-1][2][-1].block if block is None else None
        elif block is not None:
            block.append(line)
        elif bare.startswith("@"):
            tags += bare.split()
        elif re.match("Feature:|Background:|Scenario( Outline)?:", bare):
            found.append((bare, tags, []))
            tags = []
        elif bare.startswith("Examples:") or KEYWORD.match(bare):
            found[-1][2].append(Step(KEYWORD.sub(r"\1", bare), [], []))
        elif bare.startswith("|"):
            found[-1][2][-1].rows.append(cells(bare))
    return found


def filled(step, values):
    def fill(text):
        return re.sub(r"<(\w+)>", lambda found: values.get(found[1], found[0]), text)

    rows = [[fill(cell) for cell in row] for row in step.rows]
    return Step(fill(step.text), fill("\n".join(step.block)), rows)


def scenarios(path):
    background = []
    for heading, tags, steps in sections(path.read_text(encoding="utf-8")):
        if heading.startswith("Background"):
            background = steps
        if not heading.startswith("Scenario"):
            continue
        name = heading.split(":", 1)[1].strip()
        tables = [step.rows for step in steps if step.text.startswith("Examples")]
        own = background + [step for step in steps if not step.text.startswith("Examples")]
        examples = [dict(zip(table[0], row)) for table in tables for row in table[1:]]
        for number, values in enumerate(examples or [{}], 1):
            title = f"{name}, example {number}" if examples else name
            yield Scenario(path, title, tags, [filled(step, values) for step in own])
