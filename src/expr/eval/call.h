/* How a function is described and called. The functions themselves are in expr/functions, and those
 * that need a graph in query/functions.c. */
#ifndef GK_EXPR_EVAL_CALL_H
#define GK_EXPR_EVAL_CALL_H

#include "expr/eval/context.h"

enum { GK_MAX_ARGUMENTS = 4 };

/* One call. The arguments have been evaluated, and checked against the signature. */
typedef struct {
    gk_eval *eval;
    const gk_expr *expr;
    const gk_value *arguments;
    size_t count;
    gk_value *result;
} gk_call;

/* The flags of a function. */
enum {
    GK_TAKES_NULL = 1,       /* without this flag, a null argument makes the result null */
    GK_TAKES_PATTERN = 2,    /* the second argument is a regular expression */
    GK_NONDETERMINISTIC = 4, /* called without arguments, it depends on the clock or on chance */
    GK_VOLATILE = 8,         /* its result varies even within one query */
    GK_FOR_MAPPINGS = 16,    /* queries may not call it */
};

typedef struct gk_function {
    const char *name;
    bool (*run)(const gk_call *call); /* NULL for aggregates, and for coalesce, which is lazy */
    size_t min_arguments;
    size_t max_arguments;
    /* A letter for each argument: s string, i int, n number, l list, m map, v vertex, e edge,
     * g vertex or edge, p path, k map, vertex or edge, z string or list, t date or time, ? any. */
    const char *signature;
    unsigned flags;
    /* A constant that lets one `run` serve several functions. */
    union {
        int variant;
        double (*real)(double);
    } with;
} gk_function;

/* Returns whether an expression is a call of the function that has this name in its table. */
static inline bool gk_is_call_of(const gk_expr *expr, const char *name) {
    return expr->kind == GK_EXPR_CALL && strcmp(expr->function->name, name) == 0;
}

/* Returns NULL if the type suits a letter of a signature, and otherwise what the letter asks for,
 * such as "a string". */
const char *gk_argument_mismatch(char letter, gk_type type);

/* Checks the arguments against the function's signature. */
bool gk_call_check(const gk_call *call);

static inline gk_bytes gk_call_text(const gk_call *call, size_t argument) {
    return gk_value_text(&call->arguments[argument]);
}

static inline int gk_call_variant(const gk_call *call) {
    return call->expr->function->with.variant;
}

static inline bool gk_call_fail_type(const gk_call *call, size_t argument, const char *needs) {
    return gk_eval_fail_type(call->eval, call->expr->function->name, needs,
                             &call->arguments[argument]);
}

static inline bool gk_call_return_text(const gk_call *call, gk_bytes text) {
    gk_value_set_text(call->result, text);
    return true;
}

#endif
