/* The state of a comparison of two stores, which its stages share.
 *
 *   vertices.h   joins the vertices with keys in key order, and gives each vertex a class
 *   edges.h      walks both stores' edges in step, and lets equal ones cancel
 *   unmatched.h  sorts what did not cancel, and compares it as multisets
 *   diff.c       runs those, and hands the changes to the caller
 *
 * A class is the same number for the same vertex in both stores: its rank among the keys of both,
 * or without a key the hash of its content. The classes lie in mapped temporary files, and the sort
 * keeps to the memory budget. Stores that differ little leave it little to do. */
#ifndef GK_DIFF_COMPARISON_H
#define GK_DIFF_COMPARISON_H

#include "base/hash.h"
#include "base/spill_file.h"
#include "graphkiln/diff.h"
#include "sort/sorter.h"
#include "store/store.h"

#define GK_KEYLESS ((uint64_t)1 << 63) /* in a class */

enum { GK_BEFORE, GK_AFTER };

typedef struct {
    gk_store *store;
    const gk_schema *schema;
    gk_reader *readers[3]; /* for an element, and for an edge's two ends */
    size_t *owners[2];     /* of each key space and each edge type, among the counts */
    gk_spill_file classes; /* eight bytes for each vertex */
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
    gk_sink sink; /* into that */
    gk_diff_side sides[2];
    gk_buf counts; /* gk_change_count: one for each owner, which is a key space or an edge type */
    gk_spill_file changes;
    gk_buf cells; /* scratch */
    uint64_t steps;
    /* gk_diff_next uses the rest. */
    size_t next;      /* the offset in `changes` */
    uint64_t repeats; /* how often that change has been given */
    gk_buf property_changes;
    gk_buf labels[2];
};

/* Counts a change, and keeps it for gk_diff_next. */
gk_status gk_diff_add_change(gk_diff *diff, const gk_change_record *change, gk_error *error);

/* Counts an element as read. Now and then that reports progress, and lets mapped pages go. */
gk_status gk_diff_count_step(gk_diff *diff, gk_error *error);

/* Adds a cell to a sum of hashes, which is the same for the same content in any store. */
static inline void gk_content_add(XXH128_hash_t *sum, uint64_t name_hash, gk_cell cell) {
    XXH128_hash_t hash =
        XXH3_128bits_withSeed(cell.payload.data, cell.payload.size, name_hash + cell.code);
    sum->low64 += hash.low64;
    sum->high64 += hash.high64;
}

static inline gk_change_count *gk_diff_owner(const gk_diff *diff, size_t number) {
    return &GK_ITEMS(gk_change_count, &diff->counts)[number];
}

#endif
