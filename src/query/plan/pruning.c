#include "query/plan/pruning.h"

#include "expr/eval/call.h"

/* Returns whether an expression is a call of that function on the path that the edge lies on. */
static bool is_of_path(const gk_expr *expr, const char *function, const gk_pattern_edge *edge) {
    if (!gk_is_call_of(expr, function) || expr->arguments[0]->kind != GK_EXPR_VARIABLE)
        return false;
    for (size_t i = 0; i < GK_COUNT(edge->pattern->variables); i++)
        if (edge->pattern->variables[i] &&
            edge->pattern->variables[i]->slot == expr->arguments[0]->slot)
            return true;
    return false;
}

/* Returns the loop of an all(), a none() or a NOT any(), or NULL for any other test. */
static const gk_expr *loop_of(const gk_expr *test) {
    if (test->kind == GK_EXPR_NOT)
        return test->arguments[0]->kind == GK_EXPR_ANY ? test->arguments[0] : NULL;
    return test->kind == GK_EXPR_ALL || test->kind == GK_EXPR_NONE ? test : NULL;
}

/* Turns an all(), a none() or a NOT any() over the edges or vertices of a repeating edge into a
 * test at each step. That replaces the condition, unless it is about a path with further pattern
 * edges. */
static void push_down_predicate(gk_query_graph *match, const gk_pattern_edge *edge,
                                gk_condition *condition, gk_edge_filter *filter) {
    const gk_expr *loop = loop_of(condition->item->expr);
    if (!loop) return;
    const gk_expr *list = loop->arguments[0];
    bool own = list->kind == GK_EXPR_VARIABLE && list->slot == edge->element->variable->slot;
    bool of_vertices = is_of_path(list, "nodes", edge);
    if (!(own || of_vertices || is_of_path(list, "relationships", edge)) ||
        gk_needed_slots(match, loop->arguments[1]) & ~match->known)
        return;
    gk_path_predicate *predicate = gk_prepared_alloc(match->query, 1, sizeof *predicate);
    if (!predicate) return;
    *predicate = (gk_path_predicate){filter->predicates, loop->arguments[1], loop->slot,
                                     loop->kind == GK_EXPR_ALL ? GK_TRUE : GK_FALSE, of_vertices};
    filter->predicates = predicate;
    filter->with_ids |= !of_vertices;
    if (own || gk_edge_count(edge->pattern->elements) == 1)
        gk_drop_condition(match, condition, list);
}

/* Lowers the hop's greatest length by a condition such as length(p) < 5. */
static void push_down_length(const gk_pattern_edge *edge, const gk_expr *test, gk_hop *hop) {
    gk_comparison comparison = (gk_comparison)test->arguments[1]->value.as.integer;
    const gk_expr *limit = test->arguments[2];
    if (is_of_path(test->arguments[0], "length", edge) && limit->kind == GK_EXPR_LITERAL &&
        limit->value.type == GK_INT &&
        (comparison == GK_EQUAL || comparison == GK_LESS || comparison == GK_AT_MOST))
        hop->max_hops =
            gk_min(hop->max_hops, limit->value.as.integer > 0
                                      ? (uint64_t)limit->value.as.integer - (comparison == GK_LESS)
                                      : 0);
}

/* Gives a quantified path pattern the condition that a loop holds for one part of each repetition.
 */
static void push_into_body(gk_prepared *query, gk_pattern_part *element,
                           const gk_pattern_part *part, const gk_expr *loop) {
    struct {
        gk_item item;
        gk_expr loop, list, variable;
        gk_expr *arguments[4];
    } *made = gk_prepared_alloc(query, 1, sizeof *made);
    if (!made) return;
    made->variable = *part->variable;
    made->list = (gk_expr){GK_EXPR_LIST, .offset = loop->offset, .arguments = &made->arguments[3],
                           .count = 1};
    made->loop = *loop;
    made->loop.kind = loop->kind == GK_EXPR_ALL ? GK_EXPR_ALL : GK_EXPR_NONE;
    made->loop.arguments = memcpy(
        made->arguments, (gk_expr *[]){&made->list, loop->arguments[1], NULL, &made->variable},
        sizeof made->arguments);
    made->item.expr = &made->loop;
    gk_item **end = &element->conditions;
    while (*end)
        end = &(*end)->next;
    *end = &made->item;
}

static void push_down_group(gk_query_graph *match, const gk_pattern *pattern,
                            gk_condition *condition) {
    const gk_expr *loop = loop_of(condition->item->expr);
    if (!loop || loop->arguments[0]->kind != GK_EXPR_VARIABLE ||
        gk_needed_slots(match, loop->arguments[1]))
        return;
    for (gk_pattern_part *element = pattern->elements; element; element = element->next) {
        for (const gk_pattern_part *part = element->body; part; part = part->next) {
            if (!gk_is_group_variable(element, part) || part->list_slot != loop->arguments[0]->slot)
                continue;
            push_into_body(match->query, element, part, loop);
            gk_drop_condition(match, condition, loop->arguments[0]);
        }
    }
}

void gk_prune_groups(gk_query_graph *match) {
    for (const gk_pattern *pattern = match->clause->patterns; pattern; pattern = pattern->next)
        for (gk_condition *at = match->conditions; at < match->conditions + match->condition_count;
             at++)
            if (!at->placed && (pattern->choice != GK_SELECTED || at->item->is_in_pattern))
                push_down_group(match, pattern, at);
    gk_drop_unused_paths(match);
}

void gk_prune(gk_query_graph *match, const gk_pattern_edge *edge, gk_hop *hop) {
    for (size_t i = 0; i < match->condition_count; i++) {
        gk_condition *condition = &match->conditions[i];
        if (edge->pattern->choice == GK_SELECTED && !condition->item->is_in_pattern) continue;
        if (condition->item->expr->kind == GK_EXPR_COMPARE)
            push_down_length(edge, condition->item->expr, hop);
        else if (!condition->placed)
            push_down_predicate(match, edge, condition, &hop->filter);
    }
    gk_drop_unused_paths(match);
}
