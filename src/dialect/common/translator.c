#include "dialect/common/translator.h"

#include <stdio.h>

#include "mapping/spec/quote.h"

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

void gk_add_message(gk_buf *list, const char *text) {
    for (size_t i = 0; i < GK_LENGTH(char *, list); i++)
        if (strcmp(GK_ITEMS(char *, list)[i], text) == 0) return;
    gk_buf_add(list, &text, sizeof text);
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

const char *gk_translator_checked(gk_translator *tr, const char *text) {
    gk_translator_check(tr, GK_OK);
    return text;
}

const char *gk_translator_copy(gk_translator *tr, gk_bytes text) {
    return gk_translator_checked(tr, gk_arena_text(tr->dec.arena, text));
}

const char *gk_translator_take_scratch(gk_translator *tr) {
    const char *text = gk_translator_copy(tr, gk_buf_bytes(&tr->scratch));
    tr->scratch.size = 0;
    return text;
}

/* The scratch buffer may be in use, so this has one of its own. */
static const char *quote(gk_translator *tr, void (*add)(gk_buf *, const char *), const char *text) {
    gk_buf quoted = {0};
    add(&quoted, text);
    const char *copy = gk_arena_text(tr->dec.arena, gk_buf_bytes(&quoted));
    tr->dec.arena->failed |= quoted.failed;
    gk_buf_release(&quoted);
    return gk_translator_checked(tr, copy);
}

const char *gk_quote_literal(gk_translator *tr, const char *text) {
    return quote(tr, gk_add_string_literal, text);
}

const char *gk_quote_identifier(gk_translator *tr, const char *name) {
    return quote(tr, gk_add_identifier, name);
}
