/* Converts rows of a record batch to vertices or edges, and feeds them.
 *
 *   Arrow arrays --batch/arrow_vector--> vectors --> keys, and cells with labels --> gk_feed_rows
 *
 * It takes as many rows at a time as stay in the processor's cache, and has a budget of its own, of
 * twice the tuning's `long_row`. When that runs out it tries again with half as many rows, so no
 * type needs a way to foresee its size. A single row that does not fit waits until no other thread
 * has one, and then may use all of the build's memory. */
#ifndef GK_BUILDER_INSERT_CONVERT_H
#define GK_BUILDER_INSERT_CONVERT_H

#include "builder/insert/column_plan.h"

/* A batch is checked whole and then fed, so that it can be refused. A stream is gone through once.
 */
typedef enum { GK_CHECK_ROWS = 1, GK_FEED_ROWS = 2, GK_CHECK_AND_FEED_ROWS } gk_row_work;

/* Consecutive rows of a batch. */
typedef struct {
    const struct ArrowArray *batch;
    uint64_t first; /* in the batch, from 0 */
    uint64_t count;
    uint64_t number;  /* of the first one in messages, from 1 */
    gk_row_id row_id; /* of the first one, if they are to be fed */
} gk_row_range;

/* Takes up to `most` rows off the front. */
static inline gk_row_range gk_row_range_take(gk_row_range *rows, uint64_t most) {
    gk_row_range front = *rows;
    uint64_t count = front.count = gk_min(rows->count, most);
    *rows = (gk_row_range){rows->batch, rows->first + count, rows->count - count,
                           rows->number + count, rows->row_id + count};
    return front;
}

/* Does the work through a worker that it borrows. The first value that cannot be stored, by row and
 * then by column, fails with GK_INVALID, and its row's number is the line of the error's place. */
gk_status gk_convert_rows(gk_inserter *inserter, const gk_column_plan *plan, gk_row_work work,
                          gk_row_range rows, gk_error *error);

#endif
