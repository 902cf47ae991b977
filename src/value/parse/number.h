/* Parses ints and floats, with their decimal and thousands marks. */
#ifndef GK_VALUE_PARSE_NUMBER_H
#define GK_VALUE_PARSE_NUMBER_H

#include "value/parse/options.h"

/* Accepts any notation of a whole number, such as 1e3 or 12.0. */
gk_parse_result gk_parse_int(gk_bytes text, const gk_parse_options *options, int64_t *integer);

/* Rounds to the nearest double. NaN and infinity are accepted by name. */
gk_parse_result gk_parse_float(gk_bytes text, const gk_parse_options *options, double *real);

#endif
