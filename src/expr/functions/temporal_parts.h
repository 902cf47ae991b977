/* Makes dates and times from maps of their parts, as in date({year: 2020, month: 2}). */
#ifndef GK_EXPR_FUNCTIONS_TEMPORAL_PARTS_H
#define GK_EXPR_FUNCTIONS_TEMPORAL_PARTS_H

#include "expr/eval/temporal.h"

/* Makes a value of a temporal type from a map of parts. Unless `truncated` is NULL, it supplies the
 * parts that the map lacks. */
bool gk_temporal_from_parts(gk_eval *eval, gk_type type, const gk_wall_time *truncated,
                            const gk_value *map, gk_value *value);

/* Sets the offset or the zone of `wall` from a string such as "+01:00" or "Europe/Paris". */
bool gk_wall_time_set_zone(gk_eval *eval, const gk_value *zone, gk_wall_time *wall);

#endif
