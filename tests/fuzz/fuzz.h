/* What the fuzz targets share. Each is built twice: for libFuzzer, and with replay.c for the tests.
 */
#ifndef FUZZ_H
#define FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds) {
    if (!holds) abort();
}

/* An input's first byte is a digit that chooses what the rest is. */
static inline unsigned take_choice(gk_bytes *input, unsigned count) {
    unsigned choice = input->size ? (uint8_t)(input->data[0] - '0') % count : 0;
    *input = gk_bytes_after(*input, input->size > 0);
    return choice;
}

/* Every message is one line that is safe on a terminal. */
static inline void check_message(gk_status status, const gk_error *error) {
    if (status <= GK_DONE) return;
    require(*error->message && gk_text_is_valid(gk_bytes_of(error->message)));
    for (const char *at = error->message; *at; at++)
        require((uint8_t)*at >= ' ');
}

/* Serves as a `write` callback. */
static inline int discard(void *context, const void *data, size_t size) {
    (void)context, (void)data, (void)size;
    return 0;
}

/* A file in memory. */
typedef struct {
    int fd;
    char path[32];
} memory_file;

static inline memory_file make_file(gk_bytes content) {
    memory_file file = {.fd = memfd_create("fuzz", 0)};
    require(file.fd >= 0 && !gk_write_at(file.fd, content.data, content.size, 0));
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

#endif
