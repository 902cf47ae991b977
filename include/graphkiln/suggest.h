/* Suggests a first mapping for some CSV files. docs/suggest.md describes how. */
#ifndef GRAPHKILN_SUGGEST_H
#define GRAPHKILN_SUGGEST_H

#include "graphkiln/builder.h"

GK_BEGIN_API

/* Gives the mapping as YAML, for the caller to free(). `folder` is where the mapping will be saved.
 * Files inside it get relative paths; other files, and all if it is NULL, get absolute ones. Of the
 * options, which may be NULL, it uses `threads`, `memory` and `temp_dir`. */
gk_status gk_suggest(const char *const *paths, size_t count, const char *folder,
                     const gk_build_options *options, char **mapping, gk_error *error);

GK_END_API

#endif
