/* date(), datetime() and their kin: from text, from a map of parts, or from another of them. */
#include <time.h>

#include "base/text.h"
#include "expr/functions.h"
#include "expr/temporal.h"
#include "value/date_format.h"

static bool from_text(const gk_call *call, gk_type type) {
    gk_eval *eval = call->eval;
    gk_spelling spelling = eval->spelling;
    const char *format = call->count == 2 ? gk_arena_text(&eval->arena, gk_call_text(call, 1)) : "";
    if (!format) return gk_eval_fail_memory(eval);
    gk_status status = call->count == 2
                           ? gk_date_format_compile(format, &eval->arena, &spelling.date_format,
                                                    &spelling.convention, eval->error)
                           : GK_OK;
    if (!status)
        status = gk_parse_alone(type, gk_call_text(call, 0), spelling, call->result, eval->error);
    return !status || (status == GK_INVALID && gk_eval_fail(eval, "%s", eval->error->message));
}

static bool from_other(const gk_call *call, gk_type type, const gk_value *other) {
    bool has_date = other->type != GK_TIME && other->type != GK_LOCAL_TIME;
    bool wants_date = type != GK_TIME && type != GK_LOCAL_TIME;
    if (wants_date ? !has_date : other->type == GK_DATE)
        return gk_call_fail_type(call, 0, wants_date ? "a date" : "a time of day");
    return gk_from_wall_time(call->eval, type, gk_wall_time_of(other), call->result);
}

static bool from_instant(const gk_call *call, gk_type type, int64_t seconds, int64_t nanos,
                         gk_wall_time where) {
    gk_value instant;
    return gk_from_instant(call->eval, seconds, (int32_t)nanos, where, &instant) &&
           from_other(call, type, &instant);
}

enum {
    YEAR,
    MONTH,
    DAY,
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
    unsigned given; /* by bit */
    gk_wall_time wall;
} parts;

static bool take_zone(gk_eval *eval, const gk_value *zone, gk_wall_time *wall) {
    if (zone->type != GK_STRING) return gk_eval_fail_type(eval, "timezone", "a string", zone);
    wall->has_offset = gk_parse_offset(gk_value_text(zone), &wall->offset);
    if (!wall->has_offset) wall->zone = gk_arena_text(&eval->arena, gk_value_text(zone));
    return wall->has_offset || wall->zone || gk_eval_fail_memory(eval);
}

static bool take_part(gk_eval *eval, gk_bytes name, const gk_value *value, parts *all) {
    static const char *const names[PARTS] = {
        "year",        "month",       "day",        "hour",         "minute",     "second",
        "millisecond", "microsecond", "nanosecond", "epochseconds", "epochmillis"};
    if (gk_text_is_word(name, "timezone")) return take_zone(eval, value, &all->wall);
    for (unsigned i = 0; i < PARTS; i++) {
        if (!gk_text_is_word(name, names[i])) continue;
        all->values[i] = value->as.integer;
        all->given |= 1U << i;
        return value->type == GK_INT ||
               gk_eval_fail_type(eval, gk_quote(name).text, "an int", value);
    }
    return gk_eval_fail(eval, "%s is not a part that a date or time can be made from",
                        gk_quote(name).text);
}

static bool parts_exist(const int64_t *values) {
    static const int64_t limits[] = {10000, 13, 32, 24, 60, 60, 1000, 1000000, GK_NANOS};
    for (size_t i = 0; i < GK_COUNT(limits); i++)
        if (values[i] < 0 || values[i] >= limits[i]) return false;
    return gk_civil_exists((gk_civil){values[YEAR], (int)values[MONTH], (int)values[DAY]});
}

static bool from_map(const gk_call *call, gk_type type) {
    const gk_value *map = call->arguments;
    parts all = {.values = {1970, 1, 1}};
    const int64_t *n = all.values;
    for (const gk_value *pair = map->as.list.items;
         pair < map->as.list.items + 2 * map->as.list.count; pair += 2) {
        if (pair[1].type == GK_NULL) return gk_set_null(call->result);
        if (!take_part(call->eval, gk_value_text(pair), pair + 1, &all)) return false;
    }
    if (all.given == 1U << EPOCH_SECONDS)
        return from_instant(call, type, n[EPOCH_SECONDS], 0, all.wall);
    if (all.given == 1U << EPOCH_MILLIS)
        return from_instant(call, type, gk_floor_divide(n[EPOCH_MILLIS], 1000),
                            gk_floor_remainder(n[EPOCH_MILLIS], 1000) * 1000000, all.wall);
    unsigned first = type == GK_TIME || type == GK_LOCAL_TIME ? HOUR : YEAR;
    unsigned end = type == GK_DATE ? HOUR : EPOCH_SECONDS;
    bool sound =
        (all.given & ((2U << first) - 1)) == 1U << first && all.given < 1U << end && parts_exist(n);
    unsigned whole = (all.given & ((1U << MILLI) - 1)) >> first;
    sound &= (whole & (whole + 1)) == 0; /* no day without its month, and so on */
    int64_t nanos = sound ? n[MILLI] * 1000000 + n[MICRO] * 1000 + n[NANO] : GK_NANOS;
    if (nanos >= GK_NANOS) return gk_call_fail_type(call, 0, "parts that make one");
    all.wall.days = gk_days_from_civil((gk_civil){n[YEAR], (int)n[MONTH], (int)n[DAY]});
    all.wall.nanos = (n[HOUR] * 3600 + n[MINUTE] * 60 + n[SECOND]) * GK_NANOS + nanos;
    return gk_from_wall_time(call->eval, type, all.wall, call->result);
}

static bool now(const gk_call *call) {
    struct timespec time;
    gk_type type = (gk_type)gk_call_variant(call);
    clock_gettime(CLOCK_REALTIME, &time);
    if (type == GK_INT)
        return gk_set_int(call->result, time.tv_sec * 1000 + time.tv_nsec / 1000000);
    return from_instant(call, type, time.tv_sec, time.tv_nsec, (gk_wall_time){0});
}

static bool make(const gk_call *call) {
    gk_type type = (gk_type)gk_call_variant(call);
    if (call->count == 0) return now(call);
    if (call->arguments->type == GK_STRING) return from_text(call, type);
    if (call->count == 1 && call->arguments->type == GK_MAP) return from_map(call, type);
    if (call->count == 1 && gk_type_is_temporal(call->arguments->type))
        return from_other(call, type, call->arguments);
    return gk_call_fail_type(call, 0, "text, a map of parts, or a date or time");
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
    long double amounts[4] = {0};
    for (const gk_value *pair = map->as.list.items;
         pair < map->as.list.items + 2 * map->as.list.count; pair += 2) {
        size_t i = 0;
        while (i < GK_COUNT(units) && !gk_text_is_word(gk_value_text(pair), units[i].name))
            i++;
        if (pair[1].type == GK_NULL) return gk_set_null(call->result);
        if (i == GK_COUNT(units) || !gk_type_is_number(pair[1].type))
            return gk_call_fail_type(call, 0, "numbers of units such as days");
        amounts[units[i].amount] +=
            (pair[1].type == GK_INT ? (long double)pair[1].as.integer : pair[1].as.real) *
            units[i].size;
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

const gk_function *gk_temporal_functions(void) {
    static const gk_function all[] = {
        {"date", make, 0, 2, "?s", GK_UNREPEATABLE, {GK_DATE}},
        {"datetime", make, 0, 2, "?s", GK_UNREPEATABLE, {GK_DATETIME}},
        {"localdatetime", make, 0, 2, "?s", GK_UNREPEATABLE, {GK_LOCAL_DATETIME}},
        {"time", make, 0, 1, "?", GK_UNREPEATABLE, {GK_TIME}},
        {"localtime", make, 0, 1, "?", GK_UNREPEATABLE, {GK_LOCAL_TIME}},
        {"duration", duration, 1, 1, "?", 0, {0}},
        {"timestamp", now, 0, 0, "", GK_UNREPEATABLE, {GK_INT}},
        {0},
    };
    return all;
}
