#include "query/exec/accumulate.h"

#include "expr/eval/compare.h"
#include "query/exec/row_set.h"
#include "query/exec/rows.h"

bool gk_fail_row_order(gk_executor *worker) {
    return !gk_fail(&worker->failure, GK_BUSY, "the result depends on the order of the rows");
}

static bool is_sum(gk_aggregate_kind kind) {
    return kind == GK_SUM || kind == GK_AVG;
}

/* No order of 64 workers' rows can overflow while each worker's sum stays this small. */
static inline bool is_small(int64_t sum) {
    return sum > -((int64_t)1 << 56) && sum < (int64_t)1 << 56;
}

static bool count_rows(gk_executor *worker, const gk_aggregate_input *input, uint64_t *counts) {
    const gk_values *values = input->values;
    const uint32_t *groups = input->groups;
    uint64_t all = 0;
    if (values->type == GK_NULL) return true;
    /* A run of one group is added up in a register. */
    for (size_t row = 0, end = input->count; row < end;) {
        uint32_t group = groups[row];
        uint64_t count = 0;
        do {
            if (values->type != GK_MIXED || values->types[row])
                all |= count += gk_weight_at(input->weights, row);
        } while (++row < end && groups[row] == group);
        if (group != GK_NO_ROW) all |= counts[group] += count;
    }
    return all <= INT64_MAX || gk_eval_fail_overflow(&worker->eval);
}

/* Adds a word to an accumulator that holds one of its type. Returns false, with nothing changed,
 * for all that is left to gk_aggregate_add. */
GK_INLINE bool add_word(gk_aggregate_kind kind, gk_accumulator *so_far, gk_type type, gk_word word,
                        uint64_t times) {
    gk_value *old = &so_far->value;
    int64_t sum;
    if (type != old->type) return false;
    if (kind == GK_MIN || kind == GK_MAX) {
        if (type == GK_FLOAT)
            return kind == GK_MIN ? word.real >= old->as.real : word.real <= old->as.real;
        if (type != GK_INT && type != GK_DATE) return false;
        if (kind == GK_MIN ? word.integer < old->as.integer : word.integer > old->as.integer)
            old->as.integer = word.integer;
        return true;
    }
    if (type == GK_FLOAT && times == 1)
        old->as.real += word.real;
    else if (type == GK_INT && !__builtin_mul_overflow(word.integer, (int64_t)times, &sum) &&
             !__builtin_add_overflow(sum, old->as.integer, &sum) && is_small(sum))
        old->as.integer = sum;
    else
        return false;
    so_far->count += times;
    return true;
}

GK_INLINE bool add_rows(gk_executor *worker, const gk_expr *aggregate, gk_aggregate_kind kind,
                        const gk_aggregate_input *input, gk_accumulator *all, gk_arena *arena) {
    for (size_t row = 0; row < input->count; row++) {
        gk_type type = gk_type_at(input->values, row);
        if (type == GK_NULL || input->groups[row] == GK_NO_ROW) continue;
        gk_accumulator *so_far = &all[input->groups[row]];
        uint64_t times = gk_weight_at(input->weights, row);
        if (kind <= GK_AVG && add_word(kind, so_far, type, input->values->words[row], times))
            continue;
        gk_value value;
        gk_values_get(input->values, row, &value);
        if (!gk_eval_tick(&worker->eval) ||
            !gk_aggregate_add(&worker->eval, aggregate, so_far, &value, times, arena))
            return false;
        if (is_sum(kind) && worker->query->splitter &&
            (so_far->value.type != GK_INT || !is_small(so_far->value.as.integer)))
            return gk_fail_row_order(worker);
    }
    return true;
}

bool gk_accumulate(gk_executor *worker, const gk_expr *aggregate, const gk_aggregate_input *input,
                   const gk_buf *accumulators, gk_arena *arena) {
    gk_aggregate_kind kind = gk_aggregate_kind_of(aggregate);
    gk_accumulator *all = GK_ITEMS(gk_accumulator, accumulators);
    bool added = kind == GK_COUNT_OF ? count_rows(worker, input, GK_ITEMS(uint64_t, accumulators))
                 : kind == GK_MIN    ? add_rows(worker, aggregate, GK_MIN, input, all, arena)
                 : kind == GK_MAX    ? add_rows(worker, aggregate, GK_MAX, input, all, arena)
                 : is_sum(kind)      ? add_rows(worker, aggregate, GK_SUM, input, all, arena)
                                     : add_rows(worker, aggregate, GK_COLLECT, input, all, arena);
    return added || !gk_executor_fail_in(worker, aggregate);
}

bool gk_can_merge(const gk_expr *aggregate) {
    return gk_aggregate_kind_of(aggregate) <= GK_AVG;
}

/* Values that tie may still differ, as 1 and 1.0 do, and then the first is the result. */
bool gk_accumulator_merge(gk_executor *worker, const gk_expr *aggregate, gk_accumulator *so_far,
                          const gk_accumulator *other, gk_arena *arena) {
    gk_aggregate_kind kind = gk_aggregate_kind_of(aggregate);
    if (kind == GK_COUNT_OF)
        return (*(uint64_t *)so_far += *(const uint64_t *)other) <= INT64_MAX ||
               gk_fail_row_order(worker);
    if (other->count == 0) return true;
    if (!is_sum(kind) && so_far->count && gk_order(&so_far->value, &other->value) == 0 &&
        !gk_are_identical(&so_far->value, &other->value))
        return gk_fail_row_order(worker);
    uint64_t count = so_far->count + other->count;
    if (!gk_aggregate_add(&worker->eval, aggregate, so_far, &other->value, 1, arena)) return false;
    so_far->count = count;
    return !is_sum(kind) || so_far->value.type == GK_INT || gk_fail_row_order(worker);
}
