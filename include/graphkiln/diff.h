/* Finds what differs between two stores, matching vertices and edges by their natural keys.
 * docs/snapshots.md gives the rules.
 *
 * Opening a diff reads both stores and counts the changes, which it keeps in a temporary file. A
 * diff belongs to one thread, and its stores must stay open until it is closed. */
#ifndef GRAPHKILN_DIFF_H
#define GRAPHKILN_DIFF_H

#include "graphkiln/builder.h"

GK_BEGIN_API

typedef struct gk_diff gk_diff;

typedef enum { GK_ADDED, GK_REMOVED, GK_CHANGED, GK_CHANGE_KINDS } gk_change_kind;

/* This counts the changes to one key space or edge type. */
typedef struct {
    const char *name;
    bool of_edges;
    uint64_t counts[GK_CHANGE_KINDS];
} gk_change_count;

/* A value is GK_NULL if the element lacks the property in that store. */
typedef struct {
    const char *name;
    gk_value before;
    gk_value after;
} gk_property_change;

typedef struct {
    gk_change_kind kind;
    const char *edge_type; /* NULL for a vertex */
    /* These are the vertex, or else the edge's start and end, of which only the keys (if any) are
     * filled in. They and the properties come from the old store for GK_REMOVED, and otherwise from
     * the new one. */
    gk_vertex vertices[2];
    const gk_property *properties;
    size_t property_count;
    /* The remaining members are set only for GK_CHANGED. */
    const gk_property_change *changes;
    size_t change_count;
    const char *const *labels[2]; /* the labels that were GK_ADDED and GK_REMOVED */
    size_t label_counts[2];
} gk_change;

/* Compares two stores. Of the options, which may be NULL, it uses `threads`, `memory`, `temp_dir`,
 * `progress` and `context`. */
gk_status gk_diff_open(gk_store *before, gk_store *after, const gk_build_options *options,
                       gk_diff **diff, gk_error *error);

/* Returns the counts for every key space and then every edge type of either store, each in byte
 * order of name. They last until the diff is closed. */
const gk_change_count *gk_diff_counts(const gk_diff *diff, size_t *count);

/* Gives the next change, those of vertices first, or GK_DONE after the last. A change lasts until
 * the next call. */
gk_status gk_diff_next(gk_diff *diff, gk_change *change, gk_error *error);

void gk_diff_close(gk_diff *diff);

GK_END_API

#endif
