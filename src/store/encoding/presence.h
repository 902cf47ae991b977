/* Says which rows of a chunk have a column that not all have, and which value belongs to each. It
 * is a bitmap with counts along it, or a list of the rows if that is smaller. Either tests a row
 * without a look at the rows before. A plain column has the gaps between its few rows instead. */
#ifndef GK_STORE_ENCODING_PRESENCE_H
#define GK_STORE_ENCODING_PRESENCE_H

#include "store/encoding/column_group.h"
#include "store/encoding/packed.h"

typedef struct {
    size_t row_count;
    size_t count;          /* If this is the number of rows, the other members are not used. */
    const uint8_t *bitmap; /* or NULL */
    gk_packed packed;      /* the counts along the bitmap, or else the rows */
} gk_presence;

/* Appends the rows of a column, or nothing if it has all. A lack of memory shows in the buffer or
 * in `scratch`. */
void gk_presence_add(gk_buf *out, const gk_group_column *column, size_t row_count, bool plain,
                     gk_arena *scratch);

/* Takes what that appended. If the arena fails, so does the cursor. */
gk_presence gk_presence_take(gk_cursor *cursor, size_t row_count, size_t count, bool plain,
                             gk_arena *arena);

/* Lists the rows in [first, first + count) that have the column, less `first`, in `rows`. Gives how
 * many they are, and the index of the first one's value. Returns false if that is malformed. */
bool gk_presence_list(const gk_presence *presence, size_t first, size_t count, uint16_t *rows,
                      size_t *index, size_t *found);

/* Given a row that lacks the column, and the index that a listing of it gave, returns for how many
 * rows from there on that is known to hold. */
static inline size_t gk_presence_gap(const gk_presence *presence, size_t row, size_t index) {
    if (presence->bitmap) return 1;
    uint64_t next = index < presence->count ? gk_packed_at(&presence->packed, index) : UINT64_MAX;
    return gk_clamp(next, row, presence->row_count) - row;
}

#endif
