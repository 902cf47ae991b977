/* How the edges of a batch name one of their ends. */
#ifndef GK_BUILDER_EDGES_END_H
#define GK_BUILDER_EDGES_END_H

#include "builder/elements.h"
#include "builder/front_end.h"
#include "builder/registry.h"

typedef struct {
    const gk_space_entry *space;
    gk_missing missing; /* GK_MISSING_CREATE only during pass 1 */
    gk_matching matching;
    const gk_index_entry *index; /* unless `matching` is GK_BY_KEY */
    gk_key_vector keys;          /* or the tagged values to find in the index */
} gk_end;

/* Returns the number of the end's key space, or of its index, in the key lookup. */
static inline size_t gk_end_lookup_number(const gk_end *end, const gk_registry *registry) {
    if (end->matching == GK_BY_KEY) return registry->spaces.ranks[end->space->number];
    return gk_string_set_count(&registry->spaces.names) + registry->index_ranks[end->index->number];
}

#endif
