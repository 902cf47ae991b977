/* Lets a scan pass over the chunks whose ranges of values rule out one of its conditions. */
#ifndef GK_QUERY_EXEC_CHUNK_RANGES_H
#define GK_QUERY_EXEC_CHUNK_RANGES_H

#include "query/exec/access_path.h"
#include "query/exec/executor.h"

/* A constraint on a property, with its value. */
typedef struct {
    const gk_property_filter *constraint;
    gk_value value;
} gk_scan_bound;

/* Moves a span's start past such chunks, and gives the end of the chunk in which it then lies. */
bool gk_skip_chunks(gk_executor *worker, const gk_scan_bound *bounds, size_t count, gk_span *span,
                    gk_id *end);

#endif
