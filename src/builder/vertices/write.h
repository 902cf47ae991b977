/* Ends pass 1. It sorts and merges the vertices, which gives them their ids, writes them and their
 * indexes to the store, and fills the key lookup. */
#ifndef GK_BUILDER_VERTICES_WRITE_H
#define GK_BUILDER_VERTICES_WRITE_H

#include "graphkiln/builder.h"

/* The lookup is sealed afterwards. */
gk_status gk_vertices_write(gk_builder *builder, gk_error *error);

#endif
