/* Tells from a statement's form how few rows it can return. */
#ifndef GK_QUERY_BIND_CARDINALITY_H
#define GK_QUERY_BIND_CARDINALITY_H

#include "query/ast.h"

/* Returns true if a statement that is not yet bound is certain to return a row from any store. */
bool gk_is_never_empty(const gk_statement *statement);

#endif
