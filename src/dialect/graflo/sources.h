/* Writes a pipeline's templates as sources of the mapping. There is a source for each level, or
 * pair of levels, whose lists a vertex or an edge loops over. Deeper levels come first, so that
 * what a document says about itself is read last and wins. */
#ifndef GK_DIALECT_GRAFLO_SOURCES_H
#define GK_DIALECT_GRAFLO_SOURCES_H

#include "dialect/graflo/pipeline.h"

void gk_graflo_add_sources(gk_graflo_pipeline *pipeline);

#endif
