/* The functions of dates, times and durations: those that make one from text, a map, another value
 * or the clock, the duration between two values, and truncation to a unit. */
#include "base/text.h"
#include "expr/functions/registry.h"
#include "expr/functions/temporal_parts.h"
#include "value/parse/date_format.h"
#include "value/print.h"
#include "value/scan.h"

/* Reads ISO 8601's other forms of a date: 2015, 2015-07, 2015-W30-2 and 2015-202, with or without
 * dashes. */
static bool scan_short_date(gk_bytes *text, int64_t *days) {
    int year;
    int first = 1;
    int second = 1;
    if (!gk_scan_number(text, 4, 4, &year)) return false;
    gk_scan_text(text, "-");
    if (gk_scan_text(text, "W")) {
        if (!gk_scan_number(text, 2, 2, &first)) return false;
        gk_scan_text(text, "-");
        if (gk_scan_count_digits(*text)) gk_scan_number(text, 1, 1, &second);
        *days = gk_first_monday(year) + 7 * (int64_t)(first - 1) + second - 1;
        return gk_week_year(*days) == year && gk_weekday(*days) == second;
    }
    size_t digits = gk_scan_count_digits(*text);
    if (digits && !gk_scan_number(text, 2, 3, digits == 2 ? &first : &second)) return false;
    if (first < 1 || first > 12) return false;
    *days = gk_days_from_civil((gk_civil){year, first, 1}) + second - 1;
    return gk_civil_from_days(*days).year == year;
}

/* Rewrites a text that starts with such a date to have the full date. A strict evaluator does not,
 * since in a mapping's input 2015 could as well be a mistake. */
static bool expand_short_date(gk_eval *eval, gk_value *text) {
    gk_bytes rest = gk_value_text(text);
    gk_value date = {.type = GK_DATE};
    if (eval->strict || !scan_short_date(&rest, &date.as.days) ||
        (rest.size && rest.data[0] != 'T'))
        return true;
    gk_print_scalar(&eval->text, &date);
    gk_buf_add_bytes(&eval->text, rest);
    return gk_eval_take_text(eval, text);
}

/* Reads a local datetime with a zone in brackets. The parser of values refuses a time that a clock
 * change skipped, so this parses the local time alone and then applies the zone. Returns false if
 * the text has another form. */
static bool from_zoned_text(const gk_call *call, gk_bytes text, const gk_parse_options *options) {
    const uint8_t *bracket = memchr(text.data, '[', text.size);
    gk_value local;
    if (!bracket || text.data[text.size - 1] != ']' ||
        gk_parse_scalar(GK_LOCAL_DATETIME, gk_bytes_between(text.data, bracket), options, &local))
        return false;
    const gk_zone *zone = gk_zone_cache_find(
        &call->eval->zones, gk_bytes_between(bracket + 1, text.data + text.size - 1));
    gk_wall_time wall = gk_wall_time_of(&local);
    wall.zone = zone ? zone->name : NULL;
    return zone && gk_temporal_from_wall(call->eval, GK_DATETIME, wall, call->result);
}

static bool from_text(const gk_call *call, gk_type type) {
    gk_eval *eval = call->eval;
    gk_parse_options options = eval->dates;
    const char *format = call->count == 2 ? gk_arena_text(&eval->arena, gk_call_text(call, 1)) : "";
    gk_value text = *call->arguments;
    if (!format) return gk_eval_fail_memory(eval);
    if (call->count == 1 && gk_type_has_date(type) && !expand_short_date(eval, &text)) return false;
    gk_status status = call->count == 2
                           ? gk_date_format_compile(format, &eval->arena, &options.date_format,
                                                    &options.convention, eval->error)
                           : GK_OK;
    if (!status && type == GK_DATETIME && !eval->strict &&
        from_zoned_text(call, gk_value_text(&text), &options))
        return true;
    if (!status)
        status =
            gk_parse_standalone(type, gk_value_text(&text), options, call->result, eval->error);
    return !status || (status == GK_INVALID && gk_eval_fail(eval, "%s", eval->error->message));
}

static bool from_other(const gk_call *call, gk_type type, const gk_value *other) {
    if (gk_type_has_date(type) ? !gk_type_has_date(other->type) : other->type == GK_DATE)
        return gk_call_fail_type(call, 0, gk_type_has_date(type) ? "a date" : "a time of day");
    return gk_temporal_from_wall(call->eval, type, gk_wall_time_of(other), call->result);
}

/* A query is its own transaction, so the statement and transaction clocks stand still while it
 * runs. This flag marks the functions that read the real time. */
enum { REAL_TIME = 128 };

static bool read_clock(const gk_call *call) {
    gk_eval *eval = call->eval;
    struct timespec time = eval->now;
    gk_wall_time where = {0};
    if (!time.tv_sec)
        return gk_eval_fail(eval, "%s() depends on the clock, so two builds would differ",
                            call->expr->function->name);
    if (gk_call_variant(call) & REAL_TIME) clock_gettime(CLOCK_REALTIME, &time);
    gk_type type = (gk_type)(gk_call_variant(call) & ~REAL_TIME);
    if (type == GK_INT)
        return gk_set_int(call->result, time.tv_sec * 1000 + time.tv_nsec / 1000000);
    return (!call->count || gk_wall_time_set_zone(eval, call->arguments, &where)) &&
           gk_temporal_from_instant(eval, type, time.tv_sec, (int32_t)time.tv_nsec, where,
                                    call->result);
}

static bool construct(const gk_call *call) {
    gk_type type = (gk_type)gk_call_variant(call);
    if (call->count == 0) return read_clock(call);
    if (call->arguments->type == GK_STRING) return from_text(call, type);
    if (call->count == 1 && call->arguments->type == GK_MAP)
        return gk_temporal_from_parts(call->eval, type, NULL, call->arguments, call->result);
    if (call->count == 1 && gk_type_is_temporal(call->arguments->type))
        return from_other(call, type, call->arguments);
    return gk_call_fail_type(call, 0, "text, a map of parts, or a date or time");
}

static bool from_epoch(const gk_call *call) {
    int64_t per_second = gk_call_variant(call);
    int64_t count = call->arguments[0].as.integer;
    int64_t nanos = call->count == 2 ? call->arguments[1].as.integer
                                     : gk_floor_remainder(count, per_second) * 1000000;
    if (nanos < 0 || nanos >= GK_NANOS) return gk_call_fail_type(call, 1, "less than a second");
    return gk_datetime_from_instant(call->eval, gk_floor_divide(count, per_second), (int32_t)nanos,
                                    (gk_wall_time){0}, call->result);
}

static bool duration_from_map(const gk_call *call) {
    static const struct {
        const char *name;
        size_t amount;
        int size;
    } units[] = {{"years", 0, 12},          {"quarters", 0, 3},   {"months", 0, 1},
                 {"weeks", 1, 7},           {"days", 1, 1},       {"hours", 2, 3600},
                 {"minutes", 2, 60},        {"seconds", 2, 1},    {"milliseconds", 3, 1000000},
                 {"microseconds", 3, 1000}, {"nanoseconds", 3, 1}};
    const gk_value *map = call->arguments;
    long double amounts[4] = {0}; /* months, days, seconds and nanoseconds */
    for (const gk_value *pair = map->as.list.items;
         pair < map->as.list.items + 2 * map->as.list.count; pair += 2) {
        size_t i = 0;
        while (i < GK_COUNT(units) && !gk_text_is_word(gk_value_text(pair), units[i].name))
            i++;
        if (pair[1].type == GK_NULL) return gk_set_null(call->result);
        if (i == GK_COUNT(units) || !gk_type_is_number(pair[1].type))
            return gk_call_fail_type(call, 0, "numbers of units such as days");
        amounts[units[i].amount] += gk_long_real_of(&pair[1]) * units[i].size;
    }
    return gk_make_duration(call->eval, amounts[0], amounts[1], amounts[2], amounts[3],
                            call->result);
}

static bool duration(const gk_call *call) {
    if (call->arguments->type == GK_MAP) return duration_from_map(call);
    return call->arguments->type == GK_STRING
               ? from_text(call, GK_DURATION)
               : gk_call_fail_type(call, 0, "text or a map of units");
}

enum { MONTHS = 1, DAYS = 2, SECONDS = 4 };

/* Turns two temporal values into datetimes. Each takes from the other what it lacks: the date, or
 * the offset and zone. So unless both have a date, they fall on the same day. */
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

/* Counts the whole months or days between two datetimes, on the calendar of `from`. */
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

/* Gives the duration between two values in the units that the variant names, from the largest
 * down. */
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

/* clang-format off */
#define CLOCKS(name, type) \
    {name ".statement", read_clock, 0, 1, "s", GK_NONDETERMINISTIC, {type}}, \
    {name ".transaction", read_clock, 0, 1, "s", GK_NONDETERMINISTIC, {type}}, \
    {name ".realtime", read_clock, 0, 1, "s", GK_NONDETERMINISTIC | GK_VOLATILE, \
     {(type) | REAL_TIME}}
/* clang-format on */

const gk_function *gk_temporal_functions(void) {
    static const gk_function all[] = {
        {"date", construct, 0, 2, "?s", GK_NONDETERMINISTIC, {GK_DATE}},
        {"datetime", construct, 0, 2, "?s", GK_NONDETERMINISTIC, {GK_DATETIME}},
        {"localdatetime", construct, 0, 2, "?s", GK_NONDETERMINISTIC, {GK_LOCAL_DATETIME}},
        {"time", construct, 0, 1, "?", GK_NONDETERMINISTIC, {GK_TIME}},
        {"localtime", construct, 0, 1, "?", GK_NONDETERMINISTIC, {GK_LOCAL_TIME}},
        {"zoned_datetime", construct, 0, 2, "?s", GK_NONDETERMINISTIC, {GK_DATETIME}},
        {"local_datetime", construct, 0, 2, "?s", GK_NONDETERMINISTIC, {GK_LOCAL_DATETIME}},
        {"zoned_time", construct, 0, 1, "?", GK_NONDETERMINISTIC, {GK_TIME}},
        {"local_time", construct, 0, 1, "?", GK_NONDETERMINISTIC, {GK_LOCAL_TIME}},
        {"datetime.fromEpoch", from_epoch, 2, 2, "ii", 0, {1}},
        {"datetime.fromEpochMillis", from_epoch, 1, 1, "i", 0, {1000}},
        {"duration", duration, 1, 1, "?", 0, {0}},
        CLOCKS("date", GK_DATE),
        CLOCKS("datetime", GK_DATETIME),
        CLOCKS("localdatetime", GK_LOCAL_DATETIME),
        CLOCKS("time", GK_TIME),
        CLOCKS("localtime", GK_LOCAL_TIME),
        {"timestamp", read_clock, 0, 0, "", GK_NONDETERMINISTIC, {GK_INT}},
        {"duration.between", between, 2, 2, "tt", 0, {MONTHS | DAYS | SECONDS}},
        {"duration_between", between, 2, 2, "tt", 0, {MONTHS | DAYS | SECONDS}},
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
