/* Parses a header, and checks that its columns make sense together. A cell is written as
 * name:type(id space){options} for Neo4j, and as name:Type(cardinality)[] or ~keyword for Neptune's
 * Gremlin format. */
#ifndef GK_DIALECT_NEO4J_HEADER_H
#define GK_DIALECT_NEO4J_HEADER_H

#include "dialect/neo4j/import.h"
#include "dialect/neo4j/peek.h"

typedef enum {
    GK_CELL_PROPERTY,
    GK_CELL_IGNORE,
    GK_CELL_ACTION,
    GK_CELL_REMOVE_PROPERTY,
    GK_CELL_REMOVE_LABEL,
    GK_CELL_ID,
    GK_CELL_LABEL,
    GK_CELL_START,
    GK_CELL_END,
    GK_CELL_TYPE,
    GK_CELL_KINDS,
} gk_cell_kind;

typedef struct {
    gk_cell_kind kind;
    const char *column;  /* the cell as it is written, made unique if it is empty or repeated */
    const char *name;    /* the property that it gives, or NULL */
    const char *space;   /* its id space; NULL for the global one */
    const char *label;   /* for an id or an end, the label by which a base has its nodes, or NULL */
    const char *removes; /* the property of name:-PROPERTY, or NULL */
    const char *identifier; /* the value of that option, or NULL */
    const gk_yaml *type;    /* its type as a mapping writes it; NULL for a string */
    bool single;            /* It has Neptune's cardinality (single), and so is not a set. */
    bool typed;             /* It names a type or an id-type, if only `string`. */
    gk_type_code given;     /* the type of its column in a table; GK_NULL in CSV */
} gk_header_cell;

typedef struct {
    const char *path;
    size_t line;
    const char *delimiter;
    bool spaced;            /* A space follows the delimiter. */
    const gk_yaml *written; /* the cells as a list of texts */
    bool neptune;           /* It is in Neptune's Gremlin format. */
    bool edges;
    bool renamed;                 /* Some column's name differs from its cell. */
    gk_ptrs all;                  /* gk_header_cell, in order */
    gk_ptrs cells[GK_CELL_KINDS]; /* the same cells by their kind */

    /* The rest is for Parquet, where the header is that of files with equal columns. */
    const gk_table_head *table; /* the first of them */
    const gk_yaml *lets;        /* the columns that the source derives */
    const char *members;        /* the one that has the members of structs and maps, or NULL */
} gk_neo4j_header;

/* Parses `written` into the cells. The caller sets the members up to `written`, and `edges`. */
void gk_neo4j_read_header(gk_neo4j_import *import, gk_neo4j_header *header);

/* Returns the kind that a cell's keyword, such as :ID or ~id, stands for, or GK_CELL_PROPERTY if it
 * has none. With `exactly`, Neo4j's keywords count only in capitals. */
gk_cell_kind gk_neo4j_keyword(gk_translator *tr, const char *cell, bool exactly);

/* Returns a mapping's type for an id type such as "long", or NULL for a string. */
const gk_yaml *gk_neo4j_id_type(gk_neo4j_import *import, const char *name);

/* Returns whether the header is for edges with ids, which only Neptune's two formats have. */
static inline bool gk_header_has_edge_ids(const gk_neo4j_header *header) {
    return header->edges && header->cells[GK_CELL_ID].count;
}

/* Returns whether the header has a column that only an incremental import has a use for. */
static inline bool gk_header_has_changes(const gk_neo4j_header *header) {
    return header->cells[GK_CELL_ACTION].count || header->cells[GK_CELL_REMOVE_PROPERTY].count ||
           header->cells[GK_CELL_REMOVE_LABEL].count;
}

/* Returns the name that a mapping has for a cell's type. */
const char *gk_header_cell_type(const gk_header_cell *cell);

/* Returns the cell that gives a property, or NULL. */
const gk_header_cell *gk_header_find(const gk_neo4j_header *header, const char *property);

static inline const gk_header_cell *gk_header_at(const gk_neo4j_header *header, gk_cell_kind kind,
                                                 size_t index) {
    return header->cells[kind].items[index];
}

#endif
