/* Reads the runs of a range of slots, from chunk to chunk of either table of edges.
 *
 * An incoming edge's id is not stored. It is the id of the first outgoing edge with the same start,
 * type and end, which a search finds, plus the edge's rank among those parallel edges. The cursor
 * counts the ranks as it goes, and searches only if it is asked for an id. Each search waits for
 * memory several times, so those for a few edges ahead go in step, and their waits overlap. */
#ifndef GK_STORE_SCAN_RUNS_H
#define GK_STORE_SCAN_RUNS_H

#include "store/encoding/adjacency.h"
#include "store/store.h"

enum { GK_IDS_AHEAD = 16 };

/* Set `chunk.table` to NULL to start, as zeroing does. */
typedef struct {
    const gk_store *store;
    gk_chunk chunk;
    gk_edge_chunk edges;
    gk_run run;
    size_t stop;    /* the index in the chunk after the last edge of this run to give */
    uint64_t floor; /* From this slot up to its own, no run comes before the current one. */
    uint64_t end_slot;
    enum { GK_RUNS_ENDED, GK_RUNS_BEFORE, GK_RUNS_INSIDE } state;
    gk_id previous;   /* the neighbour of the slot's last edge that was passed, or UINT64_MAX */
    uint64_t rank;    /* how many edges parallel to that one came before it */
    size_t ids_start; /* `first_ids` is for the edges of the chunk in [ids_start, ids_end). */
    size_t ids_end;
    gk_id first_ids[GK_IDS_AHEAD];
} gk_run_cursor;

/* Leaves the cursor with no edges and no runs to give. */
static inline void gk_runs_end(gk_run_cursor *runs) {
    runs->state = GK_RUNS_ENDED;
    runs->stop = runs->run.at = 0;
}

/* Places the cursor before the first run of the slots in [first, end). That is quicker if it is in
 * the right chunk already. */
gk_status gk_runs_seek(gk_run_cursor *runs, const gk_store *store, gk_direction direction,
                       uint64_t first, uint64_t end, gk_error *error);

/* Moves to the next run, or gives GK_DONE after the last. */
gk_status gk_runs_next(gk_run_cursor *runs, gk_error *error);

/* Moves to the next run that has edges to `neighbour`, and gives only those. It searches the chunks
 * of a hub, and does not visit them all. */
gk_status gk_runs_next_to(gk_run_cursor *runs, gk_id neighbour, gk_error *error);

/* Returns how many edges the current run has left. */
static inline size_t gk_runs_left(const gk_run_cursor *runs) {
    return runs->stop - runs->run.at;
}

/* Returns how many of those go to `neighbour`. */
size_t gk_runs_count_to(const gk_run_cursor *runs, gk_id neighbour);

/* The next three functions pass edges that the current run must have left. Ranks are right only if
 * every edge before in the slot has been passed by one of them, or by gk_runs_next_to. */

static inline gk_status gk_runs_take(gk_run_cursor *runs, gk_id *neighbour, gk_error *error) {
    gk_id taken = *neighbour = gk_run_take(&runs->edges, &runs->run);
    runs->rank = taken == runs->previous ? runs->rank + 1 : 0;
    runs->previous = taken;
    return taken < runs->store->catalog.schema.vertices
               ? GK_OK
               : gk_fail_malformed(error, runs->chunk.table);
}

gk_status gk_runs_read(gk_run_cursor *runs, size_t count, gk_id *neighbours, gk_error *error);
void gk_runs_skip(gk_run_cursor *runs, size_t count);

/* Fills `first_ids`, from the edge that was taken last. */
gk_status gk_runs_look_ahead(gk_run_cursor *runs, gk_error *error);

/* Gives the id of the edge that was taken last. */
static inline gk_status gk_runs_id(gk_run_cursor *runs, gk_id *id, gk_error *error) {
    size_t index = runs->run.at - 1;
    if (runs->chunk.table->id == GK_TABLE_OUT) {
        *id = runs->edges.first_id + index;
    } else {
        gk_status status = index < runs->ids_end ? GK_OK : gk_runs_look_ahead(runs, error);
        if (status) return status;
        *id = runs->first_ids[index - runs->ids_start] + runs->rank;
    }
    return *id < runs->store->catalog.schema.edges ? GK_OK
                                                   : gk_fail_malformed(error, runs->chunk.table);
}

/* Sets the id of an edge that must exist, from its ends, its type and its rank. */
gk_status gk_edge_find_id(const gk_store *store, gk_edge *edge, uint64_t rank, gk_error *error);

/* Fills in an edge from its id, which must exist. */
gk_status gk_edge_find(const gk_store *store, gk_edge *edge, gk_error *error);

#endif
