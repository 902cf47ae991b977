/* EXPLAIN and PROFILE, which show the steps of a plan: as a tree, or as a table in place of the
 * plan's own rows. */
#ifndef GK_QUERY_EXEC_EXPLAIN_H
#define GK_QUERY_EXEC_EXPLAIN_H

#include "query/exec/executor.h"

typedef struct gk_plan_step {
    const char *name;
    gk_value detail;
    gk_value estimate; /* an int, or null */
    gk_value rows;     /* This and the next are what has been measured, or null. */
    gk_value milliseconds;
    /* The first child may be the step whose rows this one takes. Each other child is the last step
     * of something that this one runs for each row. */
    bool has_input;
    struct gk_plan_step *children;
    struct gk_plan_step *next; /* among its parent's children */
} gk_plan_step;

/* Returns the steps of a plan that has not been wrapped, in the main evaluator's arena, or NULL
 * after a failure. The root stands for the result, and the subqueries are among its children. */
const gk_plan_step *gk_plan_steps(gk_query *query);

/* Wraps the query's plan, and replaces its columns. */
void gk_add_explain(gk_prepared *query);

#endif
