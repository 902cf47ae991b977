#include "query/prepared.h"

#include "base/text.h"
#include "expr/eval/call.h"

bool gk_prepared_fail(gk_prepared *query, size_t offset, const char *format, ...) {
    if (query->failure.status) return false;
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(&query->failure, GK_INVALID, format, arguments);
    va_end(arguments);
    query->compiler.offset = offset;
    return false;
}

void *gk_prepared_alloc(gk_prepared *query, size_t count, size_t size) {
    if (query->failure.status) return NULL;
    void *block = gk_arena_alloc(&query->arena, count, size);
    if (!block) gk_eval_fail_memory(&query->eval);
    return block;
}

const gk_value *gk_parameter_value(const gk_query_options *options, const char *name) {
    for (size_t i = options->parameter_count; i-- > 0;)
        if (strcmp(options->parameters[i].name, name) == 0) return &options->parameters[i].value;
    return NULL;
}

uint32_t gk_prepared_cache(gk_prepared *query, char kind, gk_bytes name) {
    gk_buf *text = &query->eval.text;
    gk_buf_add_byte(text, (uint8_t)kind);
    gk_buf_add_bytes(text, name);
    uint32_t number =
        text->failed ? GK_NO_NAME : gk_string_set_add(&query->caches, gk_buf_bytes(text));
    text->size = 0;
    if (number == GK_NO_NAME) gk_eval_fail_memory(&query->eval);
    return number;
}

void gk_prepared_locate(const gk_prepared *query, size_t offset, gk_error *error) {
    enum { SHOWN = 24 };
    const gk_error_place *origin = query->has_origin ? &query->origin : NULL;
    gk_bytes text = query->text;
    size_t line = 1;
    size_t start = 0;
    for (size_t i = 0; i < offset; i++)
        if (text.data[i] == '\n') line++, start = i + 1;
    gk_bytes rest = gk_bytes_after(text, offset);
    const uint8_t *end = rest.size ? memchr(rest.data, '\n', rest.size) : NULL;
    if (end) rest.size = (size_t)(end - rest.data) - (end > rest.data && end[-1] == '\r');
    rest.size = gk_text_offset(rest, SHOWN);
    size_t column = gk_text_length((gk_bytes){text.data + start, offset - start}) + 1;
    if (origin) {
        if (rest.size) gk_error_prefix(error, "at %s: ", gk_quote(rest).text);
        gk_error_locate_column(error, origin->file, origin->line + line - 1,
                               column + (line == 1 ? origin->column - 1 : 0));
        return;
    }
    gk_error_set_place(error, NULL, line, column);
    gk_error_prefix(error, "line %zu, column %zu%s%s: ", line, column, rest.size ? ", at " : "",
                    rest.size ? gk_quote(rest).text : "");
}

bool gk_is_constant(const gk_expr *expr) {
    if (!expr) return true;
    if (expr->kind == GK_EXPR_VARIABLE || expr->kind == GK_EXPR_SUBQUERY ||
        (expr->function && expr->function->flags & GK_VOLATILE))
        return false;
    for (size_t i = 0; i < expr->count; i++)
        if (!gk_is_constant(expr->arguments[i])) return false;
    return true;
}
