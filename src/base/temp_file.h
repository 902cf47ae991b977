/* A temporary file without a name, which is gone when it is closed or the process dies. Threads may
 * read and write different parts of it at once. */
#ifndef GK_BASE_TEMP_FILE_H
#define GK_BASE_TEMP_FILE_H

#include "base/file.h"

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

/* Lets go of the pages of a map that have been read, so that they do not stay resident. */
void gk_release_pages(gk_bytes map);

void gk_temp_file_close(gk_temp_file *file);

#endif
