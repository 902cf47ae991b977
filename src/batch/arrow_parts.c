/* The four types with a time of day share their parts, and each has the first few of them. The time
 * is in microseconds, which span all the years of a store and which every consumer keeps. */
#include "batch/arrow_parts.h"

#include "value/calendar.h"
#include "value/timezone.h"
#include "value/validate.h"

enum { MICROS, EXTRA_NANOS, OFFSET, ZONE, NANOS_IN_MICRO = 1000 };

static const gk_arrow_part all_parts[GK_LAST_TYPE + 1][GK_ARROW_MOST_PARTS] = {
    [GK_DATETIME] = {{"utc", "tsu:UTC", GK_DATETIME},
                     {"extra_nanos", "l", GK_INT},
                     {"offset", "l", GK_INT},
                     {"zone", "U", GK_STRING}},
    [GK_TIME] = {{"local", "ttu", GK_LOCAL_TIME},
                 {"extra_nanos", "l", GK_INT},
                 {"offset", "l", GK_INT}},
    [GK_LOCAL_TIME] = {{"local", "ttu", GK_LOCAL_TIME}, {"extra_nanos", "l", GK_INT}},
    [GK_LOCAL_DATETIME] = {{"local", "tsu:", GK_LOCAL_DATETIME}, {"extra_nanos", "l", GK_INT}},
    [GK_DURATION] = {{"months", "l", GK_INT},
                     {"days", "l", GK_INT},
                     {"seconds", "l", GK_INT},
                     {"nanos", "l", GK_INT}},
    [GK_POINT] = {{"srid", "l", GK_INT},
                  {"x", "g", GK_FLOAT},
                  {"y", "g", GK_FLOAT},
                  {"z", "g", GK_FLOAT}},
};

const gk_arrow_part *gk_arrow_parts_of(gk_type_code type, size_t *count) {
    const gk_arrow_part *parts = all_parts[type <= GK_LAST_TYPE ? type : GK_NULL];
    for (*count = 0; *count < GK_ARROW_MOST_PARTS && parts[*count].name;)
        ++*count;
    return parts;
}

void gk_arrow_split(const gk_value *value, gk_value parts[static GK_ARROW_MOST_PARTS]) {
    const gk_value none = {.type = GK_NULL};
    if (value->type == GK_POINT) {
        const gk_point *point = &value->as.point;
        parts[0] = gk_int(point->srid);
        parts[1] = gk_float(point->x);
        parts[2] = gk_float(point->y);
        parts[3] = gk_srid_is_3d(point->srid) ? gk_float(point->z) : none;
    } else if (value->type == GK_DURATION) {
        const gk_duration *span = &value->as.duration;
        parts[0] = gk_int(span->months);
        parts[1] = gk_int(span->days);
        parts[2] = gk_int(span->seconds);
        parts[3] = gk_int(span->nanos);
    } else {
        const gk_datetime *time = &value->as.datetime;
        int32_t extra = time->nanos % NANOS_IN_MICRO;
        int64_t seconds = time->seconds + (value->type == GK_TIME ? time->offset : 0);
        parts[MICROS] = (gk_value){all_parts[value->type][MICROS].type,
                                   .as.datetime = {seconds, .nanos = time->nanos - extra}};
        parts[EXTRA_NANOS] = gk_int(extra);
        parts[OFFSET] = gk_int(time->offset);
        parts[ZONE] = time->zone ? gk_string(time->zone) : none;
    }
}

static bool is_between(const gk_value *part, int64_t least, int64_t most) {
    return part->type == GK_INT && part->as.integer >= least && part->as.integer <= most;
}

static bool join_point(const gk_value *parts, gk_point *point) {
    if (!is_between(&parts[0], GK_WGS84, GK_CARTESIAN_3D) || !parts[1].type || !parts[2].type)
        return false;
    bool has_z = parts[3].type != GK_NULL;
    *point = (gk_point){(gk_srid)parts[0].as.integer, parts[1].as.real, parts[2].as.real,
                        has_z ? parts[3].as.real : 0};
    return has_z == gk_srid_is_3d(point->srid);
}

static bool join_duration(const gk_value *parts, gk_duration *span) {
    if (!parts[0].type || !parts[1].type || !parts[2].type || !is_between(&parts[3], 0, GK_NANOS))
        return false;
    *span = (gk_duration){parts[0].as.integer, parts[1].as.integer, parts[2].as.integer,
                          (int32_t)parts[3].as.integer};
    return true;
}

static bool join_time(gk_type type, const gk_value *parts, gk_arena *arena, gk_datetime *time) {
    if (!parts[MICROS].type || !is_between(&parts[EXTRA_NANOS], 0, NANOS_IN_MICRO - 1))
        return false;
    const gk_datetime *micros = &parts[MICROS].as.datetime;
    *time = (gk_datetime){micros->seconds,
                          .nanos = micros->nanos + (int32_t)parts[EXTRA_NANOS].as.integer};
    if (!gk_type_has_offset(type)) return true;
    if (!is_between(&parts[OFFSET], -GK_MAX_OFFSET, GK_MAX_OFFSET)) return false;
    time->offset = (int32_t)parts[OFFSET].as.integer;
    if (type == GK_TIME) time->seconds -= time->offset;
    if (type == GK_TIME || !parts[ZONE].type) return true;
    time->zone = gk_arena_text(arena, gk_value_text(&parts[ZONE]));
    return time->zone && gk_zone_name_is_valid(gk_value_text(&parts[ZONE]));
}

bool gk_arrow_join(gk_type type, const gk_value *parts, gk_arena *arena, gk_value *value) {
    value->type = type;
    bool joined = type == GK_POINT      ? join_point(parts, &value->as.point)
                  : type == GK_DURATION ? join_duration(parts, &value->as.duration)
                                        : join_time(type, parts, arena, &value->as.datetime);
    return joined && !gk_value_validate(value);
}
