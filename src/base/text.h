/* UTF-8 text: checking it, comparing it loosely, and showing it in messages. */
#ifndef GK_BASE_TEXT_H
#define GK_BASE_TEXT_H

#include "base/bytes.h"

/* Returns the length of the longest prefix that is valid UTF-8 and has no NUL. */
size_t gk_text_valid_prefix(gk_bytes text);

static inline bool gk_text_is_valid(gk_bytes text) {
    return gk_text_valid_prefix(text) == text.size;
}

static inline bool gk_byte_continues(uint8_t byte) {
    return (byte & 0xC0) == 0x80;
}

/* Takes the first character off a text that is not empty. An invalid byte gives U+FFFD. */
int32_t gk_text_take_character(gk_bytes *text);

/* Returns the number of characters, which are code points. */
size_t gk_text_length(gk_bytes text);

/* Returns the byte offset of a character, or the size of the text if it has fewer. */
size_t gk_text_offset(gk_bytes text, size_t characters);

/* Writes `text` NUL-terminated, with invalid bytes and control characters, even bidirectional ones,
 * as \n, \t or \xNN. Stops between characters when `out` is full, and returns the bytes it took. */
size_t gk_text_escape(gk_bytes text, char *out, size_t capacity);

/* Text that is escaped, clipped and in double quotes. Write gk_quote(value).text among a call's
 * arguments. */
typedef struct {
    char text[168];
} gk_quoted;

gk_quoted gk_quote(gk_bytes text);

gk_quoted gk_quote_name(const char *name);

/* Removes spaces, tabs and no-break spaces from both ends. */
gk_bytes gk_text_trim(gk_bytes text);

/* Returns whether `text` is `word`, which is lower-case ASCII, in any letter case. */
bool gk_text_is_word(gk_bytes text, const char *word);

/* Returns whether the text is a usual way to write that there is no value, such as NULL or \N. */
bool gk_text_looks_like_null(gk_bytes text);

enum { GK_LONGEST_FOLDED = 256 };

typedef struct {
    int32_t codes[GK_LONGEST_FOLDED];
    size_t count;
} gk_folded;

/* Folds letter case and Unicode's equivalent spellings, so that texts can be compared loosely.
 * Returns false if the text is too long, or not UTF-8. */
bool gk_text_fold(gk_bytes text, gk_folded *folded);

/* Finds the likeliest intended spelling of `wanted`: offer every candidate, then read `best`. */
typedef struct {
    const char *wanted;
    const char *best; /* NULL until a candidate is offered */
    size_t distance;  /* edits from wanted to best, letter case aside */
} gk_nearest;

void gk_nearest_offer(gk_nearest *nearest, const char *candidate);

/* Returns whether the best candidate is near enough to be a typing slip. */
bool gk_nearest_is_slip(const gk_nearest *nearest);

#endif
