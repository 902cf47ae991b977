/* Applies the records that have one key to the edges of a type that is not unique, in input order.
 * It holds a few words for each edge that is left.
 *
 * Call order: init; for each key, start, add the edges of the base, apply each record, and finish;
 * release. */
#ifndef GK_BUILDER_EDGES_PARALLEL_H
#define GK_BUILDER_EDGES_PARALLEL_H

#include "builder/merge/merger.h"

#define GK_NO_ROW SIZE_MAX

typedef struct {
    gk_bytes cells;
    size_t row; /* among those of the first base that the caller holds, or GK_NO_ROW */
    bool is_gone;
    gk_bytes original; /* its cells in a base */
    size_t capacity;   /* of its cells, once they have been updated */
} gk_parallel_edge;

typedef struct {
    gk_merger *merger; /* for updates, and for the counts */
    gk_worker *worker;
    gk_origin replaced;
    gk_buf edges;      /* gk_parallel_edge: the bases' first */
    size_t base_count; /* of those */
    size_t live;       /* All before this one are gone. */
    gk_string_set contents;
    gk_buf chains;
    gk_arena scratch;
} gk_parallel_edges;

void gk_parallel_edges_init(gk_parallel_edges *run, gk_merger *merger, gk_worker *worker);
void gk_parallel_edges_release(gk_parallel_edges *run);

/* Whatever precedes the origin `replaced` has been replaced. */
void gk_parallel_edges_start(gk_parallel_edges *run, gk_origin replaced);
void gk_parallel_edges_add_base(gk_parallel_edges *run, gk_bytes cells, size_t row);

/* The cells of updated edges go into `arena`. */
gk_status gk_parallel_edges_apply(gk_parallel_edges *run, const gk_record *record, gk_arena *arena,
                                  gk_error *error);

/* Compares the new edges with the bases'. One that is just like a replaced edge leaves that in its
 * place, and one that is just like an edge that stays is counted as doubled. */
gk_status gk_parallel_edges_finish(gk_parallel_edges *run, size_t type, gk_error *error);

#endif
