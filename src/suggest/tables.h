/* Gathers files, folders and streams into tables, by their names and their columns. */
#ifndef GK_SUGGEST_TABLES_H
#define GK_SUGGEST_TABLES_H

#include "suggest/suggestion.h"

/* Makes the tables, and gives them their columns. Streams are received here, once for all passes.
 */
gk_status gk_suggest_add_inputs(gk_suggestion *suggestion, const gk_suggest_input *inputs,
                                size_t count, gk_error *error);

void gk_suggest_release_tables(gk_suggestion *suggestion);

/* Adds a table without files. Returns NULL when out of memory. */
gk_suggest_table *gk_suggest_add_table(gk_suggestion *suggestion, size_t width);

#endif
