/* Decides which times neo4j-admin reads as the same instant, and writes them for it.
 *
 * Neo4j 5 refuses an offset that has seconds. Every version refuses an offset that differs from the
 * one that Java has for the named zone, and Java's history of some zones is not the system's. */
#ifndef GK_OUTPUT_EXPORT_NEO4J_TIME_H
#define GK_OUTPUT_EXPORT_NEO4J_TIME_H

#include "graphkiln/value.h"
#include "value/timezone.h"

/* Returns the reason why Neo4j cannot take a time or a datetime, or NULL if it can. */
const char *gk_neo4j_time_unsupported(gk_zone_cache *zones, const gk_datetime *time);

/* Writes a datetime that Neo4j can take. */
void gk_neo4j_print_datetime(gk_buf *out, const gk_datetime *time);

#endif
