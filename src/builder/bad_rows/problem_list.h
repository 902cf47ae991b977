/* Goes through the problems in input order. It counts them, keeps the first few of each group for
 * the report, and passes each to the rejects file. */
#ifndef GK_BUILDER_BAD_ROWS_PROBLEM_LIST_H
#define GK_BUILDER_BAD_ROWS_PROBLEM_LIST_H

#include "graphkiln/builder.h"

gk_status gk_problems_report(gk_builder *builder, gk_error *error);

#endif
