#include "server/common/store_handle.h"

#include "server/common/change_detector.h"

enum { SPARE_READERS = 16 }; /* a new one would have to make its decompressor */

typedef struct gk_edition {
    gk_store *store;
    gk_witness witness;
    size_t holders; /* the loans, and the shelf while it is the current one */
    gk_reader *spare[SPARE_READERS];
    size_t spare_count;
} edition;

/* Keeps the reader if there is room. Closing happens outside the lock. */
static void let_go(gk_shelf *shelf, edition *held, gk_reader *reader) {
    if (!held) return;
    pthread_mutex_lock(&shelf->lock);
    bool keeps = reader && held->spare_count < SPARE_READERS;
    if (keeps) held->spare[held->spare_count++] = reader;
    bool last = --held->holders == 0;
    shelf->open -= last;
    pthread_mutex_unlock(&shelf->lock);
    if (!keeps) gk_reader_close(reader);
    if (!last) return;
    while (held->spare_count)
        gk_reader_close(held->spare[--held->spare_count]);
    gk_witness_release(&held->witness);
    gk_store_close(held->store);
    gk_free(held);
}

gk_status gk_shelf_put(gk_shelf *shelf, gk_store *store, gk_error *error) {
    edition *made = gk_alloc(NULL, 1, sizeof *made);
    if (!made) return gk_store_close(store), gk_fail_memory(error, NULL);
    *made = (edition){store, GK_WITNESS_INIT, .holders = 1};
    pthread_mutex_lock(&shelf->lock);
    edition *old = shelf->current;
    shelf->current = made;
    shelf->open++;
    pthread_mutex_unlock(&shelf->lock);
    if (old) gk_store_disable_blob_cache(old->store);
    let_go(shelf, old, NULL);
    return GK_OK;
}

void gk_shelf_release(gk_shelf *shelf) {
    let_go(shelf, shelf->current, NULL);
    pthread_mutex_destroy(&shelf->lock);
}

gk_status gk_shelf_lend(gk_shelf *shelf, gk_loan *loan, gk_error *error) {
    pthread_mutex_lock(&shelf->lock);
    edition *current = shelf->current;
    current->holders++;
    *loan =
        (gk_loan){current, current->spare_count ? current->spare[--current->spare_count] : NULL};
    pthread_mutex_unlock(&shelf->lock);
    gk_status status = loan->reader ? GK_OK : gk_reader_open(current->store, &loan->reader, error);
    if (status) gk_shelf_take_back(shelf, loan);
    return status;
}

gk_status gk_loan_check(const gk_loan *loan, gk_error *error) {
    return gk_witness_check(&loan->edition->witness, loan->edition->store, error);
}

void gk_shelf_take_back(gk_shelf *shelf, gk_loan *loan) {
    let_go(shelf, loan->edition, loan->reader);
    *loan = (gk_loan){0};
}

size_t gk_shelf_open_count(gk_shelf *shelf) {
    pthread_mutex_lock(&shelf->lock);
    size_t open = shelf->open;
    pthread_mutex_unlock(&shelf->lock);
    return open;
}
