/* An exclusive lock on whichever file or folder a path names, for those who would replace it.
 *
 * It is flock(2) on the file itself, so there is no lock file, it ends with the process, and
 * readers never meet it. Replacing the file leaves the lock on the old one, so a lock counts only
 * if the path still names the locked file after it was granted. */
#ifndef GK_BASE_PATH_LOCK_H
#define GK_BASE_PATH_LOCK_H

#include "base/file.h"

typedef struct {
    int fd;           /* -1 if nothing is locked */
    struct stat file; /* of what is locked */
} gk_path_lock;

#define GK_PATH_LOCK_INIT ((gk_path_lock){.fd = -1})

typedef struct {
    mode_t kind;   /* S_IFREG or S_IFDIR */
    bool optional; /* go on without a lock on a file system that has none */
    /* Called every few milliseconds of waiting, with the seconds so far. Returning false cancels.
     */
    bool (*keep_waiting)(const void *context, double seconds);
    const void *context;
} gk_lock_request;

/* Waits for the lock. If the path names nothing of that kind, it succeeds and locks nothing. */
gk_status gk_path_lock_acquire(gk_path_lock *lock, const char *path, const gk_lock_request *request,
                               gk_error *error);

/* Returns whether the path now leads to the locked file. */
bool gk_path_lock_covers(const gk_path_lock *lock, const char *path);

void gk_path_lock_release(gk_path_lock *lock);

#endif
