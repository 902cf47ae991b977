/* The syntax tree of an expression. Mappings and queries share it. */
#ifndef GK_EXPR_AST_H
#define GK_EXPR_AST_H

#include "base/buf.h"
#include "value/type.h"

/* The kinds of node. Each comment describes the node's arguments. Code tests for ranges of these
 * kinds, so their order matters. */
typedef enum {
    GK_EXPR_LITERAL,
    GK_EXPR_VARIABLE,
    GK_EXPR_LIST,
    GK_EXPR_MAP,      /* keys and values, in turn */
    GK_EXPR_PROPERTY, /* the owner; the key is in `name`, and as a string in `value` */
    GK_EXPR_INDEX,
    GK_EXPR_SLICE, /* the list and two ends, which may be NULL */
    GK_EXPR_CALL,
    /* The subject or NULL, each test and its result, and the ELSE or NULL. Where a WHEN has several
     * tests, only the last has the result, and the others have NULL. */
    GK_EXPR_CASE,
    GK_EXPR_COMPARE, /* operands, with a literal gk_comparison between each two */
    GK_EXPR_NOT,
    GK_EXPR_NEGATE,
    GK_EXPR_PLUS,
    GK_EXPR_IS_NULL,
    GK_EXPR_OR,
    GK_EXPR_XOR,
    GK_EXPR_AND,
    GK_EXPR_IN,
    GK_EXPR_STARTS_WITH,
    GK_EXPR_ENDS_WITH,
    GK_EXPR_CONTAINS,
    GK_EXPR_MATCHES,
    GK_EXPR_ADD, /* `value` is true for ||, which only concatenates */
    GK_EXPR_SUBTRACT,
    GK_EXPR_MULTIPLY,
    GK_EXPR_DIVIDE,
    GK_EXPR_MODULO,
    GK_EXPR_POWER,
    /* Only queries have the next six kinds. The binder takes aggregates out of the tree, and the
     * evaluator leaves the others to its hooks. */
    GK_EXPR_PARAMETER, /* `slot` is its number */
    GK_EXPR_LABELS,    /* a vertex or edge, and a tree of NOT, AND, OR and LABEL */
    GK_EXPR_LABEL,     /* matches the label in `name`, or any if that is NULL */
    GK_EXPR_IN_SET,    /* as IN, but the list repeats over rows; `slot` numbers its set */
    GK_EXPR_SUBQUERY,  /* the outer variables that the subquery uses */
    GK_EXPR_AGGREGATE,
    /* The remaining kinds are loops. Their arguments are a list, a filter and a result. The filter
     * and the result see the current item as a variable with the node's `name`. */
    GK_EXPR_COMPREHENSION,
    GK_EXPR_ALL,
    GK_EXPR_ANY,
    GK_EXPR_NONE,
    GK_EXPR_SINGLE,
    /* The filter's place has the accumulator: a VARIABLE of its first value. allReduce() has its
     * condition as a fourth argument. */
    GK_EXPR_REDUCE,
} gk_expr_kind;

typedef enum { GK_EQUAL, GK_UNEQUAL, GK_LESS, GK_AT_MOST, GK_GREATER, GK_AT_LEAST } gk_comparison;

typedef struct gk_expr {
    gk_expr_kind kind;
    struct gk_expr **arguments;
    size_t count;     /* of arguments */
    size_t offset;    /* in the text, for messages */
    size_t height;    /* of the tree from here down, which bounds every recursion over it */
    gk_value value;   /* of a literal; some other kinds keep a flag or a name here */
    const char *name; /* of a variable, property, label or parameter, or of a loop's variable */
    size_t slot;      /* the variable's index in gk_eval.slots */
    const struct gk_function *function; /* of a call or an aggregate */
    const struct gk_regex *regex;       /* the compiled pattern, if that is a literal */
    const struct gk_type_set *type;     /* of a type predicate */
    gk_bytes source;                    /* the node's text; empty if the parser made the node up */
    void *annotation; /* a query's own data: a gk_subquery or a gk_property_name */
} gk_expr;

static inline bool gk_expr_is_loop(const gk_expr *expr) {
    return expr->kind >= GK_EXPR_COMPREHENSION;
}

/* Returns whether a node stands for the subject of a CASE. That is a literal with a name. */
static inline bool gk_expr_is_subject(const gk_expr *expr) {
    return expr && expr->kind == GK_EXPR_LITERAL && expr->name;
}

/* Returns whether a test of a CASE is a short one, as in WHEN > 0. Such a test has at most three
 * arguments, and whoever evaluates the CASE puts the subject in place of the first. */
static inline bool gk_expr_is_short_test(const gk_expr *test) {
    return test->count && gk_expr_is_subject(test->arguments[0]);
}

/* Returns the result for the test that is this argument of a CASE. */
static inline const gk_expr *gk_case_result(const gk_expr *choice, size_t test) {
    while (!choice->arguments[test + 1])
        test += 2;
    return choice->arguments[test + 1];
}

/* Returns the condition of an allReduce(), or NULL for any other loop. */
static inline gk_expr *gk_loop_condition(const gk_expr *loop) {
    return loop->count > 3 ? loop->arguments[3] : NULL;
}

/* Returns whether a node's value lasts only until the node is evaluated again. A query allows that
 * for a property that is subscripted, and gives it a number from 1 on in its `slot`. */
static inline bool gk_expr_is_lent(const gk_expr *expr) {
    return expr->kind == GK_EXPR_PROPERTY && expr->slot;
}

/* Returns whether the expression uses a variable of this name that it does not declare itself.
 * `expr` may be NULL. */
bool gk_expr_uses(const gk_expr *expr, const char *name);

#endif
