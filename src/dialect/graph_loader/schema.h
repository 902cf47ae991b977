/* Reads a schema.groovy, which gives the types of properties, the edges that are single, and
 * indexes. The script's key spaces and sources must be in the mapping already. */
#ifndef GK_DIALECT_GRAPH_LOADER_SCHEMA_H
#define GK_DIALECT_GRAPH_LOADER_SCHEMA_H

#include "dialect/graph_loader/interpreter.h"

void gk_graph_loader_read_schema(gk_script *script, const char *path);

#endif
