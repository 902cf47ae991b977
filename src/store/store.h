/* An open store and a thread's reader of it, for the layers that read more than the public API. */
#ifndef GK_STORE_STORE_H
#define GK_STORE_STORE_H

#include "base/file.h"
#include "graphkiln/reader.h"
#include "store/catalog/catalog.h"
#include "store/container/table.h"

struct gk_store {
    char *path;
    char *absolute_path; /* the same, whatever the current folder is later; links are kept */
    struct stat file;    /* when it was opened */
    size_t page_size;
    struct MDB_env *env;
    gk_bytes map; /* the part of LMDB's map that has the blocks */
    gk_table tables[GK_TABLES];
    gk_catalog catalog;
};

/* The descriptor of the open file. The store owns it. */
int gk_store_descriptor(const gk_store *store);

/* Fails if the file has been written to since it was opened. */
gk_status gk_store_check_unchanged(const gk_store *store, gk_error *error);

/* From now on its readers share what they decompress, up to `limit` bytes. Call it before there are
 * any. */
void gk_store_enable_blob_cache(gk_store *store, size_t limit);

/* Frees what they share, while they may still be reading, and keeps no more. */
void gk_store_disable_blob_cache(gk_store *store);

/* Whether both list the same blocks at the same places, by their checksums. */
bool gk_store_has_same_blocks(const gk_store *a, const gk_store *b);

/* Checks every block against its checksum. With the seal, that covers every byte that is read. */
gk_status gk_store_check_blocks(const gk_store *store, gk_error *error);

/* Lets go of the pages that have been read, so that a scan does not keep the file resident. */
void gk_store_release_pages(const gk_store *store);

#include "store/encoding/adjacency.h" /* forwarded */
#include "store/scan/reader.h"        /* forwarded */

#endif
