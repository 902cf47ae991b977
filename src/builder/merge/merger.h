/* Merges the mentions of one vertex or unique edge, given in input order, into one record. Its
 * memory grows with the number of properties, not of mentions, unless values are collected. */
#ifndef GK_BUILDER_MERGE_MERGER_H
#define GK_BUILDER_MERGE_MERGER_H

#include "builder/internal.h"
#include "builder/merge/collector.h"
#include "builder/origin.h"

typedef struct {
    bool of_edges;
    bool open;
    gk_on_conflict on_conflict;
    bool collected; /* some property's values are in the collector */
    gk_buf key;
    bool mentioned; /* by more than an edge's end */
    gk_origin first;
    gk_buf slots; /* a property or label each, in the order of cells */
    gk_buf payloads;
    gk_collector collector;
} gk_merger;

void gk_merger_init(gk_merger *merger, bool of_edges, gk_budget *budget);
void gk_merger_release(gk_merger *merger);

/* Adds records that have one key, which is the merger's if it is open. */
gk_status gk_merger_add(gk_merger *merger, gk_worker *worker, gk_on_conflict on_conflict,
                        const gk_record *records, size_t count, gk_error *error);

/* Closes the merger and gives the result, in `arena`. */
gk_status gk_merger_close(gk_merger *merger, gk_arena *arena, gk_record *merged, gk_error *error);

#endif
