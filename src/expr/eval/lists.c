/* Looking into lists and maps, and going through lists. */
#include "expr/eval/eval.h"
#include "value/copy.h"

static bool look_up(gk_eval *eval, const gk_expr *access, const gk_value *whole, gk_bytes key,
                    gk_value *value) {
    if (gk_type_is_element(whole->type))
        return eval->hooks->property(eval, access, whole, key, value);
    if (whole->type != GK_MAP) return gk_component(eval, whole, key, value);
    const gk_value *found = gk_map_find(whole, key);
    *value = found ? *found : (gk_value){.type = GK_NULL};
    return true;
}

static bool subscript(gk_eval *eval, const gk_expr *access, const gk_value *whole,
                      const gk_value *index, gk_value *value) {
    if (whole->type != GK_LIST && whole->type != GK_MAP && !gk_type_is_element(whole->type))
        return gk_eval_fail_type(eval, "a subscript", "a list or a map", whole);
    if (index->type == GK_NULL) return gk_set_null(value);
    if (whole->type != GK_LIST)
        return index->type == GK_STRING ? look_up(eval, access, whole, gk_value_text(index), value)
                                        : gk_eval_fail_type(eval, "a map's key", "a string", index);
    if (index->type != GK_INT) return gk_eval_fail_type(eval, "a list's index", "an int", index);
    size_t at = (size_t)index->as.integer + (index->as.integer < 0 ? whole->as.list.count : 0);
    *value = at < whole->as.list.count ? whole->as.list.items[at] : (gk_value){.type = GK_NULL};
    return true;
}

static bool slice(gk_eval *eval, const gk_expr *expr, const gk_value *list, gk_value *value) {
    if (list->type != GK_LIST) return gk_eval_fail_type(eval, "a slice", "a list", list);
    int64_t count = (int64_t)list->as.list.count;
    int64_t ends[2] = {0, count};
    for (size_t i = 0; i < 2; i++) {
        if (!expr->arguments[1 + i]) continue;
        if (!gk_evaluate(eval, expr->arguments[1 + i], value)) return false;
        if (value->type != GK_INT)
            return value->type == GK_NULL || gk_eval_fail_type(eval, "a slice", "ints", value);
        int64_t end = value->as.integer + (value->as.integer < 0 ? count : 0);
        ends[i] = end < 0 ? 0 : end > count ? count : end;
    }
    gk_value_set_items(value, GK_LIST, list->as.list.items + ends[0],
                       ends[1] > ends[0] ? (size_t)(ends[1] - ends[0]) : 0);
    return true;
}

bool gk_evaluate_access(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_value whole;
    gk_value index;
    if (!gk_evaluate(eval, expr->arguments[0], &whole)) return false;
    if (whole.type == GK_NULL) return gk_set_null(value);
    if (expr->kind == GK_EXPR_PROPERTY)
        return look_up(eval, expr, &whole, gk_value_text(&expr->value), value);
    if (expr->kind == GK_EXPR_SLICE) return slice(eval, expr, &whole, value);
    return gk_evaluate(eval, expr->arguments[1], &index) &&
           subscript(eval, expr, &whole, &index, value);
}

static bool evaluate_comprehension(gk_eval *eval, const gk_expr *loop, const gk_value *list,
                                   gk_value *value) {
    gk_value *items = gk_eval_list(eval, list->as.list.count, value);
    size_t count = 0;
    for (size_t i = 0; items && i < list->as.list.count; i++) {
        gk_truth truth = GK_TRUE;
        items[count] = eval->slots[loop->slot] = list->as.list.items[i];
        if (!gk_eval_tick(eval) ||
            (loop->arguments[1] && !gk_evaluate_truth(eval, loop->arguments[1], &truth)))
            return false;
        if (truth == GK_TRUE && loop->arguments[2] &&
            !gk_evaluate(eval, loop->arguments[2], &items[count]))
            return false;
        count += truth == GK_TRUE;
    }
    value->as.list.count = count;
    return items && gk_eval_check_size(eval, value);
}

/* all, any, none and single. They stop at the item that decides; `seen` is by truth value. */
static bool evaluate_quantifier(gk_eval *eval, const gk_expr *loop, const gk_value *list,
                                gk_value *value) {
    size_t seen[3] = {0};
    gk_truth decisive = loop->kind == GK_EXPR_ALL ? GK_FALSE : GK_TRUE;
    size_t enough = loop->kind == GK_EXPR_SINGLE ? 2 : 1;
    for (size_t i = 0; i < list->as.list.count && seen[decisive] < enough; i++) {
        gk_truth truth = GK_UNKNOWN;
        eval->slots[loop->slot] = list->as.list.items[i];
        if (!gk_eval_tick(eval) || !gk_evaluate_truth(eval, loop->arguments[1], &truth))
            return false;
        seen[truth]++;
    }
    if (seen[decisive] == enough) return gk_set_truth(value, loop->kind == GK_EXPR_ANY);
    if (seen[GK_UNKNOWN]) return gk_set_null(value);
    return gk_set_truth(value, loop->kind == GK_EXPR_SINGLE ? seen[GK_TRUE] == 1
                                                            : loop->kind != GK_EXPR_ANY);
}

/* Each step leaves the value before it in the arena, and those of a growing list add up to the
 * square of its length. So they are swept away whenever they outweigh what the last sweep kept. */
static bool evaluate_reduce(gk_eval *eval, const gk_expr *loop, const gk_value *list,
                            gk_value *value) {
    const gk_expr *accumulator = loop->arguments[1];
    if (!gk_evaluate(eval, accumulator->arguments[0], value)) return false;
    gk_arena mark = eval->arena;
    size_t kept = 0;
    for (size_t i = 0; i < list->as.list.count; i++) {
        if (gk_arena_size(&eval->arena) - gk_arena_size(&mark) > 3 * kept + GK_MIB) {
            if (!gk_value_copy_and_rewind(&eval->arena, &mark, value))
                return gk_eval_fail_memory(eval);
            kept = gk_arena_size(&eval->arena) - gk_arena_size(&mark);
        }
        eval->slots[accumulator->slot] = *value;
        eval->slots[loop->slot] = list->as.list.items[i];
        if (!gk_eval_tick(eval) || !gk_evaluate(eval, loop->arguments[2], value)) return false;
    }
    return true;
}

bool gk_evaluate_loop(gk_eval *eval, const gk_expr *loop, gk_value *value) {
    gk_value list;
    if (!gk_evaluate(eval, loop->arguments[0], &list)) return false;
    if (list.type != GK_LIST)
        return list.type == GK_NULL ? gk_set_null(value)
                                    : gk_eval_fail_type(eval, "IN", "a list", &list);
    return (loop->kind == GK_EXPR_COMPREHENSION ? evaluate_comprehension
            : loop->kind == GK_EXPR_REDUCE      ? evaluate_reduce
                                                : evaluate_quantifier)(eval, loop, &list, value);
}
