/* Chooses each column's type from its profile and its name, and which markers stand for no value.
 * A column stays text unless the type surely keeps every value as it was meant. */
#ifndef GK_SUGGEST_TYPES_H
#define GK_SUGGEST_TYPES_H

#include "suggest/suggestion.h"

void gk_choose_types(gk_suggest_table *table);

/* Sets the markers that the source lists: those that stand for no value in all its columns. */
void gk_choose_source_nulls(gk_suggest_table *table);

/* Makes a column text after all, since a trial could not convert some of its values. */
void gk_refute_type(gk_suggest_column *column, const char *problem);

#endif
