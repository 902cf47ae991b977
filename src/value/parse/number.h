/* Parses ints and floats, with their decimal and thousands marks. */
#ifndef GK_VALUE_PARSE_NUMBER_H
#define GK_VALUE_PARSE_NUMBER_H

#include "value/parse/options.h"

/* Accepts any notation of a whole number, such as 1e3 or 12.0. */
gk_parse_result gk_parse_int(gk_bytes text, const gk_parse_options *options, int64_t *integer);

/* Rounds to the nearest double. NaN and infinity are accepted by name. */
gk_parse_result gk_parse_float(gk_bytes text, const gk_parse_options *options, double *real);

/* Returns the decimal mark of a plain float, or 0 if the options leave that open. */
static inline uint8_t gk_plain_decimal_mark(const gk_parse_options *options) {
    if (options->convention == GK_DECIMAL_COMMA) return ',';
    return options->convention || !options->ambiguous_point ? '.' : 0;
}

/* Parses up to 19 digits with at most one decimal mark, perhaps after a minus. Returns false for
 * any other text. */
bool gk_parse_plain_float(gk_bytes text, uint8_t mark, double *real);

#endif
