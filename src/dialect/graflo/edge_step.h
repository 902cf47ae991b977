/* Decides which vertex templates an edge step, or inference, pairs into edges, and under which
 * relations. All vertex steps of the pipeline must have run. */
#ifndef GK_DIALECT_GRAFLO_EDGE_STEP_H
#define GK_DIALECT_GRAFLO_EDGE_STEP_H

#include "dialect/graflo/pipeline.h"

void gk_graflo_edge_step(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                         const gk_yaml *step);

/* Adds the schema's edges between those vertex types that no edge step has dealt with. */
void gk_graflo_infer_edges(gk_graflo_pipeline *pipeline);

#endif
