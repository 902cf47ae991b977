/* Lists the pairs of labels that each edge type links. Those of a mixed key space come from a
 * sample of the edges, as labelling.h explains. A connection that the sample misses links all
 * labels of its key spaces. */
#ifndef GK_QUERY_PROCEDURES_LINKS_H
#define GK_QUERY_PROCEDURES_LINKS_H

#include "query/procedures/procedure.h"

typedef struct {
    const gk_label *from;
    const gk_edge_type *type;
    const gk_label *to; /* NULL for all edges of the type from the label */
    gk_value count;     /* null if only a sample was read */
} gk_link;

/* Gives the links in order of `from`, `type` and `to`, with NULL last. They lie in the evaluator's
 * arena. */
bool gk_list_links(gk_invocation *call, const gk_link **links, size_t *count);

#endif
