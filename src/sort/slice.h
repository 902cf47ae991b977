/* One worker's slice of a sorted scan: some buckets that are loaded, sorted and combined.
 *
 * The records with the slice's first key and with its last may continue in the slices on either
 * side. They are therefore combined apart from the rest, when it is the slice's turn. */
#ifndef GK_SORT_SLICE_H
#define GK_SORT_SLICE_H

#include "sort/scan_options.h"
#include "sort/sorter.h"

typedef struct {
    gk_workspace *workspace;
    const gk_combiner *combiner; /* or NULL */
    unsigned worker;
    gk_bucket *buckets;
    size_t bucket_count;
    size_t loaded;  /* records */
    gk_buf spilled; /* pages that were read back */
    gk_buf unsorted;
    gk_buf words;
    gk_buf sorted;
    gk_arena combined;
    gk_record_group head; /* the records with the first key, if they combine */
    gk_record_group tail; /* those with the last key, if that is another */
    gk_record *first;     /* the records between; there is room for more than a group before them */
    gk_record *end;
} gk_slice;

/* The run of records that the last slice ended in, which the next may continue. */
typedef struct {
    bool open;
    gk_buf key;
} gk_open_run;

void gk_slice_init(gk_slice *slice, gk_workspace *workspace, const gk_combiner *combiner,
                   unsigned worker);
void gk_slice_release(gk_slice *slice);

/* Loads and sorts buckets, which must not be empty. */
gk_status gk_slice_load(gk_slice *slice, gk_bucket *buckets, size_t count, gk_error *error);

/* Does the same for buckets with only words, and gives those. There is room for a group before
 * them. */
gk_status gk_slice_load_words(gk_slice *slice, gk_bucket *buckets, size_t count, uint64_t **sorted,
                              gk_error *error);

/* Combines the head with the open run, and opens a run with the tail unless the slice is the last.
 * The records that this completes join the slice's. */
gk_status gk_slice_combine_ends(gk_slice *slice, gk_open_run *run, bool last, gk_error *error);

/* Gives the pages back, which frees the records. */
void gk_slice_drop(gk_slice *slice);

#endif
