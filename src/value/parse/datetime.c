#include "value/parse/datetime.h"

#include "base/text.h"
#include "value/parse/date_format.h"
#include "value/scan.h"

/* Reads all that follows a date, which may be a time, a zone, both or nothing. */
static bool scan_after_date(gk_bytes text, gk_datetime_parts *parts) {
    if (text.size && !parts->has_time) {
        const uint8_t *start = text.data;
        gk_scan_any(&text, "Tt,");
        gk_scan_spaces(&text);
        if (text.data == start || !gk_scan_time(&text, parts)) return false;
    }
    return gk_scan_zone(&text, parts);
}

/* Checks the parts, and moves a twelve-hour time to 24 hours. */
static gk_parse_result check_parts(gk_datetime_parts *parts) {
    if (!gk_civil_exists(parts->date)) return GK_PARSE_OUT_OF_RANGE;
    if (parts->weekday && parts->weekday != gk_weekday(gk_days_from_civil(parts->date)))
        return GK_PARSE_OUT_OF_RANGE;
    if (parts->am_pm && (parts->hour < 1 || parts->hour > 12)) return GK_PARSE_OUT_OF_RANGE;
    if (parts->am_pm) parts->hour = parts->hour % 12 + (parts->am_pm == 'p' ? 12 : 0);
    if (parts->hour > 23 || parts->minute > 59 || parts->second > 59) return GK_PARSE_OUT_OF_RANGE;
    return parts->below_nanosecond ? GK_PARSE_INEXACT : GK_PARSE_OK;
}

/* Reads a count since 1970. That is an instant, so the parts are what the clocks of the column's
 * zone showed then. */
static gk_parse_result read_epoch(gk_type type, gk_bytes text, const gk_parse_options *options,
                                  gk_datetime_parts *parts) {
    gk_datetime instant = {.offset = options->offset};
    gk_parse_result result = gk_parse_epoch(text, options->date_format, &instant);
    if (result != GK_PARSE_OK) return result;
    if (!gk_datetime_in_range(instant)) return GK_PARSE_OUT_OF_RANGE;
    if (options->zone) {
        const gk_zone *zone = gk_zone_cache_find(options->zones, gk_bytes_of(options->zone));
        if (!zone) return GK_PARSE_BAD_ZONE;
        instant.offset = gk_zone_offset(zone, instant.seconds);
    }
    int64_t local = instant.seconds + instant.offset;
    int second = (int)gk_floor_remainder(local, GK_DAY);
    *parts = (gk_datetime_parts){gk_civil_from_days(gk_floor_divide(local, GK_DAY)),
                                 .hour = second / 3600, .minute = second / 60 % 60,
                                 .second = second % 60, .nanos = instant.nanos};
    if (type == GK_DATETIME) {
        parts->has_offset = true;
        parts->offset = instant.offset;
        parts->zone = gk_bytes_of(options->zone ? options->zone : "");
    }
    return check_parts(parts);
}

/* Tries the stated format first, and then the ordinary forms, since text of another shape may still
 * have only one meaning. */
static gk_parse_result read_date_and_time(gk_type type, gk_bytes text,
                                          const gk_parse_options *options,
                                          gk_datetime_parts *parts) {
    text = gk_text_trim(text);
    gk_bytes rest = text;
    *parts = (gk_datetime_parts){0};
    if (gk_date_format_is_epoch(options->date_format)) {
        gk_parse_result result = read_epoch(type, text, options, parts);
        if (result != GK_PARSE_MALFORMED) return result;
    } else if (options->date_format && gk_scan_formatted(&rest, options->date_format, parts) &&
               scan_after_date(rest, parts)) {
        return check_parts(parts);
    }
    *parts = (gk_datetime_parts){0};
    gk_parse_result result = gk_scan_date(&text, options->convention, parts);
    if (result == GK_PARSE_MALFORMED || !scan_after_date(text, parts)) return GK_PARSE_MALFORMED;
    return result == GK_PARSE_OK ? check_parts(parts) : result;
}

gk_parse_result gk_parse_date(gk_bytes text, const gk_parse_options *options, int64_t *days) {
    gk_civil date;
    if (text.size != 10 || options->date_format || !gk_parse_iso_date(text, &date)) {
        gk_datetime_parts parts;
        gk_parse_result result = read_date_and_time(GK_DATE, text, options, &parts);
        if (result != GK_PARSE_OK) return result;
        if (parts.hour || parts.minute || parts.second || parts.nanos || parts.offset ||
            parts.zone.size)
            return GK_PARSE_INEXACT;
        date = parts.date;
    }
    *days = gk_days_from_civil(date);
    return GK_PARSE_OK;
}

gk_parse_result gk_resolve_local_time(gk_bytes name, bool has_offset,
                                      const gk_parse_options *options, gk_datetime *time) {
    const gk_zone *zone = options->zones ? gk_zone_cache_find(options->zones, name) : NULL;
    if (!zone) return GK_PARSE_BAD_ZONE;
    int32_t offsets[2] = {time->offset, time->offset};
    size_t count = has_offset ? gk_zone_offset(zone, time->seconds - time->offset) == time->offset
                              : gk_zone_local_offsets(zone, time->seconds, offsets);
    if (count == 0) return has_offset ? GK_PARSE_BAD_ZONE : GK_PARSE_TIME_GAP;
    if (count == 2 && options->overlap == GK_OVERLAP_ERROR) return GK_PARSE_TIME_OVERLAP;
    time->offset = offsets[count == 2 && options->overlap == GK_OVERLAP_LATER];
    time->seconds -= time->offset;
    time->zone = zone->name;
    return GK_PARSE_OK;
}

static gk_parse_result read_time_of_day(gk_bytes text, gk_datetime_parts *parts) {
    text = gk_text_trim(text);
    parts->date = (gk_civil){1970, 1, 1};
    gk_scan_text(&text, "T");
    return gk_scan_time(&text, parts) ? check_parts(parts) : GK_PARSE_MALFORMED;
}

static gk_parse_result read_parts(gk_type type, gk_bytes text, const gk_parse_options *options,
                                  gk_datetime_parts *parts) {
    if (type == GK_TIME || type == GK_LOCAL_TIME) return read_time_of_day(text, parts);
    bool iso = !options->date_format && gk_parse_iso_date(text, &parts->date) &&
               scan_after_date(gk_bytes_after(text, 10), parts);
    return iso ? check_parts(parts) : read_date_and_time(type, text, options, parts);
}

gk_parse_result gk_parse_datetime(gk_type type, gk_bytes text, const gk_parse_options *options,
                                  gk_datetime *time) {
    gk_datetime_parts parts = {0};
    gk_parse_result result = read_parts(type, text, options, &parts);
    if (result != GK_PARSE_OK) return result;
    int second = parts.hour * 3600 + parts.minute * 60 + parts.second;
    *time = (gk_datetime){gk_days_from_civil(parts.date) * GK_DAY + second, parts.nanos,
                          parts.offset, NULL};
    if (type == GK_LOCAL_TIME || type == GK_LOCAL_DATETIME)
        return parts.has_offset || parts.zone.size ? GK_PARSE_INEXACT : GK_PARSE_OK;
    if (!parts.has_offset && !parts.zone.size && options->zone)
        parts.zone = gk_bytes_of(options->zone);
    if (parts.zone.size) {
        result = type == GK_TIME
                     ? GK_PARSE_BAD_ZONE
                     : gk_resolve_local_time(parts.zone, parts.has_offset, options, time);
    } else {
        if (!parts.has_offset) time->offset = options->offset;
        time->seconds -= time->offset;
    }
    return result || gk_datetime_in_range(*time) ? result : GK_PARSE_OUT_OF_RANGE;
}

bool gk_parse_offset(gk_bytes text, int32_t *offset) {
    gk_datetime_parts parts = {0};
    if (!gk_scan_offset(&text, &parts) || text.size) return false;
    *offset = parts.offset;
    return parts.offset >= -GK_MAX_OFFSET && parts.offset <= GK_MAX_OFFSET;
}
