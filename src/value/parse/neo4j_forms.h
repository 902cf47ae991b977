/* Handles the forms of values that Neo4j's importer accepts beyond the ordinary ones. */
#ifndef GK_VALUE_PARSE_NEO4J_FORMS_H
#define GK_VALUE_PARSE_NEO4J_FORMS_H

#include "value/type.h"

enum { GK_NORMALIZED_SIZE = 256 };

/* Rewrites a float, date, time or duration in an ordinary form, which the usual parser then checks.
 * The result points into `text` or `buffer`, and is empty if the text is in none of Neo4j's
 * forms. */
gk_bytes gk_normalize_neo4j(gk_type type, gk_bytes text, char buffer[static GK_NORMALIZED_SIZE]);

#endif
