/* The functions that patterns are rewritten to use. None can be called by name. */
#ifndef GK_QUERY_PATTERN_FUNCTIONS_H
#define GK_QUERY_PATTERN_FUNCTIONS_H

#include "expr/eval/call.h"
#include "query/graph.h"

/* Gives a variable's list in a quantified path pattern. It takes the path of all the repetitions,
 * the variable's place in the first, and how many vertices and edges each adds. */
const gk_function *gk_group_function(void);

/* Tests a vertex or an edge for all of some labels, or for any. They are a string or a list. */
const gk_function *gk_dynamic_label_function(bool any);

/* Returns whether an expression is a call of that function. */
bool gk_is_dynamic_label(const gk_expr *test);

/* Finds whether some vertex of a key space may pass such a test. */
bool gk_dynamic_label_may_hold(gk_eval *eval, const gk_expr *test, const gk_key_space *space,
                               bool *may);

#endif
