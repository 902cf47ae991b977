/* What becomes of vertices once they have their ids, apart from the chunks of their columns. */
#ifndef GK_BUILDER_VERTICES_ENCODE_H
#define GK_BUILDER_VERTICES_ENCODE_H

#include "builder/internal.h"

/* Appends the chunks of their keys, and adds them to the key lookup, the indexes and the
 * statistics. `cells` has their columns by row, or is NULL. */
gk_status gk_vertices_encode(gk_worker *worker, const gk_key_batch *batch,
                             const gk_column_group *columns, const gk_bytes *cells, gk_buf *output,
                             gk_error *error);

#endif
