#include "base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static gk_status fail_exists(const char *path, gk_error *error) {
    return gk_fail(error, GK_EXISTS, "%s already exists; use --force to replace it", path);
}

gk_status gk_atomic_file_check(const char *path, bool replace, gk_error *error) {
    struct stat found;
    if (stat(path, &found) == 0) {
        if (S_ISREG(found.st_mode)) return replace ? GK_OK : fail_exists(path, error);
        return gk_fail(error, GK_EXISTS, "%s is a %s; name a file to write", path,
                       S_ISDIR(found.st_mode) ? "folder" : "device or pipe");
    }
    if (errno == ENOENT && *path) return GK_OK;
    return gk_fail_system(error, errno, "cannot write %s", path);
}

/* A nameless file is reached through /proc, so it needs both that and O_TMPFILE. */
static bool open_nameless(gk_atomic_file *draft) {
    draft->fd = open(draft->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (draft->fd < 0) return false;
    draft->alias = gk_arena_format(&draft->arena, "/proc/self/fd/%d", draft->fd);
    if (draft->alias && access(draft->alias, R_OK | W_OK) == 0 &&
        gk_permissions_read(draft->fd, NULL, &draft->arena, &draft->usual) == 0 &&
        fchmod(draft->fd, 0600) == 0)
        return true;
    close(draft->fd);
    draft->fd = -1;
    return false;
}

static int create_named(gk_atomic_file *draft, mode_t mode) {
    draft->alias = gk_path_temporary(&draft->arena, draft->folder);
    draft->fd = draft->alias ? open(draft->alias, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode) : -1;
    draft->temporary = draft->fd < 0 ? NULL : draft->alias;
    return draft->fd < 0 ? errno : 0;
}

static void discard(gk_atomic_file *draft) {
    if (draft->temporary) unlink(draft->temporary);
    if (draft->fd >= 0) close(draft->fd);
    draft->temporary = NULL;
    draft->fd = -1;
}

/* A first file, which stays empty, shows what the umask and the folder give a new file. It cannot
 * serve as the draft, since someone could open it before it was made private. */
static int open_named(gk_atomic_file *draft) {
    int cause = create_named(draft, 0666);
    if (!cause) cause = gk_permissions_read(draft->fd, NULL, &draft->arena, &draft->usual);
    discard(draft);
    return cause ? cause : create_named(draft, 0600);
}

gk_status gk_atomic_file_open_staged(gk_atomic_file *draft, const char *path, const char *target,
                                     gk_error *error) {
    draft->path = gk_arena_text(&draft->arena, gk_bytes_of(path));
    draft->target = gk_arena_text(&draft->arena, gk_bytes_of(target));
    draft->folder = gk_path_folder(&draft->arena, target);
    if (draft->arena.failed) return gk_fail_memory(error, NULL);
    int cause = open_nameless(draft) ? 0 : open_named(draft);
    return cause ? gk_fail_system(error, cause, "cannot write %s", path) : GK_OK;
}

gk_status gk_atomic_file_open(gk_atomic_file *draft, const char *path, bool replace,
                              gk_error *error) {
    const char *target;
    draft->replace = replace;
    gk_status status = gk_atomic_file_check(path, replace, error);
    if (!status) status = gk_path_follow(&draft->arena, path, &target, error);
    return status ? status : gk_atomic_file_open_staged(draft, path, target, error);
}

gk_status gk_atomic_file_restrict(gk_atomic_file *draft, int source, gk_error *error) {
    gk_permissions limit;
    if (draft->fd < 0) return GK_OK;
    int cause = gk_permissions_read(source, NULL, &draft->arena, &limit);
    if (cause) return gk_fail_system(error, cause, "cannot write %s", draft->path);
    gk_buf_add(&draft->limits, &limit, sizeof limit);
    return gk_buf_check(&draft->limits, error);
}

bool gk_atomic_files_collide(const gk_atomic_file *a, const gk_atomic_file *b) {
    struct stat folders[2];
    return strcmp(basename(a->target), basename(b->target)) == 0 &&
           stat(a->folder, &folders[0]) == 0 && stat(b->folder, &folders[1]) == 0 &&
           gk_same_file(&folders[0], &folders[1]);
}

/* Fails with EEXIST rather than replace. File systems offer one of the two calls at least. */
static int name_once(const gk_atomic_file *draft, const char *path) {
    if (draft->temporary &&
        renameat2(AT_FDCWD, draft->temporary, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
        return 0;
    return linkat(AT_FDCWD, draft->alias, AT_FDCWD, path, AT_SYMLINK_FOLLOW) ? errno : 0;
}

/* Only rename(2) replaces atomically, and it needs a name to start from. */
static int name_over(gk_atomic_file *draft) {
    if (!draft->temporary) {
        const char *name = gk_path_temporary(&draft->arena, draft->folder);
        int cause = name ? name_once(draft, name) : ENOMEM;
        if (cause) return cause;
        draft->temporary = name;
    }
    return rename(draft->temporary, draft->target) ? errno : 0;
}

static int set_permissions(gk_atomic_file *draft) {
    gk_permissions old;
    int cause = gk_permissions_read(-1, draft->path, &draft->arena, &old);
    if (cause && cause != ENOENT) return cause;
    return gk_permissions_apply(draft->fd, cause ? draft->usual : old,
                                GK_ITEMS(gk_permissions, &draft->limits),
                                GK_LENGTH(gk_permissions, &draft->limits));
}

gk_status gk_atomic_file_publish(gk_atomic_file *draft, gk_error *error) {
    int cause = set_permissions(draft);
    if (!cause && fsync(draft->fd)) cause = errno;
    if (!cause) cause = draft->replace ? name_over(draft) : name_once(draft, draft->target);
    if (cause == EEXIST) return fail_exists(draft->path, error);
    if (cause) return gk_fail_system(error, cause, "cannot write %s", draft->path);
    return gk_sync_published(draft->path, draft->folder, error);
}

void gk_atomic_file_release(gk_atomic_file *draft) {
    discard(draft);
    gk_buf_release(&draft->limits);
    gk_arena_release(&draft->arena);
    *draft = GK_ATOMIC_FILE_INIT;
}
