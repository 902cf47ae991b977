/* A file that appears under its name complete and durable, or not at all.
 *
 * Where the file system allows, the file has no name while it is written, so not even SIGKILL
 * leaves it behind. Only its owner can open it until it is published. It then gets the permissions
 * of the file that it replaces, or else those of any new file, within the limits that were set.
 *
 * Call order: open; restrict, and write to `fd` or through `alias`; publish; release. */
#ifndef GK_BASE_ATOMIC_FILE_H
#define GK_BASE_ATOMIC_FILE_H

#include "base/background_sync.h"
#include "base/buf.h"
#include "base/permissions.h"

typedef struct {
    int fd;
    const char *path;      /* the destination as it was given */
    const char *target;    /* the name that the file is to get */
    const char *folder;    /* the target's folder */
    const char *alias;     /* a path that opens the file */
    const char *temporary; /* a name to remove on release, or NULL */
    bool replace;
    bool is_staged;          /* Publishing it does not yet put it at `path`. */
    uint64_t written_back;   /* the bytes that are on their way to the disk */
    gk_background_sync sync; /* The caller may offer it the file; closing or publishing joins it. */
    gk_permissions usual;    /* of a new file in that folder */
    gk_buf limits;           /* gk_permissions */
    gk_arena arena;
} gk_atomic_file;

#define GK_ATOMIC_FILE_INIT ((gk_atomic_file){.fd = -1})

/* Fails with GK_EXISTS if `path` exists and `replace` is false, or if it is no regular file. */
gk_status gk_atomic_file_check(const char *path, bool replace, gk_error *error);

/* Makes that check, and opens the file. If `path` is a symbolic link, the target is where it leads.
 */
gk_status gk_atomic_file_open(gk_atomic_file *file, const char *path, bool replace,
                              gk_error *error);

/* Opens a file that is published under the new name `target`, for the caller to move to `path`. */
gk_status gk_atomic_file_open_staged(gk_atomic_file *file, const char *path, const char *target,
                                     gk_error *error);

/* Keeps the result from anyone who cannot use the open file `source`, whose data it will hold. It
 * does nothing if `file` is not open. */
gk_status gk_atomic_file_restrict(gk_atomic_file *file, int source, gk_error *error);

/* Starts to write the first `size` bytes to the disk, once enough of them are new, so that
 * publishing has little left to wait for. */
void gk_atomic_file_start_writeback(gk_atomic_file *file, uint64_t size);

/* These two close the descriptor and open it again, for a caller with more files than it may have
 * open. The file gets a temporary name for that. */
gk_status gk_atomic_file_suspend(gk_atomic_file *file, gk_error *error);
gk_status gk_atomic_file_resume(gk_atomic_file *file, gk_error *error);

/* Returns whether two open files are to have the same name in the same folder. */
bool gk_atomic_files_collide(const gk_atomic_file *a, const gk_atomic_file *b);

/* Gives a complete file the permissions that it will be published with, ahead of time. */
gk_status gk_atomic_file_set_permissions(gk_atomic_file *file, gk_error *error);

/* Sets the permissions, syncs the file, gives it its name and syncs the folder. */
gk_status gk_atomic_file_publish(gk_atomic_file *file, gk_error *error);

/* Does the same for one or more files of one folder. They share most of their waits for the disk.
 */
gk_status gk_atomic_files_publish(gk_atomic_file *const *files, size_t count, gk_error *error);

/* Discards the file unless it was published. */
void gk_atomic_file_release(gk_atomic_file *file);

#endif
