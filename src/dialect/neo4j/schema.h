/* Parses the CREATE INDEX and CREATE CONSTRAINT statements of a schema file, and applies them. The
 * sources must have been added. */
#ifndef GK_DIALECT_NEO4J_SCHEMA_H
#define GK_DIALECT_NEO4J_SCHEMA_H

#include "dialect/neo4j/import.h"

void gk_neo4j_read_schema(gk_neo4j_import *import, const char *path);

#endif
