#include "base/permissions.h"

#include <endian.h>
#include <errno.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>

#define ACCESS_ACL "system.posix_acl_access"
#define DEFAULT_ACL "system.posix_acl_default"

static bool means_no_acl(int cause) {
    return cause == ENODATA || cause == EOPNOTSUPP;
}

int gk_permissions_read(int fd, const char *path, gk_arena *arena, gk_permissions *permissions) {
    struct stat file;
    if (path ? stat(path, &file) : fstat(fd, &file)) return errno;
    *permissions = (gk_permissions){file.st_uid, file.st_gid, .mode = file.st_mode & 0777};
    /* The first call asks for the size, and the second for the bytes. */
    for (uint8_t *acl = NULL;;) {
        size_t room = permissions->acl.size;
        ssize_t size =
            path ? getxattr(path, ACCESS_ACL, acl, room) : fgetxattr(fd, ACCESS_ACL, acl, room);
        if (size < 0 && !means_no_acl(errno)) return errno;
        permissions->acl = (gk_bytes){acl, size < 0 ? 0 : (size_t)size};
        if (acl || size <= 0) return 0;
        if (!(acl = gk_arena_alloc(arena, (size_t)size, 1))) return ENOMEM;
    }
}

/* The mode that gives the group and others only those rights that every user has. */
static mode_t common_mode(const gk_permissions *permissions) {
    struct posix_acl_xattr_entry entry;
    mode_t rights = permissions->mode & permissions->mode >> 3 & S_IRWXO;
    for (size_t at = sizeof(struct posix_acl_xattr_header);
         at + sizeof entry <= permissions->acl.size; at += sizeof entry) {
        memcpy(&entry, permissions->acl.data + at, sizeof entry);
        if (le16toh(entry.e_tag) != ACL_USER_OBJ) rights &= le16toh(entry.e_perm);
    }
    return S_IRWXU | rights << 3 | rights;
}

/* The widest mode for a file with this group and ACL that keeps within a limit. The bits of two
 * modes apply to the same users only if the groups and the ACLs are the same. */
static mode_t widest_mode(const gk_permissions *limit, gid_t group, gk_bytes acl) {
    bool comparable = limit->group == group && gk_bytes_equal(limit->acl, acl);
    return comparable ? S_IRWXU | limit->mode : common_mode(limit);
}

/* A process may lack the privilege, an id may be unmapped in a container, and a file system may
 * have no owners or modes. In each case the file stays as private as it can be. */
static int unless_refused(int result) {
    return !result || errno == EPERM || errno == EINVAL || errno == EOPNOTSUPP || errno == ENOSYS
               ? 0
               : errno;
}

/* The owner comes last, since a process may be able to give a file away but not to change it
 * afterwards. */
int gk_permissions_apply(int fd, gk_permissions wanted, const gk_permissions *limits,
                         size_t count) {
    struct stat file;
    int cause = unless_refused(fchown(fd, (uid_t)-1, wanted.group));
    if (cause || fstat(fd, &file)) return cause ? cause : errno;
    mode_t mode = wanted.mode & widest_mode(&wanted, file.st_gid, wanted.acl);
    for (size_t i = 0; i < count; i++)
        mode &= widest_mode(&limits[i], file.st_gid, wanted.acl);
    /* Setting an ACL also sets the mode, so it is kept either whole or not at all. */
    bool has_acl = wanted.acl.size && mode == wanted.mode &&
                   fsetxattr(fd, ACCESS_ACL, wanted.acl.data, wanted.acl.size, 0) == 0;
    if (!has_acl) {
        if (wanted.acl.size) mode &= common_mode(&wanted);
        if (fremovexattr(fd, ACCESS_ACL) && errno != ENODATA) cause = unless_refused(-1);
        if (!cause) cause = unless_refused(fchmod(fd, mode));
    }
    return cause ? cause : unless_refused(fchown(fd, wanted.owner, (gid_t)-1));
}

static bool copy_attributes(const char *from, const char *to, gk_arena *arena) {
    char *names = gk_arena_take(arena, XATTR_LIST_MAX, 1);
    char *value = gk_arena_take(arena, XATTR_SIZE_MAX, 1);
    if (!names || !value) return false;
    if (removexattr(to, ACCESS_ACL) && !means_no_acl(errno)) return false;
    if (removexattr(to, DEFAULT_ACL) && !means_no_acl(errno)) return false;
    ssize_t total = listxattr(from, names, XATTR_LIST_MAX);
    if (total < 0) return errno == EOPNOTSUPP;
    for (const char *name = names; name < names + total; name += strlen(name) + 1) {
        ssize_t size = getxattr(from, name, value, XATTR_SIZE_MAX);
        if (size < 0 || setxattr(to, name, value, (size_t)size, 0)) return false;
    }
    return true;
}

bool gk_permissions_copy_folder(const char *from, const char *to, gk_arena *arena) {
    struct stat old;
    struct stat copy;
    /* chmod(2) drops the set-group-ID bit without an error if the process is not in the group. */
    return stat(from, &old) == 0 && chown(to, old.st_uid, old.st_gid) == 0 &&
           copy_attributes(from, to, arena) && chmod(to, old.st_mode & ALLPERMS) == 0 &&
           stat(to, &copy) == 0 && copy.st_mode == old.st_mode;
}
