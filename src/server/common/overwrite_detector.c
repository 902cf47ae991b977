#include "server/common/overwrite_detector.h"

#include <errno.h>
#include <stdio.h>

/* Checks every block. A store checks a block only once, so the file is opened a second time. It is
 * opened by its descriptor, since the path may lead to another file by now. */
static gk_status check_whole(const gk_store *store, gk_error *error) {
    char path[32];
    gk_store *again;
    snprintf(path, sizeof path, "/proc/self/fd/%d", gk_store_descriptor(store));
    gk_status status = gk_store_open(path, &again, error);
    if (!status)
        status = gk_store_has_same_blocks(store, again) ? gk_store_check_blocks(again, error)
                                                        : GK_DAMAGED;
    if (!status) status = gk_store_check_unchanged(again, error);
    gk_store_close(again);
    return status == GK_UNSUPPORTED ? GK_DAMAGED : status;
}

/* Checks the file unless the result for its modification time is known. A lack of memory or of
 * descriptors says nothing about the file, and is not remembered. */
static gk_status check_once(gk_overwrite_detector *detector, const gk_store *store,
                            gk_error *error) {
    struct stat now;
    if (fstat(gk_store_descriptor(store), &now))
        return gk_fail_system(error, errno, "cannot check %s", store->path);
    if (now.st_size != store->file.st_size) return GK_DAMAGED;
    if (!gk_same_content(&now, &detector->file)) {
        gk_status status = check_whole(store, error);
        if (status && status != GK_DAMAGED) return status;
        detector->file = now;
        detector->is_intact = !status;
    }
    return detector->is_intact ? GK_OK : GK_DAMAGED;
}

gk_status gk_overwrite_detector_check(gk_overwrite_detector *detector, const gk_store *store,
                                      gk_error *error) {
    gk_status status = gk_store_check_unchanged(store, error);
    if (status != GK_DAMAGED) return status;
    pthread_mutex_lock(&detector->lock);
    status = check_once(detector, store, error);
    pthread_mutex_unlock(&detector->lock);
    if (status != GK_DAMAGED) return status;
    return gk_fail(error, status,
                   "the store was written to in place; send SIGHUP once it is whole, and next time "
                   "replace it with mv");
}

void gk_overwrite_detector_release(gk_overwrite_detector *detector) {
    pthread_mutex_destroy(&detector->lock);
}
