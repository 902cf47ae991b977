/* Dates and times, taken apart and put together. */
#ifndef GK_EXPR_EVAL_TEMPORAL_H
#define GK_EXPR_EVAL_TEMPORAL_H

#include "expr/eval/eval.h"
#include "value/calendar.h"

/* What a calendar and a clock on the wall show, and where. */
typedef struct {
    int64_t days;
    int64_t nanos; /* into the day */
    bool has_offset;
    int32_t offset;
    const char *zone;
} gk_wall_time;

#define GK_DAY_NANOS ((int64_t)GK_DAY * GK_NANOS)

gk_wall_time gk_wall_time_of(const gk_value *temporal);

/* A value of a temporal type from as much as that holds. A zone counts before an offset, and
 * without either the evaluator's own applies. */
bool gk_temporal_from_wall(gk_eval *eval, gk_type type, gk_wall_time wall, gk_value *value);

/* A datetime from an instant, shown in the zone or at the offset of `where`. */
bool gk_datetime_from_instant(gk_eval *eval, int64_t seconds, int32_t nanos, gk_wall_time where,
                              gk_value *value);

/* The same, as any temporal type. */
bool gk_temporal_from_instant(gk_eval *eval, gk_type type, int64_t seconds, int32_t nanos,
                              gk_wall_time where, gk_value *value);

/* Sets the offset or the zone from a string that is one. */
bool gk_wall_time_set_zone(gk_eval *eval, const gk_value *zone, gk_wall_time *wall);

/* From a map such as {year: 2020, month: 2}. Unless `truncated` is NULL, it has the other parts. */
bool gk_temporal_from_parts(gk_eval *eval, gk_type type, const gk_wall_time *truncated,
                            const gk_value *map, gk_value *value);

/* From amounts that may have fractions, each of which spills into the next smaller unit. */
bool gk_make_duration(gk_eval *eval, long double months, long double days, long double seconds,
                      long double nanos, gk_value *value);

#endif
