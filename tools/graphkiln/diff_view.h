/* The two ways to print a diff. */
#ifndef DIFF_VIEW_H
#define DIFF_VIEW_H

#include "graphkiln/diff.h"

/* The counts of one kind of element. */
typedef struct {
    gk_change_count total;
    const gk_change_count *parts; /* its key spaces or edge types, those without changes too */
    size_t part_count;
} tally;

/* Called in this order, with `change` for each that is listed. */
typedef struct {
    void (*counts)(const tally *vertices, const tally *edges);
    void (*change)(const gk_change *change, bool first);
    void (*end)(uint64_t listed, uint64_t total);
} diff_view;

extern const diff_view text_view, json_view;

static inline const char *kind_name(size_t kind) {
    return kind == GK_ADDED ? "added" : kind == GK_REMOVED ? "removed" : "changed";
}

static inline uint64_t sum_of(const gk_change_count *own) {
    return own->counts[GK_ADDED] + own->counts[GK_REMOVED] + own->counts[GK_CHANGED];
}

static inline const char *type_of(const gk_value *value) {
    return gk_type_name(value->type, value->type == GK_LIST ? value->as.list.item_type : GK_NULL);
}

#endif
