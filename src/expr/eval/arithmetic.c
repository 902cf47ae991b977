#include "expr/eval/arithmetic.h"

#include "expr/eval/temporal.h"

/* Concatenates two lists. An operand that is not a list counts as a list of one item. */
static bool join_lists(gk_eval *eval, const gk_value *a, const gk_value *b, gk_value *result) {
    size_t left = a->type == GK_LIST ? a->as.list.count : 1;
    size_t right = b->type == GK_LIST ? b->as.list.count : 1;
    gk_value *items = gk_eval_list(eval, left + right, result);
    if (items && left)
        memcpy(items, a->type == GK_LIST ? a->as.list.items : a, left * sizeof *items);
    if (items && right)
        memcpy(items + left, b->type == GK_LIST ? b->as.list.items : b, right * sizeof *items);
    return items && gk_eval_check_size(eval, result);
}

bool gk_calculate(gk_eval *eval, gk_expr_kind kind, const gk_value *a, const gk_value *b,
                  gk_value *result) {
    int64_t whole = 0;
    if (a->type == GK_NULL || b->type == GK_NULL) return gk_set_null(result);
    if (a->type == GK_INT && b->type == GK_INT && kind != GK_EXPR_POWER)
        return gk_calculate_ints(eval, kind, a->as.integer, b->as.integer, &whole) &&
               gk_set_int(result, whole);
    if (gk_type_is_number(a->type) && gk_type_is_number(b->type))
        return gk_set_float(result, gk_calculate_floats(kind, gk_real_of(a), gk_real_of(b)));
    if (kind == GK_EXPR_ADD && (a->type == GK_LIST || b->type == GK_LIST))
        return join_lists(eval, a, b, result);
    if (kind == GK_EXPR_ADD && (a->type == GK_STRING || b->type == GK_STRING) &&
        gk_type_is_scalar(a->type) && gk_type_is_scalar(b->type)) {
        gk_eval_add_text(eval, a);
        gk_eval_add_text(eval, b);
        return gk_eval_take_text(eval, result);
    }
    if (a->type == GK_DURATION || b->type == GK_DURATION)
        return gk_calculate_temporal(eval, kind, a, b, result);
    return gk_eval_fail_type(eval, "arithmetic", "numbers", gk_type_is_number(a->type) ? b : a);
}

uint64_t gk_range_length(int64_t first, int64_t last, int64_t step) {
    uint64_t span = step > 0 ? (uint64_t)last - (uint64_t)first : (uint64_t)first - (uint64_t)last;
    uint64_t stride = step > 0 ? (uint64_t)step : 0 - (uint64_t)step;
    return (step > 0 ? last < first : last > first) ? 0 : gk_min(span / stride, UINT64_MAX - 1) + 1;
}
