/* What a sorted scan is to do with the records of a sorter. */
#ifndef GK_SORT_SCAN_OPTIONS_H
#define GK_SORT_SCAN_OPTIONS_H

#include "base/buf.h"
#include "sort/record.h"

enum { GK_GROUP_RECORDS = 8192 };

/* Consecutive records of the sorted stream. */
typedef struct {
    uint64_t first; /* the position of the first in the stream */
    const gk_record *records;
    size_t count;          /* 1 to GK_GROUP_RECORDS */
    const uint64_t *words; /* in place of the records, or NULL */
} gk_record_group;

/* Makes one record of several that have the same key, as a combiner does in MapReduce. It has one
 * state for each worker, numbered as the workers are, and then one for the runs of records that
 * cross from slice to slice. One thread at a time uses a state. */
typedef struct {
    void *context;
    /* Returns whether the records with this one's key are combined. */
    bool (*applies)(void *context, const gk_record *record);
    /* Adds records to a state. Until it is finished, all that a state is given has one key. */
    gk_status (*add)(void *context, size_t state, unsigned worker, const gk_record_group *run,
                     gk_error *error);
    /* Gives the combined record, in `arena`, and empties the state. */
    gk_status (*finish)(void *context, size_t state, gk_arena *arena, gk_record *combined,
                        gk_error *error);
} gk_combiner;

typedef struct {
    /* Is called for each group, on any worker. What it appends to `output` goes to `write`. */
    gk_status (*consume)(void *context, unsigned worker, const gk_record_group *group,
                         gk_buf *output, gk_error *error);
    void *context;
    /* Is given the output in stream order, by one thread at a time. It may be NULL. */
    gk_status (*write)(void *write_context, gk_bytes output, gk_error *error);
    void *write_context;
    const gk_combiner *combiner; /* or NULL */
    /* If all records are words, the groups hold those, and none are combined. The groups are cut as
     * they would be if the keys counted for nothing. */
    bool takes_words;
    size_t uncounted; /* the bytes of each key that do not count towards the size of a group */
    bool numbered;    /* Keys start with two bytes, which are the same throughout a group. */
    bool serial;      /* One worker does it all, so that groups are consumed in order. */
} gk_scan_options;

/* Sorted records lie all over their pages, so a loop over a group should prefetch. This many
 * entries behind any group may be read. */
enum { GK_PREFETCH_DISTANCE = 24 };

static inline void gk_prefetch_ahead(const gk_record *record) {
    const gk_record *later = &record[GK_PREFETCH_DISTANCE];
    if (!later->data) return;
    __builtin_prefetch(later->data);
    __builtin_prefetch(later->data + gk_record_size(later));
}

#endif
