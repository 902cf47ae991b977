/* Taking values out of a manifest, and keeping fields by name. */
#include "base/text.h"
#include "dialect/graflo/graflo.h"

enum { MOST_MADE = 20000 };

static void locate(gk_tree *tree, const gk_node *node) {
    if (node) gk_tree_locate(tree, NULL, node->line, 0);
}

static const char *text_of(gk_tree *tree, const gk_node *node, const char *what) {
    const char *text = gk_form_text(&tree->form, node, what);
    gk_tree_check(tree, GK_OK);
    locate(tree, node);
    return text;
}

const char *gk_graflo_text(gk_tree *tree, const gk_node *map, const char *key) {
    return text_of(tree, gk_node_get(map, key), key);
}

const char *gk_graflo_need(gk_tree *tree, const gk_node *map, const char *what, const char *key) {
    return text_of(tree, gk_form_require(&tree->form, map, what, key), key);
}

const char *gk_graflo_item(gk_tree *tree, const gk_node *list, size_t index) {
    return text_of(tree, gk_form_item(list, index), "a name");
}

const gk_node *gk_graflo_map(gk_tree *tree, const gk_node *map, const char *key) {
    const gk_node *node = gk_node_get(map, key);
    gk_form_map(&tree->form, node, key, NULL);
    gk_tree_check(tree, GK_OK);
    return node;
}

void gk_graflo_enter(gk_tree *tree, const gk_node *map, const char *what,
                     const char *const *known) {
    gk_form_map(&tree->form, map, what, known);
    gk_tree_check(tree, GK_OK);
    locate(tree, map);
}

/* The value that an unsupported key may have, or NULL if the key is not among those. */
static const char *default_of(const char *const *unsupported, const char *key) {
    for (size_t size = strlen(key); *unsupported; unsupported++)
        if (strcspn(*unsupported, "=") == size && strncmp(*unsupported, key, size) == 0)
            return (*unsupported)[size] ? *unsupported + size + 1 : "false";
    return NULL;
}

void gk_graflo_enter_with_defaults(gk_tree *tree, const gk_node *map, const char *what,
                                   const char *const *known, const char *const *unsupported) {
    gk_graflo_enter(tree, map, what, NULL);
    if (!map) return;
    gk_node *rest = gk_tree_map(tree);
    for (size_t i = 0; i < map->count; i++) {
        const gk_node *key = gk_node_key(map, i);
        const gk_node *value = gk_graflo_given(map, key->text);
        const char *usual = default_of(unsupported, key->text);
        tree->at = *key;
        if (!usual)
            gk_tree_put(tree, rest, key->text, gk_node_value(map, i));
        else if (value && !(value->text && gk_text_is_word(gk_bytes_of(value->text), usual)))
            gk_tree_fail(tree,
                         "%s is not supported in %s; remove it, run graphkiln convert, and say the "
                         "same in the mapping",
                         gk_quote_name(key->text).text, what);
    }
    gk_graflo_enter(tree, rest, what, known);
}

void *gk_graflo_new(gk_manifest *manifest, size_t size) {
    if (++manifest->made > MOST_MADE)
        gk_tree_fail(manifest->tree, "the manifest comes to more than 20,000 steps, vertices and "
                                     "edges, which is the limit; split it");
    return gk_tree_alloc(manifest->tree, size);
}

gk_named_term *gk_fields_find(const gk_vector *fields, const char *name) {
    for (size_t i = 0; i < fields->count; i++)
        if (strcmp(((gk_named_term *)fields->items[i])->name, name) == 0) return fields->items[i];
    return NULL;
}

const gk_term *gk_fields_get(const gk_vector *fields, const char *name) {
    const gk_named_term *field = gk_fields_find(fields, name);
    return field ? field->value : NULL;
}

gk_named_term *gk_fields_set(gk_tree *tree, gk_vector *fields, const char *name,
                             const gk_term *value) {
    gk_named_term *field = gk_fields_find(fields, name);
    if (!field) gk_tree_push(tree, fields, field = gk_tree_alloc(tree, sizeof *field));
    *field = (gk_named_term){name, .value = value};
    return field;
}
