/* Whole reads and writes, paths, and temporary files that leave nothing behind. */
#ifndef GK_BASE_FILE_H
#define GK_BASE_FILE_H

#include <sys/stat.h>

#include "base/memory.h"

static inline bool gk_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* As far as a file's size and time of change can tell. */
static inline bool gk_same_content(const struct stat *a, const struct stat *b) {
    return gk_same_file(a, b) && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* These return 0 or an errno value. A file that ends early is ENODATA. */
int gk_read_at(int fd, void *data, size_t size, uint64_t offset);
int gk_write_at(int fd, const void *data, size_t size, uint64_t offset);

/* The folder part of a path, "." if it has none; NULL when out of memory. */
const char *gk_path_folder(gk_arena *arena, const char *path);

/* Follows a path's last part through symbolic links to the name, existing or not, that a write
 * should go to. It refuses a link that another user may have planted in a folder such as /tmp. */
gk_status gk_path_follow(gk_arena *arena, const char *path, const char **target, gk_error *error);

/* A hidden name in the folder that nothing has yet; NULL, with errno set, when out of memory. */
#define GK_TEMPORARY_PREFIX ".graphkiln-"
const char *gk_path_temporary(gk_arena *arena, const char *folder);

/* Makes a folder's entries durable. Returns 0 or an errno value. */
int gk_sync_folder(const char *folder);

/* The same as the last step of publishing `path`, which a failure therefore calls complete. */
gk_status gk_sync_published(const char *path, const char *folder, gk_error *error);

/* A temporary file without a name: it is gone when it is closed or the process dies. Threads may
 * read and write different parts of it at once. */
typedef struct {
    int fd;
    const char *folder; /* borrowed, for messages */
} gk_temp_file;

#define GK_TEMP_FILE_INIT ((gk_temp_file){.fd = -1})

gk_status gk_temp_file_open(gk_temp_file *file, const char *folder, gk_error *error);
gk_status gk_temp_file_write(const gk_temp_file *file, gk_bytes bytes, uint64_t offset,
                             gk_error *error);
gk_status gk_temp_file_read(const gk_temp_file *file, void *data, size_t size, uint64_t offset,
                            gk_error *error);

/* Puts GK_SLACK zeros at `size`. What has not been written before that reads as zeros. */
gk_status gk_temp_file_pad(const gk_temp_file *file, uint64_t size, gk_error *error);

/* Maps the first `size` bytes for reading, with GK_SLACK. The map outlives the file's closing. */
gk_status gk_temp_file_map(const gk_temp_file *file, uint64_t size, gk_bytes *map, gk_error *error);
void gk_unmap(gk_bytes *map);

void gk_temp_file_close(gk_temp_file *file);

#endif
