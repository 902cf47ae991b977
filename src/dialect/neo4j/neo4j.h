/* Translates neo4j-admin's import, and Amazon Neptune's CSV through the same flags: docs/neo4j.md.
 *
 *   1. flags.h        parses the flags. Each --nodes or --relationships names a group of files.
 *   2. file_groups.h  finds a group's files, and cuts them into runs that are read alike. It looks
 *                     at each file's first lines (peek.h), finds the header among them
 *                     (header_sniff.h) and parses that (header.h). A Parquet file has its header
 *                     from table_header.h.
 *   3. id_spaces.h    turns the id spaces of those headers into key spaces, which may be those of a
 *                     base (base_spaces.h).
 *   4. neo4j.c        turns each run into a source, and changes.h adds what an incremental import
 *                     updates and deletes.
 *   5. schema.h       parses a schema file, whose indexes and constraints constraints.h adds.
 *
 * Only the first lines or the schemas of the data files are read here. */
#ifndef GK_DIALECT_NEO4J_NEO4J_H
#define GK_DIALECT_NEO4J_NEO4J_H

#include "dialect/neo4j/flags.h"

/* `input` is a gk_flag_list. */
void gk_neo4j_translate(gk_translator *tr, const void *input);

#endif
