/* Holds the store that is served, and keeps older ones open for as long as a request reads them. It
 * is safe for many threads. */
#ifndef GK_SERVER_COMMON_STORE_HANDLE_H
#define GK_SERVER_COMMON_STORE_HANDLE_H

#include <pthread.h>

#include "store/store.h"

typedef struct {
    pthread_mutex_t lock;
    struct gk_store_version *current;
    size_t open;          /* the number of open stores */
    atomic_size_t faults; /* the reads of any store's map that have faulted */
} gk_store_handle;

/* A reader of the store that was current when the lease was acquired. All zeros is no lease. */
typedef struct {
    struct gk_store_version *version;
    gk_reader *reader;
} gk_lease;

/* Makes `store` the current one. It takes over the store even if it fails. `faults` is what the
 * handle had counted before the store was opened. */
gk_status gk_store_handle_replace(gk_store_handle *handle, gk_store *store, size_t faults,
                                  gk_error *error);

/* Closes the current store. Every lease must have been released. */
void gk_store_handle_release(gk_store_handle *handle);

gk_status gk_lease_acquire(gk_store_handle *handle, gk_lease *lease, gk_error *error);
void gk_lease_release(gk_store_handle *handle, gk_lease *lease);

/* Fails if the file's bytes have changed, as overwrite_detector.h describes. Call it before
 * reading. */
gk_status gk_lease_check(const gk_lease *lease, gk_error *error);

/* Does the same during or after a read. Nothing that was read may be sent before this has passed.
 */
gk_status gk_lease_confirm(const gk_lease *lease, gk_error *error);

size_t gk_store_handle_open_count(gk_store_handle *handle);

#endif
