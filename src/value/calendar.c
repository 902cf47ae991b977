/* The arithmetic starts years on 1 March, which puts the leap day last. Months from March then
 * repeat their lengths every five months, or 153 days, and years every 400, or 146,097 days. */
#include "value/calendar.h"

enum {
    CYCLE = 146097,
    EPOCH = 719468, /* days from 0000-03-01 to 1970-01-01 */
    FIRST_DAY = -719528,
    LAST_DAY = 2932896,
};

int gk_month_length(int64_t year, int month) {
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return lengths[month - 1] + (month == 2 && leap);
}

/* Returns the number of days in a 400-year cycle that come before one of its years. */
static uint32_t days_before(uint32_t year) {
    return year * 365 + year / 4 - year / 100 + year / 400;
}

int64_t gk_days_from_civil(gk_civil date) {
    bool early = date.month <= 2;
    int64_t year = date.year - early;
    int64_t cycle = year >= 0 && year <= 9999 ? 0 : gk_floor_divide(year, 400);
    uint32_t month = (uint32_t)(date.month - 3 + 12 * early);
    uint32_t day = days_before((uint32_t)(year - cycle * 400)) + (153 * month + 2) / 5;
    return cycle * CYCLE + day + date.day - 1 - EPOCH;
}

gk_civil gk_civil_from_days(int64_t days) {
    int64_t cycle = gk_floor_divide(days + EPOCH, CYCLE);
    uint32_t day = (uint32_t)(days + EPOCH - cycle * CYCLE);
    uint32_t year = day / 365;
    if (days_before(year) > day) year--;
    day -= days_before(year);
    uint32_t month = (5 * day + 2) / 153;
    bool early = month >= 10;
    return (gk_civil){cycle * 400 + year + early, (int)month + 3 - 12 * early,
                      (int)(day - (153 * month + 2) / 5) + 1};
}

int64_t gk_first_monday(int64_t year) {
    int64_t fourth = gk_days_from_civil((gk_civil){year, 1, 4});
    return fourth - gk_weekday(fourth) + 1;
}

int64_t gk_week_year(int64_t days) {
    return gk_civil_from_days(days - gk_weekday(days) + 4).year;
}

int64_t gk_week(int64_t days) {
    return (days - gk_first_monday(gk_week_year(days))) / 7 + 1;
}

bool gk_days_in_range(int64_t days) {
    return days >= FIRST_DAY && days <= LAST_DAY;
}

bool gk_datetime_in_range(gk_datetime datetime) {
    return datetime.nanos >= 0 && datetime.nanos < GK_NANOS && datetime.offset >= -GK_MAX_OFFSET &&
           datetime.offset <= GK_MAX_OFFSET && datetime.seconds > INT64_MIN / 2 &&
           datetime.seconds < INT64_MAX / 2 &&
           gk_days_in_range(gk_floor_divide(datetime.seconds + datetime.offset, GK_DAY));
}
