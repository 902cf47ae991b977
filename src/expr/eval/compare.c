/* Cypher's equality and comparison. */
#include <math.h>

#include "expr/eval/compare.h"
#include "expr/eval/eval.h"

typedef enum { BELOW = -1, SAME, ABOVE, UNORDERED /* a NaN */, INCOMPARABLE } order;

static order order_of_ints(int64_t a, int64_t b) {
    return a < b ? BELOW : a > b;
}

/* Exactly: beyond 2^53 an int as a float is another number. */
static order order_of_mixed(int64_t a, double b) {
    if (isnan(b)) return UNORDERED;
    if (b >= 0x1p63 || b < -0x1p63) return b > 0 ? BELOW : ABOVE;
    int64_t whole = (int64_t)b;
    return a != whole ? order_of_ints(a, whole) : (double)whole < b ? BELOW : (double)whole > b;
}

static order order_of_numbers(const gk_value *a, const gk_value *b) {
    if (a->type == GK_INT)
        return b->type == GK_INT ? order_of_ints(a->as.integer, b->as.integer)
                                 : order_of_mixed(a->as.integer, b->as.real);
    if (b->type == GK_FLOAT)
        return isunordered(a->as.real, b->as.real) ? UNORDERED
               : a->as.real < b->as.real           ? BELOW
                                                   : a->as.real > b->as.real;
    order reversed = order_of_mixed(b->as.integer, a->as.real);
    return reversed == UNORDERED ? UNORDERED : -reversed;
}

static order order_of_texts(gk_bytes a, gk_bytes b) {
    return order_of_ints(gk_bytes_compare(a, b), 0);
}

/* By instant, then offset, then zone. */
static order order_of_clocks(const gk_datetime *a, const gk_datetime *b) {
    if (a->seconds != b->seconds) return order_of_ints(a->seconds, b->seconds);
    if (a->nanos != b->nanos) return order_of_ints(a->nanos, b->nanos);
    if (a->offset != b->offset) return order_of_ints(a->offset, b->offset);
    return order_of_texts(gk_bytes_of(a->zone ? a->zone : ""), gk_bytes_of(b->zone ? b->zone : ""));
}

static gk_truth equal(const gk_value *a, const gk_value *b);
static order order_of(const gk_value *a, const gk_value *b);

/* Within a list or a map, a NaN makes the comparison null rather than false. */
static int order_of_items(const gk_value *a, const gk_value *b) {
    order found = order_of(a, b);
    return found == UNORDERED ? INCOMPARABLE : found;
}

/* Of two durations or points, neither is the smaller, though they may be equal. */
static bool lacks_order(gk_type type) {
    return type == GK_DURATION || type == GK_POINT;
}

static order order_of(const gk_value *a, const gk_value *b) {
    if (gk_type_is_number(a->type) && gk_type_is_number(b->type)) return order_of_numbers(a, b);
    if (a->type != b->type) return INCOMPARABLE;
    if (a->type == GK_STRING) return order_of_texts(gk_value_text(a), gk_value_text(b));
    if (a->type == GK_BOOL || a->type == GK_DATE)
        return order_of_ints(gk_value_integral(a), gk_value_integral(b));
    if (gk_type_has_time(a->type)) return order_of_clocks(&a->as.datetime, &b->as.datetime);
    if (lacks_order(a->type)) return equal(a, b) == GK_TRUE ? SAME : INCOMPARABLE;
    if (gk_type_is_element(a->type)) return gk_order(a, b);
    if (a->type == GK_MAP) return gk_order_maps(a, b, order_of_items);
    if (a->type != GK_LIST && a->type != GK_PATH) return INCOMPARABLE;
    for (size_t i = 0; i < gk_min(a->as.list.count, b->as.list.count); i++) {
        order items = order_of_items(&a->as.list.items[i], &b->as.list.items[i]);
        if (items != SAME) return items;
    }
    return order_of_ints((int64_t)a->as.list.count, (int64_t)b->as.list.count);
}

int gk_compare_alike(const gk_value *a, const gk_value *b) {
    order found = order_of(a, b);
    return found == UNORDERED ? !!isnan(gk_real_of(a)) - !!isnan(gk_real_of(b)) : found;
}

static gk_truth items_equal(const gk_value *a, const gk_value *b) {
    gk_truth all = a->as.list.count == b->as.list.count;
    for (size_t i = 0; i < a->as.list.count && all != GK_FALSE; i++) {
        bool map = a->type == GK_MAP;
        const gk_value *own = &a->as.list.items[map ? 2 * i + 1 : i];
        const gk_value *other = &b->as.list.items[own - a->as.list.items];
        if (map && equal(own - 1, other - 1) != GK_TRUE)
            other = gk_map_find(b, gk_value_text(own - 1));
        gk_truth truth = other ? equal(own, other) : GK_FALSE;
        if (truth != GK_TRUE) all = truth;
    }
    return all;
}

static gk_truth equal(const gk_value *a, const gk_value *b) {
    if (a->type == GK_NULL || b->type == GK_NULL) return GK_UNKNOWN;
    if (a->type != b->type) return order_of(a, b) == SAME;
    const gk_duration *c = &a->as.duration;
    const gk_duration *d = &b->as.duration;
    const gk_point *p = &a->as.point;
    const gk_point *q = &b->as.point;
    switch (a->type) {
    case GK_STRING:
    case GK_JSON: return gk_bytes_equal(gk_value_text(a), gk_value_text(b));
    case GK_DURATION:
        return c->months == d->months && c->days == d->days && c->seconds == d->seconds &&
               c->nanos == d->nanos;
    case GK_POINT: return p->srid == q->srid && p->x == q->x && p->y == q->y && p->z == q->z;
    case GK_VERTEX:
    case GK_EDGE: return gk_element_id(a) == gk_element_id(b);
    case GK_LIST:
    case GK_PATH:
    case GK_MAP: return items_equal(a, b);
    default: return order_of(a, b) == SAME;
    }
}

gk_truth gk_compare(gk_comparison comparison, const gk_value *a, const gk_value *b) {
    if (comparison == GK_EQUAL || comparison == GK_UNEQUAL) {
        gk_truth truth = equal(a, b);
        return truth == GK_UNKNOWN ? truth : (truth == GK_TRUE) == (comparison == GK_EQUAL);
    }
    order found = order_of(a, b);
    bool inclusive = comparison == GK_AT_MOST || comparison == GK_AT_LEAST;
    if (found == INCOMPARABLE || (lacks_order(a->type) && !inclusive)) return GK_UNKNOWN;
    if (found == SAME) return inclusive;
    return found == (comparison == GK_LESS || comparison == GK_AT_MOST ? BELOW : ABOVE);
}
