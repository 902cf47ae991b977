/* Finds vertices by an expression that has no index. The first search scans the key space. The
 * second sorts the hashes of the expression over all its vertices, and later ones use those. They
 * take 16 bytes a vertex; if that is over a quarter of the memory that is left, every search
 * scans. */
#ifndef GK_QUERY_EXEC_HASH_JOIN_H
#define GK_QUERY_EXEC_HASH_JOIN_H

#include "query/context.h"
#include "query/exec/access_path.h"

/* Zero it to start, and release `entries` at the end. */
typedef struct {
    size_t searches;
    bool given_up;
    gk_buf entries;
} gk_hash_join;

/* Appends a gk_span to `spans` for each range of vertices that may match. `slot` is that of the
 * vertex. */
bool gk_hash_join_probe(gk_query *query, size_t slot, const gk_access *access, gk_hash_join *join,
                        gk_buf *spans);

#endif
