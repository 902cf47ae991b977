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

/* An edge that is known gives away both its ends. */
static void constrain_ends(gk_match *match, const gk_match_link *link, gk_relation relation,
                           const gk_expr *edges) {
    for (size_t end = 0; edges && end < 2; end++)
        constrain(match, link->ends[end],
                  (gk_constraint){.relation = relation, .value = edges, .by_edge = true});
}

static const gk_expr *earlier_edge(gk_match *match, const gk_pattern_part *element) {
    gk_expr *edge = gk_query_alloc(match->query, 1, sizeof *edge);
    if (edge) *edge = (gk_expr){GK_EXPR_VARIABLE, .slot = element->same_as};
    return edge;
}

static void add_link(gk_match *match, const gk_pattern *pattern, const gk_pattern_part *left) {
    const gk_schema *schema = match->query->graph.schema;
    const gk_pattern_part *element = left->next;
    bool *types = gk_query_alloc(match->query, schema->edge_type_count, sizeof *types);
    gk_match_link *link = &match->links[match->link_count++];
    *link = (gk_match_link){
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
    if (element->same_as != GK_NO_SLOT && element->least > 0)
        constrain_ends(match, link, GK_IS, earlier_edge(match, element));
}

/* Whether it uses no variable but that one and its loops' own. */
static bool is_only_of(const gk_query *query, const gk_expr *expr, size_t slot,
                       size_t first_local) {
    for (size_t i = 0; expr && i < expr->count; i++)
        if (!is_only_of(query, expr->arguments[i], slot, first_local)) return false;
    return !expr || expr->kind != GK_EXPR_VARIABLE || expr->slot == slot ||
           (expr->slot >= first_local && gk_query_variable(query, expr->slot)->is_local);
}

static void take_identity(gk_match *match, const gk_expr *variable, gk_relation relation,
                          const gk_expr *value) {
    constrain(match, gk_match_vertex_of(match, variable),
              (gk_constraint){.relation = relation, .value = value});
    for (const gk_match_link *link = match->links; link < match->links + match->link_count; link++)
        if (link->element->variable->slot == variable->slot && !link->element->repeats)
            constrain_ends(match, link, relation, value);
}

/* `subject` stands in that relation to `value`. */
static void take_relation(gk_match *match, const gk_expr *subject, gk_relation relation,
                          const gk_expr *value) {
    bool id = subject->kind == GK_EXPR_CALL && (strcmp(subject->function->name, "id") == 0 ||
                                                strcmp(subject->function->name, "elementId") == 0);
    const gk_expr *owner =
        id || subject->kind == GK_EXPR_PROPERTY ? subject->arguments[0] : subject;
    if (owner->kind == GK_EXPR_VARIABLE && subject->kind == GK_EXPR_PROPERTY)
        constrain(match, gk_match_vertex_of(match, owner),
                  (gk_constraint){NULL, subject, subject->hosted, relation, .value = value});
    else if (owner->kind == GK_EXPR_VARIABLE && relation <= GK_IS_AMONG)
        take_identity(match, owner, relation, value);
    gk_slot_set needs = owner->kind != GK_EXPR_VARIABLE && relation <= GK_IS_AMONG
                            ? gk_match_needs(match, subject)
                            : 0;
    for (gk_match_vertex *vertex = match->vertices;
         needs && vertex < match->vertices + match->vertex_count; vertex++)
        if (needs == gk_match_slot(match, vertex->variable->slot) &&
            is_only_of(match->query, subject, vertex->variable->slot, match->clause->first_slot))
            constrain(match, vertex,
                      (gk_constraint){.subject = subject, .relation = relation, .value = value});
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

static bool has_slots_from(const gk_expr *expr, size_t first) {
    for (size_t i = 0; expr && i < expr->count; i++)
        if (has_slots_from(expr->arguments[i], first)) return true;
    return expr && expr->kind == GK_EXPR_VARIABLE && expr->slot >= first;
}

static void take_later_constraints(gk_match *match, const gk_expr *test) {
    for (size_t i = 0; test->kind == GK_EXPR_AND && i < test->count; i++)
        take_later_constraints(match, test->arguments[i]);
    if (!has_slots_from(test, match->clause->end_slot)) take_constraints(match, test);
}

/* The WHERE of a WITH that only passes rows on can guide the search too. */
static void look_ahead(gk_match *match) {
    const gk_clause *next = match->clause->next;
    if (!match->clause->optional && next && next->kind == GK_WITH && next->where &&
        !next->aggregates && !next->distinct && !next->skip && !next->limit)
        take_later_constraints(match, next->where);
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
    match->links = gk_query_alloc(query, count, sizeof(gk_match_link));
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
    look_ahead(match);
    for (size_t i = 0; !query->failure.status && i < match->vertex_count; i++)
        count_vertices(query->graph.schema, &match->vertices[i]);
    return !query->failure.status;
}
