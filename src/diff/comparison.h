/* The state of a comparison of two stores, which its stages share.
 *
 *   vertices.h   joins the vertices with keys in key order, and gives each vertex a class
 *   edges.h      walks both stores' edges in step, and lets equal ones cancel
 *   unmatched.h  sorts what did not cancel, and compares it as multisets
 *   diff.c       runs those, and hands the changes to the caller
 *
 * The first two cut both stores into ranges that belong together (ranges.h), and each worker reads
 * a pair of those at a time (worker.h). The changes do not depend on where the cuts are.
 *
 * A class is the same number for the same vertex in both stores: its rank among the keys of both,
 * or without a key the hash of its content. The classes and the changes lie in mapped temporary
 * files, and the sort keeps to the memory budget. Stores that differ little leave it little to do.
 */
#ifndef GK_DIFF_COMPARISON_H
#define GK_DIFF_COMPARISON_H

#include "diff/class_map.h"
#include "graphkiln/diff.h"
#include "sort/sorter.h"
#include "store/store.h"

enum { GK_BEFORE, GK_AFTER };

typedef struct {
    gk_store *store;
    const gk_schema *schema;
    gk_reader *readers[3]; /* for an element, and for an edge's two ends */
    size_t *owners[2];     /* of each key space and each edge type, among the counts */
    gk_class_map classes;
} gk_diff_side;

/* A vertex or an edge in one store. */
typedef struct {
    gk_id id;
    gk_id ends[2];
} gk_element_ref;

/* A change, as it waits in the spill file. */
typedef struct {
    uint64_t kind; /* gk_change_kind */
    uint64_t owner;
    uint64_t times;         /* above 1 for equal elements, of which `refs` then names one */
    gk_element_ref refs[2]; /* by side */
} gk_change_record;

struct gk_diff {
    gk_workspace workspace;
    gk_sorter unmatched;
    struct gk_diff_worker *workers; /* while the stores are being read */
    pthread_mutex_t long_rows; /* is held by the worker that reads rows too long for its share */
    gk_diff_side sides[2];
    gk_buf counts; /* gk_change_count: one for each owner, which is a key space or an edge type */
    gk_spill_file changes;
    /* gk_diff_next uses the rest. */
    size_t next;      /* the offset in `changes` */
    uint64_t repeats; /* how often that change has been given */
    gk_buf payloads;  /* scratch */
    gk_buf property_changes;
    gk_buf labels[2];
};

/* Counts a change, and keeps it for gk_diff_next. */
gk_status gk_diff_add_change(gk_diff *diff, const gk_change_record *change, gk_error *error);

/* Lets go of the pages of both stores that have been read. */
void gk_diff_release_pages(const gk_diff *diff);

static inline gk_change_count *gk_diff_owner(const gk_diff *diff, size_t number) {
    return &GK_ITEMS(gk_change_count, &diff->counts)[number];
}

#endif
