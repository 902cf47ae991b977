/* Byte strings, byte order and variable-length integers. */
#ifndef GK_BASE_BYTES_H
#define GK_BASE_BYTES_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GK_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GK_EACH_BYTE(byte) (0x0101010101010101U * (byte))
#define GK_INLINE static inline __attribute__((always_inline))
#define GK_KIB ((size_t)1 << 10)
#define GK_MIB ((size_t)1 << 20)

/* Buffers and pages have this many spare bytes at their end, so that hot loops may load and store
 * whole words without minding the edge. */
enum { GK_SLACK = 64 };

enum { GK_VARINT_MAX = 10 };

typedef struct {
    const uint8_t *data;
    size_t size;
} gk_bytes;

static inline size_t gk_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t gk_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t gk_clamp(size_t n, size_t low, size_t high) {
    return gk_min(gk_max(n, low), high);
}

static inline int gk_compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* Returns the number of bits needed to hold n, which is 0 for 0. */
static inline unsigned gk_bit_width(uint64_t n) {
    return n ? 64 - (unsigned)__builtin_clzll(n) : 0;
}

static inline gk_bytes gk_bytes_of(const char *text) {
    return (gk_bytes){(const uint8_t *)text, strlen(text)};
}

static inline gk_bytes gk_bytes_between(const uint8_t *start, const uint8_t *end) {
    return (gk_bytes){start, (size_t)(end - start)};
}

static inline gk_bytes gk_bytes_after(gk_bytes bytes, size_t count) {
    return (gk_bytes){bytes.data + count, bytes.size - count};
}

static inline bool gk_bytes_start_with(gk_bytes bytes, gk_bytes prefix) {
    return bytes.size >= prefix.size &&
           (prefix.size == 0 || memcmp(bytes.data, prefix.data, prefix.size) == 0);
}

static inline bool gk_bytes_equal(gk_bytes a, gk_bytes b) {
    return a.size == b.size && gk_bytes_start_with(a, b);
}

/* Compares in byte order, in which a prefix comes first. */
static inline int gk_bytes_compare(gk_bytes a, gk_bytes b) {
    size_t common = gk_min(a.size, b.size);
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : gk_compare_numbers(a.size, b.size);
}

static inline uint16_t gk_load16(const uint8_t *at) {
    uint16_t n;
    memcpy(&n, at, sizeof n);
    return le16toh(n);
}

static inline uint32_t gk_load32(const uint8_t *at) {
    uint32_t n;
    memcpy(&n, at, sizeof n);
    return le32toh(n);
}

static inline uint64_t gk_load64(const uint8_t *at) {
    uint64_t n;
    memcpy(&n, at, sizeof n);
    return le64toh(n);
}

static inline uint64_t gk_load64_big(const uint8_t *at) {
    return __builtin_bswap64(gk_load64(at));
}

static inline void gk_store16(uint8_t *at, uint16_t n) {
    n = htole16(n);
    memcpy(at, &n, sizeof n);
}

static inline void gk_store32(uint8_t *at, uint32_t n) {
    n = htole32(n);
    memcpy(at, &n, sizeof n);
}

static inline void gk_store64(uint8_t *at, uint64_t n) {
    n = htole64(n);
    memcpy(at, &n, sizeof n);
}

static inline void gk_store64_big(uint8_t *at, uint64_t n) {
    gk_store64(at, __builtin_bswap64(n));
}

/* Returns a mask for the low `size` bytes of a word, where `size` is 0 to 8. */
static inline uint64_t gk_byte_mask(size_t size) {
    return ((uint64_t)1 << (4 * size) << (4 * size)) - 1;
}

/* Copies a string that is usually short, and returns the end of the copy. Both sides need GK_SLACK.
 * Up to eight bytes are copied as one word, since a wider load of what was just stored as a word
 * would stall. */
static inline uint8_t *gk_copy_padded(uint8_t *to, gk_bytes from) {
    if (from.size <= 8)
        memcpy(to, from.data, 8);
    else if (from.size <= 32)
        memcpy(to, from.data, 32);
    else
        memcpy(to, from.data, from.size);
    return to + from.size;
}

/* Returns the length of the common prefix. Both sides need GK_SLACK. */
static inline size_t gk_common_prefix(gk_bytes a, gk_bytes b) {
    size_t limit = gk_min(a.size, b.size);
    for (size_t i = 0; i < limit; i += 8) {
        uint64_t difference = gk_load64(a.data + i) ^ gk_load64(b.data + i);
        if (difference) return gk_min(limit, i + (size_t)__builtin_ctzll(difference) / 8);
    }
    return limit;
}

/* Compares for equality, with no branch on lengths from 16 to 32 bytes. Both sides need GK_SLACK.
 */
static inline bool gk_padded_equal(gk_bytes a, gk_bytes b) {
    if (a.size != b.size) return false;
    if (a.size < 16 || a.size > 32) return gk_common_prefix(a, b) == a.size;
    return memcmp(a.data, b.data, 16) == 0 &&
           memcmp(a.data + a.size - 16, b.data + a.size - 16, 16) == 0;
}

/* Starts to bring up to `most` of the first bytes into the processor's cache. */
static inline void gk_prefetch_start(gk_bytes bytes, size_t most) {
    for (size_t at = 0; at < gk_min(bytes.size, most); at += 64)
        __builtin_prefetch(bytes.data + at);
    /* Without this, gcc drops the calls of a function that only prefetches. */
    __asm__ volatile("");
}

static inline uint64_t gk_zigzag(int64_t n) {
    return ((uint64_t)n << 1) ^ (0 - ((uint64_t)n >> 63));
}

static inline int64_t gk_unzigzag(uint64_t n) {
    return (int64_t)((n >> 1) ^ (0 - (n & 1)));
}

static inline size_t gk_varint_size(uint64_t n) {
    return n < 0x80 ? 1 : (gk_bit_width(n) + 6) / 7;
}

/* Returns the end of the varint. */
static inline uint8_t *gk_store_varint(uint8_t *at, uint64_t n) {
    for (; n >= 0x80; n >>= 7)
        *at++ = (uint8_t)(n | 0x80);
    *at++ = (uint8_t)n;
    return at;
}

/* Reads a varint length and the bytes behind it. Unchecked: only for bytes this process wrote. */
static inline gk_bytes gk_load_sized(const uint8_t *at) {
    size_t size = *at++;
    if (__builtin_expect(size < 0x80, 1)) return (gk_bytes){at, size};
    size &= 0x7f;
    for (unsigned shift = 7; at[-1] & 0x80; shift += 7)
        size |= (size_t)(*at++ & 0x7f) << shift;
    return (gk_bytes){at, size};
}

/* Reads bytes that came from a file. After running past the end it yields zeros and stays failed,
 * so a decoder checks once. */
typedef struct {
    gk_bytes rest;
    bool failed;
} gk_cursor;

static inline gk_bytes gk_take(gk_cursor *cursor, uint64_t size) {
    if (size > cursor->rest.size) {
        cursor->failed = true;
        cursor->rest.size = 0;
        return cursor->rest;
    }
    gk_bytes taken = {cursor->rest.data, size};
    cursor->rest = gk_bytes_after(cursor->rest, size);
    return taken;
}

static inline uint8_t gk_take_byte(gk_cursor *cursor) {
    gk_bytes taken = gk_take(cursor, 1);
    return taken.size ? taken.data[0] : 0;
}

static inline uint64_t gk_take_varint(gk_cursor *cursor) {
    uint64_t n = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = gk_take_byte(cursor);
        n |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return n;
    }
    cursor->failed = true;
    return 0;
}

static inline gk_bytes gk_take_sized(gk_cursor *cursor) {
    return gk_take(cursor, gk_take_varint(cursor));
}

#endif
