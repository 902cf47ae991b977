/* What every parser of values shares: the options that say how a column is written, and the result
 * of parsing. */
#ifndef GK_VALUE_PARSE_OPTIONS_H
#define GK_VALUE_PARSE_OPTIONS_H

#include "value/timezone.h"
#include "value/type.h"

typedef enum {
    GK_PARSE_OK,
    GK_PARSE_AMBIGUOUS, /* The value depends on a convention that the options leave open. */
    GK_PARSE_MALFORMED,
    GK_PARSE_OUT_OF_RANGE,
    GK_PARSE_BAD_ZONE,      /* The time zone is unknown, or had another offset at that time. */
    GK_PARSE_TIME_GAP,      /* The clocks were put forward, and skipped that time. */
    GK_PARSE_TIME_OVERLAP,  /* The clocks were put back, and showed that time twice. */
    GK_PARSE_MAYBE_SEVERAL, /* A number in a list has commas or spaces that may separate items. */
    GK_PARSE_INEXACT,       /* The type would lose part of the value. */
} gk_parse_result;

/* A convention picks one of the two ways to read a number such as 1.234, or a date such as
 * 03/02/2014. A column has one type, so numbers and dates share the values. */
typedef enum {
    GK_CONVENTION_UNKNOWN,
    GK_DECIMAL_POINT,
    GK_DECIMAL_COMMA,
    GK_DAY_FIRST = GK_DECIMAL_POINT,
    GK_MONTH_FIRST = GK_DECIMAL_COMMA,
} gk_convention;

/* This rule picks the instant for a local time that the clocks showed twice. */
typedef enum { GK_OVERLAP_ERROR, GK_OVERLAP_EARLIER, GK_OVERLAP_LATER } gk_overlap_rule;

/* These options say how the values of one column are written. All zeros gives the defaults. */
typedef struct {
    gk_convention convention;
    bool ambiguous_point;    /* A float's point may group thousands, as in a semicolon file. */
    bool no_thousands;       /* Numbers have no thousands marks. */
    const char *date_format; /* from gk_date_format_compile, or NULL */
    int32_t offset;          /* the UTC offset of datetimes that state none */
    const char *zone;        /* the time zone of such datetimes, in place of `offset`; or NULL */
    gk_overlap_rule overlap;
    gk_zone_cache *zones;    /* required if `zone` or a value names a time zone */
    gk_bytes list_delimiter; /* a semicolon if it is empty */
    bool list_escape;        /* A backslash before that delimiter makes it part of the item. */
    bool no_brackets;        /* The brackets of [a,b] and {a,b} are plain text. */
    bool trim_items;         /* Spaces around the items of a delimited list are dropped. */
    bool neo4j;              /* The further forms that Neo4j's importer accepts are read too. */
    gk_srid srid;            /* the reference system of points that name none, or 0 */
} gk_parse_options;

#endif
