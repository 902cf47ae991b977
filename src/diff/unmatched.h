/* Sorts the elements that did not cancel, so that equal ones meet, and finds the changes among
 * them. */
#ifndef GK_DIFF_UNMATCHED_H
#define GK_DIFF_UNMATCHED_H

#include "diff/worker.h"

/* An element that has not been matched with one in the other store. */
typedef struct {
    size_t owner;
    uint64_t classes[2]; /* of an edge's ends */
    uint64_t identity;   /* a hash of a unique edge's identity */
    XXH128_hash_t content;
    bool unique; /* Nothing else in its store has the same owner, classes and identity. */
    gk_element_ref ref;
} gk_unmatched;

gk_status gk_unmatched_add(gk_diff_worker *worker, size_t side, const gk_unmatched *unmatched,
                           gk_error *error);

/* Compares all that the workers have handed over, and records the changes. */
gk_status gk_unmatched_compare(gk_diff *diff, gk_error *error);

#endif
