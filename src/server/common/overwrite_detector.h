/* Detects that a served file has been written to since it was opened. It is safe for many threads.
 *
 * While the file's size and modification time stay the same, it counts as unchanged. If only the
 * time differs, as after touch(1), the whole file is checked, once for each new time, and other
 * callers wait for that check. */
#ifndef GK_SERVER_COMMON_OVERWRITE_DETECTOR_H
#define GK_SERVER_COMMON_OVERWRITE_DETECTOR_H

#include <pthread.h>

#include "store/store.h"

typedef struct {
    pthread_mutex_t lock;
    struct stat file; /* as it was at the last whole check */
    bool is_intact;   /* what that check found */
} gk_overwrite_detector;

#define GK_OVERWRITE_DETECTOR_INIT                                                                 \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/* Returns GK_DAMAGED if the bytes have changed, after which a read could crash the process. One
 * detector serves one store. */
gk_status gk_overwrite_detector_check(gk_overwrite_detector *detector, const gk_store *store,
                                      gk_error *error);

void gk_overwrite_detector_release(gk_overwrite_detector *detector);

#endif
