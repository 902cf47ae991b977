/* Splits the text of a date and time into its written parts. Each function takes what it matches
 * off the front of `text`. Nothing here checks that such a date or time exists. */
#ifndef GK_VALUE_PARSE_DATETIME_SPELLINGS_H
#define GK_VALUE_PARSE_DATETIME_SPELLINGS_H

#include "value/calendar.h"
#include "value/parse/options.h"

typedef struct {
    gk_civil date;
    int weekday; /* 1 for Monday; 0 if not written */
    int hour;
    int minute;
    int second;
    int nanos;
    uint8_t am_pm; /* 'a' or 'p' on a twelve-hour clock */
    bool has_time;
    bool has_offset;
    bool below_nanosecond; /* The fraction has digits below a nanosecond. */
    int32_t offset;
    gk_bytes zone;
} gk_datetime_parts;

/* These three take English names in any letter case. A month or a weekday may be cut to three
 * letters or more. `text` is unchanged unless they match. */
bool gk_scan_month_name(gk_bytes *text, gk_datetime_parts *parts);
bool gk_scan_weekday(gk_bytes *text, gk_datetime_parts *parts);
bool gk_scan_am_pm(gk_bytes *text, gk_datetime_parts *parts);

/* Takes the digits of a fraction of a second. */
bool gk_scan_fraction(gk_bytes *text, gk_datetime_parts *parts);
bool gk_scan_offset(gk_bytes *text, gk_datetime_parts *parts);

/* Takes a date in any ordinary form. */
gk_parse_result gk_scan_date(gk_bytes *text, gk_convention convention, gk_datetime_parts *parts);

/* Takes the rest of the text as the name of a zone, in brackets or not. The text may be empty. */
bool gk_scan_zone(gk_bytes *text, gk_datetime_parts *parts);

/* Takes a time of day, with its offset and zone if they follow. */
bool gk_scan_time(gk_bytes *text, gk_datetime_parts *parts);

#endif
