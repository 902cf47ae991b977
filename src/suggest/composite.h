/* Finds keys of several columns, and the references to them. A table's first rows propose a key and
 * names propose a reference, and a trial then confirms or refutes each. */
#ifndef GK_SUGGEST_COMPOSITE_H
#define GK_SUGGEST_COMPOSITE_H

#include "suggest/suggestion.h"

/* Follows gk_choose_links. */
void gk_choose_composites(gk_suggestion *suggestion);

/* Returns whether no two of a table's rows are known to agree in all these columns: from its first
 * rows, and for its first two columns from a sample of all. */
bool gk_rows_may_differ(gk_suggest_column *const *columns, size_t count);

/* Returns whether a column counts the rows of a parent, as line_no does. */
bool gk_column_is_ordinal(const gk_suggest_column *column);

#endif
