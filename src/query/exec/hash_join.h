/* Finds the vertices of a key space by values that no key or index has.
 *
 * The first search scans. The second hashes those for every vertex, and it and all later ones
 * then look in the table. Like any access path it may give too many vertices. */
#ifndef GK_QUERY_EXEC_HASH_JOIN_H
#define GK_QUERY_EXEC_HASH_JOIN_H

#include "query/exec/access_path.h"
#include "query/exec/executor.h"

/* All zeros to start. */
typedef struct {
    size_t searches;
    size_t mask;
    uint32_t *
        heads; /* by hash: a vertex's place in the key space plus one, or 0; NULL without a table */
    struct gk_hash_link *links; /* by that place */
} gk_hash_join;

/* Appends the spans of the vertices, for the row that is in the evaluator's slots. Returns GK_DONE
 * if the key space must be scanned instead. `slot` is that of the vertex. */
gk_status gk_hash_join_probe(gk_executor *worker, size_t slot, const gk_access *access,
                             gk_hash_join *join, gk_buf *spans);

void gk_hash_join_release(gk_hash_join *join);

#endif
