#include "query/exec/in_set.h"

#include <math.h>

#include "query/exec/row_set.h"

enum { SHORT_LIST = 16, SEARCHES_BEFORE = 8 };

typedef struct gk_in_set {
    uint64_t version; /* of the list's slot */
    size_t searches;
    bool all_hashable; /* is_hashable holds for all the lists and maps among the items */
    gk_row_set items;
} in_set;

bool gk_in_sets_init(gk_query *query) {
    query->in_sets = gk_query_alloc(query, query->in_set_count, sizeof(in_set));
    for (size_t i = 0; query->in_sets && i < query->in_set_count; i++)
        gk_row_set_init(&query->in_sets[i].items, 1, 0, &query->budget);
    return query->in_sets != NULL;
}

void gk_in_sets_release(gk_query *query) {
    for (size_t i = 0; query->in_sets && i < query->in_set_count; i++)
        gk_row_set_release(&query->in_sets[i].items);
}

/* Returns whether a hash set finds exactly the values that equal this one. It does not for a null
 * or a NaN, at any depth: those tie with themselves but do not equal themselves. */
static bool is_hashable(const gk_value *item) {
    for (size_t i = 0; gk_type_has_items(item->type) && i < gk_item_count(item); i++)
        if (!is_hashable(&item->as.list.items[i])) return false;
    return item->type != GK_NULL && !(item->type == GK_FLOAT && isnan(item->as.real));
}

/* Counts a search, and returns whether there have been enough for a table. The count restarts when
 * the list's variable gets a new value. A vertex or an edge has no version, so a list in its
 * properties never gets a table. */
static bool is_worth_a_table(gk_query *query, const gk_expr *root, in_set *set) {
    if (root->kind == GK_EXPR_VARIABLE && gk_type_is_element(query->eval.slots[root->slot].type))
        return false;
    if (root->kind == GK_EXPR_VARIABLE && set->version != query->versions[root->slot]) {
        gk_row_set_release(&set->items);
        set->version = query->versions[root->slot];
        set->searches = 0;
    }
    return ++set->searches >= SEARCHES_BEFORE;
}

static bool fill(gk_eval *eval, in_set *set, const gk_value *list) {
    set->all_hashable = true;
    for (const gk_value *item = list->as.list.items;
         item < list->as.list.items + list->as.list.count; item++) {
        if (!gk_eval_tick(eval)) return false;
        if (gk_row_set_add(&set->items, item) == GK_NO_ROW) return gk_eval_fail_memory(eval);
        set->all_hashable &= !gk_type_has_items(item->type) || is_hashable(item);
    }
    return true;
}

bool gk_in_set_evaluate(gk_query *query, const gk_expr *in, gk_value *value) {
    gk_eval *eval = &query->eval;
    in_set *set = &query->in_sets[in->slot];
    gk_value item;
    gk_value list;
    if (!gk_evaluate(eval, in->arguments[0], &item) || !gk_evaluate(eval, in->arguments[1], &list))
        return false;
    if (list.type != GK_LIST || list.as.list.count <= SHORT_LIST || !is_hashable(&item) ||
        !is_worth_a_table(query, gk_property_root(in->arguments[1]), set))
        return gk_is_in(eval, &item, &list, value);
    if (set->searches == SEARCHES_BEFORE && !fill(eval, set, &list)) return false;
    if (gk_row_set_find(&set->items, &item) != GK_NO_ROW) return gk_set_truth(value, GK_TRUE);
    if (gk_type_has_items(item.type) && !set->all_hashable)
        return gk_is_in(eval, &item, &list, value);
    return gk_set_truth(value,
                        gk_row_set_find(&set->items, &(gk_value){.type = GK_NULL}) == GK_NO_ROW
                            ? GK_FALSE
                            : GK_UNKNOWN);
}
