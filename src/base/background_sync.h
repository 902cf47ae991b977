/* Syncs a growing file now and then, on a thread that does nothing else.
 *
 * Writeback alone only moves data to the device's cache. That of a virtual disk can hold gigabytes,
 * and the closing fsync would wait for all of it while the processors are idle. */
#ifndef GK_BASE_BACKGROUND_SYNC_H
#define GK_BASE_BACKGROUND_SYNC_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Zero it to start. It must not move until it is joined. */
typedef struct {
    pthread_t thread;
    bool started;
    atomic_bool busy;
    int fd;
    int cause;     /* of the first failure */
    uint64_t size; /* of the file when the last sync started */
} gk_background_sync;

/* Starts a sync if the file has grown enough and none is under way. The descriptor must stay open
 * until the next join. */
void gk_background_sync_offer(gk_background_sync *sync, int fd, uint64_t size);

/* Waits for any sync, and returns 0 or the errno value of one that has failed. The system reports a
 * failed write only once, so a later fsync would not. */
int gk_background_sync_join(gk_background_sync *sync);

#endif
