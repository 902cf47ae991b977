#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/system.h"

static gk_status fail_exists(const char *path, gk_error *error) {
    return gk_fail(error, GK_EXISTS, "%s already exists; use --force to replace it", path);
}

gk_status gk_draft_check(const char *path, bool replace, gk_error *error) {
    struct stat found;
    if (stat(path, &found) == 0 && !S_ISREG(found.st_mode))
        return gk_fail(error, GK_EXISTS, "%s is a %s; name a file to write", path,
                       S_ISDIR(found.st_mode) ? "folder" : "device or pipe");
    if (lstat(path, &found) == 0) return replace ? GK_OK : fail_exists(path, error);
    if (errno == ENOENT && *path) return GK_OK;
    return gk_fail_system(error, errno, "cannot write %s", path);
}

static const char *temporary_name(gk_draft *draft) {
    const char *name = gk_arena_format(&draft->arena, "%s/.graphkiln-%016" PRIx64 ".tmp",
                                       draft->folder, gk_system_random());
    if (!name) errno = ENOMEM;
    return name;
}

/* A nameless file is reached through /proc, so it needs both that and O_TMPFILE. */
static bool open_nameless(gk_draft *draft) {
    draft->fd = open(draft->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (draft->fd < 0) return false;
    draft->alias = gk_arena_format(&draft->arena, "/proc/self/fd/%d", draft->fd);
    if (draft->alias && access(draft->alias, R_OK | W_OK) == 0) return true;
    close(draft->fd);
    draft->fd = -1;
    return false;
}

static bool open_named(gk_draft *draft) {
    draft->alias = temporary_name(draft);
    if (draft->alias) draft->fd = open(draft->alias, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    if (draft->fd >= 0) draft->temporary = draft->alias;
    return draft->fd >= 0;
}

gk_status gk_draft_open(gk_draft *draft, const char *path, bool replace, gk_error *error) {
    gk_status status = gk_draft_check(path, replace, error);
    if (status) return status;
    draft->replace = replace;
    draft->path = gk_arena_text(&draft->arena, gk_bytes_of(path));
    draft->folder = gk_path_folder(&draft->arena, path);
    if (draft->arena.failed) return gk_fail_memory(error, NULL);
    if (open_nameless(draft) || open_named(draft)) return GK_OK;
    return gk_fail_system(error, errno, "cannot write %s", path);
}

bool gk_drafts_collide(const gk_draft *a, const gk_draft *b) {
    struct stat folders[2];
    return strcmp(basename(a->path), basename(b->path)) == 0 && stat(a->folder, &folders[0]) == 0 &&
           stat(b->folder, &folders[1]) == 0 && gk_same_file(&folders[0], &folders[1]);
}

/* Fails with EEXIST rather than replace. File systems offer one of the two calls at least. */
static int name_once(const gk_draft *draft, const char *path) {
    if (draft->temporary &&
        renameat2(AT_FDCWD, draft->temporary, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
        return 0;
    return linkat(AT_FDCWD, draft->alias, AT_FDCWD, path, AT_SYMLINK_FOLLOW) ? errno : 0;
}

/* Only rename(2) replaces atomically, and it needs a name to start from. */
static int name_over(gk_draft *draft) {
    struct stat old;
    /* A private store must not become readable by being rebuilt. */
    if (stat(draft->path, &old) == 0) fchmod(draft->fd, old.st_mode & 0777);
    if (!draft->temporary) {
        const char *name = temporary_name(draft);
        int cause = name ? name_once(draft, name) : ENOMEM;
        if (cause) return cause;
        draft->temporary = name;
    }
    return rename(draft->temporary, draft->path) ? errno : 0;
}

static int sync_folder(const char *folder) {
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return errno;
    /* EINVAL: this file system has no way to sync a folder. */
    int cause = fsync(fd) && errno != EINVAL ? errno : 0;
    close(fd);
    return cause;
}

gk_status gk_draft_publish(gk_draft *draft, gk_error *error) {
    int cause = fsync(draft->fd) ? errno : 0;
    if (!cause) cause = draft->replace ? name_over(draft) : name_once(draft, draft->path);
    if (cause == EEXIST) return fail_exists(draft->path, error);
    if (cause) return gk_fail_system(error, cause, "cannot write %s", draft->path);
    cause = sync_folder(draft->folder);
    if (!cause) return GK_OK;
    return gk_fail_system(error, cause,
                          "%s is complete but may not survive a crash: cannot sync %s", draft->path,
                          draft->folder);
}

void gk_draft_release(gk_draft *draft) {
    if (draft->temporary) unlink(draft->temporary);
    if (draft->fd >= 0) close(draft->fd);
    gk_arena_release(&draft->arena);
    *draft = GK_DRAFT_INIT;
}
