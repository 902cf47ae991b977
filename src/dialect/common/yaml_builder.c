#include "dialect/common/yaml_builder.h"

/* Returns an array of `count` pointers with room for one more. The capacity is not stored: it is
 * the next power of two, so the array moves whenever `count` reaches one. */
static void *grow(gk_translator *tr, const void *items, size_t count) {
    if (count & (count - 1)) return (void *)items;
    void *larger = gk_translator_alloc(tr, gk_max(2 * count, 1) * sizeof(void *));
    return count ? memcpy(larger, items, count * sizeof(void *)) : larger;
}

void gk_ptrs_add(gk_translator *tr, gk_ptrs *ptrs, const void *item) {
    ptrs->items = grow(tr, ptrs->items, ptrs->count);
    ptrs->items[ptrs->count++] = (void *)item;
}

static gk_yaml *new_node(gk_translator *tr, gk_yaml_kind kind, const char *text) {
    gk_yaml *node = gk_translator_alloc(tr, sizeof *node);
    *node = (gk_yaml){kind, text, .at = {tr->at.path, tr->at.line, 0}};
    return node;
}

gk_yaml *gk_yaml_new_text(gk_translator *tr, const char *text) {
    return new_node(tr, GK_YAML_TEXT, text);
}

gk_yaml *gk_yaml_new_list(gk_translator *tr) {
    return new_node(tr, GK_YAML_LIST, NULL);
}

gk_yaml *gk_yaml_new_map(gk_translator *tr) {
    return new_node(tr, GK_YAML_MAP, NULL);
}

static void append_at(gk_translator *tr, gk_yaml *node, size_t at, const gk_yaml *item) {
    const gk_yaml **items = grow(tr, node->items, at);
    items[at] = item;
    node->items = items;
}

void gk_yaml_add(gk_translator *tr, gk_yaml *list, const gk_yaml *item) {
    append_at(tr, list, list->count++, item);
}

void gk_yaml_add_text(gk_translator *tr, gk_yaml *list, const char *text) {
    gk_yaml_add(tr, list, gk_yaml_new_text(tr, text));
}

void gk_yaml_add_once(gk_translator *tr, gk_yaml *list, const char *text) {
    if (!gk_yaml_has(list, text)) gk_yaml_add_text(tr, list, text);
}

bool gk_yaml_same_set(const gk_yaml *a, const gk_yaml *b) {
    for (size_t i = 0; i < gk_yaml_count(a); i++)
        if (!gk_yaml_has(b, gk_yaml_text_at(a, i))) return false;
    return gk_yaml_count(a) == gk_yaml_count(b);
}

void gk_yaml_set(gk_translator *tr, gk_yaml *map, const char *key, const gk_yaml *value) {
    if (!value) return;
    for (size_t i = 0; i < map->count; i++) {
        if (strcmp(gk_yaml_key(map, i)->text, key) != 0) continue;
        ((const gk_yaml **)map->items)[2 * i + 1] = value;
        return;
    }
    append_at(tr, map, 2 * map->count, gk_yaml_new_text(tr, key));
    append_at(tr, map, 2 * map->count++ + 1, value);
}

void gk_yaml_set_text(gk_translator *tr, gk_yaml *map, const char *key, const char *text) {
    if (text) gk_yaml_set(tr, map, key, gk_yaml_new_text(tr, text));
}

static gk_yaml *ensure(gk_translator *tr, gk_yaml *map, const char *key, gk_yaml_kind kind) {
    gk_yaml *found = (gk_yaml *)gk_yaml_find(map, key);
    if (!found) gk_yaml_set(tr, map, key, found = new_node(tr, kind, NULL));
    return found;
}

gk_yaml *gk_yaml_ensure_list(gk_translator *tr, gk_yaml *map, const char *key) {
    return ensure(tr, map, key, GK_YAML_LIST);
}

gk_yaml *gk_yaml_ensure_map(gk_translator *tr, gk_yaml *map, const char *key) {
    return ensure(tr, map, key, GK_YAML_MAP);
}

gk_yaml *gk_yaml_add_map(gk_translator *tr, gk_yaml *map, const char *key) {
    gk_yaml *entry = gk_yaml_new_map(tr);
    gk_yaml_add(tr, gk_yaml_ensure_list(tr, map, key), entry);
    return entry;
}

gk_yaml *gk_emit_label(gk_translator *tr, const char *name) {
    return gk_yaml_ensure_map(tr, gk_yaml_ensure_map(tr, tr->root, "labels"), name);
}

gk_yaml *gk_emit_edge_type(gk_translator *tr, const char *name) {
    return gk_yaml_ensure_map(tr, gk_yaml_ensure_map(tr, tr->root, "edge_types"), name);
}

const gk_yaml *gk_emit_name_spec(gk_translator *tr, const char *column, const char *fixed) {
    if (!column) return gk_yaml_new_text(tr, fixed);
    gk_yaml *map = gk_yaml_new_map(tr);
    gk_yaml_set_text(tr, map, "column", column);
    gk_yaml_set_text(tr, map, "default", fixed);
    return map;
}

/* Properties that are renamed one after another share the map at the end of the list. */
void gk_emit_property(gk_translator *tr, gk_yaml *rule, const char *property, const char *column) {
    gk_yaml *list = gk_yaml_ensure_list(tr, rule, "properties");
    gk_yaml *last = list->count ? (gk_yaml *)list->items[list->count - 1] : NULL;
    if (strcmp(property, column) == 0) {
        gk_yaml_add_text(tr, list, column);
        return;
    }
    if (!last || last->kind != GK_YAML_MAP) last = gk_yaml_add_map(tr, rule, "properties");
    gk_yaml_set_text(tr, last, property, column);
}

void gk_emit_index(gk_translator *tr, gk_yaml *space, const gk_yaml *properties) {
    const gk_yaml *known = gk_yaml_get(space, "index");
    for (size_t i = 0; i < gk_yaml_count(known); i++)
        if (gk_yaml_equal(known->items[i], properties)) return;
    gk_yaml_add(tr, gk_yaml_ensure_list(tr, space, "index"), properties);
}
