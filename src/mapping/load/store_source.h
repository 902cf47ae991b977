/* Runs the query of a source whose files are stores. */
#ifndef GK_MAPPING_LOAD_STORE_SOURCE_H
#define GK_MAPPING_LOAD_STORE_SOURCE_H

#include "mapping/load/load.h"

/* Gives a source its `keys`, which are the query's columns, and its files their rows. */
gk_status gk_load_query_stores(gk_load *load, gk_load_source *source, gk_error *error);

#endif
