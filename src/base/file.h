/* Reads and writes whole buffers, resolves paths, and syncs folders. */
#ifndef GK_BASE_FILE_H
#define GK_BASE_FILE_H

#include <sys/stat.h>

#include "base/arena.h"

static inline bool gk_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Returns whether a file is unchanged, as far as its size and time of change can tell. */
static inline bool gk_same_content(const struct stat *a, const struct stat *b) {
    return gk_same_file(a, b) && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* These return 0 or an errno value. A file that ends early is ENODATA. */
int gk_read_at(int fd, void *data, size_t size, uint64_t offset);
int gk_write_at(int fd, const void *data, size_t size, uint64_t offset);

/* Returns the folder part of a path, "." if it has none, or NULL when out of memory. */
const char *gk_path_folder(gk_arena *arena, const char *path);

/* Follows a path's last part through symbolic links to the name, existing or not, that a write
 * should go to. It refuses a link that another user may have planted in a folder such as /tmp. */
gk_status gk_path_follow(gk_arena *arena, const char *path, const char **target, gk_error *error);

/* gk_path_temporary returns an unused hidden name in the folder, or NULL with errno set when out of
 * memory. */
#define GK_TEMPORARY_PREFIX ".graphkiln-"
const char *gk_path_temporary(gk_arena *arena, const char *folder);

/* Makes a folder's entries durable. Returns 0 or an errno value. */
int gk_sync_folder(const char *folder);

/* Syncs a folder as the last step of publishing `path`. A failure therefore says that the file is
 * complete. */
gk_status gk_sync_published(const char *path, const char *folder, gk_error *error);

#endif
