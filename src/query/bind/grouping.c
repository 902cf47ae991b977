/* WITH and RETURN: their names, and what belongs to a group and what to its rows. */
#include <stdlib.h>

#include "base/text.h"
#include "expr/eval/compare.h"
#include "query/bind/binder.h"

static int compare_bindings(const void *a, const void *b) {
    return strcmp(((const gk_symbol *)a)->name, ((const gk_symbol *)b)->name);
}

/* The variables come before the other items, in order of name. */
static bool expand_star(gk_binder *binder, gk_clause *clause) {
    const gk_symbol *end =
        clause->kind == GK_RETURN && binder->scope == binder->outer ? NULL : binder->outer;
    size_t count = 0;
    for (const gk_symbol *at = binder->scope; at != end; at = at->earlier)
        count++;
    gk_symbol *all = gk_query_alloc(binder->query, count, sizeof *all);
    gk_item *items = gk_query_alloc(binder->query, count, sizeof *items);
    if (!all || !items) return false;
    count = 0;
    for (const gk_symbol *at = binder->scope; at != end; at = at->earlier) {
        if (!gk_eval_tick(&binder->query->eval)) return false;
        if (!gk_is_unnamed(at->name) && gk_symbol_find(binder->scope, at->name) == at)
            all[count++] = *at;
    }
    qsort(all, count, sizeof *all, compare_bindings);
    while (count-- > 0) {
        items[count] =
            (gk_item){clause->items, gk_binder_reference(binder, &all[count], clause->offset),
                      all[count].name, .slot = GK_NO_SLOT};
        clause->items = &items[count];
    }
    return clause->items || clause->kind == GK_WITH
               ? !binder->query->failure.status
               : gk_query_fail(binder->query, clause->offset,
                               "RETURN * has no variables to return; name some in the pattern");
}

static bool has_aggregate(const gk_expr *expr) {
    for (size_t i = 0; expr && i < expr->count; i++)
        if (has_aggregate(expr->arguments[i])) return true;
    return expr && expr->kind == GK_EXPR_AGGREGATE;
}

/* A variable that is only passed on keeps its slot. */
static bool name_item(gk_binder *after, const gk_clause *clause, gk_item *item) {
    gk_query *query = after->query;
    const gk_expr *expr = item->expr;
    bool variable = expr->kind == GK_EXPR_VARIABLE;
    if (!item->name && !variable && clause->kind == GK_WITH)
        return gk_query_fail(query, expr->offset,
                             "what WITH passes on needs a name; add AS and one");
    if (!item->name)
        item->name = variable ? expr->name : gk_arena_text(&query->arena, expr->source);
    if (!item->name) return gk_eval_fail_memory(&query->eval);
    for (const gk_item *earlier = clause->items; earlier != item; earlier = earlier->next)
        if (strcmp(earlier->name, item->name) == 0)
            return gk_query_fail(query, expr->offset,
                                 "two columns have the name %s; give one another with AS",
                                 gk_quote_name(item->name).text);
    item->aggregates = has_aggregate(expr);
    if (variable) item->slot = expr->slot;
    return gk_binder_add_name(after, item->name, &item->slot, gk_static_type_of(query, expr));
}

/* Stricter than equality: 1 is not 1.0. */
static bool are_identical(const gk_value *a, const gk_value *b) {
    if (a->type != b->type) return false;
    if (a->type == GK_FLOAT) return gk_float_bits(a->as.real) == gk_float_bits(b->as.real);
    if (!gk_type_has_items(a->type)) return gk_order(a, b) == 0;
    for (size_t i = 0; a->as.list.count == b->as.list.count && i < gk_item_count(a); i++)
        if (!are_identical(&a->as.list.items[i], &b->as.list.items[i])) return false;
    return a->as.list.count == b->as.list.count;
}

static bool same_expression(const gk_query *query, const gk_expr *a, const gk_expr *b) {
    if (!a || !b) return a == b;
    if (a->kind != b->kind || a->count != b->count || a->function != b->function ||
        !are_identical(&a->value, &b->value))
        return false;
    if (a->kind == GK_EXPR_SUBQUERY && !gk_bytes_equal(a->source, b->source)) return false;
    if (a->kind == GK_EXPR_VARIABLE && !(gk_query_variable(query, a->slot)->is_local &&
                                         gk_query_variable(query, b->slot)->is_local))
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

static bool extract_aggregate(gk_binder *binder, gk_clause *clause, gk_expr *expr, bool may_add) {
    gk_query *query = binder->query;
    gk_item **end = &clause->aggregates;
    for (; *end; end = &(*end)->next)
        if (same_expression(query, (*end)->expr, expr))
            return replace_with_slot(expr, (*end)->slot);
    if (!may_add)
        return gk_query_fail(query, expr->offset,
                             "this aggregate is not among the columns, whose names come first "
                             "here; make it one, and order by its name");
    gk_item *item = *end = gk_query_alloc(query, 1, sizeof *item);
    gk_expr *moved = gk_query_alloc(query, 1, sizeof *moved);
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
    bool is_item;          /* a column, which may bring in aggregates of its own */
    bool only_simple_keys; /* beside an aggregate, as Cypher asks */
} rewriter;

/* Makes an expression over rows one over groups, by putting slots for keys and aggregates. */
static bool rewrite(const rewriter *r, gk_expr *expr) {
    gk_query *query = r->binder->query;
    if (!expr || expr->kind == GK_EXPR_LITERAL) return true;
    if (!gk_eval_tick(&query->eval)) return false;
    if (expr->kind == GK_EXPR_AGGREGATE)
        return extract_aggregate(r->binder, r->clause, expr, r->is_item);
    for (const gk_item *key = r->clause->items; key; key = key->next)
        if (!key->aggregates && (!r->only_simple_keys || is_simple(expr)) &&
            same_expression(query, key->expr, expr))
            return replace_with_slot(expr, key->slot);
    if (expr->kind == GK_EXPR_VARIABLE && expr->slot >= r->binder->first_slot &&
        expr->slot < r->clause->first_slot)
        return gk_query_fail(query, expr->offset,
                             "after DISTINCT or an aggregate, %s has no single value; make it a "
                             "column, or put it in an aggregate",
                             gk_quote_name(expr->name).text);
    for (size_t i = 0; i < expr->count; i++)
        if (!rewrite(r, expr->arguments[i])) return false;
    return true;
}

/* ORDER BY and WHERE see the new names before the old. */
static bool bind_order_or_where(gk_binder *both, gk_clause *clause, gk_expr *expr, bool is_test) {
    both->may_aggregate = clause->aggregates && !is_test;
    if (!(is_test ? gk_bind_test : gk_bind_expr)(both, expr)) return false;
    return !(clause->aggregates || clause->distinct) ||
           rewrite(&(rewriter){both, clause, false, has_aggregate(expr)}, expr);
}

static bool bind_skip_or_limit(const gk_binder *binder, gk_expr *count, const char *who) {
    gk_binder alone = {.query = binder->query};
    if (!count) return true;
    for (const gk_symbol *at = binder->scope; at; at = at->earlier) {
        if (!gk_eval_tick(&alone.query->eval)) return false;
        if (gk_expr_uses(count, at->name))
            return gk_query_fail(alone.query, count->offset,
                                 "%s cannot depend on a row; use a number or a parameter", who);
    }
    if (!gk_bind_expr(&alone, count) || !gk_check_type(alone.query, count, GK_INT, who))
        return false;
    return count->kind != GK_EXPR_LITERAL || count->name || count->value.as.integer >= 0 ||
           gk_query_fail(alone.query, count->offset, "%s cannot be negative", who);
}

bool gk_bind_projection(gk_binder *binder, gk_clause *clause) {
    gk_binder items = *binder;
    gk_binder both = *binder;
    bool bound = true;
    size_t random_calls = binder->query->random_calls;
    items.may_aggregate = true;
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = gk_bind_expr(&items, item->expr);
    clause->is_random = binder->query->random_calls != random_calls;
    bound = bound && (!clause->star || expand_star(binder, clause));
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = name_item(&both, clause, item);
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = !item->aggregates || rewrite(&(rewriter){binder, clause, true, true}, item->expr);
    for (gk_item *key = clause->order; bound && key; key = key->next)
        bound = bind_order_or_where(&both, clause, key->expr, false);
    bound = bound && bind_order_or_where(&both, clause, clause->where, true) &&
            bind_skip_or_limit(&both, clause->skip, "SKIP") &&
            bind_skip_or_limit(&both, clause->limit, "LIMIT");
    binder->scope = binder->outer;
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound =
            gk_binder_add_name(binder, item->name, &item->slot, (gk_static_type){.type = GK_NULL});
    return bound;
}
