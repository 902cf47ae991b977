#include "suggest/type_evidence.h"

#include <float.h>
#include <stdio.h>

#include "base/text.h"
#include "value/parse.h"
#include "value/scan.h"

enum { MAX_DECIMALS = 24, MAX_DIGITS = DBL_DIG + MAX_DECIMALS };

/* Three zeros are not stripped, since they could be a group of thousands. */
unsigned gk_strip_zero_fraction(gk_bytes *text) {
    static const char *const endings[] = {"", ".0", ".00", ",0", ",00"};
    gk_bytes rest = *text;
    gk_scan_text(&rest, "-");
    size_t digits = gk_scan_count_digits(rest);
    rest = gk_bytes_after(rest, digits);
    if (!digits || (rest.size && digits > DBL_DIG)) return 0;
    for (size_t i = 0; i < GK_COUNT(endings); i++) {
        if (!gk_bytes_equal(rest, gk_bytes_of(endings[i]))) continue;
        text->size -= rest.size;
        return 1U << i;
    }
    return 0;
}

/* Copies the digits before any exponent, without the zeros at either end, and returns their number.
 * `digits` has room for MAX_DIGITS. */
static size_t significant_digits(gk_bytes text, char *digits) {
    size_t count = 0;
    for (size_t i = 0; i < text.size && !gk_is_letter(text.data[i]) && count < MAX_DIGITS; i++)
        if (gk_is_digit(text.data[i]) && (count || text.data[i] != '0'))
            digits[count++] = (char)text.data[i];
    while (count && digits[count - 1] == '0')
        count--;
    return count;
}

/* Returns whether a double gives the digits back, as it does if they were printed from one. */
static bool keeps_digits(gk_bytes text, double real) {
    char given[MAX_DIGITS];
    char kept[MAX_DIGITS];
    char printed[2 * MAX_DIGITS];
    size_t count = significant_digits(text, given);
    if (count <= DBL_DIG) return true;
    snprintf(printed, sizeof printed, "%.*e", (int)count - 1, real);
    return significant_digits(gk_bytes_of(printed), kept) == count &&
           memcmp(given, kept, count) == 0;
}

/* Reads a float with that decimal mark. The result has no readings if the text is not one. */
static gk_type_evidence as_float(gk_bytes text, uint8_t mark, unsigned seen) {
    gk_parse_options options = {.convention = mark == ',' ? GK_DECIMAL_COMMA : GK_DECIMAL_POINT};
    double real;
    if (gk_parse_float(text, &options, &real)) return (gk_type_evidence){0};
    unsigned readings = (mark == ',' ? 0 : GK_AS_POINT) | (mark == '.' ? 0 : GK_AS_COMMA);
    return (gk_type_evidence){
        readings, .seen = seen | (keeps_digits(text, real) ? 0 : GK_SEEN_EXCESS_DIGITS)};
}

/* `digits` is `text` without its ending. */
static gk_type_evidence as_whole(gk_bytes text, gk_bytes digits) {
    gk_type_evidence evidence = {.readings = GK_AS_WHOLE};
    if (gk_parse_int(digits, &(gk_parse_options){0}, &evidence.integer))
        return (gk_type_evidence){0};
    if (digits.size < text.size) {
        evidence.readings |= text.data[digits.size] == ',' ? GK_AS_COMMA : GK_AS_POINT;
        evidence.seen = GK_SEEN_DECIMAL_MARK;
    } else {
        bool is_short = digits.size - (digits.data[0] == '-') <= DBL_DIG;
        evidence.readings |= GK_AS_INT | (is_short ? GK_AS_POINT | GK_AS_COMMA : 0);
    }
    return evidence;
}

/* A leading zero or plus would be lost, and so marks a code. So does a bare exponent, as in 12E45.
 * Thousands marks count only before a decimal mark: 192.168.100.200 is no number. */
static gk_type_evidence as_number(gk_bytes text) {
    gk_bytes rest = text;
    gk_bytes digits = text;
    bool negative = gk_scan_text(&rest, "-");
    size_t whole = gk_scan_count_digits(rest);
    bool zero = whole && rest.data[0] == '0';
    if (zero && (whole > 1 || (negative && rest.size == 1))) return (gk_type_evidence){0};
    if (gk_strip_zero_fraction(&digits)) return as_whole(text, digits);
    if (rest.size && gk_is_letter(rest.data[0])) return as_float(text, 0, 0); /* NaN or infinity */
    rest = gk_bytes_after(rest, whole);
    uint8_t mark = gk_scan_any(&rest, ".,");
    uint8_t other = mark == ',' ? '.' : ',';
    if (mark && memchr(rest.data, other, rest.size))
        return as_float(text, other, GK_SEEN_DECIMAL_MARK);
    size_t decimals = gk_scan_count_digits(rest);
    rest = gk_bytes_after(rest, decimals);
    bool exponent = gk_scan_any(&rest, "eE") && (gk_scan_any(&rest, "+-") || mark);
    if (exponent ? rest.size > 2 : rest.size || !decimals) return (gk_type_evidence){0};
    if (whole > DBL_DIG || decimals > MAX_DECIMALS) return (gk_type_evidence){0};
    bool settles = mark && (decimals != 3 || zero || whole == 0 || whole > 3);
    return as_float(text, mark, settles ? GK_SEEN_DECIMAL_MARK : 0);
}

static gk_parse_result read_as(gk_type type, gk_bytes text, gk_convention order) {
    gk_value value;
    return gk_parse_scalar(type, text, &(gk_parse_options){.convention = order}, &value);
}

/* 2024-045 is likelier an invoice's number than the 45th day, and 20240214 an int. */
static gk_type_evidence as_datetime(gk_bytes text) {
    bool timed = memchr(text.data, ':', text.size);
    gk_type type = timed ? GK_DATETIME : GK_DATE;
    size_t first = gk_scan_count_digits(text);
    bool year_first = first == 4 && text.size > 5;
    if (first > 4 || (year_first && !timed && gk_scan_count_digits(gk_bytes_after(text, 5)) == 3))
        return (gk_type_evidence){0};
    gk_type_evidence evidence = {
        .seen = year_first && !timed && text.data[4] == '.' ? GK_SEEN_VERSION : 0};
    gk_parse_result reading = read_as(type, text, GK_CONVENTION_UNKNOWN);
    if (reading == GK_PARSE_OK) evidence.readings = GK_AS_DAY_FIRST | GK_AS_MONTH_FIRST;
    if (reading == GK_PARSE_AMBIGUOUS) {
        if (!read_as(type, text, GK_DAY_FIRST)) evidence.readings |= GK_AS_DAY_FIRST;
        if (!read_as(type, text, GK_MONTH_FIRST)) evidence.readings |= GK_AS_MONTH_FIRST;
        evidence.seen |= GK_SEEN_TWO_WAY_DATE;
    }
    if (!evidence.readings) return evidence;
    gk_convention order = evidence.readings & GK_AS_DAY_FIRST ? GK_DAY_FIRST : GK_MONTH_FIRST;
    if (!read_as(GK_LOCAL_DATETIME, text, order)) evidence.readings |= GK_AS_LOCAL;
    if (!timed) evidence.readings |= GK_AS_DATE;
    return evidence;
}

gk_type_evidence gk_type_evidence_of(gk_bytes text, unsigned open) {
    gk_type_evidence evidence =
        open & (GK_AS_INT | GK_AS_POINT | GK_AS_COMMA) ? as_number(text) : (gk_type_evidence){0};
    return !evidence.readings && open & (GK_AS_DAY_FIRST | GK_AS_MONTH_FIRST) ? as_datetime(text)
                                                                              : evidence;
}

/* These are the words of parse_bool in value/parse/scalar.c, in pairs, less 0 and 1. */
unsigned gk_bool_word_bit(gk_bytes text) {
    static const char *const words[] = {"true", "false", "yes", "no", "t",
                                        "f",    "y",     "n",   "on", "off"};
    for (size_t i = 0; i < GK_COUNT(words); i++)
        if (gk_text_is_word(text, words[i])) return 1U << i;
    return 0;
}

bool gk_bool_words_are_clear(unsigned words) {
    for (unsigned pair = 3; pair <= words; pair <<= 2)
        if (words == pair) return true;
    return words < 3;
}
