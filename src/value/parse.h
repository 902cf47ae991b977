/* Text to values. A value is converted exactly or refused; only a float is rounded, to the nearest
 * double. Nothing here depends on the locale. docs/values.md lists the spellings. */
#ifndef GK_VALUE_PARSE_H
#define GK_VALUE_PARSE_H

#include "base/buf.h"
#include "value/timezone.h"
#include "value/type.h"

typedef enum {
    GK_PARSE_OK,
    GK_PARSE_AMBIGUOUS, /* on a convention that the spelling leaves open */
    GK_PARSE_MALFORMED,
    GK_PARSE_OUT_OF_RANGE,
    GK_PARSE_BAD_ZONE,      /* it names a time zone that is unknown, or has another offset then */
    GK_PARSE_TIME_GAP,      /* clocks were put forward, and skipped that time */
    GK_PARSE_TIME_OVERLAP,  /* clocks were put back, and showed that time twice */
    GK_PARSE_MAYBE_SEVERAL, /* a number in a list has commas or spaces, which may separate items */
    GK_PARSE_INEXACT,       /* the type would lose part of it */
} gk_parse_result;

/* The two ways to read 1.234 and 03/02/2014. */
typedef enum {
    GK_CONVENTION_UNKNOWN,
    GK_DECIMAL_POINT,
    GK_DECIMAL_COMMA,
    GK_DAY_FIRST = GK_DECIMAL_POINT,
    GK_MONTH_FIRST = GK_DECIMAL_COMMA,
} gk_convention;

typedef enum { GK_OVERLAP_ERROR, GK_OVERLAP_EARLIER, GK_OVERLAP_LATER } gk_overlap_rule;

/* How the values of one column are written. All zeros is the default. */
typedef struct {
    gk_convention convention;
    bool doubt_point;        /* a float's point may be a thousands mark, as in a semicolon file */
    bool no_thousands;       /* numbers have no thousands marks */
    const char *date_format; /* from gk_date_format_compile, or NULL */
    int32_t offset;          /* for datetimes that have none */
    const char *zone;        /* in place of the offset */
    gk_overlap_rule overlap;
    gk_zone_cache *zones;    /* needed wherever a zone is named */
    gk_bytes list_delimiter; /* if empty: a semicolon */
    bool list_escape;        /* a backslash before that delimiter makes it part of the item */
    bool no_brackets;        /* those of [a,b] and {a,b} are text */
    bool trim_items;
    bool neo4j;   /* Neo4j's further spellings are read too */
    gk_srid srid; /* for points that name no reference system, or 0 */
} gk_parse_options;

/* Holds the items of the last list that was read. Zero it and set the budgets to start. */
typedef struct {
    gk_buf items;
    gk_buf text;
} gk_list_buffer;

static inline void gk_list_buffer_add(gk_list_buffer *buffer, gk_bytes text) {
    gk_value item = gk_value_from_text(text);
    gk_buf_add(&buffer->items, &item, sizeof item);
}

gk_parse_result gk_parse_int(gk_bytes text, const gk_parse_options *options, int64_t *integer);
gk_parse_result gk_parse_float(gk_bytes text, const gk_parse_options *options, double *real);
gk_parse_result gk_parse_date(gk_bytes text, const gk_parse_options *options, int64_t *days);
gk_parse_result gk_parse_datetime(gk_type type, gk_bytes text, const gk_parse_options *options,
                                  gk_datetime *time);
gk_parse_result gk_parse_duration(gk_bytes text, const gk_parse_options *options,
                                  gk_duration *duration);
gk_parse_result gk_parse_point(gk_bytes text, gk_srid usual, gk_point *point);

/* Gives a local time, in `seconds`, its instant and offset in a zone. If `has_offset`, the offset
 * is there already and must be one that the zone has. */
gk_parse_result gk_resolve_local_time(gk_bytes zone, bool has_offset,
                                      const gk_parse_options *options, gk_datetime *time);

/* Any of those, by type. A string or JSON points into `text`. */
gk_parse_result gk_parse_scalar(gk_type type, gk_bytes text, const gk_parse_options *options,
                                gk_value *value);

/* The same for a value that has no column to settle its convention. A refusal is GK_INVALID. */
gk_status gk_parse_standalone(gk_type type, gk_bytes text, gk_parse_options options,
                              gk_value *value, gk_error *error);

/* On failure `culprit` is the item at fault. The caller checks the space's buffers. */
gk_parse_result gk_parse_list(gk_type item_type, gk_bytes text, const gk_parse_options *options,
                              gk_list_buffer *buffer, gk_value *value, gk_bytes *bad_item);

/* Splits a list into strings. False if it is in brackets, and is malformed, nested or has a null.
 */
bool gk_split_list(gk_type item_type, gk_bytes text, const gk_parse_options *options,
                   gk_list_buffer *buffer);

/* The only convention under which `text` is a value of the type, or GK_CONVENTION_UNKNOWN. */
gk_convention gk_parse_implied_convention(gk_type type, gk_bytes text,
                                          const gk_parse_options *options);

/* Words a refusal, to follow the quoted value: "is not an int". */
void gk_parse_result_explain(gk_buf *out, gk_parse_result result, gk_type type);

/* Z, UTC or an offset such as +01:00. */
bool gk_parse_offset(gk_bytes text, int32_t *offset);

#endif
