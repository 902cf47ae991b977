/* Makes a query's result an input, by writing its rows to a temporary file as a pipe's bytes are.
 *
 * A row is a line with a JSON object. If JSON does not show all its types, a tab follows, and then
 * for each column the name of its type or a dash, with spaces between. */
#ifndef GK_SOURCE_QUERY_RESULT_FILE_H
#define GK_SOURCE_QUERY_RESULT_FILE_H

#include "expr/eval/eval.h"
#include "graphkiln/query.h"
#include "source/stream/input.h"

gk_status gk_input_spool_query(gk_input *input, gk_query *query, const char *folder,
                               gk_error *error);

/* Cuts the types off a line, and returns them. */
gk_bytes gk_row_cut_types(gk_bytes *line);

/* Takes the next type off `types`, and converts a value that was parsed from `json` back to it. */
bool gk_row_restore_type(gk_eval *eval, gk_bytes *types, gk_bytes json, gk_value *value);

#endif
