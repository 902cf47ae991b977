/* Makes the picture of a MATCH from its clause. */
#include "query/plan/query_graph.h"

#include "query/functions.h"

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

/* Where only some of a key space have the labels, it guesses half. */
static void count_vertices(const gk_schema *schema, gk_pattern_vertex *vertex) {
    for (size_t i = 0; i < schema->key_space_count; i++)
        vertex->count += (double)schema->key_spaces[i].count *
                         (vertex->spaces[i] == GK_UNKNOWN ? 0.5 : vertex->spaces[i] == GK_TRUE);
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
    if (!query->failure.status) gk_match_constrain(match);
    for (size_t i = 0; !query->failure.status && i < match->vertex_count; i++)
        count_vertices(query->graph.schema, &match->vertices[i]);
    return !query->failure.status;
}
