/* Ends pass 2. It sorts and writes the edges by their start, which gives them their ids, and then
 * by their end. */
#ifndef GK_BUILDER_EDGES_WRITE_H
#define GK_BUILDER_EDGES_WRITE_H

#include "graphkiln/builder.h"

/* All edges must be resolved. The key lookup is released. */
gk_status gk_edges_write(gk_builder *builder, gk_error *error);

#endif
