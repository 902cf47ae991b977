/* Reads every row of every table, and fills in the profiles of the columns and their slices.
 *
 * A file is read by one task or, if it is large, by one for each thread, which take its chunks in
 * turn. Each task has profiles of its own, and merges them into the table's at its end. A table is
 * read once more if the rows show that its first ones misled: by their encoding, their quotes, a
 * row that looked like a total, or keys of JSON that came late. */
#ifndef GK_SUGGEST_SCAN_H
#define GK_SUGGEST_SCAN_H

#include "suggest/suggestion.h"

/* Also finds the tables' columns, and writes the suggestion's `key_hashes`. */
gk_status gk_scan_tables(gk_suggestion *suggestion, gk_error *error);

#endif
