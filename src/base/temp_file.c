#include "base/temp_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Stands in for O_TMPFILE on file systems that lack it. */
static int create_and_unlink(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" GK_TEMPORARY_PREFIX "XXXXXX", folder);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0) unlink(path);
    return fd;
}

gk_status gk_temp_file_open(gk_temp_file *file, const char *folder, gk_error *error) {
    file->folder = folder;
    file->fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (file->fd < 0 && errno == EOPNOTSUPP) file->fd = create_and_unlink(folder);
    if (file->fd >= 0) return GK_OK;
    return gk_fail_system(error, errno, "cannot create a temporary file in %s", folder);
}

static gk_status outcome(const gk_temp_file *file, int cause, const char *verb, gk_error *error) {
    if (!cause) return GK_OK;
    return gk_fail_system(error, cause, "cannot %s a temporary file in %s (see options.temp_dir)",
                          verb, file->folder);
}

gk_status gk_temp_file_write(const gk_temp_file *file, gk_bytes bytes, uint64_t offset,
                             gk_error *error) {
    return outcome(file, gk_write_at(file->fd, bytes.data, bytes.size, offset), "write", error);
}

gk_status gk_temp_file_read(const gk_temp_file *file, void *data, size_t size, uint64_t offset,
                            gk_error *error) {
    return outcome(file, gk_read_at(file->fd, data, size, offset), "read", error);
}

gk_status gk_temp_file_pad(const gk_temp_file *file, uint64_t size, gk_error *error) {
    static const uint8_t slack[GK_SLACK];
    return gk_temp_file_write(file, (gk_bytes){slack, GK_SLACK}, size, error);
}

gk_status gk_temp_file_map(const gk_temp_file *file, uint64_t size, gk_bytes *map,
                           gk_error *error) {
    gk_status status = gk_temp_file_pad(file, size, error);
    if (status) return status;
    void *start = mmap(NULL, size + GK_SLACK, PROT_READ, MAP_SHARED, file->fd, 0);
    if (start == MAP_FAILED) return outcome(file, errno, "map", error);
    *map = (gk_bytes){start, size};
    return GK_OK;
}

void gk_unmap(gk_bytes *map) {
    if (map->data) munmap((void *)map->data, map->size + GK_SLACK);
    *map = (gk_bytes){0};
}

void gk_release_pages(gk_bytes map) {
    if (map.size) madvise((void *)map.data, map.size, MADV_DONTNEED);
}

void gk_temp_file_close(gk_temp_file *file) {
    if (file->fd >= 0) close(file->fd);
    file->fd = -1;
}
