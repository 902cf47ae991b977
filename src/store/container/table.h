/* Finds chunks in a table of an open store. A block is checked against its checksum when it is
 * first used. Chunks point into the store's map. Many threads may use a table at once.
 *
 * A lookup's time goes into waiting for memory, mostly for pages of the map that no cache has. So
 * what leads to a chunk is kept close together on the heap: a guide from positions to blocks, a
 * copy of the directory of each block in which a position was sought, and a summary of each chunk
 * that a search has tested. That is at most 20 bytes for a chunk. Where there is no memory for it,
 * the map is read instead. */
#ifndef GK_STORE_CONTAINER_TABLE_H
#define GK_STORE_CONTAINER_TABLE_H

#include "base/buf.h"
#include "store/format.h"

typedef struct {
    uint64_t position; /* the position of its last chunk */
    gk_bytes bytes;    /* in the file's map */
    uint64_t checksum;
    /* These three are copied from the block's directory, so that a search need not touch that. The
     * count is 0 until the block has been checked. */
    atomic_uint chunk_count;
    atomic_uint first_size;
    atomic_uint_least64_t first_position;
    _Atomic(uint8_t *) directory; /* its copy, or NULL */
    /* These are the summaries of its first chunk and of them all. One that is not known is 0. */
    atomic_uint_least64_t first_summary;
    _Atomic(atomic_uint_least64_t *) summaries;
} gk_block;

typedef struct {
    const char *path; /* the store's path, for messages */
    gk_table_id id;
    unsigned guide_shift;
    gk_block *blocks;
    size_t block_count;
    /* For each value of position >> guide_shift, and one more: the blocks that end before it. */
    uint32_t *guide;
} gk_table;

typedef struct {
    const gk_table *table;
    size_t block;
    size_t index; /* within the block */
    uint64_t position;
    gk_bytes bytes;
} gk_chunk;

/* Returns whether a block's bytes match its checksum. */
bool gk_block_is_intact(const gk_block *block);

/* Makes the guide, once the blocks are listed. */
void gk_table_make_guide(gk_table *table);

/* Frees the guide, and what seeks and searches have left in the blocks. */
void gk_table_release_caches(gk_table *table);

/* The next four functions give GK_DONE when there is no such chunk. */

/* Finds the first chunk of a block. */
gk_status gk_table_seek_block(const gk_table *table, size_t number, gk_chunk *chunk,
                              gk_error *error);

/* Finds the first chunk whose position is at least `position`. */
gk_status gk_table_seek(const gk_table *table, uint64_t position, gk_chunk *chunk, gk_error *error);
gk_status gk_chunk_next(gk_chunk *chunk, gk_error *error);

/* A test of chunks by their content. A chunk passes if its summary is below the one here, or if
 * they are equal and it passes `test`. Those that pass must come before those that do not. */
typedef struct {
    uint64_t first; /* Only the chunks whose positions are in [first, end) are tested. */
    uint64_t end;
    /* Every search of one table has the same function here, or NULL to leave all to `test`. */
    uint64_t (*summarize)(const gk_chunk *chunk);
    uint64_t summary;
    bool (*test)(const void *context, const gk_chunk *chunk); /* NULL if none passes */
    const void *context;
} gk_chunk_search;

/* Finds the last chunk that passes. If none does, it finds what a seek of `first` would. */
gk_status gk_table_search(const gk_table *table, const gk_chunk_search *search, gk_chunk *chunk,
                          gk_error *error);

/* Starts to bring what a seek of the position will read into the processor's cache. */
void gk_table_prefetch(const gk_table *table, uint64_t position);

/* Reports a chunk that cannot be decoded, as GK_DAMAGED. */
void gk_error_set_malformed(gk_error *error, const gk_table *table);
#define gk_fail_malformed(error, table)                                                            \
    (gk_error_set_malformed(error, table), (gk_status)GK_DAMAGED)

#endif
