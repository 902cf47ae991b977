/* Finds the files that a glob matches. */
#ifndef GK_BASE_GLOB_H
#define GK_BASE_GLOB_H

#include "base/buf.h"

/* Appends the matching paths to `paths`, as `const char *` that lie in `arena`. They are in byte
 * order, and a file that can be reached by several paths has only one of them.
 *
 * The pattern starts from `folder`, which is taken literally and may be empty. It has the shell's
 * *, ?, [a-z], {a,b} and backslash, and ** for any depth of folders. No wildcard matches the dot
 * that starts a hidden name. Symbolic links are followed, but ** never follows one upwards. A
 * folder is a match only of a pattern without **.
 *
 * It is no error if nothing matches, but it is one if a folder cannot be read. */
gk_status gk_glob(const char *folder, const char *pattern, gk_arena *arena, gk_buf *paths,
                  gk_error *error);

/* Returns whether the path is a folder, or a link to one. */
bool gk_is_folder(const char *path);

#endif
