#include "dialect/graflo/edge_properties.h"

const gk_term *gk_graflo_lookup_nearest(gk_graflo_pipeline *pipeline,
                                        const gk_vertex_template *const ends[2], const char *name,
                                        bool is_path) {
    const gk_term *value = NULL;
    for (size_t i = 0; i < 2; i++) {
        const gk_vertex_template *end = ends[i];
        for (const gk_graflo_level *level = end->copied_from ? end->copied_from : end->level;
             level && !(i && !end->copied_from && gk_graflo_level_within(ends[0]->level, level));
             level = level->parent) {
            const gk_term *own = (is_path ? gk_graflo_lookup_path : gk_graflo_lookup)(
                pipeline, level, name, level->last_step);
            if (end->copied_from) own = gk_term_replace(pipeline->tr, own, end->replacements);
            value = gk_term_coalesce(pipeline->tr, value, own);
        }
    }
    return value;
}

/* Returns the value of an edge's property: the target vertex's, or else the source vertex's, or
 * else the nearest field's. */
static const gk_term *find_value(gk_graflo_pipeline *pipeline, const gk_edge_template *edge,
                                 const char *name) {
    const gk_term *own =
        gk_term_coalesce(pipeline->tr, gk_graflo_fields_get(&edge->ends[1]->fields, name),
                         gk_graflo_fields_get(&edge->ends[0]->fields, name));
    return gk_term_coalesce(pipeline->tr, own,
                            gk_graflo_lookup_nearest(pipeline, edge->ends, name, false));
}

/* Finds the vertex that an entry of vertex_weights takes its fields from. */
static const gk_vertex_template *find_weight_vertex(gk_graflo_pipeline *pipeline,
                                                    const gk_edge_template *edge,
                                                    const gk_schema_vertex *type) {
    for (size_t i = 0; i < 2; i++)
        if (edge->ends[i]->type == type) return edge->ends[i];
    for (size_t i = 0; i < pipeline->vertices.count; i++) {
        const gk_vertex_template *vertex = pipeline->vertices.items[i];
        if (vertex->type == type && (gk_graflo_level_within(edge->ends[0]->level, vertex->level) ||
                                     gk_graflo_level_within(edge->ends[1]->level, vertex->level)))
            return vertex;
    }
    gk_translator_fail(
        pipeline->tr,
        "vertex_weights needs a %s beside or above an end of the edge; move that step, or "
        "in a mapping give the edge the column with properties",
        type->name);
}

static void add_weights(gk_graflo_pipeline *pipeline, const gk_yaml *weight,
                        gk_edge_template *edge) {
    gk_translator *tr = pipeline->tr;
    gk_manifest_enter_with_defaults(
        tr, weight, "a vertex weight",
        (const char *[]){"name", "fields", "map", "keep_vertex_name", NULL},
        (const char *[]){"filter", NULL});
    const gk_schema_vertex *type = gk_graflo_find_vertex(
        pipeline->manifest, gk_manifest_require(tr, weight, "a vertex weight", "name"));
    const gk_vertex_template *vertex = find_weight_vertex(pipeline, edge, type);
    const gk_yaml *map = gk_manifest_map(tr, weight, "map");
    const gk_yaml *fields = gk_yaml_get(weight, "fields");
    bool prefixed = gk_decode_flag(&tr->dec, weight, "keep_vertex_name", true);
    bool by_identity = !gk_manifest_get_either(weight, "fields", "map");
    if (by_identity) fields = type->identity;
    for (size_t i = 0; i < gk_yaml_count(fields); i++) {
        const char *name = gk_manifest_item(tr, fields, i);
        const char *full =
            gk_translator_format(tr, "%s%c%s", type->name, by_identity ? '.' : '@', name);
        gk_graflo_fields_set(
            tr, &edge->fields, by_identity || prefixed ? full : name,
            gk_term_only_if(tr, vertex->when, gk_graflo_fields_get(&vertex->fields, name)));
    }
    for (size_t i = 0; map && i < map->count; i++) {
        const char *name = gk_yaml_key(map, i)->text;
        gk_graflo_fields_set(
            tr, &edge->fields, gk_manifest_require(tr, map, "map", name),
            gk_term_only_if(tr, vertex->when, gk_graflo_fields_get(&vertex->fields, name)));
    }
}

/* Returns the fields of the secondary identity that `wanted` names, or NULL for the vertex's own
 * identity. */
static const gk_yaml *find_secondary(gk_translator *tr, const gk_schema_vertex *type,
                                     const gk_yaml *wanted) {
    const gk_yaml *all = type->secondaries;
    if (!wanted || gk_yaml_equal(wanted, gk_yaml_new_text(tr, "identity"))) return NULL;
    for (size_t i = 0; i < all->count; i++) {
        const gk_yaml *fields = gk_yaml_value(all, i);
        bool same = wanted->kind == GK_YAML_LIST && gk_yaml_same_set(fields, wanted);
        if (same || gk_same_text(wanted->text, gk_yaml_key(all, i)->text) ||
            (all->count == 1 && gk_same_text(wanted->text, "secondary")))
            return fields;
    }
    if (gk_yaml_equal(wanted, type->identity)) return NULL;
    gk_translator_locate(tr, NULL, wanted->at.line);
    gk_translator_fail(
        tr, "this names no one secondary identity of %s; give the name or the fields of one",
        type->name);
}

static const char *on_ambiguous(gk_graflo_pipeline *pipeline, const gk_yaml *step) {
    static const char *const choices[] = {"all", "first", "skip", "error", NULL};
    const gk_yaml *node = gk_yaml_get(step, "on_ambiguous");
    if (!node) node = gk_yaml_get(pipeline->manifest->ingestion_model, "endpoints_on_ambiguous");
    return choices[gk_decode_choice(&pipeline->tr->dec, node, "on_ambiguous", choices)];
}

static void complete_edge(gk_graflo_pipeline *pipeline, const gk_yaml *step,
                          const gk_schema_edge *declared, gk_edge_template *edge) {
    gk_translator *tr = pipeline->tr;
    const gk_yaml *weights = gk_yaml_get(step, "vertex_weights");
    gk_yaml *names = gk_graflo_read_properties(tr, step, NULL);
    for (size_t i = 0; i < declared->properties->count; i++)
        gk_yaml_add_once(tr, names, gk_yaml_text_at(declared->properties, i));
    for (size_t i = 0; i < names->count; i++)
        gk_graflo_fields_set(tr, &edge->fields, gk_yaml_text_at(names, i),
                             find_value(pipeline, edge, gk_yaml_text_at(names, i)));
    for (size_t i = 0; i < gk_yaml_count(weights); i++)
        add_weights(pipeline, gk_yaml_item(weights, i), edge);
    edge->identity = declared->identity ? declared->identity : names;
    edge->by[0] = find_secondary(tr, edge->ends[0]->type, gk_yaml_get(step, "source_match"));
    edge->by[1] = find_secondary(tr, edge->ends[1]->type, gk_yaml_get(step, "target_match"));
    edge->on_ambiguous = on_ambiguous(pipeline, step);
    if (declared->stored_as && gk_same_text(edge->type, declared->relation))
        edge->type = declared->stored_as;
    if (edge->type) return;
    edge->type =
        gk_translator_format(tr, "%s_%s", declared->ends[0]->name, declared->ends[1]->name);
    if (!edge->relation)
        gk_translator_note(tr, "an edge without a relation is named by its ends: %s", edge->type);
}

void gk_graflo_add_edge(gk_graflo_pipeline *pipeline, const gk_yaml *step,
                        const gk_schema_edge *declared, const gk_edge_template *prototype) {
    gk_edge_template *edge = gk_manifest_alloc(pipeline->manifest, sizeof *edge);
    *edge = *prototype;
    edge->at = (step ? step : declared->node)->at;
    edge->undeclared = !declared;
    if (declared) complete_edge(pipeline, step, declared, edge);
    gk_ptrs_add(pipeline->tr, &pipeline->edges, edge);
}
