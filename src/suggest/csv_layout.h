/* Finds how a text file is written, without the mapping's columns that a build has to go by. It
 * reads the first rows in each plausible way, and keeps the reading in which they make the best
 * table. */
#ifndef GK_SUGGEST_CSV_LAYOUT_H
#define GK_SUGGEST_CSV_LAYOUT_H

#include "suggest/suggestion.h"

/* Sets the options, the signature and the notes of a table of one input. */
gk_status gk_find_csv_layout(gk_suggest_table *table, gk_error *error);

/* Has a table read as Windows-1252, with a note, or as Latin-1 if the sample has a byte that the
 * former lacks. */
void gk_assume_legacy_encoding(gk_suggest_table *table, gk_bytes sample);

/* Returns whether a text has characters beyond ASCII, of which half or more are valid UTF-8. */
bool gk_is_mostly_utf8(gk_bytes text);

#endif
