/* Applies the sorted outgoing edges to those of the first base, if there is one, and writes the
 * result. The base's edges need no sort, since their ends keep their order. Each edge that comes,
 * and each that goes though both its ends stay, is passed on to GK_INCOMING. */
#ifndef GK_BUILDER_EDGES_MERGE_OUT_H
#define GK_BUILDER_EDGES_MERGE_OUT_H

#include "graphkiln/builder.h"

/* The registry must be ranked, and the sinks of incoming edges open. */
gk_status gk_edges_merge_out(gk_builder *builder, gk_error *error);

#endif
