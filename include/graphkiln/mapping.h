/* Building a store from files, as a mapping describes: docs/mapping.md. */
#ifndef GRAPHKILN_MAPPING_H
#define GRAPHKILN_MAPPING_H

#include "graphkiln/builder.h"

typedef struct gk_mapping gk_mapping;

/* Reads and checks a mapping, but opens none of its sources. */
gk_status gk_mapping_read(const char *path, gk_mapping **mapping, gk_error *error);

/* Gives a source a path or glob in place of its own; further calls add to that. "-" is stdin. */
gk_status gk_mapping_bind(gk_mapping *mapping, const char *source, const char *path,
                          gk_error *error);

/* `path`, `options` and `report` are as for gk_builder_open and gk_builder_finish. */
gk_status gk_mapping_build(const gk_mapping *mapping, const char *path,
                           const gk_build_options *options, gk_report **report, gk_error *error);

void gk_mapping_free(gk_mapping *mapping);

#endif
