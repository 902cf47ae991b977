"""The keys, references and types of public data sets, in the form that generated_schemas.py gives.

Each data set is a function of `data`, the folder that holds them all, and a scratch `folder`. It
returns the files to give to `suggest` and their truth. The data itself is not part of the project.
"""

import csv
import re
import sqlite3
from contextlib import closing

SQL_TYPES = {"INTEGER": ["int"], "NUMERIC": ["float"], "NVARCHAR": ["string"],
             # Every time in Chinook is midnight, without a zone.
             "DATETIME": ["localdatetime", "datetime", "date"]}
# The neo4j-admin and Neptune formats read ids as strings, but these ids are all integers.
ID_TYPES = ["int", "string"]


def reference(column, *files, optional=False):
    return {"columns": [column], "to": list(files), **({"optional": True} if optional else {})}


def entry(keys, references, types):
    return {"keys": keys, "references": references, "types": types}


def read_rows(path, delimiter=","):
    with open(path, newline="", encoding="utf-8") as file:
        return [tuple(row) for row in csv.reader(file, delimiter=delimiter)]


def unique_keys(header, rows, candidates):
    """Return the candidate keys whose values do not repeat in `rows`."""
    def is_unique(key):
        places = [header.index(name) for name in key]
        return len({tuple(row[place] for place in places) for row in rows}) == len(rows)
    return [list(key) for key in candidates if is_unique(key)]


def chinook(data, folder):
    """Export Chinook's tables as CSV. The truth is what the database declares."""
    truth = {}
    uri = (data / "chinook/chinook.sqlite").resolve().as_uri() + "?mode=ro"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        query = database.execute
        for (table,) in query("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = query("SELECT name, type, pk FROM pragma_table_info(?)", [table]).fetchall()
            links = query('SELECT "from", "table" FROM pragma_foreign_key_list(?)', [table])
            truth[f"{table}.csv"] = entry(
                [[name for name, _, place in sorted(columns, key=lambda c: c[2]) if place]],
                [reference(column, f"{target}.csv") for column, target in links],
                {name: SQL_TYPES[declared.split("(")[0]] for name, declared, _ in columns})
            with open(folder / f"{table}.csv", "w", newline="", encoding="utf-8") as file:
                writer = csv.writer(file, lineterminator="\n")
                writer.writerow(name for name, _, _ in columns)
                writer.writerows(query(f'SELECT * FROM "{table}"'))
    return [folder / name for name in truth], truth


def pokemon(data, folder):
    """A vertex file starts with its key, and a column of that name elsewhere refers to it."""
    vertices = sorted((data / "pokemon/vertices").glob("*.csv"))
    edges = sorted((data / "pokemon/edges").glob("*.csv"))
    owners = {read_rows(path)[0][0]: path.name for path in vertices}
    owners.update(from_id="pokemon.csv", to_id="pokemon.csv")
    truth = {}
    for path in vertices + edges:
        header, *rows = read_rows(path)
        texts = [name for name, cell in zip(header, rows[0]) if not cell.isdigit()]
        # The links in vertex files are optional because the edge files repeat them.
        links = [reference(name, owners[name], optional=path in vertices)
                 for name in header if owners.get(name, path.name) != path.name]
        if path in vertices:
            candidates = [header[:1]] + [[name] for name in texts]
        else:
            candidates = [header[:2], header[:1], header[1:2]]
        if path.name == "pokemon_has_location_index.csv":
            # This index is shared with locations.csv, where it is not a key.
            links.append(reference("game_index", "locations.csv", optional=True))
        types = {name: ["string" if name in texts else "int"] for name in header}
        truth[path.name] = entry(unique_keys(header, rows, candidates), links, types)
    return vertices + edges, truth


def openflights(data, folder):
    """The files have no headers. Links by id are demanded; those by code or name are optional."""
    def table(width, keys, links, types):
        return entry(
            [[f"column_{n}" for n in key] for key in keys],
            [reference(f"column_{n}", f"{target}.dat", optional=types.get(n) != ["int"])
             for n, target in links.items()],
            {f"column_{n}": types.get(n, ["string"]) for n in range(1, width + 1)})

    integer, real, flag = ["int"], ["float"], ["string", "bool"]
    truth = {
        "airlines.dat": table(8, [[1]], {7: "countries"}, {1: integer, 8: flag}),
        "airports.dat": table(14, [[1], [6]], {4: "countries"},
                              {1: integer, 7: real, 8: real, 9: integer, 10: real}),
        # Other files refer to a country by its name, although two of the names occur twice.
        "countries.dat": table(3, [[1], [3]], {}, {}),
        "planes.dat": table(3, [[1]], {}, {}),
        "routes.dat": table(
            9, [[1, 3, 5]],
            {1: "airlines", 2: "airlines", 3: "airports", 4: "airports", 5: "airports",
             6: "airports", 9: "planes"},
            {2: integer, 4: integer, 6: integer, 7: flag, 8: integer, 9: ["string", "string[]"]}),
    }
    return [data / "openflights" / name for name in truth], truth


def lsqb_entry(header, rows, targets):
    """Return the truth of a vertex file, or of an edge file whose ends are in `targets`."""
    candidates = [header] + [[name] for name in header if targets]
    # No relationship is one to one, so if both ends are unique, the second is so by chance.
    return entry(unique_keys(header, rows, candidates)[:2],
                 [reference(name, target) for name, target in zip(header, targets)],
                 {name: ID_TYPES for name in header})


def lsqb_files(data):
    """Yield each file's path, header and rows, and the labels of its ends if it holds edges."""
    for path in sorted((data / "lsqb/sf0.003").glob("*.csv")):
        header, *rows = read_rows(path, "|")
        yield path, header, rows, re.findall(r"_ID\((\w+)\)", "|".join(header))


def lsqb(data, folder):
    """The files as they are, with neo4j-admin headers."""
    truth = {path.name: lsqb_entry(header, rows, [f"{label}.csv" for label in ends])
             for path, header, rows, ends in lsqb_files(data)}
    return [data / "lsqb/sf0.003" / name for name in truth], truth


def lsqb_plain(data, folder):
    """The same files with LDBC's plain headers, and with the labels in file names in lower case."""
    truth = {}
    for path, _, rows, ends in lsqb_files(data):
        parts = path.stem.split("_")
        parts[::2] = [label.lower() for label in parts[::2]]
        name = "_".join(parts) + ".csv"
        header = [f"{label}.id" for label in ends] or ["id"]
        lines = ["|".join(row) + "\n" for row in [header] + rows]
        (folder / name).write_text("".join(lines), encoding="utf-8")
        if ends and ends[0] == ends[1]:
            header[1] += "_2"
        truth[name] = lsqb_entry(header, rows, [f"{label.lower()}.csv" for label in ends])
    return [folder / name for name in truth], truth


def air_routes(data, folder):
    """The files as they are, with Neptune headers, which declare the types."""
    nodes = data / "air-routes/air-routes-latest-nodes.csv"
    edges = data / "air-routes/air-routes-latest-edges.csv"

    def types(path):
        declared = {"int": ["int"], "double": ["float"], "string": ["string"], "~label": ["string"]}
        return {name: declared.get(name.split(":")[-1], ID_TYPES) for name in read_rows(path)[0]}

    header, *rows = read_rows(edges)
    return [nodes, edges], {
        nodes.name: entry([["~id"]], [reference("country:string", nodes.name, optional=True)],
                          types(nodes)),
        edges.name: entry(unique_keys(header, rows, [["~id"], ["~from", "~to"]]),
                          [reference(end, nodes.name) for end in ("~from", "~to")], types(edges)),
    }
