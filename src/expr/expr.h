/* Cypher expressions: parsed once into a tree, which any number of threads can then evaluate.
 *
 *   text --lexer--> tokens --parser--> tree --resolve--> tree with slots --eval.h--> values */
#ifndef GK_EXPR_EXPR_H
#define GK_EXPR_EXPR_H

#include "base/buf.h"
#include "value/type.h"

/* The comments name a node's arguments. Code tests for ranges of these, so their order matters. */
typedef enum {
    GK_EXPR_LITERAL,
    GK_EXPR_VARIABLE,
    GK_EXPR_LIST,
    GK_EXPR_MAP,      /* each key and its value */
    GK_EXPR_PROPERTY, /* of its argument, by name, which is also its value */
    GK_EXPR_INDEX,
    GK_EXPR_SLICE, /* the list and two ends, which may be NULL */
    GK_EXPR_CALL,
    GK_EXPR_CASE,    /* the subject or NULL, each test and its result, and the ELSE or NULL */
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
    GK_EXPR_ADD, /* its value is true if it is ||, which only joins */
    GK_EXPR_SUBTRACT,
    GK_EXPR_MULTIPLY,
    GK_EXPR_DIVIDE,
    GK_EXPR_MODULO,
    GK_EXPR_POWER,
    /* Only queries have these, and their gk_eval_hooks evaluates them. */
    GK_EXPR_LABELS,   /* an element, and a test made of NOT, AND, OR and the next */
    GK_EXPR_LABEL,    /* by name; without one, any */
    GK_EXPR_IN_SET,   /* IN, of a list that stays the same for many rows */
    GK_EXPR_SUBQUERY, /* its arguments are the variables that it uses from outside */
    GK_EXPR_AGGREGATE,
    /* Loops have a list, a filter and a result. The last two see a variable of the node's name. */
    GK_EXPR_COMPREHENSION,
    GK_EXPR_ALL,
    GK_EXPR_ANY,
    GK_EXPR_NONE,
    GK_EXPR_SINGLE,
    GK_EXPR_REDUCE, /* for a filter it has a GK_EXPR_VARIABLE, whose argument is the first value */
} gk_expr_kind;

typedef enum { GK_EQUAL, GK_UNEQUAL, GK_LESS, GK_AT_MOST, GK_GREATER, GK_AT_LEAST } gk_comparison;

typedef struct gk_expr {
    gk_expr_kind kind;
    struct gk_expr **arguments;
    size_t count;
    size_t offset; /* in the text */
    size_t height; /* of the tree from here down, which bounds every recursion over it */
    gk_value value;
    const char *name;
    size_t slot; /* of a variable, or of a loop's own */
    const struct gk_function *function;
    const struct gk_regex *regex; /* of a pattern that is a literal */
    gk_bytes source;              /* its text; empty if it was not written as an expression */
    void *annotation;             /* what a query keeps for it */
} gk_expr;

static inline bool gk_expr_is_loop(const gk_expr *expr) {
    return expr->kind >= GK_EXPR_COMPREHENSION;
}

/* Owns what compiled expressions need. Zero it and set the arena to start. */
typedef struct {
    gk_arena *arena;
    gk_buf regexes;
    size_t offset; /* after a failure: where in the text */
} gk_compiler;

void gk_compiler_release(gk_compiler *compiler);

/* A syntax error is GK_INVALID. The tree lies in the arena. */
gk_status gk_expr_parse(gk_compiler *compiler, gk_bytes text, gk_expr **expr, gk_error *error);

/* `whole`: it must match all of a text. It lasts until the compiler is released. */
gk_status gk_compiler_regex(gk_compiler *compiler, gk_bytes pattern, bool whole,
                            const struct gk_regex **regex, gk_error *error);

/* Whether it uses a variable of that name from outside itself. */
bool gk_expr_uses(const gk_expr *expr, const char *name);

typedef struct {
    /* Sets the slot of a variable from outside, or fails. */
    gk_status (*find)(void *context, gk_expr *variable, gk_error *error);
    void *context;
    size_t *slot_count; /* the expression's own variables take slots from here on */
    bool reproducible;  /* refuse functions of the clock and of chance */
} gk_scope;

/* Checks one node, and compiles its pattern if that is a literal. */
gk_status gk_expr_prepare(gk_compiler *compiler, gk_expr *expr, bool reproducible, gk_error *error);

/* Prepares every node, and gives every variable its slot. */
gk_status gk_expr_resolve(gk_compiler *compiler, gk_expr *expr, const gk_scope *scope,
                          gk_error *error);

#endif
