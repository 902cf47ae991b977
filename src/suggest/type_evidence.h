/* What the spelling of one value says about its column. Stricter than the parsers, which are told
 * the type: a guess must not turn a code into a number or a date. */
#ifndef GK_SUGGEST_TYPE_EVIDENCE_H
#define GK_SUGGEST_TYPE_EVIDENCE_H

#include "base/bytes.h"

/* The ways to read a value. */
enum {
    GK_AS_INT = 1 << 0,
    GK_AS_WHOLE = 1 << 1, /* an int, perhaps with ".0" behind */
    GK_AS_POINT = 1 << 2, /* a float with a decimal point, or with a comma */
    GK_AS_COMMA = 1 << 3,
    GK_AS_DAY_FIRST = 1 << 4, /* a date or a datetime with the day first, or the month */
    GK_AS_MONTH_FIRST = 1 << 5,
    GK_AS_DATE = 1 << 6,
    GK_AS_LOCAL = 1 << 7, /* without an offset */
    GK_AS_BOOL = 1 << 8,
    GK_READINGS = 9,

    GK_AS_NUMBER = GK_AS_INT | GK_AS_WHOLE | GK_AS_POINT | GK_AS_COMMA,
    GK_AS_TIME = GK_AS_DAY_FIRST | GK_AS_MONTH_FIRST | GK_AS_DATE | GK_AS_LOCAL,
    GK_AS_ANYTHING = (1 << GK_READINGS) - 1,
};

/* What settles a reading, or puts it in doubt. */
enum {
    GK_SEEN_TWO_WAY_POINT = 1 << 0, /* 1.250 */
    GK_SEEN_TWO_WAY_COMMA = 1 << 1, /* 1,250 */
    GK_SEEN_EXCESS_DIGITS = 1 << 2,
    GK_SEEN_TWO_WAY_DATE = 1 << 3,
    GK_SEEN_VERSION = 1 << 4, /* such as 2024.1.15 */
    /* These two are each the first of three bits, for fractions of one, two and three digits. */
    GK_SEEN_DECIMALS = 1 << 5,
    GK_SEEN_PADDED = 1 << 8, /* The fraction ends in a zero. */
    /* This is the first of ten bits, for the words of booleans. */
    GK_SEEN_BOOL_WORD = 1 << 11,
};

typedef struct {
    unsigned readings;
    unsigned seen;
} gk_type_evidence;

/* `text` is trimmed, not empty, and has GK_SLACK. Only the `open` readings are sure to be tried. */
gk_type_evidence gk_type_evidence_of(gk_bytes text, unsigned open);

/* Returns whether the words that were seen leave no doubt: true or false, or both words of one
 * other pair. */
bool gk_bool_words_are_clear(unsigned seen);

/* Returns whether zeros end some fractions but do not fill all to one length, as in the codes 250.1
 * and 401.10. */
bool gk_fractions_are_uneven(unsigned seen);

/* Parses an int that is written as it would be printed, perhaps with ".0" behind. Returns a bit for
 * that ending, which is 1 if there is none, or 0 for any other text. */
unsigned gk_parse_whole(gk_bytes text, int64_t *integer);

#endif
