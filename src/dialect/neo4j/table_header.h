/* Makes the header of a Parquet file. Its cells are the names of the file's columns, unless a CSV
 * file in the group gives others: with one line by position, and with two by the names in the
 * second. */
#ifndef GK_DIALECT_NEO4J_TABLE_HEADER_H
#define GK_DIALECT_NEO4J_TABLE_HEADER_H

#include "dialect/neo4j/header.h"

/* Reads such a CSV file. The result has a list of cells for each of its lines. */
const gk_yaml *gk_neo4j_read_header_file(gk_neo4j_import *import, const char *path);

/* Returns whether two files have the same columns, and so can share a header. */
bool gk_table_heads_equal(const gk_table_head *a, const gk_table_head *b);

/* Fills in a header that has its `path`, `edges` and `table`. `lines` is a header file, or NULL. */
void gk_neo4j_read_table_header(gk_neo4j_import *import, const gk_yaml *lines,
                                gk_neo4j_header *header);

#endif
