/* Makes mergers the combiner of a sorted scan. This serves a build that has no base and only adds.
 */
#ifndef GK_BUILDER_MERGE_COMBINER_H
#define GK_BUILDER_MERGE_COMBINER_H

#include "graphkiln/builder.h"
#include "sort/scan_options.h"

/* The registry must be ranked. Release the combiner whatever the result. */
gk_status gk_combiner_init(gk_combiner *combiner, gk_builder *builder, bool of_edges,
                           gk_error *error);
void gk_combiner_release(gk_combiner *combiner);

#endif
