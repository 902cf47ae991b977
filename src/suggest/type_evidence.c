#include "suggest/type_evidence.h"

#include <float.h>
#include <stdio.h>

#include "base/text.h"
#include "value/parse.h"
#include "value/scan.h"

enum { MAX_DECIMALS = 24, MAX_DIGITS = DBL_DIG + MAX_DECIMALS };

/* Three zeros are not stripped, since they could be a group of thousands. */
unsigned gk_parse_whole(gk_bytes text, int64_t *integer) {
    static const char *const endings[] = {"", ".0", ".00", ",0", ",00"};
    size_t sign = text.data[0] == '-';
    size_t digits = gk_scan_count_digits(gk_bytes_after(text, sign));
    gk_bytes rest = gk_bytes_after(text, sign + digits);
    if (!digits || rest.size > 3 || (rest.size && digits > DBL_DIG) ||
        (text.data[sign] == '0' && sign + digits > 1))
        return 0;
    for (size_t i = 0; i < GK_COUNT(endings); i++)
        if (gk_bytes_equal(rest, gk_bytes_of(endings[i])))
            return gk_parse_int((gk_bytes){text.data, sign + digits}, &(gk_parse_options){0},
                                integer)
                       ? 0
                       : 1U << i;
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
static gk_type_evidence as_float(gk_bytes text, uint8_t mark) {
    gk_parse_options options = {.convention = mark == ',' ? GK_DECIMAL_COMMA : GK_DECIMAL_POINT};
    double real;
    if (gk_parse_float(text, &options, &real)) return (gk_type_evidence){0};
    unsigned readings = (mark == ',' ? 0 : GK_AS_POINT) | (mark == '.' ? 0 : GK_AS_COMMA);
    return (gk_type_evidence){readings, keeps_digits(text, real) ? 0 : GK_SEEN_EXCESS_DIGITS};
}

/* `text` is digits, one mark and more digits. Three digits behind the mark may be thousands. */
static gk_type_evidence as_fraction(gk_bytes text, size_t whole, size_t decimals, bool zero) {
    uint8_t mark = text.data[text.size - decimals - 1];
    bool padded = text.data[text.size - 1] == '0';
    int64_t integer;
    if (decimals == 3 && whole >= 1 && whole <= 3 && !zero)
        return (gk_type_evidence){GK_AS_POINT | GK_AS_COMMA | (mark == ',' ? GK_AS_INT : 0),
                                  mark == ',' ? GK_SEEN_TWO_WAY_COMMA : GK_SEEN_TWO_WAY_POINT};
    if (whole + decimals > DBL_DIG) return as_float(text, mark);
    unsigned lengths = (unsigned)GK_SEEN_DECIMALS | (padded ? GK_SEEN_PADDED : 0);
    return (gk_type_evidence){(mark == ',' ? GK_AS_COMMA : GK_AS_POINT) |
                                  (padded && gk_parse_whole(text, &integer) ? GK_AS_WHOLE : 0),
                              decimals <= 3 ? lengths << (decimals - 1) : 0};
}

/* Thousands may be grouped by commas, but by points only before a decimal comma, since
 * 192.168.100.200 is no number. */
static gk_type_evidence as_grouped(gk_bytes text, uint8_t first_mark) {
    uint8_t other = first_mark == ',' ? '.' : ',';
    if (memchr(text.data, other, text.size)) return as_float(text, other);
    gk_type_evidence evidence = first_mark == ',' ? as_float(text, '.') : (gk_type_evidence){0};
    if (evidence.readings) evidence.readings |= GK_AS_INT;
    return evidence;
}

/* A leading zero or plus would be lost, and so marks a code. So does a bare exponent, as in 12E45.
 */
static gk_type_evidence as_number(gk_bytes text) {
    gk_bytes rest = gk_bytes_after(text, text.data[0] == '-');
    size_t whole = gk_scan_count_digits(rest);
    bool zero = whole && rest.data[0] == '0';
    int64_t integer;
    if (zero && whole > 1) return (gk_type_evidence){0};
    if (whole == rest.size)
        return (gk_type_evidence){!gk_parse_whole(text, &integer) ? 0
                                  : whole > DBL_DIG               ? GK_AS_INT | GK_AS_WHOLE
                                                                  : GK_AS_NUMBER,
                                  0};
    if (gk_is_letter(rest.data[0])) return as_float(text, 0); /* NaN or infinity */
    rest = gk_bytes_after(rest, whole);
    uint8_t mark = rest.data[0] == '.' || rest.data[0] == ',' ? rest.data[0] : 0;
    rest = gk_bytes_after(rest, mark != 0);
    size_t decimals = gk_scan_count_digits(rest);
    rest = gk_bytes_after(rest, decimals);
    if (whole > DBL_DIG || decimals > MAX_DECIMALS) return (gk_type_evidence){0};
    if (!rest.size)
        return decimals ? as_fraction(text, whole, decimals, zero) : (gk_type_evidence){0};
    if (mark && gk_scan_any(&rest, ".,")) return as_grouped(text, mark);
    bool exponent = gk_scan_any(&rest, "eE") && (gk_scan_any(&rest, "+-") || mark);
    return exponent && rest.size <= 3 ? as_float(text, mark) : (gk_type_evidence){0};
}

static gk_parse_result read_as(gk_type type, gk_bytes text, gk_convention order) {
    gk_value value;
    return gk_parse_scalar(type, text, &(gk_parse_options){.convention = order}, &value);
}

/* 2024-045 is likelier an invoice's number than the 45th day, and 20240214 an int. */
static gk_type_evidence as_datetime(gk_bytes text) {
    gk_civil day;
    if (gk_parse_iso_date(text, &day) &&
        (text.size == 10 || !read_as(GK_LOCAL_DATETIME, text, GK_CONVENTION_UNKNOWN)))
        return (gk_type_evidence){GK_AS_TIME & ~(text.size == 10 ? 0U : GK_AS_DATE), 0};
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

/* These are the words of parse_bool in value/parse/scalar.c, in pairs, less 0 and 1. */
static gk_type_evidence as_bool(gk_bytes text) {
    static const char *const words[] = {"true", "false", "yes", "no", "t",
                                        "f",    "y",     "n",   "on", "off"};
    for (size_t i = 0; text.size <= 5 && i < GK_COUNT(words); i++)
        if (gk_text_is_word(text, words[i]))
            return (gk_type_evidence){GK_AS_BOOL, (unsigned)GK_SEEN_BOOL_WORD << i};
    return (gk_type_evidence){0};
}

gk_type_evidence gk_type_evidence_of(gk_bytes text, unsigned open) {
    gk_type_evidence evidence = open & GK_AS_NUMBER ? as_number(text) : (gk_type_evidence){0};
    if (!evidence.readings && open & GK_AS_BOOL) evidence = as_bool(text);
    return !evidence.readings && open & GK_AS_TIME ? as_datetime(text) : evidence;
}

bool gk_bool_words_are_clear(unsigned seen) {
    unsigned words = seen / GK_SEEN_BOOL_WORD;
    for (unsigned pair = 3; pair <= words; pair <<= 2)
        if (words == pair) return true;
    return words < 3;
}

bool gk_fractions_are_uneven(unsigned seen) {
    unsigned lengths = seen / GK_SEEN_DECIMALS & 7;
    return seen / GK_SEEN_PADDED & 6 && lengths & (lengths - 1);
}
