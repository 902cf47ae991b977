/* Parses a value of any type but a list, by choosing that type's parser, and explains failures. */
#ifndef GK_VALUE_PARSE_SCALAR_H
#define GK_VALUE_PARSE_SCALAR_H

#include "base/buf.h"
#include "value/parse/options.h"

/* Parses a value of the type. A string or a JSON value points into `text`. */
gk_parse_result gk_parse_scalar(gk_type type, gk_bytes text, const gk_parse_options *options,
                                gk_value *value);

/* Parses a value that belongs to no column, so that only its own text can imply a convention. Any
 * failure is GK_INVALID. */
gk_status gk_parse_standalone(gk_type type, gk_bytes text, gk_parse_options options,
                              gk_value *value, gk_error *error);

/* Returns the only convention under which `text` is a value of the type, or else
 * GK_CONVENTION_UNKNOWN. */
gk_convention gk_parse_implied_convention(gk_type type, gk_bytes text,
                                          const gk_parse_options *options);

/* Appends the reason for a failure, in words that follow the quoted value: "is not an int". */
void gk_parse_result_explain(gk_buf *out, gk_parse_result result, gk_type type);

#endif
