/* Creates a gk_mapping, and takes it from YAML to a checked plan:
 *
 *   text --yaml.h--> tree --parser.h--> plan --inherit.h--> plan with the bases' schema
 * --validate.h
 *
 * The public gk_mapping_read is in src/dialect, since it also accepts other tools' formats. */
#ifndef GK_MAPPING_SPEC_MAPPING_H
#define GK_MAPPING_SPEC_MAPPING_H

#include "mapping/spec/plan.h"

/* Returns an empty mapping, or NULL when out of memory. gk_mapping_free frees it. */
gk_mapping *gk_mapping_new(const char *path);

/* Fills in and checks the plan, from a tree in graphkiln's own format. The tree must last as long
 * as the mapping. */
gk_status gk_mapping_plan(gk_mapping *mapping, const gk_yaml *root, gk_error *error);

/* Makes a whole mapping from text in graphkiln's own format. On failure, `*mapping` is NULL. */
gk_status gk_mapping_parse(gk_bytes text, const char *path, gk_mapping **mapping, gk_error *error);

/* Gives a source a path or glob in place of its own files. Further calls add to that. */
gk_status gk_mapping_bind(gk_mapping *mapping, const char *source, const char *path,
                          gk_error *error);

#endif
