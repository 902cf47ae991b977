/* Runs a resource's pipeline on terms, level by level, and hands each step to its module. */
#ifndef GK_DIALECT_GRAFLO_WALK_H
#define GK_DIALECT_GRAFLO_WALK_H

#include "dialect/graflo/pipeline.h"

/* Fills in the pipeline's levels and templates. The caller sets the members up to `columns`. */
void gk_graflo_walk(gk_graflo_pipeline *pipeline);

#endif
