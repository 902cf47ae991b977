"""Asks a query through Neo4j's driver, and puts the answer in a form that can be compared."""
from collections import namedtuple
from contextlib import contextmanager
from itertools import islice

import neo4j
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time

from serving import Server

MOST_ROWS = 8000

# A query that failed has no columns or rows.
Answer = namedtuple("Answer", "columns rows error")


@contextmanager
def serving(folder):
    with Server(folder) as server:
        address, auth = f"bolt://127.0.0.1:{server.bolt}", ("graphkiln", server.password)
        with neo4j.GraphDatabase.driver(address, auth=auth) as driver, driver.session() as session:
            yield session


def spelled(value):
    """Text that is the same for two values just if they and their types are."""
    if isinstance(value, float):
        # Libraries differ in the last digits of a sine, and plans in those of a sum.
        return repr(float(f"{value:.11g}") + 0.0)
    if isinstance(value, Node):
        return f"({':'.join(sorted(value.labels))} {spelled(dict(value))})"
    if isinstance(value, Relationship):
        return f"[{value.type} {spelled(dict(value))}]"
    if isinstance(value, Path):
        return f"path{spelled([*value.nodes, *value.relationships])}"
    if isinstance(value, Point):
        return f"point({value.srid} {spelled(list(value))})"
    if isinstance(value, Duration):
        return f"duration{tuple(value)}"
    if isinstance(value, (Date, DateTime, Time)):
        zone = getattr(getattr(value, "tzinfo", None), "zone", None)
        return f"{type(value).__name__}({value.iso_format()} {zone or ''})"
    if isinstance(value, list):
        return f"[{', '.join(map(spelled, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {spelled(value[key])}" for key in sorted(value)) + "}"
    return repr(value)


def ask(session, query):
    def cell(name, value):
        is_bag = name in query.bags and value is not None
        return str(sorted(map(spelled, value))) if is_bag else spelled(value)

    try:
        result = session.run(neo4j.Query(query.text, timeout=120), query.parameters)
        columns, records = list(result.keys()), list(islice(result, MOST_ROWS + 1))
        result.consume()
    except neo4j.exceptions.Neo4jError as error:
        return Answer(None, None, f"{error.code}: {error.message}")
    if len(records) > MOST_ROWS:
        return Answer(columns, [("too many rows to compare",)], None)
    rows = [tuple(cell(*item) for item in zip(columns, record)) for record in records]
    return Answer(columns, rows if query.ordered else sorted(rows), None)


def difference(ours, theirs):
    """What sets two answers apart, or None."""
    if ours.error and theirs.error or ours == theirs:
        return None
    if ours.error or theirs.error or ours.columns != theirs.columns:
        a, b = (one.error or (one.columns, one.rows[:1]) for one in (ours, theirs))
        return f"graphkiln: {a}\nNeo4j:     {b}"
    pairs = enumerate(zip(ours.rows + [None], theirs.rows + [None]))
    at, (a, b) = next((at, pair) for at, pair in pairs if pair[0] != pair[1])
    return f"row {at}\ngraphkiln, of {len(ours.rows)}: {a}\nNeo4j, of {len(theirs.rows)}:     {b}"


def ask_expressions(ours, theirs, texts, make_query):
    """Yields each expression with both answers. Neo4j gets many in one query, to plan less."""
    own = {text: ask(ours, make_query([text])) for text in texts}
    good = [text for text in own if not own[text].error]
    batches = [good[at : at + 16] for at in range(0, len(good), 16)]
    batches += [[text] for text in own if own[text].error]
    while batches:
        batch = batches.pop()
        answer = ask(theirs, make_query(batch))
        if answer.error and len(batch) > 1:
            batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
            continue
        for at, text in enumerate(batch):
            rows = answer.rows and [(answer.rows[0][at],)]
            yield text, own[text], Answer(own[text].columns, rows, answer.error)
