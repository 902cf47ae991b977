/* Reads a group, which is the value of one --nodes or --relationships: finds its files, their
 * header, and the line at which the rows of each file start. */
#ifndef GK_DIALECT_NEO4J_FILE_GROUPS_H
#define GK_DIALECT_NEO4J_FILE_GROUPS_H

#include "dialect/neo4j/header.h"

/* Consecutive files of one group that are read alike. Each run becomes a source. */
typedef struct {
    const gk_neo4j_header *header;
    const gk_yaml *names; /* the labels or the type that the flag gives */
    gk_yaml *files;       /* empty if the header has no rows */
    size_t skip;          /* the lines before the header, or without one, before the rows */
    bool has_header;      /* Each of the files has the header. */
    struct gk_id_space *spaces[2]; /* that of its nodes, or those of its edges' two ends */
    const char *base_space; /* the key space in which an incremental import finds its nodes */
    gk_yaml *source;        /* its entry in the mapping */
} gk_file_run;

/* Adds the group's runs to the import. Their id spaces are filled in later. */
void gk_neo4j_read_group(gk_neo4j_import *import, const gk_setting *given);

#endif
