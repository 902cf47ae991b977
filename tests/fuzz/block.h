/* Blocks for the targets that read a store's chunks. Each has the right checksum, and is allocated
 * at just its size, so that a read past it is seen. The caller frees its bytes. */
#ifndef BLOCK_H
#define BLOCK_H

#include "base/hash.h"
#include "fuzz.h"
#include "store/container/table.h"

/* Makes a block of one chunk. */
static inline gk_block make_block(gk_bytes chunk, uint64_t position) {
    size_t size = chunk.size + GK_BLOCK_ENTRY_SIZE + GK_BLOCK_FOOTER_SIZE;
    uint8_t *bytes = malloc(size);
    require(bytes);
    if (chunk.size) memcpy(bytes, chunk.data, chunk.size);
    gk_store64(bytes + chunk.size, position);
    gk_store32(bytes + chunk.size + 8, (uint32_t)chunk.size);
    gk_store32(bytes + chunk.size + GK_BLOCK_ENTRY_SIZE, 1);
    return (gk_block){position, {bytes, size}, .checksum = gk_hash((gk_bytes){bytes, size}, 0)};
}

/* Makes a block of any bytes, its directory included. */
static inline gk_block copy_block(gk_bytes whole, uint64_t position) {
    uint8_t *bytes = malloc(whole.size + (whole.size == 0));
    require(bytes);
    if (whole.size) memcpy(bytes, whole.data, whole.size);
    return (gk_block){position, {bytes, whole.size}, .checksum = gk_hash(whole, 0)};
}

#endif
