/* Encodes and reads chunks of sorted byte strings, which hold the vertices' keys and the indexes'
 * entries. Each string is stored without the prefix that it shares with the one before. No chunk
 * spans two key spaces or indexes. */
#ifndef GK_STORE_ENCODING_KEYS_H
#define GK_STORE_ENCODING_KEYS_H

#include "store/container/table.h"

/* Appends chunks for the positions from `first` on to a chunk buffer. The keys need GK_SLACK. */
void gk_keys_encode(gk_buf *chunks, gk_table_id table, uint64_t first, const gk_bytes *keys,
                    size_t count);

/* Zero the cursor and set its table to start. */
typedef struct {
    const gk_table *table;
    gk_chunk chunk;
    gk_cursor rest; /* the chunk's keys after the current one */
    bool valid;     /* There is a current key. */
    uint64_t position;
    gk_buf key;
    size_t shared; /* the length of the prefix that it shares with the key before */
} gk_key_cursor;

/* Moves to a position that must exist. Moving forward a little costs no search. */
gk_status gk_keys_move_to(gk_key_cursor *cursor, uint64_t position, gk_error *error);

/* Moves to the first key that is not below `key`, or gives GK_DONE if there is none. It searches
 * the positions in [first, end), which must be those of one key space or index. The key needs
 * GK_SLACK. */
gk_status gk_keys_seek(gk_key_cursor *cursor, uint64_t first, uint64_t end, gk_bytes key,
                       gk_error *error);

void gk_keys_release(gk_key_cursor *cursor);

#endif
