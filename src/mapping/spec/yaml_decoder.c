#include "mapping/spec/yaml_decoder.h"

#include <stdarg.h>

#include "base/text.h"
#include "builder/declaration.h"

void gk_form_fail(gk_form *form, const gk_node *node, const char *format, ...) {
    if (form->status) return;
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(form->error, GK_INVALID, format, arguments);
    va_end(arguments);
    const char *path = node->path ? node->path : form->path;
    if (node->column)
        gk_error_prefix(form->error, "%s:%zu:%zu: ", path, node->line, node->column);
    else if (node->line)
        gk_error_prefix(form->error, "%s:%zu: ", path, node->line);
    form->status = GK_INVALID;
}

void gk_form_check_memory(gk_form *form) {
    if (form->arena->failed && !form->status) form->status = gk_fail_memory(form->error, NULL);
}

const char *gk_form_where(gk_form *form, const gk_node *node) {
    const char *path = node->path ? node->path : form->path;
    const char *where =
        node->line ? gk_arena_format(form->arena, "%s:%zu", path, node->line) : path;
    gk_form_check_memory(form);
    return where ? where : "";
}

void *gk_form_array(gk_form *form, size_t count, size_t size) {
    void *array = gk_arena_alloc(form->arena, count, size);
    gk_form_check_memory(form);
    return form->status ? NULL : array;
}

static size_t position(const char *const *choices, const char *text) {
    size_t i = 0;
    while (choices[i] && strcmp(choices[i], text) != 0)
        i++;
    return i;
}

static void fail_unknown(gk_form *form, const gk_node *node, const char *kind, const char *what,
                         const char *const *choices) {
    gk_nearest nearest = {.wanted = node->text};
    gk_buf all = {0};
    for (size_t i = 0; choices[i]; i++) {
        gk_nearest_offer(&nearest, choices[i]);
        gk_buf_format(&all, "%s%s", i ? ", " : "", choices[i]);
    }
    gk_form_fail(form, node, "%s is not a %s of %s; the nearest is \"%s\" (of %s)",
                 gk_quote_name(node->text).text, kind, what, nearest.best, gk_buf_text(&all));
    gk_buf_release(&all);
}

bool gk_form_map(gk_form *form, const gk_node *node, const char *what, const char *const *known) {
    if (!node) return false;
    if (node->kind != GK_NODE_MAP)
        gk_form_fail(form, node, "%s must be a map, as in {name: value}", what);
    for (size_t i = 0; known && !form->status && i < node->count; i++)
        if (!known[position(known, gk_node_key(node, i)->text)])
            fail_unknown(form, gk_node_key(node, i), "key", what, known);
    return !form->status;
}

const gk_node *gk_form_require(gk_form *form, const gk_node *map, const char *what,
                               const char *key) {
    const gk_node *value = gk_node_get(map, key);
    if (!value) gk_form_fail(form, map, "%s needs \"%s\"", what, key);
    return value;
}

size_t gk_form_count(const gk_node *node) {
    return !node ? 0 : node->kind == GK_NODE_LIST ? node->count : 1;
}

const gk_node *gk_form_item(const gk_node *node, size_t index) {
    return node->kind == GK_NODE_LIST ? node->items[index] : node;
}

const char *gk_form_text(gk_form *form, const gk_node *node, const char *what) {
    if (!node || node->kind == GK_NODE_TEXT) return node ? node->text : NULL;
    gk_form_fail(form, node, "%s must be text, not a %s", what,
                 node->kind == GK_NODE_MAP ? "map" : "list");
    return "";
}

const char *gk_form_name(gk_form *form, const gk_node *node, const char *what) {
    const char *name = gk_form_text(form, node, what);
    const char *fault = name ? gk_name_fault(gk_bytes_of(name)) : NULL;
    if (fault) gk_form_fail(form, node, "%s %s", what, fault);
    return name;
}

gk_texts gk_form_texts(gk_form *form, const gk_node *node, const char *what) {
    const char **items = gk_form_array(form, gk_form_count(node), sizeof *items);
    gk_texts texts = {items, items ? gk_form_count(node) : 0};
    for (size_t i = 0; i < texts.count; i++)
        items[i] = gk_form_text(form, gk_form_item(node, i), what);
    return texts;
}

gk_texts gk_form_names(gk_form *form, const gk_node *node, const char *what, size_t most) {
    gk_texts names = gk_form_texts(form, node, what);
    if (names.count > most) gk_form_fail(form, node, "%s may have at most %zu names", what, most);
    for (size_t i = 0; !form->status && i < names.count; i++) {
        gk_form_name(form, gk_form_item(node, i), what);
        for (size_t j = 0; j < i; j++)
            if (strcmp(names.items[i], names.items[j]) == 0)
                gk_form_fail(form, gk_form_item(node, i), "%s has %s twice; keep one", what,
                             gk_quote_name(names.items[i]).text);
    }
    return names;
}

bool gk_form_bool(gk_form *form, const gk_node *node, const char *what) {
    gk_value value = gk_bool(false);
    const char *text = gk_form_text(form, node, what);
    if (text && gk_parse_scalar(GK_BOOL, gk_bytes_of(text), &(gk_parse_options){0}, &value))
        gk_form_fail(form, node, "%s must be true or false", what);
    return value.as.boolean;
}

int64_t gk_form_int(gk_form *form, const gk_node *node, const char *what, int64_t usual) {
    const char *text = gk_form_text(form, node, what);
    if (text && gk_parse_int(gk_bytes_of(text), &(gk_parse_options){0}, &usual))
        gk_form_fail(form, node, "%s must be a whole number", what);
    return usual;
}

uint64_t gk_form_count_of(gk_form *form, const gk_node *node, const char *what) {
    int64_t count = 0;
    const char *text = gk_form_text(form, node, what);
    if (text && (gk_parse_int(gk_bytes_of(text), &(gk_parse_options){0}, &count) || count < 0))
        gk_form_fail(form, node, "%s must be a whole number, 0 or more", what);
    return (uint64_t)count;
}

bool gk_form_flag(gk_form *form, const gk_node *map, const char *key, bool usual) {
    const gk_node *node = gk_node_get(map, key);
    return node ? gk_form_bool(form, node, key) : usual;
}

unsigned gk_form_choice(gk_form *form, const gk_node *node, const char *what,
                        const char *const *choices) {
    const char *text = gk_form_text(form, node, what);
    if (!text || form->status) return 0;
    size_t found = position(choices, text);
    if (choices[found]) return (unsigned)found;
    fail_unknown(form, node, "value", what, choices);
    return 0;
}
