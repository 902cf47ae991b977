/* Iterates over edges by vertex, direction and type. graphkiln/reader.h declares the other
 * functions. */
#ifndef GK_STORE_SCAN_WALK_H
#define GK_STORE_SCAN_WALK_H

#include "graphkiln/reader.h"

/* Starts on every edge of the store, in the order of one direction's table. */
gk_status gk_walk_start_table(gk_walk *walk, gk_direction direction, gk_error *error);

#endif
