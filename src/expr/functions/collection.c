/* The functions whose names start with "coll.". They sort and tell values apart as ORDER BY and
 * DISTINCT do. */
#include <stdlib.h>

#include "base/hash_table.h"
#include "expr/eval/compare.h"
#include "expr/eval/eval.h"
#include "expr/functions/registry.h"

typedef struct {
    const gk_value *items;
    const gk_value *wanted;
} item_search;

static bool ties_with_item(const void *key, size_t item) {
    const item_search *search = key;
    return gk_order(&search->items[item], search->wanted) == 0;
}

static bool distinct(const gk_call *call) {
    const gk_value *list = call->arguments;
    gk_hash_table index = {0};
    gk_value *kept = gk_eval_list(call->eval, list->as.list.count, call->result);
    bool valid = kept != NULL;
    for (size_t i = 0; valid && i < list->as.list.count; i++) {
        item_search search = {kept, &list->as.list.items[i]};
        uint64_t hash = gk_value_hash(search.wanted, 0);
        valid = gk_eval_tick(call->eval);
        if (!valid || gk_hash_index_find(&index, hash, ties_with_item, &search) != GK_NO_ITEM)
            continue;
        kept[index.count] = *search.wanted;
        valid = gk_hash_index_add(&index, hash, call->eval->arena.budget) ||
                gk_eval_fail_memory(call->eval);
    }
    call->result->as.list.count = index.count;
    gk_hash_table_release(&index);
    return valid;
}

/* Counts the items that flattening gives, and copies them to `out` unless that is NULL. */
static size_t spread(const gk_value *list, int64_t depth, gk_value *out) {
    size_t count = 0;
    for (size_t i = 0; i < list->as.list.count; i++) {
        const gk_value *item = &list->as.list.items[i];
        bool nested = depth && item->type == GK_LIST;
        if (out && !nested) out[count] = *item;
        count += nested ? spread(item, depth - 1, out ? out + count : NULL) : 1;
    }
    return count;
}

static bool flatten(const gk_call *call) {
    int64_t depth = call->count == 2 ? call->arguments[1].as.integer : 1;
    if (depth < 0) return gk_call_fail_type(call, 1, "a depth that is not negative");
    gk_value *items = gk_eval_list(call->eval, spread(call->arguments, depth, NULL), call->result);
    if (items) spread(call->arguments, depth, items);
    return items != NULL;
}

static bool index_of(const gk_call *call) {
    const gk_value *wanted = &call->arguments[1];
    for (size_t i = 0; i < call->arguments->as.list.count; i++) {
        const gk_value *item = &call->arguments->as.list.items[i];
        if (!gk_eval_tick(call->eval) || !gk_check_comparable(call->eval, wanted, item, false))
            return false;
        if (gk_compare(GK_EQUAL, wanted, item) == GK_TRUE)
            return gk_set_int(call->result, (int64_t)i);
    }
    return gk_set_int(call->result, -1);
}

/* Inserts the third argument at an index or, if there is none, removes the item there. */
static bool splice(const gk_call *call) {
    const gk_value *list = call->arguments;
    if (list->type == GK_NULL || call->arguments[1].type == GK_NULL)
        return gk_set_null(call->result);
    if (list->type != GK_LIST) return gk_call_fail_type(call, 0, "a list");
    bool inserts = call->count == 3;
    size_t at = (size_t)call->arguments[1].as.integer;
    if (call->arguments[1].type != GK_INT || at >= list->as.list.count + inserts)
        return gk_call_fail_type(call, 1, "an index within the list");
    size_t count = inserts ? list->as.list.count + 1 : list->as.list.count - 1;
    gk_value *items = gk_eval_list(call->eval, count, call->result);
    for (size_t i = 0; items && i < count; i++)
        items[i] = i < at     ? list->as.list.items[i]
                   : !inserts ? list->as.list.items[i + 1]
                   : i > at   ? list->as.list.items[i - 1]
                              : call->arguments[2];
    return items && gk_eval_check_size(call->eval, call->result);
}

/* Gives the first of the least or the greatest items. The variant is -1 or 1. */
static bool extreme(const gk_call *call) {
    const gk_value *items = call->arguments->as.list.items;
    if (call->arguments->as.list.count == 0) return gk_set_null(call->result);
    const gk_value *best = items;
    for (size_t i = 1; i < call->arguments->as.list.count; i++) {
        if (!gk_eval_tick(call->eval)) return false;
        int order = gk_order(&items[i], best);
        if ((order > 0) - (order < 0) == gk_call_variant(call)) best = &items[i];
    }
    return *call->result = *best, true;
}

/* Compares pointers to the items of one list. Items that tie keep their order. */
static int compare_items(const void *a, const void *b) {
    const gk_value *left = *(const gk_value *const *)a;
    const gk_value *right = *(const gk_value *const *)b;
    int order = gk_order(left, right);
    return order ? order : (left > right) - (left < right);
}

static bool sort(const gk_call *call) {
    size_t count = call->arguments->as.list.count;
    gk_value *items = gk_eval_list(call->eval, count, call->result);
    if (!items) return false;
    gk_arena mark = call->eval->arena;
    const gk_value **sorted = gk_arena_take(&call->eval->arena, count, sizeof(void *));
    if (!sorted) return gk_eval_fail_memory(call->eval);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &call->arguments->as.list.items[i];
    qsort(sorted, count, sizeof(void *), compare_items);
    for (size_t i = 0; i < count; i++)
        items[i] = *sorted[i];
    gk_arena_rewind(&call->eval->arena, &mark);
    return true;
}

const gk_function *gk_collection_functions(void) {
    static const gk_function all[] = {
        {"coll.distinct", distinct, 1, 1, "l", 0, {0}},
        {"coll.flatten", flatten, 1, 2, "li", 0, {0}},
        {"coll.indexOf", index_of, 2, 2, "l?", 0, {0}},
        {"coll.insert", splice, 3, 3, "???", GK_TAKES_NULL, {0}},
        {"coll.remove", splice, 2, 2, "li", 0, {0}},
        {"coll.min", extreme, 1, 1, "l", 0, {-1}},
        {"coll.max", extreme, 1, 1, "l", 0, {1}},
        {"coll.sort", sort, 1, 1, "l", 0, {0}},
        {0},
    };
    return all;
}
