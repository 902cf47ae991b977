#include "query/bind/grouping.h"

#include "base/text.h"
#include "expr/eval/compare.h"
#include "query/bind/type_check.h"

bool gk_has_aggregate(const gk_expr *expr) {
    for (size_t i = 0; expr && i < expr->count; i++)
        if (gk_has_aggregate(expr->arguments[i])) return true;
    return expr && expr->kind == GK_EXPR_AGGREGATE;
}

/* Returns whether two bound expressions are the same. The variables of loops are compared by name,
 * and others by slot. */
static bool same_expression(const gk_prepared *query, const gk_expr *a, const gk_expr *b) {
    if (!a || !b) return a == b;
    if (a->kind != b->kind || a->count != b->count || a->function != b->function ||
        !gk_are_identical(&a->value, &b->value))
        return false;
    if (a->kind == GK_EXPR_SUBQUERY && !gk_bytes_equal(a->source, b->source)) return false;
    if (a->kind == GK_EXPR_VARIABLE &&
        !(gk_variable_at(query, a->slot)->is_local && gk_variable_at(query, b->slot)->is_local))
        return a->slot == b->slot;
    if ((a->name || b->name) && (!a->name || !b->name || strcmp(a->name, b->name) != 0))
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!same_expression(query, a->arguments[i], b->arguments[i])) return false;
    return true;
}

static bool replace_with_slot(gk_expr *expr, size_t slot) {
    *expr = (gk_expr){GK_EXPR_VARIABLE, .offset = expr->offset, .name = "", .slot = slot,
                      .source = expr->source};
    return true;
}

/* Moves an aggregate to the clause's list, unless the same one is there already, and leaves a
 * reference to its slot. */
static bool extract_aggregate(gk_binder *binder, gk_clause *clause, gk_expr *expr, bool may_add) {
    gk_prepared *query = binder->query;
    gk_item **end = &clause->aggregates;
    for (; *end; end = &(*end)->next)
        if (same_expression(query, (*end)->expr, expr))
            return replace_with_slot(expr, (*end)->slot);
    if (!may_add)
        return gk_prepared_fail(query, expr->offset,
                                "this aggregate is not among the columns, whose names come first "
                                "here; make it one, and order by its name");
    gk_item *item = *end = gk_prepared_alloc(query, 1, sizeof *item);
    gk_expr *moved = gk_prepared_alloc(query, 1, sizeof *moved);
    if (!item || !moved) return false;
    *moved = *expr;
    item->expr = moved;
    return gk_binder_new_slot(binder, &item->slot, gk_static_type_of(query, expr)) &&
           replace_with_slot(expr, item->slot);
}

static bool is_simple(const gk_expr *expr) {
    return expr->kind == GK_EXPR_VARIABLE ||
           (expr->kind == GK_EXPR_PROPERTY && is_simple(expr->arguments[0]));
}

typedef struct {
    gk_binder *binder;
    gk_clause *clause;
    bool is_column;        /* only a column may add aggregates to the clause */
    bool only_simple_keys; /* beside an aggregate, Cypher allows only variables and properties */
} rewriter;

/* Replaces the aggregates and the grouping keys in an expression with references to their slots. */
static bool rewrite(const rewriter *r, gk_expr *expr) {
    gk_prepared *query = r->binder->query;
    if (!expr || expr->kind == GK_EXPR_LITERAL) return true;
    if (!gk_eval_tick(&query->eval)) return false;
    if (expr->kind == GK_EXPR_AGGREGATE)
        return extract_aggregate(r->binder, r->clause, expr, r->is_column);
    for (const gk_item *key = r->clause->items; key; key = key->next)
        if (!key->aggregates && (!r->only_simple_keys || is_simple(expr)) &&
            same_expression(query, key->expr, expr))
            return replace_with_slot(expr, key->slot);
    if (expr->kind == GK_EXPR_VARIABLE && expr->slot >= r->binder->first_slot &&
        expr->slot < r->clause->first_slot)
        return gk_prepared_fail(query, expr->offset,
                                "after DISTINCT or an aggregate, %s has no single value; make it a "
                                "column, or put it in an aggregate",
                                gk_quote_name(expr->name).text);
    for (size_t i = 0; i < expr->count; i++)
        if (!rewrite(r, expr->arguments[i])) return false;
    return true;
}

bool gk_rewrite_over_groups(gk_binder *binder, gk_clause *clause, gk_expr *expr, bool is_column) {
    return rewrite(&(rewriter){binder, clause, is_column, gk_has_aggregate(expr)}, expr);
}
