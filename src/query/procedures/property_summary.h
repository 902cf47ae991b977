/* Lists the properties of each label, set of labels or edge type. Those of a mixed key space come
 * from a sample, as labelling.h explains. A label that the sample misses is given all properties of
 * its key space. */
#ifndef GK_QUERY_PROCEDURES_PROPERTY_SUMMARY_H
#define GK_QUERY_PROCEDURES_PROPERTY_SUMMARY_H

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

#endif
