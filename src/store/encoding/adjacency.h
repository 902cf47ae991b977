/* Encodes and reads chunks of edges, as seen from one end.
 *
 * A slot is a vertex id times the number of edge types, plus an edge type. Edges lie in order of
 * slot and then of neighbour, and the edges of one slot in one chunk are a run. Outgoing edges are
 * numbered by that order; incoming ones carry their ids. */
#ifndef GK_STORE_ENCODING_ADJACENCY_H
#define GK_STORE_ENCODING_ADJACENCY_H

#include "graphkiln/schema.h"
#include "store/container/table.h"
#include "store/encoding/packed.h"

static inline uint64_t gk_adjacency_slot_count(const gk_schema *schema) {
    return schema->vertices * schema->edge_type_count;
}

/* This holds the edges of one chunk, decoded. */
typedef struct {
    size_t count;
    uint64_t slots[GK_CHUNK_EDGES];
    uint64_t neighbours[GK_CHUNK_EDGES];
    uint64_t ids[GK_CHUNK_EDGES]; /* GK_TABLE_OUT needs only the first. */
} gk_edge_list;

/* Appends a chunk of at least one edge to a chunk buffer. */
void gk_adjacency_encode(gk_buf *chunks, gk_table_id table, const gk_edge_list *edges);

/* Decodes a chunk of GK_TABLE_OUT. It fills in every id, and checks ids and ends against the
 * schema's counts. */
gk_status gk_adjacency_decode(const gk_chunk *chunk, const gk_schema *schema, gk_edge_list *edges,
                              gk_error *error);

/* Fills in an edge from its id, which must exist. The table is GK_TABLE_OUT. */
gk_status gk_adjacency_find(const gk_table *table, const gk_schema *schema, gk_edge *edge,
                            gk_error *error);

/* This cursor yields the runs of a range of slots. */
typedef struct {
    gk_chunk chunk;
    uint64_t end_slot;
    bool ended;
    size_t edge_count;
    size_t run_count;
    size_t next_run;
    uint64_t first_id;
    gk_packed slots, ends, neighbours, ids;
    uint64_t slot; /* the slot of the current run */
    size_t at;     /* the index in the chunk of the run's next edge */
    size_t end;    /* the index after its last edge */
} gk_run_cursor;

/* Places the cursor before the first run of the slots in [first, end). */
gk_status gk_runs_seek(gk_run_cursor *runs, const gk_table *table, uint64_t first, uint64_t end,
                       gk_error *error);

/* Does the same for a cursor that is zeroed or has been used, more quickly if it is in the right
 * chunk already. */
gk_status gk_runs_reseek(gk_run_cursor *runs, const gk_table *table, uint64_t first, uint64_t end,
                         gk_error *error);

/* Moves to the next run, or gives GK_DONE after the last. */
gk_status gk_runs_next(gk_run_cursor *runs, gk_error *error);

static inline uint64_t gk_runs_neighbour(const gk_run_cursor *runs, size_t at) {
    return gk_packed_at(&runs->neighbours, at);
}

static inline uint64_t gk_runs_id(const gk_run_cursor *runs, size_t at) {
    return runs->ids.bits ? gk_packed_at(&runs->ids, at) : runs->first_id + at;
}

#endif
