#include "base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static gk_status fail_exists(const char *path, gk_error *error) {
    return gk_fail(error, GK_EXISTS, "%s already exists; use options.force to replace it", path);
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
static bool open_nameless(gk_atomic_file *file) {
    file->fd = open(file->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (file->fd < 0) return false;
    file->alias = gk_arena_format(&file->arena, "/proc/self/fd/%d", file->fd);
    if (file->alias && access(file->alias, R_OK | W_OK) == 0 &&
        gk_permissions_read(file->fd, NULL, &file->arena, &file->usual) == 0 &&
        fchmod(file->fd, 0600) == 0)
        return true;
    close(file->fd);
    file->fd = -1;
    return false;
}

static int create_named(gk_atomic_file *file, mode_t mode) {
    file->alias = gk_path_temporary(&file->arena, file->folder);
    file->fd = file->alias ? open(file->alias, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode) : -1;
    file->temporary = file->fd < 0 ? NULL : file->alias;
    return file->fd < 0 ? errno : 0;
}

static void discard(gk_atomic_file *file) {
    gk_background_sync_join(&file->sync);
    if (file->temporary) unlink(file->temporary);
    if (file->fd >= 0) close(file->fd);
    file->temporary = NULL;
    file->fd = -1;
}

/* A first file, which stays empty, shows what the umask and the folder give a new file. It cannot
 * serve as the output, since someone could open it before it was made private. */
static int open_named(gk_atomic_file *file) {
    int cause = create_named(file, 0666);
    if (!cause) cause = gk_permissions_read(file->fd, NULL, &file->arena, &file->usual);
    discard(file);
    return cause ? cause : create_named(file, 0600);
}

gk_status gk_atomic_file_open_staged(gk_atomic_file *file, const char *path, const char *target,
                                     gk_error *error) {
    file->path = gk_arena_text(&file->arena, gk_bytes_of(path));
    file->target = gk_arena_text(&file->arena, gk_bytes_of(target));
    file->folder = gk_path_folder(&file->arena, target);
    file->is_staged = true;
    if (file->arena.failed) return gk_fail_memory(error, NULL);
    int cause = open_nameless(file) ? 0 : open_named(file);
    return cause ? gk_fail_system(error, cause, "cannot write %s", path) : GK_OK;
}

gk_status gk_atomic_file_open(gk_atomic_file *file, const char *path, bool replace,
                              gk_error *error) {
    const char *target;
    file->replace = replace;
    gk_status status = gk_atomic_file_check(path, replace, error);
    if (!status) status = gk_path_follow(&file->arena, path, &target, error);
    if (!status) status = gk_atomic_file_open_staged(file, path, target, error);
    file->is_staged = false;
    return status;
}

gk_status gk_atomic_file_restrict(gk_atomic_file *file, int source, gk_error *error) {
    gk_permissions limit;
    if (file->fd < 0) return GK_OK;
    int cause = gk_permissions_read(source, NULL, &file->arena, &limit);
    if (cause) return gk_fail_system(error, cause, "cannot write %s", file->path);
    gk_buf_add(&file->limits, &limit, sizeof limit);
    return gk_buf_check(&file->limits, error);
}

/* It stops at a multiple of the step, so that no page is written twice. */
void gk_atomic_file_start_writeback(gk_atomic_file *file, uint64_t size) {
    enum { STEP = 8 << 20 };
    uint64_t ready = size / STEP * STEP;
    if (ready <= file->written_back) return;
    sync_file_range(file->fd, (off_t)file->written_back, (off_t)(ready - file->written_back),
                    SYNC_FILE_RANGE_WRITE);
    file->written_back = ready;
}

bool gk_atomic_files_collide(const gk_atomic_file *a, const gk_atomic_file *b) {
    struct stat folders[2];
    return strcmp(basename(a->target), basename(b->target)) == 0 &&
           stat(a->folder, &folders[0]) == 0 && stat(b->folder, &folders[1]) == 0 &&
           gk_same_file(&folders[0], &folders[1]);
}

/* Fails with EEXIST rather than replace. File systems offer one of the two calls at least. */
static int name_once(const gk_atomic_file *file, const char *path) {
    if (file->temporary &&
        renameat2(AT_FDCWD, file->temporary, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
        return 0;
    return linkat(AT_FDCWD, file->alias, AT_FDCWD, path, AT_SYMLINK_FOLLOW) ? errno : 0;
}

static int name_temporarily(gk_atomic_file *file) {
    if (file->temporary) return 0;
    const char *name = gk_path_temporary(&file->arena, file->folder);
    int cause = name ? name_once(file, name) : ENOMEM;
    if (!cause) file->alias = file->temporary = name;
    return cause;
}

/* Only rename(2) replaces atomically, and it needs a name to start from. */
static int name_over(gk_atomic_file *file) {
    int cause = name_temporarily(file);
    return cause || !rename(file->temporary, file->target) ? cause : errno;
}

/* A network file system may report a failed write only when the file is closed. */
gk_status gk_atomic_file_suspend(gk_atomic_file *file, gk_error *error) {
    int cause = gk_background_sync_join(&file->sync);
    if (!cause) cause = name_temporarily(file);
    if (close(file->fd) && !cause) cause = errno;
    file->fd = -1;
    return cause ? gk_fail_system(error, cause, "cannot write %s", file->path) : GK_OK;
}

gk_status gk_atomic_file_resume(gk_atomic_file *file, gk_error *error) {
    file->fd = open(file->temporary, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    return file->fd < 0 ? gk_fail_system(error, errno, "cannot write %s", file->path) : GK_OK;
}

static int set_permissions(gk_atomic_file *file) {
    gk_permissions old;
    int cause = gk_permissions_read(-1, file->path, &file->arena, &old);
    if (cause && cause != ENOENT) return cause;
    return gk_permissions_apply(file->fd, cause ? file->usual : old,
                                GK_ITEMS(gk_permissions, &file->limits),
                                GK_LENGTH(gk_permissions, &file->limits));
}

gk_status gk_atomic_file_set_permissions(gk_atomic_file *file, gk_error *error) {
    int cause = set_permissions(file);
    return cause ? gk_fail_system(error, cause, "cannot write %s", file->path) : GK_OK;
}

static int prepare(gk_atomic_file *file) {
    sync_file_range(file->fd, (off_t)file->written_back, 0, SYNC_FILE_RANGE_WRITE);
    return set_permissions(file);
}

static int make_durable(gk_atomic_file *file) {
    int cause = gk_background_sync_join(&file->sync);
    return cause || !fsync(file->fd) ? cause : errno;
}

static int give_name(gk_atomic_file *file) {
    return file->replace ? name_over(file) : name_once(file, file->target);
}

/* Each step is taken for all the files, so that one commit of the journal serves them all. */
gk_status gk_atomic_files_publish(gk_atomic_file *const *files, size_t count, gk_error *error) {
    static int (*const steps[])(gk_atomic_file *) = {prepare, make_durable, give_name};
    for (size_t step = 0; step < GK_COUNT(steps); step++) {
        for (size_t i = 0; i < count; i++) {
            int cause = steps[step](files[i]);
            if (cause == EEXIST) return fail_exists(files[i]->path, error);
            if (cause) return gk_fail_system(error, cause, "cannot write %s", files[i]->path);
        }
    }
    if (!files[0]->is_staged) return gk_sync_published(files[0]->path, files[0]->folder, error);
    int cause = gk_sync_folder(files[0]->folder);
    return cause ? gk_fail_system(error, cause, "cannot write %s", files[0]->path) : GK_OK;
}

gk_status gk_atomic_file_publish(gk_atomic_file *file, gk_error *error) {
    return gk_atomic_files_publish(&file, 1, error);
}

void gk_atomic_file_release(gk_atomic_file *file) {
    discard(file);
    gk_buf_release(&file->limits);
    gk_arena_release(&file->arena);
    *file = GK_ATOMIC_FILE_INIT;
}
