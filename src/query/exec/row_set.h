/* A hash set of rows of values, numbered in order of arrival. Two rows are the same if their values
 * tie in gk_order. Each row may have extra bytes behind it, for the set's owner. */
#ifndef GK_QUERY_EXEC_ROW_SET_H
#define GK_QUERY_EXEC_ROW_SET_H

#include "base/buf.h"
#include "base/hash_table.h"
#include "value/type.h"

#define GK_NO_ROW GK_NO_ITEM

typedef struct {
    size_t width;  /* the values in a row */
    size_t stride; /* the bytes of a row, with the extra ones */
    gk_buf rows;
    gk_arena arena; /* for the strings and items that the rows point to */
    gk_hash_table index;
} gk_row_set;

void gk_row_set_init(gk_row_set *set, size_t width, size_t extra, gk_budget *budget);

/* Frees the rows. The set is then empty, and can be used again. */
void gk_row_set_release(gk_row_set *set);

/* Empties the set, and keeps its memory if that is little. */
void gk_row_set_clear(gk_row_set *set);

static inline size_t gk_row_set_count(const gk_row_set *set) {
    return set->index.count;
}

/* Returns the number of the row that is the same as this one, or GK_NO_ROW. */
size_t gk_row_set_find(const gk_row_set *set, const gk_value *row);

/* Returns the row's number. A new row is first copied, and its extra bytes are zeroed. Returns
 * GK_NO_ROW when out of memory. */
size_t gk_row_set_add(gk_row_set *set, const gk_value *row);

/* Returns a row's values, which stay in place until the next addition. */
static inline gk_value *gk_row_set_at(const gk_row_set *set, size_t number) {
    return (gk_value *)(void *)(set->rows.data + number * set->stride);
}

#endif
