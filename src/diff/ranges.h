/* Cuts two sorted series of rows, one from each store, into pairs of ranges that workers can
 * compare by themselves. */
#ifndef GK_DIFF_RANGES_H
#define GK_DIFF_RANGES_H

#include "diff/comparison.h"

typedef struct {
    gk_id first[2]; /* by side */
    gk_id end[2];
    size_t owner; /* of vertices */
} gk_range_pair;

/* Says how a row of the old store compares with one of the new. */
typedef gk_status (*gk_row_order)(gk_diff *diff, size_t owner, const gk_id ids[2], int *order,
                                  gk_error *error);

/* Appends pairs that cover `whole`, with at most `most` rows in each range. No row comes before one
 * of an earlier pair, and equal rows share a pair unless a store has several of them. If `order` is
 * NULL, rows are paired by their places. */
gk_status gk_ranges_cut(gk_diff *diff, gk_range_pair whole, uint64_t most, gk_row_order order,
                        gk_buf *pairs, gk_error *error);

#endif
