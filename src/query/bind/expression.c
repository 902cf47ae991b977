/* Names in expressions: of variables, parameters, properties and labels. */
#include "base/string_set.h"
#include "base/text.h"
#include "query/aggregate.h"
#include "query/bind/binder.h"
#include "query/bind/notes.h"
#include "query/exec/eval_hooks.h"

enum { MAX_VARIABLES = 10000 };

const gk_symbol *gk_symbol_find(const gk_symbol *scope, const char *name) {
    while (scope && strcmp(scope->name, name) != 0)
        scope = scope->earlier;
    return scope;
}

bool gk_binder_new_slot(gk_binder *binder, size_t *slot, gk_static_type static_type) {
    gk_query *query = binder->query;
    *slot = gk_query_slot_count(query);
    if (*slot == MAX_VARIABLES)
        return gk_query_fail(query, query->compiler.offset,
                             "the query has more than 10,000 variables, which is the limit");
    gk_buf_add(&query->variables, &(gk_variable){.static_type = static_type}, sizeof(gk_variable));
    return !query->variables.failed || gk_eval_fail_memory(&query->eval);
}

bool gk_binder_add_name(gk_binder *binder, const char *name, size_t *slot,
                        gk_static_type static_type) {
    if (!gk_eval_tick(&binder->query->eval)) return false;
    gk_symbol *binding = gk_query_alloc(binder->query, 1, sizeof *binding);
    if (!binding || (*slot == GK_NO_SLOT && !gk_binder_new_slot(binder, slot, static_type)))
        return false;
    *binding = (gk_symbol){name, *slot, binder->scope};
    binder->scope = binding;
    return true;
}

gk_expr *gk_binder_reference(gk_binder *binder, const gk_symbol *binding, size_t offset) {
    gk_expr *variable = gk_query_alloc(binder->query, 1, sizeof *variable);
    if (!variable) return NULL;
    *variable = (gk_expr){GK_EXPR_VARIABLE, .offset = offset, .name = binding->name,
                          .slot = binding->slot, .source = gk_bytes_of(binding->name)};
    gk_query_variable(binder->query, binding->slot)->uses++;
    return variable;
}

static bool bind_variable(gk_binder *binder, gk_expr *variable) {
    const gk_symbol *found = gk_symbol_find(binder->scope, variable->name);
    if (found) {
        variable->slot = found->slot;
        gk_query_variable(binder->query, found->slot)->uses++;
        return true;
    }
    gk_nearest nearest = {.wanted = variable->name};
    for (found = binder->scope; found; found = found->earlier)
        if (!gk_is_unnamed(found->name)) gk_nearest_offer(&nearest, found->name);
    bool typo = nearest.best && strlen(variable->name) > 2 && gk_nearest_is_slip(&nearest);
    return gk_query_fail(binder->query, variable->offset, "there is no variable %s here; %s%s",
                         gk_quote_name(variable->name).text,
                         typo ? "the nearest is "
                              : "text needs quotes, and WITH passes on only what it lists",
                         typo ? gk_quote_name(nearest.best).text : "");
}

static bool bind_parameter(gk_query *query, gk_expr *parameter) {
    for (size_t i = query->options.parameter_count; i-- > 0;) {
        const gk_property *given = &query->options.parameters[i];
        if (strcmp(given->name, parameter->name) != 0) continue;
        parameter->value = given->value;
        return true;
    }
    if (query->failure.status) return false;
    gk_query_fail(query, parameter->offset, "the parameter %s has been given no value",
                  gk_quote_name(parameter->name).text);
    query->failure.code = GK_CODE_MISSING_PARAMETER;
    return false;
}

bool gk_bind_labels(gk_binder *binder, gk_expr *test, gk_dictionary_id likely) {
    const gk_catalog *catalog = binder->query->graph.catalog;
    if (!gk_eval_tick(&binder->query->eval)) return false;
    for (size_t i = 0; i < test->count; i++)
        if (!gk_bind_labels(binder, test->arguments[i], likely)) return false;
    if (!test->name) return true;
    test->slot = gk_catalog_find(catalog, GK_LABELS, test->name);
    return likely == GK_DICTIONARIES ||
           gk_catalog_find(catalog, likely, test->name) != GK_NO_NAME ||
           gk_note_missing(binder->query, likely, test->name);
}

static bool bind_property(gk_query *query, gk_expr *property) {
    const gk_expr *owner = property->arguments[0];
    gk_type type = gk_static_type_of(query, owner).type;
    gk_property_name *field = property->annotation = gk_query_alloc(query, 1, sizeof *field);
    if (!field) return false;
    *field = gk_graph_name(&query->graph, property->name);
    if (owner->kind == GK_EXPR_VARIABLE) {
        gk_variable *variable = gk_query_variable(query, owner->slot);
        if (!variable->field) variable->field = field;
        variable->reads += strcmp(variable->field->name, field->name) == 0;
    }
    if (type == GK_VERTEX && !field->in_key && field->of_vertices == GK_NO_NAME)
        return gk_note_missing(query, GK_VERTEX_PROPERTIES, field->name);
    return type != GK_EDGE || field->of_edges != GK_NO_NAME ||
           gk_note_missing(query, GK_EDGE_PROPERTIES, field->name);
}

static bool name_local(gk_binder *binder, gk_expr *owner, gk_type type) {
    owner->slot = GK_NO_SLOT;
    if (!gk_binder_add_name(binder, owner->name, &owner->slot, (gk_static_type){.type = type}))
        return false;
    gk_query_variable(binder->query, owner->slot)->is_local = true;
    return true;
}

static bool bind_loop(gk_binder *binder, gk_expr *loop) {
    gk_binder inner = *binder;
    gk_expr *second = loop->arguments[1];
    inner.may_aggregate = false;
    return gk_bind_expr(binder, loop->arguments[0]) &&
           name_local(&inner, loop, gk_static_type_of(binder->query, loop->arguments[0]).item) &&
           (loop->kind == GK_EXPR_REDUCE
                ? gk_bind_expr(binder, second->arguments[0]) && name_local(&inner, second, GK_NULL)
                : gk_bind_test(&inner, second)) &&
           gk_bind_expr(&inner, loop->arguments[2]);
}

static bool bind_aggregate(gk_binder *binder, gk_expr *aggregate) {
    gk_query *query = binder->query;
    gk_binder inner = *binder;
    size_t random_calls = query->random_calls;
    inner.may_aggregate = false;
    if (!binder->may_aggregate)
        return gk_query_fail(
            query, aggregate->offset,
            "%s cannot aggregate here; give it a name in a WITH before, and use that",
            aggregate->function->name);
    for (size_t i = 0; i < aggregate->count; i++)
        if (!gk_bind_expr(&inner, aggregate->arguments[i])) return false;
    const gk_expr *first = aggregate->arguments[0];
    if (gk_aggregate_kind_of(aggregate) == GK_COUNT_OF && !gk_aggregate_is_distinct(aggregate) &&
        first->kind == GK_EXPR_VARIABLE)
        gk_query_variable(query, first->slot)->counts++;
    return random_calls == query->random_calls ||
           gk_query_fail(
               query, aggregate->offset,
               "an aggregate cannot take a random value; give that a name in a WITH before");
}

/* A list or map of literals becomes one. Its value lies at the bottom of the evaluator's arena,
 * where no operator rewinds to. */
static bool fold_constants(gk_query *query, gk_expr *expr) {
    gk_value value;
    for (size_t i = 0; i < expr->count; i++)
        if (expr->arguments[i]->kind != GK_EXPR_LITERAL) return true;
    if (!gk_evaluate(&query->eval, expr, &value)) return false;
    *expr =
        (gk_expr){GK_EXPR_LITERAL, .offset = expr->offset, .value = value, .source = expr->source};
    return true;
}

static bool bind_function_call(gk_query *query, const gk_expr *call) {
    query->random_calls += (call->function->flags & GK_VOLATILE) != 0;
    return !(call->function->flags & GK_FOR_MAPPINGS) ||
           gk_query_fail(query, call->offset, "%s is only for mappings", call->function->name);
}

static bool bind_in(gk_query *query, gk_expr *in) {
    return gk_note_types(query, in->arguments[0],
                         gk_static_type_of(query, in->arguments[1]).item) &&
           gk_in_set_prepare(query, in);
}

static bool takes_test(const gk_expr *expr, size_t argument) {
    if (expr->kind == GK_EXPR_CASE)
        return !expr->arguments[0] && argument % 2 && argument + 1 < expr->count;
    return expr->kind == GK_EXPR_NOT || (expr->kind >= GK_EXPR_OR && expr->kind <= GK_EXPR_AND);
}

static bool bind_arguments(gk_binder *binder, gk_expr *expr) {
    if (gk_expr_is_loop(expr)) return bind_loop(binder, expr);
    if (expr->kind == GK_EXPR_AGGREGATE) return bind_aggregate(binder, expr);
    if (expr->kind == GK_EXPR_LABELS) {
        if (!gk_bind_expr(binder, expr->arguments[0])) return false;
        gk_type type = gk_static_type_of(binder->query, expr->arguments[0]).type;
        return gk_bind_labels(binder, expr->arguments[1],
                              type == GK_VERTEX ? GK_LABELS
                              : type == GK_EDGE ? GK_EDGE_TYPES
                                                : GK_DICTIONARIES);
    }
    for (size_t i = 0; i < expr->count; i++)
        if (!(takes_test(expr, i) ? gk_bind_test : gk_bind_expr)(binder, expr->arguments[i]))
            return false;
    return true;
}

static bool bind_node(gk_binder *binder, gk_expr *expr) {
    gk_query *query = binder->query;
    if (!gk_eval_tick(&query->eval) || !bind_arguments(binder, expr) ||
        !gk_check_argument_types(query, expr))
        return false;
    query->compiler.offset = expr->offset;
    if (gk_expr_prepare(&query->compiler, expr, query->options.reproducible, &query->failure))
        return false;
    switch (expr->kind) {
    case GK_EXPR_LITERAL: return !expr->name || bind_parameter(query, expr);
    case GK_EXPR_VARIABLE: return bind_variable(binder, expr);
    case GK_EXPR_LIST:
    case GK_EXPR_MAP: return fold_constants(query, expr);
    case GK_EXPR_PROPERTY: return bind_property(query, expr);
    case GK_EXPR_COMPARE: return gk_note_comparison(query, expr);
    case GK_EXPR_CALL: return bind_function_call(query, expr);
    case GK_EXPR_IN: return bind_in(query, expr);
    case GK_EXPR_STARTS_WITH:
    case GK_EXPR_ENDS_WITH:
    case GK_EXPR_CONTAINS:
    case GK_EXPR_MATCHES: return gk_note_text_test(query, expr);
    case GK_EXPR_SUBQUERY: return gk_bind_subquery(binder, expr->annotation);
    default: return true;
    }
}

bool gk_bind_expr(gk_binder *binder, gk_expr *expr) {
    if (expr && expr->kind == GK_EXPR_SUBQUERY && ((gk_subquery *)expr->annotation)->is_bare)
        return gk_query_fail(
            binder->query, expr->offset,
            "a pattern can only be a test; for a value, put it in EXISTS { } or COUNT { }");
    return !expr || bind_node(binder, expr);
}

bool gk_bind_test(gk_binder *binder, gk_expr *expr) {
    return !expr ||
           (bind_node(binder, expr) && gk_check_type(binder->query, expr, GK_BOOL, "a condition"));
}
