/* What the calls of graphkiln/builder.h that declare and add have in common. Any threads may make
 * them at once.
 *
 *   rows.c      a vertex or an edge --shape--> row buffer -----\
 *                                                               +--> gk_feed_rows
 *   batches.c   Arrow batches --column_plan, shape--> convert --/
 *
 * `lock` guards the declarations, the numbering of rows and the single rows. Feeding is done
 * through a borrowed worker. A thread that has `lock` may wait for a worker, so one that has a
 * worker must never wait for `lock`. */
#ifndef GK_BUILDER_INSERT_INSERTER_H
#define GK_BUILDER_INSERT_INSERTER_H

#include "base/u64_map.h"
#include "builder/row_buffer.h"
#include "value/timezone.h"

typedef struct gk_inserter {
    gk_builder *builder;
    atomic_bool closed;       /* by the finish, or by a failure */
    pthread_mutex_t long_row; /* is held while a row is converted that is too long for its share */

    pthread_mutex_t lock;
    gk_u64_map row_counts; /* by part */
    gk_zone_cache zones;
    bool has_phase;           /* whether the meter has been told of batches */
    gk_string_set signatures; /* the names that single rows have come with */
    gk_buf shapes;            /* a gk_shape for each of those */
    gk_arena shape_arena;
    gk_buf row; /* the signature of a single row, and then its keys and cells */
    gk_row_buffer buffer;

    pthread_mutex_t pool_lock; /* guards what follows */
    pthread_cond_t returned;
    size_t idle_count;
    gk_worker *idle[];
} gk_inserter;

/* Returns NULL when out of memory. The builder must have its workers. */
gk_inserter *gk_inserter_new(gk_builder *builder);
void gk_inserter_free(gk_inserter *inserter);

/* Fails with GK_INVALID if the inserter is closed. */
gk_status gk_inserter_check_open(const gk_inserter *inserter, gk_error *error);

/* Takes the lock, whatever it returns, and checks the same. */
gk_status gk_inserter_enter(gk_inserter *inserter, gk_error *error);

/* These two return `status`, and close the inserter if that is any failure but GK_INVALID. The
 * second also gives up the lock. */
gk_status gk_inserter_settle(gk_inserter *inserter, gk_status status);
gk_status gk_inserter_leave(gk_inserter *inserter, gk_status status);

/* These two need the lock. The first numbers the next rows of a part, and gives the first one's id.
 * The second feeds the single rows that are waiting. */
gk_status gk_inserter_number_rows(gk_inserter *inserter, uint32_t part, uint64_t count,
                                  gk_row_id *first, gk_error *error);
gk_status gk_inserter_flush(gk_inserter *inserter, gk_error *error);

/* Waits for a worker that no other thread has. */
gk_worker *gk_inserter_borrow(gk_inserter *inserter);
void gk_inserter_give_back(gk_inserter *inserter, gk_worker *worker);
size_t gk_inserter_idle_workers(gk_inserter *inserter);

/* Feeds what is waiting, and closes the inserter. No other call may be under way. */
gk_status gk_inserter_close(gk_inserter *inserter, gk_error *error);

#endif
