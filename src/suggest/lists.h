/* Finds the columns of text that hold lists or JSON. */
#ifndef GK_SUGGEST_LISTS_H
#define GK_SUGGEST_LISTS_H

#include "suggest/suggestion.h"
#include "value/parse/list.h"

/* Sets a column's `is_list`, `list` and `json_text`, from its first fields and their profile. */
void gk_find_list_style(gk_suggest_column *column, const gk_field *fields, size_t count);

/* Splits a field's text into items. Returns false if it is malformed. */
bool gk_split_items(gk_list_style style, gk_bytes text, gk_list_buffer *items);

#endif
