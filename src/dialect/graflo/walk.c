#include "dialect/graflo/walk.h"

#include "dialect/graflo/edge_step.h"
#include "dialect/graflo/transform_step.h"
#include "dialect/graflo/vertex_step.h"

enum { MAX_STEPS = 200 };

/* The steps of a level run in this order, whatever the order in which they are written. */
typedef enum { DESCEND, TRANSFORM, ROUTER, VERTEX, EDGE, STEP_KINDS } step_kind;

static step_kind kind_of(gk_translator *tr, const gk_yaml *step) {
    static const char *const names[] = {"descend", "transform", "vertex_router",
                                        "vertex",  "edge",      NULL};
    static const struct {
        const char *key;
        step_kind kind;
    } markers[] = {{"vertex", VERTEX},       {"edge", EDGE},
                   {"target", EDGE},         {"to", EDGE},
                   {"target_role", EDGE},    {"target_type_field", EDGE},
                   {"links", EDGE},          {"create_edge", EDGE},
                   {"descend", DESCEND},     {"vertex_router", ROUTER},
                   {"transform", TRANSFORM}, {"apply", DESCEND},
                   {"pipeline", DESCEND},    {"rename", TRANSFORM},
                   {"call", TRANSFORM},      {"type_field", ROUTER}};
    gk_manifest_enter(tr, step, "a step", NULL);
    if (gk_yaml_get(step, "type"))
        return gk_decode_choice(&tr->dec, gk_yaml_get(step, "type"), "type", names);
    for (size_t i = 0; i < GK_COUNT(markers); i++)
        if (gk_yaml_get(step, markers[i].key)) return markers[i].kind;
    gk_translator_fail(
        tr, "this is no step; give it vertex, edge, descend, transform or vertex_router");
}

/* Copies a step's keys to `flat`, including those inside a wrapper such as `edge: {...}`. */
static void flatten(gk_translator *tr, const gk_yaml *step, gk_yaml *flat) {
    static const char *const wrappers[] = {"vertex",        "edge",      "create_edge", "descend",
                                           "vertex_router", "transform", NULL};
    for (size_t i = 0; i < step->count; i++) {
        const gk_yaml *key = gk_yaml_key(step, i);
        const gk_yaml *value = gk_yaml_value(step, i);
        bool wraps = value->kind == GK_YAML_MAP && gk_is_one_of(key->text, wrappers);
        gk_translator_locate(tr, NULL, key->at.line);
        if (wraps)
            flatten(tr, value, flat);
        else if (strcmp(key->text, "type") != 0 && strcmp(key->text, "description") != 0)
            gk_yaml_set(tr, flat, key->text, value);
    }
}

static void walk_level(gk_graflo_pipeline *pipeline, gk_graflo_level *level, const gk_yaml *steps);

/* Makes a level loop over a list. If any vertex has generated ids, it loops over the positions,
 * since such an id says which element it came from. */
static void iterate(gk_graflo_pipeline *pipeline, gk_graflo_level *level, const gk_term *list) {
    gk_translator *tr = pipeline->tr;
    const char *name = gk_translator_format(tr, "%s_item", level->key ? level->key : "any");
    if (!pipeline->manifest->generates_ids) {
        level->each = level->element = gk_term_each(tr, name, GK_NULL, list);
        return;
    }
    list = gk_term_let(tr, "items", gk_term_make(tr, GK_NULL, "[] + coalesce(@, [])", list));
    level->each = gk_term_each(tr, "position", GK_INT,
                               gk_term_make(tr, GK_NULL, "range(0, size(@) - 1)", list));
    level->element = gk_term_let(tr, name, gk_term_make(tr, GK_NULL, "@[@]", list, level->each));
    if (level->any_key)
        level->path_id = gk_term_make(tr, GK_STRING, "@ + ':' + @", level->path_id, level->any_key);
    level->path_id =
        gk_term_make(tr, GK_STRING, "@ + ':' + toString(@)", level->path_id, level->each);
}

static void descend(gk_graflo_pipeline *pipeline, gk_graflo_level *parent, const gk_yaml *step) {
    gk_translator *tr = pipeline->tr;
    gk_manifest_enter(tr, step, "a descend step",
                      (const char *[]){"key", "any_key", "pipeline", "apply", NULL});
    const gk_yaml *steps = gk_manifest_get_either(step, "pipeline", "apply");
    gk_graflo_level *level = gk_manifest_alloc(pipeline->manifest, sizeof *level);
    *level = (gk_graflo_level){parent, parent->depth + 1, gk_manifest_text(tr, step, "key"),
                               .path_id = parent->path_id};
    const gk_term *whole = parent->element ? parent->element : gk_term_make(tr, GK_NULL, "row()");
    if (level->key) {
        iterate(pipeline, level, gk_graflo_read_field(pipeline, parent, level->key));
    } else if (gk_decode_flag(&tr->dec, step, "any_key", false)) {
        if (!pipeline->json)
            gk_translator_fail(tr, "any_key needs JSON, but the files of %s are not",
                               pipeline->name);
        if (pipeline->table && !parent->element)
            gk_translator_fail(tr,
                               "any_key is not supported for the columns of a table, which %s "
                               "reads; descend into each by its key",
                               pipeline->name);
        whole = gk_term_let(tr, "document", whole);
        level->any_key = gk_term_each(
            tr, "any_key", GK_STRING,
            gk_term_make(tr, GK_NULL, "CASE typeOf(@) WHEN 'map' THEN keys(@) END", whole, whole));
        iterate(pipeline, level, gk_term_make(tr, GK_NULL, "member(@, @)", whole, level->any_key));
    } else {
        /* Without a key, the step only groups its steps. */
        walk_level(pipeline, parent, steps);
        return;
    }
    gk_ptrs_add(tr, &pipeline->levels, level);
    walk_level(pipeline, level, steps);
}

static bool is_renamed_to(const gk_graflo_level *level, const char *name) {
    for (size_t i = 0; i < level->outputs.count; i++) {
        const gk_transform_output *output = level->outputs.items[i];
        if (output->renames && gk_graflo_fields_find(&output->fields, name)) return true;
    }
    return false;
}

/* Gives a level without a vertex step one for each type whose identity its renames supply. */
static void imply_vertices(gk_graflo_pipeline *pipeline, gk_graflo_level *level) {
    for (size_t i = 0; i < pipeline->manifest->vertex_types.count; i++) {
        const gk_schema_vertex *type = pipeline->manifest->vertex_types.items[i];
        bool covered = true;
        for (size_t j = 0; j < type->identity->count; j++)
            covered &= is_renamed_to(level, gk_yaml_text_at(type->identity, j));
        if (!covered) continue;
        gk_yaml *step = gk_yaml_new_map(pipeline->tr);
        gk_yaml_set_text(pipeline->tr, step, "vertex", type->name);
        gk_graflo_vertex_step(pipeline, level, step);
    }
}

static void defer_edge_step(gk_graflo_pipeline *pipeline, gk_graflo_level *level,
                            const gk_yaml *step) {
    gk_ptrs_add(pipeline->tr, &pipeline->edge_steps, level);
    gk_ptrs_add(pipeline->tr, &pipeline->edge_steps, step);
}

static void walk_level(gk_graflo_pipeline *pipeline, gk_graflo_level *level, const gk_yaml *steps) {
    static void (*const handlers[STEP_KINDS])(gk_graflo_pipeline *, gk_graflo_level *,
                                              const gk_yaml *) = {
        descend, gk_graflo_transform_step, gk_graflo_router_step, gk_graflo_vertex_step,
        defer_edge_step};
    gk_translator *tr = pipeline->tr;
    gk_ptrs sorted[STEP_KINDS] = {0};
    for (size_t i = 0; i < gk_yaml_count(steps); i++) {
        step_kind kind = kind_of(tr, gk_yaml_item(steps, i));
        gk_yaml *flat = gk_yaml_new_map(tr);
        if (level->outputs.count + sorted[kind].count == MAX_STEPS)
            gk_translator_fail(tr, "a pipeline may have 200 steps of each kind");
        flatten(tr, gk_yaml_item(steps, i), flat);
        gk_ptrs_add(tr, &sorted[kind], flat);
    }
    for (step_kind kind = 0; kind < STEP_KINDS; kind++)
        for (size_t i = 0; i < sorted[kind].count; i++)
            handlers[kind](pipeline, level, sorted[kind].items[i]);
    if (sorted[VERTEX].count + sorted[ROUTER].count == 0 && sorted[TRANSFORM].count)
        imply_vertices(pipeline, level);
}

void gk_graflo_walk(gk_graflo_pipeline *pipeline) {
    gk_translator *tr = pipeline->tr;
    const gk_yaml *types = gk_manifest_map(tr, pipeline->resource, "types");
    gk_graflo_level *root = gk_manifest_alloc(pipeline->manifest, sizeof *root);
    root->path_id = gk_term_make(tr, GK_STRING, "rowPlace()");
    gk_ptrs_add(tr, &pipeline->levels, root);
    for (size_t i = 0; types && i < types->count; i++) {
        const char *name = gk_yaml_key(types, i)->text;
        const char *type = gk_manifest_require(tr, types, "types", name);
        gk_graflo_fields_set(
            tr, &pipeline->casts, name,
            gk_graflo_cast(pipeline, type, gk_graflo_read_field(pipeline, root, name)));
    }
    walk_level(pipeline, root, gk_manifest_get_either(pipeline->resource, "pipeline", "apply"));
    for (size_t i = 0; i < pipeline->edge_steps.count; i += 2)
        gk_graflo_edge_step(pipeline, pipeline->edge_steps.items[i],
                            pipeline->edge_steps.items[i + 1]);
    if (gk_decode_flag(&tr->dec, pipeline->resource, "infer_edges", true))
        gk_graflo_infer_edges(pipeline);
}
