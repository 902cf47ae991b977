#include "base/background_sync.h"

#include <errno.h>
#include <unistd.h>

enum { STEP = 32 << 20, STACK_SIZE = 256 << 10 };

static void *run(void *argument) {
    gk_background_sync *sync = argument;
    if (fsync(sync->fd)) sync->cause = errno;
    atomic_store(&sync->busy, false);
    return NULL;
}

/* If no thread can be started, the closing fsync has more to do. */
void gk_background_sync_offer(gk_background_sync *sync, int fd, uint64_t size) {
    pthread_attr_t attributes;
    if (size < sync->size + STEP || atomic_load(&sync->busy) || gk_background_sync_join(sync) ||
        pthread_attr_init(&attributes))
        return;
    sync->fd = fd;
    sync->size = size;
    atomic_store(&sync->busy, true);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sync->started = pthread_create(&sync->thread, &attributes, run, sync) == 0;
    pthread_attr_destroy(&attributes);
}

int gk_background_sync_join(gk_background_sync *sync) {
    if (sync->started) pthread_join(sync->thread, NULL);
    sync->started = false;
    return sync->cause;
}
