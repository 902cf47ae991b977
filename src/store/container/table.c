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
    const uint8_t *copy = atomic_load_explicit(&block->directory, memory_order_acquire);
    return copy ? copy : directory_of(block, chunk_count(block));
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

bool gk_block_is_intact(const gk_block *block) {
    return gk_hash(block->bytes, 0) == block->checksum;
}

/* Checks a block's checksum and directory. Two threads may do so at once, since both then store the
 * same values. */
static gk_status check_block(const gk_table *table, gk_block *block, gk_error *error) {
    if (!gk_block_is_intact(block)) {
        describe_damage(error, table, "fails its checksum");
        return GK_DAMAGED;
    }
    uint32_t count = count_chunks(block);
    if (count == 0) return gk_fail_malformed(error, table);
    block->first_position = gk_load64(directory_of(block, count));
    block->first_size =
        (uint32_t)gk_min(gk_load32(directory_of(block, count) + 8), block->bytes.size);
    block->chunk_count = count;
    return GK_OK;
}

/* Copies the directory of a checked block, if that is still to do, and prefetches it. */
static void fetch_directory(gk_block *block) {
    size_t size = chunk_count(block) * GK_BLOCK_ENTRY_SIZE;
    uint8_t *known = atomic_load_explicit(&block->directory, memory_order_acquire);
    if (known) {
        gk_prefetch_start((gk_bytes){known, size}, 1536);
        return;
    }
    uint8_t *copy = gk_resize(NULL, NULL, size);
    if (copy) memcpy(copy, directory_of(block, chunk_count(block)), size);
    if (!atomic_compare_exchange_strong(&block->directory, &known, copy)) gk_free(copy);
}

/* The chunk stays within its block even if the file has been written to since that was checked. */
static void move_within_block(gk_chunk *chunk, size_t index) {
    const gk_block *block = &chunk->table->blocks[chunk->block];
    const uint8_t *entry = directory(block) + index * GK_BLOCK_ENTRY_SIZE;
    size_t end = gk_min(gk_load32(entry + 8), block->bytes.size);
    size_t start = index ? gk_min(gk_load32(entry - 4), end) : 0;
    chunk->index = index;
    chunk->position = gk_load64(entry);
    chunk->bytes = (gk_bytes){block->bytes.data + start, end - start};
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

void gk_table_make_guide(gk_table *table) {
    size_t count = table->block_count;
    if (count < 2 || count > UINT32_MAX) return;
    uint64_t last = table->blocks[count - 1].position;
    while (last >> table->guide_shift > 2 * count)
        table->guide_shift++;
    size_t size = (last >> table->guide_shift) + 2;
    table->guide = gk_alloc(NULL, size, sizeof *table->guide);
    for (uint32_t i = 0, before = 0; table->guide && i < size; i++) {
        while (before < count && table->blocks[before].position >> table->guide_shift < i)
            before++;
        table->guide[i] = before;
    }
}

/* Finds the block that holds a position. This binary search and the next have no branch to
 * mispredict. */
static size_t block_of(const gk_table *table, uint64_t position) {
    size_t low = 0;
    size_t size = table->block_count;
    if (table->guide) {
        if (position > table->blocks[size - 1].position) return size;
        low = table->guide[position >> table->guide_shift];
        size = table->guide[(position >> table->guide_shift) + 1] - low;
    }
    for (; size > 0; size /= 2)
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
    if (number < table->block_count && chunk_count(&table->blocks[number]))
        fetch_directory(&table->blocks[number]);
}

gk_status gk_table_seek(const gk_table *table, uint64_t position, gk_chunk *chunk,
                        gk_error *error) {
    gk_status status = gk_table_seek_block(table, block_of(table, position), chunk, error);
    if (status) return status;
    gk_block *block = &table->blocks[chunk->block];
    fetch_directory(block);
    move_within_block(chunk, count_below(block, position));
    return GK_OK;
}

gk_status gk_chunk_next(gk_chunk *chunk, gk_error *error) {
    if (chunk->index + 1 == chunk_count(&chunk->table->blocks[chunk->block]))
        return gk_table_seek_block(chunk->table, chunk->block + 1, chunk, error);
    move_within_block(chunk, chunk->index + 1);
    return GK_OK;
}

/* Returns the room for the summaries of a checked block, or NULL if there is no memory for it. */
static atomic_uint_least64_t *summaries_of(gk_block *block) {
    atomic_uint_least64_t *known = atomic_load_explicit(&block->summaries, memory_order_acquire);
    if (known) return known;
    atomic_uint_least64_t *made = gk_alloc(NULL, chunk_count(block), sizeof *made);
    if (atomic_compare_exchange_strong(&block->summaries, &known, made)) return made;
    gk_free(made);
    return known;
}

/* Tests a chunk of a checked block, by its summary alone if it can. */
static bool passes(const gk_chunk_search *search, gk_chunk *chunk, size_t index,
                   atomic_uint_least64_t *remembered) {
    uint64_t summary = remembered ? atomic_load_explicit(remembered, memory_order_relaxed) : 0;
    if (summary && summary != search->summary) return summary < search->summary;
    if (index) move_within_block(chunk, index);
    if (search->summarize && !summary) {
        summary = search->summarize(chunk);
        if (remembered) atomic_store_explicit(remembered, summary, memory_order_relaxed);
        if (summary != search->summary) return summary < search->summary;
    }
    return search->test && search->test(search->context, chunk);
}

static void search_within_block(const gk_chunk_search *search, gk_chunk *chunk) {
    gk_block *block = &chunk->table->blocks[chunk->block];
    atomic_uint_least64_t *summaries = search->summarize ? summaries_of(block) : NULL;
    if (summaries)
        gk_prefetch_start((gk_bytes){(uint8_t *)summaries, chunk_count(block) * sizeof *summaries},
                          512);
    fetch_directory(block);
    size_t low = count_below(block, search->first);
    for (size_t high = count_below(block, search->end); high > low + 1;) {
        size_t middle = low + (high - low) / 2;
        *(passes(search, chunk, middle, summaries ? &summaries[middle] : NULL) ? &low : &high) =
            middle;
    }
    move_within_block(chunk, low);
}

gk_status gk_table_search(const gk_table *table, const gk_chunk_search *search, gk_chunk *chunk,
                          gk_error *error) {
    size_t low = block_of(table, search->first);
    size_t high = gk_min(block_of(table, search->end) + 1, table->block_count);
    while (high > low + 1) {
        size_t middle = low + (high - low) / 2;
        atomic_uint_least64_t *summary =
            search->summarize ? &table->blocks[middle].first_summary : NULL;
        gk_status status = gk_table_seek_block(table, middle, chunk, error);
        if (status) return status;
        *(chunk->position < search->end && passes(search, chunk, 0, summary) ? &low : &high) =
            middle;
    }
    gk_status status = gk_table_seek_block(table, low, chunk, error);
    if (!status) search_within_block(search, chunk);
    return status;
}

void gk_table_release_caches(gk_table *table) {
    for (size_t i = 0; i < table->block_count; i++) {
        gk_free(table->blocks[i].directory);
        gk_free(table->blocks[i].summaries);
    }
    gk_free(table->guide);
}
