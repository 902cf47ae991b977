/* Parses dates, times and datetimes. The text is first split into its written parts
 * (datetime_spellings.h, date_format.h), which are then checked and placed in their time zone. */
#ifndef GK_VALUE_PARSE_DATETIME_H
#define GK_VALUE_PARSE_DATETIME_H

#include "value/calendar.h"
#include "value/parse/options.h"

/* Sets `days` to the date's distance from 1970-01-01. */
gk_parse_result gk_parse_date(gk_bytes text, const gk_parse_options *options, int64_t *days);

/* Parses a value of any of the four types that have a time of day. */
gk_parse_result gk_parse_datetime(gk_type type, gk_bytes text, const gk_parse_options *options,
                                  gk_datetime *time);

/* Turns the local time in `time->seconds` into an instant in the named zone, and sets the offset
 * and the zone. If `has_offset`, the offset is set already and must be the zone's at that time. */
gk_parse_result gk_resolve_local_time(gk_bytes zone, bool has_offset,
                                      const gk_parse_options *options, gk_datetime *time);

/* Parses Z, UTC or an offset such as +01:00 into seconds east of UTC. */
bool gk_parse_offset(gk_bytes text, int32_t *offset);

/* Reads YYYY-MM-DD from the front of the text, eight bytes at once. */
static inline bool gk_parse_iso_date(gk_bytes text, gk_civil *date) {
    if (text.size < 10) return false;
    uint64_t head = gk_load64(text.data) ^ 0x2D30302D30303030; /* "0000-00-" */
    uint64_t tail = gk_load16(text.data + 8) ^ 0x3030U;
    /* Adding 0x76 carries a digit over 9 into the top bit; 0x7F does so for a wrong dash. */
    if ((head | (head + 0x7F76767F76767676) | tail | (tail + 0x7676)) & 0x8080808080808080)
        return false;
    uint64_t pairs = head * 10 + (head >> 8);
    *date = (gk_civil){(int64_t)((pairs & 0xFF) * 100 + (pairs >> 16 & 0xFF)),
                       (int)(pairs >> 40 & 0xFF), (int)((tail & 0xFF) * 10 + (tail >> 8))};
    return gk_civil_exists(*date);
}

#endif
