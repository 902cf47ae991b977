/* What the scalar evaluator needs of a running query: its parameters, its graph, its subqueries and
 * its limits. */
#ifndef GK_QUERY_EXEC_EVAL_HOOKS_H
#define GK_QUERY_EXEC_EVAL_HOOKS_H

#include "query/exec/executor.h"

/* The last value of a property that a loop subscripts, as in n.vector[i]. Without it, each turn
 * would decode the whole list. */
typedef struct gk_held_property {
    gk_type kind; /* of the owner; GK_NULL while nothing is held */
    gk_id owner;
    gk_value value;
    gk_arena arena;
} gk_held_property;

const gk_eval_hooks *gk_query_eval_hooks(void);

#endif
