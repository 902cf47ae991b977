/* Searches text for the bytes that need an escape, eight at a time in an ordinary register. */
#ifndef GK_BASE_BYTE_SEARCH_H
#define GK_BASE_BYTE_SEARCH_H

#include "base/bytes.h"

/* These two set the high bit of some byte of their result if any byte of `word` is below `limit`,
 * which is at most 128, or is equal to `byte`. Their other bits mean nothing. */
static inline uint64_t gk_any_byte_below(uint64_t word, uint8_t limit) {
    return (word - GK_EACH_BYTE(limit)) & ~word;
}

static inline uint64_t gk_any_byte_is(uint64_t word, uint8_t byte) {
    return gk_any_byte_below(word ^ GK_EACH_BYTE(byte), 1);
}

/* Returns the offset of the first byte for which `test` sets a high bit, or else the text's size.
 * It reads nothing outside the text. */
GK_INLINE size_t gk_find_byte(gk_bytes text, uint64_t (*test)(uint64_t word)) {
    const uint64_t high = GK_EACH_BYTE(0x80);
    size_t at = 0;
    while (at + 8 <= text.size && !(test(gk_load64(text.data + at)) & high))
        at += 8;
    if (at > 0 && at + 8 > text.size && !(test(gk_load64(text.data + text.size - 8)) & high))
        return text.size;
    while (at < text.size && !(test(GK_EACH_BYTE(text.data[at])) & high))
        at++;
    return at;
}

#endif
