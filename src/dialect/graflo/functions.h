/* GraFlo's stock functions and Python's casts, as expressions. Each gives null where it would fail.
 * The table in gk_graflo_function_find lists them. */
#ifndef GK_DIALECT_GRAFLO_FUNCTIONS_H
#define GK_DIALECT_GRAFLO_FUNCTIONS_H

#include "dialect/graflo/term.h"

typedef struct gk_graflo_function gk_graflo_function;

/* Finds a function by its full name, such as builtins.int, or returns NULL. */
const gk_graflo_function *gk_graflo_function_find(const char *name);

/* Returns the number of arguments, which is 1 or 2. */
size_t gk_graflo_function_arity(const gk_graflo_function *function);

/* Returns a term for each of the function's results. `params` is a map or NULL, and is checked
 * here. */
gk_ptrs gk_graflo_function_apply(gk_translator *tr, const gk_graflo_function *function,
                                 const gk_yaml *params, const gk_term *first,
                                 const gk_term *second);

#endif
