#include "query/exec/in_set.h"

#include <math.h>

enum { SHORT_LIST = 4, SEARCHES_BEFORE = 8 };

/* Returns whether a hash set finds exactly the values that equal this one. It does not for a null
 * or a NaN, at any depth: those tie with themselves but do not equal themselves. */
static bool is_hashable(const gk_value *item) {
    for (size_t i = 0; gk_type_has_items(item->type) && i < gk_item_count(item); i++)
        if (!is_hashable(&item->as.list.items[i])) return false;
    return item->type != GK_NULL && !(item->type == GK_FLOAT && isnan(item->as.real));
}

static void note_list(gk_in_set *set, gk_identity list) {
    if (gk_same_identity(set->list, list)) return;
    set->list = list;
    set->searches = set->is_filled = false;
}

/* Counts a search, and returns whether there have been enough for a table. The count restarts when
 * the list's variable gets a new value. A vertex or an edge has no identity, so a list in its
 * properties never gets a table. */
static bool is_worth_a_table(gk_executor *worker, const gk_expr *root, gk_in_set *set) {
    if (root->kind == GK_EXPR_VARIABLE && gk_type_is_element(worker->eval.slots[root->slot].type))
        return false;
    if (root->kind == GK_EXPR_VARIABLE) note_list(set, worker->identities[root->slot]);
    return ++set->searches >= SEARCHES_BEFORE;
}

static bool fill(gk_executor *worker, gk_in_set *set, const gk_value *list) {
    gk_row_set_clear(&set->items);
    set->all_hashable = true;
    set->has_null = false;
    for (const gk_value *item = list->as.list.items;
         item < list->as.list.items + list->as.list.count; item++) {
        uint32_t number;
        if (!gk_eval_tick(&worker->eval) ||
            !gk_row_set_add_value(worker, &set->items, item, GK_COPY_IN, &number))
            return false;
        set->has_null |= item->type == GK_NULL;
        set->all_hashable &= !gk_type_has_items(item->type) || is_hashable(item);
    }
    return set->is_filled = true;
}

bool gk_in_set_list(gk_executor *worker, const gk_expr *in, gk_value *list) {
    gk_in_set *set = &worker->in_sets[in->slot];
    if (!set->is_held && (!in->arguments[1]->count || !gk_is_constant(in->arguments[1])))
        return gk_evaluate(&worker->eval, in->arguments[1], list);
    if (!set->is_held) {
        gk_arena outer = worker->eval.arena;
        gk_arena_release(&set->arena);
        worker->eval.arena = (gk_arena){.budget = worker->budget};
        set->is_held = gk_evaluate(&worker->eval, in->arguments[1], &set->held);
        set->arena = worker->eval.arena;
        worker->eval.arena = outer;
    }
    *list = set->held;
    return set->is_held;
}

bool gk_in_set_evaluate(gk_executor *worker, const gk_expr *in, gk_value *value) {
    gk_eval *eval = &worker->eval;
    gk_in_set *set = &worker->in_sets[in->slot];
    gk_value item;
    gk_value list;
    uint32_t number;
    if (!gk_evaluate(eval, in->arguments[0], &item) || !gk_in_set_list(worker, in, &list))
        return false;
    if (list.type != GK_LIST || list.as.list.count <= SHORT_LIST || !is_hashable(&item) ||
        !is_worth_a_table(worker, gk_property_root(in->arguments[1]), set))
        return gk_is_in(eval, &item, &list, value);
    if ((!set->is_filled && !fill(worker, set, &list)) ||
        !gk_row_set_add_value(worker, &set->items, &item, GK_LEAVE_OUT, &number))
        return false;
    if (number != GK_NO_ROW) return gk_set_truth(value, GK_TRUE);
    if (gk_type_has_items(item.type) && !set->all_hashable)
        return gk_is_in(eval, &item, &list, value);
    return gk_set_truth(value, set->has_null ? GK_UNKNOWN : GK_FALSE);
}

gk_status gk_in_set_search(const gk_rows *rows, const gk_expr *in, const gk_values *items,
                           const gk_values *lists, uint8_t *truths) {
    gk_executor *worker = rows->worker;
    gk_in_set *set = &worker->in_sets[in->slot];
    uint32_t numbers[GK_BATCH_ROWS];
    if (!lists->is_constant || lists->type != GK_LIST || rows->count < SEARCHES_BEFORE ||
        !lists->words->value->as.list.count)
        return GK_DONE;
    for (size_t row = 0; row < rows->count; row++)
        if (gk_type_at(items, row) == GK_FLOAT || gk_type_has_items(gk_type_at(items, row)))
            return GK_DONE;
    if (in->arguments[1]->kind == GK_EXPR_VARIABLE) note_list(set, gk_identity_at(lists, 0));
    if ((!set->is_filled && !fill(worker, set, lists->words->value)) ||
        !gk_row_set_add(worker, &set->items, &items, 1, rows->count, GK_LEAVE_OUT, numbers))
        return worker->failure.status;
    gk_truth otherwise = set->has_null ? GK_UNKNOWN : GK_FALSE;
    for (size_t row = 0; row < rows->count; row++)
        truths[row] = (uint8_t)(gk_type_at(items, row) == GK_NULL ? GK_UNKNOWN
                                : numbers[row] == GK_NO_ROW       ? otherwise
                                                                  : GK_TRUE);
    return GK_OK;
}
