#include "expr/functions/temporal_parts.h"

#include "base/text.h"

/* The parts that a map may give. A date is the year and one of the four pairs that follow it. */
enum {
    YEAR,
    MONTH,
    DAY,
    WEEK,
    DAY_OF_WEEK,
    QUARTER,
    DAY_OF_QUARTER,
    ORDINAL_DAY,
    NO_PART, /* fills the pair of ORDINAL_DAY */
    HOUR,
    MINUTE,
    SECOND,
    MILLI,
    MICRO,
    NANO,
    EPOCH_SECONDS,
    EPOCH_MILLIS,
    PARTS
};

typedef struct {
    int64_t values[PARTS];
    unsigned given;    /* a bit for each part */
    gk_wall_time base; /* from `date`, `time` or `datetime`; it supplies what is not given */
    bool has_date;     /* whether the base has a date, and a time */
    bool has_time;
    bool truncated; /* the base comes from truncate(), so a fraction of a second adds to it */
    gk_wall_time timezone; /* the offset or zone that `timezone` gives */
} parts;

/* Returns a bit for each of `count` parts from `first` on, which is set if the part is given. */
static unsigned given(const parts *all, unsigned first, unsigned count) {
    return all->given >> first & ((1U << count) - 1);
}

static int64_t part_or(const parts *all, unsigned part, int64_t otherwise) {
    return given(all, part, 1) ? all->values[part] : otherwise;
}

bool gk_wall_time_set_zone(gk_eval *eval, const gk_value *zone, gk_wall_time *wall) {
    if (zone->type != GK_STRING) return gk_eval_fail_type(eval, "timezone", "a string", zone);
    wall->has_offset = gk_parse_offset(gk_value_text(zone), &wall->offset);
    if (!wall->has_offset) wall->zone = gk_arena_text(&eval->arena, gk_value_text(zone));
    return wall->has_offset || wall->zone || gk_eval_fail_memory(eval);
}

static bool take_base(gk_eval *eval, bool date, bool time, const gk_value *value, parts *all) {
    if (!gk_type_is_temporal(value->type) || (date && !gk_type_has_date(value->type)) ||
        (time && value->type == GK_DATE))
        return gk_eval_fail_type(eval, "that part", date ? "a date" : "a time of day", value);
    gk_wall_time wall = gk_wall_time_of(value);
    int64_t days = date ? wall.days : all->base.days;
    if (time) all->base = wall;
    all->base.days = days;
    all->has_date |= date;
    all->has_time |= time;
    return true;
}

static bool take_part(gk_eval *eval, gk_bytes name, const gk_value *value, parts *all) {
    static const char *const names[PARTS] = {
        "year",         "month",       "day",        "week",         "dayofweek",  "quarter",
        "dayofquarter", "ordinalday",  NULL,         "hour",         "minute",     "second",
        "millisecond",  "microsecond", "nanosecond", "epochseconds", "epochmillis"};
    bool date = gk_text_is_word(name, "date") || gk_text_is_word(name, "datetime");
    bool time = gk_text_is_word(name, "time") || gk_text_is_word(name, "datetime");
    if (date || time) return take_base(eval, date, time, value, all);
    if (gk_text_is_word(name, "timezone"))
        return gk_wall_time_set_zone(eval, value, &all->timezone);
    for (unsigned i = 0; i < PARTS; i++) {
        if (!names[i] || !gk_text_is_word(name, names[i])) continue;
        all->values[i] = value->as.integer;
        all->given |= 1U << i;
        return value->type == GK_INT ||
               gk_eval_fail_type(eval, gk_quote(name).text, "an int", value);
    }
    return gk_eval_fail(eval, "%s is not a part that a date or time can be made from",
                        gk_quote(name).text);
}

/* Returns whether each part is within its limits. The parts of a date below the year count from 1,
 * and the rest from 0. */
static bool are_in_range(const parts *all) {
    static const int64_t limits[] = {10000, 13, 32, 54, 8,    5,       93,      367,
                                     1,     24, 60, 60, 1000, 1000000, GK_NANOS};
    for (unsigned i = 0; i < GK_COUNT(limits); i++)
        if (given(all, i, 1) &&
            (all->values[i] < (i > YEAR && i < HOUR) || all->values[i] >= limits[i]))
            return false;
    return true;
}

static int64_t quarter_start(int64_t year, int64_t quarter) {
    return gk_days_from_civil((gk_civil){year + (quarter > 4), (int)(3 * quarter - 3) % 12 + 1, 1});
}

static bool day_by_week(const parts *all, int64_t *days) {
    int64_t year = part_or(all, YEAR, gk_week_year(*days));
    int64_t week = part_or(all, WEEK, gk_week(*days));
    *days = gk_first_monday(year) + 7 * (week - 1) +
            part_or(all, DAY_OF_WEEK, all->has_date ? gk_weekday(*days) : 1) - 1;
    return gk_week_year(*days) == year;
}

static bool day_by_quarter(const parts *all, gk_civil old, int64_t *days) {
    int64_t year = part_or(all, YEAR, old.year);
    int64_t quarter = part_or(all, QUARTER, (old.month + 2) / 3);
    *days = quarter_start(year, quarter) - 1 +
            part_or(all, DAY_OF_QUARTER, *days - quarter_start(old.year, (old.month + 2) / 3) + 1);
    return *days < quarter_start(year, quarter + 1);
}

static bool find_day(const parts *all, int64_t *days) {
    unsigned ways = 0;
    for (unsigned pair = MONTH; pair < HOUR; pair += 2) {
        ways += given(all, pair, 2) != 0;
        if (!all->has_date && given(all, pair, 2) == 2) return false; /* a day without its month */
    }
    if (ways > 1 || !(all->has_date || given(all, YEAR, 1))) return false;
    gk_civil old = gk_civil_from_days(*days);
    if (given(all, WEEK, 2)) return day_by_week(all, days);
    if (given(all, QUARTER, 2)) return day_by_quarter(all, old, days);
    gk_civil date = {part_or(all, YEAR, old.year), (int)part_or(all, MONTH, old.month), 0};
    if (given(all, ORDINAL_DAY, 1)) {
        *days = quarter_start(date.year, 1) + all->values[ORDINAL_DAY] - 1;
        return *days < quarter_start(date.year, 5);
    }
    int length = gk_month_length(date.year, date.month);
    date.day = (int)part_or(all, DAY, old.day < length ? old.day : length);
    *days = gk_days_from_civil(date);
    return date.day <= length;
}

static int64_t fraction_of(const parts *all) {
    return all->values[MILLI] * 1000000 + all->values[MICRO] * 1000 + all->values[NANO];
}

/* Works out the time of day. Without a base, a unit may be given only with all the larger ones, so
 * the bits of `series` must have no gap. */
static bool find_time(const parts *all, int64_t *nanos) {
    unsigned series = given(all, HOUR, 3) | (given(all, MILLI, 3) ? 8 : 0);
    int64_t seconds = *nanos / GK_NANOS;
    int64_t fraction = fraction_of(all) + (all->truncated || series < 8 ? *nanos % GK_NANOS : 0);
    seconds = part_or(all, HOUR, seconds / 3600) * 3600 +
              part_or(all, MINUTE, seconds / 60 % 60) * 60 + part_or(all, SECOND, seconds % 60);
    *nanos = seconds * GK_NANOS + fraction;
    return fraction < GK_NANOS && (all->has_time || (series & (series + 1)) == 0);
}

static bool find_wall_time(const parts *all, gk_type type, gk_wall_time *wall) {
    bool whole_date = all->has_date || given(all, DAY, 1) || given(all, DAY_OF_WEEK, 1) ||
                      given(all, DAY_OF_QUARTER, 2);
    bool clock = given(all, HOUR, 6);
    *wall = all->base;
    if (!are_in_range(all) || given(all, EPOCH_SECONDS, 2)) return false;
    if (!gk_type_has_date(type))
        return !given(all, YEAR, HOUR) && (clock || all->has_time) && find_time(all, &wall->nanos);
    if (clock && (type == GK_DATE || !whole_date)) return false;
    return find_day(all, &wall->days) && find_time(all, &wall->nanos);
}

/* Makes the value in the `timezone` that the map gives, if any. A base that has an offset keeps its
 * instant, and any other keeps its local time. */
static bool apply_timezone(gk_eval *eval, gk_type type, const parts *all, gk_wall_time wall,
                           gk_value *value) {
    gk_wall_time zoned = all->timezone;
    if (!zoned.has_offset && !zoned.zone) return gk_temporal_from_wall(eval, type, wall, value);
    if (!gk_type_has_offset(type))
        return gk_eval_fail(eval, "a %s has no timezone", gk_type_code_name((gk_type_code)type));
    if (!wall.has_offset || all->truncated || (type == GK_TIME && zoned.zone)) {
        zoned.days = wall.days;
        zoned.nanos = wall.nanos;
        return gk_temporal_from_wall(eval, type, zoned, value);
    }
    return gk_temporal_from_wall(eval, type, wall, value) &&
           gk_temporal_from_instant(eval, type, value->as.datetime.seconds,
                                    value->as.datetime.nanos, zoned, value);
}

static bool from_epoch(gk_eval *eval, gk_type type, const parts *all, gk_value *value) {
    int64_t millis = all->values[EPOCH_MILLIS];
    int64_t nanos = fraction_of(all) + gk_floor_remainder(millis, 1000) * 1000000;
    return gk_temporal_from_instant(eval, type,
                                    all->values[EPOCH_SECONDS] + gk_floor_divide(millis, 1000),
                                    (int32_t)nanos, all->timezone, value);
}

/* Returns whether the parts are epochMillis alone, or epochSeconds with at most the fractions of a
 * second. */
static bool is_epoch(const parts *all) {
    if (all->has_date || all->has_time) return false;
    return all->given == 1U << EPOCH_MILLIS ||
           (given(all, EPOCH_SECONDS, 2) == 1 && !given(all, YEAR, MILLI) && are_in_range(all) &&
            fraction_of(all) < GK_NANOS);
}

bool gk_temporal_from_parts(gk_eval *eval, gk_type type, const gk_wall_time *truncated,
                            const gk_value *map, gk_value *value) {
    parts all = {.has_date = truncated, .has_time = truncated, .truncated = truncated};
    gk_wall_time wall;
    if (truncated) all.base = *truncated;
    for (size_t i = 0; i < map->as.list.count; i++) {
        const gk_value *pair = &map->as.list.items[2 * i];
        if (pair[1].type == GK_NULL) return gk_set_null(value);
        if (!take_part(eval, gk_value_text(pair), pair + 1, &all)) return false;
    }
    if (!all.given && !all.has_date && !all.has_time && map->as.list.count && eval->now.tv_sec)
        return gk_temporal_from_instant(eval, type, eval->now.tv_sec, (int32_t)eval->now.tv_nsec,
                                        all.timezone, value);
    if (is_epoch(&all)) return from_epoch(eval, type, &all, value);
    return find_wall_time(&all, type, &wall)
               ? apply_timezone(eval, type, &all, wall, value)
               : gk_eval_fail_type(eval, gk_type_code_name((gk_type_code)type),
                                   "parts that make one", map);
}
