/* Parses durations, in ISO 8601 (P1Y2M3DT4H5M6.5S) or as PostgreSQL writes them (3 days
 * 04:05:06). */
#ifndef GK_VALUE_PARSE_DURATION_H
#define GK_VALUE_PARSE_DURATION_H

#include "value/parse/options.h"

gk_parse_result gk_parse_duration(gk_bytes text, const gk_parse_options *options,
                                  gk_duration *duration);

#endif
