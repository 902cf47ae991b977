/* Turns columns into rows of cells, which is how properties travel through a sort. A sorted row is
 * then fetched with one cache miss, where columns would take one each. */
#ifndef GK_BATCH_CELLS_H
#define GK_BATCH_CELLS_H

#include "batch/vector.h"

typedef struct {
    uint16_t name;
    gk_vector values;
} gk_named_vector;

/* Gives each selected row its cells, in the order of the columns. They lie in the arena. Returns
 * false if that fails. */
bool gk_cells_from_columns(const gk_named_vector *columns, size_t width, gk_selection selection,
                           gk_arena *arena, gk_bytes *cells);

#endif
