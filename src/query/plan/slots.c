#include "query/plan/slots.h"

bool gk_reads_slots(const gk_expr *expr, size_t first, size_t end) {
    if (!expr) return false;
    for (size_t i = 0; i < expr->count; i++)
        if (gk_reads_slots(expr->arguments[i], first, end)) return true;
    return expr->kind == GK_EXPR_VARIABLE && expr->slot >= first && expr->slot < end;
}

void gk_mark_slots(const gk_prepared *query, const gk_expr *expr, bool *marks) {
    if (!expr) return;
    for (size_t i = 0; i < expr->count; i++)
        gk_mark_slots(query, expr->arguments[i], marks);
    if (expr->kind == GK_EXPR_VARIABLE && !gk_variable_at(query, expr->slot)->is_local)
        marks[expr->slot] = true;
}
