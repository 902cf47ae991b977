/* Detects that a served file has been written to since it was opened. It is safe for many threads.
 *
 * The file counts as unchanged while its size and modification time stay the same, and no read of
 * a map has faulted. Otherwise, as after touch(1), all its blocks are checked, once for each new
 * state, and other callers wait for that check. */
#ifndef GK_SERVER_COMMON_OVERWRITE_DETECTOR_H
#define GK_SERVER_COMMON_OVERWRITE_DETECTOR_H

#include <pthread.h>

#include "store/store.h"

typedef struct {
    const gk_store *store;
    const atomic_size_t *faults; /* counts the pages that gk_server_absorb_fault has replaced */
    size_t faults_at_open;
    /* Changed bytes may have been read into the store's caches, so it is never used again. */
    atomic_bool is_tainted;
    pthread_mutex_t lock; /* guards what follows */
    struct stat file;     /* as it was at the last whole check */
    size_t checked_faults;
    bool is_intact; /* what that check found */
} gk_overwrite_detector;

/* Returns GK_DAMAGED if the bytes have changed. `has_read` says that the caller may have read them
 * since. */
gk_status gk_overwrite_detector_check(gk_overwrite_detector *detector, bool has_read,
                                      gk_error *error);

#endif
