/* A first mapping for some CSV files: docs/suggest.md. */
#ifndef GRAPHKILN_SUGGEST_H
#define GRAPHKILN_SUGGEST_H

#include "graphkiln/builder.h"

GK_BEGIN_API

/* Gives the mapping as YAML, for the caller to free(). `folder` is where it will be saved: files
 * inside that get relative paths, and others, or all if it is NULL, absolute ones. Of the options,
 * which may be NULL, it heeds the threads, the memory and the folder for temporary files. */
gk_status gk_suggest(const char *const *paths, size_t count, const char *folder,
                     const gk_build_options *options, char **mapping, gk_error *error);

GK_END_API

#endif
