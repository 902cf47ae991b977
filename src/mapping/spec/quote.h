/* Quotes names and strings for the expressions that a generated mapping has. */
#ifndef GK_MAPPING_SPEC_QUOTE_H
#define GK_MAPPING_SPEC_QUOTE_H

#include "base/buf.h"

/* Adds a column's name, in backticks unless it is a simple word that is no keyword. */
void gk_add_identifier(gk_buf *out, const char *name);

/* Adds a string in single quotes. The result has no control character below a space. */
void gk_add_string_literal(gk_buf *out, const char *text);

#endif
