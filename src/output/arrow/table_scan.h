/* Reads the rows of one key space or edge type as vectors, one column at a time.
 *
 * A type's edges are not consecutive: they lie among those of other types that start in the same
 * key spaces. So a table is some ranges of ids, of which a scan selects the rows that belong to it.
 * A scan holds one step of rows, which ends where a chunk of columns does. */
#ifndef GK_OUTPUT_ARROW_TABLE_SCAN_H
#define GK_OUTPUT_ARROW_TABLE_SCAN_H

#include "store/scan/scan.h"

typedef enum {
    GK_ROLE_PROPERTY,
    GK_ROLE_KEY,
    GK_ROLE_ID,
    GK_ROLE_LABELS,
    GK_ROLE_FROM,
    GK_ROLE_TO,
} gk_column_role;

typedef struct {
    gk_column_role role;
    uint32_t number; /* of the property in the catalog, or of the key's part */
    /* For an edge's end, this makes it that part of the key of an end that lies in this key space,
     * or the id if the space has no key. It is null for an end in any other. */
    const gk_key_space *space;
} gk_table_column;

typedef struct {
    gk_id first;
    gk_id end;
} gk_id_range;

/* The keys of all vertices, by id. A key that is one word is that value's bits. For any other, the
 * word is the offset in `bytes` of its size, as a varint, and its bytes. */
typedef struct {
    const uint64_t *words;
    const uint8_t *bytes;
} gk_vertex_keys;

typedef struct {
    gk_store *store;
    const gk_key_space *space;  /* NULL for edges */
    const gk_edge_type *type;   /* NULL for vertices */
    const gk_vertex_keys *keys; /* for the ends of edges, if a column has their keys */
    const gk_id_range *ranges;
    uint64_t span; /* the ids in all the ranges */
} gk_table_rows;

/* Sets the ranges and the span, from the first three members. */
gk_status gk_table_rows_find(gk_table_rows *rows, gk_arena *arena, gk_error *error);

typedef struct {
    const gk_table_rows *rows;
    bool needs_keys;
    bool needs_columns;
    const gk_id_range *range;
    gk_id next;
    uint64_t left; /* the ids that the part still has */
    gk_scan scan;
    /* The rest is about the current step. */
    gk_id first;
    size_t count;
    gk_selection selection;
    uint16_t selected[GK_BATCH_ROWS];
    const gk_edge_triple *edges;
    gk_vector keys[GK_MAX_KEY_PARTS];
    gk_table_column keyed; /* the end of the edges whose keys those are */
    gk_vector vector;      /* the column that was read last */
    gk_buf scratch;
} gk_table_scan;

/* Starts a scan of one part of the rows, for reading these columns. It must not move afterwards. */
void gk_table_scan_init(gk_table_scan *scan, const gk_table_rows *rows,
                        const gk_table_column *columns, size_t column_count, uint32_t part,
                        uint32_t parts);
void gk_table_scan_release(gk_table_scan *scan);

/* Moves to the next step, whose `selection` has from 1 to `most` rows, or gives GK_DONE. */
gk_status gk_table_scan_next(gk_table_scan *scan, size_t most, gk_error *error);

/* Gives a column of the step other than its labels, which lasts until the next call. */
gk_status gk_table_scan_read(gk_table_scan *scan, gk_table_column column, gk_vector *vector,
                             gk_error *error);

/* Gives each vertex's list of further labels. They last until the next step. */
gk_status gk_table_scan_read_labels(gk_table_scan *scan, gk_value **lists, gk_error *error);

/* Reports a vector of the column whose values cannot be decoded, or contradict the schema. */
gk_status gk_table_scan_fail(const gk_table_scan *scan, gk_table_column column, gk_error *error);

#endif
