/* Date arithmetic in the proleptic Gregorian calendar, without leap seconds. A count of days starts
 * at 1970-01-01. */
#ifndef GK_VALUE_CALENDAR_H
#define GK_VALUE_CALENDAR_H

#include "graphkiln/value.h"

enum {
    GK_DAY = 86400,
    GK_NANOS = 1000000000,
    GK_MAX_OFFSET = 18 * 3600,
    GK_CYCLE_DAYS = 146097, /* in 400 years */
    GK_EPOCH_DAYS = 719468, /* from 0000-03-01 to 1970-01-01 */
};

typedef struct {
    int64_t year;
    int month; /* from 1 */
    int day;   /* from 1 */
} gk_civil;

static inline int64_t gk_floor_divide(int64_t n, int64_t divisor) {
    return n / divisor - (n % divisor < 0);
}

static inline int64_t gk_floor_remainder(int64_t n, int64_t divisor) {
    return n % divisor + (n % divisor < 0 ? divisor : 0);
}

static inline int gk_month_length(int64_t year, int month) {
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return lengths[month - 1] + (month == 2 && leap);
}

/* Returns whether the date exists and lies in the years 0 to 9999. */
static inline bool gk_civil_exists(gk_civil date) {
    return date.year >= 0 && date.year <= 9999 && date.month >= 1 && date.month <= 12 &&
           date.day >= 1 &&
           (date.day <= gk_month_length(1, date.month) ||
            date.day <= gk_month_length(date.year, date.month));
}

/* Returns the number of days from 0000-03-01 to 1 March of a year. */
static inline uint32_t gk_days_before_year(uint32_t year) {
    return year * 365 + year / 4 - year / 100 + year / 400;
}

/* Counts the days to a date in the years 0 to 9999. It starts one cycle early, so that no year is
 * negative; calendar.c explains the arithmetic. */
static inline int64_t gk_days_from_usual_civil(gk_civil date) {
    uint32_t early = date.month <= 2;
    uint32_t month = (uint32_t)date.month - 3 + 12 * early;
    uint32_t days = gk_days_before_year((uint32_t)date.year + 400 - early) + (153 * month + 2) / 5;
    return (int64_t)days + date.day - 1 - GK_EPOCH_DAYS - GK_CYCLE_DAYS;
}

int64_t gk_days_from_civil(gk_civil date);
gk_civil gk_civil_from_days(int64_t days);

/* Returns the day of the week, from 1 for Monday to 7. */
static inline int gk_weekday(int64_t days) {
    return (int)gk_floor_remainder(days + 3, 7) + 1;
}

/* These two return the English names in lower case, from January and from Monday on. */
const char *const *gk_month_names(void);
const char *const *gk_weekday_names(void);

/* These three deal with ISO 8601 weeks, which start on Monday and belong to the year of their
 * Thursday. They return the day that starts a year's first week, the year of a day's week, and the
 * number of that week, from 1. */
int64_t gk_first_monday(int64_t year);
int64_t gk_week_year(int64_t days);
int64_t gk_week(int64_t days);

/* These two return whether a store can hold the value: its local date lies in the years 0 to 9999,
 * and its nanoseconds and offset are in range. */
bool gk_days_in_range(int64_t days);
bool gk_datetime_in_range(gk_datetime datetime);

#endif
