/* The functions of expressions. docs/expressions.md lists them. */
#ifndef GK_EXPR_FUNCTIONS_REGISTRY_H
#define GK_EXPR_FUNCTIONS_REGISTRY_H

#include "expr/eval/eval.h"

enum { GK_MAX_ARGUMENTS = 3 };

typedef struct {
    gk_eval *eval;
    const gk_expr *expr;
    const gk_value *arguments;
    size_t count;
    gk_value *result;
} gk_call;

enum {
    GK_TAKES_NULL = 1,       /* otherwise a null argument makes the result null */
    GK_TAKES_PATTERN = 2,    /* as its second argument */
    GK_NONDETERMINISTIC = 4, /* without arguments, it depends on the clock or on chance */
    GK_VOLATILE = 8,         /* it differs even within one query */
    GK_FOR_MAPPINGS = 16,    /* queries lack it */
};

typedef struct gk_function {
    const char *name;
    /* NULL for coalesce, whose arguments are evaluated as needed. */
    bool (*run)(const gk_call *call);
    size_t min_arguments; /* arguments */
    size_t max_arguments;
    /* A letter for each argument: s string, i int, n number, l list, m map, v vertex, e edge,
     * g either of those two, p path, k what has keys, z what has a size, t temporal, ? any. */
    const char *signature;
    unsigned flags;
    union {
        int variant; /* for one `run` that serves several */
        double (*real)(double);
    } with;
} gk_function;

/* Each ends with a NULL name. */
const gk_function *gk_string_functions(void);
const gk_function *gk_regex_functions(void);
const gk_function *gk_list_functions(void);
const gk_function *gk_math_functions(void);
const gk_function *gk_conversion_functions(void);
const gk_function *gk_temporal_functions(void);
const gk_function *gk_span_functions(void);
const gk_function *gk_document_functions(void);

/* In any letter case, and first in `more` unless that is NULL. If there is none, gives NULL and the
 * name that was likely meant, or NULL. */
const gk_function *gk_function_find(const char *name, const gk_function *more,
                                    const char **nearest);

/* What an argument of that kind needs, or NULL if the type will do. */
const char *gk_argument_mismatch(char kind, gk_type type);

/* Of range(), whose step is not 0. */
uint64_t gk_range_length(int64_t first, int64_t last, int64_t step);

/* Checks the arguments against the function's kinds. */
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
