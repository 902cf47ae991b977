#include "expr/eval/compare.h"

#include "base/hash.h"

typedef int ordering(const gk_value *a, const gk_value *b);

/* Returns the map's pair with the least key above that of `after`, which may be NULL. */
static const gk_value *next_pair(const gk_value *map, const gk_value *after) {
    const gk_value *least = NULL;
    for (size_t i = 0; i < map->as.list.count; i++) {
        const gk_value *key = &map->as.list.items[2 * i];
        if ((!after || gk_order(key, after) > 0) && (!least || gk_order(key, least) < 0))
            least = key;
    }
    return least;
}

/* Orders two maps in one pass if they have the same keys in the same positions, as most that are
 * compared do. Returns false if they do not. */
static bool order_aligned_maps(const gk_value *a, const gk_value *b, ordering *of_values,
                               int *order) {
    const gk_value *least = NULL;
    for (size_t i = 0; i < gk_item_count(a); i += 2) {
        const gk_value *key = &a->as.list.items[i];
        if (gk_order(key, &b->as.list.items[i])) return false;
        int values =
            !least || gk_order(key, least) < 0 ? of_values(key + 1, &b->as.list.items[i + 1]) : 0;
        if (values) least = key, *order = values;
    }
    return true;
}

/* Orders two maps by size and then by their sorted keys, which gives -1 or 1. If those are equal,
 * it returns the first result of `of_values` that is not 0, in the order of the keys. */
static int order_maps(const gk_value *a, const gk_value *b, ordering *of_values) {
    int order = gk_compare_numbers(a->as.list.count, b->as.list.count);
    int by_values = 0;
    if (order || order_aligned_maps(a, b, of_values, &by_values)) return order ? order : by_values;
    const gk_value *own = NULL;
    const gk_value *other = NULL;
    for (by_values = 0; !order && (own = next_pair(a, own)) && (other = next_pair(b, other));) {
        order = gk_order(own, other);
        if (!order && !by_values) by_values = of_values(own + 1, other + 1);
    }
    return order ? (order > 0) - (order < 0) : by_values;
}

typedef enum { BELOW = -1, SAME, ABOVE, UNORDERED /* a NaN */, INCOMPARABLE } outcome;

static outcome compare_ints(int64_t a, int64_t b) {
    return a < b ? BELOW : a > b;
}

/* Compares without converting the int, since beyond 2^53 that would round it. */
static outcome compare_int_with_float(int64_t a, double b) {
    if (isnan(b)) return UNORDERED;
    if (b >= 0x1p63 || b < -0x1p63) return b > 0 ? BELOW : ABOVE;
    int64_t whole = (int64_t)b;
    return a != whole ? compare_ints(a, whole) : (double)whole < b ? BELOW : (double)whole > b;
}

static outcome compare_numbers(const gk_value *a, const gk_value *b) {
    if (a->type == GK_INT)
        return b->type == GK_INT ? compare_ints(a->as.integer, b->as.integer)
                                 : compare_int_with_float(a->as.integer, b->as.real);
    if (b->type == GK_FLOAT)
        return isunordered(a->as.real, b->as.real) ? UNORDERED
               : a->as.real < b->as.real           ? BELOW
                                                   : a->as.real > b->as.real;
    outcome reversed = compare_int_with_float(b->as.integer, a->as.real);
    return reversed == UNORDERED ? UNORDERED : -reversed;
}

static outcome compare_texts(gk_bytes a, gk_bytes b) {
    return compare_ints(gk_bytes_compare(a, b), 0);
}

/* Compares by instant, then by offset, then by zone. */
static outcome compare_times(const gk_datetime *a, const gk_datetime *b) {
    if (a->seconds != b->seconds) return compare_ints(a->seconds, b->seconds);
    if (a->nanos != b->nanos) return compare_ints(a->nanos, b->nanos);
    if (a->offset != b->offset) return compare_ints(a->offset, b->offset);
    return compare_texts(gk_bytes_of(a->zone ? a->zone : ""), gk_bytes_of(b->zone ? b->zone : ""));
}

static gk_truth equal(const gk_value *a, const gk_value *b);
static outcome compare(const gk_value *a, const gk_value *b);

/* Compares items of lists or maps. There, a NaN makes the comparison null rather than false. */
static int compare_items(const gk_value *a, const gk_value *b) {
    outcome found = compare(a, b);
    return found == UNORDERED ? INCOMPARABLE : found;
}

/* Returns whether values of this type can be equal, but are never less or greater than each
 * other. */
static bool lacks_order(gk_type type) {
    return type == GK_DURATION || type == GK_POINT;
}

static outcome compare(const gk_value *a, const gk_value *b) {
    if (gk_type_is_number(a->type) && gk_type_is_number(b->type)) return compare_numbers(a, b);
    if (a->type != b->type) return INCOMPARABLE;
    if (a->type == GK_STRING) return compare_texts(gk_value_text(a), gk_value_text(b));
    if (a->type == GK_BOOL || a->type == GK_DATE)
        return compare_ints(gk_value_integral(a), gk_value_integral(b));
    if (gk_type_has_time(a->type)) return compare_times(&a->as.datetime, &b->as.datetime);
    if (lacks_order(a->type)) return equal(a, b) == GK_TRUE ? SAME : INCOMPARABLE;
    if (gk_type_is_element(a->type)) return gk_order(a, b);
    if (a->type == GK_MAP) return order_maps(a, b, compare_items);
    if (a->type != GK_LIST && a->type != GK_PATH) return INCOMPARABLE;
    for (size_t i = 0; i < gk_min(a->as.list.count, b->as.list.count); i++) {
        outcome items = compare_items(&a->as.list.items[i], &b->as.list.items[i]);
        if (items != SAME) return items;
    }
    return compare_ints((int64_t)a->as.list.count, (int64_t)b->as.list.count);
}

/* Orders two numbers, bools or temporal values of one type, as -1, 0 or 1. NaN is the greatest
 * number. */
static int order_scalars(const gk_value *a, const gk_value *b) {
    outcome found = compare(a, b);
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
    if (a->type != b->type) return compare(a, b) == SAME;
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
    default: return compare(a, b) == SAME;
    }
}

gk_truth gk_compare(gk_comparison comparison, const gk_value *a, const gk_value *b) {
    if (comparison == GK_EQUAL || comparison == GK_UNEQUAL) {
        gk_truth truth = equal(a, b);
        return truth == GK_UNKNOWN ? truth : (truth == GK_TRUE) == (comparison == GK_EQUAL);
    }
    outcome found = compare(a, b);
    bool inclusive = comparison == GK_AT_MOST || comparison == GK_AT_LEAST;
    if (found == INCOMPARABLE || (lacks_order(a->type) && !inclusive)) return GK_UNKNOWN;
    if (found == SAME) return inclusive;
    return found == (comparison == GK_LESS || comparison == GK_AT_MOST ? BELOW : ABOVE);
}

int gk_order_rank(gk_type type) {
    static const uint8_t ranks[] = {
        [GK_MAP] = 1,    [GK_VERTEX] = 2,  [GK_EDGE] = 3,        [GK_LIST] = 4,
        [GK_PATH] = 5,   [GK_POINT] = 6,   [GK_DATETIME] = 7,    [GK_LOCAL_DATETIME] = 8,
        [GK_DATE] = 9,   [GK_TIME] = 10,   [GK_LOCAL_TIME] = 11, [GK_DURATION] = 12,
        [GK_JSON] = 13,  [GK_STRING] = 14, [GK_BOOL] = 15,       [GK_INT] = 16,
        [GK_FLOAT] = 16, [GK_NULL] = 17};
    return ranks[type];
}

static int order_of_lists(const gk_value *a, size_t a_count, const gk_value *b, size_t b_count) {
    for (size_t i = 0; i < gk_min(a_count, b_count); i++) {
        int order = gk_order(&a[i], &b[i]);
        if (order) return order;
    }
    return gk_compare_numbers(a_count, b_count);
}

/* A duration sorts first by its length in seconds, with a month of average length. */
void gk_order_parts(const gk_value *value, gk_value parts[static GK_ORDER_PARTS]) {
    const gk_duration *d = &value->as.duration;
    const gk_point *p = &value->as.point;
    bool point = value->type == GK_POINT;
    parts[0] = gk_float(point ? (double)p->srid
                              : (double)d->months * 2629746 + (double)d->days * 86400 +
                                    (double)d->seconds);
    parts[1] = point ? gk_float(p->x) : gk_int(d->nanos);
    parts[2] = point ? gk_float(p->y) : gk_int(d->months);
    parts[3] = point ? gk_float(p->z) : gk_int(d->days);
    parts[4] = gk_int(point ? 0 : d->seconds);
}

static int order_by_parts(const gk_value *a, const gk_value *b) {
    gk_value parts[2][GK_ORDER_PARTS];
    gk_order_parts(a, parts[0]);
    gk_order_parts(b, parts[1]);
    return order_of_lists(parts[0], GK_ORDER_PARTS, parts[1], GK_ORDER_PARTS);
}

int gk_order(const gk_value *a, const gk_value *b) {
    if (a->type == GK_INT && b->type == GK_INT)
        return (a->as.integer > b->as.integer) - (a->as.integer < b->as.integer);
    if (gk_order_rank(a->type) != gk_order_rank(b->type))
        return gk_order_rank(a->type) - gk_order_rank(b->type);
    switch (a->type) {
    case GK_NULL: return 0;
    case GK_VERTEX:
    case GK_EDGE: return gk_compare_numbers(gk_element_id(a), gk_element_id(b));
    case GK_STRING:
    case GK_JSON: return gk_bytes_compare(gk_value_text(a), gk_value_text(b));
    case GK_MAP: return order_maps(a, b, gk_order);
    case GK_LIST:
    case GK_PATH:
        return order_of_lists(a->as.list.items, a->as.list.count, b->as.list.items,
                              b->as.list.count);
    case GK_POINT:
    case GK_DURATION: return order_by_parts(a, b);
    default: return order_scalars(a, b);
    }
}

static uint64_t hash_word(uint64_t word, uint64_t seed) {
    return gk_hash((gk_bytes){(const uint8_t *)&word, sizeof word}, seed);
}

static uint64_t hash_items(const gk_value *items, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++)
        seed = gk_value_hash(&items[i], seed);
    return hash_word(count, seed);
}

uint64_t gk_value_hash(const gk_value *value, uint64_t seed) {
    gk_value parts[GK_ORDER_PARTS];
    uint64_t sum = 0;
    switch (value->type) {
    case GK_NULL: return hash_word(0, ~seed);
    case GK_INT:
    case GK_BOOL:
    case GK_DATE: return hash_word((uint64_t)gk_value_integral(value), seed);
    case GK_FLOAT: return hash_word(gk_float_identity(value->as.real), seed);
    case GK_VERTEX:
    case GK_EDGE: return hash_word(gk_element_id(value), seed);
    case GK_STRING:
    case GK_JSON: return gk_hash(gk_value_text(value), seed);
    case GK_LIST:
    case GK_PATH: return hash_items(value->as.list.items, value->as.list.count, seed);
    case GK_MAP:
        for (size_t i = 0; i < value->as.list.count; i++)
            sum += hash_items(&value->as.list.items[2 * i], 2, seed);
        return hash_word(sum, seed);
    case GK_POINT:
    case GK_DURATION: gk_order_parts(value, parts); return hash_items(parts, GK_ORDER_PARTS, seed);
    default:
        return hash_word((uint64_t)value->as.datetime.seconds,
                         seed + (uint64_t)value->as.datetime.nanos);
    }
}

bool gk_are_identical(const gk_value *a, const gk_value *b) {
    if (a->type != b->type) return false;
    if (a->type == GK_FLOAT) return gk_float_bits(a->as.real) == gk_float_bits(b->as.real);
    if (!gk_type_has_items(a->type)) return gk_order(a, b) == 0;
    for (size_t i = 0; a->as.list.count == b->as.list.count && i < gk_item_count(a); i++)
        if (!gk_are_identical(&a->as.list.items[i], &b->as.list.items[i])) return false;
    return a->as.list.count == b->as.list.count;
}
