"""Writes small GraFlo manifests with their data, and builds them."""
import json
from typing import NamedTuple, Union

from harness import parquet_bytes


def vertex(name, *properties, **more):
    return {"name": name, "properties": list(properties), "identity": list(properties[:1]), **more}


def edge(source, target, relation=None, **more):
    return {"source": source, "target": target, "relation": relation, **more}


def call(function, *inputs, **more):
    module = "builtins" if function in ("int", "float", "str", "bool") else "graflo.util.transform"
    return {
        "transform": {"call": {"module": module, "foo": function, "input": list(inputs), **more}}
    }


class File(NamedTuple):
    """A resource's rows in the format that the suffix names."""

    suffix: str
    content: Union[str, bytes]


def as_file(rows):
    if isinstance(rows, File):
        return rows
    return File("csv", rows) if isinstance(rows, str) else File("json", json.dumps(rows))


def json_lines(rows):
    return File("jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def parquet(rows):
    return File("parquet", parquet_bytes(rows))


def write(folder, vertices, edges, resources, model=None, profile=None):
    """A resource is (its rows, its pipeline, its other keys); rows are CSV, a list or a File."""
    entries, connectors = [], []
    for number, (rows, pipeline, *more) in enumerate(resources):
        name, file = f"r{number}", as_file(rows)
        folder.write(f"data/{name}.{file.suffix}", file.content)
        entries.append({"name": name, "pipeline": pipeline, **(more[0] if more else {})})
        connectors.append({"regex": f"^{name}", "sub_path": "data", "resource_name": name})
    graph = {"vertex_config": {"vertices": vertices}, "edge_config": {"edges": edges}}
    folder.write(
        "m.yaml",
        json.dumps(
            {
                "schema": {"metadata": {"name": "t"}, "graph": graph, "db_profile": profile or {}},
                "ingestion_model": {"resources": entries, **(model or {})},
                "bindings": {"connectors": connectors},
            },
            indent=1,
        ),
    )


def load(folder, vertices, edges, *resources, profile=None, **model):
    write(folder, vertices, edges, resources, model, profile)
    return folder.load_both("m.yaml")


def refuse(folder, vertices, edges, *resources, profile=None, **model):
    write(folder, vertices, edges, resources, model, profile)
    return folder.fail("m.yaml")


P = vertex("p", "id", "name")
Q = vertex("q", "code", "title")
ONLY = {"extraction_scope": "mapped_only"}
