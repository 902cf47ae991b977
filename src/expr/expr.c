#include "expr/expr.h"

#include "expr/parse/expression.h"

gk_status gk_expr_parse(gk_compiler *compiler, gk_bytes text, gk_expr **expr, gk_error *error) {
    gk_parser parser = {compiler, .error = error};
    gk_parser_start(&parser, text, 0);
    *expr = gk_parse_expression(&parser);
    if (parser.token != parser.end) gk_parser_expected(&parser, "an operator or the end");
    if (parser.status) *expr = NULL;
    gk_parser_release(&parser);
    return parser.status;
}

/* A variable that an enclosing loop has declared. The chain starts with the innermost. */
typedef struct local {
    const gk_expr *owner;
    const struct local *outer;
} local;

typedef struct {
    gk_compiler *compiler;
    const gk_scope *scope;
    gk_error *error;
} resolver;

static gk_status resolve_variable(const resolver *r, gk_expr *variable, const local *locals) {
    for (; locals; locals = locals->outer) {
        if (strcmp(locals->owner->name, variable->name) != 0) continue;
        variable->slot = locals->owner->slot;
        return GK_OK;
    }
    return r->scope->find(r->scope->context, variable, r->error);
}

static gk_status resolve(const resolver *r, gk_expr *expr, const local *locals);

/* Resolves a loop. Its list, and the first value of a reduce(), cannot see the loop's own
 * variables. */
static gk_status resolve_loop(const resolver *r, gk_expr *loop, const local *locals) {
    gk_expr *second = loop->arguments[1];
    local item = {loop, locals};
    local accumulator = {second, &item};
    bool reduces = loop->kind == GK_EXPR_REDUCE;
    loop->slot = (*r->scope->slot_count)++;
    if (reduces) second->slot = (*r->scope->slot_count)++;
    gk_status status = resolve(r, loop->arguments[0], locals);
    if (!status)
        status = reduces ? resolve(r, second->arguments[0], locals) : resolve(r, second, &item);
    if (!status) status = resolve(r, gk_loop_condition(loop), &accumulator);
    return status ? status : resolve(r, loop->arguments[2], reduces ? &accumulator : &item);
}

static gk_status resolve(const resolver *r, gk_expr *expr, const local *locals) {
    if (!expr) return GK_OK;
    if (gk_expr_is_loop(expr)) return resolve_loop(r, expr, locals);
    r->compiler->offset = expr->offset;
    gk_status status = expr->kind == GK_EXPR_VARIABLE
                           ? resolve_variable(r, expr, locals)
                           : gk_expr_prepare(r->compiler, expr, r->scope->reproducible, r->error);
    for (size_t i = 0; !status && i < expr->count; i++)
        status = resolve(r, expr->arguments[i], locals);
    return status;
}

gk_status gk_expr_resolve(gk_compiler *compiler, gk_expr *expr, const gk_scope *scope,
                          gk_error *error) {
    return resolve(&(resolver){compiler, scope, error}, expr, NULL);
}
