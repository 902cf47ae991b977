/* The operator that starts a pattern: it gives the vertices that may fit one of its parts.
 *
 * It never leaves one out and never gives one twice, but may give too many: the conditions by which
 * it searches are tested again behind it. */
#ifndef GK_QUERY_EXEC_FIND_H
#define GK_QUERY_EXEC_FIND_H

#include "query/exec/expand.h"

typedef enum { GK_IS, GK_IS_AMONG, GK_FROM, GK_UP_TO, GK_STARTS_WITH } gk_relation;

/* Whether it names the values that will do. */
static inline bool gk_relation_is_exact(gk_relation relation) {
    return relation == GK_IS || relation == GK_IS_AMONG;
}

/* What a condition asks of a vertex. */
typedef struct gk_constraint {
    const struct gk_constraint *next;
    const gk_expr *subject;        /* of the vertex alone; NULL for the vertex itself or its id */
    const gk_property_name *field; /* if the subject is just a property */
    gk_relation relation;
    const gk_expr *value;
    bool by_edge; /* the value names edges, and the vertex is an end of one */
    bool on_key;  /* the subject is key() of the vertex */
} gk_constraint;

typedef enum {
    GK_ACCESS_SCAN,
    GK_ACCESS_KEY,
    GK_ACCESS_INDEX,
    GK_ACCESS_HASH,
    GK_ACCESS_ID
} gk_access_kind;

/* How to search one key space; by identity, all of them. */
typedef struct {
    gk_access_kind kind;
    const gk_key_space *space;
    const gk_index *index;
    const gk_constraint *equal[GK_MAX_KEY_PARTS]; /* of the leading parts, */
    size_t equal_count;
    const gk_constraint *low; /* and of the one after them; either may be NULL */
    const gk_constraint *high;
    double rows; /* an estimate */
} gk_access;

typedef struct {
    size_t slot;
    const gk_access *accesses;
    size_t access_count;
    gk_row_demand demand;          /* GK_EACH_ROW unless nothing tells its rows apart, */
    const gk_property_name *field; /* except this, if it is not NULL */
    size_t weight_slot;
} gk_find;

void gk_add_find(gk_query *query, gk_pipeline *pipeline, const gk_find *find);

/* What an operator finds, or NULL if it is of another kind or counts. */
const gk_find *gk_find_of(const gk_op *op);

/* The rest is for the operator's own files. */

typedef struct {
    uint64_t first;
    uint64_t end;
} gk_span;

/* Adds the spans of the positions, among the keys or the index's entries, where matches may be. */
bool gk_index_seek(gk_query *query, const gk_access *access, gk_key_cursor *cursor, gk_buf *spans);

/* The hashes of a subject over one key space, in order. It is made on the second search. */
typedef struct {
    size_t searches;
    bool given_up;
    gk_buf entries;
} gk_hash_join;

/* Adds spans of vertices. */
bool gk_hash_join_probe(gk_query *query, size_t slot, const gk_access *access, gk_hash_join *index,
                        gk_buf *spans);

/* A vertex that stands for `count`. */
typedef struct {
    gk_id vertex;
    uint64_t count;
} gk_value_count;

/* Takes vertices off the front of a span, and adds samples that stand for them as far as one
 * property goes, which is in no key. */
bool gk_count_values(gk_query *query, const gk_property_name *field, gk_span *span, gk_buf *counts);

#endif
