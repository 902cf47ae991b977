/* A worker's slice of a drain: some buckets, loaded, sorted and merged.
 *
 * The records with its first key and with its last may continue in the slices on either side, so
 * they are merged apart from the rest, when it is the slice's turn. */
#ifndef GK_SORT_SLICE_H
#define GK_SORT_SLICE_H

#include "builder/merge/merger.h"
#include "sort/drain_plan.h"

typedef struct {
    gk_worker *worker;
    const gk_drain_plan *plan;
    gk_bucket *buckets;
    size_t bucket_count;
    size_t loaded;  /* records */
    gk_buf spilled; /* pages read back */
    gk_buf unsorted;
    gk_buf words;
    gk_buf sorted;
    gk_merger merger;
    gk_arena merged;
    gk_group head;    /* the records with the first key, if they merge */
    gk_group tail;    /* and with the last, if that is another */
    gk_record *first; /* those between. There is room for a group and more before them */
    gk_record *end;
} gk_slice;

void gk_slice_init(gk_slice *slice, gk_worker *worker, const gk_drain_plan *plan);
void gk_slice_release(gk_slice *slice);

/* The buckets must not be empty. */
gk_status gk_slice_load(gk_slice *slice, gk_bucket *buckets, size_t count, gk_error *error);

/* Merges the head and tail through the merger that passes from slice to slice. Records that this
 * completes join the slice's. */
gk_status gk_slice_merge_ends(gk_slice *slice, gk_merger *shared, bool last, gk_error *error);

/* Gives the pages back, which ends the records' lives. */
void gk_slice_drop(gk_slice *slice);

#endif
