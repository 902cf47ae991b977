#include "query/exec/eval_hooks.h"

#include "query/bind/notes.h"
#include "query/exec/in_set.h"
#include "query/exec/pipeline.h"
#include "value/copy.h"

/* Reads the coarse clock, which moves only every few milliseconds but is far quicker to read than
 * the fine one. */
static int64_t coarse_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

void gk_query_resume(gk_query *query) {
    query->polled = coarse_time();
}

void gk_query_pause(gk_query *query) {
    int64_t now = coarse_time();
    query->worked += now - query->polled;
    query->polled = now;
}

static bool poll(gk_eval *eval) {
    gk_query *query = gk_query_of(eval);
    const gk_query_options *options = &query->options;
    gk_query_pause(query);
    if (query->worked == query->checked) return true;
    query->checked = query->worked;
    if (options->seconds > 0 && (double)query->worked > options->seconds * 1e9)
        return !gk_fail(
            eval->error, GK_TIMED_OUT,
            "the query needs more than its limit of %g s; narrow it, or raise the timeout",
            options->seconds);
    return !options->keep_going || options->keep_going(options->context) ||
           !gk_fail(eval->error, GK_CANCELLED, "the query was cancelled");
}

/* The binder cannot always tell that a property is read of a vertex or an edge, as after collect().
 * So a strict query checks the name again where it finds no value. */
static bool check_name(gk_query *query, const gk_expr *access, const gk_value *element) {
    return !query->options.strict || gk_note_unknown_property(query, access, element->type);
}

static bool property(gk_eval *eval, const gk_expr *access, const gk_value *element, gk_bytes name,
                     gk_value *value) {
    gk_graph *graph = &gk_query_of(eval)->graph;
    if (access->annotation)
        return gk_graph_property(graph, element, access->annotation, value) &&
               (value->type != GK_NULL || check_name(gk_query_of(eval), access, element));
    const char *text = gk_arena_text(&eval->arena, name);
    if (!text) return gk_eval_fail_memory(eval);
    gk_property_name field = gk_graph_name(graph, text);
    return strlen(text) == name.size ? gk_graph_property(graph, element, &field, value)
                                     : gk_set_null(value);
}

static bool test_labels(gk_query *query, const gk_expr *expr, gk_value *value) {
    gk_value element;
    bool holds;
    if (!gk_evaluate(&query->eval, expr->arguments[0], &element)) return false;
    if (element.type == GK_EDGE)
        return gk_set_truth(value, gk_labels_of_type(expr->arguments[1], element.as.edge.type));
    if (element.type != GK_VERTEX)
        return element.type == GK_NULL ||
               gk_eval_fail_type(&query->eval, "a label", "a vertex or an edge", &element);
    return gk_labels_of_vertex(&query->graph, expr->arguments[1], element.as.vertex, &holds) &&
           gk_set_truth(value, holds);
}

/* Collects a subquery's column into a list. The pipeline rewinds the evaluator's arena for each
 * row, so the items wait in an arena of their own. */
static bool collect(gk_query *query, const gk_subquery *subquery, gk_value *list) {
    gk_eval *eval = &query->eval;
    gk_buf items = {.budget = &query->budget};
    gk_arena parts = {.budget = &query->budget};
    gk_status status = gk_pull(query, &subquery->plan, true);
    while (!status) {
        gk_value item = eval->slots[subquery->body->columns->slot];
        gk_buf_add(&items, gk_value_deep_copy(&parts, &item) ? &item : list, sizeof item);
        status = items.failed || parts.failed ? gk_query_fail_memory(query)
                                              : gk_pull(query, &subquery->plan, false);
    }
    gk_value_set_items(list, GK_LIST, GK_ITEMS(gk_value, &items), GK_LENGTH(gk_value, &items));
    bool made = status == GK_DONE && gk_eval_check_size(eval, list) &&
                (gk_value_deep_copy(&eval->arena, list) || gk_eval_fail_memory(eval));
    gk_buf_release(&items);
    gk_arena_release(&parts);
    return made;
}

static bool run_subquery(gk_query *query, const gk_subquery *subquery, gk_value *value) {
    if (subquery->kind == GK_ALL_VALUES) return collect(query, subquery, value);
    uint64_t count = 0;
    gk_status status = gk_pull(query, &subquery->plan, true);
    if (subquery->kind == GK_ANY_ROW) return status <= GK_DONE && gk_set_truth(value, !status);
    for (; !status; status = gk_pull(query, &subquery->plan, false))
        count += gk_weight(query, subquery->weight_slot);
    return status == GK_DONE && gk_set_int(value, (int64_t)count);
}

static bool evaluate(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_query *query = gk_query_of(eval);
    if (expr->kind == GK_EXPR_SUBQUERY) return run_subquery(query, expr->annotation, value);
    return (expr->kind == GK_EXPR_LABELS ? test_labels : gk_in_set_evaluate)(query, expr, value);
}

const gk_eval_hooks *gk_query_eval_hooks(void) {
    static const gk_eval_hooks hooks = {evaluate, property, poll};
    return &hooks;
}
