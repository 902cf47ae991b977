/* Writes the mapping's labels and edge types, from the schema and the templates of all pipelines.
 * It must run before sources.h, as it decides which keys are hidden. */
#ifndef GK_DIALECT_GRAFLO_DECLARATIONS_H
#define GK_DIALECT_GRAFLO_DECLARATIONS_H

#include "dialect/graflo/manifest.h"

void gk_graflo_declare(gk_manifest *manifest);

#endif
