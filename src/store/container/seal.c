#include "store/container/seal.h"

#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "store/format.h"

/* A seal is the extents, the terms and the footer. The terms are the names of the required and of
 * the optional features, the sizes of those two lists, and LMDB's data version; format 1 has none.
 * The footer is four words: the number of extents, the hash, the format and the magic. */
enum { EXTENT_SIZE = 16, TERMS_END_SIZE = 8, FOOTER_SIZE = 32, PIECE_SIZE = 4096 };
static const char magic[8] = {'G', 'R', 'A', 'P', 'H', 'K', 'L', 'N'};

/* Hashes the seal up to its footer, and then each piece of its extents, seeding each hash with the
 * one before. Returns 0 or an errno value. */
static int hash_extents(int fd, gk_bytes body, size_t count, uint64_t size, uint64_t *hash) {
    uint8_t piece[PIECE_SIZE];
    uint64_t reached = 0;
    *hash = gk_hash(body, size);
    for (size_t at = 0; at < count * EXTENT_SIZE; at += EXTENT_SIZE) {
        gk_extent extent = {gk_load64(body.data + at), gk_load64(body.data + at + 8)};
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
    size_t extents = seal.size / EXTENT_SIZE;
    uint8_t terms[TERMS_END_SIZE] = {0}; /* Both lists of features are empty. */
    gk_store32(terms + 4, GK_LMDB_DATA_VERSION);
    gk_buf_add(&seal, terms, sizeof terms);
    int cause = seal.failed ? ENOMEM : hash_extents(fd, gk_buf_bytes(&seal), extents, size, &hash);
    gk_buf_add64(&seal, extents);
    gk_buf_add64(&seal, hash);
    gk_buf_add64(&seal, GK_FORMAT);
    gk_buf_add(&seal, magic, sizeof magic);
    if (!cause) cause = seal.failed ? ENOMEM : gk_write_at(fd, seal.data, seal.size, size);
    gk_buf_release(&seal);
    return cause ? gk_fail_system(error, cause, "cannot write %s", path) : GK_OK;
}

/* What the end of the file says. */
typedef struct {
    size_t extent_count;
    size_t required_size;
    size_t optional_size;
    size_t body_size; /* of the extents and the terms */
    uint32_t data_version;
    uint64_t hash;
    uint64_t format;
} seal_end;

static gk_status read_end(int fd, const char *path, uint64_t file_size, seal_end *end,
                          gk_error *error) {
    uint8_t bytes[TERMS_END_SIZE + FOOTER_SIZE];
    const uint8_t *footer = bytes + TERMS_END_SIZE;
    int cause = file_size < sizeof bytes
                    ? ENODATA
                    : gk_read_at(fd, bytes, sizeof bytes, file_size - sizeof bytes);
    if (cause && cause != ENODATA) return gk_fail_system(error, cause, "cannot read %s", path);
    if (cause || memcmp(footer + 24, magic, sizeof magic) != 0)
        return gk_fail(error, GK_DAMAGED,
                       "%s is not a graphkiln store, or its end is missing or damaged", path);
    *end = (seal_end){.extent_count = gk_load64(footer),
                      .data_version = GK_LMDB_DATA_VERSION,
                      .hash = gk_load64(footer + 8),
                      .format = gk_load64(footer + 16)};
    if (end->format > GK_FORMAT)
        return gk_fail(error, GK_UNSUPPORTED,
                       "%s has store format %llu, and this graphkiln reads up to %d; upgrade it",
                       path, (unsigned long long)end->format, GK_FORMAT);
    if (end->format > 1) {
        end->required_size = gk_load16(bytes);
        end->optional_size = gk_load16(bytes + 2);
        end->data_version = gk_load32(bytes + 4);
        end->body_size = end->required_size + end->optional_size + TERMS_END_SIZE;
    }
    end->body_size += end->extent_count * EXTENT_SIZE;
    if (end->format == 0 || end->extent_count > file_size / PIECE_SIZE ||
        end->body_size > file_size - FOOTER_SIZE)
        return gk_fail_damaged(error, path, "its seal is malformed");
    return GK_OK;
}

static gk_status check_terms(const char *path, const seal_end *end, const uint8_t *body,
                             gk_seal *seal, gk_error *error) {
    gk_bytes required = {body + end->extent_count * EXTENT_SIZE, end->required_size};
    if (required.size)
        return gk_fail(error, GK_UNSUPPORTED,
                       "%s needs features that this graphkiln lacks: %s; upgrade it", path,
                       gk_quote(required).text);
    if (end->data_version != GK_LMDB_DATA_VERSION)
        return gk_fail(error, GK_UNSUPPORTED,
                       "%s has LMDB's data version %u, and this graphkiln reads %d; upgrade it",
                       path, end->data_version, GK_LMDB_DATA_VERSION);
    seal->optional_features.size = 0;
    if (end->optional_size)
        gk_buf_add(&seal->optional_features, required.data + required.size, end->optional_size);
    return gk_buf_check(&seal->optional_features, error);
}

gk_status gk_seal_check(int fd, const char *path, uint64_t file_size, gk_seal *seal,
                        gk_error *error) {
    seal_end end;
    gk_status status = read_end(fd, path, file_size, &end, error);
    if (status) return status;
    seal->format = (unsigned)end.format;
    seal->size = file_size - FOOTER_SIZE - end.body_size;
    uint8_t *body = gk_alloc(NULL, end.body_size, 1);
    uint64_t hash = 0;
    int cause = body ? gk_read_at(fd, body, end.body_size, seal->size) : ENOMEM;
    if (!cause)
        cause =
            hash_extents(fd, (gk_bytes){body, end.body_size}, end.extent_count, seal->size, &hash);
    if (cause && cause != ENODATA)
        status = gk_fail_system(error, cause, "cannot read %s", path);
    else if (cause || hash != end.hash)
        status = gk_fail_damaged(error, path, "its tree pages fail their checksum");
    else
        status = check_terms(path, &end, body, seal, error);
    gk_free(body);
    return status;
}
