/* Turns the paths and globs of a mapping's sources into inputs. */
#ifndef GK_MAPPING_LOAD_FILES_H
#define GK_MAPPING_LOAD_FILES_H

#include "mapping/load/load.h"

/* Lists every source's files, and refuses to go on if an output is among them. */
gk_status gk_load_find_files(gk_load *load, const char *path, const gk_build_options *options,
                             gk_error *error);

/* Copies each pipe to a temporary file and receives each stream, so that they can be read more than
 * once. Then it settles which sources are Arrow data. */
gk_status gk_load_receive_files(gk_load *load, gk_error *error);

void gk_load_release_files(gk_load *load);

#endif
