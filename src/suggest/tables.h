/* Gathers files into tables, by their names and their first rows. */
#ifndef GK_SUGGEST_TABLES_H
#define GK_SUGGEST_TABLES_H

#include "suggest/suggestion.h"

/* Adds a file to the table that it belongs to, or to a new one. */
gk_status gk_suggest_add_file(gk_suggestion *suggestion, const char *path, gk_error *error);

/* Adds a table without files. Returns NULL when out of memory. */
gk_suggest_table *gk_suggest_add_table(gk_suggestion *suggestion, size_t width);

#endif
