/* A batch is up to 1,024 rows, held by column, so that work is chosen once for a column and
 * then done in a tight loop. Sources give batches of fields, and casts make typed vectors of them.
 *
 *    source --> gk_batch of gk_field --cast.h--> gk_vector --cells.h--> the builder
 *
 * Every array is indexed by the row's number in the batch. Rows that drop out are not moved: a
 * selection lists those that are left. */
#ifndef GK_BATCH_BATCH_H
#define GK_BATCH_BATCH_H

#include "batch/field.h"

enum {
    GK_BATCH_ROWS = 1024,
    GK_BATCH_FIELDS = 16 * 1024, /* A wide batch has fewer rows, so that it stays in the cache. */
};

/* Returns how many rows a batch with so many columns may have. */
static inline size_t gk_batch_capacity(size_t width) {
    return gk_clamp(GK_BATCH_FIELDS / gk_max(width, 1), 1, GK_BATCH_ROWS);
}

/* Some rows of a batch, in ascending order. */
typedef struct {
    const uint16_t *rows;
    size_t count;
} gk_selection;

/* Returns the selection of a batch's first `count` rows. */
gk_selection gk_select_all(size_t count);

/* Returns whether a selection is of a batch's first rows, so that a loop over it need not look them
 * up. */
static inline bool gk_selection_is_dense(gk_selection selection) {
    return selection.count == 0 || selection.rows[selection.count - 1] == selection.count - 1;
}

/* Splits a selection into groups of rows with equal keys, in the order of their first rows. `keys`
 * is by row. Returns the groups, which lie in the arena, or NULL when out of memory. */
const gk_selection *gk_group_rows(gk_selection selection, const uint64_t *keys, gk_arena *arena,
                                  size_t *count);

typedef struct {
    size_t count;
    const uint64_t *row_ids; /* where each row came from */
    const gk_bytes *objects; /* each row's text, if the rows are JSON objects; or else NULL */
    size_t width;
    const gk_field *const *columns;
    /* The columns that may have values, in any order, or NULL if any may. The fields of the other
     * columns are all absent. With this, the cost of a batch does not grow with its width. */
    const uint32_t *present;
    size_t present_count;
} gk_batch;

#endif
