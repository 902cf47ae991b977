/* Compiles the date format that a mapping states, and reads dates in it. */
#ifndef GK_VALUE_PARSE_DATE_FORMAT_H
#define GK_VALUE_PARSE_DATE_FORMAT_H

#include "value/parse/datetime_spellings.h"

/* Compiles a format from the notation of strftime (%d/%m/%Y) or of pattern letters (dd/MM/yyyy) to
 * the former, in `arena`. Sets `convention` to its order of day and month if the year comes last.
 * Otherwise the convention is unknown, since %Y-%m-%d says nothing about 03/02/2014. */
gk_status gk_date_format_compile(const char *written, gk_arena *arena, const char **format,
                                 gk_convention *convention, gk_error *error);

/* Returns whether a compiled format, which may be NULL, is a count of some unit since 1970. */
static inline bool gk_date_format_is_epoch(const char *format) {
    return format && format[0] == '%' && format[1] == 's';
}

/* Reads all of `text` as such a count, and sets the seconds and nanoseconds of `instant`. */
gk_parse_result gk_parse_epoch(gk_bytes text, const char *format, gk_datetime *instant);

/* Matches a compiled format at the front of `text`. */
bool gk_scan_formatted(gk_bytes *text, const char *format, gk_datetime_parts *parts);

#endif
