/* What all parts of a query share.
 *
 * A row is one array of slots, with a slot for every variable in the query. Everything that a query
 * allocates counts against its budget, and a quarter of its memory is set aside for decoded
 * columns. The first failure is kept, and functions that return bool return false after it. */
#ifndef GK_QUERY_QUERY_H
#define GK_QUERY_QUERY_H

#include "expr/eval/eval.h"
#include "expr/parse/compiler.h"
#include "graphkiln/query.h"
#include "query/ast.h"
#include "query/graph.h"

/* What is known of a value beforehand. GK_NULL is anything, and any value may be null. */
typedef struct {
    gk_type type;
    gk_type item;
} gk_static_type;

typedef struct {
    gk_static_type static_type;
    bool is_local; /* to a loop in an expression */
    bool not_null; /* it is never null */
    size_t uses;   /* by expressions and later patterns, which the planner must serve */
    size_t counts; /* of those, how many are count(it), */
    size_t reads;  /* and how many read the property `field` */
    const gk_property_name *field; /* the first that is read of it, or NULL */
    const gk_expr *labels;         /* a test of labels or types that its MATCH makes, or NULL */
} gk_variable;

struct gk_query {
    gk_eval eval; /* first, so that it leads back here */
    gk_budget budget;
    gk_arena arena; /* for the tree and the plan */
    gk_compiler compiler;
    gk_bytes text;
    gk_query_options options;
    gk_graph graph;
    gk_buf variables;    /* gk_variable, by slot */
    uint64_t *versions;  /* by slot: it changes whenever that gets another list or map */
    size_t random_calls; /* bound so far */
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
    int64_t polled;    /* when the clock was last read; these three are in nanoseconds */
    int64_t worked;    /* until then */
    int64_t checked;   /* of that, when the limits were last looked at */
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

static inline gk_status gk_query_fail_memory(gk_query *query) {
    gk_eval_fail_memory(&query->eval);
    return GK_NO_MEMORY;
}

/* Puts a failure that has been set down to `expr`, unless a part of that has the blame already.
 * Returns its status. */
static inline gk_status gk_query_fail_in(gk_query *query, const gk_expr *expr) {
    if (!query->eval.failed_expr) query->eval.failed_expr = expr;
    return query->failure.status;
}

/* Sets GK_INVALID for a fault at that offset in the text, and returns false. */
bool gk_query_fail(gk_query *query, size_t offset, const char *format, ...) GK_PRINTF(3, 4);

/* Words that the server shares. */
#define GK_POOL_IS_EMPTY "the memory for all queries is used up; try again, or raise --total-memory"

/* gk_query_open, with all its memory also charged to `pool`. */
gk_status gk_query_open_in(gk_budget *pool, gk_reader *reader, gk_bytes text,
                           const gk_query_options *options, gk_query **query, gk_error *error);

/* Records how a step ended, and returns that. A failure gets its final words: its place in the
 * text, or the limit that it met. */
gk_status gk_query_set_outcome(gk_query *query, gk_status status);

/* Ends an open query with the failure that has been set, and copies that. */
gk_status gk_query_abort(gk_query *query, gk_error *error);

/* A zeroed array in the arena, or NULL after a failure. */
void *gk_query_alloc(gk_query *query, size_t count, size_t size);

#endif
