/* The functions that need a graph. */
#ifndef GK_QUERY_FUNCTIONS_H
#define GK_QUERY_FUNCTIONS_H

#include "expr/eval/call.h"

/* Returns the table of these functions, which is searched before those of expr/functions. */
const gk_function *gk_graph_functions(void);

/* The next two implement syntax, and cannot be called by name. The first makes a path from a list
 * of a vertex and then edges or lists of edges. The second takes the owner and the map of n{.name},
 * or with `all` those of n{.*, .name}. */
const gk_function *gk_path_function(void);
const gk_function *gk_projection_function(bool all);

#endif
