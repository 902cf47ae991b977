/* IN through a hash table, once a long list has been searched a few times. */
#include <math.h>

#include "query/host.h"
#include "query/row_set.h"

enum { SHORT_LIST = 16, SEARCHES_BEFORE = 8 };

typedef struct gk_in_set {
    struct gk_in_set *next;
    uint64_t version; /* of the list's slot */
    size_t searches;
    gk_row_set items;
} in_set;

/* The slot on which alone a list depends: GK_NO_SLOT for a constant. */
static bool find_origin(const gk_query *query, const gk_expr *list, size_t *slot) {
    *slot = list->kind == GK_EXPR_VARIABLE ? list->slot : GK_NO_SLOT;
    while (list->kind == GK_EXPR_PROPERTY)
        list = list->arguments[0];
    return list->kind == GK_EXPR_LITERAL ||
           (*slot != GK_NO_SLOT && !gk_query_variable(query, *slot)->is_local);
}

bool gk_in_set_prepare(gk_query *query, gk_expr *in) {
    size_t slot;
    if (!find_origin(query, in->arguments[1], &slot)) return true;
    in_set *set = gk_query_alloc(query, 1, sizeof *set);
    if (!set) return false;
    gk_row_set_init(&set->items, 1, 0, &query->budget);
    set->next = query->in_sets;
    in->hosted = query->in_sets = set;
    in->kind = GK_EXPR_IN_SET;
    return true;
}

void gk_in_sets_release(gk_query *query) {
    for (in_set *set = query->in_sets; set; set = set->next)
        gk_row_set_release(&set->items);
}

/* Whether it equals just those values with which it ties. */
static bool is_plain(const gk_value *item) {
    return item->type != GK_NULL && item->type != GK_POINT && !gk_type_has_items(item->type) &&
           !(item->type == GK_FLOAT && isnan(item->as.real));
}

bool gk_in_set_evaluate(gk_query *query, const gk_expr *in, gk_value *value) {
    gk_eval *eval = &query->eval;
    in_set *set = in->hosted;
    gk_value item;
    gk_value list;
    size_t slot;
    if (!gk_evaluate(eval, in->arguments[0], &item) || !gk_evaluate(eval, in->arguments[1], &list))
        return false;
    if (list.type != GK_LIST || list.as.list.count <= SHORT_LIST || !is_plain(&item) ||
        !find_origin(query, in->arguments[1], &slot))
        return gk_is_in(eval, &item, &list, value);
    if (slot != GK_NO_SLOT && set->version != query->versions[slot]) {
        gk_row_set_release(&set->items);
        set->version = query->versions[slot];
        set->searches = 0;
    }
    if (++set->searches < SEARCHES_BEFORE) return gk_is_in(eval, &item, &list, value);
    for (size_t i = 0; set->searches == SEARCHES_BEFORE && i < list.as.list.count; i++)
        if (gk_row_set_add(&set->items, &list.as.list.items[i]) == GK_NO_ROW)
            return gk_eval_fail_memory(eval);
    if (gk_row_set_find(&set->items, &item) != GK_NO_ROW) return gk_set_truth(value, GK_TRUE);
    return gk_set_truth(value,
                        gk_row_set_find(&set->items, &(gk_value){.type = GK_NULL}) == GK_NO_ROW
                            ? GK_FALSE
                            : GK_UNKNOWN);
}
