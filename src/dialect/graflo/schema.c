#include "dialect/graflo/schema.h"

#include "base/text.h"

enum { MAX_FIELDS = 2000 };

static void add_names(gk_translator *tr, gk_yaml *list, const gk_yaml *names) {
    if (gk_yaml_count(names) > MAX_FIELDS)
        gk_translator_fail(tr, "there are more than 2,000 fields, which is the limit");
    for (size_t i = 0; i < gk_yaml_count(names); i++)
        gk_yaml_add_once(tr, list, gk_manifest_item(tr, names, i));
}

gk_yaml *gk_graflo_read_properties(gk_translator *tr, const gk_yaml *owner, gk_yaml *types) {
    static const char *const keys[] = {"name",      "type",     "item_type", "description",
                                       "semantics", "reserved", NULL};
    const gk_yaml *all = gk_yaml_get(owner, "properties");
    gk_yaml *names = gk_yaml_new_list(tr);
    if (gk_yaml_count(all) > MAX_FIELDS)
        gk_translator_fail(tr, "there are more than 2,000 properties, which is the limit");
    for (size_t i = 0; i < gk_yaml_count(all); i++) {
        const gk_yaml *item = gk_yaml_item(all, i);
        bool typed = item->kind == GK_YAML_MAP;
        if (typed)
            gk_manifest_enter_with_defaults(tr, item, "a property", keys,
                                            (const char *[]){"merge=replace", NULL});
        const char *name = typed ? gk_manifest_require(tr, item, "a property", "name")
                                 : gk_manifest_item(tr, all, i);
        gk_yaml_add_once(tr, names, name);
        if (types) gk_yaml_set_text(tr, types, name, gk_manifest_text(tr, item, "type"));
    }
    return names;
}

static void read_secondaries(gk_translator *tr, gk_schema_vertex *type) {
    const gk_yaml *all = gk_yaml_get(type->node, "secondary_identities");
    for (size_t i = 0; i < gk_yaml_count(all); i++) {
        const gk_yaml *item = gk_yaml_item(all, i);
        const char *name = gk_manifest_text(tr, item, "name");
        if (item->kind == GK_YAML_MAP) {
            gk_manifest_enter(tr, item, "a secondary identity",
                              (const char *[]){"name", "fields", NULL});
            item = gk_decode_required(&tr->dec, item, "a secondary identity", "fields");
        }
        add_names(tr,
                  gk_yaml_ensure_list(tr, type->secondaries,
                                      name ? name : gk_translator_format(tr, "secondary_%zu", i)),
                  item);
        add_names(tr, type->properties, item);
    }
}

static void read_funnel(gk_translator *tr, const gk_yaml *funnel, gk_schema_vertex *type) {
    gk_manifest_enter(tr, funnel, "identity_funnel",
                      (const char *[]){"digest", "include_branch_id", "branches", NULL});
    gk_decode_choice(&tr->dec, gk_yaml_get(funnel, "digest"), "digest",
                     (const char *[]){"sha256", NULL});
    const gk_yaml *branches = gk_decode_required(&tr->dec, funnel, "identity_funnel", "branches");
    for (size_t i = 0; i < gk_yaml_count(branches); i++) {
        const gk_yaml *branch = gk_yaml_item(branches, i);
        gk_manifest_enter(tr, branch, "a branch",
                          (const char *[]){"id", "fields", "when_all_present", NULL});
        if (gk_yaml_count(gk_yaml_get(branch, "fields")) == 0)
            gk_translator_fail(tr, "a branch needs \"fields\"");
        add_names(tr, type->identity_inputs, gk_yaml_get(branch, "fields"));
        add_names(tr, type->properties, gk_yaml_get(branch, "when_all_present"));
    }
}

static void read_identity(gk_translator *tr, const gk_yaml *config, gk_schema_vertex *type) {
    const gk_yaml *node = type->node;
    const gk_yaml *funnel = gk_yaml_get(node, "identity_funnel");
    type->generated_id = gk_decode_flag(&tr->dec, node, "blank", false) ||
                         gk_decode_flag(&tr->dec, node, "assigned", false);
    add_names(tr, type->identity_inputs, gk_yaml_get(node, "hash_identity_properties"));
    if (funnel) read_funnel(tr, funnel, type);
    if (type->identity_inputs->count == 0)
        add_names(tr, type->identity, gk_yaml_get(node, "identity"));
    if (type->identity->count == 0 && (type->generated_id || type->identity_inputs->count))
        gk_yaml_add_text(tr, type->identity, "id");
    if (type->identity->count == 0 &&
        gk_decode_flag(&tr->dec, config, "identity_from_all_properties", true))
        add_names(tr, type->identity, type->properties);
    gk_manifest_enter(tr, node, "a vertex", NULL);
    if (type->identity->count == 0)
        gk_translator_fail(tr, "%s has no identity; give it one", type->name);
    add_names(tr, type->identity_inputs, type->identity);
    add_names(tr, type->properties, type->identity_inputs);
}

static void read_vertex(gk_manifest *manifest, const gk_yaml *config, const gk_yaml *node) {
    static const char *const keys[] = {"name",
                                       "properties",
                                       "identity",
                                       "filters",
                                       "blank",
                                       "assigned",
                                       "hash_identity_properties",
                                       "identity_funnel",
                                       "secondary_identities",
                                       "description",
                                       "semantics",
                                       NULL};
    gk_translator *tr = manifest->tr;
    gk_manifest_enter(tr, node, "a vertex", keys);
    gk_schema_vertex *type = gk_manifest_alloc(manifest, sizeof *type);
    *type = (gk_schema_vertex){node,
                               gk_manifest_require(tr, node, "a vertex", "name"),
                               .types = gk_yaml_new_map(tr),
                               .identity = gk_yaml_new_list(tr),
                               .identity_inputs = gk_yaml_new_list(tr),
                               .secondaries = gk_yaml_new_map(tr)};
    for (size_t i = 0; i < manifest->vertex_types.count; i++)
        if (gk_same_text(((gk_schema_vertex *)manifest->vertex_types.items[i])->name, type->name))
            gk_translator_fail(tr, "two vertices are named %s; rename one",
                               gk_quote_name(type->name).text);
    if (gk_same_text(type->name, GK_ANY_NAME))
        gk_translator_fail(tr, "a vertex may not be named *; rename it");
    type->properties = gk_graflo_read_properties(tr, node, type->types);
    read_identity(tr, config, type);
    read_secondaries(tr, type);
    manifest->generates_ids |= type->generated_id;
    gk_ptrs_add(tr, &manifest->vertex_types, type);
}

gk_schema_vertex *gk_graflo_find_vertex(const gk_manifest *manifest, const char *name) {
    gk_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < manifest->vertex_types.count; i++) {
        gk_schema_vertex *type = manifest->vertex_types.items[i];
        if (strcmp(type->name, name) == 0) return type;
    }
    for (size_t i = 0; i < manifest->vertex_types.count; i++)
        gk_nearest_offer(&nearest, ((gk_schema_vertex *)manifest->vertex_types.items[i])->name);
    gk_translator_fail(manifest->tr, "the schema has no vertex %s; the nearest is %s",
                       gk_quote_name(name).text,
                       gk_quote_name(nearest.best ? nearest.best : "").text);
}

static void read_identities(gk_translator *tr, gk_schema_edge *edge) {
    const gk_yaml *all = gk_yaml_get(edge->node, "identities");
    for (size_t i = 0; i < gk_yaml_count(all); i++) {
        const gk_yaml *tokens =
            gk_yaml_item(all, 0)->kind == GK_YAML_TEXT ? all : gk_yaml_item(all, i);
        if (i == 0) edge->identity = gk_yaml_new_list(tr);
        for (size_t j = 0; j < gk_yaml_count(tokens); j++) {
            const char *token = gk_manifest_item(tr, tokens, j);
            if (strcmp(token, "source") == 0 || strcmp(token, "target") == 0) continue;
            gk_yaml_add_once(tr, edge->properties, token);
            if (i == 0) gk_yaml_add_once(tr, edge->identity, token);
        }
    }
}

static void read_edge(gk_manifest *manifest, const gk_yaml *node) {
    static const char *const keys[] = {"source",      "target",     "relation",
                                       "properties",  "identities", "directed",
                                       "description", "semantics",  NULL};
    gk_translator *tr = manifest->tr;
    gk_manifest_enter_with_defaults(tr, node, "an edge", keys,
                                    (const char *[]){"type=direct", "by", NULL});
    gk_schema_edge *edge = gk_manifest_alloc(manifest, sizeof *edge);
    edge->node = node;
    edge->ends[0] =
        gk_graflo_find_vertex(manifest, gk_manifest_require(tr, node, "an edge", "source"));
    edge->ends[1] =
        gk_graflo_find_vertex(manifest, gk_manifest_require(tr, node, "an edge", "target"));
    edge->relation = gk_manifest_text(tr, node, "relation");
    edge->properties = gk_graflo_read_properties(tr, node, NULL);
    read_identities(tr, edge);
    if (!gk_decode_flag(&tr->dec, node, "directed", true))
        gk_translator_note(
            tr, "an edge that is not directed is stored once, from its source to its target");
    gk_ptrs_add(tr, &manifest->edges, edge);
}

static void read_labels(gk_manifest *manifest, const gk_yaml *names) {
    gk_translator *tr = manifest->tr;
    gk_yaml *taken = gk_yaml_new_list(tr);
    for (size_t i = 0; names && i < names->count; i++) {
        const char *name = gk_yaml_key(names, i)->text;
        const char *label = gk_manifest_text(tr, names, name);
        gk_graflo_find_vertex(manifest, name)->label = label;
    }
    for (size_t i = 0; names && i < manifest->vertex_types.count; i++) {
        const gk_schema_vertex *type = manifest->vertex_types.items[i];
        const char *label = type->label ? type->label : type->name;
        if (gk_yaml_has(taken, label))
            gk_translator_fail(
                tr,
                "vertex_storage_names stores two vertices as %s, which is not supported; "
                "give each its own name",
                gk_quote_name(label).text);
        gk_yaml_add_text(tr, taken, label);
    }
}

/* Reads an entry of edge_specs. One with a `purpose` describes a further copy of an edge, which no
 * resource writes. */
static void read_edge_spec(gk_manifest *manifest, const gk_yaml *spec) {
    static const char *const keys[] = {"source",        "target",  "relation",     "purpose",
                                       "relation_name", "indexes", "indexes_mode", NULL};
    gk_translator *tr = manifest->tr;
    gk_manifest_enter_with_defaults(tr, spec, "edge_specs", keys,
                                    (const char *[]){"property_names", NULL});
    const char *name = gk_manifest_text(tr, spec, "relation_name");
    if (!name || gk_yaml_get(spec, "purpose")) return;
    for (size_t i = 0; i < manifest->edges.count; i++) {
        gk_schema_edge *edge = manifest->edges.items[i];
        if (!gk_same_text(gk_manifest_text(tr, spec, "source"), edge->ends[0]->name) ||
            !gk_same_text(gk_manifest_text(tr, spec, "target"), edge->ends[1]->name) ||
            !gk_same_text(gk_manifest_text(tr, spec, "relation"), edge->relation))
            continue;
        edge->stored_as = name;
        return;
    }
    gk_translator_fail(tr, "this entry of edge_specs names no edge of the schema; correct it");
}

static void warn_of_unique_indexes(gk_translator *tr, const gk_yaml *node) {
    if (gk_decode_flag(&tr->dec, node, "unique", false))
        gk_translator_warn(
            tr, "%s:%zu: this index is not checked; only identities are held to be unique",
            tr->mapping->path, node->at.line);
    for (size_t i = 0; node && i < gk_yaml_child_count(node); i++)
        warn_of_unique_indexes(tr, node->items[i]);
}

static void read_profile(gk_manifest *manifest, const gk_yaml *profile) {
    static const char *const keys[] = {"db_flavor",
                                       "target_namespace",
                                       "vertex_storage_names",
                                       "vertex_indexes",
                                       "edge_specs",
                                       "default_property_values",
                                       NULL};
    gk_translator *tr = manifest->tr;
    const gk_yaml *specs = gk_yaml_get(profile, "edge_specs");
    gk_manifest_enter_with_defaults(
        tr, profile, "db_profile", keys,
        (const char *[]){"vertex_property_names", "native_inverses", NULL});
    gk_manifest_enter_with_defaults(tr, gk_yaml_get(profile, "default_property_values"),
                                    "default_property_values", (const char *[]){"nothing", NULL},
                                    (const char *[]){"vertices", "edges", NULL});
    read_labels(manifest, gk_manifest_map(tr, profile, "vertex_storage_names"));
    for (size_t i = 0; i < gk_yaml_count(specs); i++)
        read_edge_spec(manifest, gk_yaml_item(specs, i));
    const gk_yaml *indexes = gk_manifest_map(tr, profile, "vertex_indexes");
    for (size_t i = 0; indexes && i < indexes->count; i++)
        warn_of_unique_indexes(tr, gk_yaml_value(indexes, i));
    warn_of_unique_indexes(tr, specs);
}

void gk_graflo_read_schema(gk_manifest *manifest, const gk_yaml *schema) {
    gk_translator *tr = manifest->tr;
    const gk_yaml *graph = gk_manifest_get_either(schema, "graph", "core_schema");
    const gk_yaml *config = gk_yaml_get(graph, "vertex_config");
    const gk_yaml *edges = gk_yaml_get(gk_yaml_get(graph, "edge_config"), "edges");
    gk_manifest_enter(tr, schema, "schema",
                      (const char *[]){"metadata", "graph", "core_schema", "db_profile", NULL});
    gk_manifest_enter(tr, graph, "graph", (const char *[]){"vertex_config", "edge_config", NULL});
    gk_manifest_enter(tr, gk_yaml_get(graph, "edge_config"), "edge_config",
                      (const char *[]){"edges", "inverses", "symmetric", NULL});
    gk_manifest_enter(
        tr, config, "vertex_config",
        (const char *[]){"vertices", "identity_from_all_properties", "force_types", NULL});
    const gk_yaml *vertices = gk_yaml_get(config, "vertices");
    if (!vertices)
        gk_translator_fail(tr, "the schema needs graph, with vertex_config and its vertices");
    for (size_t i = 0; i < gk_yaml_count(vertices); i++)
        read_vertex(manifest, config, gk_yaml_item(vertices, i));
    for (size_t i = 0; i < gk_yaml_count(edges); i++)
        read_edge(manifest, gk_yaml_item(edges, i));
    read_profile(manifest, gk_yaml_get(schema, "db_profile"));
}
