#include "query/exec/pipeline.h"

#include <stdio.h>

enum { MAX_OPERATORS = 2000 };

void *gk_op_add(gk_query *query, gk_pipeline *pipeline, const gk_op_kind *kind) {
    if (query->operator_count++ == MAX_OPERATORS)
        gk_query_fail(query, query->compiler.offset,
                      "the query needs more than 2,000 steps, which is the limit; pass a list as a "
                      "parameter, and UNWIND it");
    gk_op *op = gk_query_alloc(query, 1, kind->size);
    if (!op) return NULL;
    *op = (gk_op){kind, pipeline->last, .older = query->operators, .rows = -1};
    *(pipeline->last ? &pipeline->last->after : &pipeline->first) = op;
    return pipeline->last = query->operators = op;
}

void *gk_op_nest(gk_query *query, gk_pipeline *pipeline, const gk_op_kind *kind,
                 gk_pipeline inner) {
    gk_pipeline *kept = gk_query_alloc(query, 1, sizeof *kept);
    gk_op *op = gk_op_add(query, pipeline, kind);
    if (!op || !kept) return NULL;
    *kept = inner;
    op->inner = kept;
    op->inner_count = 1;
    return op;
}

void *gk_op_wrap(gk_query *query, gk_pipeline *pipeline, const gk_op_kind *kind) {
    gk_pipeline inner = *pipeline;
    *pipeline = (gk_pipeline){0};
    gk_op *op = gk_op_nest(query, pipeline, kind, inner);
    if (op) op->wraps = true;
    return op;
}

void gk_pipeline_join(gk_pipeline *pipeline, gk_pipeline more) {
    if (!more.first) return;
    more.first->before = pipeline->last;
    *(pipeline->last ? &pipeline->last->after : &pipeline->first) = more.first;
    pipeline->last = more.last;
}

gk_pipeline gk_pipeline_cut(gk_pipeline *pipeline) {
    gk_pipeline rest = {pipeline->first->after, pipeline->last};
    if (!rest.first) return (gk_pipeline){0};
    rest.first->before = pipeline->first->after = NULL;
    pipeline->last = pipeline->first;
    return rest;
}

void gk_op_describe(gk_query *query, gk_pipeline *pipeline, const char *format, ...) {
    enum { LONGEST = 1000 };
    char text[LONGEST];
    gk_op *op = pipeline->last;
    if (!query->explains || !op || (op->detail && strlen(op->detail) > LONGEST)) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    op->detail = gk_arena_format(&query->arena, "%s%s", op->detail ? op->detail : "", text);
    if (!op->detail) gk_query_fail_memory(query);
}

gk_status gk_pull(gk_query *query, const gk_pipeline *pipeline, bool first) {
    gk_arena *arena = &query->eval.arena;
    gk_op *op = first ? pipeline->first : pipeline->last;
    while (op) {
        if (!gk_eval_tick(&query->eval)) return query->failure.status;
        if (!first && arena->at != op->mark.at) gk_arena_rewind(arena, &op->mark);
        gk_status status = op->kind->next(query, op, first);
        if (status > GK_DONE) return status;
        first = status == GK_OK;
        if (first) op->mark = *arena;
        op = first ? op->after : op->before;
    }
    return first ? GK_OK : GK_DONE;
}

void gk_operators_release(gk_query *query) {
    for (gk_op *op = query->operators; op; op = op->older)
        if (op->kind->release) op->kind->release(op);
    query->operators = NULL;
}
