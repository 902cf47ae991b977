#include "expr/eval/order_key.h"

#include <math.h>
#include <stdlib.h>

#include "expr/eval/compare.h"
#include "value/key.h"

/* A number is the greatest float that is not above it, and then what an int has beyond that. */
static void add_number(gk_buf *out, const gk_value *number) {
    double real = gk_real_of(number);
    uint64_t rest = 0;
    if (number->type == GK_INT && fabs(real) >= 0x1p53) {
        if (real >= 0x1p63 || (int64_t)real > number->as.integer) real = nextafter(real, -INFINITY);
        rest = (uint64_t)(number->as.integer - (int64_t)real);
    }
    uint64_t bits = gk_float_bits(real == 0 ? 0 : real);
    uint8_t *at = gk_buf_extend(out, 10);
    if (!at) return;
    gk_store64_big(at, isnan(real) ? UINT64_MAX : gk_key_word(GK_FLOAT, bits));
    at[8] = (uint8_t)(rest >> 8);
    at[9] = (uint8_t)rest;
}

static void add_items(gk_buf *out, const gk_value *items, size_t count) {
    for (size_t i = 0; i < count && !out->failed; i++)
        gk_add_order_key(out, &items[i]);
    gk_buf_add_byte(out, 0); /* This is below every rank. */
}

static void add_map(gk_buf *out, const gk_value *map) {
    size_t count = map->as.list.count;
    gk_value *pairs = gk_resize(out->budget, NULL, 2 * count * sizeof *pairs);
    out->failed |= !pairs;
    gk_buf_add64_big(out, count);
    if (pairs && count) {
        memcpy(pairs, map->as.list.items, 2 * count * sizeof *pairs);
        qsort(pairs, count, 2 * sizeof *pairs, gk_compare_map_keys);
    }
    for (size_t i = 0; pairs && i < 2 * count; i++)
        gk_add_order_key(out, &pairs[i < count ? 2 * i : 2 * (i - count) + 1]);
    gk_free(pairs);
}

void gk_add_order_key(gk_buf *out, const gk_value *value) {
    gk_value parts[GK_ORDER_PARTS];
    gk_buf_add_byte(out, (uint8_t)gk_order_rank(value->type));
    switch (value->type) {
    case GK_NULL: break;
    case GK_INT:
    case GK_FLOAT: add_number(out, value); break;
    case GK_VERTEX:
    case GK_EDGE: gk_buf_add64_big(out, gk_element_id(value)); break;
    case GK_LIST:
    case GK_PATH: add_items(out, value->as.list.items, value->as.list.count); break;
    case GK_MAP: add_map(out, value); break;
    case GK_POINT:
    case GK_DURATION:
        gk_order_parts(value, parts);
        add_items(out, parts, GK_ORDER_PARTS);
        break;
    default: gk_key_add_part(out, value, false); /* The rest sort as they do in the store. */
    }
}
