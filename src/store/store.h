/* An open store, for the layers that need more of it than graphkiln/reader.h gives.
 *
 * A build and a read pass through the subfolders in opposite directions:
 *
 *    cells, keys, edges --> encoding/ --> chunks --> container/writer.h --> file
 *    file --> container/table.h --> chunks --> encoding/ --> scan/ --> values
 *
 * catalog/ has the names and counts that both need. An open store holds its catalog and a list of
 * its blocks in memory, and reads all else through the file's map. */
#ifndef GK_STORE_STORE_H
#define GK_STORE_STORE_H

#include <pthread.h>

#include "base/file.h"
#include "graphkiln/reader.h"
#include "store/catalog/catalog.h"
#include "store/container/seal.h"
#include "store/container/table.h"
#include "store/encoding/column_reader.h"

struct gk_store {
    char *path;
    char *absolute_path; /* the path from the root, with its links unresolved */
    struct stat file;    /* as it was when it was opened */
    gk_seal seal;
    size_t page_size;
    struct MDB_env *env;
    gk_bytes map; /* the part of LMDB's map that has the blocks */
    gk_table tables[GK_TABLES];
    gk_catalog catalog; /* Its schema has no `json` until gk_store_schema is called. */
    atomic_bool has_json;
    pthread_mutex_t json_lock;
    atomic_size_t further_references; /* beside that of whoever opened it */
};

/* Keeps the store open until one more call of gk_store_close, and returns it. */
gk_store *gk_store_retain(gk_store *store);

/* Returns a reader of one of the two tables of columns. The budget may be NULL. */
gk_column_reader gk_store_columns(const gk_store *store, gk_table_id table, gk_budget *budget);

/* Returns the descriptor of the open file, which the store owns. */
int gk_store_descriptor(const gk_store *store);

/* Fails if the file has been written to since it was opened. */
gk_status gk_store_check_unchanged(const gk_store *store, gk_error *error);

/* Returns whether every block matches its checksum now, even one that has been checked before. */
bool gk_store_blocks_are_intact(const gk_store *store);

/* Checks every block against its checksum. With the seal, that covers every byte that is read. */
gk_status gk_store_check_blocks(const gk_store *store, gk_error *error);

/* Releases the pages that have been read, so that a scan does not keep the file resident. */
void gk_store_release_pages(const gk_store *store);

#endif
