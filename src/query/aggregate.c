#include "query/aggregate.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "expr/eval/arithmetic.h"
#include "expr/eval/compare.h"
#include "value/copy.h"

const gk_function *gk_aggregate_functions(void) {
    static const gk_function all[] = {
        {"count", NULL, 1, 1, "?", 0, {GK_COUNT_OF}},
        {"min", NULL, 1, 1, "?", 0, {GK_MIN}},
        {"max", NULL, 1, 1, "?", 0, {GK_MAX}},
        {"sum", NULL, 1, 1, "?", 0, {GK_SUM}},
        {"avg", NULL, 1, 1, "?", 0, {GK_AVG}},
        {"stdev", NULL, 1, 1, "n", 0, {GK_STDEV}},
        {"stdevp", NULL, 1, 1, "n", 0, {GK_STDEV_P}},
        {"collect", NULL, 1, 1, "?", 0, {GK_COLLECT}},
        {"percentilecont", NULL, 2, 2, "nn", 0, {GK_PERCENTILE_CONT}},
        {"percentiledisc", NULL, 2, 2, "nn", 0, {GK_PERCENTILE_DISC}},
        {"stdev_samp", NULL, 1, 1, "n", 0, {GK_STDEV}},
        {"stdev_pop", NULL, 1, 1, "n", 0, {GK_STDEV_P}},
        {"collect_list", NULL, 1, 1, "?", 0, {GK_COLLECT}},
        {"percentile_cont", NULL, 2, 2, "nn", 0, {GK_PERCENTILE_CONT}},
        {"percentile_disc", NULL, 2, 2, "nn", 0, {GK_PERCENTILE_DISC}},
        {0},
    };
    return all;
}

const gk_function *gk_aggregate_find(gk_bytes name) {
    for (const gk_function *at = gk_aggregate_functions(); at->name; at++)
        if (gk_text_is_word(name, at->name)) return at;
    return NULL;
}

/* Makes `value` the minimum or maximum so far. A string overwrites one that was no shorter, so that
 * sorted input does not fill the arena. */
static bool replace(gk_eval *eval, gk_accumulator *so_far, const gk_value *value, gk_arena *arena) {
    gk_value *old = &so_far->value;
    if (value->type == GK_STRING && old->type == GK_STRING &&
        (double)value->as.string.size <= so_far->extra) {
        memcpy((char *)old->as.string.data, value->as.string.data, value->as.string.size);
        old->as.string.size = value->as.string.size;
        return true;
    }
    *old = *value;
    so_far->extra = value->type == GK_STRING ? (double)value->as.string.size : 0;
    return gk_value_deep_copy(arena, old) || gk_eval_fail_memory(eval);
}

/* Adds to a sum. For an average, ints whose sum would overflow go on as floats. */
static bool add_up(gk_eval *eval, const gk_expr *aggregate, gk_accumulator *so_far,
                   const gk_value *value, uint64_t times) {
    gk_value sum = so_far->value;
    gk_value term = *value;
    int64_t whole;
    if (sum.type == GK_NULL ? !gk_type_is_number(value->type) && value->type != GK_DURATION
                            : sum.type != value->type &&
                                  !(gk_type_is_number(sum.type) && gk_type_is_number(value->type)))
        return gk_eval_fail_type(eval, aggregate->function->name, "numbers, or else durations",
                                 value);
    bool may_widen = gk_aggregate_kind_of(aggregate) == GK_AVG && term.type == GK_INT;
    if (may_widen && __builtin_mul_overflow(term.as.integer, (int64_t)times, &whole))
        term = gk_float(gk_real_of(&term));
    if (times > 1 && !gk_calculate(eval, GK_EXPR_MULTIPLY, &(gk_value){term.type, term.as},
                                   &(gk_value){GK_INT, .as.integer = (int64_t)times}, &term))
        return false;
    if (sum.type == GK_NULL) return so_far->value = term, true;
    if (may_widen && sum.type == GK_INT && term.type == GK_INT &&
        __builtin_add_overflow(sum.as.integer, term.as.integer, &whole))
        sum = gk_float(gk_real_of(&sum));
    return gk_calculate(eval, GK_EXPR_ADD, &sum, &term, &so_far->value);
}

/* Updates the variance by Welford's method. The accumulator's value is the mean. */
static void add_deviation(gk_accumulator *so_far, double real) {
    double step = real - so_far->value.as.real;
    so_far->value.as.real += step / (double)so_far->count;
    so_far->extra += step * (real - so_far->value.as.real);
}

/* Appends to a list, whose capacity doubles whenever its length is a power of two. */
static bool append(gk_eval *eval, gk_value *list, const gk_value *value, gk_arena *arena) {
    size_t count = list->as.list.count;
    gk_value *items = (gk_value *)list->as.list.items;
    if ((count & (count - 1)) == 0) {
        items = gk_arena_take(arena, gk_max(2 * count, 1), sizeof *items);
        if (items && count) memcpy(items, list->as.list.items, count * sizeof *items);
    }
    if (!items) return gk_eval_fail_memory(eval);
    items[count] = *value;
    gk_value_set_items(list, GK_LIST, items, count + 1);
    return gk_value_deep_copy(arena, &items[count]) || gk_eval_fail_memory(eval);
}

bool gk_aggregate_take_percentile(gk_eval *eval, gk_accumulator *so_far, const gk_value *given) {
    if (so_far->has_percentile) return true;
    so_far->has_percentile = true;
    so_far->extra = gk_type_is_number(given->type) ? gk_real_of(given) : -1;
    return (so_far->extra >= 0 && so_far->extra <= 1) ||
           gk_eval_fail_type(eval, "a percentile", "a number from 0 to 1", given);
}

bool gk_aggregate_add(gk_eval *eval, const gk_expr *aggregate, gk_accumulator *so_far,
                      const gk_value *value, uint64_t times, gk_arena *arena) {
    gk_aggregate_kind kind = gk_aggregate_kind_of(aggregate);
    if (*aggregate->function->signature == 'n' && !gk_type_is_number(value->type))
        return gk_eval_fail_type(eval, aggregate->function->name, "numbers", value);
    bool first = so_far->count == 0;
    so_far->count += times;
    switch (kind) {
    case GK_MIN:
        return (!first && gk_order(value, &so_far->value) >= 0) ||
               replace(eval, so_far, value, arena);
    case GK_MAX:
        return (!first && gk_order(value, &so_far->value) <= 0) ||
               replace(eval, so_far, value, arena);
    case GK_SUM:
    case GK_AVG: return add_up(eval, aggregate, so_far, value, times);
    case GK_STDEV:
    case GK_STDEV_P: return add_deviation(so_far, gk_real_of(value)), true;
    default: return append(eval, &so_far->value, value, arena);
    }
}

static int compare_values(const void *a, const void *b) {
    return gk_order(a, b);
}

static gk_value percentile_of(const gk_accumulator *all, bool continuous) {
    gk_value *items = (gk_value *)all->value.as.list.items;
    qsort(items, all->count, sizeof *items, compare_values);
    if (!continuous) return items[gk_max((size_t)ceil(all->extra * (double)all->count), 1) - 1];
    double place = all->extra * (double)(all->count - 1);
    if (place == floor(place)) return items[(size_t)place];
    double below = gk_real_of(&items[(size_t)place]);
    double above = gk_real_of(&items[(size_t)ceil(place)]);
    return gk_float(
        below == above ? below : below * (ceil(place) - place) + above * (place - floor(place)));
}

void gk_aggregate_finish(gk_eval *eval, const gk_expr *aggregate, gk_accumulator *all,
                         gk_value *result) {
    gk_aggregate_kind kind = gk_aggregate_kind_of(aggregate);
    uint64_t count = *(uint64_t *)all;
    if (kind == GK_COUNT_OF || (kind == GK_SUM && count == 0))
        *result = gk_int((int64_t)count);
    else if ((kind == GK_STDEV || kind == GK_STDEV_P) && count)
        *result = gk_float(count < 2 ? 0 : sqrt(all->extra / (double)(count - (kind == GK_STDEV))));
    else if (kind == GK_AVG) /* this cannot fail */
        gk_calculate(eval, GK_EXPR_DIVIDE, &all->value,
                     &(gk_value){GK_FLOAT, .as.real = (double)count}, result);
    else if ((kind == GK_PERCENTILE_CONT || kind == GK_PERCENTILE_DISC) && count)
        *result = percentile_of(all, kind == GK_PERCENTILE_CONT);
    else
        *result = all->value;
    if (kind == GK_COLLECT) result->type = GK_LIST;
}
