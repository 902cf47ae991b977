/* Applies the sorted vertices to those of the first base, if there is one, and writes the result.
 * The base then has its new ids, and the key lookup a tombstone for each deleted key.
 *
 * Where there are constraints, trial runs come first, since a row that breaks one must be left out
 * before any vertex has an id. */
#ifndef GK_BUILDER_VERTICES_MERGE_H
#define GK_BUILDER_VERTICES_MERGE_H

#include "graphkiln/builder.h"

/* The registry must be ranked, and the sinks of hashes and entries open. */
gk_status gk_vertices_merge(gk_builder *builder, gk_error *error);

#endif
