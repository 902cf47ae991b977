/* The entry point for turning text into values. A value is converted exactly or refused; only a
 * float is rounded, to the nearest double. Nothing depends on the locale. docs/values.md lists the
 * accepted forms.
 *
 * gk_parse_scalar chooses the parser by type, and gk_parse_list calls it for each item. */
#ifndef GK_VALUE_PARSE_H
#define GK_VALUE_PARSE_H

#include "value/parse/datetime.h"
#include "value/parse/list.h"
#include "value/parse/number.h"
#include "value/parse/scalar.h"

#endif
