/* Decides the columns of a JSON source, which has no header, so that its files are read only once.
 *
 * The rules are bound to the keys of the first few thousand objects, and to those that the mapping
 * names. A key that comes later is usually just one more property. But names are matched loosely,
 * so a late key that resembles a column, or any name in the mapping, might have changed what
 * earlier rows meant. So would any late key under `absent: clear`. The build then starts again, and
 * reads all the keys first. */
#ifndef GK_MAPPING_LOAD_JSON_COLUMNS_H
#define GK_MAPPING_LOAD_JSON_COLUMNS_H

#include "mapping/load/load.h"

/* Reads the source's first objects for their keys, or all of them if the load asks for that. */
gk_status gk_json_columns_sample(gk_load *load, gk_load_source *source, gk_error *error);

/* Records the columns that the rules are bound to. */
gk_status gk_json_columns_fix(const gk_load *load, gk_load_source *source,
                              const gk_column_names *columns, gk_error *error);

/* Checks the late keys among the source's first `count`. If the build must start again, it sets the
 * load's `needs_all_keys` and gives GK_CANCELLED. */
gk_status gk_json_columns_admit(gk_load *load, gk_load_source *source, size_t count,
                                gk_error *error);

#endif
