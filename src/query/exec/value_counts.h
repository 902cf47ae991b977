/* Counts vertices by the value of a property, a vector at a time, without making a row
 * for each. */
#ifndef GK_QUERY_EXEC_VALUE_COUNTS_H
#define GK_QUERY_EXEC_VALUE_COUNTS_H

#include "query/context.h"
#include "query/exec/access_path.h"

/* One vertex that stands for `count` vertices with the same value. */
typedef struct {
    gk_id vertex;
    uint64_t count;
} gk_value_count;

/* Takes some vertices off the front of a span, and appends gk_value_counts that stand for them. One
 * value may get several. `field` must not be part of a key; if it is NULL, all vertices count as
 * equal. */
bool gk_count_values(gk_query *query, const gk_property_name *field, gk_span *span, gk_buf *counts);

#endif
