/* Translates vertex steps and routers into vertex templates.
 *
 * A vertex step gathers fragments, which are sets of fields: what `from` maps, what each transform
 * gave, and the rest of the level's fields. A fragment that repeats a part of the identity starts
 * another vertex. A router is a vertex step for every type, each under its own condition. */
#ifndef GK_DIALECT_GRAFLO_VERTEX_STEP_H
#define GK_DIALECT_GRAFLO_VERTEX_STEP_H

#include "dialect/graflo/pipeline.h"

void gk_graflo_vertex_step(gk_graflo_pipeline *pipeline, gk_graflo_level *level,
                           const gk_yaml *step);
void gk_graflo_router_step(gk_graflo_pipeline *pipeline, gk_graflo_level *level,
                           const gk_yaml *step);

#endif
