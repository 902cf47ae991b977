#include "expr/eval/temporal.h"

#include <math.h>

#include "base/text.h"
#include "value/validate.h"

#define MONTH_DAYS 30.436875L /* on average, over 400 years */

gk_wall_time gk_wall_time_of(const gk_value *temporal) {
    if (temporal->type == GK_DATE) return (gk_wall_time){.days = temporal->as.days};
    const gk_datetime *time = &temporal->as.datetime;
    int64_t local = time->seconds + time->offset;
    return (gk_wall_time){gk_floor_divide(local, GK_DAY),
                          gk_floor_remainder(local, GK_DAY) * GK_NANOS + time->nanos,
                          gk_type_has_offset(temporal->type), time->offset, time->zone};
}

static bool fail_range(gk_eval *eval) {
    return gk_eval_fail(eval, "a date is outside the years 0 to 9999, or a duration is too long");
}

static bool in_range(gk_eval *eval, const gk_value *value) {
    return !gk_value_validate(value) || fail_range(eval);
}

static void apply_default_zone(const gk_eval *eval, gk_wall_time *wall) {
    if (wall->has_offset || wall->zone) return;
    wall->offset = eval->dates.offset;
    wall->zone = eval->dates.zone;
}

/* Finds the instant of a wall time in its zone. A time that a clock change repeats keeps its
 * offset, if that is one of the two. A time that a change skips moves on by the length of the gap,
 * or fails if the evaluator is strict. */
static bool resolve_in_zone(gk_eval *eval, gk_wall_time wall, gk_datetime *time) {
    gk_bytes zone = gk_bytes_of(wall.zone);
    gk_parse_result result =
        wall.has_offset ? gk_resolve_local_time(zone, true, &eval->dates, time) : GK_PARSE_BAD_ZONE;
    if (result) result = gk_resolve_local_time(zone, false, &eval->dates, time);
    if (!result) return true;
    if (result == GK_PARSE_TIME_GAP && !eval->strict) {
        const gk_zone *rules = gk_zone_cache_find(&eval->zones, zone);
        time->seconds -= gk_zone_offset(rules, time->seconds - GK_DAY);
        time->offset = gk_zone_offset(rules, time->seconds);
        time->zone = rules->name;
        return true;
    }
    gk_parse_result_explain(&eval->text, result, GK_DATETIME);
    return gk_eval_fail(eval, "a time in %s %s", gk_quote(zone).text, gk_buf_text(&eval->text));
}

bool gk_temporal_from_wall(gk_eval *eval, gk_type type, gk_wall_time wall, gk_value *value) {
    if (type == GK_TIME || type == GK_LOCAL_TIME) wall.days = 0;
    if (!gk_days_in_range(wall.days)) return fail_range(eval);
    *value = (gk_value){type, .as.days = wall.days};
    if (type == GK_DATE) return true;
    gk_datetime *time = &value->as.datetime;
    *time = (gk_datetime){wall.days * GK_DAY + wall.nanos / GK_NANOS,
                          (int32_t)(wall.nanos % GK_NANOS), 0, NULL};
    if (type == GK_LOCAL_TIME || type == GK_LOCAL_DATETIME) return true;
    apply_default_zone(eval, &wall);
    time->offset = wall.offset;
    if (wall.zone && type == GK_DATETIME)
        return resolve_in_zone(eval, wall, time) && in_range(eval, value);
    if (wall.zone && !wall.has_offset)
        return gk_eval_fail(eval,
                            "a time needs an offset, since a named zone has none without a date");
    time->seconds -= time->offset;
    return in_range(eval, value);
}

bool gk_datetime_from_instant(gk_eval *eval, int64_t seconds, int32_t nanos, gk_wall_time where,
                              gk_value *value) {
    apply_default_zone(eval, &where);
    *value = (gk_value){GK_DATETIME, .as.datetime = {seconds, nanos, where.offset, NULL}};
    if (!where.zone) return in_range(eval, value);
    const gk_zone *zone = gk_zone_cache_find(&eval->zones, gk_bytes_of(where.zone));
    if (!zone)
        return gk_eval_fail(eval, "there is no time zone %s", gk_quote_name(where.zone).text);
    if (!gk_days_in_range(seconds / GK_DAY)) return fail_range(eval);
    value->as.datetime = (gk_datetime){seconds, nanos, gk_zone_offset(zone, seconds), zone->name};
    return in_range(eval, value);
}

bool gk_temporal_from_instant(gk_eval *eval, gk_type type, int64_t seconds, int32_t nanos,
                              gk_wall_time where, gk_value *value) {
    return gk_datetime_from_instant(eval, seconds, nanos, where, value) &&
           gk_temporal_from_wall(eval, type, gk_wall_time_of(value), value);
}

bool gk_make_duration(gk_eval *eval, long double months, long double days, long double seconds,
                      long double nanos, gk_value *value) {
    days += (months - truncl(months)) * MONTH_DAYS;
    seconds += (days - truncl(days)) * GK_DAY;
    nanos = roundl(nanos + (seconds - truncl(seconds)) * GK_NANOS);
    long double carried = floorl(nanos / GK_NANOS);
    seconds = truncl(seconds) + carried;
    if (!(fabsl(months) < 0x1p63L && fabsl(days) < 0x1p63L && fabsl(seconds) < 0x1p63L &&
          fabsl(nanos) < 0x1p63L))
        return fail_range(eval);
    *value =
        (gk_value){GK_DURATION, .as.duration = {(int64_t)months, (int64_t)days, (int64_t)seconds,
                                                (int32_t)(nanos - carried * GK_NANOS)}};
    return true;
}

/* Adds months to a date. A day that the new month lacks becomes the month's last. */
static int64_t add_months(int64_t days, int64_t months) {
    gk_civil date = gk_civil_from_days(days);
    months += date.year * 12 + date.month - 1;
    date.year = gk_floor_divide(months, 12);
    date.month = (int)gk_floor_remainder(months, 12) + 1;
    if (date.day > gk_month_length(date.year, date.month))
        date.day = gk_month_length(date.year, date.month);
    return gk_days_from_civil(date);
}

/* Adds a duration to a date or a time. Months and days move the local calendar, and seconds then
 * move the instant. */
static bool shift(gk_eval *eval, const gk_value *temporal, gk_duration by, gk_value *result) {
    const int64_t most = (int64_t)1 << 40;
    if (by.months < -most || by.months > most || by.days < -most || by.days > most ||
        by.seconds < -most || by.seconds > most)
        return fail_range(eval);
    gk_wall_time wall = gk_wall_time_of(temporal);
    wall.days = add_months(wall.days, by.months) + by.days;
    if (temporal->type == GK_DATETIME) {
        if (!gk_temporal_from_wall(eval, GK_DATETIME, wall, result)) return false;
        int32_t nanos = result->as.datetime.nanos + by.nanos;
        return gk_datetime_from_instant(eval,
                                        result->as.datetime.seconds + by.seconds + nanos / GK_NANOS,
                                        nanos % GK_NANOS, wall, result);
    }
    if (temporal->type == GK_DATE) { /* a date moves by the whole days among the seconds */
        int64_t days = (by.seconds + (by.seconds < 0 && by.nanos)) / GK_DAY;
        by = (gk_duration){.seconds = days * GK_DAY};
    }
    wall.nanos += by.seconds % GK_DAY * GK_NANOS + by.nanos;
    wall.days += by.seconds / GK_DAY + gk_floor_divide(wall.nanos, GK_DAY_NANOS);
    wall.nanos = gk_floor_remainder(wall.nanos, GK_DAY_NANOS);
    return gk_temporal_from_wall(eval, temporal->type, wall, result);
}

/* Makes the duration a + b * times / over. */
static bool combine(gk_eval *eval, gk_duration a, gk_duration b, long double times,
                    long double over, gk_value *result) {
    return gk_make_duration(eval, (long double)a.months + (long double)b.months * times / over,
                            (long double)a.days + (long double)b.days * times / over,
                            (long double)a.seconds + (long double)b.seconds * times / over,
                            a.nanos + b.nanos * times / over, result);
}

bool gk_calculate_temporal(gk_eval *eval, gk_expr_kind kind, const gk_value *a, const gk_value *b,
                           gk_value *result) {
    if (b->type != GK_DURATION && (kind == GK_EXPR_ADD || kind == GK_EXPR_MULTIPLY))
        return gk_calculate_temporal(eval, kind, b, a, result);
    const gk_duration none = {0};
    bool adds = kind == GK_EXPR_ADD || kind == GK_EXPR_SUBTRACT;
    int sign = kind == GK_EXPR_SUBTRACT ? -1 : 1;
    if (adds && a->type == GK_DURATION && b->type == GK_DURATION)
        return combine(eval, a->as.duration, b->as.duration, sign, 1, result);
    if (adds && gk_type_is_temporal(a->type))
        return combine(eval, none, b->as.duration, sign, 1, result) &&
               shift(eval, a, result->as.duration, result);
    if (kind == GK_EXPR_MULTIPLY && gk_type_is_number(a->type))
        return combine(eval, none, b->as.duration, gk_long_real_of(a), 1, result);
    if (kind == GK_EXPR_DIVIDE && gk_type_is_number(b->type))
        return combine(eval, none, a->as.duration, 1, gk_long_real_of(b), result);
    return gk_eval_fail_type(eval, "arithmetic with a duration",
                             "a time to move or a number to scale by",
                             a->type == GK_DURATION ? b : a);
}
