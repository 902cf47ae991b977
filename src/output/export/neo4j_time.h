/* Which times neo4j-admin reads as the same instant, and how they must be written for it.
 *
 * Neo4j 5 refuses an offset that has seconds. Every version refuses an offset that differs from the
 * one that Java has for the named zone, and Java's history of some zones is not the system's. */
#ifndef GK_OUTPUT_EXPORT_NEO4J_TIME_H
#define GK_OUTPUT_EXPORT_NEO4J_TIME_H

#include "graphkiln/value.h"
#include "value/timezone.h"

/* Why Neo4j cannot take a time or datetime, or NULL if it can. */
const char *gk_neo4j_time_misfit(gk_zone_cache *zones, const gk_datetime *time);

/* Writes a datetime that it can take. */
void gk_neo4j_print_datetime(gk_buf *out, const gk_datetime *time);

#endif
