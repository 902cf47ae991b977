#include "value/parse/neo4j_forms.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "value/calendar.h"
#include "value/scan.h"

/* The rewritten form of a longer text might not fit the buffer. */
enum { MAX_TEXT_SIZE = GK_NORMALIZED_SIZE - 64 };

/* Rewrites a hexadecimal float of Java, such as 0x1.8p1. The point is taken out first, since strtod
 * reads it by the locale. */
static int normalize_hex(gk_bytes text, char *out) {
    int size = snprintf(out, GK_NORMALIZED_SIZE, "%s0x", gk_scan_sign(&text) ? "-" : "");
    int decimals = -1;
    int exponent;
    if (!gk_scan_text(&text, "0") || !gk_scan_any(&text, "xX")) return 0;
    while (text.size && !gk_scan_any(&text, "pP")) {
        bool point = text.data[0] == '.' && decimals < 0;
        if (!point && gk_hex_digit(text.data[0]) < 0) return 0;
        if (!point) out[size++] = (char)text.data[0];
        decimals += point || decimals >= 0;
        text = gk_bytes_after(text, 1);
    }
    int sign = gk_scan_sign(&text) ? -1 : 1;
    if (!gk_scan_number(&text, 1, 9, &exponent) || text.size) return 0;
    snprintf(out + size, GK_NORMALIZED_SIZE - (size_t)size, "p%d",
             sign * exponent - 4 * (decimals < 0 ? 0 : decimals));
    char *end;
    double real = strtod(out, &end);
    if (*end || isinf(real)) return 0;
    /* The 17 digits that identify the double are written without the locale's point too. */
    char printed[32];
    snprintf(printed, sizeof printed, "%+.16e", real);
    const char *power = strchr(printed, 'e');
    return snprintf(out, GK_NORMALIZED_SIZE, "%.2s%.16se%ld", printed, power - 16,
                    strtol(power + 1, NULL, 10) - 16);
}

/* Java lets f or d follow a number, and reads it as if that were not there. */
static gk_bytes normalize_float(gk_bytes text, char *out) {
    text.size -= text.size > 1 && strchr("fFdD", text.data[text.size - 1]) &&
                 text.data[text.size - 1] && !gk_is_letter(text.data[text.size - 2]);
    int size = text.size <= MAX_TEXT_SIZE ? normalize_hex(text, out) : 0;
    return size ? (gk_bytes){(const uint8_t *)out, (size_t)size} : text;
}

/* Returns the date of a quarter's day. The result is no real date if the quarter has no such
 * day. */
static gk_civil day_of_quarter(int year, int quarter, int day) {
    gk_civil date = {year, 3 * quarter - 2, day};
    if (quarter < 1 || quarter > 4) return (gk_civil){0};
    for (; date.month < 3 * quarter && date.day > gk_month_length(year, date.month); date.month++)
        date.day -= gk_month_length(year, date.month);
    return date;
}

/* Rewrites a date such as 2020, 2020-07, 2020-W30, 2020-Q2-60, 2020202 or +2020-07-04. A month or a
 * day that is left out is the first. */
static int normalize_date(gk_bytes *text, char *out) {
    bool plus = gk_scan_text(text, "+");
    int year;
    int part = 1;
    int day = 1;
    if (!gk_scan_number(text, plus ? 1 : 4, plus ? 9 : 4, &year) || year > 9999) return 0;
    bool dash = gk_scan_text(text, "-");
    uint8_t unit = gk_scan_any(text, "WQ");
    size_t digits = gk_scan_count_digits(*text);
    if (!unit && digits == 3 && gk_scan_number(text, 3, 3, &day))
        return snprintf(out, GK_NORMALIZED_SIZE, "%04d-%03d", year, day);
    if ((dash || unit || digits) && !gk_scan_number(text, 1, unit == 'Q' ? 1 : 2, &part)) return 0;
    bool has_day = gk_scan_text(text, "-") || gk_scan_count_digits(*text);
    if (has_day ? !gk_scan_number(text, 1, 2, &day) : !unit && digits == 1) return 0;
    if (unit == 'W') return snprintf(out, GK_NORMALIZED_SIZE, "%04d-W%02d-%d", year, part, day);
    gk_civil date = unit ? day_of_quarter(year, part, day) : (gk_civil){year, part, day};
    return snprintf(out, GK_NORMALIZED_SIZE, "%04d-%02d-%02d", year, date.month, date.day);
}

/* Takes hours, minutes and seconds, of which the later ones may be left out. Between colons one
 * digit will do. Returns how many there were, or 0 if they are malformed. */
static int scan_time_of_day(gk_bytes *text, int parts[static 3]) {
    size_t digits = gk_scan_count_digits(*text);
    int count = 0;
    if (digits > 2 && digits % 2) return 0;
    do {
        if (!gk_scan_number(text, 1, 2, &parts[count++])) return 0;
    } while (count < 3 && (digits > 2 ? gk_scan_count_digits(*text) : gk_scan_text(text, ":")));
    bool fraction = text->size && (text->data[0] == '.' || text->data[0] == ',');
    return gk_scan_count_digits(*text) || (fraction && count < 3) ? 0 : count;
}

static int normalize_datetime(gk_type type, gk_bytes text, char *out) {
    int size = gk_type_has_date(type) ? normalize_date(&text, out) : 0;
    int time[3] = {0};
    if (gk_type_has_date(type) && (!size || !text.size)) return size;
    if ((!gk_scan_any(&text, "Tt") && size) || !scan_time_of_day(&text, time)) return 0;
    return size + snprintf(out + size, GK_NORMALIZED_SIZE - (size_t)size, "T%02d:%02d:%02d%.*s",
                           time[0], time[1], time[2], (int)text.size, text.data);
}

/* Rewrites a duration that is written like a date and a time, such as P0001-02-03T04:05:06.5. */
static int normalize_duration(gk_bytes text, char *out) {
    const char *sign = gk_scan_sign(&text) ? "-" : "";
    int date[3] = {0};
    int time[3] = {0};
    if (!gk_scan_any(&text, "Pp") || !text.size) return 0;
    bool dated = gk_scan_count_digits(text);
    for (size_t i = 0; dated && i < 3; i++) {
        if (i) gk_scan_text(&text, "-");
        if (!gk_scan_number(&text, i ? 2 : 4, i ? 2 : 4, &date[i])) return 0;
    }
    if (text.size && (!gk_scan_any(&text, "Tt") || !scan_time_of_day(&text, time))) return 0;
    if (date[1] > 12 || date[2] > 31 || time[0] > 24 || time[1] > 60 || time[2] > 60) return 0;
    return snprintf(out, GK_NORMALIZED_SIZE, "%sP%dY%dM%dDT%dH%dM%d%.*sS", sign, date[0], date[1],
                    date[2], time[0], time[1], time[2], (int)text.size, text.data);
}

gk_bytes gk_normalize_neo4j(gk_type type, gk_bytes text, char buffer[static GK_NORMALIZED_SIZE]) {
    text = gk_text_trim(text);
    if (type == GK_FLOAT) return normalize_float(text, buffer);
    int size = 0;
    if (text.size > MAX_TEXT_SIZE || !text.size || memchr(text.data, 0, text.size))
        return (gk_bytes){0};
    if (type == GK_DURATION)
        size = normalize_duration(text, buffer);
    else if (gk_type_is_temporal(type))
        size = normalize_datetime(type, text, buffer);
    return (gk_bytes){(const uint8_t *)buffer, (size_t)size};
}
