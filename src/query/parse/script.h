/* The entry to the parser. It finds the statement to run in a text that may hold several, with
 * semicolons between them. */
#ifndef GK_QUERY_PARSE_SCRIPT_H
#define GK_QUERY_PARSE_SCRIPT_H

#include "query/prepared.h"

/* Parses the query's only statement or, with options.script_offset, the next one of its script.
 * Returns NULL if the script has no more. The caller checks `query->failure`. */
gk_statement *gk_parse_query(gk_prepared *query);

#endif
