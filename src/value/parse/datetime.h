/* Parses dates, times and datetimes. The text is first split into its written parts
 * (datetime_parts.h, date_format.h), which are then checked and placed in their time zone. */
#ifndef GK_VALUE_PARSE_DATETIME_H
#define GK_VALUE_PARSE_DATETIME_H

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

#endif
