/* Reads another tool's import by translating it into the YAML tree of one of our own mappings.
 *
 *   neo4j-admin flags   --neo4j/--------+         +--mapping/spec--> plan
 *   GraFlo manifest     --graflo/-------+--> tree-+
 *   Graph Loader script --graph_loader/-+         +--print.c-------> YAML text
 *
 * So what `convert` prints is exactly what `build` runs. dialect.c chooses the dialect. */
#ifndef GK_DIALECT_TRANSLATE_H
#define GK_DIALECT_TRANSLATE_H

#include "dialect/common/translator.h"

/* Translates an import, which `input` gives in the dialect's own form, by adding to `tr->root`. */
typedef void gk_dialect_function(gk_translator *tr, const void *input);

/* Runs a dialect, and fills in the mapping's plan from the tree that it has built. */
gk_status gk_translate(gk_mapping *mapping, const gk_mapping_options *options,
                       gk_dialect_function *dialect, const void *input, gk_error *error);

#endif
