/* The sort, the search and the bit packing, each against the plain way to do its job. */
#include <stdlib.h>

#include "builder/lookup/radix_index.h"
#include "sort/radix_sort.h"
#include "sort/word_sort.h"
#include "store/encoding/bitmap.h"
#include "store/encoding/packed.h"
#include "unit.h"

static int compare_records(const void *a, const void *b) {
    return gk_record_compare(a, b);
}

/* Long common prefixes, few distinct bytes, zeros at the end, and many repeats. */
static gk_record random_record(uint64_t *seed, gk_arena *arena, size_t prefix, size_t spread,
                               uint8_t mask) {
    gk_record record = {NULL, (uint32_t)(prefix + below(seed, spread)),
                        (uint32_t)below(seed, spread)};
    uint8_t *data = gk_arena_alloc(arena, gk_record_size(&record) + 16, 1);
    for (size_t i = 0; i < gk_record_size(&record) + 16; i++)
        data[i] = i < prefix ? 'p' : (uint8_t)(chance(seed) >> 20) & mask;
    record.data = data;
    return record;
}

TEST(the_radix_sort_orders_as_comparisons_do) {
    static const uint8_t masks[] = {0, 1, 0x81, 0x0F, 0xFF};
    uint64_t seed = 3;
    for (int round = 0; round < 400; round++) {
        gk_arena arena = {0};
        size_t count = 1 + below(&seed, round % 20 ? 300 : 20000);
        size_t prefix = below(&seed, 70);
        size_t spread = 1 + below(&seed, round % 2 ? 4 : 200);
        uint8_t mask = masks[below(&seed, sizeof masks)];
        gk_record *records = gk_arena_alloc(&arena, 3 * count, sizeof *records);
        gk_record *expected = records + count;
        gk_record *sorted = expected + count;
        for (size_t i = 0; i < count; i++)
            records[i] = expected[i] = random_record(&seed, &arena, prefix, spread, mask);
        qsort(expected, count, sizeof *expected, compare_records);
        gk_radix_sort(records, sorted, gk_arena_alloc(&arena, 2 * count, sizeof(uint64_t)), count);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(gk_record_compare(&sorted[i], &expected[i]), 0);
        gk_arena_release(&arena);
    }
}

static int compare_words(const void *a, const void *b) {
    return gk_compare_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Of every magnitude, so that the directory is uneven. */
static uint64_t random_word(uint64_t *seed) {
    uint64_t word = chance(seed) >> below(seed, 64);
    return below(seed, 20) ? word : ~word;
}

/* Close together, but for a few far below and above. */
static uint64_t clustered_word(uint64_t *seed) {
    return below(seed, 400) ? ((uint64_t)1 << 63) + below(seed, 5000) : chance(seed);
}

/* Ids with small gaps, and a crowd in the middle. */
static uint64_t narrow_word(uint64_t *seed) {
    return 1000 + (below(seed, 8) ? below(seed, 3000000) : 70000 + below(seed, 200));
}

TEST(the_word_sort_orders_as_comparisons_do) {
    uint64_t (*const kinds[])(uint64_t *) = {chance, random_word, clustered_word, narrow_word};
    uint64_t seed = 6;
    for (int round = 0; round < 400; round++) {
        size_t count = below(&seed, round % 10 ? 300 : 20000);
        uint64_t bits = chance(&seed);
        uint64_t mask = round % 3 ? UINT64_MAX : bits & chance(&seed);
        uint64_t *expected = calloc(3 * count + 1, sizeof *expected);
        uint64_t *words = expected + count;
        for (size_t i = 0; i < count; i++)
            words[i] = expected[i] =
                kinds[below(&seed, 9) ? round % 4 : round / 4 % 4](&seed) & mask;
        qsort(expected, count, sizeof *expected, compare_words);
        assert_memory_equal(gk_word_sort(words, words + count, count), expected,
                            count * sizeof *words);
        free(expected);
    }
}

static size_t sort_distinct(uint64_t *words, size_t count) {
    size_t kept = 0;
    qsort(words, count, sizeof *words, compare_words);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || words[i] != words[kept - 1]) words[kept++] = words[i];
    return kept;
}

TEST(the_batched_search_finds_what_a_scan_does) {
    uint64_t (*const kinds[])(uint64_t *) = {chance, random_word, clustered_word, narrow_word};
    enum { MOST = 2000, SEARCHES = 70 };
    uint64_t seed = 4;
    size_t tagged = 0;
    for (int round = 0; round < 3000; round++) {
        uint64_t words[MOST], values[SEARCHES], found[SEARCHES];
        gk_radix_index index;
        size_t count = below(&seed, round % 3 ? MOST : 12);
        for (size_t i = 0; i < count; i++)
            words[i] = kinds[round % 4](&seed);
        count = sort_distinct(words, count);
        gk_radix_options options = {below(&seed, 20 * MOST), round % 5 == 0};
        assert_true(gk_radix_index_build(&index, words, count, options, NULL));
        tagged += index.lines != NULL;
        for (size_t i = 0; i < SEARCHES; i++)
            values[i] = count && i % 4
                            ? words[below(&seed, count)] + (i % 4 == 1) * (1U << below(&seed, 20))
                            : random_word(&seed);
        if (count) values[0] = words[below(&seed, 2) ? 0 : count - 1];
        gk_radix_index_find(&index, values, SEARCHES, 7, found);
        for (size_t i = 0; i < SEARCHES; i++) {
            size_t expected = 0;
            while (expected < count && words[expected] < values[i])
                expected++;
            assert_int_equal(found[i], expected < count && words[expected] == values[i]
                                           ? 7 + expected
                                           : UINT64_MAX);
        }
        gk_radix_index_release(&index, NULL);
    }
#ifdef __SSE2__
    assert_true(tagged > 100);
#endif
}

TEST(far_keys_do_not_widen_the_search_for_the_others) {
    enum { COUNT = 4096, FEW = COUNT / 100 };
    uint64_t words[COUNT];
    gk_radix_index index;
    for (size_t i = 0; i < COUNT; i++)
        words[i] = ((uint64_t)1 << 40) + 2 * i;
    words[0] = 0;
    words[COUNT - 1] = UINT64_MAX;
    assert_true(
        gk_radix_index_build(&index, words, COUNT, (gk_radix_options){.memory = COUNT}, NULL));
    for (size_t slot = 0; slot < index.slots; slot++)
        assert_in_range(index.directory[slot + 1] - index.directory[slot], 0, FEW);
    gk_radix_index_release(&index, NULL);
}

TEST(packed_integers_come_back_at_every_width) {
    uint64_t seed = 5;
    for (unsigned round = 0; round < 65 * 8; round++) {
        uint64_t values[70];
        uint64_t base = chance(&seed);
        unsigned width = round % 65;
        size_t count = below(&seed, GK_COUNT(values));
        for (size_t i = 0; i < count; i++)
            values[i] = base + (width ? chance(&seed) >> (64 - width) : 0);
        gk_buf out = {0};
        gk_packed_add(&out, values, count);
        gk_cursor cursor = {.rest = gk_buf_bytes(&out)};
        gk_packed packed = gk_packed_take(&cursor, count);
        assert_true(!cursor.failed && cursor.rest.size == 0);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(gk_packed_at(&packed, i), values[i]);
        gk_buf_release(&out);
    }
}

/* Short arrays and the ends of long ones take the portable loops, and the rest the vector kernels.
 */
TEST(packing_and_unpacking_agree_with_a_bit_at_a_time) {
    uint64_t seed = 6;
    for (unsigned round = 0; round < 57 * 20; round++) {
        uint64_t values[150];
        uint64_t found[GK_COUNT(values)];
        uint8_t expected[sizeof values] = {0};
        uint64_t base = chance(&seed);
        unsigned width = round % 57;
        size_t count = 1 + below(&seed, GK_COUNT(values));
        int64_t least = INT64_MAX;
        int64_t most = INT64_MIN;
        for (size_t i = 0; i < count; i++) {
            int64_t value = (int64_t)(values[i] = chance(&seed));
            least = value < least ? value : least;
            most = value > most ? value : most;
            for (size_t bit = 0, at = i * width; bit < width; bit++, at++)
                expected[at / 8] |= (uint8_t)(((values[i] - base) >> bit & 1) << at % 8);
        }
        gk_packed_range range = gk_packed_range_of(values, count);
        assert_true(range.least == least && range.most == most);
        gk_buf out = {0};
        gk_packed_add_low_bits(&out, values, count, base, width);
        gk_packed packed = gk_packed_take(&(gk_cursor){.rest = gk_buf_bytes(&out)}, count);
        assert_memory_equal(packed.bits, expected, (count * width + 7) / 8);
        size_t first = below(&seed, count);
        gk_packed_unpack(&packed, first, count - first, found);
        for (size_t i = first; i < count; i++)
            assert_int_equal(found[i - first], base + ((values[i] - base) & packed.mask));
        gk_buf_release(&out);
    }
}

TEST(a_bitmap_is_searched_as_its_flags_are) {
    uint64_t seed = 7;
    for (unsigned round = 0; round < 300; round++) {
        uint8_t flags[408] = {0};
        uint16_t listed[sizeof flags + GK_BITMAP_SPARE];
        size_t size = 1 + below(&seed, 400);
        size_t from = below(&seed, size);
        for (size_t i = 0; i < size; i++)
            flags[i] = below(&seed, 29) < round % 30;
        gk_buf out = {0};
        gk_bitmap_add(&out, flags, size);
        gk_buf_add64(&out, chance(&seed));
        gk_bitmap bitmap = gk_bitmap_take(&(gk_cursor){.rest = gk_buf_bytes(&out)}, size);
        size_t count = gk_bitmap_list(bitmap, from, size, listed);
        size_t passed[2] = {0};
        for (size_t i = from; i < size; passed[flags[i++]]++) {
            assert_int_equal(gk_bitmap_rank(bitmap, from, i), passed[1]);
            assert_int_equal(gk_bitmap_select(bitmap, flags[i], from, passed[flags[i]]), i);
            assert_int_equal(gk_min(gk_bitmap_next(bitmap, i), size),
                             passed[1] < count ? listed[passed[1]] : size);
        }
        assert_int_equal(count, passed[1]);
        assert_true(gk_bitmap_select(bitmap, true, from, count) >= size);
        gk_buf_release(&out);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_radix_sort_orders_as_comparisons_do),
        cmocka_unit_test(the_word_sort_orders_as_comparisons_do),
        cmocka_unit_test(the_batched_search_finds_what_a_scan_does),
        cmocka_unit_test(far_keys_do_not_widen_the_search_for_the_others),
        cmocka_unit_test(packed_integers_come_back_at_every_width),
        cmocka_unit_test(packing_and_unpacking_agree_with_a_bit_at_a_time),
        cmocka_unit_test(a_bitmap_is_searched_as_its_flags_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
