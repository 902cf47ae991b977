#include "value/timezone.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "value/calendar.h"
#include "value/scan.h"

enum { MAX_NAME_SIZE = 64, MAX_FILE_SIZE = 64 * 1024, HEADER_SIZE = 44, TYPE_SIZE = 6 };

typedef struct {
    size_t flags; /* the two kinds of indicator, which are both unused */
    size_t leaps;
    size_t transitions;
    size_t types;
    size_t letters;
} tzif_counts;

static uint32_t big32(const uint8_t *at) {
    return __builtin_bswap32(gk_load32(at));
}

static tzif_counts take_header(gk_cursor *file) {
    const uint8_t *at = gk_take(file, HEADER_SIZE).data;
    file->failed = file->failed || memcmp(at, "TZif", 4) != 0 || at[4] < '2';
    if (file->failed) return (tzif_counts){0};
    return (tzif_counts){(size_t)big32(at + 20) + big32(at + 24), big32(at + 28), big32(at + 32),
                         big32(at + 36), big32(at + 40)};
}

static bool scan_abbreviation(gk_bytes *text) {
    if (!gk_scan_text(text, "<")) return gk_scan_letters(text).size > 0;
    while (text->size && text->data[0] != '>')
        *text = gk_bytes_after(*text, 1);
    return gk_scan_text(text, ">");
}

static bool scan_seconds(gk_bytes *text, int32_t *seconds) {
    int sign = gk_scan_sign(text) ? -1 : 1;
    int parts[3] = {0};
    bool valid = gk_scan_number(text, 1, 3, &parts[0]);
    for (size_t i = 1; valid && i < 3 && gk_scan_text(text, ":"); i++)
        valid = gk_scan_number(text, 1, 2, &parts[i]);
    *seconds = sign * (parts[0] * 3600 + parts[1] * 60 + parts[2]);
    return valid;
}

static bool scan_transition_rule(gk_bytes *text, gk_zone_transition_rule *rule) {
    rule->time = 2 * 3600;
    return gk_scan_text(text, ",M") && gk_scan_number(text, 1, 2, &rule->month) &&
           rule->month >= 1 && rule->month <= 12 && gk_scan_text(text, ".") &&
           gk_scan_number(text, 1, 1, &rule->week) && gk_scan_text(text, ".") &&
           gk_scan_number(text, 1, 1, &rule->weekday) &&
           (!gk_scan_text(text, "/") || scan_seconds(text, &rule->time));
}

/* Reads a rule such as CET-1CEST,M3.5.0,M10.5.0/3, whose offsets count westwards. */
static bool scan_posix_rule(gk_bytes text, gk_zone *zone) {
    if (!gk_scan_text(&text, "\n") || !scan_abbreviation(&text)) return true;
    if (!scan_seconds(&text, &zone->standard_offset)) return false;
    zone->has_daylight = scan_abbreviation(&text);
    if (!zone->has_daylight) return true;
    zone->daylight_offset = zone->standard_offset - 3600;
    if (text.size && text.data[0] != ',' && !scan_seconds(&text, &zone->daylight_offset))
        return false;
    zone->standard_offset = -zone->standard_offset;
    zone->daylight_offset = -zone->daylight_offset;
    return scan_transition_rule(&text, &zone->start) && scan_transition_rule(&text, &zone->end);
}

/* Reads a TZif file of version 2 or later, which has a table of transitions and a POSIX rule for
 * the time after them. Returns false if it is malformed, or the arena failed. */
static bool parse_tzif(gk_bytes bytes, gk_arena *arena, gk_zone *zone) {
    gk_cursor file = {.rest = bytes};
    tzif_counts old = take_header(&file);
    gk_take(&file,
            5 * old.transitions + TYPE_SIZE * old.types + old.letters + 8 * old.leaps + old.flags);
    tzif_counts size = take_header(&file);
    const uint8_t *transitions = gk_take(&file, 8 * size.transitions).data;
    const uint8_t *kinds = gk_take(&file, size.transitions).data;
    const uint8_t *types = gk_take(&file, TYPE_SIZE * size.types).data;
    gk_take(&file, size.letters + size.flags);
    if (file.failed || size.leaps) return false;
    *zone = (gk_zone){.count = size.transitions,
                      .transitions = gk_arena_take(arena, size.transitions, sizeof(int64_t)),
                      .offsets = gk_arena_take(arena, size.transitions + 1, sizeof(int32_t))};
    for (size_t i = 0; zone->transitions && zone->offsets && i <= size.transitions; i++) {
        size_t kind = i ? kinds[i - 1] : 0;
        if (kind >= size.types) return false;
        zone->offsets[i] = (int32_t)big32(types + TYPE_SIZE * kind);
        if (i < size.transitions)
            zone->transitions[i] = (int64_t)gk_load64_big(transitions + 8 * i);
    }
    return zone->transitions && zone->offsets && scan_posix_rule(file.rest, zone);
}

/* A name has no dots, so it cannot leave the database's folder. It starts with a capital, so it is
 * not `localtime`, which differs from machine to machine, or one of the trees that count leap
 * seconds. */
bool gk_zone_name_is_valid(gk_bytes name) {
    for (size_t i = 0; i < name.size; i++)
        if (!gk_is_letter(name.data[i]) && !gk_is_digit(name.data[i]) &&
            (!name.data[i] || !strchr("/_+-", name.data[i])))
            return false;
    return name.size && name.size <= MAX_NAME_SIZE && name.data[0] >= 'A' && name.data[0] <= 'Z';
}

static bool load(gk_bytes name, gk_arena *arena, gk_zone *zone) {
    const char *folder = secure_getenv("TZDIR");
    gk_arena scratch = {0};
    const char *path =
        gk_arena_format(&scratch, "%s/%.*s", folder && *folder ? folder : "/usr/share/zoneinfo",
                        (int)name.size, name.data);
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    struct stat file;
    size_t size = fd >= 0 && fstat(fd, &file) == 0 && file.st_size <= MAX_FILE_SIZE
                      ? (size_t)file.st_size
                      : 0;
    uint8_t *bytes = size ? gk_arena_take(&scratch, size, 1) : NULL;
    bool loaded = bytes && gk_read_at(fd, bytes, size, 0) == 0 &&
                  parse_tzif((gk_bytes){bytes, size}, arena, zone);
    if (fd >= 0) close(fd);
    arena->failed |= scratch.failed;
    gk_arena_release(&scratch);
    return loaded;
}

const gk_zone *gk_zone_cache_find(gk_zone_cache *zones, gk_bytes name) {
    uint32_t number = gk_string_set_find(&zones->names, name);
    if (number != GK_NO_NAME) return GK_ITEMS(gk_zone *, &zones->zones)[number];
    gk_zone read;
    if (!gk_zone_name_is_valid(name) || !load(name, &zones->arena, &read)) return NULL;
    gk_zone *zone = gk_arena_take(&zones->arena, 1, sizeof *zone);
    number = zone && gk_buf_room(&zones->zones, sizeof(void *))
                 ? gk_string_set_add(&zones->names, name)
                 : GK_NO_NAME;
    zones->arena.failed |= number == GK_NO_NAME;
    if (!zone || number == GK_NO_NAME) return NULL;
    *zone = read;
    zone->name = gk_string_set_text(&zones->names, number);
    gk_buf_add(&zones->zones, &zone, sizeof(void *));
    return zone;
}

void gk_zone_cache_release(gk_zone_cache *zones) {
    gk_arena_release(&zones->arena);
    gk_string_set_release(&zones->names);
    gk_buf_release(&zones->zones);
}

static int64_t local_time_of(const gk_zone_transition_rule *rule, int64_t year) {
    int64_t first = gk_days_from_civil((gk_civil){year, rule->month, 1});
    int day = (rule->weekday - gk_weekday(first) + 7) % 7 + 7 * (rule->week - 1);
    if (day >= gk_month_length(year, rule->month)) day -= 7;
    return (first + day) * GK_DAY + rule->time;
}

static int32_t offset_by_rule(const gk_zone *zone, int64_t instant) {
    int64_t year =
        gk_civil_from_days(gk_floor_divide(instant + zone->standard_offset, GK_DAY)).year;
    int64_t start = local_time_of(&zone->start, year) - zone->standard_offset;
    int64_t end = local_time_of(&zone->end, year) - zone->daylight_offset;
    bool daylight =
        start < end ? instant >= start && instant < end : instant >= start || instant < end;
    return daylight ? zone->daylight_offset : zone->standard_offset;
}

int32_t gk_zone_offset(const gk_zone *zone, int64_t instant) {
    size_t passed = 0;
    for (size_t size = zone->count; size > 0; size /= 2)
        passed += (zone->transitions[passed + size / 2] <= instant) * (size - size / 2);
    return passed == zone->count && zone->has_daylight ? offset_by_rule(zone, instant)
                                                       : zone->offsets[passed];
}

size_t gk_zone_local_offsets(const gk_zone *zone, int64_t local, int32_t offsets[static 2]) {
    size_t count = 0;
    for (int64_t near = local - GK_DAY; near <= local + GK_DAY; near += 2 * GK_DAY) {
        int32_t offset = gk_zone_offset(zone, near);
        if (gk_zone_offset(zone, local - offset) == offset && (!count || offsets[0] != offset))
            offsets[count++] = offset;
    }
    return count;
}
