#include "server/common/store_handle.h"

#include "server/common/overwrite_detector.h"

enum { SPARE_READERS = 16 }; /* kept, since each new reader makes a decompressor */

typedef struct gk_store_version {
    gk_store *store;
    gk_overwrite_detector detector;
    size_t references; /* the leases, and the handle while this is its current store */
    gk_reader *spare[SPARE_READERS];
    size_t spare_count;
} store_version;

/* Drops one reference, and closes the store with the last. The reader is kept as a spare if there
 * is room. Closing happens outside the lock. */
static void unref(gk_store_handle *handle, store_version *version, gk_reader *reader) {
    if (!version) return;
    pthread_mutex_lock(&handle->lock);
    bool keeps = reader && version->spare_count < SPARE_READERS;
    if (keeps) version->spare[version->spare_count++] = reader;
    bool last = --version->references == 0;
    handle->open -= last;
    pthread_mutex_unlock(&handle->lock);
    if (!keeps) gk_reader_close(reader);
    if (!last) return;
    while (version->spare_count)
        gk_reader_close(version->spare[--version->spare_count]);
    pthread_mutex_destroy(&version->detector.lock);
    gk_store_close(version->store);
    gk_free(version);
}

gk_status gk_store_handle_replace(gk_store_handle *handle, gk_store *store, size_t faults,
                                  gk_error *error) {
    store_version *made = gk_alloc(NULL, 1, sizeof *made);
    if (!made) return gk_store_close(store), gk_fail_memory(error, NULL);
    *made = (store_version){store,
                            {store, &handle->faults, faults, .lock = PTHREAD_MUTEX_INITIALIZER},
                            .references = 1};
    pthread_mutex_lock(&handle->lock);
    store_version *old = handle->current;
    handle->current = made;
    handle->open++;
    pthread_mutex_unlock(&handle->lock);
    unref(handle, old, NULL);
    return GK_OK;
}

void gk_store_handle_release(gk_store_handle *handle) {
    unref(handle, handle->current, NULL);
    pthread_mutex_destroy(&handle->lock);
}

gk_status gk_lease_acquire(gk_store_handle *handle, gk_lease *lease, gk_error *error) {
    pthread_mutex_lock(&handle->lock);
    store_version *current = handle->current;
    current->references++;
    *lease =
        (gk_lease){current, current->spare_count ? current->spare[--current->spare_count] : NULL};
    pthread_mutex_unlock(&handle->lock);
    gk_status status =
        lease->reader ? GK_OK : gk_reader_open(current->store, &lease->reader, error);
    if (status) gk_lease_release(handle, lease);
    return status;
}

gk_status gk_lease_check(const gk_lease *lease, gk_error *error) {
    return gk_overwrite_detector_check(&lease->version->detector, false, error);
}

gk_status gk_lease_confirm(const gk_lease *lease, gk_error *error) {
    return gk_overwrite_detector_check(&lease->version->detector, true, error);
}

void gk_lease_release(gk_store_handle *handle, gk_lease *lease) {
    unref(handle, lease->version, lease->reader);
    *lease = (gk_lease){0};
}

size_t gk_store_handle_open_count(gk_store_handle *handle) {
    pthread_mutex_lock(&handle->lock);
    size_t open = handle->open;
    pthread_mutex_unlock(&handle->lock);
    return open;
}
