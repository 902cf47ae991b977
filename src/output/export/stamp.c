#include "output/export/stamp.h"

#include <stdio.h>
#include <sys/xattr.h>

#define ATTRIBUTE "user.graphkiln.export"

enum { STAMP_SIZE = 384 };

static void describe(char *text, const char *path, const struct stat *file) {
    snprintf(text, STAMP_SIZE, "%s %jd %jd.%09ld", basename(path), (intmax_t)file->st_size,
             (intmax_t)file->st_mtim.tv_sec, file->st_mtim.tv_nsec);
}

void gk_stamp_add(const gk_atomic_file *file) {
    char text[STAMP_SIZE];
    struct stat written;
    if (fstat(file->fd, &written)) return;
    describe(text, file->path, &written);
    fsetxattr(file->fd, ATTRIBUTE, text, strlen(text), 0);
}

bool gk_stamp_is_valid(const char *path) {
    char expected[STAMP_SIZE];
    char found[STAMP_SIZE] = {0};
    struct stat file;
    if (lstat(path, &file) || lgetxattr(path, ATTRIBUTE, found, sizeof found - 1) < 0) return false;
    describe(expected, path, &file);
    return strcmp(found, expected) == 0;
}
