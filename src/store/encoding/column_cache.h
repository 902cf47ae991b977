/* Caches the readers of chunks of columns, for a query that visits rows in no order. That saves
 * taking a chunk's headers again, and above all decompressing its zstd frames again. It belongs to
 * one thread.
 *
 * The cache starts small, so that a scan stays in the processor's cache, and is emptied whenever it
 * is full. If many of the chunks in it had been loaded before, it grows towards its limit
 * instead. */
#ifndef GK_STORE_ENCODING_COLUMN_CACHE_H
#define GK_STORE_ENCODING_COLUMN_CACHE_H

#include "base/u64_map.h"
#include "store/encoding/column_reader.h"

typedef struct {
    gk_column_reader *prototype; /* the reader whose table and decompressor it uses */
    size_t limit;
    size_t capacity;    /* the bytes that it may hold for now */
    gk_budget held;     /* a budget without a limit, which measures the chunks */
    gk_buf chunks;      /* gk_column_reader */
    gk_u64_map indexes; /* a chunk's key to its index in `chunks`, plus one */
    gk_u64_map seen;    /* the keys of all chunks that it has ever held */
    size_t repeats;     /* how many of the newest chunks were among those */
    size_t recent[2];   /* the indexes of the last two chunks that were asked for */
} gk_column_cache;

/* Starts a cache, which must not move afterwards. What it holds is charged to `pool`, which may be
 * NULL. */
void gk_column_cache_init(gk_column_cache *cache, gk_column_reader *prototype, size_t limit,
                          gk_budget *pool);
void gk_column_cache_release(gk_column_cache *cache);

/* Gives a reader that holds the row's chunk. The reader lasts until the next call. */
gk_status gk_column_cache_seek(gk_column_cache *cache, uint64_t row, gk_column_reader **reader,
                               gk_error *error);

#endif
