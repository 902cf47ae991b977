/* Holds the edges that come during pass 1, before the key lookup is ready.
 *
 * A record of the spool is a part of a batch, by column. It has no key. Its value is a header, the
 * origins, both ends' keys and the cells. Numbers and sizes are bit-packed, and an edge that can
 * give no problem has no origin. */
#ifndef GK_BUILDER_EDGES_SPOOL_H
#define GK_BUILDER_EDGES_SPOOL_H

#include "builder/edges/end.h"

gk_status gk_spool_add(gk_worker *worker, const gk_type_entry *type, const gk_end ends[static 2],
                       const gk_elements *edges, gk_error *error);

/* A record, read back. It points into the record and into itself. */
typedef struct {
    const gk_type_entry *type;
    gk_end ends[2];
    gk_elements edges;
    gk_row_id row_ids[GK_BATCH_ROWS];
    uint32_t ordinals[GK_BATCH_ROWS];
    uint64_t words[2][GK_BATCH_ROWS];
    gk_bytes bytes[3][GK_BATCH_ROWS];
} gk_spooled_edges;

void gk_spool_read(gk_bytes record, gk_spooled_edges *out);

#endif
