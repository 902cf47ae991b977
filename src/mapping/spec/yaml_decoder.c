#include "mapping/spec/yaml_decoder.h"

#include <stdarg.h>

#include "base/text.h"
#include "builder/declaration.h"

void gk_decoder_fail(gk_decoder *dec, const gk_yaml *node, const char *format, ...) {
    if (dec->status) return;
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(dec->error, GK_INVALID, format, arguments);
    va_end(arguments);
    gk_yaml_locate_error(dec->error, dec->path, node->at);
    dec->status = GK_INVALID;
}

void gk_decoder_check_memory(gk_decoder *dec) {
    if (dec->arena->failed && !dec->status) dec->status = gk_fail_memory(dec->error, NULL);
}

const char *gk_decoder_where(gk_decoder *dec, const gk_yaml *node) {
    const char *path = node->at.path ? node->at.path : dec->path;
    const char *where =
        node->at.line ? gk_arena_format(dec->arena, "%s:%zu", path, node->at.line) : path;
    gk_decoder_check_memory(dec);
    return where ? where : "";
}

void *gk_decoder_alloc(gk_decoder *dec, size_t count, size_t size) {
    void *array = gk_arena_alloc(dec->arena, count, size);
    gk_decoder_check_memory(dec);
    return dec->status ? NULL : array;
}

/* Returns the index of a text among the choices, or that of the NULL which ends them. */
static size_t index_of(const char *const *choices, const char *text) {
    size_t i = 0;
    while (choices[i] && strcmp(choices[i], text) != 0)
        i++;
    return i;
}

bool gk_is_one_of(const char *text, const char *const *choices) {
    return choices[index_of(choices, text)] != NULL;
}

static void fail_unknown(gk_decoder *dec, const gk_yaml *node, const char *kind, const char *what,
                         const char *const *choices) {
    gk_nearest nearest = {.wanted = node->text};
    gk_buf all = {0};
    for (size_t i = 0; choices[i]; i++) {
        gk_nearest_offer(&nearest, choices[i]);
        gk_buf_format(&all, "%s%s", i ? ", " : "", choices[i]);
    }
    gk_decoder_fail(dec, node, "%s is not a %s of %s; the nearest is \"%s\" (of %s)",
                    gk_quote_name(node->text).text, kind, what, nearest.best, gk_buf_text(&all));
    gk_buf_release(&all);
}

bool gk_decode_map(gk_decoder *dec, const gk_yaml *node, const char *what,
                   const char *const *known) {
    if (!node) return false;
    if (node->kind != GK_YAML_MAP)
        gk_decoder_fail(dec, node, "%s must be a map, as in {name: value}", what);
    for (size_t i = 0; known && !dec->status && i < node->count; i++)
        if (!gk_is_one_of(gk_yaml_key(node, i)->text, known))
            fail_unknown(dec, gk_yaml_key(node, i), "key", what, known);
    return !dec->status;
}

const gk_yaml *gk_decode_required(gk_decoder *dec, const gk_yaml *map, const char *what,
                                  const char *key) {
    const gk_yaml *value = gk_yaml_get(map, key);
    if (!value) gk_decoder_fail(dec, map, "%s needs \"%s\"", what, key);
    return value;
}

const char *gk_decode_text(gk_decoder *dec, const gk_yaml *node, const char *what) {
    if (!node || node->kind == GK_YAML_TEXT) return node ? node->text : NULL;
    gk_decoder_fail(dec, node, "%s must be text, not a %s", what,
                    node->kind == GK_YAML_MAP ? "map" : "list");
    return "";
}

const char *gk_decode_name(gk_decoder *dec, const gk_yaml *node, const char *what) {
    const char *name = gk_decode_text(dec, node, what);
    const char *fault = name ? gk_name_fault(gk_bytes_of(name)) : NULL;
    if (fault) gk_decoder_fail(dec, node, "%s %s", what, fault);
    return name;
}

gk_texts gk_decode_texts(gk_decoder *dec, const gk_yaml *node, const char *what) {
    const char **items = gk_decoder_alloc(dec, gk_yaml_count(node), sizeof *items);
    gk_texts texts = {items, items ? gk_yaml_count(node) : 0};
    for (size_t i = 0; i < texts.count; i++)
        items[i] = gk_decode_text(dec, gk_yaml_item(node, i), what);
    return texts;
}

gk_texts gk_decode_names(gk_decoder *dec, const gk_yaml *node, const char *what, size_t max) {
    gk_texts names = gk_decode_texts(dec, node, what);
    if (names.count > max) gk_decoder_fail(dec, node, "%s may have at most %zu names", what, max);
    for (size_t i = 0; !dec->status && i < names.count; i++) {
        gk_decode_name(dec, gk_yaml_item(node, i), what);
        for (size_t j = 0; j < i; j++)
            if (strcmp(names.items[i], names.items[j]) == 0)
                gk_decoder_fail(dec, gk_yaml_item(node, i), "%s has %s twice; keep one", what,
                                gk_quote_name(names.items[i]).text);
    }
    return names;
}

bool gk_decode_bool(gk_decoder *dec, const gk_yaml *node, const char *what) {
    gk_value value = gk_bool(false);
    const char *text = gk_decode_text(dec, node, what);
    if (text && gk_parse_scalar(GK_BOOL, gk_bytes_of(text), &(gk_parse_options){0}, &value))
        gk_decoder_fail(dec, node, "%s must be true or false", what);
    return value.as.boolean;
}

int64_t gk_decode_int(gk_decoder *dec, const gk_yaml *node, const char *what, int64_t fallback) {
    const char *text = gk_decode_text(dec, node, what);
    if (text && gk_parse_int(gk_bytes_of(text), &(gk_parse_options){0}, &fallback))
        gk_decoder_fail(dec, node, "%s must be a whole number", what);
    return fallback;
}

uint64_t gk_decode_count(gk_decoder *dec, const gk_yaml *node, const char *what) {
    int64_t count = 0;
    const char *text = gk_decode_text(dec, node, what);
    if (text && (gk_parse_int(gk_bytes_of(text), &(gk_parse_options){0}, &count) || count < 0))
        gk_decoder_fail(dec, node, "%s must be a whole number, 0 or more", what);
    return (uint64_t)count;
}

bool gk_decode_flag(gk_decoder *dec, const gk_yaml *map, const char *key, bool fallback) {
    const gk_yaml *node = gk_yaml_get(map, key);
    return node ? gk_decode_bool(dec, node, key) : fallback;
}

unsigned gk_decode_choice(gk_decoder *dec, const gk_yaml *node, const char *what,
                          const char *const *choices) {
    const char *text = gk_decode_text(dec, node, what);
    if (!text || dec->status) return 0;
    size_t found = index_of(choices, text);
    if (choices[found]) return (unsigned)found;
    fail_unknown(dec, node, "value", what, choices);
    return 0;
}
