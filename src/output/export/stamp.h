/* Marks the files of an export, so that a later export never removes any other file.
 *
 * Neptune loads every file in a folder, so the folder cannot hold a list of them. Instead each file
 * has an extended attribute with its name, size and modification time. A file that has been edited
 * or renamed, or that lies on a file system without such attributes, counts as someone else's. */
#ifndef GK_OUTPUT_EXPORT_STAMP_H
#define GK_OUTPUT_EXPORT_STAMP_H

#include "base/atomic_file.h"

/* Stamps a file. Call it after the last write. */
void gk_stamp_add(const gk_atomic_file *file);

bool gk_stamp_is_valid(const char *path);

#endif
