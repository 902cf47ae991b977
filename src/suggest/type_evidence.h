/* What the spelling of one value says about its column. Stricter than the parsers, which are told
 * the type: a guess must not turn a code into a number or a date. */
#ifndef GK_SUGGEST_TYPE_EVIDENCE_H
#define GK_SUGGEST_TYPE_EVIDENCE_H

#include "base/buf.h"

/* The ways to read a value. */
enum {
    GK_AS_INT = 1 << 0,
    GK_AS_WHOLE = 1 << 1, /* an int, perhaps with ".0" behind */
    GK_AS_POINT = 1 << 2, /* a float, with either mark */
    GK_AS_COMMA = 1 << 3,
    GK_AS_DAY_FIRST = 1 << 4, /* a date or a datetime, in either order */
    GK_AS_MONTH_FIRST = 1 << 5,
    GK_AS_DATE = 1 << 6,
    GK_AS_LOCAL = 1 << 7, /* without an offset */
    GK_AS_ANYTHING = (1 << 8) - 1,
};

/* What settles a reading, or puts it in doubt. */
enum {
    GK_SEEN_DECIMAL_MARK = 1 << 0,
    GK_SEEN_EXCESS_DIGITS = 1 << 1,
    GK_SEEN_TWO_WAY_DATE = 1 << 2,
    GK_SEEN_VERSION = 1 << 3, /* such as 2024.1.15 */
};

typedef struct {
    unsigned readings;
    unsigned seen;
    int64_t integer; /* if it is whole */
} gk_type_evidence;

/* `text` is trimmed, not empty, and has GK_SLACK. Only the `open` readings are sure to be tried. */
gk_type_evidence gk_type_evidence_of(gk_bytes text, unsigned open);

/* Returns a different bit for each word that may be a boolean, and 0 for any other text. */
unsigned gk_bool_word_bit(gk_bytes text);

/* Returns whether these bits leave no doubt: true or false, or both words of one other pair. */
bool gk_bool_words_are_clear(unsigned words);

/* If `text` is a whole number, takes any ".0" off it and returns a bit for that ending. Else 0. */
unsigned gk_strip_zero_fraction(gk_bytes *text);

#endif
