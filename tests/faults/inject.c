/* Makes one call of a kind fail, in a program that has this preloaded.
 *
 *   FAULT_KIND        alloc, open, read, write, sync, rename, lock or map; or full, for all later
 *                     writes
 *   FAULT_AT          which call of that kind, from 1
 *   FAULT_COUNT       a file that gets the number of such calls at exit
 *   FAULT_NO_TMPFILE  if set, O_TMPFILE is refused, as on NFS
 *   FAULT_NO_EXCHANGE if set, so is RENAME_EXCHANGE
 *   FAULT_NO_LOCKS    if set, so is flock, as on some cluster file systems
 *   FAULT_LMDB        if set, LMDB seems to write pages of another data version
 *   FAULT_PAGE_SIZE   the size that pages of memory seem to have
 *   FAULT_SIGNAL      a signal that is raised at the call, in place of a failure
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

int at_thread_exit(void (*destroy)(void *), void *object,
                   void *in_library) __asm__("__cxa_thread_atexit_impl");

static const char *kind;
static long fail_at;
static long page_size;
static atomic_long calls;

static void finish(void *unused) {
    const char *path = getenv("FAULT_COUNT");
    (void)unused;
    kind = NULL;
    FILE *file = path ? fopen(path, "w") : NULL;
    if (!file) return;
    fprintf(file, "%ld\n", atomic_load(&calls));
    fclose(file);
}

/* exit() runs its thread's destructors first of all, so no fault hits gcov as it writes. */
__attribute__((constructor)) static void start(void) {
    const char *at = getenv("FAULT_AT");
    const char *size = getenv("FAULT_PAGE_SIZE");
    fail_at = at ? strtol(at, NULL, 10) : 0;
    page_size = size ? strtol(size, NULL, 10) : 0;
    at_thread_exit(finish, NULL, &fail_at);
    kind = getenv("FAULT_KIND");
}

static bool fails(const char *own, int cause) {
    if (!kind) return false;
    bool full = strcmp(kind, "full") == 0 && strcmp(own, "write") == 0;
    if (!full && strcmp(kind, own) != 0) return false;
    long number = ++calls;
    if (!fail_at || number < fail_at || (number > fail_at && !full)) return false;
    const char *signal_number = getenv("FAULT_SIGNAL");
    if (signal_number) raise((int)strtol(signal_number, NULL, 10));
    errno = full ? ENOSPC : cause;
    return !signal_number;
}

static bool lacks(const char *variable, int cause) {
    if (!getenv(variable)) return false;
    errno = cause;
    return true;
}

/* Defines a function that fails if the condition holds, and is otherwise the real one. */
#define WRAP(type, name, parameters, arguments, condition, failure)                                \
    type name parameters {                                                                         \
        static __typeof__(name) *_Atomic real;                                                     \
        if (!real) real = __extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name);               \
        return (condition) ? (failure) : real arguments;                                           \
    }

/* clang-format off */
WRAP(void *, malloc, (size_t size), (size), fails("alloc", ENOMEM), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), fails("alloc", ENOMEM), NULL)
WRAP(void *, realloc, (void *block, size_t size), (block, size), fails("alloc", ENOMEM), NULL)
WRAP(int, posix_memalign, (void **block, size_t alignment, size_t size), (block, alignment, size),
     fails("alloc", ENOMEM), ENOMEM)
WRAP(FILE *, fopen, (const char *path, const char *mode), (path, mode), fails("open", EMFILE), NULL)
WRAP(ssize_t, pread, (int fd, void *data, size_t size, off_t offset), (fd, data, size, offset),
     fails("read", EIO), -1)
WRAP(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size),
     fd > STDERR_FILENO && fails("write", EIO), -1)

/* LMDB starts a file with its meta pages, which have its magic number and then its data version. */
static const void *with_lmdb_version(const void *data, size_t size, off_t offset) {
    char *page = (char *)data;
    if (offset == 0 && size > 24 && getenv("FAULT_LMDB") && memcmp(page + 16, "\xDE\xC0\xEF\xBE", 4) == 0)
        page[20] = 3;
    return page;
}

WRAP(ssize_t, pwrite, (int fd, const void *data, size_t size, off_t offset),
     (fd, with_lmdb_version(data, size, offset), size, offset), fails("write", EIO), -1)
WRAP(ssize_t, writev, (int fd, const struct iovec *pieces, int count), (fd, pieces, count),
     fd > STDERR_FILENO && fails("write", EIO), -1)
WRAP(ssize_t, pwritev, (int fd, const struct iovec *pieces, int count, off_t offset),
     (fd, pieces, count, offset), fails("write", EIO), -1)
WRAP(int, ftruncate, (int fd, off_t size), (fd, size), fails("write", EIO), -1)
WRAP(int, fsync, (int fd), (fd), fails("sync", EIO), -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), fails("rename", EIO), -1)
WRAP(int, renameat2, (int from_folder, const char *from, int to_folder, const char *to,
                      unsigned flags),
     (from_folder, from, to_folder, to, flags),
     (flags & RENAME_EXCHANGE && lacks("FAULT_NO_EXCHANGE", EINVAL)) || fails("rename", EIO), -1)
WRAP(int, flock, (int fd, int operation), (fd, operation),
     lacks("FAULT_NO_LOCKS", ENOSYS) || fails("lock", ENOLCK), -1)
WRAP(int, linkat, (int from_folder, const char *from, int to_folder, const char *to, int flags),
     (from_folder, from, to_folder, to, flags), fails("rename", EIO), -1)
WRAP(void *, mmap, (void *at, size_t size, int protection, int flags, int fd, off_t offset),
     (at, size, protection, flags, fd, offset), fails("map", ENOMEM), MAP_FAILED)
WRAP(long, sysconf, (int name), (name), name == _SC_PAGESIZE && page_size, page_size)
/* clang-format on */

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if ((flags & O_TMPFILE) == O_TMPFILE && lacks("FAULT_NO_TMPFILE", EOPNOTSUPP)) return -1;
    return fails("open", EMFILE) ? -1 : openat(AT_FDCWD, path, flags, mode);
}
