#include "expr/eval/components.h"

#include "base/text.h"
#include "expr/eval/temporal.h"
#include "value/describe.h"
#include "value/print.h"

typedef struct {
    const char *name; /* in lower case */
    int64_t value;
} part;

/* Sets `value` to the part of this name. Returns false, with no error, if there is none; the
 * functions that build on it do the same. */
static bool pick(const part *parts, size_t count, gk_bytes name, gk_value *value) {
    for (size_t i = 0; i < count; i++)
        if (gk_text_is_word(name, parts[i].name)) return gk_set_int(value, parts[i].value);
    return false;
}

static bool of_date(int64_t days, gk_bytes name, gk_value *value) {
    gk_civil date = gk_civil_from_days(days);
    int quarter = (date.month + 2) / 3;
    const part usual[] = {
        {"year", date.year}, {"month", date.month}, {"day", date.day}, {"quarter", quarter}};
    if (pick(usual, GK_COUNT(usual), name, value)) return true;
    const part parts[] = {
        {"week", gk_week(days)},
        {"weekyear", gk_week_year(days)},
        {"dayofweek", gk_weekday(days)},
        {"weekday", gk_weekday(days)},
        {"ordinalday", days - gk_days_from_civil((gk_civil){date.year, 1, 1}) + 1},
        {"dayofquarter", days - gk_days_from_civil((gk_civil){date.year, 3 * quarter - 2, 1}) + 1}};
    return pick(parts, GK_COUNT(parts), name, value);
}

static bool of_time(int64_t nanos, gk_bytes name, gk_value *value) {
    int64_t seconds = nanos / GK_NANOS;
    const part parts[] = {{"hour", seconds / 3600},
                          {"minute", seconds / 60 % 60},
                          {"second", seconds % 60},
                          {"millisecond", nanos % GK_NANOS / 1000000},
                          {"microsecond", nanos % GK_NANOS / 1000},
                          {"nanosecond", nanos % GK_NANOS}};
    return pick(parts, GK_COUNT(parts), name, value);
}

static bool of_instant(const gk_value *whole, gk_bytes name, gk_value *value) {
    const gk_datetime *time = &whole->as.datetime;
    const part parts[] = {{"offsetminutes", time->offset / 60},
                          {"offsetseconds", time->offset},
                          {"epochseconds", time->seconds},
                          {"epochmillis", time->seconds * 1000 + time->nanos / 1000000}};
    return pick(parts, whole->type == GK_DATETIME ? 4 : 2, name, value);
}

static bool of_duration(const gk_duration *d, gk_bytes name, gk_value *value) {
    const part parts[] = {{"years", d->months / 12},
                          {"quarters", d->months / 3},
                          {"months", d->months},
                          {"weeks", d->days / 7},
                          {"days", d->days},
                          {"hours", d->seconds / 3600},
                          {"minutes", d->seconds / 60},
                          {"seconds", d->seconds},
                          {"quartersofyear", d->months / 3 % 4},
                          {"monthsofquarter", d->months % 3},
                          {"monthsofyear", d->months % 12},
                          {"daysofweek", d->days % 7},
                          {"minutesofhour", d->seconds / 60 % 60},
                          {"secondsofminute", d->seconds % 60},
                          {"millisecondsofsecond", d->nanos / 1000000},
                          {"microsecondsofsecond", d->nanos / 1000},
                          {"nanosecondsofsecond", d->nanos}};
    return pick(parts, GK_COUNT(parts), name, value);
}

/* Gives the seconds of a duration in a finer unit, and fails if that is more than an int holds. */
static bool total_subseconds(gk_eval *eval, const gk_duration *d, int64_t per_second,
                             gk_value *value) {
    __extension__ __int128 count =
        (__int128)d->seconds * per_second + d->nanos / (GK_NANOS / per_second);
    return count < INT64_MIN || count > INT64_MAX ? gk_eval_fail_overflow(eval)
                                                  : gk_set_int(value, (int64_t)count);
}

static bool of_point(const gk_point *point, gk_bytes name, gk_value *value) {
    static const char *const names[] = {"x", "y", "z", "longitude", "latitude", "height"};
    const double axes[] = {point->x, point->y, point->z};
    for (size_t i = 0; i < (gk_srid_is_geographic(point->srid) ? 6 : 3); i++)
        if (gk_text_is_word(name, names[i]) && (i % 3 < 2 || gk_srid_is_3d(point->srid)))
            return gk_set_float(value, axes[i % 3]);
    return gk_text_is_word(name, "srid") && gk_set_int(value, point->srid);
}

bool gk_numeric_component(const gk_value *whole, gk_bytes name, gk_value *value) {
    gk_type type = whole->type;
    if (type == GK_DURATION) return of_duration(&whole->as.duration, name, value);
    if (type == GK_POINT) return of_point(&whole->as.point, name, value);
    if (!gk_type_is_temporal(type)) return false;
    gk_wall_time wall = gk_wall_time_of(whole);
    return (gk_type_has_date(type) && of_date(wall.days, name, value)) ||
           (type != GK_DATE && of_time(wall.nanos, name, value)) ||
           (wall.has_offset && of_instant(whole, name, value));
}

bool gk_component(gk_eval *eval, const gk_value *whole, gk_bytes name, gk_value *value) {
    static const part fine[] = {
        {"milliseconds", 1000}, {"microseconds", 1000000}, {"nanoseconds", GK_NANOS}};
    bool zoned = gk_type_has_offset(whole->type);
    if (whole->type == GK_DURATION && pick(fine, GK_COUNT(fine), name, value))
        return total_subseconds(eval, &whole->as.duration, value->as.integer, value);
    if (gk_numeric_component(whole, name, value)) return true;
    if (whole->type == GK_POINT && gk_text_is_word(name, "crs")) {
        gk_buf_add_text(&eval->text, gk_srid_name(whole->as.point.srid));
    } else if (zoned && whole->as.datetime.zone && gk_text_is_word(name, "timezone")) {
        gk_buf_add_text(&eval->text, whole->as.datetime.zone);
    } else if (zoned && (gk_text_is_word(name, "timezone") || gk_text_is_word(name, "offset"))) {
        gk_print_offset(&eval->text, whole->as.datetime.offset);
    } else {
        gk_print_described(&eval->text, whole);
        return gk_eval_fail(
            eval, "%s has no part %s%s", gk_buf_text(&eval->text), gk_quote(name).text,
            whole->type == GK_STRING ? "; if it is JSON or a date, parse it first" : "");
    }
    return gk_eval_take_text(eval, value);
}
