/* Takes the types of keys from Parquet files and Arrow streams, where the mapping declares none.
 *
 * Any other property simply keeps the type of its column. But a key has one type in all sources, as
 * does a property that `by` looks for, and the builder must know it before the first row. It is the
 * type of the columns that make the label's vertices. If those are ints and floats it is int. If
 * they differ otherwise, or one is text, it is string, which holds any value. */
#ifndef GK_MAPPING_LOAD_KEY_TYPES_H
#define GK_MAPPING_LOAD_KEY_TYPES_H

#include "mapping/load/load.h"

/* Adds the types to the load's copy of the mapping. It opens every file that has such a column. */
gk_status gk_load_infer_key_types(gk_load *load, gk_error *error);

#endif
