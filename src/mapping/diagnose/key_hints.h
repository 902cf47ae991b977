/* Where most of a source's references dangle, looks for the column that was meant.
 *
 * The source's first rows are sampled, and the files that make vertices are read once more for
 * those values. Either the reference names the wrong column, or the label has the wrong key, or the
 * values are keys of another label. */
#ifndef GK_MAPPING_DIAGNOSE_KEY_HINTS_H
#define GK_MAPPING_DIAGNOSE_KEY_HINTS_H

#include "mapping/load/load.h"

/* Adds a warning for each reference that another column would fit better. */
gk_status gk_add_key_hints(gk_load *load, const gk_load_source *source, gk_error *error);

#endif
