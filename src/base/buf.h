/* A growable buffer, for bytes, text and arrays.
 *
 * It remembers a failure to grow and ignores what does not fit from then on, so a series of writes
 * needs one check at its end. There is always GK_SLACK behind the contents. Growing moves them. */
#ifndef GK_BASE_BUF_H
#define GK_BASE_BUF_H

#include "base/arena.h"

/* Zero it and set the budget to start. */
typedef struct {
    gk_budget *budget;
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} gk_buf;

/* These view the contents as an array of `type`, and give its length. */
#define GK_ITEMS(type, buf) ((type *)(void *)(buf)->data)
#define GK_LENGTH(type, buf) ((buf)->size / sizeof(type))

uint8_t *gk_buf_grow(gk_buf *buf, size_t extra);

/* Makes room for `extra` more bytes and returns where they go, or NULL. The size is unchanged. */
static inline uint8_t *gk_buf_room(gk_buf *buf, size_t extra) {
    if (__builtin_expect(extra < buf->capacity - buf->size, 1)) return buf->data + buf->size;
    return gk_buf_grow(buf, extra);
}

/* Extends the contents over what was written into the room, up to `end`. */
static inline void gk_buf_end_at(gk_buf *buf, const uint8_t *end) {
    buf->size = (size_t)(end - buf->data);
}

/* Adds `size` bytes for the caller to fill, or returns NULL. */
static inline void *gk_buf_extend(gk_buf *buf, size_t size) {
    uint8_t *room = gk_buf_room(buf, size);
    if (room) buf->size += size;
    return room;
}

/* Replaces the contents by an array for the caller to fill, or returns NULL. */
static inline void *gk_buf_array(gk_buf *buf, size_t count, size_t size) {
    buf->size = 0;
    return gk_buf_extend(buf, count * size);
}

static inline void gk_buf_add(gk_buf *buf, const void *data, size_t size) {
    void *room = gk_buf_extend(buf, size);
    if (room && size) memcpy(room, data, size);
}

static inline void gk_buf_add_bytes(gk_buf *buf, gk_bytes bytes) {
    gk_buf_add(buf, bytes.data, bytes.size);
}

static inline void gk_buf_add_text(gk_buf *buf, const char *text) {
    gk_buf_add(buf, text, strlen(text));
}

static inline void gk_buf_add_byte(gk_buf *buf, uint8_t byte) {
    gk_buf_add(buf, &byte, 1);
}

static inline void gk_buf_add_varint(gk_buf *buf, uint64_t n) {
    uint8_t *room = gk_buf_room(buf, GK_VARINT_MAX);
    if (room) gk_buf_end_at(buf, gk_store_varint(room, n));
}

static inline void gk_buf_add_sized(gk_buf *buf, gk_bytes bytes) {
    gk_buf_add_varint(buf, bytes.size);
    gk_buf_add_bytes(buf, bytes);
}

static inline void gk_buf_add64(gk_buf *buf, uint64_t n) {
    uint8_t *room = gk_buf_extend(buf, 8);
    if (room) gk_store64(room, n);
}

static inline void gk_buf_add64_big(gk_buf *buf, uint64_t n) {
    gk_buf_add64(buf, __builtin_bswap64(n));
}

static inline gk_bytes gk_buf_bytes(const gk_buf *buf) {
    return (gk_bytes){buf->data, buf->size};
}

static inline gk_status gk_buf_check(const gk_buf *buf, gk_error *error) {
    return buf->failed ? gk_fail_memory(error, buf->budget) : GK_OK;
}

void gk_buf_add_zeros(gk_buf *buf, size_t count);
void gk_buf_format(gk_buf *buf, const char *format, ...) GK_PRINTF(2, 3);

/* Puts a varint of their length before the bytes from `start` on. */
void gk_buf_size_from(gk_buf *buf, size_t start);

/* Returns the contents with a NUL behind them, valid until the next change. After a failure it
 * returns "". */
const char *gk_buf_text(gk_buf *buf);

void gk_buf_swap(gk_buf *a, gk_buf *b);

/* Empties the buffer, and gives its memory back if it has grown past `keep` bytes. */
void gk_buf_reset(gk_buf *buf, size_t keep);

/* Frees the memory; the buffer can be used again. */
void gk_buf_release(gk_buf *buf);

#endif
