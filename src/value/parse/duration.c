#include "value/parse/duration.h"

#include "base/text.h"
#include "value/parse/datetime_spellings.h"
#include "value/scan.h"

__extension__ typedef __int128 int128;

typedef enum { MONTHS, DAYS, NANOS } duration_part;

typedef struct {
    int128 billionths[3]; /* of a month, of a day and of a second, by duration_part */
    gk_parse_result result;
} duration_sum;

/* Takes a signed number, which may have a fraction, and gives it in billionths. */
static bool scan_amount(gk_bytes *text, duration_sum *sum, int128 *amount) {
    bool negative = gk_scan_sign(text);
    size_t digits = gk_scan_count_digits(*text);
    gk_datetime_parts fraction = {0};
    *amount = 0;
    for (size_t i = 0; i < gk_min(digits, 19); i++)
        *amount = *amount * 10 + (text->data[i] - '0');
    *text = gk_bytes_after(*text, digits);
    if (digits == 0 || (gk_scan_any(text, ".,") && !gk_scan_fraction(text, &fraction)))
        return false;
    if (digits > 19 || fraction.below_nanosecond)
        sum->result = digits > 19 ? GK_PARSE_OUT_OF_RANGE : GK_PARSE_INEXACT;
    *amount = (*amount * GK_NANOS + fraction.nanos) * (negative ? -1 : 1);
    return true;
}

static bool scan_iso(gk_bytes text, duration_sum *sum) {
    static const struct {
        char letter;
        duration_part part;
        int size;
    } units[] = {{'y', MONTHS, 12},  {'m', MONTHS, 1}, {'w', DAYS, 7}, {'d', DAYS, 1},
                 {'h', NANOS, 3600}, {'m', NANOS, 60}, {'s', NANOS, 1}};
    size_t next = 0;
    size_t end = 4;
    do {
        int128 amount;
        if (end == 4 && gk_scan_any(&text, "Tt")) next = 4, end = GK_COUNT(units);
        if (!scan_amount(&text, sum, &amount) || !text.size) return false;
        while (next < end && units[next].letter != (text.data[0] | 0x20))
            next++;
        if (next == end) return false;
        sum->billionths[units[next].part] += amount * units[next].size;
        next++;
        text = gk_bytes_after(text, 1);
    } while (text.size);
    return true;
}

/* Reads what follows the hours of 04:05:06, and adds the whole time to the sum. */
static bool scan_minutes_and_seconds(gk_bytes text, int128 hours, bool negative,
                                     duration_sum *sum) {
    int minutes;
    int128 seconds;
    if (!gk_scan_number(&text, 2, 2, &minutes) || !gk_scan_text(&text, ":") ||
        gk_scan_count_digits(text) != 2 || !scan_amount(&text, sum, &seconds))
        return false;
    sum->billionths[NANOS] +=
        hours * 3600 + ((int128)minutes * 60 * GK_NANOS + seconds) * (negative ? -1 : 1);
    return text.size == 0 && minutes < 60 && seconds < (int128)60 * GK_NANOS;
}

static bool scan_words(gk_bytes text, duration_sum *sum) {
    static const struct {
        const char *word;
        duration_part part;
        int size;
    } units[] = {{"year", MONTHS, 12},  {"month", MONTHS, 1}, {"mon", MONTHS, 1},
                 {"week", DAYS, 7},     {"day", DAYS, 1},     {"hour", NANOS, 3600},
                 {"minute", NANOS, 60}, {"min", NANOS, 60},   {"second", NANOS, 1},
                 {"sec", NANOS, 1}};
    for (size_t count = 0; text.size && count < GK_COUNT(units); count++) {
        int128 amount;
        bool negative = text.data[0] == '-';
        if (!scan_amount(&text, sum, &amount)) return false;
        if (gk_scan_text(&text, ":")) return scan_minutes_and_seconds(text, amount, negative, sum);
        gk_scan_spaces(&text);
        gk_bytes word = gk_scan_letters(&text);
        word.size -= word.size && (word.data[word.size - 1] | 0x20) == 's';
        size_t unit = 0;
        while (unit < GK_COUNT(units) && !gk_text_is_word(word, units[unit].word))
            unit++;
        if (unit == GK_COUNT(units)) return false;
        sum->billionths[units[unit].part] += amount * units[unit].size;
        gk_scan_text(&text, ",");
        gk_scan_spaces(&text);
    }
    return text.size == 0;
}

/* Moves the fractions of months and days into the smaller units, as Neo4j does. A day then has 24
 * hours, and a month the average length of the Gregorian calendar's. */
static void carry_fractions(duration_sum *sum) {
    enum { AVERAGE_MONTH = 2629746 };
    int128 *parts = sum->billionths;
    int128 of_month = parts[MONTHS] % GK_NANOS;
    int128 of_day = parts[DAYS] % GK_NANOS;
    int128 nanos = of_month * AVERAGE_MONTH + of_day * GK_DAY;
    int128 day = (int128)GK_DAY * GK_NANOS;
    parts[MONTHS] -= of_month;
    parts[DAYS] += nanos / day * GK_NANOS - of_day;
    parts[NANOS] += nanos % day;
}

gk_parse_result gk_parse_duration(gk_bytes text, const gk_parse_options *options,
                                  gk_duration *duration) {
    duration_sum sum = {0};
    text = gk_text_trim(text);
    gk_bytes rest = text;
    int sign = gk_scan_sign(&rest) ? -1 : 1;
    bool iso = gk_scan_any(&rest, "Pp");
    if (!text.size || !(iso ? scan_iso(rest, &sum) : scan_words(text, &sum)))
        return GK_PARSE_MALFORMED;
    if (iso && options->neo4j) carry_fractions(&sum);
    int64_t wholes[3];
    for (duration_part i = MONTHS; i <= NANOS; i++) {
        int128 amount = sum.billionths[i] * (iso ? sign : 1);
        duration->nanos = (int32_t)((amount % GK_NANOS + GK_NANOS) % GK_NANOS);
        amount = (amount - duration->nanos) / GK_NANOS;
        if (amount < INT64_MIN || amount > INT64_MAX) return GK_PARSE_OUT_OF_RANGE;
        if (i != NANOS && duration->nanos) return GK_PARSE_INEXACT;
        wholes[i] = (int64_t)amount;
    }
    *duration = (gk_duration){wholes[MONTHS], wholes[DAYS], wholes[NANOS], duration->nanos};
    return sum.result;
}
