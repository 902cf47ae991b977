#include "query/plan/query_graph.h"

#include "expr/eval/call.h"
#include "query/plan/slots.h"

gk_slot_set gk_slot_bit(const gk_query_graph *match, size_t slot) {
    const gk_clause *clause = match->clause;
    return slot >= clause->first_slot && slot < clause->patterns_end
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

void gk_drop_condition(gk_query_graph *match, gk_condition *condition, const gk_expr *part) {
    condition->placed = true;
    if (part->kind == GK_EXPR_VARIABLE) gk_variable_at(match->query, part->slot)->uses--;
    for (size_t i = 0; i < part->count; i++)
        gk_drop_condition(match, condition, part->arguments[i]);
}

void gk_drop_unused_paths(gk_query_graph *match) {
    for (gk_condition *at = match->conditions; at < match->conditions + match->condition_count;
         at++)
        if (!at->placed && at->item->name &&
            gk_variable_at(match->query, at->item->slot)->uses == 0)
            gk_drop_condition(match, at, at->item->expr);
}

static void take_labels(const gk_graph *graph, gk_pattern_vertex *vertex, const gk_expr *labels) {
    for (size_t i = 0; vertex && i < graph->schema->key_space_count; i++) {
        gk_truth truth = gk_labels_of_space(graph, labels, &graph->schema->key_spaces[i]);
        if (truth != GK_TRUE && vertex->spaces[i] != GK_FALSE) vertex->spaces[i] = truth;
    }
}

static gk_pattern_vertex *add_vertex(gk_query_graph *match, const gk_pattern_part *element) {
    gk_pattern_vertex *vertex = gk_pattern_vertex_of(match, element->variable);
    size_t count = match->query->graph.schema->key_space_count;
    if (vertex) return vertex;
    vertex = &match->vertices[match->vertex_count++];
    *vertex = (gk_pattern_vertex){
        element->variable, .spaces = gk_prepared_alloc(match->query, count, sizeof(gk_truth))};
    for (size_t i = 0; vertex->spaces && i < count; i++)
        vertex->spaces[i] = GK_TRUE;
    const gk_variable *variable = gk_variable_at(match->query, element->variable->slot);
    if (!gk_vertex_is_known(match, vertex) || !variable->labels ||
        variable->static_type.type != GK_VERTEX ||
        !(vertex->earlier_spaces = gk_prepared_alloc(match->query, count, sizeof(bool))))
        return vertex;
    take_labels(&match->query->graph, vertex, variable->labels);
    for (size_t i = 0; i < count; i++)
        vertex->earlier_spaces[i] = vertex->spaces[i] != GK_FALSE;
    return vertex;
}

/* Marks the types of an edge, or those of all the edges in its body. */
static void mark_types(const gk_schema *schema, const gk_pattern_part *element, bool *types) {
    for (const gk_pattern_part *at = element->body; at && at->next; at = at->next->next)
        mark_types(schema, at->next, types);
    for (uint32_t i = 0; !element->body && i < schema->edge_type_count; i++)
        types[i] |= !element->types || gk_labels_of_type(element->types, &schema->edge_types[i]);
}

gk_edge_filter gk_filter_of(gk_prepared *query, const gk_pattern_part *element) {
    const gk_schema *schema = query->graph.schema;
    bool *types = gk_prepared_alloc(query, schema->edge_type_count, sizeof *types);
    if (!types) return (gk_edge_filter){0};
    mark_types(schema, element, types);
    gk_edge_filter filter = gk_edge_filter_of_types(schema, types);
    filter.directions[GK_OUT] = element->arrow != GK_LEFTWARD;
    filter.directions[GK_IN] = element->arrow != GK_RIGHTWARD;
    return filter;
}

/* Returns an edge that repeats and matches all that the edges behind a vertex do, and more. */
static const gk_pattern_part *cover(gk_prepared *query, const gk_pattern_part *first) {
    gk_pattern_part *all = gk_prepared_alloc(query, 1, sizeof *all);
    if (!all) return first->next;
    *all = (gk_pattern_part){.variable = first->next->variable,
                             .arrow = gk_common_arrow(first),
                             .repeats = true,
                             .same_as = GK_NO_SLOT,
                             .body = (gk_pattern_part *)first};
    for (const gk_pattern_part *at = first; at->next; at = all->next = at->next->next) {
        all->min_hops += gk_min(at->next->min_hops, UINT64_MAX - all->min_hops);
        all->max_hops += gk_min(at->next->max_hops, UINT64_MAX - all->max_hops);
    }
    return all;
}

/* Adds the edge that starts at a vertex of a pattern, and returns the vertex at which it ends. */
static const gk_pattern_part *add_edge(gk_query_graph *match, const gk_pattern *pattern,
                                       const gk_pattern_part *left) {
    size_t parts = pattern->choice == GK_SELECTED ? gk_edge_count(left) : 1;
    const gk_pattern_part *element = parts > 1 ? cover(match->query, left) : left->next;
    gk_pattern_edge *edge = &match->edges[match->edge_count++];
    *edge = (gk_pattern_edge){element,
                              pattern,
                              left,
                              parts,
                              .ends = {add_vertex(match, left), add_vertex(match, element->next)},
                              .filter = gk_filter_of(match->query, element)};
    edge->ends[0]->edges |= gk_edge_bit(match, edge);
    edge->ends[1]->edges |= gk_edge_bit(match, edge);
    return element->next;
}

/* Finds what an edge sets and what it needs. A selector needs the vertices of other patterns, for
 * its conditions, and each end that it also passes on the way. */
static void find_slots(gk_query_graph *match, gk_pattern_edge *edge) {
    const gk_clause *clause = match->clause;
    for (const gk_pattern_part *at = edge->first->next; at != edge->element->next; at = at->next) {
        *(gk_pattern_vertex_of(match, at->variable) ? &edge->needs : &edge->inner) |=
            gk_slot_bit(match, at->variable->slot);
        for (const gk_item *item = at->conditions; item; item = item->next)
            for (size_t slot = clause->first_slot; slot < clause->patterns_end; slot++)
                edge->needs |=
                    gk_reads_slots(item->expr, slot, slot + 1) ? gk_slot_bit(match, slot) : 0;
    }
    for (const gk_pattern_vertex *at = match->vertices;
         edge->pattern->choice == GK_SELECTED && at < match->vertices + match->vertex_count; at++)
        edge->needs |= at->edges ? 0 : gk_slot_bit(match, at->variable->slot);
}

/* What a quantified path pattern needs must be found without following another. */
static bool check_needs(gk_query_graph *match, const gk_pattern_edge *edge) {
    gk_slot_set left = edge->needs;
    for (size_t i = 0; left && i < match->vertex_count; i++)
        left &= ~gk_slot_bit(match, match->vertices[i].variable->slot);
    for (size_t i = 0; left && i < match->edge_count; i++)
        if (!match->edges[i].element->repeats && !match->edges[i].pattern->choice)
            left &= ~match->edges[i].inner;
    return !left ||
           gk_prepared_fail(match->query, edge->first->variable->offset,
                            "a condition in a quantified path pattern cannot use a path, a list of "
                            "edges or vertices, or what lies within a selector; put the whole path "
                            "in parentheses, with a WHERE all(...) at their end");
}

static bool share_a_type(const gk_edge_filter *a, const gk_edge_filter *b) {
    for (uint32_t type = a->first_type; type < a->end_type; type++)
        if (a->types[type] && b->types[type]) return true;
    return false;
}

/* A shortest path may share edges with any other part of the pattern. */
static void find_rivals(gk_query_graph *match, gk_pattern_edge *edge) {
    for (const gk_pattern_edge *other = match->edges; other < match->edges + match->edge_count;
         other++)
        if (other != edge && !other->pattern->choice && !edge->pattern->choice &&
            share_a_type(&edge->filter, &other->filter))
            edge->rivals |= gk_edge_bit(match, other);
}

/* Marks the key spaces in which the schema has the edges that one end of a pattern edge needs. */
static void mark_ends(const gk_schema *schema, const gk_pattern_edge *edge, size_t end,
                      bool *marks) {
    const gk_truth *far = edge->ends[!end]->spaces;
    for (uint32_t type = edge->filter.first_type; type < edge->filter.end_type; type++) {
        for (size_t i = 0;
             edge->filter.types[type] && i < schema->edge_types[type].connection_count; i++) {
            const gk_connection *connection = &schema->edge_types[type].connections[i];
            size_t ends[] = {(size_t)(connection->from - schema->key_spaces),
                             (size_t)(connection->to - schema->key_spaces)};
            for (gk_direction direction = GK_OUT; direction <= GK_IN; direction++)
                marks[ends[direction]] |=
                    gk_pattern_edge_goes(edge, end, direction) &&
                    (edge->element->repeats || far[ends[!direction]] != GK_FALSE);
        }
    }
}

/* Finds where a vertex can be, and estimates how many fit. Where only some of a key space have the
 * labels, it guesses half. */
static void fit(gk_query_graph *match, gk_pattern_vertex *vertex) {
    const gk_schema *schema = match->query->graph.schema;
    size_t count = schema->key_space_count;
    if (!(vertex->fits = gk_prepared_alloc(match->query, 2 * count, sizeof(bool)))) return;
    bool *marks = vertex->fits + count;
    for (size_t i = 0; i < count; i++)
        vertex->fits[i] = vertex->spaces[i] != GK_FALSE;
    for (gk_edge_set left = vertex->edges; left; left &= left - 1) {
        const gk_pattern_edge *edge = &match->edges[__builtin_ctzll(left)];
        if (edge->element->repeats && edge->element->min_hops == 0) continue;
        memset(marks, 0, count);
        mark_ends(schema, edge, edge->ends[0] != vertex, marks);
        for (size_t i = 0; i < count; i++)
            vertex->fits[i] &= marks[i];
    }
    for (size_t i = 0; i < count; i++)
        if (vertex->fits[i])
            vertex->count +=
                (double)schema->key_spaces[i].count * (vertex->spaces[i] == GK_UNKNOWN ? 0.5 : 1);
}

static size_t count_uses(const gk_expr *expr, size_t slot) {
    size_t count = expr && expr->kind == GK_EXPR_VARIABLE && expr->slot == slot;
    for (size_t i = 0; expr && i < expr->count; i++)
        count += count_uses(expr->arguments[i], slot);
    return count;
}

static bool is_read_later(const gk_query_graph *match, const gk_expr *variable) {
    const gk_variable *own = gk_variable_at(match->query, variable->slot);
    size_t uses = own->counts;
    for (const gk_condition *at = match->conditions;
         at < match->conditions + match->condition_count; at++)
        if (!at->placed && at->needs & gk_slot_bit(match, variable->slot))
            uses += count_uses(at->item->expr, variable->slot);
    return own->uses > uses;
}

static void constrain(gk_query_graph *match, gk_pattern_vertex *vertex,
                      gk_property_filter constraint) {
    gk_property_filter *kept = vertex ? gk_prepared_alloc(match->query, 1, sizeof *kept) : NULL;
    if (!kept) return;
    *kept = constraint;
    kept->next = vertex->constraints;
    vertex->constraints = kept;
    match->constraint_count++;
}

/* Constrains both ends of a pattern edge to be ends of the given edges. */
static void constrain_ends(gk_query_graph *match, const gk_pattern_edge *edge, gk_relation relation,
                           const gk_expr *edges) {
    for (size_t end = 0; edges && end < 2; end++)
        constrain(match, edge->ends[end],
                  (gk_property_filter){.relation = relation, .value = edges, .by_edge = true});
}

static const gk_expr *earlier_edge(gk_query_graph *match, const gk_pattern_part *element) {
    gk_expr *edge = gk_prepared_alloc(match->query, 1, sizeof *edge);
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

/* Adds any constraint that follows from `subject` having this relation to `value`. */
static void take_relation(gk_query_graph *match, const gk_expr *subject, gk_relation relation,
                          const gk_expr *value) {
    bool is_property = subject->kind == GK_EXPR_PROPERTY;
    bool is_key = gk_is_call_of(subject, "key");
    bool is_id = gk_is_call_of(subject, "id") || gk_is_call_of(subject, "elementId");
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

static void take_conjuncts(gk_query_graph *match, const gk_expr *test);

static size_t count_sides(const gk_expr *test) {
    return test->kind == GK_EXPR_OR
               ? count_sides(test->arguments[0]) + count_sides(test->arguments[1])
               : 1;
}

/* Takes the constraints of each side apart, as if that were the vertex's only condition. */
static void take_sides(gk_query_graph *match, const gk_expr *test, gk_alternatives *all) {
    if (test->kind == GK_EXPR_OR) {
        take_sides(match, test->arguments[0], all);
        take_sides(match, test->arguments[1], all);
        return;
    }
    take_conjuncts(match, test);
    for (size_t i = 0; i < match->vertex_count; i++) {
        all[i].sides[all[i].count++] = match->vertices[i].constraints;
        match->vertices[i].constraints = NULL;
    }
}

static void take_alternatives(gk_query_graph *match, const gk_expr *test) {
    enum { MOST_SIDES = 64 };
    size_t sides = count_sides(test);
    gk_query_graph apart = *match;
    if (sides > MOST_SIDES) return;
    apart.edge_count = 0;
    apart.vertices =
        gk_prepared_alloc(match->query, match->vertex_count, sizeof(gk_pattern_vertex));
    gk_alternatives *all = gk_prepared_alloc(match->query, match->vertex_count, sizeof *all);
    for (size_t i = 0; apart.vertices && all && i < match->vertex_count; i++) {
        apart.vertices[i].variable = match->vertices[i].variable;
        all[i].sides = gk_prepared_alloc(match->query, sides, sizeof(gk_property_filter *));
    }
    if (!all || match->query->failure.status) return;
    take_sides(&apart, test, all);
    for (size_t i = 0; i < match->vertex_count; i++) {
        size_t constrained = 0;
        while (constrained < sides && all[i].sides[constrained])
            constrained++;
        if (constrained < sides) continue;
        all[i].next = match->vertices[i].alternatives;
        match->vertices[i].alternatives = &all[i];
    }
}

static void take_constraints(gk_query_graph *match, const gk_expr *test) {
    /* The relation of the left side to the right, and that of the right to the left. */
    static const gk_relation relations[][2] = {[GK_EQUAL] = {GK_IS, GK_IS},
                                               [GK_LESS] = {GK_UP_TO, GK_FROM},
                                               [GK_AT_MOST] = {GK_UP_TO, GK_FROM},
                                               [GK_GREATER] = {GK_FROM, GK_UP_TO},
                                               [GK_AT_LEAST] = {GK_FROM, GK_UP_TO}};
    gk_expr *const *sides = test->arguments;
    if (test->kind == GK_EXPR_OR) take_alternatives(match, test);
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

static void take_conjuncts(gk_query_graph *match, const gk_expr *test) {
    for (size_t i = 0; test->kind == GK_EXPR_AND && i < test->count; i++)
        take_conjuncts(match, test->arguments[i]);
    if (test->kind != GK_EXPR_OR) take_constraints(match, test);
}

static void take_later_constraints(gk_query_graph *match, const gk_expr *test) {
    for (size_t i = 0; test->kind == GK_EXPR_AND && i < test->count; i++)
        take_later_constraints(match, test->arguments[i]);
    if (!gk_reads_slots(test, match->clause->end_slot, SIZE_MAX)) take_constraints(match, test);
}

static bool only_passes_rows(const gk_clause *clause) {
    return (clause->kind == GK_WITH || clause->kind == GK_LET) && !clause->aggregates &&
           !clause->distinct && !clause->skip && !clause->limit;
}

/* Also takes constraints from the conditions of the following clauses that only pass rows on. */
static void look_ahead(gk_query_graph *match) {
    for (const gk_clause *next = match->clause->next;
         !match->clause->optional && next && only_passes_rows(next); next = next->next)
        if (next->where) take_later_constraints(match, next->where);
}

/* Guesses what a condition costs and lets pass, from its form alone. */
static void guess_condition(gk_condition *condition, bool is_constraint) {
    const gk_expr *test = condition->item->expr;
    const gk_expr *positive = test->kind == GK_EXPR_NOT ? test->arguments[0] : test;
    bool is_of_text = test->kind >= GK_EXPR_STARTS_WITH && test->kind <= GK_EXPR_MATCHES;
    int64_t comparison = test->kind == GK_EXPR_COMPARE ? test->arguments[1]->value.as.integer : -1;
    bool is_equality =
        comparison == GK_EQUAL || test->kind == GK_EXPR_IN || test->kind == GK_EXPR_IN_SET;
    bool is_counted = is_constraint || condition->item->name || test->kind == GK_EXPR_LABELS;
    condition->selectivity = is_counted || comparison == GK_UNEQUAL ? 1
                             : is_of_text || is_equality            ? 0.05
                                                                    : 0.4;
    condition->cost = test->kind == GK_EXPR_LABELS                                      ? 0
                      : positive->kind == GK_EXPR_SUBQUERY || gk_expr_is_loop(positive) ? 200
                      : is_of_text || condition->item->name                             ? 40
                                                                                        : 5;
}

static void collect_constraints(gk_query_graph *match) {
    for (const gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count;
         edge++)
        if (edge->element->same_as != GK_NO_SLOT && edge->element->min_hops > 0)
            constrain_ends(match, edge, GK_IS, earlier_edge(match, edge->element));
    for (gk_condition *at = match->conditions; at < match->conditions + match->condition_count;
         at++) {
        size_t before = match->constraint_count;
        take_constraints(match, at->item->expr);
        guess_condition(at, match->constraint_count > before);
    }
    look_ahead(match);
}

bool gk_query_graph_init(gk_query_graph *match, gk_prepared *query, const gk_clause *clause) {
    size_t count = 0;
    for (const gk_pattern *pattern = clause->patterns; pattern; pattern = pattern->next)
        count += gk_edge_count(pattern->elements) + 1;
    *match = (gk_query_graph){
        query, clause, .vertices = gk_prepared_alloc(query, count, sizeof(gk_pattern_vertex))};
    match->edges = gk_prepared_alloc(query, count, sizeof(gk_pattern_edge));
    match->conditions =
        gk_prepared_alloc(query, gk_item_list_length(clause->items), sizeof(gk_condition));
    if (!match->vertices || !match->edges || !match->conditions) return false;
    for (const gk_pattern *pattern = clause->patterns; pattern; pattern = pattern->next) {
        add_vertex(match, pattern->elements);
        for (const gk_pattern_part *at = pattern->elements; at->next && !query->failure.status;)
            at = add_edge(match, pattern, at);
    }
    for (size_t i = 0; i < match->edge_count; i++)
        find_slots(match, &match->edges[i]);
    for (const gk_item *item = clause->items; item && !query->failure.status; item = item->next) {
        match->conditions[match->condition_count++] =
            (gk_condition){item, gk_needed_slots(match, item->expr),
                           .is_correlated = gk_reads_slots(item->expr, 0, clause->first_slot)};
        if (item->expr->kind == GK_EXPR_LABELS)
            take_labels(&query->graph, gk_pattern_vertex_of(match, item->expr->arguments[0]),
                        item->expr->arguments[1]);
    }
    if (query->failure.status) return false;
    collect_constraints(match);
    gk_drop_unused_paths(match);
    for (gk_pattern_vertex *vertex = match->vertices;
         vertex < match->vertices + match->vertex_count; vertex++) {
        fit(match, vertex);
        vertex->is_read_later = is_read_later(match, vertex->variable);
    }
    for (gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count; edge++) {
        if (!check_needs(match, edge)) break;
        find_rivals(match, edge);
        edge->is_read_later = is_read_later(match, edge->element->variable);
    }
    return !query->failure.status;
}
