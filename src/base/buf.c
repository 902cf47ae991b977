#include "base/buf.h"

#include <stdarg.h>
#include <stdio.h>

uint8_t *gk_buf_grow(gk_buf *buf, size_t extra) {
    uint8_t *data = NULL;
    size_t needed = buf->size + extra;
    /* Large buffers grow in small steps: they count against the budget, and realloc remaps them. */
    size_t capacity = needed + (needed < GK_MIB ? needed / 2 + 64 : needed / 8);
    if (!buf->failed && extra < SIZE_MAX / 4)
        data = gk_resize(buf->budget, buf->data, capacity + GK_SLACK);
    if (!data) {
        buf->failed = true;
        return NULL;
    }
    buf->data = data;
    buf->capacity = capacity;
    return data + buf->size;
}

void gk_buf_add_zeros(gk_buf *buf, size_t count) {
    void *room = gk_buf_extend(buf, count);
    if (room) memset(room, 0, count);
}

void gk_buf_format(gk_buf *buf, const char *format, ...) {
    for (size_t guess = 128;;) {
        char *room = (char *)gk_buf_room(buf, guess);
        if (!room) return;
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(room, guess, format, arguments);
        va_end(arguments);
        if (size < 0) return;
        if ((size_t)size < guess) {
            buf->size += (size_t)size;
            return;
        }
        guess = (size_t)size + 1;
    }
}

void gk_buf_size_from(gk_buf *buf, size_t start) {
    size_t size = buf->size - start;
    size_t prefix = gk_varint_size(size);
    if (!gk_buf_extend(buf, prefix)) return;
    memmove(buf->data + start + prefix, buf->data + start, size);
    gk_store_varint(buf->data + start, size);
}

const char *gk_buf_text(gk_buf *buf) {
    uint8_t *room = gk_buf_room(buf, 1);
    if (!room || buf->failed) return "";
    *room = '\0';
    return (const char *)buf->data;
}

void gk_buf_swap(gk_buf *a, gk_buf *b) {
    gk_buf held = *a;
    *a = *b;
    *b = held;
}

void gk_buf_reset(gk_buf *buf, size_t keep) {
    buf->size = 0;
    if (buf->capacity > keep && !buf->failed) gk_buf_release(buf);
}

void gk_buf_release(gk_buf *buf) {
    gk_free(buf->data);
    *buf = (gk_buf){.budget = buf->budget};
}
