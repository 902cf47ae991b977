/* The arithmetic starts years on 1 March, which puts the leap day last. Months from March then
 * repeat their lengths every five months, or 153 days, and years every 400, or 146,097 days. */
#include "value/calendar.h"

enum {
    FIRST_DAY = -719528,
    LAST_DAY = 2932896,
};

int64_t gk_days_from_civil(gk_civil date) {
    int64_t cycle = gk_floor_divide(date.year, 400);
    date.year -= cycle * 400;
    return cycle * GK_CYCLE_DAYS + gk_days_from_usual_civil(date);
}

gk_civil gk_civil_from_days(int64_t days) {
    int64_t cycle = gk_floor_divide(days + GK_EPOCH_DAYS, GK_CYCLE_DAYS);
    uint32_t day = (uint32_t)(days + GK_EPOCH_DAYS - cycle * GK_CYCLE_DAYS);
    uint32_t year = day / 365;
    if (gk_days_before_year(year) > day) year--;
    day -= gk_days_before_year(year);
    uint32_t month = (5 * day + 2) / 153;
    bool early = month >= 10;
    return (gk_civil){cycle * 400 + year + early, (int)month + 3 - 12 * early,
                      (int)(day - (153 * month + 2) / 5) + 1};
}

const char *const *gk_month_names(void) {
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    return names;
}

const char *const *gk_weekday_names(void) {
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};
    return names;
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
