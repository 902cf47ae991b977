/* Writes the Cypher expressions of a suggested source: its `each`, its `let` and its `where`. */
#ifndef GK_SUGGEST_STEPS_H
#define GK_SUGGEST_STEPS_H

#include "suggest/suggestion.h"

/* Each of these appends an expression and returns true, or returns false if none is needed. */

/* The list of objects in which a linked member lies. */
bool gk_write_each(gk_buf *out, const gk_suggest_column *column);

/* The column's values as the rules need them. */
bool gk_write_let(gk_buf *out, const gk_suggest_column *column);

/* The label that each row of a sliced column has. */
bool gk_write_label(gk_buf *out, const gk_suggest_column *column);

/* The test that a row has the whole of a reference. */
bool gk_write_presence(gk_buf *out, const gk_suggest_column *column);

/* The test that a row is not the one of totals. */
bool gk_write_no_total(gk_buf *out, const gk_suggest_table *table);

/* Returns whether a reference uses the column, alone or as a part. */
bool gk_column_is_used(const gk_suggest_column *column);

/* A column's `each` and its label are named by these, behind the column's own name. */
#define GK_ITEM_SUFFIX " item"
#define GK_LABEL_SUFFIX " label"

#endif
