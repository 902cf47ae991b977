#include "query/plan/sample.h"

#include <math.h>

#include "expr/eval/compare.h"
#include "query/plan/estimate.h"

/* Neighbouring vertices are far cheaper to read than scattered ones, but tell less. */
enum { RUNS = 16, RUN = 6, SAMPLE = RUNS * RUN, LEAST_VERTICES = 500, LONGEST_LIST = 1000 };

static bool is_fixed(const gk_expr *expr) {
    if (!expr) return true;
    for (size_t i = 0; i < expr->count; i++)
        if (!is_fixed(expr->arguments[i])) return false;
    /* Parameters, subqueries, loops and functions without arguments need a running query. */
    return expr->kind != GK_EXPR_VARIABLE && expr->kind < GK_EXPR_PARAMETER &&
           (expr->kind != GK_EXPR_CALL || expr->count);
}

static gk_id vertex_at(const gk_schema *schema, const gk_pattern_vertex *vertex, uint64_t place) {
    const gk_key_space *space = schema->key_spaces;
    for (; !vertex->fits[space - schema->key_spaces] || place >= space->count; space++)
        place -= vertex->fits[space - schema->key_spaces] ? space->count : 0;
    return space->first + place;
}

static bool passes(gk_eval *eval, gk_relation relation, const gk_value *value,
                   const gk_value *given) {
    gk_value found;
    if (relation == GK_IS_AMONG)
        return gk_is_in(eval, value, given, &found) && found.type && found.as.boolean;
    if (relation == GK_STARTS_WITH)
        return value->type == GK_STRING && given->type == GK_STRING &&
               gk_text_has(GK_EXPR_STARTS_WITH, gk_value_text(value), gk_value_text(given));
    return gk_compare(relation == GK_IS     ? GK_EQUAL
                      : relation == GK_FROM ? GK_AT_LEAST
                                            : GK_AT_MOST,
                      value, given) == GK_TRUE;
}

/* An unknown value is taken to be as common as the chance that two vertices have the same one. */
static double share_of_equals(const uint64_t *hashes, size_t count, uint64_t total) {
    size_t pairs = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            pairs += hashes[i] == hashes[j];
    return pairs ? (double)pairs / (SAMPLE * (SAMPLE - 1) / 2.0)
                 : 1 / sqrt((double)total * SAMPLE * SAMPLE);
}

static void sample(gk_prepared *query, const gk_pattern_vertex *vertex, uint64_t total,
                   gk_property_filter *constraint) {
    gk_eval *eval = &query->eval;
    gk_value given;
    bool is_known = is_fixed(constraint->value);
    bool is_exact = gk_relation_is_exact(constraint->relation);
    uint64_t hashes[SAMPLE];
    size_t values = 0;
    size_t passed = 0;
    if (gk_estimate_values(query, constraint) > LONGEST_LIST) return;
    if (is_known ? !gk_evaluate(eval, constraint->value, &given) : !is_exact) return;
    for (size_t i = 0; i < SAMPLE; i++) {
        gk_arena mark = eval->arena;
        gk_value element = {GK_VERTEX, .as.vertex = vertex_at(query->graph.schema, vertex,
                                                              total / RUNS * (i / RUN) +
                                                                  total / RUNS / 2 + i % RUN)};
        gk_value value;
        if (!gk_graph_property(&query->graph, &element, constraint->field, &value)) return;
        if (value.type != GK_NULL) hashes[values++] = gk_value_hash(&value, 0);
        passed += is_known && passes(eval, constraint->relation, &value, &given);
        gk_arena_rewind(&eval->arena, &mark);
    }
    double rare =
        is_exact ? share_of_equals(hashes, values, total) * gk_estimate_values(query, constraint)
                 : 1;
    constraint->selectivity =
        passed ? (double)passed / SAMPLE : fmin(rare, is_known ? 0.5 / SAMPLE : 1);
}

void gk_sample_constraints(gk_query_graph *match) {
    gk_prepared *query = match->query;
    const gk_schema *schema = query->graph.schema;
    const gk_pattern_vertex *end = match->vertices + match->vertex_count;
    for (const gk_pattern_vertex *vertex = match->vertices; vertex < end; vertex++)
        if (match->vertex_count == 1 || gk_vertex_is_known(match, vertex) ||
            (vertex->constraints && gk_estimate_search(match, vertex) < 2))
            return;
    for (const gk_pattern_vertex *vertex = match->vertices; vertex < end; vertex++) {
        uint64_t total = 0;
        for (size_t i = 0; i < schema->key_space_count; i++)
            total += vertex->fits[i] ? schema->key_spaces[i].count : 0;
        for (const gk_property_filter *at = vertex->constraints; total >= LEAST_VERTICES && at;
             at = at->next) {
            if (at->field) sample(query, vertex, total, (gk_property_filter *)at);
            /* A value that is at fault fails the query only if a run comes to it. A lack of memory
             * fails it at once, since another plan would give the rows in another order. */
            if (query->failure.status == GK_BAD_DATA) gk_eval_recover(&query->eval);
            if (query->failure.status) return;
        }
    }
}
