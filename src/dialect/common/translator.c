#include "dialect/common/translator.h"

#include <stdio.h>

#include "base/text.h"
#include "value/scan.h"

void gk_translator_check(gk_translator *tr, gk_status status) {
    const gk_mapping *mapping = tr->mapping;
    if (!tr->dec.status) tr->dec.status = status;
    tr->dec.arena->failed |= tr->scratch.failed || mapping->notes.failed ||
                             mapping->warnings.failed || mapping->inputs.failed;
    gk_decoder_check_memory(&tr->dec);
    if (tr->dec.status) longjmp(tr->on_failure, 1);
}

void gk_translator_fail(gk_translator *tr, const char *format, ...) {
    char text[sizeof tr->dec.error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gk_decoder_fail(&tr->dec, &(gk_yaml){.at = tr->at}, "%s", text);
    longjmp(tr->on_failure, 1);
}

/* Formats a text in the arena. Returns NULL when out of memory. */
GK_PRINTF(2, 0)
static const char *format_text(gk_translator *tr, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = gk_arena_take(tr->dec.arena, size, 1);
    if (text) vsnprintf(text, size, format, arguments);
    return text;
}

static void add_message(gk_translator *tr, gk_buf *list, const char *text) {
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
    add_message(tr, &tr->mapping->notes, text);
}

void gk_translator_warn(gk_translator *tr, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(tr, format, arguments);
    va_end(arguments);
    add_message(tr, &tr->mapping->warnings, text);
}

void gk_translator_locate(gk_translator *tr, const char *path, size_t line) {
    tr->at = (gk_yaml_location){path, line, 0};
}

void gk_translator_protect(gk_translator *tr, const char *path) {
    const char *copy = gk_translator_copy(tr, gk_bytes_of(path));
    gk_buf_add(&tr->mapping->inputs, &copy, sizeof copy);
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

const char *gk_translator_take_scratch(gk_translator *tr) {
    const char *text = gk_translator_copy(tr, gk_buf_bytes(&tr->scratch));
    tr->scratch.size = 0;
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

/* Returns whether a name can stand in an expression without backticks. */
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
