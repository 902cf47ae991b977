#include "store/container/seal.h"

#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/hash.h"
#include "store/format.h"

/* The footer is four words: the number of extents, the hash, the format and the magic. */
enum { EXTENT_SIZE = 16, FOOTER_SIZE = 32, PIECE_SIZE = 4096 };
static const char magic[8] = {'G', 'R', 'A', 'P', 'H', 'K', 'L', 'N'};

/* Hashes the list of extents and then each piece of them, seeding each hash with the one before.
 * Returns 0 or an errno value. */
static int hash_extents(int fd, gk_bytes list, uint64_t size, uint64_t *hash) {
    uint8_t piece[PIECE_SIZE];
    uint64_t reached = 0;
    *hash = gk_hash(list, size);
    for (size_t at = 0; at < list.size; at += EXTENT_SIZE) {
        gk_extent extent = {gk_load64(list.data + at), gk_load64(list.data + at + 8)};
        if (extent.offset < reached || extent.offset > size || extent.size > size - extent.offset)
            return ENODATA;
        for (reached = extent.offset; reached < extent.offset + extent.size;
             reached += PIECE_SIZE) {
            int cause = gk_read_at(fd, piece, PIECE_SIZE, reached);
            if (cause) return cause;
            *hash = gk_hash((gk_bytes){piece, PIECE_SIZE}, *hash);
        }
    }
    return 0;
}

static int compare_extents(const void *a, const void *b) {
    return gk_compare_numbers(((const gk_extent *)a)->offset, ((const gk_extent *)b)->offset);
}

static void list_gaps(gk_buf *list, uint64_t size, const gk_extent *blocks, size_t count) {
    uint64_t reached = 0;
    for (size_t i = 0; i <= count; i++) {
        gk_extent block = i < count ? blocks[i] : (gk_extent){size, 0};
        if (block.offset > reached) {
            gk_buf_add64(list, reached);
            gk_buf_add64(list, block.offset - reached);
        }
        reached = block.offset + block.size;
    }
}

gk_status gk_seal_write(int fd, const char *path, uint64_t size, gk_extent *blocks, size_t count,
                        gk_error *error) {
    gk_buf seal = {0};
    uint64_t hash = 0;
    qsort(blocks, count, sizeof *blocks, compare_extents);
    list_gaps(&seal, size, blocks, count);
    int cause = seal.failed ? ENOMEM : hash_extents(fd, gk_buf_bytes(&seal), size, &hash);
    gk_buf_add64(&seal, seal.size / EXTENT_SIZE);
    gk_buf_add64(&seal, hash);
    gk_buf_add64(&seal, GK_FORMAT);
    gk_buf_add(&seal, magic, sizeof magic);
    if (!cause) cause = seal.failed ? ENOMEM : gk_write_at(fd, seal.data, seal.size, size);
    gk_buf_release(&seal);
    return cause ? gk_fail_system(error, cause, "cannot write %s", path) : GK_OK;
}

static gk_status read_footer(int fd, const char *path, uint64_t file_size,
                             uint8_t footer[static FOOTER_SIZE], gk_error *error) {
    int cause = file_size < FOOTER_SIZE
                    ? ENODATA
                    : gk_read_at(fd, footer, FOOTER_SIZE, file_size - FOOTER_SIZE);
    if (cause && cause != ENODATA) return gk_fail_system(error, cause, "cannot read %s", path);
    if (cause || memcmp(footer + 24, magic, sizeof magic) != 0)
        return gk_fail(error, GK_DAMAGED,
                       "%s is not a graphkiln store, or its end is missing or damaged", path);
    uint64_t format = gk_load64(footer + 16);
    if (format > GK_FORMAT)
        return gk_fail(error, GK_UNSUPPORTED,
                       "%s has store format %llu, and this graphkiln reads up to %d; upgrade it",
                       path, (unsigned long long)format, GK_FORMAT);
    if (format == 0 || gk_load64(footer) > (file_size - FOOTER_SIZE) / PIECE_SIZE)
        return gk_fail_damaged(error, path, "its seal is malformed");
    return GK_OK;
}

gk_status gk_seal_check(int fd, const char *path, uint64_t file_size, uint64_t *size,
                        gk_error *error) {
    uint8_t footer[FOOTER_SIZE];
    gk_status status = read_footer(fd, path, file_size, footer, error);
    if (status) return status;
    size_t list_size = gk_load64(footer) * EXTENT_SIZE;
    *size = file_size - FOOTER_SIZE - list_size;
    uint8_t *list = gk_alloc(NULL, list_size, 1);
    uint64_t hash = 0;
    int cause = list ? gk_read_at(fd, list, list_size, *size) : ENOMEM;
    if (!cause) cause = hash_extents(fd, (gk_bytes){list, list_size}, *size, &hash);
    gk_free(list);
    if (cause && cause != ENODATA) return gk_fail_system(error, cause, "cannot read %s", path);
    if (cause || hash != gk_load64(footer + 8))
        return gk_fail_damaged(error, path, "its tree pages fail their checksum");
    return GK_OK;
}
