/* The store that is served, and older ones for as long as someone reads them. Safe for many
 * threads. */
#ifndef GK_SERVER_COMMON_STORE_HANDLE_H
#define GK_SERVER_COMMON_STORE_HANDLE_H

#include <pthread.h>

#include "store/store.h"

typedef struct {
    pthread_mutex_t lock;
    struct gk_edition *current;
    size_t open; /* stores */
} gk_shelf;

/* A reader of the store as it was when it was borrowed. All zeros is none. */
typedef struct {
    struct gk_edition *edition;
    gk_reader *reader;
} gk_loan;

/* Takes over the store, even if it fails. */
gk_status gk_shelf_put(gk_shelf *shelf, gk_store *store, gk_error *error);

/* Every loan must be back. */
void gk_shelf_release(gk_shelf *shelf);

gk_status gk_shelf_lend(gk_shelf *shelf, gk_loan *loan, gk_error *error);
void gk_shelf_take_back(gk_shelf *shelf, gk_loan *loan);

/* Call it before reading. It fails if the file's bytes have changed: see witness.h. */
gk_status gk_loan_check(const gk_loan *loan, gk_error *error);

size_t gk_shelf_open_count(gk_shelf *shelf);

#endif
