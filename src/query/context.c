#include "query/context.h"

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
