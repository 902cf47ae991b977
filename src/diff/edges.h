/* Walks the edges of two stores in step. Edges between vertices with keys have the same order in
 * both. */
#ifndef GK_DIFF_EDGES_H
#define GK_DIFF_EDGES_H

#include "diff/comparison.h"

/* The vertices must have their classes. */
gk_status gk_diff_edges(gk_diff *diff, gk_error *error);

#endif
