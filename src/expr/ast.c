#include "expr/ast.h"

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
