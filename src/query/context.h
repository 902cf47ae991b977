/* The state of one query, which its parser, binder, planner and operators share.
 *
 * A row is one array of slots, with a slot for every variable in the query. A quarter of a query's
 * memory is set aside for decoded columns, and all else that it allocates counts against `budget`.
 * Only the first failure is kept, and functions that return bool return false after it. */
#ifndef GK_QUERY_CONTEXT_H
#define GK_QUERY_CONTEXT_H

#include "expr/eval/eval.h"
#include "expr/parse/compiler.h"
#include "graphkiln/query.h"
#include "query/ast.h"
#include "query/graph.h"

/* What the binder can tell of a value's type before the query runs. GK_NULL stands for an unknown
 * type, and a value of any type may turn out to be null. */
typedef struct {
    gk_type type;
    gk_type item; /* of a list's items */
} gk_static_type;

/* What the binder has found out about one slot. The planner uses the counts to skip work whose
 * result nothing reads. */
typedef struct {
    gk_static_type static_type;
    bool is_local;                 /* it belongs to a loop within an expression */
    bool not_null;                 /* it can never be null */
    size_t uses;                   /* references from expressions and from later patterns */
    size_t counts;                 /* the uses that are count(variable) */
    size_t type_reads;             /* the uses that are type(variable) */
    size_t reads;                  /* the uses that read the property `field` */
    const gk_property_name *field; /* the first property that is read of it, or NULL */
    const gk_expr *labels;         /* the labels or edge types that its MATCH asks for, or NULL */
} gk_variable;

struct gk_query {
    gk_eval eval; /* first, so that gk_query_of can cast it back */
    gk_budget budget;
    gk_arena arena; /* for the tree and the plan */
    gk_compiler compiler;
    gk_bytes text;
    gk_query_options options;
    gk_graph graph;
    gk_buf variables;    /* gk_variable, by slot */
    uint64_t *versions;  /* by slot: changes whenever the slot gets another list or map */
    size_t random_calls; /* the calls of volatile functions that have been bound so far */
    gk_subquery *subqueries;
    struct gk_in_set *in_sets; /* one for each GK_EXPR_IN_SET, by its `slot` */
    size_t in_set_count;
    struct gk_op *operators; /* all of them, newest first, for releasing */
    size_t operator_count;
    bool explains; /* the text starts with EXPLAIN */
    gk_pipeline plan;
    gk_item *columns;
    gk_buf names;  /* const char *: the names of the columns */
    gk_buf notes;  /* const char * */
    gk_value *row; /* the current row's value for each column */
    bool started;
    gk_status outcome; /* GK_OK until the query has ended */
    int64_t polled;    /* when the clock was last read, in nanoseconds */
    int64_t worked;    /* the nanoseconds of work until then */
    int64_t checked;   /* the value of `worked` when the limits were last checked */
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

/* Sets a slot to a value that may be a list or a map. */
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

/* Records that the failure which has just been set arose in `expr`, unless a node within it has
 * been recorded already. Returns the failure's status. */
static inline gk_status gk_query_fail_in(gk_query *query, const gk_expr *expr) {
    if (!query->eval.failed_expr) query->eval.failed_expr = expr;
    return query->failure.status;
}

/* Fails with GK_INVALID at this offset in the text, and returns false. */
bool gk_query_fail(gk_query *query, size_t offset, const char *format, ...) GK_PRINTF(3, 4);

/* Returns a zeroed array in the query's arena, or NULL after any failure. */
void *gk_query_alloc(gk_query *query, size_t count, size_t size);

#endif
