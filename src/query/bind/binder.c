#include "query/bind/binder.h"

#include <stdlib.h>

#include "base/string_set.h"
#include "base/text.h"
#include "query/aggregate.h"
#include "query/bind/grouping.h"
#include "query/bind/notes.h"
#include "query/bind/type_check.h"

/* bind_expr and bind_test accept NULL. A test must give a bool, and only a test may be a bare
 * pattern. */
static bool bind_expr(gk_binder *binder, gk_expr *expr);
static bool bind_test(gk_binder *binder, gk_expr *expr);

static bool bind_subquery(gk_binder *binder, gk_subquery *subquery);

/* Expressions. */

static bool bind_variable(gk_binder *binder, gk_expr *variable) {
    const gk_symbol *found = gk_symbol_find(binder->scope, variable->name);
    if (found) {
        variable->slot = found->slot;
        gk_variable_at(binder->query, found->slot)->uses++;
        return true;
    }
    gk_nearest nearest = {.wanted = variable->name};
    for (found = binder->scope; found; found = found->earlier)
        if (!gk_is_unnamed(found->name)) gk_nearest_offer(&nearest, found->name);
    bool typo = nearest.best && strlen(variable->name) > 2 && gk_nearest_is_slip(&nearest);
    return gk_prepared_fail(binder->query, variable->offset, "there is no variable %s here; %s%s",
                            gk_quote_name(variable->name).text,
                            typo ? "the nearest is "
                                 : "text needs quotes, and WITH passes on only what it lists",
                            typo ? gk_quote_name(nearest.best).text : "");
}

static bool bind_parameter(gk_prepared *query, gk_expr *use) {
    for (use->slot = 0; use->slot < gk_parameter_count(query); use->slot++)
        if (!gk_eval_tick(&query->eval) ||
            strcmp(gk_parameter_at(query, use->slot)->first_use->name, use->name) == 0)
            return !query->failure.status;
    const gk_value *given = gk_parameter_value(&query->options, use->name);
    gk_expr *kept = gk_prepared_alloc(query, 1, sizeof *kept);
    if (!kept) return false;
    *kept = *use; /* The node itself may be rewritten. */
    gk_parameter parameter = {kept, given ? given->type : GK_NULL,
                              given && given->type == GK_LIST ? given->as.list.count : 0};
    gk_buf_add(&query->parameters, &parameter, sizeof parameter);
    return !query->parameters.failed || gk_eval_fail_memory(&query->eval);
}

/* Looks up the names in a label expression. `owner` is the static type of what it tests. */
static bool bind_labels(gk_binder *binder, gk_expr *test, gk_type owner) {
    if (!gk_eval_tick(&binder->query->eval)) return false;
    for (size_t i = 0; i < test->count; i++)
        if (!bind_labels(binder, test->arguments[i], owner)) return false;
    if (!test->name) return true;
    test->slot = gk_catalog_find(binder->query->graph.catalog, GK_LABELS, test->name);
    return gk_note_label(binder->query, test, owner);
}

/* Looks up the property that `access` reads of its first argument, and makes that its annotation.
 */
static bool bind_property_name(gk_prepared *query, gk_expr *access, const char *name) {
    const gk_expr *owner = access->arguments[0];
    gk_type type = gk_static_type_of(query, owner).type;
    gk_property_name *field = access->annotation = gk_prepared_alloc(query, 1, sizeof *field);
    if (!field) return false;
    *field = gk_graph_name(&query->graph, name);
    field->caches[0] = gk_prepared_cache(query, 'v', gk_bytes_of(name));
    field->caches[1] =
        field->of_edges == GK_NO_NAME ? 0 : gk_prepared_cache(query, 'e', gk_bytes_of(name));
    if (!gk_type_is_element(type)) return gk_note_strict_errors(query, field);
    const gk_expr *labels =
        owner->kind == GK_EXPR_VARIABLE ? gk_variable_at(query, owner->slot)->labels : NULL;
    return !query->failure.status && gk_note_property(query, access, type, labels);
}

/* A constant string in brackets names a property, as in n['name']. A property that has any other
 * subscript may be read many times for one row, so it is held. */
static bool bind_index(gk_prepared *query, gk_expr *index) {
    const gk_expr *key = index->arguments[1];
    if (index->arguments[0]->kind == GK_EXPR_PROPERTY && !gk_is_constant(key))
        index->arguments[0]->slot = ++query->held_count;
    if (key->kind != GK_EXPR_LITERAL || key->value.type != GK_STRING ||
        !gk_text_is_valid(gk_value_text(&key->value)))
        return true;
    const char *name = gk_arena_text(&query->arena, gk_value_text(&key->value));
    return name ? bind_property_name(query, index, name) : gk_eval_fail_memory(&query->eval);
}

static bool name_local(gk_binder *binder, gk_expr *owner, gk_type type) {
    owner->slot = GK_NO_SLOT;
    if (!gk_binder_add_name(binder, owner->name, &owner->slot, (gk_static_type){.type = type}))
        return false;
    gk_variable_at(binder->query, owner->slot)->is_local = true;
    return true;
}

static bool bind_loop(gk_binder *binder, gk_expr *loop) {
    gk_binder inner = *binder;
    gk_expr *second = loop->arguments[1];
    inner.may_aggregate = false;
    return bind_expr(binder, loop->arguments[0]) &&
           name_local(&inner, loop, gk_static_type_of(binder->query, loop->arguments[0]).item) &&
           (loop->kind == GK_EXPR_REDUCE
                ? bind_expr(binder, second->arguments[0]) && name_local(&inner, second, GK_NULL)
                : bind_test(&inner, second)) &&
           bind_expr(&inner, loop->arguments[2]) && bind_test(&inner, gk_loop_condition(loop));
}

static bool bind_aggregate(gk_binder *binder, gk_expr *aggregate) {
    gk_prepared *query = binder->query;
    gk_binder inner = *binder;
    size_t random_calls = query->random_calls;
    inner.may_aggregate = false;
    if (!binder->may_aggregate)
        return gk_prepared_fail(
            query, aggregate->offset,
            "%s cannot aggregate here; give it a name in a WITH before, and use that",
            aggregate->function->name);
    for (size_t i = 0; i < aggregate->count; i++)
        if (!bind_expr(&inner, aggregate->arguments[i])) return false;
    const gk_expr *first = aggregate->arguments[0];
    if (gk_aggregate_kind_of(aggregate) == GK_COUNT_OF && !gk_aggregate_is_distinct(aggregate) &&
        first->kind == GK_EXPR_VARIABLE)
        gk_variable_at(query, first->slot)->counts++;
    return random_calls == query->random_calls ||
           gk_prepared_fail(
               query, aggregate->offset,
               "an aggregate cannot take a random value; give that a name in a WITH before");
}

/* Turns a list or map of literals into one literal. Its value lies in the arena of the prepared
 * query's evaluator. */
static bool fold_constants(gk_prepared *query, gk_expr *expr) {
    gk_value value;
    for (size_t i = 0; i < expr->count; i++)
        if (expr->arguments[i]->kind != GK_EXPR_LITERAL) return true;
    if (!gk_evaluate(&query->eval, expr, &value)) return false;
    *expr =
        (gk_expr){GK_EXPR_LITERAL, .offset = expr->offset, .value = value, .source = expr->source};
    return true;
}

static bool bind_function_call(gk_prepared *query, const gk_expr *call) {
    query->random_calls += (call->function->flags & GK_VOLATILE) != 0;
    return !(call->function->flags & GK_FOR_MAPPINGS) ||
           gk_prepared_fail(query, call->offset, "%s is only for mappings", call->function->name);
}

/* Makes an IN a GK_EXPR_IN_SET if its list is a constant or comes from a variable of the row,
 * since it can then be told when the list is the same as for the last row. */
static bool bind_in(gk_prepared *query, gk_expr *in) {
    const gk_expr *root = gk_property_root(in->arguments[1]);
    if (gk_is_constant(root) ||
        (root->kind == GK_EXPR_VARIABLE && !gk_variable_at(query, root->slot)->is_local)) {
        in->kind = GK_EXPR_IN_SET;
        in->slot = query->in_set_count++;
    }
    return gk_note_types(query, in->arguments[0], gk_static_type_of(query, in->arguments[1]).item);
}

/* Returns whether an argument of this node is a condition. */
static bool takes_test(const gk_expr *expr, size_t argument) {
    if (expr->kind == GK_EXPR_CASE)
        return !expr->arguments[0] && argument % 2 && argument + 1 < expr->count;
    return expr->kind == GK_EXPR_NOT || (expr->kind >= GK_EXPR_OR && expr->kind <= GK_EXPR_AND);
}

static bool bind_arguments(gk_binder *binder, gk_expr *expr) {
    if (gk_expr_is_loop(expr)) return bind_loop(binder, expr);
    if (expr->kind == GK_EXPR_AGGREGATE) return bind_aggregate(binder, expr);
    if (expr->kind == GK_EXPR_LABELS) {
        if (!bind_expr(binder, expr->arguments[0])) return false;
        return bind_labels(binder, expr->arguments[1],
                           gk_static_type_of(binder->query, expr->arguments[0]).type);
    }
    for (size_t i = 0; i < expr->count; i++)
        if (!(takes_test(expr, i) ? bind_test : bind_expr)(binder, expr->arguments[i]))
            return false;
    if (gk_is_call_of(expr, "type") && expr->arguments[0]->kind == GK_EXPR_VARIABLE)
        gk_variable_at(binder->query, expr->arguments[0]->slot)->type_reads++;
    return true;
}

static bool bind_node(gk_binder *binder, gk_expr *expr) {
    gk_prepared *query = binder->query;
    if (!gk_eval_tick(&query->eval) || !bind_arguments(binder, expr) ||
        !gk_check_argument_types(query, expr))
        return false;
    query->compiler.offset = expr->offset;
    if (gk_expr_prepare(&query->compiler, expr, query->options.reproducible, &query->failure))
        return false;
    switch (expr->kind) {
    case GK_EXPR_PARAMETER: return bind_parameter(query, expr);
    case GK_EXPR_VARIABLE: return bind_variable(binder, expr);
    case GK_EXPR_LIST:
    case GK_EXPR_MAP: return fold_constants(query, expr);
    case GK_EXPR_PROPERTY: return bind_property_name(query, expr, expr->name);
    case GK_EXPR_INDEX: return bind_index(query, expr);
    case GK_EXPR_COMPARE: return gk_note_comparison(query, expr);
    case GK_EXPR_CALL: return bind_function_call(query, expr);
    case GK_EXPR_IN: return bind_in(query, expr);
    case GK_EXPR_STARTS_WITH:
    case GK_EXPR_ENDS_WITH:
    case GK_EXPR_CONTAINS:
    case GK_EXPR_MATCHES: return gk_note_text_test(query, expr);
    case GK_EXPR_SUBQUERY: return bind_subquery(binder, expr->annotation);
    default: return true;
    }
}

static bool bind_expr(gk_binder *binder, gk_expr *expr) {
    if (expr && expr->kind == GK_EXPR_SUBQUERY && ((gk_subquery *)expr->annotation)->is_bare)
        return gk_prepared_fail(
            binder->query, expr->offset,
            "a pattern can only be a test; for a value, put it in EXISTS { } or COUNT { }");
    return !expr || bind_node(binder, expr);
}

static bool bind_test(gk_binder *binder, gk_expr *expr) {
    return !expr ||
           (bind_node(binder, expr) && gk_check_type(binder->query, expr, GK_BOOL, "a condition"));
}

/* WITH and RETURN. */

static int compare_symbols(const void *a, const void *b) {
    return strcmp(((const gk_symbol *)a)->name, ((const gk_symbol *)b)->name);
}

/* Replaces the * of a WITH or RETURN with the variables in scope. They come before the other items,
 * in order of name. */
static bool expand_star(gk_binder *binder, gk_clause *clause) {
    const gk_symbol *end =
        clause->kind == GK_RETURN && binder->scope == binder->outer ? NULL : binder->outer;
    size_t count = 0;
    for (const gk_symbol *at = binder->scope; at != end; at = at->earlier)
        count++;
    gk_symbol *all = gk_prepared_alloc(binder->query, count, sizeof *all);
    gk_item *items = gk_prepared_alloc(binder->query, count, sizeof *items);
    if (!all || !items) return false;
    count = 0;
    for (const gk_symbol *at = binder->scope; at != end; at = at->earlier) {
        if (!gk_eval_tick(&binder->query->eval)) return false;
        if (!gk_is_unnamed(at->name) && gk_symbol_find(binder->scope, at->name) == at)
            all[count++] = *at;
    }
    qsort(all, count, sizeof *all, compare_symbols);
    while (count-- > 0) {
        items[count] =
            (gk_item){clause->items, gk_binder_reference(binder, &all[count], clause->offset),
                      all[count].name, .slot = GK_NO_SLOT};
        clause->items = &items[count];
    }
    return clause->items || clause->kind == GK_WITH
               ? !binder->query->failure.status
               : gk_prepared_fail(binder->query, clause->offset,
                                  "RETURN * has no variables to return; name some in the pattern");
}

/* Gives a column its name and its slot, in the scope `after`. A variable that is only passed on
 * keeps its slot. */
static bool name_item(gk_binder *after, const gk_clause *clause, gk_item *item) {
    gk_prepared *query = after->query;
    const gk_expr *expr = item->expr;
    bool variable = expr->kind == GK_EXPR_VARIABLE;
    if (!item->name && !variable && clause->kind == GK_WITH)
        return gk_prepared_fail(query, expr->offset,
                                "what WITH or NEXT passes on needs a name; add AS and one");
    if (!item->name)
        item->name = variable ? expr->name : gk_arena_text(&query->arena, expr->source);
    if (!item->name) return gk_eval_fail_memory(&query->eval);
    for (const gk_item *earlier = clause->items; earlier != item; earlier = earlier->next)
        if (strcmp(earlier->name, item->name) == 0)
            return gk_prepared_fail(query, expr->offset,
                                    "two columns have the name %s; give one another with AS",
                                    gk_quote_name(item->name).text);
    item->aggregates = gk_has_aggregate(expr);
    if (variable) item->slot = expr->slot;
    return gk_binder_add_name(after, item->name, &item->slot, gk_static_type_of(query, expr));
}

/* Binds a sort key or the WHERE of a projection. The scope `both` has the clause's new names in
 * front of the old ones. */
static bool bind_order_or_where(gk_binder *both, gk_clause *clause, gk_expr *expr, bool is_test) {
    both->may_aggregate = clause->aggregates && !is_test;
    if (!(is_test ? bind_test : bind_expr)(both, expr)) return false;
    return !(clause->aggregates || clause->distinct) ||
           gk_rewrite_over_groups(both, clause, expr, false);
}

static bool bind_skip_or_limit(const gk_binder *binder, gk_expr *count, const char *who) {
    gk_binder alone = {.query = binder->query};
    if (!count) return true;
    for (const gk_symbol *at = binder->scope; at; at = at->earlier) {
        if (!gk_eval_tick(&alone.query->eval)) return false;
        if (gk_expr_uses(count, at->name))
            return gk_prepared_fail(alone.query, count->offset,
                                    "%s cannot depend on a row; use a number or a parameter", who);
    }
    if (!bind_expr(&alone, count) || !gk_check_type(alone.query, count, GK_INT, who)) return false;
    return count->kind != GK_EXPR_LITERAL || count->value.as.integer >= 0 ||
           gk_prepared_fail(alone.query, count->offset, "%s cannot be negative", who);
}

static bool bind_projection(gk_binder *binder, gk_clause *clause) {
    gk_binder items = *binder;
    gk_binder both = *binder;
    bool bound = true;
    size_t random_calls = binder->query->random_calls;
    items.may_aggregate = true;
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = bind_expr(&items, item->expr);
    clause->is_random = binder->query->random_calls != random_calls;
    bound = bound && (!clause->star || expand_star(binder, clause));
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = name_item(&both, clause, item);
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = !item->aggregates || gk_rewrite_over_groups(binder, clause, item->expr, true);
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

/* The other clauses, statements and subqueries. */

static bool declare(gk_binder *binder, const char *name, size_t offset, size_t *slot,
                    gk_static_type static_type) {
    if (gk_symbol_find(binder->scope, name))
        return gk_prepared_fail(binder->query, offset,
                                "there is a variable %s already; choose another name",
                                gk_quote_name(name).text);
    return gk_binder_add_name(binder, name, slot, static_type);
}

static bool declare_variable(gk_binder *binder, gk_expr *variable, gk_static_type static_type,
                             bool certain) {
    variable->slot = GK_NO_SLOT;
    if (!declare(binder, variable->name, variable->offset, &variable->slot, static_type))
        return false;
    gk_variable_at(binder->query, variable->slot)->not_null = certain;
    return true;
}

/* Binds a vertex or an edge of a pattern. A vertex that is in scope keeps its slot. An edge that is
 * in scope gets a second slot, and `same_as` says which edge that must turn out to be. */
static bool bind_element(gk_binder *binder, const gk_clause *clause, gk_pattern_part *element,
                         bool is_edge) {
    gk_prepared *query = binder->query;
    gk_expr *variable = element->variable;
    gk_static_type static_type = !is_edge           ? (gk_static_type){.type = GK_VERTEX}
                                 : element->repeats ? (gk_static_type){GK_LIST, GK_EDGE}
                                                    : (gk_static_type){.type = GK_EDGE};
    const gk_symbol *known = gk_symbol_find(binder->scope, variable->name);
    if (element->types && !bind_labels(binder, element->types, GK_EDGE)) return false;
    if (!known || element->body) {
        if (!declare_variable(binder, variable, static_type, !clause->optional)) return false;
        gk_variable_at(query, variable->slot)->labels = element->types;
        return true;
    }
    gk_variable *old = gk_variable_at(query, known->slot);
    if (old->static_type.type && old->static_type.type != static_type.type)
        return gk_prepared_fail(
            query, variable->offset,
            "%s has the type %s, but here it needs the type %s; choose another name",
            gk_quote_name(variable->name).text,
            gk_type_code_name((gk_type_code)old->static_type.type),
            gk_type_code_name((gk_type_code)static_type.type));
    if (is_edge && known->slot >= clause->first_slot)
        return gk_prepared_fail(query, variable->offset,
                                "one MATCH never takes an edge twice; choose another name than %s",
                                gk_quote_name(variable->name).text);
    old->uses += known->slot < clause->first_slot;
    *(is_edge ? &element->same_as : &variable->slot) = known->slot;
    return !is_edge || gk_binder_new_slot(binder, &variable->slot, static_type);
}

/* Remembers the first test of labels that a clause has for each of its own variables, for the
 * notes. */
static void keep_labels(gk_prepared *query, const gk_clause *clause, const gk_expr *variable,
                        const gk_expr *test) {
    if (variable->kind != GK_EXPR_VARIABLE || variable->slot < clause->first_slot) return;
    gk_variable *own = gk_variable_at(query, variable->slot);
    if (!own->labels) own->labels = test;
}

/* Binds either the tests of labels or the other conditions. The notes need the labels first. */
static bool bind_conditions(gk_binder *binder, gk_clause *clause, bool of_labels) {
    for (gk_item *item = clause->items; item; item = item->next) {
        gk_expr *expr = item->expr;
        if ((expr->kind == GK_EXPR_LABELS) != of_labels) continue;
        if (!(item->name ? bind_expr : bind_test)(binder, expr)) return false;
        if (item->name) item->slot = gk_symbol_find(binder->scope, item->name)->slot;
        if (of_labels) keep_labels(binder->query, clause, expr->arguments[0], expr->arguments[1]);
    }
    return true;
}

/* Declares the variables of a pattern, and adds their number to `count`. Outside a quantified path
 * pattern, each of its variables is a list. */
static bool declare_pattern(gk_binder *binder, const gk_clause *clause, gk_pattern *pattern,
                            size_t *count) {
    bool is_edge = false;
    for (gk_pattern_part *at = pattern->elements; at; at = at->next, is_edge = !is_edge, ++*count) {
        if (!bind_element(binder, clause, at, is_edge)) return false;
        if (pattern->choice && at->same_as != GK_NO_SLOT)
            return gk_prepared_fail(binder->query, at->variable->offset,
                                    "the edges of a shortest path need a new name");
        gk_type type = GK_VERTEX;
        for (gk_pattern_part *inner = at->body; inner;
             inner = inner->next, type = type == GK_EDGE ? GK_VERTEX : GK_EDGE) {
            if (!gk_is_group_variable(at, inner)) continue;
            if (!declare_variable(binder, inner->variable, (gk_static_type){GK_LIST, type}, false))
                return false;
            inner->list_slot = inner->variable->slot;
            ++*count;
        }
    }
    for (size_t i = 0; i < GK_COUNT(pattern->variables); i++) {
        if (pattern->variables[i] && !declare_variable(binder, pattern->variables[i],
                                                       (gk_static_type){.type = GK_PATH}, false))
            return false;
        *count += pattern->variables[i] != NULL;
    }
    return bind_expr(binder, pattern->count);
}

/* Binds one repetition of a quantified path pattern, in which each variable is one vertex or edge.
 */
static bool bind_body(const gk_binder *binder, gk_pattern_part *element) {
    gk_binder inner = *binder;
    gk_clause conditions = {.items = element->conditions,
                            .first_slot = gk_slot_count(binder->query)};
    bool is_edge = false;
    for (gk_pattern_part *at = element->body; at; at = at->next, is_edge = !is_edge) {
        if (!name_local(&inner, at->variable, is_edge ? GK_EDGE : GK_VERTEX) ||
            (at->types && !bind_labels(&inner, at->types, GK_EDGE)))
            return false;
        gk_variable_at(binder->query, at->variable->slot)->labels = at->types;
    }
    return bind_conditions(&inner, &conditions, true) &&
           bind_conditions(&inner, &conditions, false);
}

static bool bind_match(gk_binder *binder, gk_clause *clause) {
    size_t elements = 0;
    for (gk_pattern *pattern = clause->patterns; pattern; pattern = pattern->next)
        if (!declare_pattern(binder, clause, pattern, &elements)) return false;
    if (elements > GK_MAX_PATTERN_SLOTS)
        return gk_prepared_fail(
            binder->query, clause->offset,
            "this has more than 128 vertices, edges and paths, which is the limit for one MATCH");
    clause->patterns_end = gk_slot_count(binder->query);
    for (gk_pattern *pattern = clause->patterns; pattern; pattern = pattern->next)
        for (gk_pattern_part *at = pattern->elements; at; at = at->next)
            if (at->body && !bind_body(binder, at)) return false;
    return bind_conditions(binder, clause, true) && bind_conditions(binder, clause, false) &&
           gk_note_arrows(binder->query, clause);
}

static bool bind_unwind(gk_binder *binder, gk_clause *clause) {
    gk_item *item = clause->items;
    return bind_expr(binder, item->expr) &&
           declare(binder, item->name, clause->offset, &item->slot,
                   (gk_static_type){.type = gk_static_type_of(binder->query, item->expr).item}) &&
           bind_test(binder, clause->where);
}

/* Binds a LET, a FILTER or the call of a procedure, which only add variables to the scope. */
static bool bind_additions(gk_binder *binder, gk_clause *clause) {
    bool is_let = clause->kind == GK_LET;
    bool bound = bind_expr(binder, clause->call.expr);
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = bind_expr(binder, item->expr);
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = declare(binder, item->name, item->expr->offset, &item->slot,
                        is_let ? gk_static_type_of(binder->query, item->expr)
                               : (gk_static_type){.type = GK_NULL});
    clause->patterns_end = gk_slot_count(binder->query);
    return bound && bind_test(binder, is_let ? clause->where : clause->call.where);
}

static bool bind_statement(const gk_binder *binder, gk_statement *statement,
                           const gk_symbol *for_first_with);

/* Binds CALL { }. If it has no list of imports, only a WITH at its start sees the outer
 * variables. */
static bool bind_call(gk_binder *binder, gk_clause *clause) {
    gk_binder inner = {binder->query, .scope = clause->star ? binder->scope : NULL};
    bool bound = true;
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = bind_expr(binder, item->expr) &&
                gk_binder_add_name(&inner, item->name, &item->expr->slot,
                                   (gk_static_type){.type = GK_NULL});
    bound = bound && bind_statement(&inner, clause->body, clause->imports ? NULL : binder->scope);
    for (gk_item *column = bound ? clause->body->columns : NULL; bound && column;
         column = column->next)
        bound = declare(binder, column->name, clause->offset, &column->slot,
                        (gk_static_type){.type = GK_NULL});
    for (size_t slot = clause->first_slot; clause->optional && slot < gk_slot_count(binder->query);
         slot++)
        gk_variable_at(binder->query, slot)->not_null = false;
    return bound;
}

static bool bind_clause(gk_binder *binder, gk_clause *clause) {
    binder->query->compiler.offset = clause->offset;
    clause->first_slot = gk_slot_count(binder->query);
    size_t random_calls = binder->query->random_calls;
    bool bound = (clause->kind == GK_MATCH       ? bind_match
                  : clause->kind == GK_UNWIND    ? bind_unwind
                  : clause->kind == GK_CALL      ? bind_call
                  : clause->kind >= GK_PROCEDURE ? bind_additions
                                                 : bind_projection)(binder, clause);
    clause->end_slot = gk_slot_count(binder->query);
    if (!clause->aggregates && !clause->distinct)
        clause->is_random = binder->query->random_calls != random_calls;
    return bound;
}

static const gk_item *item_named(const gk_item *items, const char *name) {
    while (items && strcmp(items->name, name) != 0)
        items = items->next;
    return items;
}

/* Lists a branch's results in the order of the first branch's. */
static bool align_columns(gk_prepared *query, const gk_statement *first, gk_statement *branch,
                          const gk_clause *last) {
    const gk_item *own = last->kind == GK_RETURN ? last->items : NULL;
    const gk_item *model = branch == first ? own : first->returned;
    gk_item **end = &branch->returned;
    bool alike = gk_item_list_length(model) == gk_item_list_length(own);
    for (; alike && model; model = model->next, end = &(*end)->next) {
        const gk_item *item = item_named(own, model->name);
        if (!gk_eval_tick(&query->eval) || !(*end = gk_prepared_alloc(query, 1, sizeof **end)))
            return false;
        if ((alike = item)) **end = (gk_item){.name = item->name, .slot = item->slot};
    }
    return alike ||
           gk_prepared_fail(query, last->offset,
                            "the parts of a UNION need the same columns; name them alike with AS");
}

/* Lists a statement's columns. Those of a UNION, and those that return an outer variable, get slots
 * of their own. */
static bool make_columns(gk_binder *binder, gk_statement *statement) {
    gk_item **end = &statement->columns;
    for (const gk_item *item = statement->returned; item; item = item->next, end = &(*end)->next) {
        if (!(*end = gk_prepared_alloc(binder->query, 1, sizeof **end))) return false;
        **end = (gk_item){.name = item->name, .slot = item->slot};
        if ((statement->next || item->slot < statement->first_slot) &&
            !gk_binder_new_slot(binder, &(*end)->slot, (gk_static_type){.type = GK_NULL}))
            return false;
    }
    return true;
}

static bool bind_statement(const gk_binder *binder, gk_statement *statement,
                           const gk_symbol *for_first_with) {
    gk_prepared *query = binder->query;
    gk_binder own = {query, .outer = binder->scope, .first_slot = gk_slot_count(query)};
    gk_statement *branch = statement;
    do {
        gk_clause *clause = branch->clauses;
        branch->first_slot = own.first_slot;
        own.scope = for_first_with && clause->kind == GK_WITH ? for_first_with : binder->scope;
        while (bind_clause(&own, clause) && clause->next)
            clause = clause->next;
        if (query->failure.status || !align_columns(query, statement, branch, clause)) return false;
    } while ((branch = branch->next));
    return make_columns(&own, statement);
}

/* Checks a subquery that was written as a pattern: a comprehension may not aggregate, and a test
 * may not declare variables. */
static bool check_pattern(gk_binder *binder, const gk_subquery *subquery) {
    const gk_clause *match = subquery->body->clauses;
    if (match->next)
        return !match->next->aggregates ||
               gk_prepared_fail(binder->query, subquery->expr->offset,
                                "a pattern comprehension cannot aggregate; use COLLECT { }");
    for (const gk_pattern_part *at = match->patterns->elements; at; at = at->next)
        if (!gk_is_unnamed(at->variable->name) &&
            !gk_symbol_find(binder->scope, at->variable->name))
            return gk_prepared_fail(
                binder->query, at->variable->offset,
                "a pattern as a test cannot bring in the variable %s; put it in EXISTS { }",
                gk_quote_name(at->variable->name).text);
    return true;
}

/* Binds a subquery. The outer variables whose counts of uses rise meanwhile are those that it
 * depends on, and they become the arguments of its node. */
static bool bind_subquery(gk_binder *binder, gk_subquery *subquery) {
    gk_prepared *query = binder->query;
    gk_expr *expr = (gk_expr *)subquery->expr;
    size_t count = 0;
    size_t random_calls = query->random_calls;
    for (const gk_symbol *at = binder->scope; at; at = at->earlier)
        count++;
    size_t *uses = gk_prepared_alloc(query, count, sizeof *uses);
    expr->arguments = gk_prepared_alloc(query, count, sizeof(void *));
    if (!uses || !expr->arguments) return false;
    for (const gk_symbol *at = binder->scope; at; at = at->earlier)
        uses[--count] = gk_variable_at(query, at->slot)->uses;
    if (!bind_statement(binder, subquery->body, NULL) ||
        (subquery->is_pattern && !check_pattern(binder, subquery)))
        return false;
    if (subquery->kind == GK_ROW_COUNT && subquery->body->distinct && !subquery->body->columns)
        return gk_prepared_fail(
            query, expr->offset,
            "a UNION needs a RETURN to tell rows apart; add one, or use UNION ALL");
    if (subquery->kind == GK_ALL_VALUES && gk_item_list_length(subquery->body->columns) != 1)
        return gk_prepared_fail(query, expr->offset, "COLLECT needs a RETURN of one column");
    for (const gk_symbol *at = binder->scope; at; at = at->earlier)
        count++;
    for (const gk_symbol *at = binder->scope; at; at = at->earlier)
        if (uses[--count] != gk_variable_at(query, at->slot)->uses)
            expr->arguments[expr->count++] = gk_binder_reference(binder, at, expr->offset);
    subquery->is_random = random_calls != query->random_calls;
    subquery->next = query->subqueries;
    query->subqueries = subquery;
    return !query->failure.status;
}

bool gk_bind_query(gk_prepared *query, gk_statement *statement) {
    return bind_statement(&(gk_binder){.query = query}, statement, NULL);
}
