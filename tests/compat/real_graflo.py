"""Runs a manifest in GraFlo, and puts its graph and ours in one form.

GraFlo reads, casts and writes to its file back end, which only appends. What it leaves to a
database is done here as its Neo4j back end asks for it: vertices merge on their identity, and edges
on their ends, relation and merge properties. The last value wins, and an edge needs both its ends.
"""
import json
import re
import tempfile
from collections import Counter, namedtuple
from contextlib import chdir
from pathlib import Path

import yaml
from graflo import GraphEngine, GraphManifest, IngestionParams
from graflo.architecture.backend import GraFloBackendReader, GraFloLayout
from graflo.connections.graflo_backend import GraFloBackendConfig
from graflo.onto import DBType

from harness import Edge, Vertex

Graph = namedtuple("Graph", "vertices edges")

# One file and one batch at a time, so that the last value is the same in every run.
IN_ORDER = {"max_concurrent_sources": 1, "max_in_flight_batches": 1, "max_concurrent_db_ops": 1}

MINTED_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|r\d+:\d+\.\d+:.*")


def read_manifest(folder, name="m.yaml"):
    manifest = GraphManifest.from_config(yaml.safe_load(folder.read(name)))
    manifest.finish_init()
    return manifest


def ingest(folder, name="m.yaml", unnamed="{}_{}"):
    """GraFlo's graph. The types of its ends in `unnamed` name an edge without a relation."""
    with chdir(folder.path), tempfile.TemporaryDirectory() as output:
        manifest = read_manifest(folder, name)
        GraphEngine(target_db_flavor=DBType.GRAFLO_BACKEND).define_and_ingest(
            manifest,
            GraFloBackendConfig(output_dir=Path(output)),
            IngestionParams(**IN_ORDER),
        )
        return merge(manifest.require_schema(), GraFloBackendReader(Path(output)), unnamed)


def key(record, names):
    return json.dumps([record.get(name) for name in names], sort_keys=True)


def without_nulls(record):
    return {name: value for name, value in record.items() if value is not None}


def merge(schema, reader, unnamed):
    config, profile = schema.core_schema.vertex_config, schema.db_profile
    types = {profile.vertex_storage_name(v.name): v.name for v in config.vertices}
    vertices, edges = {}, {}

    def identify(label, record):
        return label, key(record, config.identity_fields(types[label]))

    for label in types:
        for batch in reader.iter_vertex_batches(label):
            for record in batch:
                vertices.setdefault(identify(label, record), {}).update(record)
    numbers = {identity: number for number, identity in enumerate(vertices)}
    as_neo4j = schema.resolve_db_aware(DBType.NEO4J).edge_config
    for name in reader.read_index().edges:
        source, target, relation = stored = GraFloLayout.index_name_to_edge_key(name)
        triple = (types[source], types[target], relation)
        names = as_neo4j.relationship_merge_property_names(
            schema.core_schema.edge_config.declared(triple)
        )
        kind = profile.edge_relation_name(triple, default_relation=relation)
        for batch in reader.iter_edge_batches(stored):
            for start, end, record in batch:
                ends = numbers.get(identify(source, start)), numbers.get(identify(target, end))
                if None not in ends:
                    link = (ends[0], kind or unnamed.format(*triple), ends[1], key(record, names))
                    edges.setdefault(link, {}).update(record)
    return Graph(
        [Vertex([label], without_nulls(record)) for (label, _), record in vertices.items()],
        [Edge(*link[:3], without_nulls(record)) for link, record in edges.items()],
    )


def lines(graph):
    """A line for each vertex and edge, in which 1, 1.0 and "1" differ, but minted ids do not."""

    def spell(properties):
        return json.dumps(
            {
                name: "minted" if MINTED_ID.fullmatch(str(value)) else value
                for name, value in properties.items()
            },
            sort_keys=True,
            ensure_ascii=False,
        )

    vertices = [f"({vertex.labels[0]} {spell(vertex.properties)})" for vertex in graph.vertices]
    return Counter(vertices) + Counter(
        f"{vertices[e.start]}-[{e.type} {spell(e.properties)}]->{vertices[e.end]}"
        for e in graph.edges
    )


def differences(theirs, ours):
    theirs, ours = lines(theirs), lines(ours)
    return [f"only GraFlo: {line}" for line in sorted(theirs - ours)] + [
        f"only graphkiln: {line}" for line in sorted(ours - theirs)
    ]
