/* Works out which properties each label has, and which labels each edge type links.
 *
 * The schema counts both by key space. That settles them where all vertices of a key space have
 * the same labels, and nothing is read. Of the other key spaces, and of the edges that touch them,
 * a sample of bounded size is read, which is all of them in a small store. A label or a connection
 * that the sample misses is given all that its key spaces have. */
#ifndef GK_QUERY_PROCEDURES_META_GRAPH_H
#define GK_QUERY_PROCEDURES_META_GRAPH_H

#include "query/procedures/procedure.h"

/* A node type is a set of labels, and has a name such as :`Actor`:`Person`. */
typedef enum { GK_BY_NODE_TYPE, GK_BY_LABEL, GK_BY_EDGE_TYPE } gk_owner_kind;

typedef struct {
    const char *owner;
    gk_value labels;           /* of a node type */
    const char *name;          /* NULL in the one summary of an owner without properties */
    const gk_type_code *types; /* the commonest first */
    size_t type_count;
    gk_value count;     /* of the values, or null if only a sample was read */
    gk_value mandatory; /* whether all have it, or null if that is not known */
} gk_property_summary;

typedef bool (*gk_property_visitor)(gk_invocation *call, const gk_property_summary *summary);

/* Visits each property of each owner. A summary lasts only for its visit. */
bool gk_visit_properties(gk_invocation *call, gk_owner_kind kind, gk_property_visitor visit);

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
