/* Small steps for hand-written parsers. Each takes what it matches off the front of `text`. */
#ifndef GK_VALUE_SCAN_H
#define GK_VALUE_SCAN_H

#include "base/bytes.h"

static inline bool gk_is_digit(int c) {
    return c >= '0' && c <= '9';
}

static inline bool gk_is_letter(int c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline size_t gk_scan_count_digits(gk_bytes text) {
    size_t count = 0;
    while (count < text.size && gk_is_digit(text.data[count]))
        count++;
    return count;
}

static inline bool gk_scan_text(gk_bytes *text, const char *expected) {
    gk_bytes prefix = gk_bytes_of(expected);
    if (!gk_bytes_start_with(*text, prefix)) return false;
    *text = gk_bytes_after(*text, prefix.size);
    return true;
}

/* One of the bytes in `choices`, which it returns; else 0. */
static inline uint8_t gk_scan_any(gk_bytes *text, const char *choices) {
    if (!text->size || !text->data[0] || !strchr(choices, text->data[0])) return 0;
    *text = gk_bytes_after(*text, 1);
    return text->data[-1];
}

static inline void gk_scan_spaces(gk_bytes *text) {
    while (gk_scan_text(text, " ") || gk_scan_text(text, "\u00A0") || gk_scan_text(text, "\u202F"))
        continue;
}

/* As many digits as there are, up to `most` (at most 9). False if fewer than `least`. */
static inline bool gk_scan_number(gk_bytes *text, size_t least, size_t most, int *number) {
    size_t count = 0;
    for (*number = 0; count < most && count < text->size && gk_is_digit(text->data[count]); count++)
        *number = *number * 10 + (text->data[count] - '0');
    *text = gk_bytes_after(*text, count);
    return count >= least;
}

/* The ASCII letters at the front, perhaps none. */
static inline gk_bytes gk_scan_letters(gk_bytes *text) {
    gk_bytes letters = {text->data, 0};
    while (letters.size < text->size && gk_is_letter(text->data[letters.size]))
        letters.size++;
    *text = gk_bytes_after(*text, letters.size);
    return letters;
}

#endif
