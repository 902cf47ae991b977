#include "value/parse/datetime_spellings.h"

#include "base/text.h"
#include "value/scan.h"

static bool abbreviates(gk_bytes letters, const char *name) {
    if (letters.size < 3 || letters.size > strlen(name)) return false;
    for (size_t i = 0; i < letters.size; i++)
        if ((letters.data[i] | 0x20) != name[i]) return false;
    return true;
}

/* Takes one of the names or an abbreviation of it, and sets `number` to its position, from 1. */
static bool scan_name(gk_bytes *text, const char *const *names, int count, int *number) {
    gk_bytes rest = *text;
    gk_bytes letters = gk_scan_letters(&rest);
    for (int i = 0; i < count && letters.size; i++) {
        if (!abbreviates(letters, names[i])) continue;
        *text = rest;
        *number = i + 1;
        return true;
    }
    return false;
}

bool gk_scan_month_name(gk_bytes *text, gk_datetime_parts *parts) {
    return scan_name(text, gk_month_names(), 12, &parts->date.month);
}

bool gk_scan_weekday(gk_bytes *text, gk_datetime_parts *parts) {
    return scan_name(text, gk_weekday_names(), 7, &parts->weekday);
}

bool gk_scan_am_pm(gk_bytes *text, gk_datetime_parts *parts) {
    gk_bytes rest = *text;
    gk_bytes letters = gk_scan_letters(&rest);
    if (!gk_text_is_word(letters, "am") && !gk_text_is_word(letters, "pm")) return false;
    parts->am_pm = letters.data[0] | 0x20;
    *text = rest;
    return true;
}

bool gk_scan_fraction(gk_bytes *text, gk_datetime_parts *parts) {
    size_t count = gk_scan_count_digits(*text);
    parts->nanos = 0;
    for (size_t i = 0; i < 9; i++)
        parts->nanos = parts->nanos * 10 + (i < count ? text->data[i] - '0' : 0);
    for (size_t i = 9; i < count; i++)
        parts->below_nanosecond |= text->data[i] != '0';
    *text = gk_bytes_after(*text, count);
    return count > 0;
}

/* Takes two digits below 60, with or without a colon before them. If there are none, gives 0. */
static bool scan_minutes_or_seconds(gk_bytes *text, int *number) {
    *number = 0;
    if (!gk_scan_text(text, ":") && !gk_scan_count_digits(*text)) return true;
    return gk_scan_number(text, 2, 2, number) && *number < 60;
}

bool gk_scan_offset(gk_bytes *text, gk_datetime_parts *parts) {
    gk_bytes name = gk_scan_letters(text);
    bool universal =
        gk_text_is_word(name, "z") || gk_text_is_word(name, "utc") || gk_text_is_word(name, "gmt");
    if (name.size && !universal) return false;
    parts->has_offset = true;
    parts->offset = 0;
    uint8_t sign = gk_scan_text(text, "\u2212") ? '-' : gk_scan_any(text, "+-");
    if (!sign) return universal;
    int hours;
    int minutes;
    int seconds;
    if (!gk_scan_number(text, 1, 2, &hours) || !scan_minutes_or_seconds(text, &minutes) ||
        !scan_minutes_or_seconds(text, &seconds))
        return false;
    parts->offset = (hours * 3600 + minutes * 60 + seconds) * (sign == '-' ? -1 : 1);
    return true;
}

/* Takes what stands between the parts of a date: a punctuation mark, spaces or both. */
static void scan_separator(gk_bytes *text) {
    gk_scan_any(text, "-/.,");
    gk_scan_spaces(text);
}

static bool scan_year(gk_bytes *text, gk_datetime_parts *parts) {
    int year;
    bool found = gk_scan_number(text, 4, 4, &year);
    parts->date.year = year;
    return found;
}

static bool scan_day(gk_bytes *text, gk_datetime_parts *parts) {
    if (!gk_scan_number(text, 1, 2, &parts->date.day) || gk_scan_count_digits(*text)) return false;
    static const char *const suffixes[] = {"st", "nd", "rd", "th"};
    for (size_t i = 0; i < GK_COUNT(suffixes) && !gk_scan_text(text, suffixes[i]); i++)
        continue;
    return true;
}

/* Takes what follows the year in a week date (2014-W06-1) or an ordinal date (2014-034). */
static bool scan_week_or_ordinal(gk_bytes *text, gk_datetime_parts *parts) {
    gk_bytes rest = *text;
    int week = 0;
    int day;
    gk_scan_text(&rest, "-");
    bool weekly = gk_scan_text(&rest, "W") && gk_scan_number(&rest, 2, 2, &week);
    if (weekly) gk_scan_text(&rest, "-");
    size_t digits = weekly ? 1 : 3;
    if (gk_scan_count_digits(rest) != digits || !gk_scan_number(&rest, digits, digits, &day))
        return false;
    int64_t year = parts->date.year;
    int64_t days = (weekly ? gk_first_monday(year) + 7 * (week - 1)
                           : gk_days_from_civil((gk_civil){year, 1, 1})) +
                   day - 1;
    parts->date = gk_civil_from_days(days);
    if (weekly ? day < 1 || day > 7 || gk_week_year(days) != year : parts->date.year != year)
        parts->date.day = 0;
    *text = rest;
    return true;
}

/* Takes a date such as 2014-02-03, 2014/2/3, 2014-Feb-03 or 20140203. */
static bool scan_year_first(gk_bytes *text, gk_datetime_parts *parts) {
    scan_year(text, parts);
    if (!gk_scan_count_digits(*text) && scan_week_or_ordinal(text, parts)) return true;
    scan_separator(text);
    /* Three digits are ambiguous: 123 could be 1 and 23, or 12 and 3. */
    if (gk_scan_count_digits(*text) == 3) return false;
    if (!gk_scan_month_name(text, parts) && !gk_scan_number(text, 1, 2, &parts->date.month))
        return false;
    scan_separator(text);
    return scan_day(text, parts);
}

/* Takes what follows the month in Feb 3, 2014. */
static bool scan_after_month_name(gk_bytes *text, gk_datetime_parts *parts) {
    scan_separator(text);
    if (!scan_day(text, parts)) return false;
    scan_separator(text);
    return scan_year(text, parts);
}

/* Takes a date such as 3 Feb 2014, or 03/02/2014 in the order that the convention gives. */
static gk_parse_result scan_year_last(gk_bytes *text, gk_convention convention,
                                      gk_datetime_parts *parts) {
    if (!scan_day(text, parts)) return GK_PARSE_MALFORMED;
    scan_separator(text);
    bool named = gk_scan_month_name(text, parts);
    if (!named && !gk_scan_number(text, 1, 2, &parts->date.month)) return GK_PARSE_MALFORMED;
    if (gk_scan_count_digits(*text) && !named) return GK_PARSE_MALFORMED;
    scan_separator(text);
    if (!scan_year(text, parts)) return GK_PARSE_MALFORMED;
    if (named || parts->date.day == parts->date.month) return GK_PARSE_OK;
    if (convention == GK_MONTH_FIRST)
        parts->date = (gk_civil){parts->date.year, parts->date.day, parts->date.month};
    return convention == GK_CONVENTION_UNKNOWN ? GK_PARSE_AMBIGUOUS : GK_PARSE_OK;
}

gk_parse_result gk_scan_date(gk_bytes *text, gk_convention convention, gk_datetime_parts *parts) {
    if (gk_scan_weekday(text, parts)) scan_separator(text);
    size_t digits = gk_scan_count_digits(*text);
    if (digits == 1 || digits == 2) return scan_year_last(text, convention, parts);
    if (digits == 4 || digits == 8)
        return scan_year_first(text, parts) ? GK_PARSE_OK : GK_PARSE_MALFORMED;
    return gk_scan_month_name(text, parts) && scan_after_month_name(text, parts)
               ? GK_PARSE_OK
               : GK_PARSE_MALFORMED;
}

/* Without brackets a name needs a slash, since abbreviations such as CST have several meanings. */
bool gk_scan_zone(gk_bytes *text, gk_datetime_parts *parts) {
    gk_scan_spaces(text);
    if (text->size == 0) return true;
    bool bracketed = text->data[text->size - 1] == ']' && gk_scan_text(text, "[");
    parts->zone = (gk_bytes){text->data, text->size - bracketed};
    *text = gk_bytes_after(*text, text->size);
    return gk_zone_name_is_valid(parts->zone) &&
           (bracketed || memchr(parts->zone.data, '/', parts->zone.size));
}

bool gk_scan_time(gk_bytes *text, gk_datetime_parts *parts) {
    const uint8_t *start = text->data;
    parts->has_time = true;
    if (!gk_scan_number(text, 1, 2, &parts->hour) || !scan_minutes_or_seconds(text, &parts->minute))
        return false;
    const uint8_t *before_seconds = text->data;
    if (!scan_minutes_or_seconds(text, &parts->second)) return false;
    if (text->data > before_seconds && gk_scan_any(text, ".,") && !gk_scan_fraction(text, parts))
        return false;
    gk_scan_spaces(text);
    if (!gk_scan_am_pm(text, parts) && before_seconds - start < 2) return false;
    gk_scan_spaces(text);
    gk_bytes rest = *text;
    parts->has_offset = gk_scan_offset(&rest, parts);
    if (parts->has_offset) *text = rest;
    return gk_scan_zone(text, parts);
}
