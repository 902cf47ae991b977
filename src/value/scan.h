/* Small steps for hand-written parsers. Each gk_scan function takes what it matches off the front
 * of `text`. */
#ifndef GK_VALUE_SCAN_H
#define GK_VALUE_SCAN_H

#include "base/bytes.h"

static inline bool gk_is_digit(int c) {
    return c >= '0' && c <= '9';
}

static inline bool gk_is_blank(int c) {
    return c == ' ' || c == '\t';
}

static inline bool gk_is_line_end(int c) {
    return c == '\n' || c == '\r';
}

static inline bool gk_is_white_space(int c) {
    return gk_is_blank(c) || gk_is_line_end(c);
}

/* This delimiter stands for any run of spaces and tabs. */
#define GK_BLANKS " \t"

static inline bool gk_delimiter_is_blanks(gk_bytes delimiter) {
    return gk_bytes_equal(delimiter, gk_bytes_of(GK_BLANKS));
}

static inline bool gk_is_letter(int c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Counts the digits at the front, without taking them. */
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

/* Takes one of the bytes in `choices` and returns it, or returns 0 if none is next. */
static inline uint8_t gk_scan_any(gk_bytes *text, const char *choices) {
    if (!text->size || !text->data[0] || !strchr(choices, text->data[0])) return 0;
    *text = gk_bytes_after(*text, 1);
    return text->data[-1];
}

/* Takes a plus or a minus if there is one, and returns whether it was a minus. */
static inline bool gk_scan_sign(gk_bytes *text) {
    return gk_scan_any(text, "+-") == '-';
}

/* Takes spaces and tabs, and returns whether there were any. */
static inline bool gk_scan_blanks(gk_bytes *text) {
    const uint8_t *start = text->data;
    while (text->size && gk_is_blank(text->data[0]))
        *text = gk_bytes_after(*text, 1);
    return text->data > start;
}

/* Takes spaces, no-break ones included, but no tabs. */
static inline void gk_scan_spaces(gk_bytes *text) {
    while (gk_scan_text(text, " ") || gk_scan_text(text, "\u00A0") || gk_scan_text(text, "\u202F"))
        continue;
}

/* Takes up to `most` digits, which is at most 9. Returns false if there are fewer than `least`. */
static inline bool gk_scan_number(gk_bytes *text, size_t least, size_t most, int *number) {
    size_t count = 0;
    for (*number = 0; count < most && count < text->size && gk_is_digit(text->data[count]); count++)
        *number = *number * 10 + (text->data[count] - '0');
    *text = gk_bytes_after(*text, count);
    return count >= least;
}

static inline int gk_hex_digit(int c) {
    return gk_is_digit(c)                           ? c - '0'
           : (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10
                                                    : -1;
}

/* Takes exactly `count` hexadecimal digits, which is at most 7. */
static inline bool gk_scan_hex(gk_bytes *text, size_t count, int32_t *number) {
    *number = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == text->size || gk_hex_digit(text->data[i]) < 0) return false;
        *number = *number * 16 + gk_hex_digit(text->data[i]);
    }
    *text = gk_bytes_after(*text, count);
    return true;
}

/* Takes what follows the backslash in an escape such as \u00E9, or in a pair of surrogates. */
static inline bool gk_scan_unicode_escape(gk_bytes *text, int32_t *code) {
    int32_t low;
    if (!gk_scan_text(text, "u") || !gk_scan_hex(text, 4, code)) return false;
    if (*code >> 11 != 0xD800 >> 11) return true;
    if (*code >= 0xDC00 || !gk_scan_text(text, "\\u") || !gk_scan_hex(text, 4, &low) ||
        low >> 10 != 0xDC00 >> 10)
        return false;
    *code = 0x10000 + ((*code & 0x3FF) << 10) + (low & 0x3FF);
    return true;
}

/* Takes and returns the ASCII letters at the front, which may be none. */
static inline gk_bytes gk_scan_letters(gk_bytes *text) {
    gk_bytes letters = {text->data, 0};
    while (letters.size < text->size && gk_is_letter(text->data[letters.size]))
        letters.size++;
    *text = gk_bytes_after(*text, letters.size);
    return letters;
}

#endif
