/* JSON has no header, so a source's files are read once first for the keys of their objects. That
 * is also when the lines of an array's items are recorded, in a temporary file. */
#ifndef GK_MAPPING_LOAD_JSON_KEYS_H
#define GK_MAPPING_LOAD_JSON_KEYS_H

#include "mapping/load/load.h"

/* Gives a source its `keys`. */
gk_status gk_load_list_keys(gk_load *load, gk_load_source *source, gk_error *error);

#endif
