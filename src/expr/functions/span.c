/* Stretches of time: the duration between two values, and the start of the unit that one is in. */
#include "base/text.h"
#include "expr/eval/temporal.h"
#include "expr/functions/registry.h"

enum { MONTHS = 1, DAYS = 2, SECONDS = 4 };

/* Each takes from the other what it lacks: the date, or the place. Without both dates, the ends are
 * on the same day. */
static bool complete_datetimes(gk_eval *eval, const gk_value *given, gk_value *ends) {
    gk_wall_time walls[] = {gk_wall_time_of(&given[0]), gk_wall_time_of(&given[1])};
    for (size_t i = 0; i < 2; i++) {
        gk_wall_time wall = walls[i].has_offset ? walls[i] : walls[!i];
        wall.has_offset = walls[i].has_offset || !wall.zone;
        wall.days = walls[gk_type_has_date(given[i].type) ? i : !i].days;
        wall.nanos = walls[i].nanos;
        if (!gk_temporal_from_wall(eval, GK_DATETIME, wall, &ends[i])) return false;
    }
    return true;
}

/* The whole months, or days, on the calendar of `from`. */
static bool count_whole(gk_eval *eval, const gk_value *from, const gk_value *to, int unit,
                        int64_t *count) {
    gk_wall_time start = gk_wall_time_of(from);
    gk_value there;
    if (!gk_datetime_from_instant(eval, to->as.datetime.seconds, to->as.datetime.nanos, start,
                                  &there))
        return false;
    gk_wall_time end = gk_wall_time_of(&there);
    end.days += (end.days < start.days && end.nanos > start.nanos) -
                (end.days > start.days && end.nanos < start.nanos);
    gk_civil a = gk_civil_from_days(start.days);
    gk_civil b = gk_civil_from_days(end.days);
    *count = unit == DAYS
                 ? end.days - start.days
                 : (((b.year - a.year) * 12 + b.month - a.month) * 32 + b.day - a.day) / 32;
    return true;
}

static bool between(const gk_call *call) {
    gk_eval *eval = call->eval;
    gk_value ends[2];
    int64_t counts[SECONDS] = {0};
    if (!complete_datetimes(eval, call->arguments, ends)) return false;
    /* Offsets can put two times of day more than a day apart, and that still counts as seconds. */
    bool dated =
        gk_type_has_date(call->arguments[0].type) && gk_type_has_date(call->arguments[1].type);
    bool only_seconds = !dated && gk_call_variant(call) & SECONDS;
    for (int unit = MONTHS; unit < SECONDS && !only_seconds; unit *= 2) {
        if (!(gk_call_variant(call) & unit)) continue;
        if (!count_whole(eval, &ends[0], &ends[1], unit, &counts[unit])) return false;
        gk_value start = ends[0];
        gk_value step = {GK_DURATION,
                         .as.duration = {unit == MONTHS ? counts[unit] : 0, counts[DAYS], 0, 0}};
        if (!gk_calculate_temporal(eval, GK_EXPR_ADD, &start, &step, &ends[0])) return false;
    }
    const gk_datetime *from = &ends[!(gk_call_variant(call) & SECONDS)].as.datetime;
    const gk_datetime *to = &ends[1].as.datetime;
    return gk_make_duration(eval, counts[MONTHS], counts[DAYS], to->seconds - from->seconds,
                            to->nanos - from->nanos, call->result);
}

static bool truncate_days(gk_bytes unit, int64_t *days) {
    static const struct {
        const char *name;
        int months;
    } units[] = {{"millennium", 12000}, {"century", 1200}, {"decade", 120},
                 {"year", 12},          {"quarter", 3},    {"month", 1}};
    gk_civil date = gk_civil_from_days(*days);
    for (size_t i = 0; i < GK_COUNT(units); i++) {
        if (!gk_text_is_word(unit, units[i].name)) continue;
        int64_t months = (date.year * 12 + date.month - 1) / units[i].months * units[i].months;
        *days = gk_days_from_civil((gk_civil){months / 12, (int)(months % 12) + 1, 1});
        return true;
    }
    bool week = gk_text_is_word(unit, "week");
    *days = week ? *days - gk_weekday(*days) + 1 : gk_first_monday(gk_week_year(*days));
    return week || gk_text_is_word(unit, "weekyear");
}

static bool truncate_nanos(gk_bytes unit, int64_t *nanos) {
    static const struct {
        const char *name;
        int64_t nanos;
    } units[] = {{"day", GK_DAY_NANOS},           {"hour", GK_DAY_NANOS / 24},
                 {"minute", GK_DAY_NANOS / 1440}, {"second", GK_NANOS},
                 {"millisecond", 1000000},        {"microsecond", 1000}};
    for (size_t i = 0; i < GK_COUNT(units); i++) {
        if (!gk_text_is_word(unit, units[i].name)) continue;
        *nanos -= *nanos % units[i].nanos;
        return true;
    }
    return false;
}

static bool truncate_to(const gk_call *call) {
    static const gk_value no_parts = {.type = GK_MAP};
    gk_type type = (gk_type)gk_call_variant(call);
    gk_wall_time wall = gk_wall_time_of(&call->arguments[1]);
    if (gk_type_has_date(type) && !gk_type_has_date(call->arguments[1].type))
        return gk_call_fail_type(call, 1, "a date");
    if (!truncate_nanos(gk_call_text(call, 0), &wall.nanos)) {
        if (!gk_type_has_date(type) || !truncate_days(gk_call_text(call, 0), &wall.days))
            return gk_call_fail_type(call, 0, "a unit that its result has, such as 'day'");
        wall.nanos = 0;
    }
    return gk_temporal_from_parts(call->eval, type, &wall,
                                  call->count == 3 ? &call->arguments[2] : &no_parts, call->result);
}

const gk_function *gk_span_functions(void) {
    static const gk_function all[] = {
        {"duration.between", between, 2, 2, "tt", 0, {MONTHS | DAYS | SECONDS}},
        {"duration.inMonths", between, 2, 2, "tt", 0, {MONTHS}},
        {"duration.inDays", between, 2, 2, "tt", 0, {DAYS}},
        {"duration.inSeconds", between, 2, 2, "tt", 0, {SECONDS}},
        {"date.truncate", truncate_to, 2, 3, "stm", 0, {GK_DATE}},
        {"datetime.truncate", truncate_to, 2, 3, "stm", 0, {GK_DATETIME}},
        {"localdatetime.truncate", truncate_to, 2, 3, "stm", 0, {GK_LOCAL_DATETIME}},
        {"time.truncate", truncate_to, 2, 3, "stm", 0, {GK_TIME}},
        {"localtime.truncate", truncate_to, 2, 3, "stm", 0, {GK_LOCAL_TIME}},
        {0},
    };
    return all;
}
