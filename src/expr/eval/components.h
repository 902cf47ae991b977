/* Reads the components of dates, times, durations and points by name, as in `born.year`. */
#ifndef GK_EXPR_EVAL_COMPONENTS_H
#define GK_EXPR_EVAL_COMPONENTS_H

#include "expr/eval/context.h"

/* Sets `value` to a component of `whole`, and fails if it has none of that name. */
bool gk_component(gk_eval *eval, const gk_value *whole, gk_bytes name, gk_value *value);

/* Does the same for a component that is a number. Returns false, with no error, if there is none.
 */
bool gk_numeric_component(const gk_value *whole, gk_bytes name, gk_value *value);

#endif
