/* Goes through a resource's pipeline, level by level, and keeps what each level's steps can see. */
#include <inttypes.h>

#include "dialect/graflo/graflo.h"

enum { MAX_STEPS = 200 };

/* In the order in which they run, whatever that in which they are written. */
typedef enum { DESCEND, TRANSFORM, ROUTER, VERTEX, EDGE, STEP_KINDS } step_kind;

static const gk_term *read_field(gk_graflo_pipeline *walk, const gk_graflo_level *level,
                                 const char *name) {
    gk_translator *tr = walk->tr;
    if (level->element)
        return gk_term_let(tr, name,
                           gk_term_make(tr, GK_NULL, "member(@, #)", level->element, name));
    if (gk_graflo_fields_find(&walk->typed, name)) return gk_graflo_fields_get(&walk->typed, name);
    gk_yaml_add_once(tr, walk->columns, name);
    return gk_term_column(tr, name, walk->json ? GK_NULL : GK_STRING);
}

/* A rename hides its old names until other steps have consumed all of the new ones. */
static bool hides(const gk_transform_output *record, const char *name, const void *step) {
    if (!gk_yaml_find(record->renames, name)) return false;
    for (size_t i = 0; i < record->fields.count; i++)
        if (gk_graflo_field_is_visible(record->fields.items[i], step)) return true;
    return false;
}

/* A transform whose input is missing does nothing, and so leaves what lies under its output. One
 * that fails hides it. */
const gk_term *gk_graflo_lookup(gk_graflo_pipeline *walk, const gk_graflo_level *level,
                                const char *name, const void *step) {
    gk_translator *tr = walk->tr;
    const gk_term *value = NULL;
    const gk_term *sound = NULL;
    for (size_t i = level->records.count; i-- > 0;) {
        const gk_transform_output *record = level->records.items[i];
        const gk_graflo_field *field = gk_graflo_fields_find(&record->fields, name);
        bool visible = gk_graflo_field_is_visible(field, step);
        if (visible) value = gk_term_coalesce(tr, value, gk_term_only_if(tr, sound, field->value));
        if ((visible && field->replaces) || hides(record, name, step)) return value;
        if (field && field->sound) sound = gk_term_and(tr, sound, field->sound);
    }
    return gk_term_coalesce(tr, value, gk_term_only_if(tr, sound, read_field(walk, level, name)));
}

const gk_term *gk_graflo_lookup_path(gk_graflo_pipeline *walk, const gk_graflo_level *level,
                                     const char *name, const void *step) {
    gk_translator *tr = walk->tr;
    const gk_term *own = gk_graflo_lookup(walk, level, name, step);
    const gk_term *value = NULL;
    if (!walk->json || !strchr(name, '.')) return own;
    for (const char *at = name, *end = name; *end; at = end + 1) {
        end = strchrnul(at, '.');
        const char *key =
            gk_translator_copy(tr, (gk_bytes){(const uint8_t *)at, (size_t)(end - at)});
        int64_t index;
        if (at == name)
            value = gk_graflo_lookup(walk, level, key, step);
        else if (gk_parse_int(gk_bytes_of(key), &(gk_parse_options){0}, &index))
            value = gk_term_make(tr, GK_NULL, "member(@, #)", value, key);
        else
            value = gk_term_make(
                tr, GK_NULL, "CASE typeOf(@) WHEN 'list' THEN @[~] ELSE member(@, #) END", value,
                value, gk_translator_format(tr, "%" PRId64, index), value, key);
        value = gk_term_let(tr, key, value);
    }
    return gk_term_coalesce(tr, own, value);
}

const gk_term *gk_graflo_map_value(gk_translator *tr, const char *field, const gk_term *value,
                                   const gk_yaml *map) {
    gk_ptrs cases = {0};
    if (value && value->type != GK_STRING)
        value = gk_term_make(tr, GK_STRING, "toStringOrNull(@)", value);
    for (size_t i = 0; map && i < map->count; i++) {
        const char *key = gk_yaml_key(map, i)->text;
        gk_ptrs_add(tr, &cases,
                    gk_term_make(tr, GK_NULL, "WHEN # THEN #", key,
                                 gk_manifest_require(tr, map, "the map", key)));
    }
    if (cases.count)
        value = gk_term_make(tr, GK_STRING, "CASE @ @ ELSE @ END", value,
                             gk_term_join(tr, &cases, " "), value);
    return gk_term_let(tr, field, value);
}

static step_kind kind_of(gk_translator *tr, const gk_yaml *step) {
    static const char *const names[] = {"descend", "transform", "vertex_router",
                                        "vertex",  "edge",      NULL};
    static const struct {
        const char *key;
        step_kind kind;
    } signs[] = {{"vertex", VERTEX},       {"edge", EDGE},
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
    for (size_t i = 0; i < GK_COUNT(signs); i++)
        if (gk_yaml_get(step, signs[i].key)) return signs[i].kind;
    gk_translator_fail(
        tr, "this is no step; give it vertex, edge, descend, transform or vertex_router");
}

/* Takes the keys of a wrapper such as `edge: {...}` into the step. */
static void flatten(gk_translator *tr, const gk_yaml *step, gk_yaml *flat) {
    static const char *const wrappers[] = {"vertex",  "edge",          "create_edge",
                                           "descend", "vertex_router", "transform"};
    for (size_t i = 0; i < step->count; i++) {
        const gk_yaml *key = gk_yaml_key(step, i);
        const gk_yaml *value = gk_yaml_value(step, i);
        bool wraps = false;
        for (size_t j = 0; j < GK_COUNT(wrappers); j++)
            wraps |= value->kind == GK_YAML_MAP && strcmp(key->text, wrappers[j]) == 0;
        gk_translator_locate(tr, NULL, key->at.line);
        if (wraps)
            flatten(tr, value, flat);
        else if (strcmp(key->text, "type") != 0 && strcmp(key->text, "description") != 0)
            gk_yaml_set(tr, flat, key->text, value);
    }
}

static void walk_level(gk_graflo_pipeline *walk, gk_graflo_level *level, const gk_yaml *steps);

/* A vertex that is minted for an element needs its position. */
static void go_through(gk_graflo_pipeline *walk, gk_graflo_level *level, const gk_term *list) {
    gk_translator *tr = walk->tr;
    const char *name = gk_translator_format(tr, "%s_item", level->key ? level->key : "any");
    if (!walk->manifest->mints) {
        level->each = level->element = gk_term_each(tr, name, GK_NULL, list);
        return;
    }
    list = gk_term_let(tr, "items", gk_term_make(tr, GK_NULL, "[] + coalesce(@, [])", list));
    level->each = gk_term_each(tr, "position", GK_INT,
                               gk_term_make(tr, GK_NULL, "range(0, size(@) - 1)", list));
    level->element = gk_term_let(tr, name, gk_term_make(tr, GK_NULL, "@[@]", list, level->each));
    if (level->any_key)
        level->place = gk_term_make(tr, GK_STRING, "@ + ':' + @", level->place, level->any_key);
    level->place = gk_term_make(tr, GK_STRING, "@ + ':' + toString(@)", level->place, level->each);
}

static void descend(gk_graflo_pipeline *walk, gk_graflo_level *parent, const gk_yaml *step) {
    gk_translator *tr = walk->tr;
    gk_manifest_enter(tr, step, "a descend step",
                      (const char *[]){"key", "any_key", "pipeline", "apply", NULL});
    const gk_yaml *steps = gk_manifest_get_either(step, "pipeline", "apply");
    gk_graflo_level *level = gk_manifest_alloc(walk->manifest, sizeof *level);
    *level = (gk_graflo_level){parent, parent->depth + 1, gk_manifest_text(tr, step, "key"),
                               .place = parent->place};
    const gk_term *whole = parent->element ? parent->element : gk_term_make(tr, GK_NULL, "row()");
    if (level->key) {
        go_through(walk, level, read_field(walk, parent, level->key));
    } else if (gk_decode_flag(&tr->dec, step, "any_key", false)) {
        if (!walk->json)
            gk_translator_fail(tr, "any_key needs JSON, but the files of %s are not", walk->name);
        whole = gk_term_let(tr, "document", whole);
        level->any_key = gk_term_each(
            tr, "any_key", GK_STRING,
            gk_term_make(tr, GK_NULL, "CASE typeOf(@) WHEN 'map' THEN keys(@) END", whole, whole));
        go_through(walk, level, gk_term_make(tr, GK_NULL, "member(@, @)", whole, level->any_key));
    } else {
        walk_level(walk, parent, steps); /* it only groups them */
        return;
    }
    gk_ptrs_add(tr, &walk->levels, level);
    walk_level(walk, level, steps);
}

static bool is_renamed_to(const gk_graflo_level *level, const char *name) {
    for (size_t i = 0; i < level->records.count; i++) {
        const gk_transform_output *record = level->records.items[i];
        if (record->renames && gk_graflo_fields_find(&record->fields, name)) return true;
    }
    return false;
}

/* A level without a vertex step has one for each type whose identity its renames give. */
static void imply_vertices(gk_graflo_pipeline *walk, gk_graflo_level *level) {
    for (size_t i = 0; i < walk->manifest->vertex_types.count; i++) {
        const gk_schema_vertex *type = walk->manifest->vertex_types.items[i];
        bool covered = true;
        for (size_t j = 0; j < type->identity->count; j++)
            covered &= is_renamed_to(level, gk_yaml_text_at(type->identity, j));
        if (!covered) continue;
        gk_yaml *step = gk_yaml_new_map(walk->tr);
        gk_yaml_set_text(walk->tr, step, "vertex", type->name);
        gk_graflo_vertex_step(walk, level, step);
    }
}

static void put_off(gk_graflo_pipeline *walk, gk_graflo_level *level, const gk_yaml *step) {
    gk_ptrs_add(walk->tr, &walk->edge_steps, level);
    gk_ptrs_add(walk->tr, &walk->edge_steps, step);
}

static void walk_level(gk_graflo_pipeline *walk, gk_graflo_level *level, const gk_yaml *steps) {
    static void (*const takers[STEP_KINDS])(gk_graflo_pipeline *, gk_graflo_level *,
                                            const gk_yaml *) = {
        descend, gk_graflo_transform_step, gk_graflo_router_step, gk_graflo_vertex_step, put_off};
    gk_translator *tr = walk->tr;
    gk_ptrs sorted[STEP_KINDS] = {0};
    for (size_t i = 0; i < gk_yaml_count(steps); i++) {
        step_kind kind = kind_of(tr, gk_yaml_item(steps, i));
        gk_yaml *flat = gk_yaml_new_map(tr);
        if (level->records.count + sorted[kind].count == MAX_STEPS)
            gk_translator_fail(tr, "a pipeline may have 200 steps of each kind");
        flatten(tr, gk_yaml_item(steps, i), flat);
        gk_ptrs_add(tr, &sorted[kind], flat);
    }
    for (step_kind kind = 0; kind < STEP_KINDS; kind++)
        for (size_t i = 0; i < sorted[kind].count; i++)
            takers[kind](walk, level, sorted[kind].items[i]);
    if (sorted[VERTEX].count + sorted[ROUTER].count == 0 && sorted[TRANSFORM].count)
        imply_vertices(walk, level);
}

void gk_graflo_walk(gk_graflo_pipeline *walk) {
    gk_translator *tr = walk->tr;
    const gk_yaml *types = gk_manifest_map(tr, walk->resource, "types");
    gk_graflo_level *root = gk_manifest_alloc(walk->manifest, sizeof *root);
    root->place = gk_term_make(tr, GK_STRING, "rowPlace()");
    gk_ptrs_add(tr, &walk->levels, root);
    for (size_t i = 0; types && i < types->count; i++) {
        const char *name = gk_yaml_key(types, i)->text;
        const char *type = gk_manifest_require(tr, types, "types", name);
        gk_graflo_fields_set(tr, &walk->typed, name,
                             gk_graflo_cast(walk, type, read_field(walk, root, name)));
    }
    walk_level(walk, root, gk_manifest_get_either(walk->resource, "pipeline", "apply"));
    for (size_t i = 0; i < walk->edge_steps.count; i += 2)
        gk_graflo_edge_step(walk, walk->edge_steps.items[i], walk->edge_steps.items[i + 1]);
    if (gk_decode_flag(&tr->dec, walk->resource, "infer_edges", true)) gk_graflo_infer_edges(walk);
}
