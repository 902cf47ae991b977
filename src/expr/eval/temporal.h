/* Takes dates and times apart, puts them together, and does arithmetic on them. Every result is
 * checked to lie in the years 0 to 9999. */
#ifndef GK_EXPR_EVAL_TEMPORAL_H
#define GK_EXPR_EVAL_TEMPORAL_H

#include "expr/eval/context.h"
#include "value/calendar.h"

/* A date and a time of day as a local calendar and clock show them, with their offset or zone. */
typedef struct {
    int64_t days;  /* since 1970-01-01 */
    int64_t nanos; /* into the day */
    bool has_offset;
    int32_t offset;   /* in seconds east of UTC */
    const char *zone; /* or NULL */
} gk_wall_time;

#define GK_DAY_NANOS ((int64_t)GK_DAY * GK_NANOS)

gk_wall_time gk_wall_time_of(const gk_value *temporal);

/* Makes a value of a temporal type from the parts of `wall` that the type holds. A zone takes
 * precedence over an offset, and without either the evaluator's default applies. */
bool gk_temporal_from_wall(gk_eval *eval, gk_type type, gk_wall_time wall, gk_value *value);

/* Makes a datetime from an instant, shown in the zone or at the offset of `where`. */
bool gk_datetime_from_instant(gk_eval *eval, int64_t seconds, int32_t nanos, gk_wall_time where,
                              gk_value *value);

/* Does the same, and then keeps the parts that `type` holds. */
bool gk_temporal_from_instant(gk_eval *eval, gk_type type, int64_t seconds, int32_t nanos,
                              gk_wall_time where, gk_value *value);

/* Makes a duration from amounts that may have fractions. Each fraction is carried into the next
 * smaller unit. */
bool gk_make_duration(gk_eval *eval, long double months, long double days, long double seconds,
                      long double nanos, gk_value *value);

/* Applies an arithmetic operator to two values, of which at least one is a duration. */
bool gk_calculate_temporal(gk_eval *eval, gk_expr_kind kind, const gk_value *a, const gk_value *b,
                           gk_value *result);

#endif
