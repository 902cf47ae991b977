/* An edge's properties, and how its ends are found. */
#include "dialect/graflo/graflo.h"

const gk_term *gk_graflo_nearest(gk_graflo_pipeline *walk, const gk_sighting *const ends[2],
                                 const char *name, bool is_path) {
    const gk_term *value = NULL;
    for (size_t i = 0; i < 2; i++) {
        const gk_sighting *end = ends[i];
        for (const gk_level *level = end->copied_from ? end->copied_from : end->level;
             level && !(i && !end->copied_from && gk_level_within(ends[0]->level, level));
             level = level->parent) {
            const gk_term *own =
                (is_path ? gk_graflo_path : gk_graflo_view)(walk, level, name, level->last_step);
            if (end->copied_from) own = gk_term_replace(walk->tree, own, end->replacements);
            value = gk_term_coalesce(walk->tree, value, own);
        }
    }
    return value;
}

/* The target vertex's, else the source vertex's, else the nearest field's. */
static const gk_term *find_value(gk_graflo_pipeline *walk, const gk_tie *link, const char *name) {
    const gk_term *own = gk_term_coalesce(walk->tree, gk_fields_get(&link->ends[1]->fields, name),
                                          gk_fields_get(&link->ends[0]->fields, name));
    return gk_term_coalesce(walk->tree, own, gk_graflo_nearest(walk, link->ends, name, false));
}

static const gk_sighting *find_weighed(gk_graflo_pipeline *walk, const gk_tie *link,
                                       const gk_vertex_type *type) {
    for (size_t i = 0; i < 2; i++)
        if (link->ends[i]->type == type) return link->ends[i];
    for (size_t i = 0; i < walk->sightings.count; i++) {
        const gk_sighting *vertex = walk->sightings.items[i];
        if (vertex->type == type && (gk_level_within(link->ends[0]->level, vertex->level) ||
                                     gk_level_within(link->ends[1]->level, vertex->level)))
            return vertex;
    }
    gk_tree_fail(walk->tree,
                 "vertex_weights needs a %s beside or above an end of the edge; move that step, or "
                 "in a mapping give the edge the column with properties",
                 type->name);
}

static void add_weights(gk_graflo_pipeline *walk, const gk_node *weight, gk_tie *link) {
    gk_tree *tree = walk->tree;
    gk_graflo_enter_with_defaults(
        tree, weight, "a vertex weight",
        (const char *[]){"name", "fields", "map", "keep_vertex_name", NULL},
        (const char *[]){"filter", NULL});
    const gk_vertex_type *type = gk_graflo_vertex_type(
        walk->manifest, gk_graflo_need(tree, weight, "a vertex weight", "name"));
    const gk_sighting *vertex = find_weighed(walk, link, type);
    const gk_node *map = gk_graflo_map(tree, weight, "map");
    const gk_node *fields = gk_node_get(weight, "fields");
    bool prefixed = gk_form_flag(&tree->form, weight, "keep_vertex_name", true);
    bool by_identity = !gk_graflo_either(weight, "fields", "map");
    if (by_identity) fields = type->identity;
    for (size_t i = 0; i < gk_form_count(fields); i++) {
        const char *name = gk_graflo_item(tree, fields, i);
        const char *full =
            gk_tree_format(tree, "%s%c%s", type->name, by_identity ? '.' : '@', name);
        gk_fields_set(tree, &link->fields, by_identity || prefixed ? full : name,
                      gk_term_only_if(tree, vertex->when, gk_fields_get(&vertex->fields, name)));
    }
    for (size_t i = 0; map && i < map->count; i++) {
        const char *name = gk_node_key(map, i)->text;
        gk_fields_set(tree, &link->fields, gk_graflo_need(tree, map, "map", name),
                      gk_term_only_if(tree, vertex->when, gk_fields_get(&vertex->fields, name)));
    }
}

/* NULL for the vertex's own identity. */
static const gk_node *find_secondary(gk_tree *tree, const gk_vertex_type *type,
                                     const gk_node *wanted) {
    const gk_node *all = type->secondaries;
    if (!wanted || gk_nodes_equal(wanted, gk_tree_text(tree, "identity"))) return NULL;
    for (size_t i = 0; i < all->count; i++) {
        const gk_node *fields = gk_node_value(all, i);
        bool same = wanted->kind == GK_NODE_LIST && wanted->count == fields->count;
        for (size_t j = 0; j < fields->count; j++)
            same &= gk_node_has(wanted, gk_node_item(fields, j));
        if (same || gk_same_text(wanted->text, gk_node_key(all, i)->text) ||
            (all->count == 1 && gk_same_text(wanted->text, "secondary")))
            return fields;
    }
    if (gk_nodes_equal(wanted, type->identity)) return NULL;
    gk_tree_locate(tree, NULL, wanted->line, 0);
    gk_tree_fail(tree,
                 "this names no one secondary identity of %s; give the name or the fields of one",
                 type->name);
}

static const char *on_ambiguous(gk_graflo_pipeline *walk, const gk_node *step) {
    static const char *const choices[] = {"all", "first", "skip", "error", NULL};
    const gk_node *node = gk_node_get(step, "on_ambiguous");
    if (!node) node = gk_node_get(walk->manifest->model, "endpoints_on_ambiguous");
    return choices[gk_form_choice(&walk->tree->form, node, "on_ambiguous", choices)];
}

static void describe(gk_graflo_pipeline *walk, const gk_node *step, const gk_schema_edge *edge,
                     gk_tie *link) {
    gk_tree *tree = walk->tree;
    const gk_node *weights = gk_node_get(step, "vertex_weights");
    gk_node *names = gk_graflo_properties(tree, step, NULL);
    for (size_t i = 0; i < edge->properties->count; i++)
        gk_tree_add_once(tree, names, gk_node_item(edge->properties, i));
    for (size_t i = 0; i < names->count; i++)
        gk_fields_set(tree, &link->fields, gk_node_item(names, i),
                      find_value(walk, link, gk_node_item(names, i)));
    for (size_t i = 0; i < gk_form_count(weights); i++)
        add_weights(walk, gk_form_item(weights, i), link);
    link->identity = edge->identity ? edge->identity : names;
    link->by[0] = find_secondary(tree, link->ends[0]->type, gk_node_get(step, "source_match"));
    link->by[1] = find_secondary(tree, link->ends[1]->type, gk_node_get(step, "target_match"));
    link->on_ambiguous = on_ambiguous(walk, step);
    if (edge->stored_as && gk_same_text(link->type, edge->relation)) link->type = edge->stored_as;
    if (link->type) return;
    link->type = gk_tree_format(tree, "%s_%s", edge->ends[0]->name, edge->ends[1]->name);
    if (!link->relation)
        gk_tree_note(tree, "an edge without a relation is named by its ends: %s", link->type);
}

void gk_graflo_add_link(gk_graflo_pipeline *walk, const gk_node *step, const gk_schema_edge *edge,
                        const gk_tie *model) {
    gk_tie *link = gk_graflo_new(walk->manifest, sizeof *link);
    *link = *model;
    link->at = step ? *step : *edge->node;
    link->undeclared = !edge;
    if (edge) describe(walk, step, edge, link);
    gk_tree_push(walk->tree, &walk->links, link);
}
