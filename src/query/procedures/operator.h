/* The operator that runs a procedure for each row, and gives the columns that the clause yields. */
#ifndef GK_QUERY_PROCEDURES_OPERATOR_H
#define GK_QUERY_PROCEDURES_OPERATOR_H

#include "query/exec/pipeline.h"

/* Adds the operator of a GK_PROCEDURE clause, and a filter for its condition. */
void gk_add_procedure_call(gk_prepared *query, gk_pipeline *pipeline, const gk_clause *clause);

#endif
