/* Parses lists. Their items stand between delimiters, or in brackets as programs print them: [1, 2]
 * from JSON, Python, NumPy and DuckDB, ('a', 'b') from Python, and {1,2} from PostgreSQL. */
#ifndef GK_VALUE_PARSE_LIST_H
#define GK_VALUE_PARSE_LIST_H

#include "base/buf.h"
#include "value/parse/options.h"

/* This buffer holds the items of the last list that was parsed. Zero it and set the budgets to
 * start. The caller checks both members for a failed allocation after each call. */
typedef struct {
    gk_buf items; /* gk_value */
    gk_buf text;  /* the bytes of items that had quotes or escapes */
} gk_list_buffer;

/* Parses a list, whose items point into `buffer` and `text`. After a failure `bad_item` is the text
 * of the item at fault. */
gk_parse_result gk_parse_list(gk_type item_type, gk_bytes text, const gk_parse_options *options,
                              gk_list_buffer *buffer, gk_value *value, gk_bytes *bad_item);

/* Splits a list into strings, without parsing them. Returns false for a list in brackets that is
 * malformed, is nested or has a null. */
bool gk_split_list(gk_type item_type, gk_bytes text, const gk_parse_options *options,
                   gk_list_buffer *buffer);

#endif
