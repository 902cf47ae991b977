/* Decodes the edges of one type and direction for a range of vertices, as compressed sparse rows.
 */
#ifndef GK_STORE_SCAN_NEIGHBOURS_H
#define GK_STORE_SCAN_NEIGHBOURS_H

#include "store/store.h"

typedef struct {
    gk_direction direction;
    size_t type;
    gk_id first;  /* vertex */
    size_t count; /* at most 1,024 */
    size_t most;  /* edges */
    /* The rest receives the result. */
    uint32_t *starts;   /* for each vertex, and one more: the index of its first edge */
    gk_buf *neighbours; /* or NULL, if the degrees are enough */
    gk_id *first_ids;   /* of each vertex's outgoing edges, or NULL */
} gk_neighbour_lists;

/* Gives GK_DONE if there are more than `most` edges. */
gk_status gk_read_neighbours(const gk_store *store, const gk_neighbour_lists *lists,
                             gk_error *error);

#endif
