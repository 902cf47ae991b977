/* Dates and datetimes: from written parts to checked values. */
#include "base/text.h"
#include "value/date_format.h"
#include "value/scan.h"

/* After a date: nothing, or a time. */
static bool scan_rest(gk_bytes text, gk_moment *moment) {
    if (text.size && !moment->has_time) {
        const uint8_t *start = text.data;
        gk_scan_any(&text, "Tt,");
        gk_scan_spaces(&text);
        if (text.data == start || !gk_scan_time(&text, moment)) return false;
    }
    return text.size == 0;
}

/* Checks the parts, and moves a twelve-hour time to 24 hours. */
static gk_reading settle(gk_moment *moment) {
    if (!gk_civil_exists(moment->date)) return GK_OUT_OF_RANGE;
    if (moment->weekday &&
        moment->weekday != gk_floor_remainder(gk_days_from_civil(moment->date) + 3, 7) + 1)
        return GK_OUT_OF_RANGE;
    if (moment->half && (moment->hour < 1 || moment->hour > 12)) return GK_OUT_OF_RANGE;
    if (moment->half) moment->hour = moment->hour % 12 + (moment->half == 'p' ? 12 : 0);
    if (moment->hour > 23 || moment->minute > 59 || moment->second > 59) return GK_OUT_OF_RANGE;
    return moment->too_fine ? GK_INEXACT : GK_READ;
}

/* The stated format is tried first. Text of another shape may still have only one meaning. */
static gk_reading read_moment(gk_bytes text, const gk_spelling *spelling, gk_moment *moment) {
    text = gk_text_trim(text);
    gk_bytes rest = text;
    *moment = (gk_moment){0};
    if (spelling->date_format && gk_scan_formatted(&rest, spelling->date_format, moment) &&
        scan_rest(rest, moment))
        return settle(moment);
    *moment = (gk_moment){0};
    gk_reading reading = gk_scan_date(&text, spelling->convention, moment);
    if (reading == GK_MALFORMED || !scan_rest(text, moment)) return GK_MALFORMED;
    return reading == GK_READ ? settle(moment) : reading;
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

gk_reading gk_parse_date(gk_bytes text, const gk_spelling *spelling, int64_t *days) {
    gk_civil date;
    if (text.size != 10 || spelling->date_format || !iso_date(text, &date)) {
        gk_moment moment;
        gk_reading reading = read_moment(text, spelling, &moment);
        if (reading != GK_READ) return reading;
        if (moment.hour || moment.minute || moment.second || moment.nanos || moment.offset)
            return GK_INEXACT;
        date = moment.date;
    }
    *days = gk_days_from_civil(date);
    return GK_READ;
}

gk_reading gk_parse_datetime(gk_bytes text, const gk_spelling *spelling, gk_datetime *datetime) {
    gk_moment moment = {0};
    bool iso = !spelling->date_format && iso_date(text, &moment.date) &&
               scan_rest(gk_bytes_after(text, 10), &moment);
    gk_reading reading = iso ? settle(&moment) : read_moment(text, spelling, &moment);
    if (reading != GK_READ) return reading;
    int32_t offset = moment.has_offset ? moment.offset : spelling->offset;
    int second = moment.hour * 3600 + moment.minute * 60 + moment.second;
    *datetime = (gk_datetime){gk_days_from_civil(moment.date) * GK_DAY + second - offset,
                              moment.nanos, offset};
    return gk_datetime_in_range(*datetime) ? GK_READ : GK_OUT_OF_RANGE;
}

bool gk_parse_offset(gk_bytes text, int32_t *offset) {
    gk_moment moment = {0};
    if (!gk_scan_offset(&text, &moment) || text.size) return false;
    *offset = moment.offset;
    return moment.offset >= -GK_MAX_OFFSET && moment.offset <= GK_MAX_OFFSET;
}
