/* Dates and datetimes: from written parts to checked values. */
#include "base/text.h"
#include "value/parse/date_format.h"
#include "value/scan.h"

/* After a date: nothing, or a time. */
static bool scan_rest(gk_bytes text, gk_datetime_parts *moment) {
    if (text.size && !moment->has_time) {
        const uint8_t *start = text.data;
        gk_scan_any(&text, "Tt,");
        gk_scan_spaces(&text);
        if (text.data == start || !gk_scan_time(&text, moment)) return false;
    }
    return gk_scan_zone(&text, moment);
}

/* Checks the parts, and moves a twelve-hour time to 24 hours. */
static gk_parse_result settle(gk_datetime_parts *moment) {
    if (!gk_civil_exists(moment->date)) return GK_PARSE_OUT_OF_RANGE;
    if (moment->weekday && moment->weekday != gk_weekday(gk_days_from_civil(moment->date)))
        return GK_PARSE_OUT_OF_RANGE;
    if (moment->half && (moment->hour < 1 || moment->hour > 12)) return GK_PARSE_OUT_OF_RANGE;
    if (moment->half) moment->hour = moment->hour % 12 + (moment->half == 'p' ? 12 : 0);
    if (moment->hour > 23 || moment->minute > 59 || moment->second > 59)
        return GK_PARSE_OUT_OF_RANGE;
    return moment->too_fine ? GK_PARSE_INEXACT : GK_PARSE_OK;
}

/* A count since 1970 is an instant, and stands for what the clocks of the column's zone showed. */
static gk_parse_result read_epoch(gk_type type, gk_bytes text, const gk_parse_options *spelling,
                                  gk_datetime_parts *moment) {
    gk_datetime instant = {.offset = spelling->offset};
    gk_parse_result reading = gk_parse_epoch(text, spelling->date_format, &instant);
    if (reading != GK_PARSE_OK) return reading;
    if (!gk_datetime_in_range(instant)) return GK_PARSE_OUT_OF_RANGE;
    if (spelling->zone) {
        const gk_zone *zone = gk_zone_cache_find(spelling->zones, gk_bytes_of(spelling->zone));
        if (!zone) return GK_PARSE_BAD_ZONE;
        instant.offset = gk_zone_offset(zone, instant.seconds);
    }
    int64_t local = instant.seconds + instant.offset;
    int second = (int)gk_floor_remainder(local, GK_DAY);
    *moment = (gk_datetime_parts){gk_civil_from_days(gk_floor_divide(local, GK_DAY)),
                                  .hour = second / 3600, .minute = second / 60 % 60,
                                  .second = second % 60, .nanos = instant.nanos};
    if (type == GK_DATETIME) {
        moment->has_offset = true;
        moment->offset = instant.offset;
        moment->zone = gk_bytes_of(spelling->zone ? spelling->zone : "");
    }
    return settle(moment);
}

/* The stated format is tried first. Text of another shape may still have only one meaning. */
static gk_parse_result read_moment(gk_type type, gk_bytes text, const gk_parse_options *spelling,
                                   gk_datetime_parts *moment) {
    text = gk_text_trim(text);
    gk_bytes rest = text;
    *moment = (gk_datetime_parts){0};
    if (gk_date_format_is_epoch(spelling->date_format)) {
        gk_parse_result reading = read_epoch(type, text, spelling, moment);
        if (reading != GK_PARSE_MALFORMED) return reading;
    } else if (spelling->date_format && gk_scan_formatted(&rest, spelling->date_format, moment) &&
               scan_rest(rest, moment)) {
        return settle(moment);
    }
    *moment = (gk_datetime_parts){0};
    gk_parse_result reading = gk_scan_date(&text, spelling->convention, moment);
    if (reading == GK_PARSE_MALFORMED || !scan_rest(text, moment)) return GK_PARSE_MALFORMED;
    return reading == GK_PARSE_OK ? settle(moment) : reading;
}

/* YYYY-MM-DD at the front, a word at a time. */
static inline bool iso_date(gk_bytes text, gk_civil *date) {
    if (text.size < 10) return false;
    uint64_t head = gk_load64(text.data) ^ 0x2D30302D30303030; /* "0000-00-" */
    uint64_t tail = gk_load16(text.data + 8) ^ 0x3030U;
    /* Adding 0x76 carries a digit over 9 into the top bit; 0x7F does so for a wrong dash. */
    if ((head | (head + 0x7F76767F76767676) | tail | (tail + 0x7676)) & 0x8080808080808080)
        return false;
    uint64_t pairs = head * 10 + (head >> 8);
    *date = (gk_civil){(int64_t)((pairs & 0xFF) * 100 + (pairs >> 16 & 0xFF)),
                       (int)(pairs >> 40 & 0xFF), (int)((tail & 0xFF) * 10 + (tail >> 8))};
    return gk_civil_exists(*date);
}

gk_parse_result gk_parse_date(gk_bytes text, const gk_parse_options *spelling, int64_t *days) {
    gk_civil date;
    if (text.size != 10 || spelling->date_format || !iso_date(text, &date)) {
        gk_datetime_parts moment;
        gk_parse_result reading = read_moment(GK_DATE, text, spelling, &moment);
        if (reading != GK_PARSE_OK) return reading;
        if (moment.hour || moment.minute || moment.second || moment.nanos || moment.offset ||
            moment.zone.size)
            return GK_PARSE_INEXACT;
        date = moment.date;
    }
    *days = gk_days_from_civil(date);
    return GK_PARSE_OK;
}

gk_parse_result gk_resolve_local_time(gk_bytes name, bool has_offset,
                                      const gk_parse_options *spelling, gk_datetime *time) {
    const gk_zone *zone = spelling->zones ? gk_zone_cache_find(spelling->zones, name) : NULL;
    if (!zone) return GK_PARSE_BAD_ZONE;
    int32_t offsets[2] = {time->offset, time->offset};
    size_t count = has_offset ? gk_zone_offset(zone, time->seconds - time->offset) == time->offset
                              : gk_zone_local_offsets(zone, time->seconds, offsets);
    if (count == 0) return has_offset ? GK_PARSE_BAD_ZONE : GK_PARSE_TIME_GAP;
    if (count == 2 && spelling->overlap == GK_OVERLAP_ERROR) return GK_PARSE_TIME_OVERLAP;
    time->offset = offsets[count == 2 && spelling->overlap == GK_OVERLAP_LATER];
    time->seconds -= time->offset;
    time->zone = zone->name;
    return GK_PARSE_OK;
}

static gk_parse_result read_time_of_day(gk_bytes text, gk_datetime_parts *moment) {
    text = gk_text_trim(text);
    moment->date = (gk_civil){1970, 1, 1};
    gk_scan_text(&text, "T");
    return gk_scan_time(&text, moment) ? settle(moment) : GK_PARSE_MALFORMED;
}

static gk_parse_result read_clock(gk_type type, gk_bytes text, const gk_parse_options *spelling,
                                  gk_datetime_parts *moment) {
    if (type == GK_TIME || type == GK_LOCAL_TIME) return read_time_of_day(text, moment);
    bool iso = !spelling->date_format && iso_date(text, &moment->date) &&
               scan_rest(gk_bytes_after(text, 10), moment);
    return iso ? settle(moment) : read_moment(type, text, spelling, moment);
}

gk_parse_result gk_parse_datetime(gk_type type, gk_bytes text, const gk_parse_options *spelling,
                                  gk_datetime *time) {
    gk_datetime_parts moment = {0};
    gk_parse_result reading = read_clock(type, text, spelling, &moment);
    if (reading != GK_PARSE_OK) return reading;
    int second = moment.hour * 3600 + moment.minute * 60 + moment.second;
    *time = (gk_datetime){gk_days_from_civil(moment.date) * GK_DAY + second, moment.nanos,
                          moment.offset, NULL};
    if (type == GK_LOCAL_TIME || type == GK_LOCAL_DATETIME)
        return moment.has_offset || moment.zone.size ? GK_PARSE_INEXACT : GK_PARSE_OK;
    if (!moment.has_offset && !moment.zone.size && spelling->zone)
        moment.zone = gk_bytes_of(spelling->zone);
    if (moment.zone.size) {
        reading = type == GK_TIME
                      ? GK_PARSE_BAD_ZONE
                      : gk_resolve_local_time(moment.zone, moment.has_offset, spelling, time);
    } else {
        if (!moment.has_offset) time->offset = spelling->offset;
        time->seconds -= time->offset;
    }
    return reading || gk_datetime_in_range(*time) ? reading : GK_PARSE_OUT_OF_RANGE;
}

bool gk_parse_offset(gk_bytes text, int32_t *offset) {
    gk_datetime_parts moment = {0};
    if (!gk_scan_offset(&text, &moment) || text.size) return false;
    *offset = moment.offset;
    return moment.offset >= -GK_MAX_OFFSET && moment.offset <= GK_MAX_OFFSET;
}
