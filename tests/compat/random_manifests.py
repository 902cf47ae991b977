"""Seeded random GraFlo manifests with their rows.

Each maker takes a random.Random and returns the arguments of manifests.write after the folder.
They keep clear of the differences that docs/graflo.md lists, so the graphs must be equal.
"""
import csv
import gzip
import io
import itertools

from manifests import ONLY, File, as_file, call, edge, json_lines, vertex

TEXTS = ["Ann", "Bo b", "é😀", 'say "hi"', "a,b", "two\nlines", "007", "1.50", "null", "x/y/z"]
NUMBERS = ["7", "-12", "+3", "007", "0", "41"]
RELATIONS = ["likes", "owes"]

# A function, its params, and texts that it can take.
FUNCTIONS = [
    ("int", {}, NUMBERS),
    ("float", {}, NUMBERS + ["1e3", ".5", "-2.25"]),
    ("str", {}, TEXTS),
    ("bool", {}, ["true", "1"]),
    ("try_int", {}, NUMBERS + ["7.5", "many"]),
    ("round_str", {}, ["2.5", "3.5", "-0.6", "7"]),
    ("round_str", {"ndigits": 2}, ["2.675", "1.005", "7"]),
    ("split_keep_part", {}, TEXTS),
    ("split_keep_part", {"sep": "::", "keep": [-1, 0]}, ["a::b::c", "a::", "a"]),
    ("remove_prefix", {"prefix": "A"}, TEXTS),
    ("remove_suffix", {"suffix": "b"}, TEXTS),
    ("camel_to_snake", {}, ["parseHTTPResponse2Go", "Big Cat", "a_Bc", "x"]),
    ("snake_to_camel", {}, ["_first_name__x_", "A_B", "__", "é_é"]),
    ("snake_to_camel", {"upper_first": True}, ["first_name", "x"]),
    ("parse_date_yahoo", {}, ["2020-01-02"]),
]


def some(rng, items, least=0):
    return rng.sample(items, rng.randint(least, len(items)))


def maybe(rng, chance=0.3, **options):
    return {name: value for name, value in options.items() if rng.random() < chance}


def as_table(rng, rows):
    """The rows in any format. In CSV a missing value is empty, unless it ends its row."""
    suffix = rng.choice(["csv", "csv", "tsv", "json", "jsonl"])
    if suffix.startswith("json"):
        file = as_file(rows) if suffix == "json" else json_lines(rows)
    else:
        names = list(dict.fromkeys(name for row in rows for name in row))
        text = io.StringIO()
        writer = csv.writer(
            text,
            delimiter="," if suffix == "csv" else "\t",
            lineterminator=rng.choice(["\n", "\r\n"]),
            quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        )
        writer.writerow(names)
        for row in rows:
            cells = [row.get(name) for name in names]
            while len(cells) > 1 and cells[-1] is None:
                cells.pop()
            writer.writerow(cells)
        file = File(suffix, text.getvalue())
    if rng.random() < 0.2:
        return File(file.suffix + ".gz", gzip.compress(file.content.encode()))
    return file


def make_rows(rng, full, sparse):
    """Each column has a list of values. Those of `sparse` may also be empty or missing."""
    rows = []
    for _ in range(rng.randint(4, 10)):
        row = {name: rng.choice(values) for name, values in full.items()}
        for name, values in sparse.items():
            if rng.random() < 0.9:
                row[name] = rng.choice(values) if rng.random() < 0.85 else ""
        rows.append(row)
    return rows + some(rng, rows)[:2]


def make_edges(rng, pairs, overwrites=True):
    """One or two relations for each pair of types, which merge in the same way everywhere."""
    key = rng.choice([[], ["w"]]) if overwrites else ["w", "name"]
    merging = {"properties": ["w", "name"], "identities": [["source", "target", *key]]}
    if rng.random() < 0.3:
        merging = {}
    return [
        edge(*pair, relation, **merging)
        for pair in pairs
        for relation in some(rng, [*RELATIONS, None], 1)[:2]
    ]


def make_relation(rng, edges, source, target):
    """The keys by which an edge step names a relation that the schema allows."""
    declared = [e["relation"] for e in edges if (e["source"], e["target"]) == (source, target)]
    if None in declared and rng.random() < 0.6:
        return {"relation_field": "how", **maybe(rng, 0.5, relation_map={"L": "likes"})}
    return {} if len(declared) == 1 and rng.random() < 0.5 else {"relation": rng.choice(declared)}


def make_inference(rng, edges):
    chosen = [{k: e[k] for k in ("source", "target", "relation")} for e in some(rng, edges, 1)]
    return rng.choice([{}, {}, {"infer_edges": False}, {"infer_edge_except": chosen}])


def identities(rng):
    """A table with a vertex of each kind of identity, and inferred or stated edges."""
    branches = [
        {"id": "mail", "fields": ["mail"]},
        {"id": "both", "fields": ["name", "town"], **maybe(rng, when_all_present=["town"])},
    ]
    kinds = [
        vertex("natural", "no", "name", "town"),
        vertex("composite", "x", "y", "name", identity=["x", "y"]),
        {"name": "whole", "properties": ["x", "y"]},
        {"name": "hashed", "properties": ["mail"], "hash_identity_properties": ["town", "name"]},
        {
            "name": "funnel",
            "identity_funnel": {"branches": branches, **maybe(rng, include_branch_id=False)},
        },
        {"name": "assigned", "properties": ["x"], "assigned": True},
    ]
    vertices = rng.sample(kinds, 3)
    names = [v["name"] for v in vertices]
    pairs = rng.sample(list(itertools.permutations(names, 2)), 3)
    edges = make_edges(rng, pairs)
    resources = []
    for _ in range(rng.randint(1, 2)):
        rows = make_rows(
            rng,
            {"x": NUMBERS[:2], "y": TEXTS[:2], "how": ["L", "owes", "hates"], "w": NUMBERS[:2]},
            {"no": NUMBERS, "name": TEXTS, "town": TEXTS[:3], "mail": TEXTS[3:6]},
        )
        steps = [{"vertex": name} for name in names] + [
            {"source": source, "target": target, **make_relation(rng, edges, source, target)}
            for source, target in some(rng, pairs)
        ]
        rng.shuffle(steps)
        more = {**make_inference(rng, edges), **maybe(rng, drop_trivial_input_fields=True)}
        resources.append((as_table(rng, rows), steps, more))
    profile = maybe(rng, vertex_storage_names={names[0]: "Stored"})
    return vertices, edges, resources, None, profile


def make_scope(rng):
    return rng.choice([{}, ONLY, {"keep_fields": some(rng, ["name", "town"])}])


def roles(rng):
    """A table whose columns are vertices in roles, some of a type that the row names."""
    vertices = [vertex("p", "id", "name", "town"), vertex("q", "code", "name")]
    keys = {"p": "id", "q": "code"}
    edges = [edge(*pair, r) for pair in itertools.product("pq", "pq") for r in [*RELATIONS, None]]
    edges = [e for e in edges if e["relation"] == "likes" or rng.random() < 0.6]
    steps, full, sparse = [], {"how": ["L", "owes", "hates"]}, {"name": TEXTS, "town": TEXTS}
    for role in "abc":
        sparse[role] = [role + number for number in "123"]
        kind = rng.choice(["p", "q", None])
        if kind:
            step = {"vertex": kind, "role": role, "from": {keys[kind]: role}}
        else:
            sparse[f"{role}_is"] = ["p", "q", "Person", "robot"]
            step = {"type_field": f"{role}_is", "role": role, "type_map": {"Person": "p"}}
            step["vertex_from_map"] = {"p": {"id": role}}
            step["from"] = {"code": role, **maybe(rng, town="name")}
        steps.append({**step, **make_scope(rng), **maybe(rng, 0.1, lookup_only=True)})
    if rng.random() < 0.5:
        steps.append(call("remove_prefix", "name", params={"prefix": "A"}))
        full["name"] = sparse.pop("name")
    links = [
        {"source_role": source, "target_role": target}
        | rng.choice([{"relation": "likes"}, {"relation_field": "how"}])
        for source, target in some(rng, list(itertools.permutations("abc", 2)), 1)[:3]
    ]
    if rng.random() < 0.5:
        steps.append({"edge": {"links": links}})
    else:
        steps += [{"edge": link | maybe(rng, relation_map={"L": "likes"})} for link in links]
    rng.shuffle(steps)
    rows = as_table(rng, make_rows(rng, full, sparse))
    return vertices, edges, [(rows, steps, {"infer_edges": False})]


def make_filter(rng, depth=0):
    if depth < 2 and rng.random() < 0.4:
        word = rng.choice(["and", "or", "not", "if_then"])
        return {word: [make_filter(rng, depth + 1) for _ in range(1 if word == "not" else 2)]}
    operator = rng.choice(["__eq__", "__ne__", "__gt__", "__ge__", "__lt__", "__le__"])
    return rng.choice(
        [
            {"field": "value", "operator": operator, "value": rng.choice([0, 7, 2.5])},
            {"field": "kind", "operator": operator, "value": "low"},
            {"field": "kind", "cmp_operator": "IN", "value": ["low", "open"]},
            {"field": "value", "cmp_operator": rng.choice(["IS_NULL", "IS_NOT_NULL"])},
        ]
    )


def transforms(rng):
    """A table that goes through calls and renames, whose outputs two vertex types compete for."""
    outputs = ["u", "v", "w"]
    vertices = [
        vertex("p", "id", *some(rng, outputs, 1), "y", "m", "d", "at"),
        vertex("q", "code", *some(rng, outputs, 1), "copy"),
        {"name": "m", "properties": ["kind", "value"], "filters": [make_filter(rng)]},
    ]
    steps, named, sparse = [], [], {}
    for output in outputs:
        function, params, texts = rng.choice(FUNCTIONS)
        column = rng.choice([output, f"raw_{output}"])
        sparse[column] = texts + ([] if function in ("bool", "parse_date_yahoo") else ["oops"])
        step = call(function, column, params=params, output=[output])
        if rng.random() < 0.3:
            named.append({"name": output, **step["transform"]["call"]})
            step = {"transform": {"call": {"use": output}}}
        if column != output and rng.random() < 0.3:
            step = {"transform": {"rename": {column: output}}}
        elif column != output and rng.random() < 0.3:
            sparse[output] = ["as given"]
        steps.append(step)
    full = {name: NUMBERS + ["2.5"] for name in ("open", "low", "high")}
    full |= {"on": ["20210304"], "time": ["10:00:00"], "n1": NUMBERS, "n2": NUMBERS}
    sparse["day"] = ["2020-02-29", "2021-2-3", "2021-02-29", "soon"]
    extras = [
        call("parse_date_standard", "day", output=list("ymd")),
        call("parse_date_ibes", "on", "time", output=["at"]),
        call("int", "n1", "n2", strategy="each"),
        {"transform": {"rename": {"key": "code"}}},
    ]
    steps += some(rng, extras)
    steps += [
        call("float", name, dress={"key": "kind", "value": "value"})
        for name in some(rng, ["open", "low", "high"], 1)
    ]
    copied = rng.choice([*outputs, *sparse, "n1"])
    if copied in sparse:
        sparse[copied] = [text for text in sparse[copied] if text != "oops"]
    makers = [
        {
            "vertex": "p",
            **make_scope(rng),
            "from": {"id": "key" if extras[3] not in steps else "id"},
        },
        {"vertex": "q", **maybe(rng, 0.6, **{"from": {"copy": copied}})},
        {"vertex": "m", **ONLY},
    ]
    rng.shuffle(makers)
    rows = make_rows(rng, full, sparse)
    # No two rows are of one vertex, as what fails in one would erase what the other gave.
    rows = [{"id": f"i{n}", "key": f"k{n}", "code": f"c{n}", **row} for n, row in enumerate(rows)]
    more = {"drop_trivial_input_fields": True, **maybe(rng, types={"n1": "float", "n2": "int"})}
    carried = {"properties": some(rng, outputs), "identities": [["source", "target"]]}
    edges = [edge("p", "q", **carried), edge("q", "m", "has")]
    return vertices, edges, [(as_table(rng, rows), steps + makers, more)], {"transforms": named}


def documents(rng):
    """Nested JSON. A vertex says the same wherever it appears, though not always all of it."""
    vertices = [vertex("p", "id", "name"), vertex("q", "code", "title"), vertex("s", "tag")]
    values = [*TEXTS, "", 7, -1.5, True, [1, 2], ["a"], {"k": [1, None]}]
    facts = {number: rng.choice(values) for number in range(1, 30)}

    def make_object(kind, number):
        key, other = ("id", "name") if kind == "p" else ("code", "title")
        extra = {"w": rng.choice(NUMBERS), "how": rng.choice(["L", "owes"])}
        return {key: number, **maybe(rng, 0.6, **{other: facts[number]}, **extra)}

    def make_list(make, least=0):
        items = [make() for _ in range(rng.randint(least, 3))]
        return items[0] if len(items) == 1 and rng.random() < 0.5 else items

    def make_document():
        numbers = iter(rng.sample(sorted(facts), len(facts)))
        parts = {
            "works": make_list(lambda: make_object("q", next(numbers))),
            "tags": make_list(lambda: f"t/{rng.randint(1, 4)}"),
            "peers": {
                key: make_list(lambda: make_object("p", next(numbers)))
                for key in some(rng, ["co-author", "boss"])
            },
        }
        return {**make_object("p", next(numbers)), **maybe(rng, 0.8, **parts)}

    inner = {
        "works": [{"vertex": "q"}],
        "tags": [call("split_keep_part", "tag", output=["tag"]), {"vertex": "s"}],
        "peers": [{"any_key": True, "pipeline": [{"vertex": "p"}]}],
    }
    keys = some(rng, list(inner), 2)
    steps = [{"vertex": "p"}] + [{"key": key, "pipeline": inner[key]} for key in keys]
    kinds = ["p"] + [kind for kind, key in [("q", "works"), ("s", "tags")] if key in keys]
    pairs = [pair for pair in itertools.product(kinds, kinds) if pair != ("s", "s")]
    pairs = some(rng, pairs, 2)[:3]
    edges = make_edges(rng, pairs, overwrites=False)
    for source, target in some(rng, pairs):
        step = {"source": source, "target": target, **make_relation(rng, edges, source, target)}
        if source != target and "p" in (source, target):
            end = "source" if source == "p" else "target"
            step |= maybe(rng, 0.6, **{f"{rng.choice(['match', 'exclude'])}_{end}": "boss"})
        if source == "p" and "match_source" not in step and edge(source, target) in edges:
            step["relation_from_key"] = True
        if (source, target) == ("p", "q") and "peers" not in keys:
            weight = {"name": "p", **maybe(rng, 0.5, fields=["id"], keep_vertex_name=False)}
            step |= maybe(rng, 0.6, vertex_weights=[weight])
        if source == target == "p":
            step |= maybe(rng, match="boss")
        steps.append(step)
    rng.shuffle(steps)
    rows = json_lines([make_document() for _ in range(rng.randint(2, 5))])
    return vertices, edges, [(rows, steps, make_inference(rng, edges))]


def repeats(rng):
    """A table with several vertices of one type in a row, with and without roles."""
    vertices = [vertex("p", "id", "name"), vertex("q", "code")]
    pairs = some(rng, [("p", "p"), ("p", "q"), ("q", "p")], 1)
    edges = make_edges(rng, pairs)
    steps = [
        {"vertex": "p", "from": {"id": column}, **maybe(rng, role=column), **make_scope(rng)}
        for column in some(rng, list("abc"), 2)
    ]
    rng.shuffle(steps)
    named = [step["role"] for step in steps if "role" in step]
    for source, target in some(rng, pairs):
        step = {"source": source, "target": target, **make_relation(rng, edges, source, target)}
        if named and rng.random() < 0.5:
            end = rng.choice(["source", "target"])
            step[f"{rng.choice(['match', 'exclude'])}_{end}"] = rng.choice(named)
        steps.append(step)
    full = {column: [column + number for number in "123"] for column in "abc"}
    rows = make_rows(rng, {**full, "how": ["L", "owes"], "w": NUMBERS}, {"code": NUMBERS})
    return vertices, edges, [(as_table(rng, rows), [*steps, {"vertex": "q"}])]


def lists(rng):
    """JSON with a list whose elements hold vertices, and the steps that join them."""
    vertices = [vertex("p", "id", "name"), vertex("q", "code"), vertex("s", "tag")]
    pairs = some(rng, [("p", "q"), ("q", "p")], 1)
    edges = make_edges(rng, pairs)
    inner = rng.choice(
        [
            [{"vertex": "p"}, {"vertex": "q"}],
            [{"vertex": "p"}, {"key": "parts", "pipeline": [{"vertex": "q"}]}],
            [{"vertex": "p", "from": {"id": "who.ids.0"}}, {"vertex": "q"}],
            [{"transform": {"rename": {"nick": "name"}}}, {"vertex": "p"}, {"vertex": "q"}],
        ]
    ) + [{"source": s, "target": t, **make_relation(rng, edges, s, t)} for s, t in pairs]
    if rng.random() < 0.3:
        inner = [{"vertex_router": {"type_field": "is"}}]
    edges.append(edge("s", rng.choice("pq"), "tags"))

    def make_element():
        number = rng.randint(1, 9)
        element = {"id": number, "who": {"ids": [f"w{number}"]}, "nick": TEXTS[number]}
        element |= {"is": rng.choice("pqz"), "code": rng.choice(NUMBERS)}
        parts = [{"code": code} for code in some(rng, NUMBERS[:3])]
        return element | maybe(rng, 0.7, parts=parts, how="L", w=rng.choice(NUMBERS))

    rows = [
        {"tag": tag, "all": [make_element() for _ in range(rng.randint(0, 3))]}
        | maybe(rng, 0.5, how="owes", w="outer")
        for tag in TEXTS[:4]
    ]
    return vertices, edges, [(rows, [{"vertex": "s"}, {"key": "all", "pipeline": inner}])]


def lookups(rng):
    """A table of vertices, and one of edges that find them by a secondary identity."""
    fields = rng.choice([["name"], ["name", "town"]])
    vertices = [
        vertex("p", "id", "name", "town", secondary_identities=[{"name": "n", "fields": fields}]),
        vertex("q", "code"),
    ]
    columns = {"name": TEXTS[:3], "town": TEXTS[:2]}
    people = [{"id": f"i{n}", **row} for n, row in enumerate(make_rows(rng, columns, {}))]
    rows = make_rows(rng, {"code": NUMBERS}, {"name": TEXTS[:4], "town": TEXTS[:2]})
    end, other = rng.sample(["source", "target"], 2)
    policies = ["all", "first", "skip"]
    link = {f"{end}_match": rng.choice(["n", "secondary", fields]), "relation": "r"}
    link |= maybe(rng, 0.6, on_ambiguous=rng.choice(policies))
    steps = [{"vertex": "q"}, {"vertex": "p", "lookup_only": True}]
    if rng.random() < 0.4:
        steps = [{**step, "role": step["vertex"]} for step in steps]
        steps.append({"edge": {f"{end}_role": "p", f"{other}_role": "q", **link}})
    else:
        steps.append({end: "p", other: "q", **link})
    resources = [(as_table(rng, people), [{"vertex": "p"}]), (as_table(rng, rows), steps)]
    model = maybe(rng, 0.5, endpoints_on_ambiguous=rng.choice(policies))
    return vertices, [{end: "p", other: "q", "relation": "r"}], resources, model


MAKERS = [identities, roles, transforms, documents, repeats, lists, lookups]
