/* Gives variables their slots, and compiles the patterns that are literals. */
#include "expr/functions/registry.h"
#include "expr/regex.h"

/* The variables that enclosing loops have brought in, innermost first. */
typedef struct local {
    const gk_expr *owner;
    const struct local *outer;
} local;

typedef struct {
    gk_compiler *compiler;
    const gk_scope *scope;
    gk_error *error;
} resolver;

bool gk_expr_uses(const gk_expr *expr, const char *name) {
    if (!expr) return false;
    if (expr->kind == GK_EXPR_VARIABLE && !expr->count) return strcmp(expr->name, name) == 0;
    size_t count = expr->count;
    if (expr->kind == GK_EXPR_REDUCE &&
        (strcmp(expr->name, name) == 0 || strcmp(expr->arguments[1]->name, name) == 0))
        count = 2;
    else if (gk_expr_is_loop(expr) && strcmp(expr->name, name) == 0)
        count = 1;
    for (size_t i = 0; i < count; i++)
        if (gk_expr_uses(expr->arguments[i], name)) return true;
    return false;
}

void gk_compiler_release(gk_compiler *compiler) {
    for (size_t i = 0; i < GK_LENGTH(gk_regex *, &compiler->regexes); i++)
        gk_regex_free(GK_ITEMS(gk_regex *, &compiler->regexes)[i]);
    gk_buf_release(&compiler->regexes);
}

gk_status gk_compiler_regex(gk_compiler *compiler, gk_bytes pattern, bool whole,
                            const gk_regex **compiled, gk_error *error) {
    gk_regex *regex = NULL;
    if (!gk_buf_room(&compiler->regexes, sizeof(void *))) return gk_fail_memory(error, NULL);
    gk_status status = gk_regex_compile(pattern, whole, &regex, error);
    if (!status) gk_buf_add(&compiler->regexes, &regex, sizeof(void *));
    *compiled = regex;
    return status;
}

static gk_status resolve_variable(const resolver *r, gk_expr *variable, const local *locals) {
    for (; locals; locals = locals->outer) {
        if (strcmp(locals->owner->name, variable->name) != 0) continue;
        variable->slot = locals->owner->slot;
        return GK_OK;
    }
    return r->scope->find(r->scope->context, variable, r->error);
}

gk_status gk_expr_prepare(gk_compiler *compiler, gk_expr *expr, bool reproducible,
                          gk_error *error) {
    const gk_function *function = expr->function;
    if (function && reproducible && function->flags & GK_NONDETERMINISTIC && expr->count == 0)
        return gk_fail(error, GK_INVALID,
                       "%s() depends on the clock or on chance, so two builds would differ; use a "
                       "column or a constant",
                       function->name);
    bool whole = expr->kind == GK_EXPR_MATCHES;
    const gk_expr *pattern =
        whole || (function && function->flags & GK_TAKES_PATTERN) ? expr->arguments[1] : NULL;
    if (!pattern || pattern->kind != GK_EXPR_LITERAL || pattern->value.type != GK_STRING)
        return GK_OK;
    return gk_compiler_regex(compiler, gk_value_text(&pattern->value), whole, &expr->regex, error);
}

static gk_status resolve(const resolver *r, gk_expr *expr, const local *locals);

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
