#include "query/exec/kernels.h"

#include "expr/eval/arithmetic.h"
#include "expr/eval/compare.h"

/* For each comparison, whether it holds if the left side is less, equal or greater, by bit. */
static const uint8_t holds_if[] = {[GK_EQUAL] = 2,   [GK_UNEQUAL] = 5, [GK_LESS] = 1,
                                   [GK_AT_MOST] = 3, [GK_GREATER] = 4, [GK_AT_LEAST] = 6};

static inline uint8_t compare_words(gk_comparison comparison, gk_word a, gk_word b) {
    return holds_if[comparison] >> ((a.integer >= b.integer) + (a.integer > b.integer)) & 1;
}

static const gk_values *compare_integers(const gk_rows *rows, gk_comparison comparison,
                                         const gk_word *a, const gk_word *b) {
    gk_values *out = gk_rows_vector(rows, GK_BOOL);
    if (!out) return NULL;
    gk_word *restrict words = out->words;
    size_t count = rows->count;
    bool inverts =
        comparison == GK_UNEQUAL || comparison == GK_AT_MOST || comparison == GK_AT_LEAST;
    bool swaps = comparison == GK_GREATER || comparison == GK_AT_MOST;
    const gk_word *left = swaps ? b : a;
    const gk_word *right = swaps ? a : b;
    if (comparison <= GK_UNEQUAL) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            words[i].bits = (left[i].bits == right[i].bits) ^ inverts;
    } else {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            words[i].bits = (left[i].integer < right[i].integer) ^ inverts;
    }
    return out;
}

const gk_values *gk_compare_vectors(const gk_rows *rows, gk_comparison comparison,
                                    const gk_values *a, const gk_values *b) {
    if (a->type == b->type && gk_is_integral_word(a->type))
        return compare_integers(rows, comparison, a->words, b->words);
    uint8_t truths[GK_BATCH_ROWS];
    for (size_t i = 0; i < rows->count; i++) {
        gk_type type = gk_type_at(a, i);
        bool is_alike = type == gk_type_at(b, i);
        gk_word left = a->words[i];
        gk_word right = b->words[i];
        if (is_alike && gk_is_integral_word((uint8_t)type)) {
            truths[i] = compare_words(comparison, left, right);
        } else if (is_alike && type == GK_STRING && comparison <= GK_UNEQUAL) {
            truths[i] = gk_bytes_equal(*left.text, *right.text) == (comparison == GK_EQUAL);
        } else if (is_alike && type == GK_FLOAT &&
                   (left.real < right.real) != (left.real > right.real)) {
            truths[i] = holds_if[comparison] >> 2 * (left.real > right.real) & 1;
        } else {
            gk_value sides[2];
            gk_values_get(a, i, &sides[0]);
            gk_values_get(b, i, &sides[1]);
            truths[i] = (uint8_t)gk_compare(comparison, &sides[0], &sides[1]);
            if (!gk_eval_tick(&rows->worker->eval)) return NULL;
        }
    }
    return gk_vector_of_truths(rows, truths);
}

const gk_values *gk_calculate_vectors(const gk_rows *rows, gk_expr_kind kind, const gk_values *a,
                                      const gk_values *b) {
    bool of_ints = a->type == GK_INT && b->type == GK_INT && kind != GK_EXPR_POWER;
    gk_values *out = gk_rows_vector(rows, of_ints ? GK_INT : GK_FLOAT);
    for (size_t i = 0; out && of_ints && i < rows->count; i++)
        if (!gk_calculate_ints(&rows->worker->eval, kind, a->words[i].integer, b->words[i].integer,
                               &out->words[i].integer))
            return NULL;
    for (size_t i = 0; out && !of_ints && i < rows->count; i++)
        out->words[i].real = gk_calculate_floats(
            kind, a->type == GK_INT ? (double)a->words[i].integer : a->words[i].real,
            b->type == GK_INT ? (double)b->words[i].integer : b->words[i].real);
    return out;
}

const gk_values *gk_test_texts(const gk_rows *rows, gk_expr_kind kind, const gk_values *texts,
                               const gk_values *parts) {
    uint8_t truths[GK_BATCH_ROWS];
    for (size_t i = 0; i < rows->count; i++)
        truths[i] = gk_type_at(texts, i) != GK_STRING || gk_type_at(parts, i) != GK_STRING
                        ? GK_UNKNOWN
                        : gk_text_has(kind, *texts->words[i].text, *parts->words[i].text);
    return gk_vector_of_truths(rows, truths);
}

const gk_values *gk_types_of_edges(const gk_rows *rows, const gk_values *edges) {
    gk_values *out = gk_rows_vector(rows, GK_STRING);
    gk_bytes *names = gk_executor_take(rows->worker, rows->arena, rows->count, sizeof *names);
    const gk_edge_type *last = NULL;
    for (size_t i = 0; out && names && i < rows->count; i++) {
        const gk_edge_type *type = edges->words[i].value->as.edge.type;
        if (i == 0 || type != last) names[i] = gk_bytes_of(type->name);
        out->words[i].text = i == 0 || type != last ? &names[i] : out->words[i - 1].text;
        last = type;
    }
    return names ? out : NULL;
}

/* Maps that were made alike have the key in the same place, so that is tried first. */
const gk_values *gk_look_up_vector(const gk_rows *rows, const gk_values *maps, gk_bytes key) {
    static const gk_value null = {.type = GK_NULL};
    gk_values *out = gk_rows_vector(rows, GK_MIXED);
    size_t place = 0;
    for (size_t i = 0; out && i < rows->count; i++) {
        const gk_value *map = maps->words[i].value;
        const gk_value *items = map->as.list.items;
        const gk_value *found =
            place < gk_item_count(map) && gk_bytes_equal(gk_value_text(&items[place]), key)
                ? &items[place + 1]
                : gk_map_find(map, key);
        if (found) place = (size_t)(found - items) - 1;
        if (!gk_values_put(rows->worker, rows->arena, out, i, found ? found : &null)) return NULL;
    }
    return out ? gk_values_settle(out, rows->count) : NULL;
}

bool gk_truths_of(const gk_rows *rows, const gk_values *values, uint8_t *truths) {
    for (size_t i = 0; i < rows->count; i++) {
        gk_value value;
        gk_truth truth;
        truths[i] = (uint8_t)values->words[i].bits;
        if (gk_type_at(values, i) == GK_BOOL) continue;
        gk_values_get(values, i, &value);
        if (!gk_truth_of(&rows->worker->eval, &value, &truth)) return false;
        truths[i] = (uint8_t)truth;
    }
    return true;
}

const gk_values *gk_vector_of_truths(const gk_rows *rows, const uint8_t *truths) {
    size_t count = rows->count;
    bool has_nulls = memchr(truths, GK_UNKNOWN, count);
    gk_values *out = gk_rows_vector(rows, has_nulls ? GK_MIXED : GK_BOOL);
    for (size_t i = 0; out && i < count; i++)
        out->words[i].bits = truths[i] == GK_TRUE;
    for (size_t i = 0; out && has_nulls && i < count; i++)
        out->types[i] = truths[i] == GK_UNKNOWN ? GK_NULL : GK_BOOL;
    return out;
}
