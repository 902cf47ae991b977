#include "base/atomic_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Joining paths takes no allocation, so cleaning up cannot fail for lack of memory. A path that is
 * too long becomes the empty one, on which every call fails. */
typedef struct {
    char text[PATH_MAX];
} joined_path;

static joined_path join(const char *folder, const char *name) {
    joined_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= PATH_MAX) *path.text = 0;
    return path;
}

/* The functions here that return an int return 0 or an errno value. */
static int move(const char *from, const char *to, const char *name) {
    return rename(join(from, name).text, join(to, name).text) ? errno : 0;
}

static bool has(const gk_string_set *names, const char *name) {
    return gk_string_set_find(names, gk_bytes_of(name)) != GK_NO_NAME;
}

static int add(gk_string_set *names, const char *name) {
    return gk_string_set_add(names, gk_bytes_of(name)) == GK_NO_NAME ? ENOMEM : 0;
}

static int list(const char *folder, gk_string_set *names) {
    DIR *stream = opendir(folder);
    int cause = stream ? 0 : errno;
    while (stream && !cause) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry) {
            cause = errno;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            cause = add(names, entry->d_name);
    }
    if (stream) closedir(stream);
    return cause;
}

static void remove_files(const char *folder, const gk_string_set *names) {
    for (size_t i = 0; i < gk_string_set_count(names); i++)
        unlink(join(folder, gk_string_set_text(names, i)).text);
}

static gk_status outcome(const gk_atomic_folder *folder, int cause, gk_error *error) {
    return cause ? gk_fail_system(error, cause, "cannot write %s", folder->options.path) : GK_OK;
}

void gk_atomic_folder_init(gk_atomic_folder *folder, const gk_folder_options *options) {
    *folder = (gk_atomic_folder){*options, .lock = GK_PATH_LOCK_INIT};
    gk_string_set_init(&folder->files, NULL);
    gk_string_set_init(&folder->outgoing, NULL);
}

gk_status gk_atomic_folder_add(gk_atomic_folder *folder, const char *name, gk_error *error) {
    return outcome(folder, add(&folder->files, name), error);
}

static gk_status find_target(gk_atomic_folder *folder, gk_error *error) {
    char real[PATH_MAX];
    char *path = gk_arena_text(&folder->arena, gk_bytes_of(folder->options.path));
    if (!path) return gk_fail_memory(error, NULL);
    if (!*path) return outcome(folder, ENOENT, error);
    for (size_t size = strlen(path); size > 1 && path[size - 1] == '/'; size--)
        path[size - 1] = 0;
    gk_status status = gk_path_follow(&folder->arena, path, &folder->target, error);
    if (status) return status;
    if (realpath(folder->target, real))
        folder->target = gk_arena_text(&folder->arena, gk_bytes_of(real));
    folder->parent = folder->target ? gk_path_folder(&folder->arena, folder->target) : NULL;
    return folder->parent ? GK_OK : gk_fail_memory(error, NULL);
}

static gk_status inspect_entry(gk_atomic_folder *folder, const char *name, gk_error *error) {
    const gk_folder_options *options = &folder->options;
    joined_path path = join(options->path, name);
    struct stat entry;
    bool goes = has(&folder->files, name) || strcmp(name, options->marker_name) == 0;
    gk_status status = goes ? GK_OK : options->is_stale(options->context, path.text, &goes, error);
    if (!status && goes) status = gk_atomic_file_check(path.text, options->replace, error);
    if (!status && goes) status = outcome(folder, add(&folder->outgoing, name), error);
    if (lstat(path.text, &entry) == 0 && S_ISDIR(entry.st_mode)) folder->exchangeable = false;
    return status;
}

/* Exchanging the current folder would leave the user's shell in one that is deleted. */
static bool must_stay(const gk_atomic_folder *folder) {
    struct stat other;
    struct statx own;
    if (stat(".", &other) == 0 && gk_same_file(&other, &folder->lock.file)) return true;
    if (stat(folder->parent, &other) || other.st_dev != folder->lock.file.st_dev) return true;
    return statx(AT_FDCWD, folder->target, 0, 0, &own) == 0 &&
           own.stx_attributes & STATX_ATTR_MOUNT_ROOT;
}

/* Locks the destination if it exists, and finds out what must go and whether it can be exchanged.
 */
static gk_status inspect_target(gk_atomic_folder *folder, gk_error *error) {
    const gk_folder_options *options = &folder->options;
    gk_lock_request request = {S_IFDIR, true, options->keep_waiting, options->context};
    struct stat found;
    gk_status status = gk_path_lock_acquire(&folder->lock, folder->target, &request, error);
    if (status) return status;
    if (folder->lock.fd < 0)
        return stat(folder->target, &found) == 0 && !S_ISDIR(found.st_mode)
                   ? gk_fail(error, GK_EXISTS, "%s is no folder; name one for the files",
                             options->path)
                   : GK_OK;
    if (faccessat(AT_FDCWD, folder->target, W_OK, AT_EACCESS)) return outcome(folder, errno, error);
    gk_string_set entries;
    gk_string_set_init(&entries, NULL);
    folder->exchangeable = !must_stay(folder);
    status = outcome(folder, list(folder->target, &entries), error);
    for (size_t i = 0; !status && i < gk_string_set_count(&entries); i++)
        status = inspect_entry(folder, gk_string_set_text(&entries, i), error);
    gk_string_set_release(&entries);
    return status;
}

static int make_temporary(gk_arena *arena, const char *within, mode_t mode, const char **made) {
    const char *path = gk_path_temporary(arena, within);
    if (!path || mkdir(path, mode)) return errno;
    *made = path;
    return 0;
}

/* Either way, files in the staging folder inherit the group and ACL that the destination gives. */
static int make_staging(gk_atomic_folder *folder) {
    gk_arena *arena = &folder->arena;
    if (folder->lock.fd < 0) return make_temporary(arena, folder->parent, 0777, &folder->staging);
    if (folder->exchangeable && !make_temporary(arena, folder->parent, 0700, &folder->staging)) {
        if (gk_permissions_copy_folder(folder->target, folder->staging, arena)) return 0;
        rmdir(folder->staging);
        folder->staging = NULL;
    }
    folder->exchangeable = false;
    return arena->failed ? ENOMEM : make_temporary(arena, folder->target, 0700, &folder->staging);
}

gk_status gk_atomic_folder_open(gk_atomic_folder *folder, gk_error *error) {
    gk_status status = find_target(folder, error);
    if (!status) status = inspect_target(folder, error);
    int cause = status ? 0 : make_staging(folder);
    if (cause && folder->lock.fd < 0)
        return gk_fail_system(error, cause, "cannot make the folder %s", folder->options.path);
    return status ? status : outcome(folder, cause, error);
}

gk_status gk_atomic_folder_open_file(gk_atomic_folder *folder, const char *name,
                                     gk_atomic_file *file, gk_error *error) {
    return gk_atomic_file_open_staged(file, join(folder->options.path, name).text,
                                      join(folder->staging, name).text, error);
}

/* Links the entries that stay into the staging folder, and notes each one's inode. */
static int link_entries(gk_atomic_folder *folder, gk_string_set *linked, gk_buf *inodes) {
    gk_string_set entries;
    gk_string_set_init(&entries, NULL);
    int cause = list(folder->target, &entries);
    for (size_t i = 0; !cause && i < gk_string_set_count(&entries); i++) {
        const char *name = gk_string_set_text(&entries, i);
        joined_path copy = join(folder->staging, name);
        struct stat file = {0};
        if (has(&folder->outgoing, name)) continue;
        if (linkat(AT_FDCWD, join(folder->target, name).text, AT_FDCWD, copy.text, 0))
            cause = errno;
        if (cause) break;
        cause = lstat(copy.text, &file) ? errno : add(linked, name);
        gk_buf_add(inodes, &file.st_ino, sizeof file.st_ino);
        if (cause) unlink(copy.text);
    }
    gk_string_set_release(&entries);
    return cause ? cause : inodes->failed ? ENOMEM : 0;
}

/* After the exchange the staging folder is the old destination. A file that someone has made or
 * replaced there since the links were made is moved to the new one. */
static void empty_old_folder(gk_atomic_folder *folder, const gk_string_set *linked,
                             const ino_t *inodes) {
    const char *old = folder->staging;
    struct stat file;
    remove_files(old, &folder->outgoing);
    for (size_t i = 0; i < gk_string_set_count(linked); i++) {
        const char *name = gk_string_set_text(linked, i);
        if (lstat(join(old, name).text, &file) == 0 && file.st_ino == inodes[i])
            unlink(join(old, name).text);
        else
            move(old, folder->target, name);
    }
    gk_string_set late;
    gk_string_set_init(&late, NULL);
    list(old, &late);
    for (size_t i = 0; i < gk_string_set_count(&late); i++)
        renameat2(AT_FDCWD, join(old, gk_string_set_text(&late, i)).text, AT_FDCWD,
                  join(folder->target, gk_string_set_text(&late, i)).text, RENAME_NOREPLACE);
    gk_string_set_release(&late);
    rmdir(old);
    folder->staging = NULL;
}

/* Returns whether the folders were exchanged. If not, both are as they were. */
static bool exchange(gk_atomic_folder *folder) {
    gk_string_set linked;
    gk_buf inodes = {0};
    gk_string_set_init(&linked, NULL);
    bool done = !link_entries(folder, &linked, &inodes) && !gk_sync_folder(folder->staging) &&
                !renameat2(AT_FDCWD, folder->staging, AT_FDCWD, folder->target, RENAME_EXCHANGE);
    if (done)
        empty_old_folder(folder, &linked, GK_ITEMS(ino_t, &inodes));
    else
        remove_files(folder->staging, &linked);
    gk_string_set_release(&linked);
    gk_buf_release(&inodes);
    return done;
}

static int write_marker(const gk_atomic_folder *folder, const char *path) {
    const char *text = folder->options.marker_text;
    int fd = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0) return errno;
    int cause = gk_write_at(fd, text, strlen(text), 0);
    if (!cause && fsync(fd)) cause = errno;
    close(fd);
    return cause ? cause : gk_sync_folder(folder->target);
}

/* A name that `from` lacks is passed over. */
static int move_old_files(const gk_atomic_folder *folder, const char *from, const char *to) {
    int cause = 0;
    for (size_t i = 0; (!cause || cause == ENOENT) && i < gk_string_set_count(&folder->outgoing);
         i++) {
        const char *name = gk_string_set_text(&folder->outgoing, i);
        if (strcmp(name, folder->options.marker_name) != 0) cause = move(from, to, name);
    }
    return cause == ENOENT ? 0 : cause;
}

/* `restored` is cleared if it fails and cannot undo what it has done. */
static int move_files(gk_atomic_folder *folder, const char *backup, bool *restored) {
    const gk_string_set *files = &folder->files;
    size_t count = gk_string_set_count(files);
    size_t moved = 0;
    const char *last = count ? gk_string_set_text(files, count - 1) : "";
    int cause = has(&folder->outgoing, last) ? move(folder->target, backup, last) : 0;
    if (!cause) cause = move_old_files(folder, folder->target, backup);
    while (!cause && moved < count &&
           !(cause = move(folder->staging, folder->target, gk_string_set_text(files, moved))))
        moved++;
    if (!cause) cause = gk_sync_folder(folder->target);
    if (!cause) return 0;
    while (moved)
        if (unlink(join(folder->target, gk_string_set_text(files, --moved)).text))
            *restored = false;
    if (*restored && move_old_files(folder, backup, folder->target)) *restored = false;
    return cause;
}

static gk_status replace_files(gk_atomic_folder *folder, gk_error *error) {
    joined_path marker = join(folder->target, folder->options.marker_name);
    bool was_marked = has(&folder->outgoing, folder->options.marker_name);
    bool restored = true;
    const char *backup = NULL;
    int cause = make_temporary(&folder->arena, folder->staging, 0700, &backup);
    if (!backup) return outcome(folder, cause, error);
    if (!was_marked) cause = write_marker(folder, marker.text);
    if (!cause) cause = move_files(folder, backup, &restored);
    if (!restored)
        return gk_fail_system(error, cause,
                              "%s is left incomplete, with its old files in %s: cannot move a file",
                              folder->options.path, backup);
    if ((!cause || !was_marked) && unlink(marker.text) && !cause) cause = errno;
    remove_files(backup, &folder->outgoing);
    rmdir(backup);
    if (cause) return outcome(folder, cause, error);
    return gk_sync_published(folder->options.path, folder->target, error);
}

static gk_status replace_folder(gk_atomic_folder *folder, gk_error *error) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    gk_status status = folder->exchangeable && exchange(folder)
                           ? gk_sync_published(folder->options.path, folder->parent, error)
                           : replace_files(folder, error);
    if (folder->staging && rmdir(folder->staging) == 0) folder->staging = NULL;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

gk_status gk_atomic_folder_publish(gk_atomic_folder *folder, gk_error *error) {
    if (folder->lock.fd >= 0) return replace_folder(folder, error);
    if (rename(folder->staging, folder->target) == 0) {
        folder->staging = NULL;
        return gk_sync_published(folder->options.path, folder->parent, error);
    }
    /* Someone else may have made the folder since this one was opened. */
    int cause = errno;
    gk_status status =
        cause == ENOTEMPTY || cause == EEXIST ? inspect_target(folder, error) : GK_OK;
    if (status || folder->lock.fd < 0) return status ? status : outcome(folder, cause, error);
    if (folder->exchangeable)
        folder->exchangeable =
            gk_permissions_copy_folder(folder->target, folder->staging, &folder->arena);
    return replace_folder(folder, error);
}

void gk_atomic_folder_release(gk_atomic_folder *folder) {
    if (folder->staging) {
        remove_files(folder->staging, &folder->files);
        rmdir(folder->staging);
    }
    gk_path_lock_release(&folder->lock);
    gk_string_set_release(&folder->files);
    gk_string_set_release(&folder->outgoing);
    gk_arena_release(&folder->arena);
}
