/* Reads a range of vertices or edges in batches, held by column. Ranges are of ids, so several
 * threads can share a table, each with a scan of its own.
 *
 * A batch has at most GK_CHUNK_ROWS rows, and ends where a chunk of columns does. So a scan holds
 * about as much as one group took when the store was built: a quarter of a mebibyte of values, or
 * one long row. A batch of edges without their columns has at least GK_BATCH_ROWS, or the
 * whole range. */
#ifndef GK_STORE_SCAN_SCAN_H
#define GK_STORE_SCAN_SCAN_H

#include "store/catalog/statistics.h"
#include "store/encoding/adjacency.h"
#include "store/encoding/column_reader.h"
#include "store/encoding/keys.h"
#include "store/store.h"

/* These say what a batch is to have. Edges count their ends and types as their keys. */
enum { GK_SCAN_KEYS = 1, GK_SCAN_COLUMNS = 2, GK_SCAN_ALL = 3 };

typedef struct {
    const gk_store *store;
    gk_arena arena; /* holds the last batch, and whatever the caller adds for it */
    gk_key_cursor keys;
    gk_column_reader vertex_columns;
    gk_column_reader edge_columns;
    gk_chunk chunk;     /* of outgoing edges */
    gk_edge_list edges; /* that chunk, decoded; empty if there is none */
} gk_scan;

/* The budget may be NULL. */
void gk_scan_init(gk_scan *scan, const gk_store *store, gk_budget *budget);
void gk_scan_release(gk_scan *scan);

/* Consecutive vertices of one key space. The columns have neither the parts of the key nor the
 * labels that the whole space has. Their names are numbers in the store's catalog. */
typedef struct {
    gk_id first;
    size_t count;
    const gk_key_space *space;
    const gk_bytes *keys; /* as in value/key.h, with GK_SLACK; empty if the space has none */
    gk_column_group columns;
} gk_vertex_batch;

/* Consecutive edges, which are in order of start, type and end. */
typedef struct {
    gk_id first;
    size_t count;
    const gk_edge_triple *edges;
    gk_column_group columns;
} gk_edge_batch;

/* These two give the batch that starts at the id `first` and ends by `end`, or GK_DONE if that
 * range is empty. The range must lie within the store. A batch lasts until the next call. Keys and
 * payloads are not checked until gk_key_read and gk_payload_read decode them. */
gk_status gk_scan_vertices(gk_scan *scan, gk_id first, gk_id end, unsigned parts,
                           gk_vertex_batch *batch, gk_error *error);
gk_status gk_scan_edges(gk_scan *scan, gk_id first, gk_id end, unsigned parts, gk_edge_batch *batch,
                        gk_error *error);

/* Decodes the keys of the scan's last batch into a vector for each of their parts. The vectors lie
 * in the scan's arena. */
gk_status gk_scan_split_keys(gk_scan *scan, const gk_vertex_batch *batch, gk_buf *scratch,
                             gk_vector *vectors, gk_error *error);

/* Gives `count` edges of a decoded chunk, from `first` on, in a store with so many edge types. */
void gk_edge_list_triples(const gk_edge_list *list, size_t first, size_t count, size_t types,
                          gk_edge_triple *edges);

/* Gives the id of the first edge that starts at a vertex or a later one, or else the number of
 * edges. */
gk_status gk_scan_first_edge(const gk_store *store, gk_id vertex, gk_id *edge, gk_error *error);

/* Gives the end of a range that starts at `first` and suits one thread: the rest of a chunk of
 * columns, or GK_CHUNK_ROWS rows that have none. `table` is one of the two tables of columns. The
 * result may lie beyond the last row. */
gk_status gk_scan_range_end(gk_scan *scan, gk_table_id table, gk_id first, gk_id *end,
                            gk_error *error);

/* Some edges of a decoded chunk, in a store with so many edge types. */
typedef struct {
    const gk_edge_list *list;
    size_t first;
    size_t count;
    size_t types;
} gk_edge_span;

/* Gives the outgoing edges from `first` on as they are stored: up to `end`, or to the end of their
 * chunk. They last until the scan's next call. */
gk_status gk_scan_edge_span(gk_scan *scan, gk_id first, gk_id end, gk_edge_span *span,
                            gk_error *error);

#endif
