/* Finds which of a file's first lines is its header, and its delimiter if no flag gives that. Where
 * the lines can be read in two ways, the file is refused. */
#ifndef GK_DIALECT_NEO4J_HEADER_SNIFF_H
#define GK_DIALECT_NEO4J_HEADER_SNIFF_H

#include "dialect/neo4j/header.h"
#include "dialect/neo4j/peek.h"

/* A line that may be a header. */
typedef struct {
    size_t index; /* into the lines of the gk_file_head */
    const char *delimiter;
    gk_yaml *cells;
    size_t keywords; /* the number of cells with a keyword such as :ID */
} gk_header_line;

/* Returns the first line with a keyword if only a title stands above it, and otherwise the first
 * line of all. `earlier` is the header that the group has had so far, or NULL. */
gk_header_line gk_neo4j_find_header(gk_neo4j_import *import, const gk_file_head *file,
                                    const gk_neo4j_header *earlier);

/* Refuses a header that was read with the wrong encoding or delimiter. */
void gk_neo4j_check_header_line(gk_neo4j_import *import, const gk_file_head *file,
                                const gk_header_line *line);

/* Refuses a file of rows whose delimiter differs from that of its header. */
void gk_neo4j_check_rows(gk_neo4j_import *import, const gk_file_head *file,
                         const gk_neo4j_header *header);

#endif
