/* A hash table numbers the values in the order in which they first appear. Those are then sorted,
 * and the numbers are replaced by ranks. */
#include "store/encoding/distinct.h"

#include "base/hash.h"
#include "sort/radix_sort.h"
#include "store/encoding/value_range.h"

/* The search goes on past the first eighth of the values only if a sixteenth of those were repeats.
 * Values drawn evenly from half as many as there are give twice that. */
enum { TRIAL_SHARE = 8, LEAST_TRIAL = 256, REPEATED_SHARE = 16 };

typedef struct {
    uint16_t *slots; /* a value's number plus one, or 0 */
    unsigned bits;
    uint64_t *words; /* This or the next has the values by number. */
    gk_bytes *payloads;
    size_t count;
} table;

/* Returns the slot of a word or of a payload, which is empty if it has not been met. */
GK_INLINE uint16_t *probe(const table *t, bool of_words, uint64_t word, gk_bytes payload) {
    uint64_t hash = of_words ? (word ^ word >> 32) * 0x9E3779B97F4A7C15U : gk_hash(payload, 0);
    for (size_t at = hash >> (64 - t->bits);; at = (at + 1) & (((size_t)1 << t->bits) - 1)) {
        size_t slot = t->slots[at];
        if (!slot || (of_words ? t->words[slot - 1] == word
                               : gk_padded_equal(t->payloads[slot - 1], payload)))
            return &t->slots[at];
    }
}

GK_INLINE bool number_values(table *t, bool of_words, const gk_array *values, size_t most,
                             uint64_t *codes) {
    size_t trial = gk_max(values->count / TRIAL_SHARE, LEAST_TRIAL);
    for (size_t i = 0, count = values->count; i < count; i++) {
        if (i == trial && i - t->count < i / REPEATED_SHARE) return false;
        uint64_t word = of_words ? values->words[i] : 0;
        gk_bytes payload = of_words ? (gk_bytes){0} : values->payloads[i];
        uint16_t *slot = probe(t, of_words, word, payload);
        if (!*slot) {
            if (t->count == most) return false;
            if (of_words)
                t->words[t->count] = word;
            else
                t->payloads[t->count] = payload;
            *slot = (uint16_t)++t->count;
        }
        codes[i] = *slot - 1U;
    }
    return true;
}

/* Gives the values in order, and the rank of each by its number. Words are sorted as their keys. */
static bool sort_values(const table *t, gk_type_code code, gk_arena *arena, gk_array *sorted,
                        uint16_t *ranks) {
    size_t count = t->count;
    gk_record *records = gk_arena_take(arena, 2 * count, sizeof *records);
    uint64_t *spare = gk_arena_take(arena, 2 * count, sizeof *spare);
    uint8_t *keys = gk_arena_take(arena, count, 8);
    if (arena->failed) return false;
    for (size_t i = 0; i < count; i++) {
        gk_bytes key = t->words ? (gk_bytes){keys + 8 * i, 8} : t->payloads[i];
        if (t->words)
            gk_store64_big(keys + 8 * i,
                           (code == GK_FLOAT ? gk_float_order(t->words[i]) : t->words[i]) ^
                               (uint64_t)1 << 63);
        records[i] = (gk_record){key.data, (uint32_t)key.size, 0};
    }
    gk_radix_sort(records, records + count, spare, count);
    gk_bytes *payloads = t->words ? NULL : gk_arena_take(arena, count, sizeof *payloads);
    for (size_t rank = 0; !arena->failed && rank < count; rank++) {
        gk_bytes key = gk_record_key(&records[count + rank]);
        size_t number = payloads ? *probe(t, false, 0, key) - 1U : (size_t)(key.data - keys) / 8;
        ranks[number] = (uint16_t)rank;
        if (payloads)
            payloads[rank] = key;
        else
            spare[rank] = t->words[number];
    }
    *sorted = (gk_array){code, count, payloads ? NULL : spare, .payloads = payloads};
    return !arena->failed;
}

bool gk_distinct_find(const gk_array *values, size_t most, gk_arena *arena, gk_distinct *found) {
    table t = {.bits = gk_bit_width(most - 1) + 2};
    t.slots = gk_arena_alloc(arena, (size_t)1 << t.bits, sizeof *t.slots);
    if (values->words)
        t.words = gk_arena_take(arena, most, sizeof *t.words);
    else
        t.payloads = gk_arena_take(arena, most, sizeof *t.payloads);
    uint16_t *ranks = gk_arena_take(arena, most, sizeof *ranks);
    uint64_t *codes = found->codes = gk_arena_take(arena, values->count, sizeof *codes);
    if (arena->failed) return false;
    bool few = values->words ? number_values(&t, true, values, most, codes)
                             : number_values(&t, false, values, most, codes);
    if (!few || !sort_values(&t, values->code, arena, &found->values, ranks)) return false;
    for (size_t i = 0, count = values->count; i < count; i++)
        codes[i] = ranks[codes[i]];
    return true;
}
