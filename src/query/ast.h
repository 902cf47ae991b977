/* The syntax tree of a query. The parser makes it, and the binder fills in its slots. All of it
 * lies in the query's arena, and its lists are linked by `next`. */
#ifndef GK_QUERY_AST_H
#define GK_QUERY_AST_H

#include "expr/ast.h"

#define GK_NO_SLOT SIZE_MAX

/* A variable that has no name in the text gets one that starts with this byte. It is not valid
 * UTF-8, so the name cannot clash with a user's. */
#define GK_UNNAMED "\xFF"

static inline bool gk_is_unnamed(const char *name) {
    return *name == *GK_UNNAMED;
}

/* The vertices, edges and paths of one MATCH. They are the bits of the planner's gk_slot_set. */
enum { GK_MAX_PATTERN_SLOTS = 128 };

typedef enum { GK_RIGHTWARD, GK_LEFTWARD, GK_EITHER_WAY } gk_arrow;

/* A vertex or an edge of a pattern, in which the two take turns. What they ask of properties, and
 * of a vertex's labels, is among the clause's conditions.
 *
 * A quantified path pattern counts as an edge that repeats. Its variable is the list of all its
 * edges, and its hops are counted in edges. */
typedef struct gk_pattern_part {
    struct gk_pattern_part *next;
    gk_expr *variable; /* its `source` is the text of the whole part */
    gk_expr *types;    /* this and the rest are for edges: a label expression, or NULL */
    gk_arrow arrow;
    bool repeats;
    uint64_t min_hops;
    uint64_t max_hops;
    size_t same_as; /* the slot of an earlier clause's edge of this name, or GK_NO_SLOT */
    struct gk_pattern_part *body; /* of a quantified path pattern: one repetition */
    size_t list_slot; /* in such a body: that of the part's group variable, if it has one */
    struct gk_item *conditions; /* of each repetition */
} gk_pattern_part;

/* Counts the edges behind a vertex of a pattern. */
static inline size_t gk_edge_count(const gk_pattern_part *vertex) {
    size_t count = 0;
    for (; vertex->next; vertex = vertex->next->next)
        count++;
    return count;
}

/* Returns whether a part of a quantified path pattern's body has a list that must be computed. */
static inline bool gk_is_group_variable(const gk_pattern_part *element,
                                        const gk_pattern_part *part) {
    return !gk_is_unnamed(part->variable->name) && part->variable->name != element->variable->name;
}

/* Returns the arrow that all the edges behind a vertex have, or else GK_EITHER_WAY. */
static inline gk_arrow gk_common_arrow(const gk_pattern_part *vertex) {
    gk_arrow common = vertex->next ? vertex->next->arrow : GK_EITHER_WAY;
    for (; vertex->next; vertex = vertex->next->next)
        if (vertex->next->arrow != common) return GK_EITHER_WAY;
    return common;
}

typedef enum {
    GK_EVERY_PATH,
    GK_ONE_SHORTEST, /* shortestPath() */
    GK_ALL_SHORTEST, /* allShortestPaths() */
    GK_SELECTED      /* by a selector, such as SHORTEST 2 */
} gk_path_choice;

typedef struct gk_pattern {
    struct gk_pattern *next;
    gk_pattern_part *elements;
    gk_path_choice choice;
    gk_expr *count;        /* of the paths that a selector takes for each two ends; NULL for one */
    bool in_groups;        /* It counts their lengths instead. */
    gk_expr *variables[2]; /* of the path, outside and within parentheses; or NULL */
} gk_pattern;

/* An entry of one of a clause's lists: a column, a condition, a sort key or an aggregate. */
typedef struct gk_item {
    struct gk_item *next;
    gk_expr *expr;
    const char *name; /* of its result, or NULL */
    size_t slot;
    bool descending;
    bool is_in_pattern; /* it is tested before a selector chooses */
    bool aggregates;    /* it contains an aggregate, and so is not a grouping key */
} gk_item;

/* GK_CALL is CALL { }. A FILTER is a GK_LET that has only a `where`. */
typedef enum {
    GK_MATCH,
    GK_UNWIND,
    GK_WITH,
    GK_RETURN,
    GK_CALL,
    GK_PROCEDURE,
    GK_LET
} gk_clause_kind;

/* The clause's items are the columns that it yields, each with the column's number as a literal. */
typedef struct {
    const struct gk_procedure *procedure;
    gk_expr *expr;  /* a GK_EXPR_CALL with its arguments */
    gk_expr *where; /* An OPTIONAL CALL tests it before it adds a row of nulls. */
} gk_procedure_call;

typedef struct gk_clause {
    struct gk_clause *next;
    gk_clause_kind kind;
    size_t offset;
    bool optional;
    bool distinct;
    bool star;
    bool imports; /* a CALL has a list of the variables that it imports */
    gk_pattern *patterns;
    gk_item *items; /* the columns; in a MATCH, conditions and (with a name) what is computed */
    gk_item *order;
    gk_expr *skip;
    gk_expr *limit;
    gk_expr *where;
    struct gk_statement *body; /* of a CALL */
    gk_procedure_call call;    /* of a GK_PROCEDURE */
    gk_item *aggregates;       /* this and the rest are set by the binder */
    bool is_random;            /* its result for a given row depends on chance */
    size_t first_slot;         /* the first of the slots that the clause declares */
    size_t end_slot;           /* one past the last of them */
    size_t patterns_end;       /* one past the slots of its patterns, or of what it yields */
} gk_clause;

/* A statement is a list of clauses. With `next` it is the first branch of a UNION, and only that
 * branch has `distinct` and `columns`. */
typedef struct gk_statement {
    struct gk_statement *next;
    gk_clause *clauses;
    bool distinct;
    gk_item *returned; /* what this branch returns, in the order of the columns */
    gk_item *columns;
    size_t first_slot; /* lower slots are from outside the statement */
} gk_statement;

/* A chain of operators, as exec/pipeline.h describes. */
typedef struct {
    struct gk_op *first;
    struct gk_op *last;
    double cost; /* an estimate of its time, in nanoseconds */
} gk_pipeline;

/* What a subquery gives: EXISTS { }, COUNT { } or COLLECT { }. */
typedef enum { GK_ANY_ROW, GK_ROW_COUNT, GK_ALL_VALUES } gk_subquery_kind;

/* The annotation of a GK_EXPR_SUBQUERY. */
typedef struct gk_subquery {
    struct gk_subquery *next; /* in the list of all the query's subqueries */
    gk_subquery_kind kind;
    const gk_expr *expr;
    gk_statement *body;
    bool is_pattern; /* it was written as a pattern, in a test or a comprehension */
    bool is_bare;    /* it is a pattern outside exists(), so it can only be a test */
    bool is_random;
    gk_pipeline plan;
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
