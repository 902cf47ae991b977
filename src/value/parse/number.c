/* Plain floats take a fast path, as plain ints can through digits.h. Any other number is first
 * reduced to its digits and an exponent, from which either an int or a float is made. */
#include "value/parse/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "value/scan.h"

/* Digits past the 767th cannot change which double is nearest, except by not being zero. */
enum { MAX_DIGITS = 770, MAX_EXPONENT = 1000000000 };

/* The number is its digits, which have no leading zeros, times ten to the exponent. */
typedef struct {
    bool negative;
    size_t count;
    int64_t exponent;
    char digits[MAX_DIGITS + 24];
} decimal_number;

static void push_digit(decimal_number *number, uint8_t digit) {
    if (number->count == 0 && digit == '0') return;
    if (number->count < MAX_DIGITS) {
        number->digits[number->count++] = (char)digit;
        return;
    }
    number->exponent++;
    if (digit != '0') number->digits[MAX_DIGITS - 1] = '1';
}

static size_t scan_digits(gk_bytes *text, decimal_number *number) {
    size_t count = gk_scan_count_digits(*text);
    for (size_t i = 0; i < count; i++)
        push_digit(number, text->data[i]);
    *text = gk_bytes_after(*text, count);
    return count;
}

static bool scan_unicode_sign(gk_bytes *text) {
    if (gk_scan_text(text, "-") || gk_scan_text(text, "\u2212")) return true;
    gk_scan_text(text, "+");
    return false;
}

/* Takes groups of three digits, each behind the same thousands mark. */
static bool scan_thousands(gk_bytes *text, bool comma, decimal_number *number) {
    const char *const marks[] = {comma ? "." : ",", " ", "\u00A0", "\u202F", "'", "\u2019"};
    for (size_t i = 0; i < GK_COUNT(marks); i++) {
        if (!gk_bytes_start_with(*text, gk_bytes_of(marks[i]))) continue;
        while (gk_scan_text(text, marks[i]))
            if (scan_digits(text, number) != 3) return false;
        break;
    }
    return true;
}

static bool scan_exponent(gk_bytes *text, decimal_number *number) {
    if (!gk_scan_any(text, "eE")) return true;
    bool negative = scan_unicode_sign(text);
    size_t count = gk_scan_count_digits(*text);
    int64_t exponent = 0;
    for (size_t i = 0; i < count && exponent < MAX_EXPONENT; i++)
        exponent = exponent * 10 + (text->data[i] - '0');
    number->exponent += negative ? -exponent : exponent;
    *text = gk_bytes_after(*text, count);
    return count > 0;
}

static bool scan_decimal(gk_bytes text, bool comma, bool thousands, decimal_number *number) {
    number->negative = scan_unicode_sign(&text);
    number->count = 0;
    number->exponent = 0;
    size_t digits = scan_digits(&text, number);
    bool may_group = thousands && digits >= 1 && digits <= 3 && number->count == digits;
    if (may_group && !scan_thousands(&text, comma, number)) return false;
    if (gk_scan_text(&text, comma ? "," : ".")) {
        size_t decimals = scan_digits(&text, number);
        number->exponent -= (int64_t)decimals;
        digits += decimals;
    }
    if (digits == 0 || !scan_exponent(&text, number) || text.size) return false;
    for (; number->count && number->digits[number->count - 1] == '0'; number->count--)
        number->exponent++;
    return true;
}

static gk_parse_result read_decimal(gk_bytes text, gk_convention convention, bool thousands,
                                    decimal_number *number) {
    text = gk_text_trim(text);
    if (text.size == 0) return GK_PARSE_MALFORMED;
    bool marked = memchr(text.data, '.', text.size) || memchr(text.data, ',', text.size);
    bool ambiguous = convention == GK_CONVENTION_UNKNOWN && marked;
    if (!scan_decimal(text, convention == GK_DECIMAL_COMMA, thousands, number) &&
        !(ambiguous && scan_decimal(text, true, thousands, number)))
        return GK_PARSE_MALFORMED;
    return ambiguous ? GK_PARSE_AMBIGUOUS : GK_PARSE_OK;
}

gk_parse_result gk_parse_int(gk_bytes text, const gk_parse_options *options, int64_t *integer) {
    decimal_number number;
    gk_parse_result result =
        read_decimal(text, options->convention, !options->no_thousands, &number);
    if (result != GK_PARSE_OK) return result;
    if (number.count == 0) number.exponent = 0;
    if (number.exponent < 0) return GK_PARSE_INEXACT;
    if ((int64_t)number.count + number.exponent > 19) return GK_PARSE_OUT_OF_RANGE;
    uint64_t magnitude = 0;
    for (size_t i = 0; i < number.count + (size_t)number.exponent; i++)
        magnitude = magnitude * 10 + (i < number.count ? (uint64_t)(number.digits[i] - '0') : 0);
    if (magnitude > (uint64_t)INT64_MAX + number.negative) return GK_PARSE_OUT_OF_RANGE;
    *integer = (int64_t)(number.negative ? 0 - magnitude : magnitude);
    return GK_PARSE_OK;
}

static bool parse_nan_or_infinity(gk_bytes text, double *real) {
    text = gk_text_trim(text);
    bool negative = scan_unicode_sign(&text);
    bool infinite = gk_text_is_word(text, "inf") || gk_text_is_word(text, "infinity");
    *real = !infinite ? NAN : negative ? -INFINITY : INFINITY;
    return infinite || gk_text_is_word(text, "nan");
}

static gk_parse_result parse_general_float(gk_bytes text, gk_convention convention, bool thousands,
                                           double *real) {
    decimal_number number;
    gk_parse_result result = read_decimal(text, convention, thousands, &number);
    if (result != GK_PARSE_OK) return parse_nan_or_infinity(text, real) ? GK_PARSE_OK : result;
    /* With no decimal mark in it, strtod reads the text alike in every locale. */
    snprintf(number.digits + number.count, sizeof number.digits - number.count, "0e%lld",
             (long long)number.exponent - 1);
    *real = copysign(strtod(number.digits, NULL), number.negative ? -1.0 : 1.0);
    return isinf(*real) ? GK_PARSE_OUT_OF_RANGE : GK_PARSE_OK;
}

/* Returns the double that is nearest to a quotient. The division gives at least 63 bits, and any
 * remainder sets the lowest, so the conversion rounds once and correctly. */
static double divide_exactly(uint64_t dividend, uint64_t divisor) {
    __extension__ typedef unsigned __int128 wide;
    int up = __builtin_clzll(dividend);
    int down = __builtin_clzll(divisor);
    wide scaled = (wide)(dividend << up) << 63;
    uint64_t quotient = (uint64_t)(scaled / (divisor << down));
    quotient |= (wide)quotient * (divisor << down) != scaled;
    return (double)quotient * gk_float_from_bits((uint64_t)(1023 + down - up - 63) << 52);
}

bool gk_parse_plain_float(gk_bytes text, uint8_t mark, double *real) {
    enum { MOST_DIGITS = 19 };
    bool negative = text.size && text.data[0] == '-';
    bool marked = false;
    size_t digits = 0;
    size_t decimals = 0;
    uint64_t whole = 0;
    uint64_t divisor = 1;
    for (size_t i = negative; i < text.size; i++) {
        if (text.data[i] == mark && !marked) {
            marked = true;
            continue;
        }
        digits += whole || text.data[i] != '0';
        decimals += marked;
        if (!gk_is_digit(text.data[i]) || gk_max(digits, decimals) > MOST_DIGITS) return false;
        whole = whole * 10 + (uint64_t)(text.data[i] - '0');
        if (marked) divisor *= 10;
    }
    /* Both numbers are exact as doubles below 2^53, and one division then rounds correctly. */
    *real = whole >> 53 ? divide_exactly(whole, divisor) : (double)whole / (double)divisor;
    if (negative) *real = -*real;
    return text.size > (size_t)negative + marked;
}

gk_parse_result gk_parse_float(gk_bytes text, const gk_parse_options *options, double *real) {
    gk_convention convention = options->convention;
    bool trust_point = convention == GK_CONVENTION_UNKNOWN && !options->ambiguous_point;
    uint8_t mark = gk_plain_decimal_mark(options);
    if (mark && gk_parse_plain_float(text, mark, real)) return GK_PARSE_OK;
    if (trust_point && text.size && !memchr(text.data, ',', text.size)) {
        gk_parse_result result =
            parse_general_float(text, GK_DECIMAL_POINT, !options->no_thousands, real);
        if (result != GK_PARSE_MALFORMED) return result;
    }
    return parse_general_float(text, convention, !options->no_thousands, real);
}
