#include "suggest/words.h"

#include <stdio.h>

#include "value/scan.h"

static bool ends_in(const char *word, const char *suffix) {
    size_t size = strlen(word);
    return size > strlen(suffix) && strcmp(word + size - strlen(suffix), suffix) == 0;
}

bool gk_word_is_listed(const char *word, const char *list) {
    char spaced[GK_MAX_WORD_SIZE + 2];
    snprintf(spaced, sizeof spaced, " %.*s ", GK_MAX_WORD_SIZE - 1, word);
    return strstr(list, spaced) != NULL;
}

/* Makes an English word singular, roughly. A wrong guess costs only an odd label. */
static void make_singular(char *word) {
    size_t size = strlen(word);
    if (strcmp(word, "people") == 0)
        memcpy(word, "person", sizeof "person");
    else if (strcmp(word, "children") == 0)
        word[5] = '\0';
    else if (gk_word_is_listed(word, " has was series species news ") || ends_in(word, "ss") ||
             ends_in(word, "us") || ends_in(word, "is"))
        return;
    else if (ends_in(word, "ies") && !gk_word_is_listed(word, " movies cookies "))
        memcpy(word + size - 3, "y", 2);
    else if (gk_word_is_listed(word, " statuses buses campuses bonuses viruses ") ||
             ends_in(word, "sses") || ends_in(word, "xes") || ends_in(word, "ches") ||
             ends_in(word, "shes"))
        word[size - 2] = '\0';
    else if (size > 2 && ends_in(word, "s"))
        word[size - 1] = '\0';
}

static bool is_capital(int byte) {
    return byte >= 'A' && byte <= 'Z';
}

/* A word has room for whole characters only, since it may end up in a name. */
static size_t take_word(gk_bytes name, char *word) {
    size_t size = 0;
    while (size < name.size && (gk_is_letter(name.data[size]) || name.data[size] >= 0x80) &&
           !(size && is_capital(name.data[size]) && !is_capital(name.data[size - 1])))
        size++;
    size_t kept = gk_min(size, GK_MAX_WORD_SIZE - 1);
    while (kept && kept < size && (name.data[kept] & 0xC0) == 0x80)
        kept--;
    for (size_t i = 0; i < kept; i++)
        word[i] = (char)(is_capital(name.data[i]) ? name.data[i] | 0x20 : name.data[i]);
    return size;
}

gk_words gk_words_of(gk_bytes name) {
    gk_words words = {0};
    while (name.size && words.count < GK_MAX_WORDS) {
        size_t size = take_word(name, words.written[words.count]);
        name = gk_bytes_after(name, gk_max(size, 1));
        if (size == 0) continue;
        make_singular(
            memcpy(words.singular[words.count], words.written[words.count], GK_MAX_WORD_SIZE));
        words.count++;
    }
    return words;
}

bool gk_words_any(const gk_words *words, const char *list) {
    for (size_t i = 0; i < words->count; i++)
        if (gk_word_is_listed(words->singular[i], list)) return true;
    return false;
}

bool gk_words_end_with(const gk_words *words, const char *list) {
    return words->count && gk_word_is_listed(words->singular[words->count - 1], list);
}

size_t gk_words_find(const gk_words *words, const char *singular) {
    size_t i = 0;
    while (i < words->count && strcmp(words->singular[i], singular) != 0)
        i++;
    return i;
}

/* Returns whether a column's name has a word. `userid` counts as having `user`. */
static bool has_word(const gk_words *column, const char *word) {
    char joined[GK_MAX_WORD_SIZE + 2];
    snprintf(joined, sizeof joined, "%sid", word);
    return gk_words_find(column, word) < column->count ||
           gk_words_find(column, joined) < column->count;
}

size_t gk_words_shared(const gk_words *table, const gk_words *column) {
    size_t shared = 0;
    for (size_t i = 0; i < table->count; i++)
        shared += has_word(column, table->singular[i]);
    return shared;
}

static uint8_t capital(char letter) {
    return (uint8_t)(gk_is_letter(letter) ? letter & ~0x20 : letter);
}

void gk_words_add_label(gk_buf *out, const gk_words *words, size_t end) {
    for (size_t i = 0; i < end; i++) {
        const char *word = i + 1 == end ? words->singular[i] : words->written[i];
        gk_buf_add_byte(out, capital(*word));
        gk_buf_add_text(out, word + 1);
    }
}

void gk_words_add_type(gk_buf *out, const gk_words *words, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        if (i > start) gk_buf_add_byte(out, '_');
        for (const char *at = words->written[i]; *at; at++)
            gk_buf_add_byte(out, capital(*at));
    }
}
