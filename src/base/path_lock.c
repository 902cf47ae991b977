#include "base/path_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "base/system.h"

/* Returns 0 or an errno value, which is EWOULDBLOCK if it is worth another try. */
static int try_lock(gk_path_lock *lock, const char *path, int access, bool optional) {
    lock->fd = open(path, access | O_CLOEXEC | O_NONBLOCK);
    if (lock->fd < 0) return errno == ENOENT ? EWOULDBLOCK : errno;
    int cause = fstat(lock->fd, &lock->file) || flock(lock->fd, LOCK_EX | LOCK_NB) ? errno : 0;
    if (optional && (cause == ENOSYS || cause == EOPNOTSUPP)) cause = 0;
    if (!cause && !gk_path_lock_covers(lock, path)) cause = EWOULDBLOCK;
    if (cause) gk_path_lock_release(lock);
    return cause;
}

/* It polls, because a thread that is blocked in flock(2) cannot be asked to stop. */
gk_status gk_path_lock_acquire(gk_path_lock *lock, const char *path, const gk_lock_request *request,
                               gk_error *error) {
    static const struct timespec pause = {.tv_nsec = 5000000};
    double started = gk_system_clock();
    struct stat found;
    while (stat(path, &found) == 0 && (found.st_mode & S_IFMT) == request->kind) {
        int cause = try_lock(lock, path, O_RDONLY, request->optional);
        /* NFS grants an exclusive lock only on a file that is open for writing. */
        if (cause == EBADF) cause = try_lock(lock, path, O_RDWR, request->optional);
        if (!cause) break;
        if (cause != EWOULDBLOCK)
            return gk_fail_system(error, cause,
                                  "cannot lock %s against other writers (write to a new path "
                                  "instead)",
                                  path);
        if (!request->keep_waiting(request->context, gk_system_clock() - started))
            return gk_fail(error, GK_CANCELLED, "the wait for %s was cancelled", path);
        nanosleep(&pause, NULL);
    }
    return GK_OK;
}

bool gk_path_lock_covers(const gk_path_lock *lock, const char *path) {
    struct stat now;
    return lock->fd >= 0 && stat(path, &now) == 0 && gk_same_file(&now, &lock->file);
}

void gk_path_lock_release(gk_path_lock *lock) {
    if (lock->fd >= 0) close(lock->fd);
    lock->fd = -1;
}
