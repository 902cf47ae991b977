/* Lists, for each column, the possible keys that it may refer to. Only keys that share a value or a
 * name with the column are weighed, so the work grows with the number of tables and not its square.
 */
#ifndef GK_SUGGEST_FITS_H
#define GK_SUGGEST_FITS_H

#include "suggest/suggestion.h"

/* Sets the suggestion's candidates, and the `key_prior` and `fits` of its columns and slices. */
gk_status gk_find_fits(gk_suggestion *suggestion, gk_error *error);

#endif
