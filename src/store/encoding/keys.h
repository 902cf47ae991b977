/* Encodes and reads chunks of sorted byte strings, which hold the vertices' keys and the indexes'
 * entries. No chunk spans two key spaces or indexes. A chunk starts with its first key, whole.
 *
 * If its keys all have eight bytes, as ints do, they are stored as numbers: the mean gap, and each
 * key's distance from where even gaps would put it. Any of them can be read without the others.
 *
 * Other keys are stored without the prefix that they share with the key before, and without what
 * they share with one of the chunk's few endings, such as a mail domain. Every GK_RESTART_KEYS keys
 * there is a restart, which depends only on the first key, so that a search can start from it. */
#ifndef GK_STORE_ENCODING_KEYS_H
#define GK_STORE_ENCODING_KEYS_H

#include "base/arena.h"
#include "store/container/table.h"
#include "store/encoding/packed.h"

/* Appends chunks for the positions from `first` on to a chunk buffer. The keys need GK_SLACK. */
void gk_keys_encode(gk_buf *chunks, gk_table_id table, uint64_t first, const gk_bytes *keys,
                    size_t count);

/* The parts of a chunk of keys. */
typedef struct {
    unsigned tag;
    size_t count;
    gk_bytes first_key;
    uint64_t mean_gap; /* These two are for numbers, and the rest for other keys. */
    gk_packed distances;
    size_t ending_count;
    gk_bytes endings[GK_MAX_ENDINGS];
    size_t restart_count;    /* not counting the first key */
    const uint8_t *restarts; /* the offset of each in `entries` */
    gk_bytes entries;        /* the keys after the first */
} gk_key_chunk;

/* Zero the cursor and set its table to start. */
typedef struct {
    const gk_table *table;
    bool valid; /* There is a current key. */
    uint64_t position;
    gk_buf key;
    size_t shared; /* It has at least so many bytes in common with the key before. */
    gk_chunk chunk;
    gk_key_chunk keys;
    gk_cursor rest; /* the entries after the current one */
} gk_key_cursor;

/* Moves to a position that must exist. Moving a little costs no search. */
gk_status gk_keys_move_to(gk_key_cursor *cursor, uint64_t position, gk_error *error);

/* Copies the `*count` keys from a position on, which must exist, into an arena. It stops early, and
 * lowers `*count`, once they take more than `limit` bytes. */
gk_status gk_keys_read(gk_key_cursor *cursor, uint64_t first, size_t *count, size_t limit,
                       gk_arena *arena, gk_bytes *keys, gk_error *error);

/* Moves to the first key that is not below `key`, or gives GK_DONE if there is none. It searches
 * the positions in [first, end), which must be those of one key space or index. The key needs
 * GK_SLACK. */
gk_status gk_keys_seek(gk_key_cursor *cursor, uint64_t first, uint64_t end, gk_bytes key,
                       gk_error *error);

void gk_keys_release(gk_key_cursor *cursor);

#endif
