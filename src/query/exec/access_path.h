/* Describes how the vertices that may match a part of a pattern are found. The planner chooses an
 * access path, and the operator in find.h follows it. */
#ifndef GK_QUERY_EXEC_ACCESS_PATH_H
#define GK_QUERY_EXEC_ACCESS_PATH_H

#include "query/graph.h"

typedef enum { GK_IS, GK_IS_AMONG, GK_FROM, GK_UP_TO, GK_STARTS_WITH } gk_relation;

/* Returns whether the relation lists the values that match, rather than bounding them. */
static inline bool gk_relation_is_exact(gk_relation relation) {
    return relation == GK_IS || relation == GK_IS_AMONG;
}

/* A condition on one vertex, in a form that can guide a search: subject, relation, value. */
typedef struct gk_property_filter {
    const struct gk_property_filter *next;
    const gk_expr *subject;        /* depends on the vertex alone; NULL for the vertex or its id */
    const gk_property_name *field; /* set if the subject is just a property */
    gk_relation relation;
    const gk_expr *value;
    bool by_edge;       /* the value names edges, and the vertex is an end of one */
    bool on_key;        /* the subject is key() of the vertex */
    double selectivity; /* the share of the vertices that pass, if a sample has told; or 0 */
} gk_property_filter;

typedef enum {
    GK_ACCESS_SCAN,
    GK_ACCESS_KEY,
    GK_ACCESS_INDEX,
    GK_ACCESS_HASH,
    GK_ACCESS_ID,
    GK_ACCESS_UNION /* of keys and indexes, one for each side of an OR */
} gk_access_kind;

/* The way to search one key space or, with GK_ACCESS_ID, all of them. */
typedef struct gk_access {
    gk_access_kind kind;
    const gk_key_space *space;
    const gk_index *index;
    const gk_property_filter
        *equal[GK_MAX_KEY_PARTS]; /* for the leading parts of the key or index */
    size_t equal_count;
    const gk_property_filter *low; /* the bounds of the part after those; either may be NULL */
    const gk_property_filter *high;
    const struct gk_access *branches;
    size_t branch_count;
    double rows; /* an estimate */
} gk_access;

/* A range of vertex ids, or of positions among an index's entries. */
typedef struct {
    uint64_t first;
    uint64_t end;
} gk_span;

#endif
