/* Turns a full sorter into one ordered stream of groups, on all workers.
 *
 * A task takes a slice of neighbouring buckets through five steps:
 *
 *   1. sort it, and merge the records that have one key
 *   2. in turn: join it to what the slices before left over, and cut it into groups
 *   3. encode each group into the worker's parcel
 *   4. drop its pages
 *   5. in turn: hand the parcel to the writer
 *
 * Slices depend on the budget and on chance, but where groups are cut depends on the records alone.
 * That is why a store has the same bytes however it was built. */
#ifndef GK_BUILD_DRAIN_H
#define GK_BUILD_DRAIN_H

#include "build/state.h"

typedef struct {
    uint64_t first; /* its position in the stream */
    const gk_record *records;
    size_t count; /* 1 to GK_CHUNK_ROWS */
} gk_group;

typedef struct {
    gk_sorter_id sorter;
    bool numbered; /* keys start with a number, which is the same throughout a group */
    bool serial;   /* one worker does it all, so that groups are encoded in order */
    /* Whether records with this one's key merge, and how. NULL if none do. */
    bool (*merges)(const gk_builder *builder, const gk_record *record, gk_on_conflict *on_conflict);
    gk_status (*encode)(void *context, gk_worker *worker, const gk_group *group, gk_error *error);
    void *context;
} gk_drain_plan;

/* Sorted records lie all over their pages. Any group has this many entries behind it. */
enum { GK_AHEAD = 24 };

static inline void gk_prefetch_ahead(const gk_record *record) {
    const gk_record *later = &record[GK_AHEAD];
    if (!later->data) return;
    __builtin_prefetch(later->data);
    __builtin_prefetch(later->data + gk_record_size(later));
}

/* The sorter's sinks must be closed. It is released. Each record counts as a unit of work. */
gk_status gk_drain(gk_builder *builder, const gk_drain_plan *plan, gk_error *error);

#endif
