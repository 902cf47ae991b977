/* Turns the constraints of an access path into positions among the sorted keys or index entries.
 *
 * The bytes of a value depend on its type, but 1 equals 1.0 and 0.0 equals -0.0. So each value is
 * sought as every stored value that could equal it, and bounds are rounded outwards. Where that is
 * not simple, as for lists and JSON, the search uses only the parts before that one. */
#ifndef GK_QUERY_EXEC_INDEX_SEEK_H
#define GK_QUERY_EXEC_INDEX_SEEK_H

#include "query/exec/access_path.h"
#include "query/exec/executor.h"
#include "store/encoding/keys.h"

/* Appends a gk_span to `spans` for each range of positions that may hold matches. */
bool gk_index_seek(gk_executor *worker, const gk_access *access, gk_key_cursor *cursor,
                   gk_buf *spans);

#endif
