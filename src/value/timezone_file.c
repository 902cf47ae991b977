/* TZif, version 2 or later: a table of changes, and a POSIX rule for the time after it. */
#include "value/scan.h"
#include "value/timezone.h"

enum { HEADER = 44, TYPE_SIZE = 6 };

typedef struct {
    size_t flags; /* of two kinds, both unused */
    size_t leaps;
    size_t changes;
    size_t types;
    size_t letters;
} counts;

static uint32_t big32(const uint8_t *at) {
    return __builtin_bswap32(gk_load32(at));
}

static counts take_header(gk_cursor *file) {
    const uint8_t *at = gk_take(file, HEADER).data;
    file->failed = file->failed || memcmp(at, "TZif", 4) != 0 || at[4] < '2';
    if (file->failed) return (counts){0};
    return (counts){(size_t)big32(at + 20) + big32(at + 24), big32(at + 28), big32(at + 32),
                    big32(at + 36), big32(at + 40)};
}

static bool scan_abbreviation(gk_bytes *text) {
    if (!gk_scan_text(text, "<")) return gk_scan_letters(text).size > 0;
    while (text->size && text->data[0] != '>')
        *text = gk_bytes_after(*text, 1);
    return gk_scan_text(text, ">");
}

static bool scan_seconds(gk_bytes *text, int32_t *seconds) {
    int sign = gk_scan_any(text, "+-") == '-' ? -1 : 1;
    int parts[3] = {0};
    bool sound = gk_scan_number(text, 1, 3, &parts[0]);
    for (size_t i = 1; sound && i < 3 && gk_scan_text(text, ":"); i++)
        sound = gk_scan_number(text, 1, 2, &parts[i]);
    *seconds = sign * (parts[0] * 3600 + parts[1] * 60 + parts[2]);
    return sound;
}

static bool scan_change(gk_bytes *text, gk_zone_transition_rule *change) {
    change->time = 2 * 3600;
    return gk_scan_text(text, ",M") && gk_scan_number(text, 1, 2, &change->month) &&
           change->month >= 1 && change->month <= 12 && gk_scan_text(text, ".") &&
           gk_scan_number(text, 1, 1, &change->week) && gk_scan_text(text, ".") &&
           gk_scan_number(text, 1, 1, &change->weekday) &&
           (!gk_scan_text(text, "/") || scan_seconds(text, &change->time));
}

/* CET-1CEST,M3.5.0,M10.5.0/3. Its offsets count westwards. */
static bool scan_rule(gk_bytes text, gk_zone *zone) {
    if (!gk_scan_text(&text, "\n") || !scan_abbreviation(&text)) return true;
    if (!scan_seconds(&text, &zone->winter)) return false;
    zone->has_summer = scan_abbreviation(&text);
    if (!zone->has_summer) return true;
    zone->summer = zone->winter - 3600;
    if (text.size && text.data[0] != ',' && !scan_seconds(&text, &zone->summer)) return false;
    zone->winter = -zone->winter;
    zone->summer = -zone->summer;
    return scan_change(&text, &zone->start) && scan_change(&text, &zone->end);
}

bool gk_zone_read(gk_bytes bytes, gk_arena *arena, gk_zone *zone) {
    gk_cursor file = {.rest = bytes};
    counts old = take_header(&file);
    gk_take(&file,
            5 * old.changes + TYPE_SIZE * old.types + old.letters + 8 * old.leaps + old.flags);
    counts size = take_header(&file);
    const uint8_t *instants = gk_take(&file, 8 * size.changes).data;
    const uint8_t *kinds = gk_take(&file, size.changes).data;
    const uint8_t *types = gk_take(&file, TYPE_SIZE * size.types).data;
    gk_take(&file, size.letters + size.flags);
    if (file.failed || size.leaps) return false;
    *zone = (gk_zone){.count = size.changes,
                      .instants = gk_arena_take(arena, size.changes, sizeof(int64_t)),
                      .offsets = gk_arena_take(arena, size.changes + 1, sizeof(int32_t))};
    for (size_t i = 0; zone->instants && zone->offsets && i <= size.changes; i++) {
        size_t kind = i ? kinds[i - 1] : 0;
        if (kind >= size.types) return false;
        zone->offsets[i] = (int32_t)big32(types + TYPE_SIZE * kind);
        if (i < size.changes) zone->instants[i] = (int64_t)gk_load64_big(instants + 8 * i);
    }
    return zone->instants && zone->offsets && scan_rule(file.rest, zone);
}
