/* The operator that starts a pattern. It gives the vertices that may match one of the pattern's
 * parts.
 *
 * It never leaves one out and never gives one twice, but it may give too many: the conditions by
 * which it searches are tested again behind it. Each access path in turn yields spans, which are
 * merged where they overlap. */
#ifndef GK_QUERY_EXEC_FIND_H
#define GK_QUERY_EXEC_FIND_H

#include "query/exec/access_path.h"
#include "query/exec/pipeline.h"

typedef struct {
    size_t slot;
    const gk_access *accesses;
    size_t access_count;
    gk_row_demand demand;          /* anything but GK_EACH_ROW makes it count its vertices */
    const gk_property_name *field; /* if not NULL, it counts them by this property's value */
    size_t weight_slot;
} gk_find;

void gk_add_find(gk_query *query, gk_pipeline *pipeline, const gk_find *find);

/* Returns what an operator finds, or NULL if it is of another kind or only counts. */
const gk_find *gk_find_of(const gk_op *op);

#endif
