/* Makes one column group from rows of two others, a column at a time. No payload is copied. */
#ifndef GK_STORE_ENCODING_COLUMN_SPLICE_H
#define GK_STORE_ENCODING_COLUMN_SPLICE_H

#include "store/encoding/column_group.h"

#define GK_NO_PLACE UINT32_MAX

/* The rows of a group from `first` to `end`, and where each goes. */
typedef struct {
    const gk_column_group *group;
    size_t first;
    size_t end;
    /* By row of the group: GK_NO_PLACE for one that is left out, and otherwise ascending. If this
     * is NULL, each row's place is its number. */
    const uint32_t *places;
    int64_t shift; /* is added to each place, which gives the row in the result */
} gk_splice_source;

/* The result has `row_count` rows, at most GK_CHUNK_ROWS, and none may come from both sources.
 * The result lies in the arena, and points to the sources' payloads. Returns false if that fails.
 */
bool gk_column_groups_splice(const gk_splice_source sources[static 2], size_t row_count,
                             gk_arena *arena, gk_column_group *result);

#endif
