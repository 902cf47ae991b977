#include "server/common/overwrite_detector.h"

#include <errno.h>

/* Checks the blocks, unless the result for this state of the file is known. */
static bool is_intact(gk_overwrite_detector *detector, const struct stat *file, size_t faults) {
    if (file->st_size != detector->store->file.st_size) return false;
    pthread_mutex_lock(&detector->lock);
    if (!gk_same_content(file, &detector->file) || faults != detector->checked_faults) {
        detector->is_intact = gk_store_blocks_are_intact(detector->store);
        detector->file = *file;
        detector->checked_faults = faults;
    }
    bool intact = detector->is_intact;
    pthread_mutex_unlock(&detector->lock);
    return intact;
}

gk_status gk_overwrite_detector_check(gk_overwrite_detector *detector, bool has_read,
                                      gk_error *error) {
    const gk_store *store = detector->store;
    size_t faults = *detector->faults;
    struct stat file;
    if (fstat(gk_store_descriptor(store), &file))
        return gk_fail_system(error, errno, "cannot check %s", store->path);
    bool is_untouched = gk_same_content(&file, &store->file) && faults == detector->faults_at_open;
    if (!detector->is_tainted && (is_untouched || is_intact(detector, &file, faults))) return GK_OK;
    if (has_read) detector->is_tainted = true;
    return gk_fail(error, GK_DAMAGED,
                   "the store was written to in place, or its disk failed; send SIGHUP once it is "
                   "whole, and next time replace it with mv");
}
