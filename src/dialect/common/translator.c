#include "dialect/common/translator.h"

#include <stdio.h>

#include "base/text.h"
#include "value/scan.h"

static void check_binds(gk_translator *tr) {
    const gk_yaml *sources = gk_yaml_get(tr->root, "sources");
    for (size_t i = 0; i < tr->options->bind_count; i++) {
        gk_nearest nearest = {.wanted = tr->options->binds[i].name};
        if (tr->bound[i]) continue;
        for (size_t j = 0; j < sources->count; j++)
            if (gk_yaml_get(sources->items[j], "name"))
                gk_nearest_offer(&nearest, gk_yaml_get(sources->items[j], "name")->text);
        gk_translator_fail(tr, "%s has no source named %s%s%s", tr->mapping->path,
                           gk_quote_name(nearest.wanted).text,
                           nearest.best ? "; the nearest is " : "",
                           nearest.best ? gk_quote_name(nearest.best).text : "");
    }
}

/* The first warning most likely says why. */
static void check_not_empty(gk_translator *tr) {
    const gk_buf *warnings = &tr->mapping->warnings;
    if (gk_yaml_get(tr->root, "sources")->count == 0)
        gk_translator_fail(tr, "%s loads nothing%s%s", tr->mapping->path,
                           warnings->size ? ": " : "",
                           warnings->size ? GK_ITEMS(char *, warnings)[0] : "");
}

static void run(gk_translator *tr, void (*dialect)(gk_translator *, const void *),
                const void *input) {
    if (setjmp(tr->escape)) return;
    tr->bound = gk_translator_alloc(tr, tr->options->bind_count);
    tr->root = gk_yaml_new_map(tr);
    gk_yaml_ensure_map(tr, tr->root, "types");
    gk_yaml_ensure_map(tr, tr->root, "labels");
    gk_yaml_ensure_map(tr, tr->root, "edge_types");
    gk_yaml_ensure_list(tr, tr->root, "sources");
    dialect(tr, input);
    gk_translator_check(tr, GK_OK);
    gk_translator_locate(tr, NULL, 0, 0);
    check_binds(tr);
    check_not_empty(tr);
}

gk_status gk_translate(gk_mapping *mapping, const gk_mapping_options *options,
                       void (*dialect)(gk_translator *tr, const void *input), const void *input,
                       gk_error *error) {
    gk_translator tr = {
        {mapping->path, &mapping->arena, GK_OK, error}, mapping, .options = options};
    run(&tr, dialect, input);
    gk_buf_release(&tr.text);
    mapping->folder = ""; /* a dialect's paths start from the current one */
    mapping->translation = tr.root;
    return tr.dec.status ? tr.dec.status : gk_mapping_plan(mapping, tr.root, error);
}

void gk_translator_check(gk_translator *tr, gk_status status) {
    const gk_mapping *mapping = tr->mapping;
    if (!tr->dec.status) tr->dec.status = status;
    tr->dec.arena->failed |= tr->text.failed || mapping->notes.failed || mapping->warnings.failed ||
                             mapping->inputs.failed;
    gk_decoder_check_memory(&tr->dec);
    if (tr->dec.status) longjmp(tr->escape, 1);
}

void gk_translator_fail(gk_translator *tr, const char *format, ...) {
    char text[sizeof tr->dec.error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gk_decoder_fail(&tr->dec, &(gk_yaml){.at = tr->at}, "%s", text);
    longjmp(tr->escape, 1);
}

static const char *format_text(gk_translator *tr, const char *format, va_list arguments)
    GK_PRINTF(2, 0);

/* NULL when out of memory. */
static const char *format_text(gk_translator *tr, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = gk_arena_take(tr->dec.arena, size, 1);
    if (text) vsnprintf(text, size, format, arguments);
    return text;
}

static void say(gk_translator *tr, gk_buf *list, const char *text) {
    gk_translator_check(tr, GK_OK);
    for (size_t i = 0; i < GK_LENGTH(char *, list); i++)
        if (gk_same_text(GK_ITEMS(char *, list)[i], text)) return;
    gk_buf_add(list, &text, sizeof text);
}

void gk_translator_note(gk_translator *tr, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(tr, format, arguments);
    va_end(arguments);
    say(tr, &tr->mapping->notes, text);
}

void gk_translator_warn(gk_translator *tr, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(tr, format, arguments);
    va_end(arguments);
    say(tr, &tr->mapping->warnings, text);
}

void gk_translator_locate(gk_translator *tr, const char *path, size_t line, size_t column) {
    tr->at = (gk_yaml_location){path, line, column};
}

void *gk_translator_alloc(gk_translator *tr, size_t size) {
    void *memory = gk_arena_alloc(tr->dec.arena, size, 1);
    gk_translator_check(tr, GK_OK);
    return memory;
}

const char *gk_translator_copy(gk_translator *tr, gk_bytes text) {
    const char *copy = gk_arena_text(tr->dec.arena, text);
    gk_translator_check(tr, GK_OK);
    return copy;
}

const char *gk_translator_format(gk_translator *tr, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(tr, format, arguments);
    va_end(arguments);
    gk_translator_check(tr, GK_OK);
    return text;
}

const char *gk_translator_take_text(gk_translator *tr) {
    const char *text = gk_translator_copy(tr, gk_buf_bytes(&tr->text));
    tr->text.size = 0;
    return text;
}

const char *gk_quote_literal(gk_translator *tr, const char *text) {
    char *literal = gk_translator_alloc(tr, 6 * strlen(text) + 3);
    char *out = stpcpy(literal, "'");
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        out += *at < ' ' ? sprintf(out, "\\u%04x", *at)
                         : sprintf(out, "%s%c", strchr("'\\", *at) ? "\\" : "", *at);
    *out = '\'';
    return literal;
}

static bool is_plain_name(const char *name) {
    static const char *const words[] = {"and",  "or",    "xor",     "not",  "is",       "in",
                                        "case", "when",  "then",    "else", "end",      "null",
                                        "true", "false", "starts",  "ends", "contains", "where",
                                        "nan",  "inf",   "infinity"};
    bool plain = *name && !gk_is_digit(*name);
    for (const char *at = name; *at; at++)
        plain &= gk_is_letter(*at) || gk_is_digit(*at) || *at == '_';
    for (size_t i = 0; i < GK_COUNT(words); i++)
        plain &= !gk_text_is_word(gk_bytes_of(name), words[i]);
    return plain;
}

const char *gk_quote_identifier(gk_translator *tr, const char *name) {
    if (is_plain_name(name)) return name;
    char *quoted = gk_translator_alloc(tr, 2 * strlen(name) + 3);
    char *out = stpcpy(quoted, "`");
    for (; *name; name++)
        out += sprintf(out, "%c%s", *name, *name == '`' ? "`" : "");
    *out = '`';
    return quoted;
}
