/* A schema, for people to read. */
#ifndef SHOW_SCHEMA_H
#define SHOW_SCHEMA_H

#include "graphkiln/schema.h"

/* The key spaces, labels, edge types and indexes, with their counts and properties, on stdout. */
void show_schema(const gk_schema *schema);

#endif
