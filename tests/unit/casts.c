/* The kernels that cast columns, against their portable twins and against the C library. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "batch/cast.h"
#include "unit.h"
#include "value/parse.h"

enum { ROWS = 200, LONGEST = 24 };

/* Mostly digits of any length, with a sign, a mark or a stray byte here and there. */
static size_t random_text(uint64_t *seed, gk_type type, bool tidy, char *text) {
    size_t size = 1 + below(seed, tidy ? 15 : LONGEST);
    for (size_t i = 0; i < LONGEST + GK_SLACK; i++)
        text[i] = (char)('0' + below(seed, 10));
    if (type == GK_DATE) {
        size = 10;
        text[4] = text[7] = '-';
        text[5] = (char)('0' + below(seed, 2));
        text[8] = (char)('0' + below(seed, 4));
    }
    if (type == GK_FLOAT && below(seed, 4)) text[below(seed, size)] = '.';
    if (below(seed, type == GK_FLOAT ? 3 : 30) == 0) text[0] = '-';
    if (!tidy && below(seed, 8) == 0) text[below(seed, size)] = ".,-+ e/:\x80"[below(seed, 9)];
    return below(seed, 50) ? size : 0;
}

static uint64_t expected_word(const gk_cast *cast, const gk_field *field) {
    char text[LONGEST + 1] = {0};
    gk_value value;
    memcpy(text, field->data, field->size);
    if (cast->type == GK_INT) return (uint64_t)strtoll(text, NULL, 10);
    if (cast->type == GK_FLOAT) return gk_float_bits(strtod(text, NULL));
    /* The space behind it keeps a date from the parser's own short cut. */
    text[field->size] = ' ';
    assert_int_equal(gk_parse_scalar(GK_DATE, gk_bytes_of(text), cast->options, &value),
                     GK_PARSE_OK);
    return (uint64_t)value.as.integer;
}

TEST(kernels_agree_with_their_twins_and_with_the_library) {
    static const gk_type types[] = {GK_INT, GK_FLOAT, GK_DATE};
    uint64_t seed = 11;
    size_t taken = 0;
    for (int round = 0; round < 3000; round++) {
        gk_arena arena = {0};
        gk_field fields[ROWS];
        uint16_t rows[ROWS], rest[2][ROWS];
        gk_vector vectors[2];
        size_t counts[2];
        gk_selection selection = {rows, 0};
        gk_cast cast = {(gk_type_code)types[round % 3], &(gk_parse_options){0}, .span = UINT64_MAX};
        for (size_t row = 0; row < ROWS; row++) {
            char *text = gk_arena_take(&arena, LONGEST + GK_SLACK, 1);
            fields[row] = (gk_field){
                (uint8_t *)text, .size = (uint32_t)random_text(&seed, cast.type, round % 2, text)};
            if (below(&seed, 10)) rows[selection.count++] = (uint16_t)row;
        }
        for (size_t i = 0; i < 2; i++) {
            cast.portable = i;
            assert_true(gk_vector_allocate(&vectors[i], ROWS, &arena));
            counts[i] = gk_cast_fields(&cast, fields, selection, &vectors[i], rest[i]);
        }
        assert_int_equal(counts[0], counts[1]);
        assert_memory_equal(rest[0], rest[1], counts[0] * sizeof **rest);
        for (size_t i = 0, left = 0; i < selection.count; i++) {
            size_t row = rows[i];
            bool is_left = left < counts[0] && rest[0][left] == row;
            left += is_left;
            assert_int_equal(vectors[0].types[row],
                             is_left || !fields[row].size ? GK_NULL : cast.type);
            assert_int_equal(vectors[1].types[row], vectors[0].types[row]);
            if (!vectors[0].types[row]) continue;
            assert_int_equal(vectors[0].words[row], expected_word(&cast, &fields[row]));
            assert_int_equal(vectors[1].words[row], vectors[0].words[row]);
            taken++;
        }
        gk_arena_release(&arena);
    }
    assert_true(taken > 200000);
}

TEST(the_ends_of_every_month_are_those_of_the_library) {
    static const int days[] = {0, 1, 28, 29, 30, 31, 32};
    char text[GK_SLACK] = {0};
    gk_field field = {(uint8_t *)text, .size = 10};
    gk_field fields[] = {field, field, field, field};
    gk_type_code types[4];
    uint64_t words[4];
    uint16_t rest[4];
    gk_cast cast = {GK_DATE, &(gk_parse_options){0}, .span = UINT64_MAX};
    for (int n = 0; n < 10000 * 14 * 7; n++) {
        int month = n / 7 % 14;
        struct tm date = {.tm_year = n / 98 - 1900, .tm_mon = month - 1, .tm_mday = days[n % 7]};
        snprintf(text, sizeof text, "%04d-%02d-%02d", n / 98, month, date.tm_mday);
        time_t seconds = timegm(&date);
        bool exists = date.tm_mon == month - 1;
        size_t left =
            gk_cast_fields(&cast, fields, gk_select_all(4), &(gk_vector){types, words, NULL}, rest);
        assert_int_equal(left, exists ? 0 : 4);
        if (exists) assert_int_equal(words[n % 4], seconds / 86400);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_agree_with_their_twins_and_with_the_library),
        cmocka_unit_test(the_ends_of_every_month_are_those_of_the_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
