/* A prepared query: what the parser, the binder and the planner make of a text.
 *
 * Once it is planned nothing changes it, so any number of runs may share it, on any threads. Each
 * variable has a slot, and each parameter a number. Only the first failure is kept, and functions
 * that return bool return false after it. */
#ifndef GK_QUERY_PREPARED_H
#define GK_QUERY_PREPARED_H

#include "base/string_set.h"
#include "expr/eval/eval.h"
#include "expr/parse/compiler.h"
#include "graphkiln/query.h"
#include "query/ast.h"
#include "query/graph.h"
#include "query/limits.h"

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
    bool is_local;         /* it belongs to a loop within an expression */
    bool not_null;         /* it can never be null */
    size_t uses;           /* references from expressions and from later patterns */
    size_t counts;         /* the uses that are count(variable) */
    size_t type_reads;     /* the uses that are type(variable) */
    const gk_expr *labels; /* the labels or edge types that its MATCH asks for, or NULL */
} gk_variable;

/* A plan is right for any values. Those that it was made with serve only for notes and estimates.
 */
typedef struct {
    const gk_expr *first_use;
    gk_type type;  /* of that value, or GK_NULL */
    size_t length; /* if it was a list */
} gk_parameter;

typedef enum { GK_RUN, GK_EXPLAIN, GK_PROFILE } gk_query_mode;

enum { GK_MAX_NOTES = 10 };

typedef enum { GK_NOTE_LABEL, GK_NOTE_EDGE_TYPE, GK_NOTE_PROPERTY, GK_NOTE_MISMATCH } gk_note_kind;

/* What a note is about, and where that stands in the text. */
typedef struct {
    gk_note_kind kind;
    size_t offset;
} gk_note_subject;

struct gk_prepared {
    gk_eval eval; /* for constants; first, so that its hook can cast it back */
    gk_budget budget;
    gk_arena arena; /* for the tree and the plan */
    gk_compiler compiler;
    gk_store *store; /* which it keeps open */
    gk_bytes text;
    bool has_origin;
    gk_error_place origin;
    gk_query_mode mode;
    gk_buf variables;    /* gk_variable, by slot */
    gk_buf parameters;   /* gk_parameter, by number */
    size_t random_calls; /* the calls of volatile functions that have been bound so far */
    gk_subquery *subqueries;
    bool has_virtual;        /* A vertex or an edge may be one of procedures/virtual.h. */
    size_t in_set_count;     /* Each GK_EXPR_IN_SET has the number of a set in its `slot`. */
    size_t held_count;       /* Each property that a loop subscripts has a number too. */
    gk_string_set caches;    /* names what a run may keep in tiles, and so numbers it */
    struct gk_op *operators; /* all of them, newest first */
    size_t operator_count;
    size_t state_size; /* the bytes that a worker needs for the states of the operators */
    gk_pipeline plan;
    gk_item *columns;
    gk_buf names; /* const char *: the names of the columns */
    gk_buf notes; /* const char * */
    gk_note_subject note_subjects[GK_MAX_NOTES];
    atomic_size_t further_references;
    /* The rest is valid only while it is being prepared. */
    gk_query_options options;
    gk_graph graph;
    gk_stopwatch *stopwatch;
    gk_error failure;
};

static inline gk_variable *gk_variable_at(const gk_prepared *query, size_t slot) {
    return &GK_ITEMS(gk_variable, &query->variables)[slot];
}

static inline size_t gk_slot_count(const gk_prepared *query) {
    return GK_LENGTH(gk_variable, &query->variables);
}

static inline const gk_parameter *gk_parameter_at(const gk_prepared *query, size_t number) {
    return &GK_ITEMS(gk_parameter, &query->parameters)[number];
}

static inline size_t gk_parameter_count(const gk_prepared *query) {
    return GK_LENGTH(gk_parameter, &query->parameters);
}

/* Returns the last value that the options give a parameter, or NULL. */
const gk_value *gk_parameter_value(const gk_query_options *options, const char *name);

/* Fails with GK_INVALID at this offset in the text, and returns false. */
bool gk_prepared_fail(gk_prepared *query, size_t offset, const char *format, ...) GK_PRINTF(3, 4);

/* Returns a zeroed array in the query's arena, or NULL after any failure. */
void *gk_prepared_alloc(gk_prepared *query, size_t count, size_t size);

/* Returns the number of the cache with this name, which is the same for all who ask. */
uint32_t gk_prepared_cache(gk_prepared *query, char kind, gk_bytes name);

/* Records the line and column of an offset in the error, and puts them before its message with the
 * text that stands there. */
void gk_prepared_locate(const gk_prepared *query, size_t offset, gk_error *error);

/* Returns whether an expression has the same value in every row of a run. `expr` may be NULL. */
bool gk_is_constant(const gk_expr *expr);

#endif
