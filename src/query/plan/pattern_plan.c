#include "query/plan/pattern_plan.h"

#include "query/plan/pruning.h"
#include "query/plan/slots.h"

typedef struct {
    gk_query_graph *match;
    gk_prepared *query;
    const gk_pattern_edge *edge;
    bool *read; /* by slot */
} compiler;

static bool reads(const gk_expr *expr, size_t slot) {
    return gk_reads_slots(expr, slot, slot + 1);
}

/* Returns whether a condition reads an element of a body other than `count` from `first` on. */
static bool reads_outside(const gk_expr *expr, const gk_pattern_part *body, size_t first,
                          size_t count) {
    for (size_t i = 0; body; body = body->next, i++)
        if ((i < first || i >= first + count) && reads(expr, body->variable->slot)) return true;
    return false;
}

bool gk_is_one_edge(const gk_pattern_edge *edge) {
    const gk_pattern_part *element = edge->first->next;
    if (edge->part_count > 1 || (element->body && gk_edge_count(element->body) > 1)) return false;
    for (const gk_item *item = element->conditions; item; item = item->next)
        if (reads_outside(item->expr, element->body, 1, 1)) return false;
    return true;
}

bool gk_may_meet(const gk_pattern_edge *edge) {
    const gk_expr *count = edge->pattern->count;
    return gk_is_one_edge(edge) && (edge->element->min_hops <= 1 || gk_is_shortest_call(edge)) &&
           (!count || (count->kind == GK_EXPR_LITERAL && count->value.as.integer == 1));
}

void gk_add_edge_conditions(gk_prepared *query, const gk_pattern_part *element,
                            gk_edge_filter *filter) {
    for (const gk_item *item = element->conditions; item; item = item->next) {
        gk_path_predicate *predicate = gk_prepared_alloc(query, 1, sizeof *predicate);
        if (!predicate) return;
        *predicate = (gk_path_predicate){filter->predicates, item->expr,
                                         element->body->next->variable->slot, GK_TRUE, false};
        filter->predicates = predicate;
        filter->with_ids = true;
    }
}

static void add_test(const compiler *c, const gk_item **tests, gk_expr *expr) {
    gk_item *item = gk_prepared_alloc(c->query, 1, sizeof *item);
    if (!item) return;
    item->expr = expr;
    while (*tests)
        tests = (const gk_item **)&(*tests)->next;
    *tests = item;
    gk_mark_slots(c->query, expr, c->read);
}

/* Takes over the conditions on one slot alone. Those of the MATCH's own WHERE apply only after a
 * selector has chosen, so they count only for an end, where that makes no difference. */
static const gk_item *take_tests(const compiler *c, size_t slot, bool is_end) {
    gk_query_graph *match = c->match;
    gk_slot_set bit = gk_slot_bit(match, slot) & ~match->known;
    const gk_item *tests = NULL;
    for (gk_condition *at = match->conditions;
         bit && at < match->conditions + match->condition_count; at++) {
        if (at->placed || at->item->name || (at->needs & ~match->known) != bit ||
            !(is_end || at->item->is_in_pattern))
            continue;
        at->placed = true;
        add_test(c, &tests, at->item->expr);
    }
    return tests;
}

/* Fills in the steps of a part, from left to right. They have no lanes yet. */
static void compile_steps(const compiler *c, const gk_pattern_part *element, gk_path_part *part) {
    gk_pattern_edge alone = {element, c->edge->pattern, .first = c->edge->first};
    gk_hop hop = {.max_hops = element->max_hops};
    const gk_pattern_part *left = element->body;
    gk_prune(c->match, &alone, &hop);
    part->length = left ? 1 + gk_edge_count(left->next->next) : 1;
    part->steps = gk_prepared_alloc(c->query, part->length, sizeof *part->steps);
    part->least = element->min_hops / part->length;
    part->most = hop.max_hops == UINT64_MAX ? UINT64_MAX : hop.max_hops / part->length;
    for (gk_path_step *step = part->steps; step && step < part->steps + part->length; step++) {
        *step = (gk_path_step){gk_filter_of(c->query, left ? left->next : element),
                               {GK_NO_SLOT, GK_NO_SLOT, GK_NO_SLOT},
                               NULL,
                               NULL};
        step->filter.predicates = hop.filter.predicates;
        step->filter.with_ids =
            hop.filter.with_ids || (!c->edge->pattern->choice && gk_needs_ids(c->match, c->edge));
        if (!left) continue;
        step->slots[GK_NEAR_VERTEX] = left->variable->slot;
        step->slots[GK_STEP_EDGE] = left->next->variable->slot;
        left = left->next->next;
        step->slots[GK_FAR_VERTEX] = left->variable->slot;
    }
    for (const gk_path_predicate *at = hop.filter.predicates; at; at = at->next)
        gk_mark_slots(c->query, at->test, c->read);
    if (element->repeats || !part->steps) return;
    part->steps->slots[GK_STEP_EDGE] = part->slot;
    part->steps->tests = take_tests(c, part->slot, false);
    part->steps->filter.with_ids |= part->steps->tests != NULL;
}

static void place_condition(const compiler *c, const gk_pattern_part *body, gk_expr *expr,
                            gk_path_part *part, bool reversed) {
    const gk_item **tests = &part->tests;
    for (size_t i = part->length; i--;) {
        gk_path_step *step = &part->steps[i];
        size_t left = 2 * (reversed ? part->length - 1 - i : i);
        step->filter.with_ids |= reads(expr, step->slots[GK_STEP_EDGE]);
        if (!reads_outside(expr, body, left, 3)) tests = &step->tests;
        if (!reads_outside(expr, body, reversed ? left + 2 : left, 1)) tests = &step->near_tests;
    }
    add_test(c, tests, expr);
}

/* Copies a part that is as compile_steps has left it, for one direction. */
static void orient(const compiler *c, const gk_pattern_part *element, const gk_path_part *model,
                   bool reversed, gk_path_part *part) {
    *part = *model;
    part->steps = gk_prepared_alloc(c->query, part->length, sizeof *part->steps);
    for (size_t i = 0; part->steps && i < part->length; i++) {
        const gk_path_step *old = &model->steps[reversed ? part->length - 1 - i : i];
        gk_path_step *step = memcpy(&part->steps[i], old, sizeof *old);
        step->filter.directions[GK_OUT] = old->filter.directions[reversed ? GK_IN : GK_OUT];
        step->filter.directions[GK_IN] = old->filter.directions[reversed ? GK_OUT : GK_IN];
        step->slots[GK_NEAR_VERTEX] = old->slots[reversed ? GK_FAR_VERTEX : GK_NEAR_VERTEX];
        step->slots[GK_FAR_VERTEX] = old->slots[reversed ? GK_NEAR_VERTEX : GK_FAR_VERTEX];
    }
    for (const gk_item *item = element->conditions; part->steps && item; item = item->next)
        place_condition(c, element->body, item->expr, part, reversed);
    for (size_t i = 0; part->steps && i < part->length; i++)
        gk_edge_filter_add_lanes(c->query, &part->steps[i].filter, NULL, false);
}

static void number_states(gk_automaton *automaton) {
    for (gk_path_part *part = automaton->parts; part < automaton->parts + automaton->count;
         part++) {
        part->counted = gk_clamp(part->least, 1, GK_MOST_COUNTED);
        part->first_state = automaton->states;
        automaton->states += (part->counted + 1) * part->length;
        for (const gk_path_part *earlier = automaton->parts; earlier < part; earlier++)
            part->vertex_is_repeat |= earlier->vertex == part->vertex;
    }
    automaton->states++;
}

/* The search back from an end must arrive where the other started, so both count that as known. */
static void set_vertex(const compiler *c, const gk_pattern_part *vertex, bool is_end, bool is_open,
                       gk_path_part *part) {
    size_t slot = part->vertex = vertex->variable->slot;
    part->vertex_is_known = !(gk_slot_bit(c->match, slot) & ~c->match->known);
    c->read[slot] |= part->vertex_is_known;
    if (!is_end || is_open) part->vertex_tests = take_tests(c, slot, is_end);
}

static gk_slots list_read(const compiler *c) {
    gk_slots read = {gk_prepared_alloc(c->query, c->match->clause->end_slot, sizeof(size_t)), 0};
    for (size_t slot = 0; read.items && slot < c->match->clause->end_slot; slot++)
        if (c->read[slot] && !(gk_slot_bit(c->match, slot) & ~c->match->known))
            read.items[read.count++] = slot;
    return read;
}

static gk_slots list_given(const compiler *c) {
    const gk_clause *clause = c->match->clause;
    gk_slots given = {gk_prepared_alloc(c->query, 2 * c->edge->part_count, sizeof(size_t)), 0};
    for (size_t slot = clause->first_slot; given.items && slot < clause->patterns_end; slot++)
        if (gk_slot_bit(c->match, slot) & c->edge->inner &&
            (gk_variable_at(c->query, slot)->uses || c->edge->rivals & ~c->match->placed))
            given.items[given.count++] = slot;
    return given;
}

bool gk_compile_pattern(gk_query_graph *match, const gk_pattern_edge *edge, size_t end,
                        gk_pattern_plan *plan) {
    gk_prepared *query = match->query;
    compiler c = {match, query, edge, gk_prepared_alloc(query, gk_slot_count(query), sizeof(bool))};
    size_t count = edge->part_count;
    gk_automaton ways[2] = {
        {gk_prepared_alloc(query, count + 1, sizeof(gk_path_part)), count, false, 0},
        {gk_prepared_alloc(query, count + 1, sizeof(gk_path_part)), count, true, 0}};
    const gk_pattern_part *left = edge->first;
    if (!c.read || !ways[0].parts || !ways[1].parts) return false;
    for (size_t i = 0; i < count; i++, left = left->next->next) {
        gk_path_part model = {.slot = left->next->variable->slot, .is_list = left->next->repeats};
        gk_path_part *rightward = &ways[0].parts[i];
        gk_path_part *leftward = &ways[1].parts[count - 1 - i];
        compile_steps(&c, left->next, &model);
        if (query->failure.status) return false;
        orient(&c, left->next, &model, false, rightward);
        orient(&c, left->next, &model, true, leftward);
        set_vertex(&c, left->next->next, i + 1 == count, end == 0, rightward);
        set_vertex(&c, left, i == 0, end == 1, leftward);
        if (i) leftward->vertex_tests = rightward[-1].vertex_tests;
    }
    number_states(&ways[0]);
    number_states(&ways[1]);
    *plan = (gk_pattern_plan){ways[end], ways[!end], list_read(&c), list_given(&c)};
    return !query->failure.status;
}
