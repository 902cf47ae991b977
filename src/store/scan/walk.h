/* Iterates over edges by vertex, direction and type. graphkiln/reader.h declares the other
 * functions. The struct is here so that a walk can live on the stack: zero it and set its store. */
#ifndef GK_STORE_SCAN_WALK_H
#define GK_STORE_SCAN_WALK_H

#include "graphkiln/reader.h"
#include "store/scan/runs.h"

struct gk_walk {
    gk_store *store;
    gk_direction direction;
    gk_run_cursor runs;
    gk_id vertex; /* the vertex of the current run */
    const gk_edge_type *type;
    gk_id neighbours[GK_CHUNK_EDGES];
};

#endif
