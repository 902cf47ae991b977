/* Keeps a check, and a build that has one, from writing over the rules or over a store. */
#ifndef GK_CHECK_OUTPUTS_H
#define GK_CHECK_OUTPUTS_H

#include "graphkiln/check.h"

/* Fails if the JUnit file cannot be written, or is one of the rules, the path `store` or any other
 * store. With a build, it also fails if that would replace the rules, or has the JUnit file for its
 * rejects. `store` and `build` may be NULL. */
gk_status gk_check_vet_outputs(const gk_check_options *options, const char *store,
                               const gk_build_options *build, gk_error *error);

#endif
