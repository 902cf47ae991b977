#include "query/match.h"

#include "query/functions.h"

gk_slot_set gk_match_slot(const gk_match *match, size_t slot) {
    const gk_clause *clause = match->clause;
    return slot >= clause->first_slot && slot < clause->weight_slot
               ? (gk_slot_set)1 << (slot - clause->first_slot)
               : 0;
}

gk_slot_set gk_match_needs(const gk_match *match, const gk_expr *expr) {
    if (!expr) return 0;
    gk_slot_set needs = expr->kind == GK_EXPR_VARIABLE ? gk_match_slot(match, expr->slot) : 0;
    if (expr->kind == GK_EXPR_SUBQUERY ? ((const gk_subquery *)expr->hosted)->is_random
                                       : expr->function && expr->function->flags & GK_RANDOM)
        return ~needs;
    for (size_t i = 0; i < expr->count; i++)
        needs |= gk_match_needs(match, expr->arguments[i]);
    return needs;
}

gk_match_vertex *gk_match_vertex_of(const gk_match *match, const gk_expr *expr) {
    for (size_t i = 0; expr->kind == GK_EXPR_VARIABLE && i < match->vertex_count; i++)
        if (match->vertices[i].variable->slot == expr->slot) return &match->vertices[i];
    return NULL;
}

static gk_match_vertex *add_vertex(gk_match *match, const gk_pattern_part *element) {
    gk_match_vertex *vertex = gk_match_vertex_of(match, element->variable);
    size_t count = match->query->graph.schema->key_space_count;
    if (vertex) return vertex;
    vertex = &match->vertices[match->vertex_count++];
    *vertex = (gk_match_vertex){element->variable,
                                .spaces = gk_query_alloc(match->query, count, sizeof(gk_truth))};
    for (size_t i = 0; vertex->spaces && i < count; i++)
        vertex->spaces[i] = GK_TRUE;
    return vertex;
}

static void constrain(gk_match *match, gk_match_vertex *vertex, gk_constraint constraint) {
    gk_constraint *kept = vertex ? gk_query_alloc(match->query, 1, sizeof *kept) : NULL;
    if (!kept) return;
    *kept = constraint;
    kept->next = vertex->constraints;
    vertex->constraints = kept;
}

/* An edge from an earlier clause gives away both its ends. */
static void constrain_ends(gk_match *match, const gk_link *link) {
    gk_expr *edge = gk_query_alloc(match->query, 1, sizeof *edge);
    if (!edge) return;
    *edge = (gk_expr){GK_EXPR_VARIABLE, .slot = link->element->same_as,
                      .source = gk_bytes_of(link->element->variable->name)};
    for (size_t end = 0; end < 2; end++)
        constrain(match, link->ends[end], (gk_constraint){.relation = GK_IS_AMONG, .value = edge});
}

static void add_link(gk_match *match, const gk_pattern *pattern, const gk_pattern_part *left) {
    const gk_schema *schema = match->query->graph.schema;
    const gk_pattern_part *element = left->next;
    bool *types = gk_query_alloc(match->query, schema->edge_type_count, sizeof *types);
    gk_link *link = &match->links[match->link_count++];
    *link = (gk_link){
        element,
        pattern,
        {add_vertex(match, left), add_vertex(match, element->next)},
        .route = {{element->arrow != GK_LEFTWARD, element->arrow != GK_RIGHTWARD}, .types = types}};
    link->ends[0]->links++;
    link->ends[1]->links++;
    for (uint32_t i = 0; types && i < schema->edge_type_count; i++) {
        types[i] = !element->types || gk_labels_of_type(element->types, &schema->edge_types[i]);
        if (types[i] && !link->route.end_type) link->route.first_type = i;
        if (types[i]) link->route.end_type = i + 1;
    }
    if (element->same_as != GK_NO_SLOT && element->least > 0) constrain_ends(match, link);
}

/* `subject` stands in that relation to `value`. */
static void take_relation(gk_match *match, const gk_expr *subject, gk_relation relation,
                          const gk_expr *value) {
    bool id = subject->kind == GK_EXPR_CALL && (strcmp(subject->function->name, "id") == 0 ||
                                                strcmp(subject->function->name, "elementId") == 0);
    const gk_property_name *field = subject->kind == GK_EXPR_PROPERTY ? subject->hosted : NULL;
    if (field || relation <= GK_IS_AMONG)
        constrain(match, gk_match_vertex_of(match, field || id ? subject->arguments[0] : subject),
                  (gk_constraint){NULL, field, relation, value});
}

static void take_constraints(gk_match *match, const gk_expr *test) {
    gk_expr *const *sides = test->arguments;
    if (test->kind == GK_EXPR_IN || test->kind == GK_EXPR_IN_SET)
        take_relation(match, sides[0], GK_IS_AMONG, sides[1]);
    if (test->kind == GK_EXPR_STARTS_WITH) take_relation(match, sides[0], GK_STARTS_WITH, sides[1]);
    for (size_t i = 2; test->kind == GK_EXPR_COMPARE && i < test->count; i += 2) {
        gk_comparison comparison = (gk_comparison)sides[i - 1]->value.as.integer;
        bool below = comparison == GK_LESS || comparison == GK_AT_MOST;
        if (comparison == GK_UNEQUAL) continue;
        take_relation(match, sides[i - 2],
                      comparison == GK_EQUAL ? GK_IS
                      : below                ? GK_UP_TO
                                             : GK_FROM,
                      sides[i]);
        take_relation(match, sides[i],
                      comparison == GK_EQUAL ? GK_IS
                      : below                ? GK_FROM
                                             : GK_UP_TO,
                      sides[i - 2]);
    }
}

static void take_labels(gk_match *match, const gk_expr *test) {
    const gk_graph *graph = &match->query->graph;
    gk_match_vertex *vertex = gk_match_vertex_of(match, test->arguments[0]);
    for (size_t i = 0; vertex && i < graph->schema->key_space_count; i++) {
        gk_truth truth =
            gk_labels_of_space(graph, test->arguments[1], &graph->schema->key_spaces[i]);
        if (truth != GK_TRUE && vertex->spaces[i] != GK_FALSE) vertex->spaces[i] = truth;
    }
}

static void count_vertices(const gk_schema *schema, gk_match_vertex *vertex) {
    for (size_t i = 0; i < schema->key_space_count; i++)
        vertex->count += (double)schema->key_spaces[i].count *
                         (vertex->spaces[i] == GK_UNKNOWN ? 0.5 : vertex->spaces[i]);
}

static size_t vertices_in(const gk_pattern *pattern) {
    size_t count = 1;
    for (const gk_pattern_part *at = pattern->elements; at->next; at = at->next->next)
        count++;
    return count;
}

bool gk_match_init(gk_match *match, gk_query *query, const gk_clause *clause) {
    size_t count = 0;
    for (const gk_pattern *pattern = clause->patterns; pattern; pattern = pattern->next)
        count += vertices_in(pattern);
    *match = (gk_match){query, clause,
                        .vertices = gk_query_alloc(query, count, sizeof(gk_match_vertex))};
    match->links = gk_query_alloc(query, count, sizeof(gk_link));
    match->conditions = gk_query_alloc(query, gk_items_count(clause->items), sizeof(gk_condition));
    if (!match->vertices || !match->links || !match->conditions) return false;
    for (const gk_pattern *pattern = clause->patterns; pattern; pattern = pattern->next) {
        add_vertex(match, pattern->elements);
        for (const gk_pattern_part *at = pattern->elements; at->next; at = at->next->next)
            add_link(match, pattern, at);
    }
    for (const gk_item *item = clause->items; item && !query->failure.status; item = item->next) {
        match->conditions[match->condition_count++] =
            (gk_condition){item, .needs = gk_match_needs(match, item->expr)};
        (item->expr->kind == GK_EXPR_LABELS ? take_labels : take_constraints)(match, item->expr);
    }
    for (size_t i = 0; !query->failure.status && i < match->vertex_count; i++)
        count_vertices(query->graph.schema, &match->vertices[i]);
    return !query->failure.status;
}
