/* One thread's profiles of the batches that it has read of one table. It sends each value to the
 * profile of its column, and the items of lists, the members of objects and the slices to theirs.
 */
#ifndef GK_SUGGEST_PROFILER_H
#define GK_SUGGEST_PROFILER_H

#include "suggest/suggestion.h"
#include "value/parse/list.h"

typedef struct {
    gk_suggest_table *table;
    uint64_t rows;
    struct gk_column_profiler *columns;
    size_t width;
    gk_arena arena;
    gk_list_buffer list;
    bool failed;
    gk_kmv_sample pairs;
    uint64_t hashes[GK_BATCH_ROWS];
} gk_profiler;

/* Release it whatever the result. */
gk_status gk_profiler_init(gk_profiler *profiler, gk_suggest_table *table, gk_error *error);

void gk_profiler_add(gk_profiler *profiler, const gk_batch *batch, const gk_source_reader *reader);

/* The next two need a lock that the threads share. */

/* Moves the hashes of the columns that may be keys to a file. */
gk_status gk_profiler_write_hashes(gk_profiler *profiler, gk_spill_file *file, gk_error *error);

/* Adds the profiles to those of the table. */
gk_status gk_profiler_merge(gk_profiler *profiler, gk_error *error);

void gk_profiler_release(gk_profiler *profiler);

#endif
