/* What a drain is to do with a sorter's records: drain.h. */
#ifndef GK_SORT_DRAIN_PLAN_H
#define GK_SORT_DRAIN_PLAN_H

#include "builder/internal.h"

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

#endif
