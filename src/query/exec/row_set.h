/* A hash set of rows, held by column and numbered in order of arrival. Two rows are the same if
 * their values tie in gk_order. A set of many single vertices also gets an array by id. */
#ifndef GK_QUERY_EXEC_ROW_SET_H
#define GK_QUERY_EXEC_ROW_SET_H

#include "base/hash_table.h"
#include "query/exec/executor.h"

#define GK_NO_ROW UINT32_MAX

/* What becomes of a row that the set lacks. */
typedef enum {
    GK_LEAVE_OUT, /* Its number is GK_NO_ROW. */
    GK_COPY_IN,
    GK_BORROW /* What its values point to outlives the set. */
} gk_admission;

/* All zeros is an empty set. */
typedef struct {
    size_t width;
    size_t count;
    size_t capacity;
    gk_values *columns;
    gk_arena arena; /* for what the rows point to */
    gk_hash_table index;
    uint64_t lookups;
    uint32_t *by_vertex; /* a row's number plus one, or 0 if the index must be asked */
} gk_row_set;

/* Frees the rows. The set is then empty, and can be used again. */
void gk_row_set_release(gk_row_set *set);

/* Empties the set, and keeps its memory if that is little. */
void gk_row_set_clear(gk_row_set *set);

/* Returns about how many bytes the set takes. */
size_t gk_row_set_size(const gk_row_set *set);

/* Gives the numbers of `count` rows, of `width` values each. */
bool gk_row_set_add(gk_executor *worker, gk_row_set *set, const gk_values *const *columns,
                    size_t width, size_t count, gk_admission admission, uint32_t *numbers);

/* Does the same for a row of one value. */
bool gk_row_set_add_value(gk_executor *worker, gk_row_set *set, const gk_value *value,
                          gk_admission admission, uint32_t *number);

/* Returns one column of the rows from `first` on. It lasts until the next addition. */
static inline gk_values gk_row_set_column(const gk_row_set *set, size_t column, size_t first) {
    return gk_values_from(&set->columns[column], first);
}

#endif
