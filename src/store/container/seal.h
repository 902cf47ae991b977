/* Writes and checks the seal: the end of the file, which says what a reader must know, and has a
 * checksum of LMDB's own pages.
 *
 * LMDB trusts its meta, branch and leaf pages and crashes on damaged ones. The seal lists every
 * extent of the file that holds no block, with a hash of their bytes, and is checked before LMDB
 * sees the file. The leaves in turn hold the blocks' checksums.
 *
 * An addition to the format is a feature with a name. A reader refuses a store that requires a
 * feature which it does not know, and passes over an optional one. None has been defined so far. */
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

typedef struct {
    unsigned format;
    uint64_t size;            /* of the part of the file that is LMDB's */
    gk_buf optional_features; /* their names, with a space between them */
} gk_seal;

/* Checks a file of `file_size` bytes, and that this version can read it. Zero the seal first, and
 * release its buffer after a failure too. */
gk_status gk_seal_check(int fd, const char *path, uint64_t file_size, gk_seal *seal,
                        gk_error *error);

#endif
