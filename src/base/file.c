#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <linux/magic.h>

#include "base/system.h"

int gk_read_at(int fd, void *data, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, (char *)data + done, size - done, (off_t)(offset + done));
        if (got == 0) return ENODATA;
        if (got < 0 && errno != EINTR) return errno;
        if (got > 0) done += (size_t)got;
    }
    return 0;
}

int gk_write_at(int fd, const void *data, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t put = pwrite(fd, (const char *)data + done, size - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR) return errno;
        if (put > 0) done += (size_t)put;
    }
    return 0;
}

const char *gk_path_folder(gk_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return ".";
    if (slash == path) return "/";
    return gk_arena_text(arena, (gk_bytes){(const uint8_t *)path, (size_t)(slash - path)});
}

/* The rule on owners is that of Linux's fs.protected_symlinks, which readlink(2) does not apply. */
static gk_status check_link(const char *path, const struct stat *link, const char *folder,
                            gk_error *error) {
    const mode_t shared = S_ISVTX | S_IWOTH;
    struct stat parent;
    struct statfs system;
    if (stat(folder, &parent) || statfs(folder, &system))
        return gk_fail_system(error, errno, "cannot write %s", path);
    if (system.f_type == PROC_SUPER_MAGIC)
        return gk_fail(error, GK_EXISTS, "%s stands for an open descriptor; name a file to write",
                       path);
    if ((parent.st_mode & shared) == shared && link->st_uid != geteuid() &&
        link->st_uid != parent.st_uid)
        return gk_fail(error, GK_EXISTS,
                       "%s is another user's symbolic link in a shared folder, and is not "
                       "followed; name the file itself",
                       path);
    return GK_OK;
}

gk_status gk_path_follow(gk_arena *arena, const char *path, const char **target, gk_error *error) {
    enum { MOST_LINKS = 40 };
    char text[PATH_MAX];
    struct stat link;
    const char *at = gk_arena_text(arena, gk_bytes_of(path));
    for (int links = 0; at && lstat(at, &link) == 0 && S_ISLNK(link.st_mode); links++) {
        const char *folder = gk_path_folder(arena, at);
        gk_status status =
            folder ? check_link(at, &link, folder, error) : gk_fail_memory(error, NULL);
        if (status) return status;
        ssize_t size = readlink(at, text, sizeof text - 1);
        if (size < 0 || links == MOST_LINKS)
            return gk_fail_system(error, size < 0 ? errno : ELOOP, "cannot write %s", path);
        while (size > 1 && text[size - 1] == '/')
            size--;
        text[size] = 0;
        at = *text == '/' ? gk_arena_format(arena, "%s", text)
                          : gk_arena_format(arena, "%s/%s", folder, text);
    }
    *target = at;
    return at ? GK_OK : gk_fail_memory(error, NULL);
}

const char *gk_path_temporary(gk_arena *arena, const char *folder) {
    const char *name = gk_arena_format(arena, "%s/" GK_TEMPORARY_PREFIX "%016" PRIx64 ".tmp",
                                       folder, gk_system_random());
    if (!name) errno = ENOMEM;
    return name;
}

int gk_sync_folder(const char *folder) {
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return errno;
    /* EINVAL: this file system has no way to sync a folder. */
    int cause = fsync(fd) && errno != EINVAL ? errno : 0;
    close(fd);
    return cause;
}

gk_status gk_sync_published(const char *path, const char *folder, gk_error *error) {
    int cause = gk_sync_folder(folder);
    if (!cause) return GK_OK;
    return gk_fail_system(
        error, cause, "%s is complete but may not survive a crash: cannot sync %s", path, folder);
}
