/* EXPLAIN and PROFILE, which give a row for each step of a plan in place of the plan's own rows. */
#ifndef GK_QUERY_EXEC_EXPLAIN_H
#define GK_QUERY_EXEC_EXPLAIN_H

#include "query/prepared.h"

/* Wraps the query's plan, and replaces its columns. */
void gk_add_explain(gk_prepared *query);

#endif
