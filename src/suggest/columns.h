/* Lists a table's columns, and settles from its first rows what the scan is to look for in each:
 * types, lists, nested members, prefixes and keys. */
#ifndef GK_SUGGEST_COLUMNS_H
#define GK_SUGGEST_COLUMNS_H

#include "suggest/suggestion.h"

/* Replaces any columns that the table has. */
gk_status gk_find_columns(gk_suggest_table *table, gk_error *error);

/* Adds the keys of JSON that only later rows have, if one of them may be a reference. Returns
 * whether it has. */
bool gk_add_late_columns(gk_suggest_table *table);

/* Returns where a file has the column. That may be beyond its last. */
size_t gk_column_place(const gk_suggest_column *column, const gk_source_reader *reader);

/* Has a reader leave out the columns in which there is nothing to find. The caller frees the
 * result, which is NULL when out of memory. */
bool *gk_want_columns(const gk_suggest_table *table, gk_source_reader *reader);

/* Takes the prefix off a value such as user:12 or M7, and returns it, or nothing if there is none.
 */
gk_bytes gk_take_prefix(gk_bytes *text);

/* These match such a prefix, and the marks behind it too. */
#define GK_PREFIX_PATTERN "^[A-Za-z]+"
#define GK_PREFIX_MARKS ":/#_|-"

#endif
