/* Whether a served file still holds what it did when it was opened. Safe for many threads.
 *
 * Its size and time of change tell at once while they stay the same. If only the time differs, as
 * after touch(1), the whole file is checked, once for each such time; other callers wait for that.
 */
#ifndef GK_SERVER_COMMON_CHANGE_DETECTOR_H
#define GK_SERVER_COMMON_CHANGE_DETECTOR_H

#include <pthread.h>

#include "store/store.h"

typedef struct {
    pthread_mutex_t lock;
    struct stat file; /* at the last whole check, */
    bool is_intact;   /* and what that found */
} gk_witness;

#define GK_WITNESS_INIT                                                                            \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/* GK_DAMAGED if the bytes have changed, after which a read could end the process. A witness is for
 * one store. */
gk_status gk_witness_check(gk_witness *witness, const gk_store *store, gk_error *error);

void gk_witness_release(gk_witness *witness);

#endif
