#include "batch/cast.h"

#include <float.h>
#include <math.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/system.h"
#include "value/parse.h"
#include "value/parse/digits.h"

/* A kernel's arguments. It works on a copy, which the compiler can keep in registers. */
typedef struct {
    const gk_field *fields;
    gk_vector out;
    uint16_t *rest; /* the end of the list */
    uint8_t mark;   /* of floats in text; 0 if it is not known */
    bool text_only;
    gk_type_code type;
} kernel_state;

/* Casts one field, and returns its type, or GK_NULL if it does not take it. */
typedef gk_type_code (*field_cast)(const kernel_state *state, const gk_field *field, size_t row);

GK_INLINE void cast_row(kernel_state *state, field_cast cast, size_t row) {
    const gk_field *field = &state->fields[row];
    bool absent = gk_field_is_absent(field);
    gk_type_code type = absent ? GK_NULL : cast(state, field, row);
    state->out.types[row] = type;
    if (!type && !absent) *state->rest++ = (uint16_t)row;
}

GK_INLINE uint16_t *cast_rows(kernel_state state, field_cast cast, gk_selection selection) {
    bool dense = gk_selection_is_dense(selection);
    for (size_t i = 0; dense && i < selection.count; i++)
        cast_row(&state, cast, i);
    for (size_t i = 0; !dense && i < selection.count; i++)
        cast_row(&state, cast, selection.rows[i]);
    return state.rest;
}

GK_INLINE gk_type_code to_nothing(const kernel_state *state, const gk_field *field, size_t row) {
    (void)state, (void)field, (void)row;
    return GK_NULL;
}

GK_INLINE gk_type_code to_string(const kernel_state *state, const gk_field *field, size_t row) {
    state->out.payloads[row] = gk_field_bytes(field);
    return gk_field_is_text(field) || (field->kind == GK_FIELD_JSON_NUMBER && !state->text_only)
               ? GK_STRING
               : GK_NULL;
}

GK_INLINE gk_type_code to_int(const kernel_state *state, const gk_field *field, size_t row) {
    int64_t *integer = (int64_t *)&state->out.words[row];
    if (gk_parse_plain_int(gk_field_bytes(field), integer)) return GK_INT;
    if (field->kind != GK_FIELD_VALUE || gk_field_box_of(field)->value.type != GK_INT)
        return GK_NULL;
    *integer = gk_field_box_of(field)->value.as.integer;
    return GK_INT;
}

GK_INLINE uint8_t mark_of(const kernel_state *state, const gk_field *field) {
    return field->kind == GK_FIELD_JSON_NUMBER ? '.' : state->mark;
}

GK_INLINE gk_type_code to_float(const kernel_state *state, const gk_field *field, size_t row) {
    double real;
    uint8_t mark = mark_of(state, field);
    if (field->type && field->size > DBL_DIG) return GK_NULL; /* An exact number may be rounded. */
    if (!mark || !gk_parse_plain_float(gk_field_bytes(field), mark, &real)) return GK_NULL;
    state->out.words[row] = gk_float_bits(real);
    return GK_FLOAT;
}

GK_INLINE gk_type_code to_date(const kernel_state *state, const gk_field *field, size_t row) {
    gk_civil date;
    if (field->size != 10 || !gk_parse_iso_date(gk_field_bytes(field), &date)) return GK_NULL;
    state->out.words[row] = (uint64_t)gk_days_from_usual_civil(date);
    return GK_DATE;
}

GK_INLINE gk_type_code to_own_type(const kernel_state *state, const gk_field *field, size_t row) {
    if (gk_field_is_text(field) || field->type == GK_STRING) return to_string(state, field, row);
    if (field->type) return GK_NULL;
    if (to_int(state, field, row)) return GK_INT;
    return memchr(field->data, '.', field->size) ? to_float(state, field, row) : GK_NULL;
}

/* Takes the values that have the type already, and the whole numbers that are the same as an int
 * and as a float. */
GK_INLINE gk_type_code from_typed(const kernel_state *state, const gk_field *field, size_t row) {
    if (field->kind != GK_FIELD_TYPED) return GK_NULL;
    uint64_t word = state->out.words[row] = gk_load64(field->data);
    if (field->type == state->type || !state->type) {
        if (!gk_type_code_is_word(field->type))
            memcpy(&state->out.payloads[row], field->data, sizeof(gk_bytes));
        return field->type;
    }
    if (!gk_type_is_number((gk_type)field->type) || !gk_type_is_number((gk_type)state->type))
        return GK_NULL;
    double real = field->type == GK_INT ? (double)(int64_t)word : gk_float_from_bits(word);
    if (!(fabs(real) < 0x1p53) || real != (double)(int64_t)real) return GK_NULL;
    state->out.words[row] = state->type == GK_INT ? (uint64_t)(int64_t)real : gk_float_bits(real);
    return state->type;
}

#ifdef GK_AVX2

/* Returns the shuffle that moves `size` bytes, at most 16, to the end of a lane of zeros. */
GK_AVX2 GK_INLINE __m128i right_aligning(size_t size) {
    static const int8_t order[] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                   0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15};
    return _mm_loadu_si128((const __m128i_u *)(order + size));
}

GK_AVX2 GK_INLINE __m128i load_digits(const uint8_t *text) {
    return _mm_xor_si128(_mm_loadu_si128((const __m128i_u *)text), _mm_set1_epi8('0'));
}

GK_AVX2 GK_INLINE __m128i int_digits(const gk_field *field) {
    return _mm_shuffle_epi8(load_digits(field->data), right_aligning(field->size));
}

/* Combines the digits in each lane into four numbers of four digits. */
GK_AVX2 GK_INLINE __m256i fours_of(__m256i digits) {
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)),
                             _mm256_set1_epi32(1 << 16 | 100));
}

/* Gives the values of four numbers of 16 digits. Returns false if any byte is no digit. */
GK_AVX2 GK_INLINE bool combine_digits(const __m128i digits[4], uint64_t values[4]) {
    __m256i even = _mm256_set_m128i(digits[2], digits[0]);
    __m256i odd = _mm256_set_m128i(digits[3], digits[1]);
    __m256i excess = _mm256_subs_epu8(_mm256_max_epu8(even, odd), _mm256_set1_epi8(9));
    __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(fours_of(even), fours_of(odd)),
                                       _mm256_set1_epi32(1 << 16 | 10000));
    _mm256_storeu_si256((__m256i_u *)values,
                        _mm256_add_epi64(_mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000)),
                                         _mm256_srli_epi64(eights, 32)));
    return _mm256_testz_si256(excess, excess);
}

GK_INLINE void set_four(const kernel_state *state, const size_t *rows, gk_type_code type,
                        const uint64_t *words) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        state->out.words[rows[i]] = words[i];
        state->out.types[rows[i]] = type;
    }
}

GK_AVX2 GK_INLINE bool four_ints(const kernel_state *state, const size_t *rows) {
    __m128i digits[4];
    uint64_t values[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        if (state->fields[rows[i]].size - 1 >= 16) return false;
        digits[i] = int_digits(&state->fields[rows[i]]);
    }
    if (!combine_digits(digits, values)) return false;
    set_four(state, rows, GK_INT, values);
    return true;
}

/* Gives a float's digits without its sign and mark, and their divisor, which has the sign. */
GK_AVX2 GK_INLINE bool float_digits(const kernel_state *state, const gk_field *field,
                                    __m128i *digits, double *divisor) {
    size_t negative = field->data[0] == '-';
    size_t size = field->size - negative;
    uint8_t mark = mark_of(state, field);
    if (size - 1 >= 16 || !mark) return false;
    __m128i text = load_digits(field->data + negative);
    unsigned marks =
        (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(text, _mm_set1_epi8((char)(mark ^ '0'))));
    size_t whole = (size_t)__builtin_ctz(marks | 1U << size);
    size_t count = size - (whole < size);
    __m128i order = right_aligning(count);
    __m128i is_decimal = _mm_cmpgt_epi8(order, _mm_set1_epi8((char)(whole - 1)));
    *digits = _mm_shuffle_epi8(text, _mm_sub_epi8(order, is_decimal));
    *divisor = gk_float_from_bits(gk_float_bits(gk_power_of_ten(count - whole)) | negative << 63);
    return count - 1 < 15;
}

GK_AVX2 GK_INLINE bool four_floats(const kernel_state *state, const size_t *rows) {
    __m128i digits[4];
    double divisors[4];
    uint64_t values[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        if (!float_digits(state, &state->fields[rows[i]], &digits[i], &divisors[i])) return false;
    if (!combine_digits(digits, values)) return false;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        values[i] = gk_float_bits((double)(int64_t)values[i] / divisors[i]);
    set_four(state, rows, GK_FLOAT, values);
    return true;
}

GK_AVX2 GK_INLINE __m128i times(__m128i numbers, int factor) {
    return _mm_mullo_epi32(numbers, _mm_set1_epi32(factor));
}

/* Counts the days as gk_days_from_usual_civil does, with multiplications in place of divisions. */
GK_AVX2 GK_INLINE __m128i count_days(__m128i year, __m128i month, __m128i day) {
    __m128i early = _mm_cmplt_epi32(month, _mm_set1_epi32(3));
    year = _mm_add_epi32(_mm_add_epi32(year, early), _mm_set1_epi32(400));
    month = _mm_add_epi32(month, early & _mm_set1_epi32(12));
    __m128i century = _mm_srli_epi32(times(year, 5243), 19);
    __m128i days = _mm_sub_epi32(_mm_srli_epi32(times(year, 1461), 2), century);
    __m128i in_year = _mm_srli_epi32(_mm_sub_epi32(times(month, 979), _mm_set1_epi32(2919)), 5);
    days =
        _mm_add_epi32(_mm_add_epi32(days, _mm_srli_epi32(century, 2)), _mm_add_epi32(in_year, day));
    return _mm_sub_epi32(days, _mm_set1_epi32(1 + GK_EPOCH_DAYS + GK_CYCLE_DAYS));
}

/* Takes dates as YYYY-MM-DD, but for 29 February. */
GK_AVX2 GK_INLINE bool four_dates(const kernel_state *state, const size_t *rows) {
    const __m128i pattern =
        _mm_setr_epi8('0', '0', '0', '0', '-', '0', '0', '-', '0', '0', 0, 0, 0, 0, 0, 0);
    const __m128i limits = _mm_setr_epi8(9, 9, 9, 9, 0, 1, 9, 0, 3, 9, -1, -1, -1, -1, -1, -1);
    const __m128i order = _mm_setr_epi8(0, 1, 2, 3, 5, 6, 8, 9, 0, 0, 0, 0, 0, 0, 0, 0);
    const __m128i lengths =
        _mm_setr_epi8(0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 0, 0, 0);
    __m128i digits[4];
    __m128i faults = _mm_setzero_si128();
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        if (state->fields[rows[i]].size != 10) return false;
        __m128i text = _mm_loadu_si128((const __m128i_u *)state->fields[rows[i]].data) ^ pattern;
        faults |= _mm_subs_epu8(text, limits);
        digits[i] = _mm_shuffle_epi8(text, order);
    }
    __m128i low = _mm_unpacklo_epi32(digits[0], digits[1]);
    __m128i high = _mm_unpacklo_epi32(digits[2], digits[3]);
    __m128i tens = _mm_set1_epi16(1 << 8 | 10);
    __m128i year = _mm_madd_epi16(_mm_maddubs_epi16(_mm_unpacklo_epi64(low, high), tens),
                                  _mm_set1_epi32(1 << 16 | 100));
    __m128i rest = _mm_maddubs_epi16(_mm_unpackhi_epi64(low, high), tens);
    __m128i month = rest & _mm_set1_epi32(0xFFFF);
    __m128i day = _mm_srli_epi32(rest, 16);
    faults |= _mm_cmpgt_epi32(month, _mm_set1_epi32(12)) |
              _mm_cmpeq_epi32(day, _mm_setzero_si128()) |
              _mm_cmpgt_epi32(day, _mm_shuffle_epi8(lengths, month));
    if (!_mm_testz_si128(faults, faults)) return false;
    uint64_t days[4];
    _mm256_storeu_si256((__m256i_u *)days, _mm256_cvtepi32_epi64(count_days(year, month, day)));
    set_four(state, rows, GK_DATE, days);
    return true;
}

/* Casts four rows at a time, and gives any four that are not all plain to the portable twin. */
GK_AVX2 GK_INLINE uint16_t *cast_in_fours(kernel_state state,
                                          bool (*four)(const kernel_state *, const size_t *),
                                          field_cast twin, gk_selection selection) {
    const uint16_t *at = selection.rows;
    const uint16_t *end = at + selection.count;
    for (; end - at >= 4; at += 4)
        if (!four(&state, (size_t[]){at[0], at[1], at[2], at[3]}))
            state.rest = cast_rows(state, twin, (gk_selection){at, 4});
    return cast_rows(state, twin, (gk_selection){at, (size_t)(end - at)});
}

GK_AVX2 static uint16_t *cast_words_avx2(const kernel_state *state, gk_type_code type,
                                         gk_selection selection) {
    if (type == GK_DATE) return cast_in_fours(*state, four_dates, to_date, selection);
    return type == GK_INT ? cast_in_fours(*state, four_ints, to_int, selection)
                          : cast_in_fours(*state, four_floats, to_float, selection);
}

#endif

GK_INLINE gk_type_code from_typed_int(const kernel_state *state, const gk_field *field,
                                      size_t row) {
    if (field->kind != GK_FIELD_TYPED || field->type != GK_INT) return GK_NULL;
    state->out.words[row] = gk_load64(field->data);
    return GK_INT;
}

/* Returns the first field that is not absent, if that is typed, or else NULL. */
static const gk_field *first_typed(const gk_field *fields, gk_selection selection) {
    for (size_t i = 0; i < selection.count; i++)
        if (!gk_field_is_absent(&fields[selection.rows[i]]))
            return fields[selection.rows[i]].kind == GK_FIELD_TYPED ? &fields[selection.rows[i]]
                                                                    : NULL;
    return NULL;
}

static uint16_t *run_kernel(const gk_cast *cast, const kernel_state *state,
                            gk_selection selection) {
    const gk_field *typed = first_typed(state->fields, selection);
    if (typed && typed->type == GK_INT && (cast->type == GK_INT || !cast->type))
        return cast_rows(*state, from_typed_int, selection);
    if (typed) return cast_rows(*state, from_typed, selection);
    if (cast->type == GK_DATE && cast->options->date_format)
        return cast_rows(*state, to_nothing, selection);
#ifdef GK_AVX2
    if ((gk_type_is_number((gk_type)cast->type) || cast->type == GK_DATE) && !cast->portable &&
        gk_system_has_avx2())
        return cast_words_avx2(state, cast->type, selection);
#endif
    switch (cast->type) {
    case GK_NULL: return cast_rows(*state, to_own_type, selection);
    case GK_STRING: return cast_rows(*state, to_string, selection);
    case GK_INT: return cast_rows(*state, to_int, selection);
    case GK_FLOAT: return cast_rows(*state, to_float, selection);
    case GK_DATE: return cast_rows(*state, to_date, selection);
    default: return cast_rows(*state, to_nothing, selection);
    }
}

size_t gk_cast_fields(const gk_cast *cast, const gk_field *fields, gk_selection selection,
                      const gk_vector *out, uint16_t *rest) {
    kernel_state state = {fields,          *out,      rest, gk_plain_decimal_mark(cast->options),
                          cast->text_only, cast->type};
    uint16_t *end = run_kernel(cast, &state, selection);
    for (size_t i = 0; cast->type == GK_INT && cast->span < UINT64_MAX && i < selection.count;
         i++) {
        uint16_t row = selection.rows[i];
        if (!out->types[row] || out->words[row] - cast->least <= cast->span) continue;
        out->types[row] = GK_NULL;
        *end++ = row;
    }
    return (size_t)(end - rest);
}
