/* The values that keys and properties hold. A value never owns what it points to. */
#ifndef GRAPHKILN_VALUE_H
#define GRAPHKILN_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "graphkiln/error.h"

/* The numbers are part of the store format. */
typedef enum {
    GK_NULL = 0, /* absent */
    GK_STRING = 1,
    GK_INT = 2,
    GK_FLOAT = 3,
    GK_BOOL = 4,
    GK_DATE = 5,
    GK_DATETIME = 6,
    GK_LIST = 64,
} gk_type;

/* An instant, and the offset from UTC at which it was written. */
typedef struct {
    int64_t seconds; /* since 1970-01-01T00:00Z */
    int32_t nanos;   /* 0 to 999,999,999 */
    int32_t offset;  /* seconds east of UTC, at most 18 hours either way */
} gk_datetime;

typedef struct gk_value {
    gk_type type;
    union {
        struct {
            const char *data; /* UTF-8, not NUL-terminated */
            size_t size;
        } string;
        int64_t integer;
        double real;
        bool boolean;
        int64_t days; /* a date, since 1970-01-01, in the years 0 to 9999 */
        gk_datetime datetime;
        struct {
            const struct gk_value *items; /* all of item_type, which is no list */
            size_t count;
            gk_type item_type;
        } list;
    } as;
} gk_value;

typedef struct {
    const char *name;
    gk_value value;
} gk_property;

/* A string value that points into NUL-terminated `text`. */
gk_value gk_string(const char *text);
gk_value gk_int(int64_t integer);
gk_value gk_float(double real);
gk_value gk_bool(bool boolean);

/* Reads `text` as a value of `type`, which is no list, the way a mapping reads a field. */
gk_status gk_value_parse(gk_type type, const char *text, gk_value *value, gk_error *error);

/* Returns the value as JSON, for the caller to free(). NULL when out of memory. Dates and
 * datetimes are ISO 8601 strings; so are "NaN", "Infinity" and "-Infinity", which JSON lacks. */
char *gk_value_json(const gk_value *value);

#endif
