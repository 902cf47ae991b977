/* Finds the data files that an import names. */
#ifndef GK_DIALECT_COMMON_PATHS_H
#define GK_DIALECT_COMMON_PATHS_H

#include "dialect/common/yaml_builder.h"

bool gk_path_exists(const char *path);

/* Returns whether a file's name has the extension of JSON or JSON Lines. */
bool gk_path_is_json(const char *path);

/* Returns whether a path stands for Arrow data: a file of Parquet or Arrow by its bytes, a folder,
 * or a caller's stream. What has no bytes yet, such as a pipe, goes by its name. */
bool gk_path_is_table(gk_translator *tr, const char *path);

/* Returns the path by which to open a file. A relative path is sought in the current folder, as the
 * other tools do, and then in the folder of the script or manifest. */
const char *gk_paths_resolve(gk_translator *tr, const char *path);

/* A pattern is a glob, or a regular expression that must match the whole of a name or a part of
 * it. */
typedef enum { GK_MATCH_GLOB, GK_MATCH_WHOLE, GK_MATCH_PART } gk_match_kind;

/* Returns the files in a folder whose names match a pattern. They are in byte order, or with
 * `natural` in an order that puts 2 before 10. The folder is sought as by gk_paths_resolve. */
gk_yaml *gk_paths_match(gk_translator *tr, const char *folder, const char *pattern,
                        gk_match_kind kind, bool natural);

/* Cuts a list of files into lists of consecutive files that have the same format. A list of
 * nothing but empty files, such as a marker beside the parts of an export, is left out unless there
 * is no other. */
gk_ptrs gk_paths_split_by_format(gk_translator *tr, const gk_yaml *files);

/* Returns the files that the options bind to a source, or NULL, and marks those binds as used. */
gk_yaml *gk_paths_bound_to(gk_translator *tr, const char *source);

#endif
