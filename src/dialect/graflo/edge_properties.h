/* Completes an edge template once its ends are paired: its type, its properties, and the identities
 * by which its ends are found. */
#ifndef GK_DIALECT_GRAFLO_EDGE_PROPERTIES_H
#define GK_DIALECT_GRAFLO_EDGE_PROPERTIES_H

#include "dialect/graflo/pipeline.h"

/* Completes a copy of `prototype`, and adds it to the pipeline. `step` is NULL for an inferred
 * edge, and `declared` is NULL for an edge that the schema lacks. */
void gk_graflo_add_edge(gk_graflo_pipeline *pipeline, const gk_yaml *step,
                        const gk_schema_edge *declared, const gk_edge_template *prototype);

/* Looks up a field at or above the level of an edge's source, and failing that of its target. With
 * `is_path`, the name may be a path into JSON. */
const gk_term *gk_graflo_lookup_nearest(gk_graflo_pipeline *pipeline,
                                        const gk_vertex_template *const ends[2], const char *name,
                                        bool is_path);

#endif
