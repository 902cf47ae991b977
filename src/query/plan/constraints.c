/* What a MATCH's conditions say about where its vertices can be looked for. A constraint only
 * guides a search: the condition that it came from is still tested. */
#include "query/functions.h"
#include "query/plan/query_graph.h"
#include "query/plan/slots.h"

static void constrain(gk_query_graph *match, gk_pattern_vertex *vertex, gk_constraint constraint) {
    gk_constraint *kept = vertex ? gk_query_alloc(match->query, 1, sizeof *kept) : NULL;
    if (!kept) return;
    *kept = constraint;
    kept->next = vertex->constraints;
    vertex->constraints = kept;
}

/* An edge that is known gives away both its ends. */
static void constrain_ends(gk_query_graph *match, const gk_pattern_edge *edge, gk_relation relation,
                           const gk_expr *edges) {
    for (size_t end = 0; edges && end < 2; end++)
        constrain(match, edge->ends[end],
                  (gk_constraint){.relation = relation, .value = edges, .by_edge = true});
}

static const gk_expr *earlier_edge(gk_query_graph *match, const gk_pattern_part *element) {
    gk_expr *edge = gk_query_alloc(match->query, 1, sizeof *edge);
    if (edge) *edge = (gk_expr){GK_EXPR_VARIABLE, .slot = element->same_as};
    return edge;
}

static void take_identity(gk_query_graph *match, const gk_expr *variable, gk_relation relation,
                          const gk_expr *value) {
    constrain(match, gk_pattern_vertex_of(match, variable),
              (gk_constraint){.relation = relation, .value = value});
    for (const gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count;
         edge++)
        if (edge->element->variable->slot == variable->slot && !edge->element->repeats)
            constrain_ends(match, edge, relation, value);
}

/* A subject such as toUpper(n.name), which depends on one vertex alone, can be hashed. */
static void take_computed(gk_query_graph *match, const gk_expr *subject, gk_relation relation,
                          const gk_expr *value) {
    gk_slot_set needs = gk_needed_slots(match, subject);
    if (!needs || gk_reads_slots(subject, 0, match->clause->first_slot)) return;
    for (gk_pattern_vertex *vertex = match->vertices;
         vertex < match->vertices + match->vertex_count; vertex++)
        if (needs == gk_slot_bit(match, vertex->variable->slot))
            constrain(match, vertex,
                      (gk_constraint){.subject = subject, .relation = relation, .value = value});
}

static bool is_call_of(const gk_expr *expr, const char *name) {
    return expr->kind == GK_EXPR_CALL && strcmp(expr->function->name, name) == 0;
}

/* `subject` stands in that relation to `value`. */
static void take_relation(gk_query_graph *match, const gk_expr *subject, gk_relation relation,
                          const gk_expr *value) {
    bool is_property = subject->kind == GK_EXPR_PROPERTY;
    bool is_key = is_call_of(subject, "key");
    bool is_id = is_call_of(subject, "id") || is_call_of(subject, "elementId");
    const gk_expr *owner = is_property || is_key || is_id ? subject->arguments[0] : subject;
    bool of_variable = owner->kind == GK_EXPR_VARIABLE;
    if (of_variable && is_property)
        constrain(match, gk_pattern_vertex_of(match, owner),
                  (gk_constraint){NULL, subject, subject->annotation, relation, .value = value});
    else if (of_variable && is_key)
        constrain(match, gk_pattern_vertex_of(match, owner),
                  (gk_constraint){
                      .subject = subject, .relation = relation, .value = value, .on_key = true});
    else if (gk_relation_is_exact(relation) && of_variable)
        take_identity(match, owner, relation, value);
    else if (gk_relation_is_exact(relation))
        take_computed(match, subject, relation, value);
}

static void take_constraints(gk_query_graph *match, const gk_expr *test) {
    /* Of the left side to the right, and of the right to the left. */
    static const gk_relation relations[][2] = {[GK_EQUAL] = {GK_IS, GK_IS},
                                               [GK_LESS] = {GK_UP_TO, GK_FROM},
                                               [GK_AT_MOST] = {GK_UP_TO, GK_FROM},
                                               [GK_GREATER] = {GK_FROM, GK_UP_TO},
                                               [GK_AT_LEAST] = {GK_FROM, GK_UP_TO}};
    gk_expr *const *sides = test->arguments;
    if (test->kind == GK_EXPR_IN || test->kind == GK_EXPR_IN_SET)
        take_relation(match, sides[0], GK_IS_AMONG, sides[1]);
    if (test->kind == GK_EXPR_STARTS_WITH) take_relation(match, sides[0], GK_STARTS_WITH, sides[1]);
    for (size_t i = 2; test->kind == GK_EXPR_COMPARE && i < test->count; i += 2) {
        gk_comparison comparison = (gk_comparison)sides[i - 1]->value.as.integer;
        if (comparison == GK_UNEQUAL) continue;
        take_relation(match, sides[i - 2], relations[comparison][0], sides[i]);
        take_relation(match, sides[i], relations[comparison][1], sides[i - 2]);
    }
}

static void take_later_constraints(gk_query_graph *match, const gk_expr *test) {
    for (size_t i = 0; test->kind == GK_EXPR_AND && i < test->count; i++)
        take_later_constraints(match, test->arguments[i]);
    if (!gk_reads_slots(test, match->clause->end_slot, SIZE_MAX)) take_constraints(match, test);
}

/* The WHERE of a WITH that only passes rows on can guide the search too. */
static void look_ahead(gk_query_graph *match) {
    const gk_clause *next = match->clause->next;
    if (!match->clause->optional && next && next->kind == GK_WITH && next->where &&
        !next->aggregates && !next->distinct && !next->skip && !next->limit)
        take_later_constraints(match, next->where);
}

void gk_match_constrain(gk_query_graph *match) {
    for (const gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count;
         edge++)
        if (edge->element->same_as != GK_NO_SLOT && edge->element->min_hops > 0)
            constrain_ends(match, edge, GK_IS, earlier_edge(match, edge->element));
    for (size_t i = 0; i < match->condition_count; i++)
        take_constraints(match, match->conditions[i].item->expr);
    look_ahead(match);
}
