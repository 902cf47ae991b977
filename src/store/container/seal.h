/* Writes and checks the seal: the end of the file, which names the format and has a checksum of
 * LMDB's own pages.
 *
 * LMDB trusts its meta, branch and leaf pages and crashes on damaged ones. The seal lists every
 * extent of the file that holds no block, with a hash of their bytes, and is checked before LMDB
 * sees the file. The leaves in turn hold the blocks' checksums. */
#ifndef GK_STORE_CONTAINER_SEAL_H
#define GK_STORE_CONTAINER_SEAL_H

#include "base/buf.h"

typedef struct {
    uint64_t offset;
    uint64_t size;
} gk_extent;

/* Seals the first `size` bytes of a file, given where its blocks lie. It sorts `blocks`. */
gk_status gk_seal_write(int fd, const char *path, uint64_t size, gk_extent *blocks, size_t count,
                        gk_error *error);

/* Checks a file of `file_size` bytes, and gives the size of the part that is LMDB's. */
gk_status gk_seal_check(int fd, const char *path, uint64_t file_size, uint64_t *size,
                        gk_error *error);

#endif
