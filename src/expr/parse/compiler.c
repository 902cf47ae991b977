#include "expr/parse/compiler.h"

#include "expr/eval/call.h"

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
