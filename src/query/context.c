#include "query/query.h"

#include "base/text.h"

bool gk_query_fail(gk_query *query, size_t offset, const char *format, ...) {
    if (query->failure.status) return false;
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(&query->failure, GK_INVALID, format, arguments);
    va_end(arguments);
    query->compiler.offset = offset;
    return false;
}

void *gk_query_alloc(gk_query *query, size_t count, size_t size) {
    if (query->failure.status) return NULL;
    void *block = gk_arena_alloc(&query->arena, count, size);
    if (!block) gk_query_fail_memory(query);
    return block;
}

static void add_place(gk_bytes text, size_t offset, gk_error *error) {
    enum { SHOWN = 24 };
    size_t line = 1;
    size_t start = 0;
    for (size_t i = 0; i < offset; i++)
        if (text.data[i] == '\n') line++, start = i + 1;
    gk_bytes rest = gk_bytes_after(text, offset);
    const uint8_t *end = rest.size ? memchr(rest.data, '\n', rest.size) : NULL;
    if (end) rest.size = (size_t)(end - rest.data) - (end > rest.data && end[-1] == '\r');
    rest.size = gk_text_offset(rest, SHOWN);
    gk_error_prefix(error, "line %zu, column %zu%s%s: ", line,
                    gk_text_length((gk_bytes){text.data + start, offset - start}) + 1,
                    rest.size ? ", at " : "", rest.size ? gk_quote(rest).text : "");
}

gk_status gk_query_set_outcome(gk_query *query, gk_status status) {
    gk_error *failure = &query->failure;
    const gk_expr *failed_expr = query->eval.failed_expr;
    bool is_of_text = status == GK_INVALID || status == GK_UNSUPPORTED || status == GK_READ_ONLY;
    if (status == GK_NO_MEMORY && query->budget.exceeded)
        gk_error_set(failure, status,
                     "the query needs more than its limit of %zu MiB; narrow it, or raise --memory",
                     query->options.memory / GK_MIB);
    else if (status == GK_NO_MEMORY && query->budget.parent)
        gk_error_set(failure, GK_BUSY, GK_POOL_IS_EMPTY);
    else if (status == GK_NO_MEMORY)
        gk_error_set_memory(failure, NULL);
    else if (is_of_text || (status == GK_BAD_DATA && failed_expr))
        add_place(query->text, failed_expr ? failed_expr->offset : query->compiler.offset, failure);
    return query->outcome = status > GK_DONE ? failure->status : status;
}

gk_status gk_query_abort(gk_query *query, gk_error *error) {
    gk_query_set_outcome(query, query->failure.status);
    *error = query->failure;
    return error->status;
}
