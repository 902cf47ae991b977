#include "query/plan/query_graph.h"

#include "expr/eval/call.h"
#include "query/plan/slots.h"

gk_slot_set gk_slot_bit(const gk_query_graph *match, size_t slot) {
    const gk_clause *clause = match->clause;
    return slot >= clause->first_slot && slot < clause->weight_slot
               ? (gk_slot_set)1 << (slot - clause->first_slot)
               : 0;
}

gk_slot_set gk_needed_slots(const gk_query_graph *match, const gk_expr *expr) {
    if (!expr) return 0;
    gk_slot_set needs = expr->kind == GK_EXPR_VARIABLE ? gk_slot_bit(match, expr->slot) : 0;
    if (expr->kind == GK_EXPR_SUBQUERY ? ((const gk_subquery *)expr->annotation)->is_random
                                       : expr->function && expr->function->flags & GK_VOLATILE)
        return ~needs;
    for (size_t i = 0; i < expr->count; i++)
        needs |= gk_needed_slots(match, expr->arguments[i]);
    return needs;
}

gk_pattern_vertex *gk_pattern_vertex_of(const gk_query_graph *match, const gk_expr *expr) {
    for (size_t i = 0; expr->kind == GK_EXPR_VARIABLE && i < match->vertex_count; i++)
        if (match->vertices[i].variable->slot == expr->slot) return &match->vertices[i];
    return NULL;
}

static gk_pattern_vertex *add_vertex(gk_query_graph *match, const gk_pattern_part *element) {
    gk_pattern_vertex *vertex = gk_pattern_vertex_of(match, element->variable);
    size_t count = match->query->graph.schema->key_space_count;
    if (vertex) return vertex;
    vertex = &match->vertices[match->vertex_count++];
    *vertex = (gk_pattern_vertex){element->variable,
                                  .spaces = gk_query_alloc(match->query, count, sizeof(gk_truth))};
    for (size_t i = 0; vertex->spaces && i < count; i++)
        vertex->spaces[i] = GK_TRUE;
    return vertex;
}

static void add_edge(gk_query_graph *match, const gk_pattern *pattern,
                     const gk_pattern_part *left) {
    const gk_schema *schema = match->query->graph.schema;
    const gk_pattern_part *element = left->next;
    bool *types = gk_query_alloc(match->query, schema->edge_type_count, sizeof *types);
    gk_pattern_edge *edge = &match->edges[match->edge_count++];
    *edge = (gk_pattern_edge){
        element,
        pattern,
        {add_vertex(match, left), add_vertex(match, element->next)},
        .filter = {{element->arrow != GK_LEFTWARD, element->arrow != GK_RIGHTWARD},
                   .types = types}};
    edge->ends[0]->edges++;
    edge->ends[1]->edges++;
    for (uint32_t i = 0; types && i < schema->edge_type_count; i++) {
        types[i] = !element->types || gk_labels_of_type(element->types, &schema->edge_types[i]);
        if (types[i] && !edge->filter.end_type) edge->filter.first_type = i;
        if (types[i]) edge->filter.end_type = i + 1;
    }
}

static void take_labels(gk_query_graph *match, const gk_expr *test) {
    const gk_graph *graph = &match->query->graph;
    gk_pattern_vertex *vertex = gk_pattern_vertex_of(match, test->arguments[0]);
    for (size_t i = 0; vertex && i < graph->schema->key_space_count; i++) {
        gk_truth truth =
            gk_labels_of_space(graph, test->arguments[1], &graph->schema->key_spaces[i]);
        if (truth != GK_TRUE && vertex->spaces[i] != GK_FALSE) vertex->spaces[i] = truth;
    }
}

/* Estimates how many vertices have the labels. Where only some of a key space do, it guesses
 * half. */
static void count_vertices(const gk_schema *schema, gk_pattern_vertex *vertex) {
    for (size_t i = 0; i < schema->key_space_count; i++)
        vertex->count += (double)schema->key_spaces[i].count *
                         (vertex->spaces[i] == GK_UNKNOWN ? 0.5 : vertex->spaces[i] == GK_TRUE);
}

static void constrain(gk_query_graph *match, gk_pattern_vertex *vertex,
                      gk_property_filter constraint) {
    gk_property_filter *kept = vertex ? gk_query_alloc(match->query, 1, sizeof *kept) : NULL;
    if (!kept) return;
    *kept = constraint;
    kept->next = vertex->constraints;
    vertex->constraints = kept;
}

/* Constrains both ends of a pattern edge to be ends of the given edges. */
static void constrain_ends(gk_query_graph *match, const gk_pattern_edge *edge, gk_relation relation,
                           const gk_expr *edges) {
    for (size_t end = 0; edges && end < 2; end++)
        constrain(match, edge->ends[end],
                  (gk_property_filter){.relation = relation, .value = edges, .by_edge = true});
}

static const gk_expr *earlier_edge(gk_query_graph *match, const gk_pattern_part *element) {
    gk_expr *edge = gk_query_alloc(match->query, 1, sizeof *edge);
    if (edge) *edge = (gk_expr){GK_EXPR_VARIABLE, .slot = element->same_as};
    return edge;
}

static void take_identity(gk_query_graph *match, const gk_expr *variable, gk_relation relation,
                          const gk_expr *value) {
    constrain(match, gk_pattern_vertex_of(match, variable),
              (gk_property_filter){.relation = relation, .value = value});
    for (const gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count;
         edge++)
        if (edge->element->variable->slot == variable->slot && !edge->element->repeats)
            constrain_ends(match, edge, relation, value);
}

/* Adds a constraint for a hash join, if the subject depends on one vertex alone, as toUpper(n.name)
 * does. */
static void take_computed(gk_query_graph *match, const gk_expr *subject, gk_relation relation,
                          const gk_expr *value) {
    gk_slot_set needs = gk_needed_slots(match, subject);
    if (!needs || gk_reads_slots(subject, 0, match->clause->first_slot)) return;
    for (gk_pattern_vertex *vertex = match->vertices;
         vertex < match->vertices + match->vertex_count; vertex++)
        if (needs == gk_slot_bit(match, vertex->variable->slot))
            constrain(
                match, vertex,
                (gk_property_filter){.subject = subject, .relation = relation, .value = value});
}

static bool is_call_of(const gk_expr *expr, const char *name) {
    return expr->kind == GK_EXPR_CALL && strcmp(expr->function->name, name) == 0;
}

/* Adds any constraint that follows from `subject` having this relation to `value`. */
static void take_relation(gk_query_graph *match, const gk_expr *subject, gk_relation relation,
                          const gk_expr *value) {
    bool is_property = subject->kind == GK_EXPR_PROPERTY;
    bool is_key = is_call_of(subject, "key");
    bool is_id = is_call_of(subject, "id") || is_call_of(subject, "elementId");
    const gk_expr *owner = is_property || is_key || is_id ? subject->arguments[0] : subject;
    bool of_variable = owner->kind == GK_EXPR_VARIABLE;
    if (of_variable && is_property)
        constrain(
            match, gk_pattern_vertex_of(match, owner),
            (gk_property_filter){NULL, subject, subject->annotation, relation, .value = value});
    else if (of_variable && is_key)
        constrain(match, gk_pattern_vertex_of(match, owner),
                  (gk_property_filter){
                      .subject = subject, .relation = relation, .value = value, .on_key = true});
    else if (gk_relation_is_exact(relation) && of_variable)
        take_identity(match, owner, relation, value);
    else if (gk_relation_is_exact(relation))
        take_computed(match, subject, relation, value);
}

static void take_constraints(gk_query_graph *match, const gk_expr *test) {
    /* The relation of the left side to the right, and that of the right to the left. */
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

/* Also takes constraints from the WHERE of a following WITH, if that only passes rows on. */
static void look_ahead(gk_query_graph *match) {
    const gk_clause *next = match->clause->next;
    if (!match->clause->optional && next && next->kind == GK_WITH && next->where &&
        !next->aggregates && !next->distinct && !next->skip && !next->limit)
        take_later_constraints(match, next->where);
}

static void collect_constraints(gk_query_graph *match) {
    for (const gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count;
         edge++)
        if (edge->element->same_as != GK_NO_SLOT && edge->element->min_hops > 0)
            constrain_ends(match, edge, GK_IS, earlier_edge(match, edge->element));
    for (size_t i = 0; i < match->condition_count; i++)
        take_constraints(match, match->conditions[i].item->expr);
    look_ahead(match);
}

static size_t vertices_in(const gk_pattern *pattern) {
    size_t count = 1;
    for (const gk_pattern_part *at = pattern->elements; at->next; at = at->next->next)
        count++;
    return count;
}

bool gk_query_graph_init(gk_query_graph *match, gk_query *query, const gk_clause *clause) {
    size_t count = 0;
    for (const gk_pattern *pattern = clause->patterns; pattern; pattern = pattern->next)
        count += vertices_in(pattern);
    *match = (gk_query_graph){query, clause,
                              .vertices = gk_query_alloc(query, count, sizeof(gk_pattern_vertex))};
    match->edges = gk_query_alloc(query, count, sizeof(gk_pattern_edge));
    match->conditions =
        gk_query_alloc(query, gk_item_list_length(clause->items), sizeof(gk_condition));
    if (!match->vertices || !match->edges || !match->conditions) return false;
    for (const gk_pattern *pattern = clause->patterns; pattern; pattern = pattern->next) {
        add_vertex(match, pattern->elements);
        for (const gk_pattern_part *at = pattern->elements; at->next; at = at->next->next)
            add_edge(match, pattern, at);
    }
    for (const gk_item *item = clause->items; item && !query->failure.status; item = item->next) {
        match->conditions[match->condition_count++] =
            (gk_condition){item, .needs = gk_needed_slots(match, item->expr)};
        if (item->expr->kind == GK_EXPR_LABELS) take_labels(match, item->expr);
    }
    if (!query->failure.status) collect_constraints(match);
    for (size_t i = 0; !query->failure.status && i < match->vertex_count; i++)
        count_vertices(query->graph.schema, &match->vertices[i]);
    return !query->failure.status;
}
