/* Making the nodes of a tree. */
#include "dialect/common/translator.h"

/* An array that has `count` items gets room for one more. Its capacity is a power of two. */
static void *grow(gk_tree *tree, const void *items, size_t count) {
    if (count & (count - 1)) return (void *)items;
    void *larger = gk_tree_alloc(tree, gk_max(2 * count, 1) * sizeof(void *));
    return count ? memcpy(larger, items, count * sizeof(void *)) : larger;
}

void gk_tree_push(gk_tree *tree, gk_vector *vector, const void *item) {
    vector->items = grow(tree, vector->items, vector->count);
    vector->items[vector->count++] = (void *)item;
}

static gk_node *make(gk_tree *tree, gk_node_kind kind, const char *text) {
    gk_node *node = gk_tree_alloc(tree, sizeof *node);
    *node = (gk_node){kind, text, .line = tree->at.line, .path = tree->at.path};
    return node;
}

gk_node *gk_tree_text(gk_tree *tree, const char *text) {
    return make(tree, GK_NODE_TEXT, text);
}

gk_node *gk_tree_list(gk_tree *tree) {
    return make(tree, GK_NODE_LIST, NULL);
}

gk_node *gk_tree_map(gk_tree *tree) {
    return make(tree, GK_NODE_MAP, NULL);
}

static void place(gk_tree *tree, gk_node *node, size_t at, const gk_node *item) {
    const gk_node **items = grow(tree, node->items, at);
    items[at] = item;
    node->items = items;
}

void gk_tree_add(gk_tree *tree, gk_node *list, const gk_node *item) {
    place(tree, list, list->count++, item);
}

void gk_tree_add_text(gk_tree *tree, gk_node *list, const char *text) {
    gk_tree_add(tree, list, gk_tree_text(tree, text));
}

void gk_tree_add_once(gk_tree *tree, gk_node *list, const char *text) {
    if (!gk_node_has(list, text)) gk_tree_add_text(tree, list, text);
}

void gk_tree_put(gk_tree *tree, gk_node *map, const char *key, const gk_node *value) {
    if (!value) return;
    for (size_t i = 0; i < map->count; i++) {
        if (strcmp(gk_node_key(map, i)->text, key) != 0) continue;
        ((const gk_node **)map->items)[2 * i + 1] = value;
        return;
    }
    place(tree, map, 2 * map->count, gk_tree_text(tree, key));
    place(tree, map, 2 * map->count++ + 1, value);
}

void gk_tree_set(gk_tree *tree, gk_node *map, const char *key, const char *text) {
    if (text) gk_tree_put(tree, map, key, gk_tree_text(tree, text));
}

static gk_node *part(gk_tree *tree, gk_node *map, const char *key, gk_node_kind kind) {
    gk_node *found = (gk_node *)gk_node_find(map, key);
    if (!found) gk_tree_put(tree, map, key, found = make(tree, kind, NULL));
    return found;
}

gk_node *gk_tree_list_in(gk_tree *tree, gk_node *map, const char *key) {
    return part(tree, map, key, GK_NODE_LIST);
}

gk_node *gk_tree_map_in(gk_tree *tree, gk_node *map, const char *key) {
    return part(tree, map, key, GK_NODE_MAP);
}

gk_node *gk_tree_entry(gk_tree *tree, gk_node *map, const char *key) {
    gk_node *entry = gk_tree_map(tree);
    gk_tree_add(tree, gk_tree_list_in(tree, map, key), entry);
    return entry;
}

gk_node *gk_tree_label(gk_tree *tree, const char *name) {
    return gk_tree_map_in(tree, gk_tree_map_in(tree, tree->root, "labels"), name);
}

gk_node *gk_tree_edge_type(gk_tree *tree, const char *name) {
    return gk_tree_map_in(tree, gk_tree_map_in(tree, tree->root, "edge_types"), name);
}

const gk_node *gk_tree_naming(gk_tree *tree, const char *column, const char *fixed) {
    if (!column) return gk_tree_text(tree, fixed);
    gk_node *map = gk_tree_map(tree);
    gk_tree_set(tree, map, "column", column);
    gk_tree_set(tree, map, "default", fixed);
    return map;
}

/* Those that are renamed share the map at the end of the list. */
void gk_tree_take(gk_tree *tree, gk_node *rule, const char *property, const char *column) {
    gk_node *list = gk_tree_list_in(tree, rule, "properties");
    gk_node *last = list->count ? (gk_node *)list->items[list->count - 1] : NULL;
    if (strcmp(property, column) == 0) {
        gk_tree_add_text(tree, list, column);
        return;
    }
    if (!last || last->kind != GK_NODE_MAP) last = gk_tree_entry(tree, rule, "properties");
    gk_tree_set(tree, last, property, column);
}

void gk_tree_index(gk_tree *tree, gk_node *space, const gk_node *properties) {
    const gk_node *known = gk_node_get(space, "index");
    for (size_t i = 0; i < gk_form_count(known); i++)
        if (gk_nodes_equal(known->items[i], properties)) return;
    gk_tree_add(tree, gk_tree_list_in(tree, space, "index"), properties);
}

bool gk_node_has(const gk_node *list, const char *text) {
    for (size_t i = 0; i < gk_form_count(list); i++)
        if (gk_same_text(gk_node_item(list, i), text)) return true;
    return false;
}

bool gk_nodes_equal(const gk_node *a, const gk_node *b) {
    if (gk_form_count(a) != gk_form_count(b)) return false;
    for (size_t i = 0; i < gk_form_count(a); i++)
        if (!gk_same_text(gk_node_item(a, i), gk_node_item(b, i))) return false;
    return true;
}
