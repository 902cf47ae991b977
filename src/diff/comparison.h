/* Comparing two stores.
 *
 *   vertices.c  keyed ones are joined in key order, and each vertex gets a class
 *   edges.c     both stores are walked in step, and equal edges cancel
 *   rest.c      what did not cancel is sorted, and compared as multisets
 *   diff.c      the changes, from their temporary file to the caller
 *
 * A class is the same number for the same vertex in both stores: its rank among the keys of both,
 * or without a key the hash of its content. The classes lie in mapped temporary files, and the sort
 * is a builder's, within its budget. Stores that differ little leave it little to do. */
#ifndef GK_DIFF_COMPARISON_H
#define GK_DIFF_COMPARISON_H

#include "base/hash.h"
#include "base/spill_file.h"
#include "builder/internal.h"
#include "graphkiln/diff.h"
#include "store/store.h"

#define GK_KEYLESS ((uint64_t)1 << 63) /* in a class */

enum { GK_BEFORE, GK_AFTER };

typedef struct {
    gk_store *store;
    const gk_schema *schema;
    gk_reader *readers[3]; /* for an element, and for an edge's two ends */
    size_t *owners[2];     /* of each key space and each edge type, among the counts */
    gk_spill_file classes; /* eight bytes for each vertex */
} gk_side;

/* A vertex or an edge in one store. */
typedef struct {
    gk_id id;
    gk_id ends[2];
} gk_element_ref;

/* A change, as it waits on the tape. */
typedef struct {
    uint64_t kind; /* gk_change_kind */
    uint64_t owner;
    uint64_t times;          /* above 1 for equal elements, which the spots then stand for */
    gk_element_ref spots[2]; /* by side */
} gk_change_record;

struct gk_diff {
    gk_builder *builder; /* for its sort, budget and progress; it writes no store */
    gk_side sides[2];
    gk_buf counts; /* gk_change_count. An owner, a key space or an edge type, is a place in these */
    gk_spill_file changes;
    gk_buf cells; /* scratch */
    uint64_t steps;
    /* For giving the changes out: */
    size_t next;      /* the offset in the tape */
    uint64_t repeats; /* how often that change has been given */
    gk_buf property_changes;
    gk_buf labels[2];
};

/* Counts a change, and keeps it for gk_diff_next. */
gk_status gk_diff_add_change(gk_diff *diff, const gk_change_record *change, gk_error *error);

/* Counts an element as read, for progress and for the pages that may go. */
gk_status gk_diff_step(gk_diff *diff, gk_error *error);

/* Adds a cell to a sum of hashes, which is the same for the same content in any store. */
static inline void gk_content_add(XXH128_hash_t *sum, uint64_t name_hash, gk_cell cell) {
    XXH128_hash_t hash =
        XXH3_128bits_withSeed(cell.payload.data, cell.payload.size, name_hash + cell.code);
    sum->low64 += hash.low64;
    sum->high64 += hash.high64;
}

/* An element that has not been matched with one in the other store. */
typedef struct {
    size_t owner;
    uint64_t classes[2]; /* of an edge's ends */
    uint64_t identity;   /* a hash, of a unique edge's */
    XXH128_hash_t content;
    bool alone; /* nothing else in its store has all of the above but the content */
    gk_element_ref spot;
} gk_unmatched;

gk_status gk_unmatched_add(gk_diff *diff, size_t side, const gk_unmatched *loose, gk_error *error);

gk_status gk_diff_vertices(gk_diff *diff, gk_error *error);
gk_status gk_diff_edges(gk_diff *diff, gk_error *error);
gk_status gk_unmatched_compare(gk_diff *diff, gk_error *error);

static inline gk_change_count *gk_diff_owner(const gk_diff *diff, size_t number) {
    return &GK_ITEMS(gk_change_count, &diff->counts)[number];
}

#endif
