#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int gk_read_at(int fd, void *data, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, (char *)data + done, size - done, (off_t)(offset + done));
        if (got == 0) return ENODATA;
        if (got < 0 && errno != EINTR) return errno;
        if (got > 0) done += (size_t)got;
    }
    return 0;
}

int gk_write_at(int fd, const void *data, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t put = pwrite(fd, (const char *)data + done, size - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR) return errno;
        if (put > 0) done += (size_t)put;
    }
    return 0;
}

const char *gk_path_folder(gk_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return ".";
    if (slash == path) return "/";
    return gk_arena_text(arena, (gk_bytes){(const uint8_t *)path, (size_t)(slash - path)});
}

/* For file systems without O_TMPFILE. */
static int create_and_unlink(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.graphkiln-XXXXXX", folder);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0) unlink(path);
    return fd;
}

gk_status gk_scratch_open(gk_scratch *file, const char *folder, gk_error *error) {
    file->folder = folder;
    file->fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (file->fd < 0 && errno == EOPNOTSUPP) file->fd = create_and_unlink(folder);
    if (file->fd >= 0) return GK_OK;
    return gk_fail_system(error, errno, "cannot create a temporary file in %s", folder);
}

static gk_status outcome(const gk_scratch *file, int cause, const char *verb, gk_error *error) {
    if (!cause) return GK_OK;
    return gk_fail_system(error, cause, "cannot %s a temporary file in %s (see --temp-dir)", verb,
                          file->folder);
}

gk_status gk_scratch_write(const gk_scratch *file, gk_bytes bytes, uint64_t offset,
                           gk_error *error) {
    return outcome(file, gk_write_at(file->fd, bytes.data, bytes.size, offset), "write", error);
}

gk_status gk_scratch_read(const gk_scratch *file, void *data, size_t size, uint64_t offset,
                          gk_error *error) {
    return outcome(file, gk_read_at(file->fd, data, size, offset), "read", error);
}

gk_status gk_scratch_pad(const gk_scratch *file, uint64_t size, gk_error *error) {
    static const uint8_t slack[GK_SLACK];
    return gk_scratch_write(file, (gk_bytes){slack, GK_SLACK}, size, error);
}

gk_status gk_scratch_map(const gk_scratch *file, uint64_t size, gk_bytes *map, gk_error *error) {
    gk_status status = gk_scratch_pad(file, size, error);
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

void gk_scratch_close(gk_scratch *file) {
    if (file->fd >= 0) close(file->fd);
    file->fd = -1;
}
