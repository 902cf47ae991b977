/* The spellings that Neo4j's importer reads beyond the ordinary ones. */
#ifndef GK_VALUE_PARSE_NEO4J_FORMS_H
#define GK_VALUE_PARSE_NEO4J_FORMS_H

#include "value/type.h"

enum { GK_NORMALIZED_SIZE = 256 };

/* Writes a float, date, time or duration in an ordinary spelling, which the usual parser then
 * checks. The result is in `text` or in `room`, and is empty if the text has no such spelling. */
gk_bytes gk_normalize_neo4j(gk_type type, gk_bytes text, char buffer[static GK_NORMALIZED_SIZE]);

#endif
