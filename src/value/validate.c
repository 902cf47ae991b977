#include "value/validate.h"

#include "base/text.h"
#include "value/calendar.h"
#include "value/parse/json.h"
#include "value/timezone.h"
#include "value/type.h"

/* Checks for UTF-8 as gk_text_is_valid does, but allows NUL. */
static bool is_utf8(gk_bytes text) {
    for (;;) {
        size_t valid = gk_text_valid_prefix(text);
        if (valid == text.size || text.data[valid] != '\0') return valid == text.size;
        text = gk_bytes_after(text, valid + 1);
    }
}

static bool time_is_valid(gk_type type, gk_datetime time) {
    bool local = type == GK_LOCAL_TIME || type == GK_LOCAL_DATETIME;
    if (!gk_datetime_in_range(time) || (local && time.offset)) return false;
    if (time.zone) return type == GK_DATETIME && gk_zone_name_is_valid(gk_bytes_of(time.zone));
    return (type != GK_TIME && type != GK_LOCAL_TIME) ||
           gk_floor_divide(time.seconds + time.offset, GK_DAY) == 0;
}

static const char *validate_scalar(const gk_value *value) {
    if (gk_type_has_time(value->type))
        return time_is_valid(value->type, value->as.datetime) ? NULL : "the time is out of range";
    switch (value->type) {
    case GK_STRING: return is_utf8(gk_value_text(value)) ? NULL : "the string is not UTF-8";
    case GK_DATE:
        return gk_days_in_range(value->as.days) ? NULL : "the date is outside the years 0 to 9999";
    case GK_DURATION:
        return (uint32_t)value->as.duration.nanos < GK_NANOS ? NULL
                                                             : "the nanoseconds are out of range";
    case GK_POINT: return gk_point_is_valid(value->as.point) ? NULL : "the point is out of range";
    case GK_JSON:
        return is_utf8(gk_value_text(value)) && gk_json_is_valid(gk_value_text(value))
                   ? NULL
                   : "the text is not JSON, or has a key twice";
    default: return gk_type_is_scalar(value->type) ? NULL : "the type is unknown";
    }
}

const char *gk_value_validate(const gk_value *value) {
    if (value->type != GK_LIST) return validate_scalar(value);
    if (!gk_type_is_scalar(value->as.list.item_type)) return "the list's item_type is unknown";
    for (size_t i = 0; i < value->as.list.count; i++) {
        const gk_value *item = &value->as.list.items[i];
        if (item->type != value->as.list.item_type) return "an item is not of the list's item_type";
        const char *reason = validate_scalar(item);
        if (reason) return reason;
    }
    return NULL;
}
