/* The values that keys and properties hold. A value never owns what it points to. */
#ifndef GRAPHKILN_VALUE_H
#define GRAPHKILN_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "graphkiln/error.h"

GK_BEGIN_API

/* The numbers are part of the store format. */
typedef enum {
    GK_NULL = 0, /* absent */
    GK_STRING = 1,
    GK_INT = 2,
    GK_FLOAT = 3,
    GK_BOOL = 4,
    GK_DATE = 5,
    GK_DATETIME = 6,
    GK_TIME = 7,
    GK_LOCAL_TIME = 8,
    GK_LOCAL_DATETIME = 9,
    GK_DURATION = 10,
    GK_POINT = 11,
    GK_JSON = 12,   /* its text is in `string` */
    GK_MAP = 32,    /* only in expressions; it is stored as GK_JSON */
    GK_VERTEX = 33, /* only in queries, as are GK_EDGE and GK_PATH */
    GK_EDGE = 34,
    GK_PATH = 35, /* in `list`: its first vertex, and then each edge and the vertex behind it */
    GK_LIST = 64,
} gk_type;

/* A datetime is an instant, with the offset from UTC at which it was written. GK_TIME and
 * GK_LOCAL_TIME are instants on the local day 1970-01-01. GK_LOCAL_TIME and GK_LOCAL_DATETIME have
 * the offset 0. */
typedef struct {
    int64_t seconds;  /* since 1970-01-01T00:00Z */
    int32_t nanos;    /* 0 to 999,999,999 */
    int32_t offset;   /* seconds east of UTC, at most 18 hours either way */
    const char *zone; /* such as "Europe/Oslo", or NULL; only for GK_DATETIME */
} gk_datetime;

/* A duration keeps months and days apart from seconds, since their lengths vary. */
typedef struct {
    int64_t months;
    int64_t days;
    int64_t seconds;
    int32_t nanos; /* 0 to 999,999,999, added to the seconds */
} gk_duration;

/* These are the coordinate reference systems of points, numbered by their SRIDs. */
typedef enum {
    GK_CARTESIAN = 7203,
    GK_CARTESIAN_3D = 9157,
    GK_WGS84 = 4326,
    GK_WGS84_3D = 4979
} gk_srid;

typedef struct {
    gk_srid srid;
    double x; /* or longitude */
    double y; /* or latitude */
    double z; /* or height; 0 in two dimensions */
} gk_point;

/* Vertex ids and edge ids each count up from 0 without gaps. */
typedef uint64_t gk_id;

typedef struct {
    gk_id id;
    gk_id from;
    gk_id to;
    const struct gk_edge_type *type; /* in the schema */
} gk_edge;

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
        int64_t days;         /* a date, since 1970-01-01, in the years 0 to 9999 */
        gk_datetime datetime; /* for all four types with a time of day */
        gk_duration duration;
        gk_point point;
        gk_id vertex;
        gk_edge edge;
        struct {
            const struct gk_value *items; /* A map has each key, a string, and then its value. */
            size_t count;                 /* the number of items, or of a map's pairs */
            /* Every item has this type, which is not GK_LIST. In expressions it may be GK_NULL,
             * which allows items of any type. */
            gk_type item_type;
        } list;
    } as;
} gk_value;

typedef struct {
    const char *name;
    gk_value value;
} gk_property;

/* Returns a string value that points into the NUL-terminated `text`. */
gk_value gk_string(const char *text);
gk_value gk_int(int64_t integer);
gk_value gk_float(double real);
gk_value gk_bool(bool boolean);

/* Returns a type's name as a mapping writes it, such as "int" or "date[]", as a static string. */
const char *gk_type_name(gk_type type, gk_type item_type);

/* Returns the value as JSON for the caller to free(), or NULL when out of memory. docs/values.md
 * gives the forms. */
char *gk_value_json(const gk_value *value);

GK_END_API

#endif
