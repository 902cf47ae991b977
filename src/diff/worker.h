/* What one thread reads both stores with.
 *
 * For each store it has a window of rows, whose keys or ends the caller scans. The worker gives
 * each row its content: the sum of the hashes of its labels and properties, which is the same for
 * the same content in any store. The columns are read by a scan of their own, one chunk at a time,
 * and are forgotten once they are hashed. They keep to the worker's share of the memory. Those that
 * cannot are read outside the budget, by one worker at a time. */
#ifndef GK_DIFF_WORKER_H
#define GK_DIFF_WORKER_H

#include "base/hash.h"
#include "diff/comparison.h"
#include "store/scan/scan.h"

typedef struct {
    gk_scan keys; /* its arena holds the window */
    gk_scan columns;
} gk_diff_scans;

typedef struct gk_diff_worker {
    gk_diff *diff;
    gk_budget share; /* for the two scans of columns */
    gk_diff_scans scans[2];
    gk_sink unmatched;
    uint64_t unreported; /* rows */
} gk_diff_worker;

/* Makes the diff's workers, which are to be released whatever the result. */
gk_status gk_diff_workers_open(gk_diff *diff, gk_error *error);

/* Hands what they have left unmatched to the sorter. */
gk_status gk_diff_workers_finish(gk_diff *diff, gk_error *error);

void gk_diff_workers_release(gk_diff *diff);

static inline void gk_content_add(XXH128_hash_t *sum, uint64_t name_hash, gk_type_code code,
                                  gk_bytes payload) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(payload.data, payload.size, name_hash + code);
    sum->low64 += hash.low64;
    sum->high64 += hash.high64;
}

/* Consecutive vertices of one key space, or edges, and the sums that they are to get. */
typedef struct {
    size_t side;
    gk_id first;
    size_t count;
    XXH128_hash_t *contents;
    const gk_edge_triple *edges; /* NULL for vertices */
    /* Where `identified` is true of an edge's type, the properties of its identity are added to
     * `identities` too. Both may be NULL. */
    const bool *identified;
    XXH128_hash_t *identities;
} gk_content_window;

/* Adds the rows' cells to their sums. Now and then that reports progress, and lets mapped pages go.
 */
gk_status gk_diff_read_contents(gk_diff_worker *worker, const gk_content_window *window,
                                gk_error *error);

/* Returns whether a property is part of a type's identity. */
bool gk_identity_has(const gk_edge_type *type, const char *name);

#endif
