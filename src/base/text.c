#include "base/text.h"

#include <stdio.h>
#include <utf8proc.h>

/* The length of the character that starts `text`, or 0 if the bytes are not one. */
static size_t decode(gk_bytes text, int32_t *code) {
    utf8proc_ssize_t size = utf8proc_iterate(text.data, (utf8proc_ssize_t)text.size, code);
    return size > 0 ? (size_t)size : 0;
}

/* Whether 32 bytes are all in 1..127. Subtracting one sets the top bit of a NUL. */
static bool plain_ascii(const uint8_t *at) {
    uint8_t seen = 0;
    for (size_t i = 0; i < 32; i++)
        seen |= (uint8_t)(at[i] | (uint8_t)(at[i] - 1));
    return seen < 0x80;
}

size_t gk_text_valid_prefix(gk_bytes text) {
    size_t at = 0;
    while (at < text.size) {
        while (text.size - at >= 32 && plain_ascii(text.data + at))
            at += 32;
        for (size_t stop = gk_min(at + 32, text.size); at < stop;) {
            int32_t code = text.data[at];
            size_t size = code < 0x80 ? 1 : decode(gk_bytes_after(text, at), &code);
            if (size == 0 || code == 0) return at;
            at += size;
        }
    }
    return at;
}

/* Beside the control characters, these are Unicode's two line breaks, and the bidirectional
 * embeddings, overrides and isolates, which reorder the rest of a line. */
static bool acts_on_terminal(int32_t code) {
    return utf8proc_category(code) == UTF8PROC_CATEGORY_CC || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* Spells the first character of `text` and returns how many bytes that took from it. */
static size_t spell(gk_bytes text, char spelling[static 5]) {
    int32_t code = 0;
    size_t size = decode(text, &code);
    if (size && !acts_on_terminal(code)) {
        memcpy(spelling, text.data, size);
        spelling[size] = '\0';
        return size;
    }
    uint8_t byte = text.data[0];
    if (byte == '\n' || byte == '\r' || byte == '\t')
        snprintf(spelling, 5, "\\%c", byte == '\n' ? 'n' : byte == '\r' ? 'r' : 't');
    else
        snprintf(spelling, 5, "\\x%02X", byte);
    return 1;
}

size_t gk_text_escape(gk_bytes text, char *out, size_t capacity) {
    size_t at = 0;
    size_t used = 0;
    while (at < text.size && used + 1 < capacity && text.data[at] >= ' ' && text.data[at] <= '~')
        out[used++] = (char)text.data[at++];
    while (at < text.size) {
        char spelling[5];
        size_t taken = spell(gk_bytes_after(text, at), spelling);
        size_t size = strlen(spelling);
        if (used + size >= capacity) break;
        memcpy(out + used, spelling, size);
        used += size;
        at += taken;
    }
    out[used] = '\0';
    return at;
}

gk_quoted gk_quote(gk_bytes text) {
    gk_quoted quoted;
    char body[sizeof quoted.text - 8];
    bool clipped = gk_text_escape(text, body, sizeof body) < text.size;
    snprintf(quoted.text, sizeof quoted.text, "\"%s\"%s", body, clipped ? "..." : "");
    return quoted;
}

gk_quoted gk_quote_name(const char *name) {
    return gk_quote(gk_bytes_of(name));
}

static bool is_no_break_space(const uint8_t *at) {
    return at[0] == 0xC2 && at[1] == 0xA0;
}

gk_bytes gk_text_trim(gk_bytes text) {
    for (size_t before = 0; before != text.size && text.size > 0;) {
        before = text.size;
        if (text.data[0] == ' ' || text.data[0] == '\t')
            text = gk_bytes_after(text, 1);
        else if (text.data[text.size - 1] == ' ' || text.data[text.size - 1] == '\t')
            text.size--;
        else if (text.size >= 2 && is_no_break_space(text.data))
            text = gk_bytes_after(text, 2);
        else if (text.size >= 2 && is_no_break_space(text.data + text.size - 2))
            text.size -= 2;
    }
    return text;
}

/* Not tolower(3), which follows the locale. */
static int lower(int c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

bool gk_text_is_word(gk_bytes text, const char *word) {
    size_t i = 0;
    while (i < text.size && word[i] && lower(text.data[i]) == word[i])
        i++;
    return i == text.size && !word[i];
}

bool gk_text_looks_like_null(gk_bytes text) {
    static const char *const usual[] = {"null", "\\n", "na",  "n/a", "#n/a",
                                        "none", "nil", "nan", "-",   "?"};
    for (size_t i = 0; i < GK_COUNT(usual); i++)
        if (gk_text_is_word(gk_text_trim(text), usual[i])) return true;
    return false;
}

enum { COMPARED = 64 };

/* Insertions, deletions, replacements and swaps of neighbours, over the first COMPARED bytes. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, COMPARED);
    size_t columns = strnlen(b, COMPARED);
    uint8_t cost[COMPARED + 1][COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                best = cost[i - 1][j - 1] + (size_t)(lower(a[i - 1]) != lower(b[j - 1]));
                best = gk_min(best, gk_min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = gk_min(best, cost[i - 2][j - 2] + (size_t)1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

void gk_nearest_offer(gk_nearest *nearest, const char *candidate) {
    size_t distance = edit_distance(nearest->wanted, candidate);
    if (nearest->best && distance >= nearest->distance) return;
    nearest->best = candidate;
    nearest->distance = distance;
}

bool gk_nearest_is_slip(const gk_nearest *nearest) {
    return nearest->best && nearest->distance <= gk_min(2, strlen(nearest->wanted) / 4);
}

bool gk_text_fold(gk_bytes text, gk_folded *folded) {
    utf8proc_option_t options =
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    utf8proc_ssize_t count = utf8proc_decompose(text.data, (utf8proc_ssize_t)text.size,
                                                folded->codes, GK_LONGEST_FOLDED, options);
    folded->count = count >= 0 && count <= GK_LONGEST_FOLDED ? (size_t)count : 0;
    return (size_t)count == folded->count;
}

int32_t gk_text_take_character(gk_bytes *text) {
    int32_t code;
    size_t size = decode(*text, &code);
    *text = gk_bytes_after(*text, gk_max(size, 1));
    return size ? code : 0xFFFD;
}

size_t gk_text_length(gk_bytes text) {
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++)
        length += !gk_byte_continues(text.data[i]);
    return length;
}

size_t gk_text_offset(gk_bytes text, size_t characters) {
    size_t at = 0;
    while (at < text.size && (gk_byte_continues(text.data[at]) || characters-- > 0))
        at++;
    return at;
}
