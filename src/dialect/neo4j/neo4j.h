/* neo4j-admin's import, and Amazon Neptune's CSV through the same flags: docs/neo4j.md.
 *
 * The flags name groups of files. Each group is cut into parts that are read alike, the parts' id
 * spaces become key spaces, and then each part becomes a source. Only the first lines of the files
 * are read here.
 *
 *   neo4j_flags.c   the flags                   neo4j_cell.c    one cell of a header
 *   neo4j_groups.c  their files, into parts     neo4j_spaces.c  id spaces to key spaces
 *   neo4j_sniff.c   which line is the header    neo4j.c         parts to sources
 *   neo4j_header.c  a header's columns          neo4j_schema.c  the indexes of --schema
 *   java_charset.c  the names of encodings */
#ifndef GK_DIALECT_NEO4J_NEO4J_H
#define GK_DIALECT_NEO4J_NEO4J_H

#include "dialect/neo4j/peek.h"

typedef struct {
    const gk_setting *items;
    size_t count;
} gk_flag_list;

/* `input` is a gk_flag_list. */
void gk_neo4j_translate(gk_translator *tr, const void *input);

/* The rest is for the dialect's own files. */

/* Texts are NULL unless they were given. */
typedef struct {
    const char *delimiter;
    const char *array_delimiter;
    const char *vector_delimiter;
    const char *quote; /* empty for none */
    const char *encoding;
    const char *id_type;
    const char *pattern_style;
    const char *input_type;
    const char *bad_tolerance;
    const char *config;
    const char *multiline;
    const char *skip_lines;
    const char *timezone; /* from the config */
    bool legacy_quoting;
    bool trim;
    bool never_trim; /* `trim` was set to false outright */
    bool never_skip; /* and so was `skip_headers` */
    bool ignore_empty;
    bool ignore_extra;
    bool skip_headers;
    bool normalize_types;
    bool skip_duplicates;
    bool skip_bad_edges;
    bool create_missing;
    bool empty_arrays;
    bool keep_edge_ids;
    bool update_single;
    gk_yaml *nulls;
    gk_ptrs groups; /* gk_setting */
} gk_neo4j_flags;

typedef enum {
    GK_CELL_PROPERTY,
    GK_CELL_IGNORE,
    GK_CELL_ID,
    GK_CELL_LABEL,
    GK_CELL_START,
    GK_CELL_END,
    GK_CELL_TYPE,
    GK_CELL_KINDS,
} gk_cell_kind;

typedef struct {
    gk_cell_kind kind;
    const char *column;  /* as written, but unlike any other */
    const char *name;    /* of the property, or NULL */
    const char *space;   /* NULL for the global one */
    const gk_yaml *type; /* as in a mapping; NULL for a string */
    bool single;         /* Neptune: it is no set */
} gk_header_cell;

typedef struct {
    const char *path;
    size_t line;
    const char *delimiter;
    bool spaced;            /* a space follows the delimiter */
    const gk_yaml *written; /* its cells, as texts */
    bool neptune;           /* it is in Neptune's Gremlin format */
    bool edges;
    bool renamed;                 /* some column is not named as it is written */
    gk_ptrs all;                  /* gk_header_cell */
    gk_ptrs cells[GK_CELL_KINDS]; /* the same by kind */
} gk_neo4j_header;

typedef struct gk_id_space gk_id_space;

/* Files of one group that follow each other and are read alike. */
typedef struct {
    const gk_neo4j_header *header;
    const gk_yaml *names; /* the labels or the type, from the flag */
    gk_yaml *files;
    size_t skip;            /* lines before the header, or else before the rows */
    bool headed;            /* each has the header */
    gk_id_space *spaces[2]; /* of its vertices, or of its edges' ends */
} gk_file_run;

struct gk_id_space {
    const char *written;          /* NULL for the global one */
    const char *name;             /* of the key space */
    const gk_neo4j_header *first; /* that has it */
    gk_ptrs parts;                /* of vertices */
    bool keyless;                 /* it stands for nodes without ids */
    bool inherited;               /* from a base */
    bool hidden;                  /* its ids are no properties, or not the same ones everywhere */
    bool joined;                  /* edges give all parts of an id in one column, */
    bool parted;                  /* or each in its own */
    gk_yaml *labels;              /* that all its vertices have */
};

typedef struct {
    gk_translator *tr;
    gk_neo4j_flags flags;
    gk_ptrs parts;
    gk_ptrs spaces;
    bool neptune;  /* the files are in Neptune's Gremlin format */
    bool edge_ids; /* they are in that or in its openCypher format, and rows with one id merge */
} gk_neo4j_import;

void gk_neo4j_read_flags(gk_neo4j_import *import, const gk_flag_list *list);
void gk_neo4j_read_group(gk_neo4j_import *import, const gk_setting *group);
void gk_neo4j_declare_spaces(gk_neo4j_import *import);
void gk_neo4j_read_schema(gk_neo4j_import *import, const char *path);

/* A line that may be a header. */
typedef struct {
    size_t index; /* among the peeked lines */
    const char *delimiter;
    gk_yaml *cells;
    size_t keywords;
} gk_header_line;

/* The first line with a keyword, if only titles stand above it, and otherwise the first of all.
 * `earlier` is the group's header so far, or NULL. */
gk_header_line gk_neo4j_find_header(gk_neo4j_import *import, const gk_file_head *file,
                                    const gk_neo4j_header *earlier);

/* Refuses a header that was read with the wrong encoding or delimiter. */
void gk_neo4j_check_header_line(gk_neo4j_import *import, const gk_file_head *file,
                                const gk_header_line *line);

/* Refuses a file of rows that has another delimiter than its header. */
void gk_neo4j_check_rows(gk_neo4j_import *import, const gk_file_head *file,
                         const gk_neo4j_header *header);

/* What a cell's keyword, such as :ID or ~id, stands for; GK_CELL_PROPERTY if it has none.
 * `exactly`: only in the usual letter case. */
gk_cell_kind gk_neo4j_keyword(gk_translator *tr, const char *cell, bool exactly);

/* What ~id, ~label, ~from or ~to stands for; GK_CELL_PROPERTY for any other cell. */
gk_cell_kind gk_neptune_kind(const char *cell);

/* Fills in all of a cell but its column. */
void gk_neo4j_read_cell(gk_neo4j_import *import, const char *text, const gk_neo4j_header *header,
                        gk_header_cell *cell);

/* Fills in the rest of a header from what is written. */
void gk_neo4j_read_header(gk_neo4j_import *import, gk_neo4j_header *header);

/* The type of ids, as in a mapping, for a name such as long; NULL for a string. */
const gk_yaml *gk_neo4j_id_type(gk_neo4j_import *import, const char *name);

/* Whether it is for edges with ids, which only Neptune's two formats have. */
static inline bool gk_header_has_edge_ids(const gk_neo4j_header *header) {
    return header->edges && header->cells[GK_CELL_ID].count;
}

static inline const gk_header_cell *gk_header_at(const gk_neo4j_header *header, gk_cell_kind kind,
                                                 size_t index) {
    return header->cells[kind].items[index];
}

#endif
