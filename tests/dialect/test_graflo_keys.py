"""Each key of a GraFlo manifest works, changes nothing in GraFlo either, or is refused by name."""
import pytest

from harness import says
from manifests import P, Q, call, edge, load, refuse

BOTH = [{"vertex": "p"}, {"vertex": "q"}]
ROWS = "id,code,kind\n1,a,likes\n"


def spec(relation, name, **more):
    return {**edge("p", "q", relation), "relation_name": name, **more}


def test_storage_names_are_the_labels_and_types(folder):
    profile = {
        "vertex_storage_names": {"p": "Person"},
        "edge_specs": [spec("has", "COPY", purpose="audit"), spec("has", "HAS")],
    }
    edges = [edge("p", "q", "has"), edge("q", "p", "has")]
    graph = load(folder, [P, Q], edges, (ROWS, BOTH), profile=profile)
    assert graph.vertices == [(["Person"], {"id": "1"}), (["q"], {"code": "a"})]
    assert graph.edges == [(0, "HAS", 1, {}), (1, "has", 0, {})]
    says(folder.run("get", "store.gk", "Person", "1").stdout, "-HAS->")


def test_storage_names_of_relations_from_the_data(folder):
    profile = {"edge_specs": [spec("likes", "LIKES"), spec(None, "RELATED")]}
    step = {"source": "p", "target": "q", "relation_field": "kind"}
    resource = (ROWS + "1,a,owns\n1,a,\n", [*BOTH, step])
    edges = [edge("p", "q", "likes"), edge("p", "q")]
    graph = load(folder, [P, Q], edges, resource, profile=profile)
    assert [found.type for found in graph.edges] == ["LIKES", "RELATED", "owns"]


def test_a_unique_index_gets_a_warning(folder):
    for unique in [True, False]:
        profile = {"vertex_indexes": {"p": [{"fields": ["name"], "unique": unique}]}}
        load(folder, [P, Q], [], (ROWS, BOTH), profile=profile)
        assert ("this index is not checked" in folder.stderr) == unique


@pytest.mark.parametrize(
    "profile, words",
    [
        ({"vertex_storage_names": {"p": "q"}}, 'two vertices as "q"'),
        ({"vertex_storage_names": {"pp": "A"}}, 'no vertex "pp"'),
        ({"vertex_storage_name": {"p": "A"}}, 'the nearest is "vertex_storage_names"'),
        ({"vertex_property_names": {"p": {"id": "key"}}}, '"vertex_property_names" is not supp'),
        ({"native_inverses": ["has"]}, '"native_inverses" is not supported'),
        ({"default_property_values": {"vertices": {"p": {"name": "x"}}}}, "default_property_"),
        ({"edge_specs": [spec("has", "HAS", property_names={"a": "b"})]}, '"property_names" is'),
        ({"edge_specs": [spec("had", "HAD")]}, "names no edge of the schema"),
    ],
)
def test_a_profile_that_cannot_be_followed(folder, profile, words):
    edges = [edge("p", "q", "has")]
    says(refuse(folder, [P, Q], edges, (ROWS, BOTH), profile=profile), "m.yaml:", words)


@pytest.mark.parametrize(
    "step, words",
    [
        ({"vertex": "p", "find": "by_name"}, '"find" is not supported in a vertex step'),
        ({"type_field": "kind", "type_map_only": True}, '"type_map_only" is not supported'),
        ({"source": "p", "target": "q", "emit_inverse": True}, '"emit_inverse" is not supported'),
        ({"rename": {"a": "b"}, "when": {"field": "a", "in": [1]}}, '"when" is not supported'),
        (call("int", "id", strategy="every"), '"every" is not a value of strategy'),
        ({"vertex": "p", "lookup": False}, '"lookup" is not a key'),
    ],
)
def test_a_step_that_cannot_be_followed(folder, step, words):
    says(refuse(folder, [P, Q], [edge("p", "q")], (ROWS, [*BOTH, step])), "m.yaml:", words)


def test_a_property_that_merges_otherwise_is_refused(folder):
    vertex = {**P, "properties": ["id", {"name": "tags", "merge": "union"}]}
    says(refuse(folder, [vertex], [], (ROWS, BOTH[:1])), '"merge" is not supported')


def test_from_and_relation_field_may_be_paths(folder):
    rows = [
        {"id": "1", "code": "a", "who": {"names": ["Ann", "An"]}, "link": {"kind": "owns"}},
        {"id": "2", "who.names.0": "Bo", "who": {"names": ["not this"]}},
        {"id": "3", "who": {"names": {"0": "Cy"}}},
        {"id": "4", "who": "nobody"},
    ]
    steps = [
        {"vertex": "p", "from": {"name": "who.names.0"}},
        {"vertex": "q"},
        {"source": "p", "target": "q", "relation_field": "link.kind"},
    ]
    graph = load(folder, [P, Q], [edge("p", "q")], (rows, steps))
    assert [row.get("name") for row in graph.rows[:4]] == ["Ann", "Bo", "Cy", None]
    assert graph.edges == [(0, "owns", 4, {})]


def test_fail_fast_holds_for_a_rename(folder):
    steps = [{"rename": {"a": "id", "b": "name"}}, {"vertex": "p"}]
    whole = {"a": "1", "b": "Ann"}
    assert len(load(folder, [P], [], ([whole], steps, {"fail_fast": True})).rows) == 1
    for lacking in [{"a": "2"}, {"b": "Bo"}]:
        resource = ([whole, lacking], steps, {"fail_fast": True})
        says(refuse(folder, [P], [], resource), "lacks its input")


WITH_DEFAULTS = """
schema:
  metadata: {name: t}
  core_schema:
    vertex_config:
      force_types: {}
      vertices:
      - name: p
        properties: [{name: id, reserved: false, merge: replace}, {name: n, merge: replace}]
        identity: [id]
        blank: false
        assigned: false
        hash_identity_properties: []
        secondary_identities: []
        filters:
        - kind: composite
          operator: OR
          value: []
          deps:
          - {kind: leaf, cmp_operator: '>', unary_op: __gt__, field: n, value: [5], deps: []}
          - {kind: leaf, cmp_operator: ==, field: n, value: [1], deps: []}
      - {name: q, properties: [code], identity: [code], filters: []}
    edge_config:
      edges: [{source: p, target: q, directed: true, identities: [], properties: [], type: direct}]
      inverses: []
      symmetric: []
  db_profile:
    {db_flavor: arango, vertex_storage_names: {}, vertex_property_names: {}, vertex_indexes: {},
     edge_specs: [], native_inverses: [], default_property_values: {vertices: {}, edges: []}}
ingestion_model:
  transforms:
  - {name: whole, module: builtins, foo: int, params: {}, input: [n], output: [], target: values,
     input_groups: [], output_groups: [], keys: {mode: all, names: []}}
  resources:
  - name: r
    merge_collections: []
    extra_weights: []
    pipeline:
    - {type: transform, when: null, call: {use: whole, params: {}, input: []}}
    - {type: vertex, vertex: p, lookup_only: false, identity_optional: false, find: null}
    - {type: vertex, vertex: q}
    - {type: edge, from: p, to: q, links: [], emit_inverse: false, relation_map_only: false,
       vertex_weights: [{name: q, fields: [], map: {}, filter: {}}]}
bindings:
  connector_templates: []
  connectors: [{resource_name: r, regex: csv, sub_path: ., row_annotations: {}, hash: abc}]
"""


def test_defaults_that_are_written_out(folder):
    folder.write("m.yaml", WITH_DEFAULTS)
    graph = folder.load_both("m.yaml", t="id,n,code\n1,1,a\n2,3,a\n3,9,a\n")
    assert [row.get("n") for row in graph.rows[:3]] == [1, None, 9]
    assert [found.properties for found in graph.edges] == [{"q.code": "a"}] * 3
    folder.write("m.yaml", WITH_DEFAULTS.replace("row_annotations: {}", "row_annotations: {a: 1}"))
    says(folder.fail("m.yaml"), '"row_annotations" is not supported')
