/* Translates the transform steps, `rename` and `call`, and the casts under a resource's `types`. */
#ifndef GK_DIALECT_GRAFLO_TRANSFORM_STEP_H
#define GK_DIALECT_GRAFLO_TRANSFORM_STEP_H

#include "dialect/graflo/pipeline.h"

/* Adds the step's output to the level. */
void gk_graflo_transform_step(gk_graflo_pipeline *pipeline, gk_graflo_level *level,
                              const gk_yaml *step);

/* Returns a column converted to one of a resource's `types`. A value that does not fit makes its
 * row bad. */
const gk_term *gk_graflo_cast(gk_graflo_pipeline *pipeline, const char *type, const gk_term *value);

#endif
