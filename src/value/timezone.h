/* Loads named time zones from the system's tz database (RFC 8536), and finds their offsets. The C
 * library can use a zone only by changing the environment, which threads cannot do. */
#ifndef GK_VALUE_TIMEZONE_H
#define GK_VALUE_TIMEZONE_H

#include "base/string_set.h"

/* The clocks change each year on the `week`th `weekday` of a month. Week 5 is the last, and weekday
 * 0 is Sunday. */
typedef struct {
    int month;
    int week;
    int weekday;
    int32_t time; /* local seconds after that day's midnight */
} gk_zone_transition_rule;

typedef struct {
    const char *name;
    size_t count;
    int64_t *transitions; /* the `count` instants at which the offset changed */
    int32_t *offsets;     /* the offset before the first transition, and after each */
    bool has_daylight;    /* After the last transition, the yearly rules below hold. */
    int32_t standard_offset;
    int32_t daylight_offset;
    gk_zone_transition_rule start;
    gk_zone_transition_rule end;
} gk_zone;

/* The cache holds the zones that one thread has loaded. All zeros is empty. */
typedef struct {
    gk_arena arena;
    gk_string_set names;
    gk_buf zones;
} gk_zone_cache;

bool gk_zone_name_is_valid(gk_bytes name);

/* Returns the zone, or NULL if there is none of that name. It lasts until the cache is released. */
const gk_zone *gk_zone_cache_find(gk_zone_cache *zones, gk_bytes name);
void gk_zone_cache_release(gk_zone_cache *zones);

/* Returns the zone's offset at an instant, in seconds east of UTC. */
int32_t gk_zone_offset(const gk_zone *zone, int64_t instant);

/* Finds the offsets at which the clocks showed a local time, the earlier instant first. Returns
 * their number, which is 0 if the time was skipped and 2 if it was repeated. */
size_t gk_zone_local_offsets(const gk_zone *zone, int64_t local, int32_t offsets[static 2]);

#endif
