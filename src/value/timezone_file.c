/* TZif, version 2 or later: a table of changes, and a POSIX rule for the time after it. */
#include "value/scan.h"
#include "value/timezone.h"

enum { HEADER_SIZE = 44, TYPE_SIZE = 6 };

typedef struct {
    size_t flags; /* of two kinds, both unused */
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
    int sign = gk_scan_any(text, "+-") == '-' ? -1 : 1;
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

/* CET-1CEST,M3.5.0,M10.5.0/3. Its offsets count westwards. */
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

bool parse_tzif(gk_bytes bytes, gk_arena *arena, gk_zone *zone) {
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
