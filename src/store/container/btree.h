/* Lists the blocks of an LMDB environment once, so that reads need not go through its B-tree. */
#ifndef GK_STORE_CONTAINER_BTREE_H
#define GK_STORE_CONTAINER_BTREE_H

#include <lmdb.h>

#include "store/container/table.h"

/* Checks that an environment which LMDB has just created has the pages of the format. Returns an
 * LMDB result. */
int gk_btree_check_data_version(int fd);

/* Reports that the LMDB in use cannot open or write a store, as GK_UNSUPPORTED. */
gk_status gk_fail_lmdb_version(gk_error *error, const char *verb, const char *path);

/* Fills in the tables, whose blocks point into the environment's map. It reads no block. Returns an
 * LMDB result. */
int gk_btree_list(MDB_env *env, const char *path, gk_table tables[static GK_TABLES]);

void gk_btree_release(gk_table tables[static GK_TABLES]);

/* Returns the pages that a block fills, with LMDB's header at their start. */
static inline gk_bytes gk_block_pages(const gk_block *block) {
    return (gk_bytes){block->bytes.data - GK_PAGE_HEADER_SIZE,
                      block->bytes.size + GK_PAGE_HEADER_SIZE};
}

/* Returns the start of the map, which follows from the page number in a block's header. */
static inline const uint8_t *gk_block_map(const gk_block *block, size_t page_size) {
    const uint8_t *header = gk_block_pages(block).data;
    return header - gk_load64(header) * page_size;
}

#endif
