/* Named time zones, from the system's tz database (RFC 8536). The C library can use a zone only by
 * changing the environment, which threads cannot do. */
#ifndef GK_VALUE_TIMEZONE_H
#define GK_VALUE_TIMEZONE_H

#include "base/string_set.h"

/* A yearly change: on the `week`th `weekday` of a month, where 5 is the last and 0 Sunday. */
typedef struct {
    int month;
    int week;
    int weekday;
    int32_t time; /* local seconds from that midnight */
} gk_zone_transition_rule;

typedef struct {
    const char *name;
    size_t count;
    int64_t *transitions; /* of changes */
    int32_t *offsets;     /* before the first, and then after each */
    bool has_daylight;    /* after the last, by the rule that follows */
    int32_t standard_offset;
    int32_t daylight_offset;
    gk_zone_transition_rule start;
    gk_zone_transition_rule end;
} gk_zone;

/* The zones that one thread has met. All zeros is empty. */
typedef struct {
    gk_arena arena;
    gk_string_set names;
    gk_buf zones;
} gk_zone_cache;

bool gk_zone_name_is_valid(gk_bytes name);

/* NULL if there is no such zone. It lasts until release. */
const gk_zone *gk_zone_cache_find(gk_zone_cache *zones, gk_bytes name);
void gk_zone_cache_release(gk_zone_cache *zones);

/* Seconds east of UTC. */
int32_t gk_zone_offset(const gk_zone *zone, int64_t instant);

/* The offsets at which clocks showed a local time, the earlier instant first: none if it was passed
 * over, or two if it was repeated. */
size_t gk_zone_local_offsets(const gk_zone *zone, int64_t local, int32_t offsets[static 2]);

#endif
