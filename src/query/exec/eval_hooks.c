#include "query/exec/eval_hooks.h"

#include "query/exec/in_set.h"
#include "query/exec/subquery.h"

/* Only the main worker reads the clock and calls the caller. It stops the helpers if it fails. */
static bool poll(gk_eval *eval) {
    gk_query *query = gk_executor_of(eval)->query;
    if (atomic_load_explicit(&query->is_stopping, memory_order_relaxed))
        return !gk_fail(eval->error, GK_BUSY, "another thread of the query has failed");
    return eval != &query->main.eval ||
           gk_stopwatch_check(&query->stopwatch, &query->options, eval->error);
}

static bool read_held(gk_executor *worker, const gk_expr *access, const gk_value *element,
                      gk_value *value) {
    gk_held_property *held = &worker->held[access->slot - 1];
    if (held->kind != element->type || held->owner != gk_element_id(element)) {
        gk_arena outer = worker->eval.arena;
        held->arena.budget = worker->budget;
        gk_arena_reset(&held->arena);
        worker->eval.arena = held->arena;
        bool read = gk_graph_property(&worker->graph, element, access->annotation, &held->value);
        held->arena = worker->eval.arena;
        worker->eval.arena = outer;
        held->kind = read ? element->type : GK_NULL;
        held->owner = gk_element_id(element);
    }
    *value = held->value;
    return held->kind != GK_NULL;
}

static bool property(gk_eval *eval, const gk_expr *access, const gk_value *element, gk_bytes name,
                     gk_value *value) {
    gk_executor *worker = gk_executor_of(eval);
    const gk_property_name *known = access->annotation;
    const char *refusal = known ? known->strict_errors[element->type == GK_EDGE] : NULL;
    if (refusal) return !gk_fail(eval->error, GK_INVALID, "%s", refusal);
    if (known && gk_expr_is_lent(access)) return read_held(worker, access, element, value);
    if (known) return gk_graph_property(&worker->graph, element, known, value);
    const char *text = gk_name_of_text(eval, name);
    if (!text) return false;
    gk_property_name field = gk_graph_name(&worker->graph, text);
    return gk_graph_property(&worker->graph, element, &field, value);
}

static bool test_labels(gk_executor *worker, const gk_expr *expr, gk_value *value) {
    gk_value element;
    bool holds;
    if (!gk_evaluate(&worker->eval, expr->arguments[0], &element)) return false;
    if (element.type == GK_EDGE)
        return gk_set_truth(value, gk_labels_of_type(expr->arguments[1], element.as.edge.type));
    if (element.type != GK_VERTEX)
        return element.type == GK_NULL ||
               gk_eval_fail_type(&worker->eval, "a label", "a vertex or an edge", &element);
    return gk_labels_of_vertex(&worker->graph, expr->arguments[1], element.as.vertex, &holds) &&
           gk_set_truth(value, holds);
}

/* Runs a subquery on a batch of one row, which has the slots that it reads. */
static bool run_subquery(gk_executor *worker, const gk_expr *expr, gk_value *value) {
    gk_arena arena = {.budget = worker->budget};
    gk_rows row = gk_rows_root(worker, &arena, 1);
    bool ready = true;
    for (size_t i = 0; ready && i < expr->count; i++) {
        size_t slot = expr->arguments[i]->slot;
        const gk_value *given = &worker->eval.slots[slot];
        gk_values *column = gk_rows_constant(&row, given);
        /* A list that came from a batch keeps its identity, and so any set that was made of it. */
        if (column && gk_type_has_items(given->type) &&
            !gk_variable_at(worker->query->prepared, slot)->is_local) {
            column->origin = worker->identities[slot].origin;
            column->words->bits = worker->identities[slot].word;
        }
        ready = gk_rows_set(&row, slot, column);
    }
    const gk_values *result = ready ? gk_run_subquery(&row, expr->annotation) : NULL;
    if (result) gk_values_get(result, 0, value);
    gk_arena_release(&arena);
    return result != NULL;
}

static bool evaluate(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_executor *worker = gk_executor_of(eval);
    switch (expr->kind) {
    case GK_EXPR_PARAMETER: return *value = worker->query->parameters[expr->slot], true;
    case GK_EXPR_SUBQUERY: return run_subquery(worker, expr, value);
    case GK_EXPR_LABELS: return test_labels(worker, expr, value);
    default: return gk_in_set_evaluate(worker, expr, value);
    }
}

const gk_eval_hooks *gk_query_eval_hooks(void) {
    static const gk_eval_hooks hooks = {evaluate, property, poll};
    return &hooks;
}
