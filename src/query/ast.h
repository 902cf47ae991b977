/* A parsed query. All of it lies in the query's arena, and its lists are linked by `next`.
 *
 *   text --parse.h--> tree --bind.h--> tree with slots --plan.h--> operators --pipeline.h--> rows
 */
#ifndef GK_QUERY_AST_H
#define GK_QUERY_AST_H

#include "expr/ast.h"

#define GK_NO_SLOT SIZE_MAX

/* What has no name in the text gets one that starts with this, which is not UTF-8. */
#define GK_UNNAMED "\xFF"

static inline bool gk_is_unnamed(const char *name) {
    return *name == *GK_UNNAMED;
}

typedef enum { GK_RIGHTWARD, GK_LEFTWARD, GK_EITHER_WAY } gk_arrow;

/* In a pattern, vertices and edges take turns. What they ask of properties and of a vertex's labels
 * is among the clause's conditions. */
typedef struct gk_pattern_part {
    struct gk_pattern_part *next;
    gk_expr *variable; /* its `source` is the text of the whole part */
    gk_expr *types;    /* from here on, of an edge: a test of labels, or NULL */
    gk_arrow arrow;
    bool repeats;
    uint64_t min_hops;
    uint64_t max_hops;
    size_t same_as; /* the slot from an earlier clause that has its name, or GK_NO_SLOT */
} gk_pattern_part;

typedef enum { GK_EVERY_PATH, GK_ONE_SHORTEST, GK_ALL_SHORTEST } gk_path_choice;

typedef struct gk_pattern {
    struct gk_pattern *next;
    gk_pattern_part *elements;
    gk_path_choice choice;
    gk_expr *variable; /* of the path, or NULL */
} gk_pattern;

/* An expression in one of a clause's lists. */
typedef struct gk_item {
    struct gk_item *next;
    gk_expr *expr;
    const char *name; /* of what it gives, or NULL */
    size_t slot;
    bool descending;
    bool aggregates; /* it is worked out from aggregates, and so is no key of a group */
} gk_item;

typedef enum { GK_MATCH, GK_UNWIND, GK_WITH, GK_RETURN, GK_CALL } gk_clause_kind;

typedef struct gk_clause {
    struct gk_clause *next;
    gk_clause_kind kind;
    size_t offset;
    bool optional;
    bool distinct;
    bool star;
    bool imports; /* a CALL lists the variables that it sees */
    gk_pattern *patterns;
    gk_item *items; /* of a MATCH: its conditions; one with a name defines a path */
    gk_item *order;
    gk_expr *skip;
    gk_expr *limit;
    gk_expr *where;
    struct gk_statement *body; /* of a CALL */
    gk_item *aggregates;       /* the rest comes from binding */
    bool is_random;            /* what it makes of a row that reaches it depends on chance */
    size_t first_slot;         /* it makes the slots from here */
    size_t end_slot;           /* to before here */
    size_t weight_slot;        /* of a MATCH: for gk_weight. Its patterns have those before */
} gk_clause;

/* With `next` it is a UNION, of which only the first part has `distinct` and `columns`. */
typedef struct gk_statement {
    struct gk_statement *next;
    gk_clause *clauses;
    bool distinct;
    gk_item *returned; /* by this one, in the order of the columns */
    gk_item *columns;
    size_t first_slot; /* those before it are from outside */
} gk_statement;

typedef struct {
    struct gk_op *first;
    struct gk_op *last;
} gk_pipeline;

typedef enum { GK_ANY_ROW, GK_ROW_COUNT, GK_ALL_VALUES } gk_subquery_kind;

/* Hosted by a GK_EXPR_SUBQUERY. */
typedef struct gk_subquery {
    struct gk_subquery *next; /* among all of the query's */
    gk_subquery_kind kind;
    const gk_expr *expr;
    gk_statement *body;
    bool is_pattern; /* it was written as one, in a test or a comprehension */
    bool is_bare;    /* and not within exists(), so it can only be a test */
    bool is_random;
    gk_pipeline plan;
    size_t weight_slot;
} gk_subquery;

/* Returns what a chain of properties starts from: `m` in `m.a.b`. */
static inline const gk_expr *gk_property_root(const gk_expr *expr) {
    while (expr->kind == GK_EXPR_PROPERTY)
        expr = expr->arguments[0];
    return expr;
}

static inline size_t gk_item_list_length(const gk_item *items) {
    size_t count = 0;
    for (; items; items = items->next)
        count++;
    return count;
}

#endif
