/* Creates a gk_mapping, and takes it from YAML to a checked plan:
 *
 *   yaml.h      parses the text into a tree
 *   parser.h    reads the tree into a plan
 *   inherit.h   completes the plan from the schemas of the base stores
 *   validate.h  checks it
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

/* Returns a path as a mapping in `folder` should have it: relative if it lies inside, and otherwise
 * as it is. `folder` may be NULL. */
const char *gk_mapping_relative_path(const char *folder, const char *path);

#endif
