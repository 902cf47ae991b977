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
    const gk_property_filter
        *constraints;             /* all that the vertex has, for a scan to skip chunks by */
    const gk_expr *dynamic_label; /* a test by which to skip key spaces, or NULL */
} gk_find;

void gk_add_find(gk_prepared *query, gk_pipeline *pipeline, const gk_find *find);

/* Adds an operator that multiplies each row's weight by a number from the schema, in place of
 * listing the vertices or edges. */
void gk_add_known_count(gk_prepared *query, gk_pipeline *pipeline, uint64_t count);

#endif
