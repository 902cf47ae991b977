#include "store/container/table.h"

#include <stdio.h>

#include "base/hash.h"

static void describe_damage(gk_error *error, const gk_table *table, const char *fault) {
    char what[96];
    snprintf(what, sizeof what, "a block of its %s table %s", gk_table_name(table->id), fault);
    (void)gk_fail_damaged(error, table->path, what);
}

void gk_error_set_malformed(gk_error *error, const gk_table *table) {
    describe_damage(error, table, "is malformed");
}

static const uint8_t *directory_of(const gk_block *block, size_t count) {
    return block->bytes.data + block->bytes.size - GK_BLOCK_FOOTER_SIZE -
           count * GK_BLOCK_ENTRY_SIZE;
}

static size_t chunk_count(const gk_block *block) {
    return atomic_load_explicit(&block->chunk_count, memory_order_acquire);
}

static const uint8_t *directory(const gk_block *block) {
    return directory_of(block, chunk_count(block));
}

/* Returns the number of chunks, or 0 unless the directory fits, ascends and points only inside the
 * block. */
static uint32_t count_chunks(const gk_block *block) {
    size_t size = block->bytes.size;
    uint32_t count = size >= GK_BLOCK_FOOTER_SIZE ? gk_load32(directory_of(block, 0)) : 0;
    if (count == 0 || count > (size - GK_BLOCK_FOOTER_SIZE) / GK_BLOCK_ENTRY_SIZE) return 0;
    const uint8_t *entry = directory_of(block, count);
    size_t room = (size_t)(entry - block->bytes.data);
    uint64_t position = 0;
    size_t end = 0;
    for (size_t i = 0; i < count; i++, entry += GK_BLOCK_ENTRY_SIZE) {
        if (gk_load64(entry) < position || gk_load32(entry + 8) < end) return 0;
        position = gk_load64(entry);
        end = gk_load32(entry + 8);
    }
    return position == block->position && end <= room ? count : 0;
}

/* Checks a block's checksum and directory. Two threads may do so at once, since both then store the
 * same values. */
static gk_status check_block(const gk_table *table, gk_block *block, gk_error *error) {
    if (gk_hash(block->bytes, 0) != block->checksum) {
        describe_damage(error, table, "fails its checksum");
        return GK_DAMAGED;
    }
    uint32_t count = count_chunks(block);
    if (count == 0) return gk_fail_malformed(error, table);
    block->first_position = gk_load64(directory_of(block, count));
    block->first_size = gk_load32(directory_of(block, count) + 8);
    block->chunk_count = count;
    return GK_OK;
}

/* Prefetches a block's directory and returns it. A search of it would otherwise wait for one cache
 * miss after another. */
static const uint8_t *prefetch_directory(const gk_block *block) {
    gk_prefetch_start((gk_bytes){directory(block), chunk_count(block) * GK_BLOCK_ENTRY_SIZE}, 1536);
    return directory(block);
}

static void move_within_block(gk_chunk *chunk, size_t index) {
    const gk_block *block = &chunk->table->blocks[chunk->block];
    const uint8_t *entry = directory(block) + index * GK_BLOCK_ENTRY_SIZE;
    size_t start = index ? gk_load32(entry - 4) : 0;
    chunk->index = index;
    chunk->position = gk_load64(entry);
    chunk->bytes = (gk_bytes){block->bytes.data + start, gk_load32(entry + 8) - start};
}

gk_status gk_table_seek_block(const gk_table *table, size_t number, gk_chunk *chunk,
                              gk_error *error) {
    if (number >= table->block_count) return GK_DONE;
    gk_block *block = &table->blocks[number];
    gk_status status = chunk_count(block) ? GK_OK : check_block(table, block, error);
    if (!status)
        *chunk = (gk_chunk){
            table, number, 0, block->first_position, {block->bytes.data, block->first_size}};
    return status;
}

/* Finds the block that holds a position. This binary search and the next have no branch to
 * mispredict. */
static size_t block_of(const gk_table *table, uint64_t position) {
    size_t low = 0;
    for (size_t size = table->block_count; size > 0; size /= 2)
        low += (table->blocks[low + size / 2].position < position) * (size - size / 2);
    return low;
}

/* Counts the chunks of a checked block whose positions are below this one. */
static size_t count_below(const gk_block *block, uint64_t position) {
    if (position <= block->first_position) return 0;
    if (position > block->position) return chunk_count(block);
    const uint8_t *entries = directory(block);
    size_t low = 0;
    for (size_t size = chunk_count(block) - 1; size > 0; size /= 2)
        low += (gk_load64(entries + (low + size / 2) * GK_BLOCK_ENTRY_SIZE) < position) *
               (size - size / 2);
    return low;
}

void gk_table_prefetch(const gk_table *table, uint64_t position) {
    size_t number = block_of(table, position);
    if (number < table->block_count) prefetch_directory(&table->blocks[number]);
}

gk_status gk_table_seek(const gk_table *table, uint64_t position, gk_chunk *chunk,
                        gk_error *error) {
    gk_status status = gk_table_seek_block(table, block_of(table, position), chunk, error);
    if (status) return status;
    const gk_block *block = &table->blocks[chunk->block];
    prefetch_directory(block);
    move_within_block(chunk, count_below(block, position));
    return GK_OK;
}

gk_status gk_chunk_next(gk_chunk *chunk, gk_error *error) {
    if (chunk->index + 1 == chunk_count(&chunk->table->blocks[chunk->block]))
        return gk_table_seek_block(chunk->table, chunk->block + 1, chunk, error);
    move_within_block(chunk, chunk->index + 1);
    return GK_OK;
}

static void search_within_block(gk_chunk *chunk, uint64_t first, uint64_t end, gk_chunk_test test,
                                const void *context) {
    const gk_block *block = &chunk->table->blocks[chunk->block];
    const uint8_t *entries = prefetch_directory(block);
    size_t low = count_below(block, first);
    for (size_t high = count_below(block, end); high > low + 1;) {
        size_t middle = low + (high - low) / 2;
        /* Prefetch the chunks that the next two steps may look at. */
        for (size_t eighth = 1; eighth < 8; eighth++) {
            size_t later = low + (high - low) * eighth / 8;
            if (later)
                __builtin_prefetch(block->bytes.data +
                                   gk_load32(entries + later * GK_BLOCK_ENTRY_SIZE - 4));
        }
        move_within_block(chunk, middle);
        *(test(context, chunk) ? &low : &high) = middle;
    }
    move_within_block(chunk, low);
}

gk_status gk_table_search(const gk_table *table, uint64_t first, uint64_t end, gk_chunk_test test,
                          const void *context, gk_chunk *chunk, gk_error *error) {
    size_t low = block_of(table, first);
    for (size_t high = gk_min(block_of(table, end) + 1, table->block_count); high > low + 1;) {
        size_t middle = low + (high - low) / 2;
        __builtin_prefetch(table->blocks[low + (middle - low) / 2].bytes.data);
        __builtin_prefetch(table->blocks[middle + (high - middle) / 2].bytes.data);
        gk_status status = gk_table_seek_block(table, middle, chunk, error);
        if (status) return status;
        *(chunk->position < end && test(context, chunk) ? &low : &high) = middle;
    }
    gk_status status = gk_table_seek_block(table, low, chunk, error);
    if (!status) search_within_block(chunk, first, end, test, context);
    return status;
}
