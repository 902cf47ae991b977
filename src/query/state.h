/* What all parts of a query share.
 *
 * A row is one array of slots, with a slot for every variable in the query. Everything that a query
 * allocates counts against its budget, and a quarter of its memory is set aside for decoded
 * columns. The first failure is kept, and functions that return bool return false after it. */
#ifndef GK_QUERY_STATE_H
#define GK_QUERY_STATE_H

#include "expr/eval.h"
#include "graphkiln/query.h"
#include "query/graph.h"
#include "query/tree.h"

enum { GK_MAX_VARIABLES = 10000, GK_MAX_OPERATORS = 2000 };

/* What is known of a value beforehand. GK_NULL is anything, and any value may be null. */
typedef struct {
    gk_type type;
    gk_type item;
} gk_known_type;

typedef struct {
    gk_known_type shape;
    bool is_local;   /* to a loop in an expression */
    bool is_certain; /* it is never null */
    size_t uses;     /* by expressions */
    size_t counts;   /* of those, how many are count(it), */
    size_t reads;    /* and how many read the property `field` */
    const gk_property_name *field;
} gk_variable;

struct gk_query {
    gk_eval eval; /* first, so that it leads back here */
    gk_budget budget;
    gk_arena arena; /* for the tree and the plan */
    gk_compiler compiler;
    gk_bytes text;
    gk_query_options options;
    gk_graph graph;
    gk_buf variables;   /* gk_variable, by slot */
    uint64_t *versions; /* of the slots, where they hold lists */
    size_t random_calls;
    gk_subquery *subqueries;
    struct gk_in_set *in_sets;
    struct gk_op *operators;
    size_t operator_count;
    bool explains;
    gk_pipeline plan;
    gk_item *columns;
    gk_buf names; /* these two: const char * */
    gk_buf notes;
    gk_value *row;
    bool started;
    gk_status outcome; /* once it has ended */
    int64_t polled;    /* in nanoseconds: when, and all the work until then */
    int64_t worked;
    int64_t checked; /* how much of it the limits have been held against */
    gk_error failure;
};

static inline gk_query *gk_query_of(gk_eval *eval) {
    return (gk_query *)eval;
}

static inline gk_variable *gk_query_variable(const gk_query *query, size_t slot) {
    return &GK_ITEMS(gk_variable, &query->variables)[slot];
}

static inline size_t gk_query_slot_count(const gk_query *query) {
    return GK_LENGTH(gk_variable, &query->variables);
}

static inline void gk_query_set(gk_query *query, size_t slot, const gk_value *value) {
    query->eval.slots[slot] = *value;
    query->versions[slot]++;
}

static inline void gk_query_set_vertex(gk_query *query, size_t slot, gk_id vertex) {
    query->eval.slots[slot].type = GK_VERTEX;
    query->eval.slots[slot].as.vertex = vertex;
}

/* A status from the result of a function that returns bool. */
static inline gk_status gk_query_status(const gk_query *query, bool succeeded) {
    return succeeded ? GK_OK : query->failure.status;
}

static inline gk_status gk_query_fail_memory(gk_query *query) {
    gk_eval_fail_memory(&query->eval);
    return GK_NO_MEMORY;
}

/* Places a failure that has been set, unless it has a place, and returns its status. */
static inline gk_status gk_query_blame(gk_query *query, const gk_expr *expr) {
    if (!query->eval.culprit) query->eval.culprit = expr;
    return query->failure.status;
}

/* For a fault in the text. */
bool gk_query_fail(gk_query *query, size_t offset, const char *format, ...) GK_PRINTF(3, 4);

#define GK_POOL_IS_EMPTY "the memory for all queries is used up; try again, or raise --total-memory"

/* gk_query_open, with all its memory also charged to `pool`. */
gk_status gk_query_open_in(gk_budget *pool, gk_reader *reader, gk_bytes text,
                           const gk_query_options *options, gk_query **query, gk_error *error);

/* Ends an open query with the failure that has been set, and copies that. */
gk_status gk_query_abort(gk_query *query, gk_error *error);

/* A zeroed array in the arena, or NULL after a failure. */
void *gk_query_alloc(gk_query *query, size_t count, size_t size);

#endif
