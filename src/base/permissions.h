/* Who may use a file: its owner, group, mode and POSIX ACL.
 *
 * Functions that return an int return 0 or an errno value. */
#ifndef GK_BASE_PERMISSIONS_H
#define GK_BASE_PERMISSIONS_H

#include <sys/stat.h>

#include "base/arena.h"

typedef struct {
    uid_t owner;
    gid_t group;
    mode_t mode;
    gk_bytes acl; /* as the kernel gives it; empty if the file has none */
} gk_permissions;

/* Reads those of `path`, or of `fd` if `path` is NULL. The ACL lies in the arena. */
int gk_permissions_read(int fd, const char *path, gk_arena *arena, gk_permissions *permissions);

/* Gives a file, which only its owner can open so far, the permissions that are wanted, as far as
 * the process may. At no moment does anyone but the owner get a right that `wanted` or one of the
 * `limits` denies them. */
int gk_permissions_apply(int fd, gk_permissions wanted, const gk_permissions *limits, size_t count);

/* Gives a new folder the owner, group, mode and extended attributes, ACLs among them, of another.
 * Returns whether it now has them all. */
bool gk_permissions_copy_folder(const char *from, const char *to, gk_arena *arena);

#endif
