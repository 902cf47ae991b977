/* Goes through a resource's pipeline, level by level, and keeps what each level's steps can see. */
#include <inttypes.h>

#include "dialect/graflo/graflo.h"

enum { MOST_STEPS = 200 };

/* In the order in which they run, whatever that in which they are written. */
typedef enum { DESCEND, TRANSFORM, ROUTER, VERTEX, EDGE, STEP_KINDS } step_kind;

static const gk_term *read_field(gk_graflo_pipeline *walk, const gk_level *level,
                                 const char *name) {
    gk_tree *tree = walk->tree;
    if (level->element)
        return gk_term_let(tree, name,
                           gk_term_make(tree, GK_NULL, "member(@, #)", level->element, name));
    if (gk_fields_find(&walk->typed, name)) return gk_fields_get(&walk->typed, name);
    gk_tree_add_once(tree, walk->columns, name);
    return gk_term_column(tree, name, walk->json ? GK_NULL : GK_STRING);
}

/* A rename hides its old names until other steps have consumed all of the new ones. */
static bool hides(const gk_outcome *record, const char *name, const void *step) {
    if (!gk_node_find(record->renames, name)) return false;
    for (size_t i = 0; i < record->fields.count; i++)
        if (gk_field_is_left(record->fields.items[i], step)) return true;
    return false;
}

/* A transform whose input is missing does nothing, and so leaves what lies under its output. One
 * that fails hides it. */
const gk_term *gk_graflo_view(gk_graflo_pipeline *walk, const gk_level *level, const char *name,
                              const void *step) {
    gk_tree *tree = walk->tree;
    const gk_term *value = NULL;
    const gk_term *sound = NULL;
    for (size_t i = level->records.count; i-- > 0;) {
        const gk_outcome *record = level->records.items[i];
        const gk_named_term *field = gk_fields_find(&record->fields, name);
        bool visible = gk_field_is_left(field, step);
        if (visible)
            value = gk_term_coalesce(tree, value, gk_term_only_if(tree, sound, field->value));
        if ((visible && field->replaces) || hides(record, name, step)) return value;
        if (field && field->sound) sound = gk_term_and(tree, sound, field->sound);
    }
    return gk_term_coalesce(tree, value,
                            gk_term_only_if(tree, sound, read_field(walk, level, name)));
}

const gk_term *gk_graflo_path(gk_graflo_pipeline *walk, const gk_level *level, const char *name,
                              const void *step) {
    gk_tree *tree = walk->tree;
    const gk_term *own = gk_graflo_view(walk, level, name, step);
    const gk_term *value = NULL;
    if (!walk->json || !strchr(name, '.')) return own;
    for (const char *at = name, *end = name; *end; at = end + 1) {
        end = strchrnul(at, '.');
        const char *key = gk_tree_copy(tree, (gk_bytes){(const uint8_t *)at, (size_t)(end - at)});
        int64_t index;
        if (at == name)
            value = gk_graflo_view(walk, level, key, step);
        else if (gk_parse_int(gk_bytes_of(key), &(gk_parse_options){0}, &index))
            value = gk_term_make(tree, GK_NULL, "member(@, #)", value, key);
        else
            value = gk_term_make(tree, GK_NULL,
                                 "CASE typeOf(@) WHEN 'list' THEN @[~] ELSE member(@, #) END",
                                 value, value, gk_tree_format(tree, "%" PRId64, index), value, key);
        value = gk_term_let(tree, key, value);
    }
    return gk_term_coalesce(tree, own, value);
}

const gk_term *gk_graflo_mapped(gk_tree *tree, const char *field, const gk_term *value,
                                const gk_node *map) {
    gk_vector cases = {0};
    if (value && value->type != GK_STRING)
        value = gk_term_make(tree, GK_STRING, "toStringOrNull(@)", value);
    for (size_t i = 0; map && i < map->count; i++) {
        const char *key = gk_node_key(map, i)->text;
        gk_tree_push(tree, &cases,
                     gk_term_make(tree, GK_NULL, "WHEN # THEN #", key,
                                  gk_graflo_need(tree, map, "the map", key)));
    }
    if (cases.count)
        value = gk_term_make(tree, GK_STRING, "CASE @ @ ELSE @ END", value,
                             gk_term_join(tree, &cases, " "), value);
    return gk_term_let(tree, field, value);
}

static step_kind kind_of(gk_tree *tree, const gk_node *step) {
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
    gk_graflo_enter(tree, step, "a step", NULL);
    if (gk_node_get(step, "type"))
        return gk_form_choice(&tree->form, gk_node_get(step, "type"), "type", names);
    for (size_t i = 0; i < GK_COUNT(signs); i++)
        if (gk_node_get(step, signs[i].key)) return signs[i].kind;
    gk_tree_fail(tree,
                 "this is no step; give it vertex, edge, descend, transform or vertex_router");
}

/* Takes the keys of a wrapper such as `edge: {...}` into the step. */
static void flatten(gk_tree *tree, const gk_node *step, gk_node *flat) {
    static const char *const wrappers[] = {"vertex",  "edge",          "create_edge",
                                           "descend", "vertex_router", "transform"};
    for (size_t i = 0; i < step->count; i++) {
        const gk_node *key = gk_node_key(step, i);
        const gk_node *value = gk_node_value(step, i);
        bool wraps = false;
        for (size_t j = 0; j < GK_COUNT(wrappers); j++)
            wraps |= value->kind == GK_NODE_MAP && strcmp(key->text, wrappers[j]) == 0;
        gk_tree_locate(tree, NULL, key->line, 0);
        if (wraps)
            flatten(tree, value, flat);
        else if (strcmp(key->text, "type") != 0 && strcmp(key->text, "description") != 0)
            gk_tree_put(tree, flat, key->text, value);
    }
}

static void walk_level(gk_graflo_pipeline *walk, gk_level *level, const gk_node *steps);

/* A vertex that is minted for an element needs its position. */
static void go_through(gk_graflo_pipeline *walk, gk_level *level, const gk_term *list) {
    gk_tree *tree = walk->tree;
    const char *name = gk_tree_format(tree, "%s_item", level->key ? level->key : "any");
    if (!walk->manifest->mints) {
        level->each = level->element = gk_term_each(tree, name, GK_NULL, list);
        return;
    }
    list = gk_term_let(tree, "items", gk_term_make(tree, GK_NULL, "[] + coalesce(@, [])", list));
    level->each = gk_term_each(tree, "position", GK_INT,
                               gk_term_make(tree, GK_NULL, "range(0, size(@) - 1)", list));
    level->element =
        gk_term_let(tree, name, gk_term_make(tree, GK_NULL, "@[@]", list, level->each));
    if (level->any_key)
        level->place = gk_term_make(tree, GK_STRING, "@ + ':' + @", level->place, level->any_key);
    level->place =
        gk_term_make(tree, GK_STRING, "@ + ':' + toString(@)", level->place, level->each);
}

static void descend(gk_graflo_pipeline *walk, gk_level *parent, const gk_node *step) {
    gk_tree *tree = walk->tree;
    gk_graflo_enter(tree, step, "a descend step",
                    (const char *[]){"key", "any_key", "pipeline", "apply", NULL});
    const gk_node *steps = gk_graflo_either(step, "pipeline", "apply");
    gk_level *level = gk_graflo_new(walk->manifest, sizeof *level);
    *level = (gk_level){parent, parent->depth + 1, gk_graflo_text(tree, step, "key"),
                        .place = parent->place};
    const gk_term *whole = parent->element ? parent->element : gk_term_make(tree, GK_NULL, "row()");
    if (level->key) {
        go_through(walk, level, read_field(walk, parent, level->key));
    } else if (gk_form_flag(&tree->form, step, "any_key", false)) {
        if (!walk->json)
            gk_tree_fail(tree, "any_key needs JSON, but the files of %s are not", walk->name);
        whole = gk_term_let(tree, "document", whole);
        level->any_key =
            gk_term_each(tree, "any_key", GK_STRING,
                         gk_term_make(tree, GK_NULL, "CASE typeOf(@) WHEN 'map' THEN keys(@) END",
                                      whole, whole));
        go_through(walk, level, gk_term_make(tree, GK_NULL, "member(@, @)", whole, level->any_key));
    } else {
        walk_level(walk, parent, steps); /* it only groups them */
        return;
    }
    gk_tree_push(tree, &walk->levels, level);
    walk_level(walk, level, steps);
}

static bool is_renamed_to(const gk_level *level, const char *name) {
    for (size_t i = 0; i < level->records.count; i++) {
        const gk_outcome *record = level->records.items[i];
        if (record->renames && gk_fields_find(&record->fields, name)) return true;
    }
    return false;
}

/* A level without a vertex step has one for each type whose identity its renames give. */
static void imply_vertices(gk_graflo_pipeline *walk, gk_level *level) {
    for (size_t i = 0; i < walk->manifest->vertex_types.count; i++) {
        const gk_vertex_type *type = walk->manifest->vertex_types.items[i];
        bool covered = true;
        for (size_t j = 0; j < type->identity->count; j++)
            covered &= is_renamed_to(level, gk_node_item(type->identity, j));
        if (!covered) continue;
        gk_node *step = gk_tree_map(walk->tree);
        gk_tree_set(walk->tree, step, "vertex", type->name);
        gk_graflo_vertex(walk, level, step);
    }
}

static void put_off(gk_graflo_pipeline *walk, gk_level *level, const gk_node *step) {
    gk_tree_push(walk->tree, &walk->edge_steps, level);
    gk_tree_push(walk->tree, &walk->edge_steps, step);
}

static void walk_level(gk_graflo_pipeline *walk, gk_level *level, const gk_node *steps) {
    static void (*const takers[STEP_KINDS])(gk_graflo_pipeline *, gk_level *, const gk_node *) = {
        descend, gk_graflo_transform, gk_graflo_router, gk_graflo_vertex, put_off};
    gk_tree *tree = walk->tree;
    gk_vector sorted[STEP_KINDS] = {0};
    for (size_t i = 0; i < gk_form_count(steps); i++) {
        step_kind kind = kind_of(tree, gk_form_item(steps, i));
        gk_node *flat = gk_tree_map(tree);
        if (level->records.count + sorted[kind].count == MOST_STEPS)
            gk_tree_fail(tree, "a pipeline may have 200 steps of each kind");
        flatten(tree, gk_form_item(steps, i), flat);
        gk_tree_push(tree, &sorted[kind], flat);
    }
    for (step_kind kind = 0; kind < STEP_KINDS; kind++)
        for (size_t i = 0; i < sorted[kind].count; i++)
            takers[kind](walk, level, sorted[kind].items[i]);
    if (sorted[VERTEX].count + sorted[ROUTER].count == 0 && sorted[TRANSFORM].count)
        imply_vertices(walk, level);
}

void gk_graflo_walk(gk_graflo_pipeline *walk) {
    gk_tree *tree = walk->tree;
    const gk_node *types = gk_graflo_map(tree, walk->resource, "types");
    gk_level *root = gk_graflo_new(walk->manifest, sizeof *root);
    root->place = gk_term_make(tree, GK_STRING, "rowPlace()");
    gk_tree_push(tree, &walk->levels, root);
    for (size_t i = 0; types && i < types->count; i++) {
        const char *name = gk_node_key(types, i)->text;
        const char *type = gk_graflo_need(tree, types, "types", name);
        gk_fields_set(tree, &walk->typed, name,
                      gk_graflo_cast(walk, type, read_field(walk, root, name)));
    }
    walk_level(walk, root, gk_graflo_either(walk->resource, "pipeline", "apply"));
    for (size_t i = 0; i < walk->edge_steps.count; i += 2)
        gk_graflo_edge(walk, walk->edge_steps.items[i], walk->edge_steps.items[i + 1]);
    if (gk_form_flag(&tree->form, walk->resource, "infer_edges", true)) gk_graflo_infer(walk);
}
