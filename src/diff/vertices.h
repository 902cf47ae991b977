/* Joins the vertices of each key space of two stores, in key order, and gives each its class. */
#ifndef GK_DIFF_VERTICES_H
#define GK_DIFF_VERTICES_H

#include "diff/comparison.h"

gk_status gk_diff_vertices(gk_diff *diff, gk_error *error);

#endif
