#include "store/table.h"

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

static size_t chunk_count(const gk_block *block) {
    return gk_load32(block->bytes.data + block->bytes.size - GK_BLOCK_FOOTER);
}

static const uint8_t *directory(const gk_block *block) {
    return block->bytes.data + block->bytes.size - GK_BLOCK_FOOTER -
           chunk_count(block) * GK_BLOCK_ENTRY;
}

/* Whether the directory fits, ascends and stays inside the block. */
static bool well_formed(const gk_block *block) {
    size_t size = block->bytes.size;
    size_t count = size >= GK_BLOCK_FOOTER ? chunk_count(block) : 0;
    if (count == 0 || count > (size - GK_BLOCK_FOOTER) / GK_BLOCK_ENTRY) return false;
    const uint8_t *entry = directory(block);
    uint64_t position = 0;
    size_t end = 0;
    for (size_t i = 0; i < count; i++, entry += GK_BLOCK_ENTRY) {
        if (gk_load64(entry) < position || gk_load32(entry + 8) < end) return false;
        position = gk_load64(entry);
        end = gk_load32(entry + 8);
    }
    return position == block->position && end <= (size_t)(directory(block) - block->bytes.data);
}

/* Two threads may both check a block; they agree. */
static gk_status check(const gk_table *table, gk_block *block, gk_error *error) {
    if (atomic_load_explicit(&block->checked, memory_order_relaxed)) return GK_OK;
    if (gk_hash(block->bytes, 0) != block->checksum) {
        describe_damage(error, table, "fails its checksum");
        return GK_DAMAGED;
    }
    if (!well_formed(block)) return gk_fail_malformed(error, table);
    atomic_store_explicit(&block->checked, true, memory_order_relaxed);
    return GK_OK;
}

static void move_within_block(gk_chunk *chunk, size_t index) {
    const gk_block *block = &chunk->table->blocks[chunk->block];
    const uint8_t *entry = directory(block) + index * GK_BLOCK_ENTRY;
    size_t start = index ? gk_load32(entry - 4) : 0;
    chunk->index = index;
    chunk->position = gk_load64(entry);
    chunk->bytes = (gk_bytes){block->bytes.data + start, gk_load32(entry + 8) - start};
}

static gk_status enter_block(const gk_table *table, size_t block, gk_chunk *chunk,
                             gk_error *error) {
    if (block >= table->block_count) return GK_DONE;
    gk_status status = check(table, &table->blocks[block], error);
    if (status) return status;
    chunk->table = table;
    chunk->block = block;
    move_within_block(chunk, 0);
    return GK_OK;
}

static size_t block_of(const gk_table *table, uint64_t position) {
    size_t low = 0;
    for (size_t high = table->block_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (table->blocks[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gk_status gk_table_seek(const gk_table *table, uint64_t position, gk_chunk *chunk,
                        gk_error *error) {
    gk_status status = enter_block(table, block_of(table, position), chunk, error);
    if (status) return status;
    const gk_block *block = &table->blocks[chunk->block];
    const uint8_t *entries = directory(block);
    size_t low = 0;
    for (size_t high = chunk_count(block) - 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (gk_load64(entries + middle * GK_BLOCK_ENTRY) < position)
            low = middle + 1;
        else
            high = middle;
    }
    move_within_block(chunk, low);
    return GK_OK;
}

gk_status gk_chunk_next(gk_chunk *chunk, gk_error *error) {
    if (chunk->index + 1 == chunk_count(&chunk->table->blocks[chunk->block]))
        return enter_block(chunk->table, chunk->block + 1, chunk, error);
    move_within_block(chunk, chunk->index + 1);
    return GK_OK;
}

static void search_within_block(gk_chunk *chunk, gk_chunk_test test, const void *context) {
    size_t low = 0;
    for (size_t high = chunk_count(&chunk->table->blocks[chunk->block]); high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        move_within_block(chunk, middle);
        *(test(context, chunk) ? &low : &high) = middle;
    }
    move_within_block(chunk, low);
}

gk_status gk_table_search(const gk_table *table, gk_chunk_test test, const void *context,
                          gk_chunk *chunk, gk_error *error) {
    size_t low = 0;
    for (size_t high = table->block_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        gk_status status = enter_block(table, middle, chunk, error);
        if (status) return status;
        *(test(context, chunk) ? &low : &high) = middle;
    }
    gk_status status = enter_block(table, low, chunk, error);
    if (!status) search_within_block(chunk, test, context);
    return status;
}
