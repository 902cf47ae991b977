/* Finding the files that an import names. */
#ifndef GK_DIALECT_COMMON_PATHS_H
#define GK_DIALECT_COMMON_PATHS_H

#include "dialect/common/translator.h"

bool gk_path_exists(const char *path);

/* A relative path starts from the current folder, as in the other tools; failing that, from the
 * folder of the script or manifest. */
const char *gk_paths_resolve(gk_translator *tr, const char *path);

typedef enum { GK_MATCH_GLOB, GK_MATCH_WHOLE, GK_MATCH_PART } gk_match_kind;

/* The files of a folder whose names match a glob, or a regular expression in whole or in part. They
 * are in byte order, or if `natural` with 2 before 10. The folder is sought in the same two places.
 */
gk_yaml *gk_paths_match(gk_translator *tr, const char *folder, const char *pattern,
                        gk_match_kind kind, bool natural);

bool gk_path_is_json(const char *path);

/* Cuts a list of files into lists whose names say one format. A list of nothing but empty files,
 * such as a marker beside the parts of an export, is left out unless there is no other. */
gk_ptrs gk_paths_split_by_format(gk_translator *tr, const gk_yaml *files);

/* What --bind gives a source, or NULL. */
gk_yaml *gk_paths_bound_to(gk_translator *tr, const char *source);

#endif
