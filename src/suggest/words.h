/* What the names of files and columns suggest. */
#ifndef GK_SUGGEST_WORDS_H
#define GK_SUGGEST_WORDS_H

#include "base/buf.h"

enum { GK_MAX_WORDS = 8, GK_MAX_WORD_SIZE = 32 };

/* A name split at marks, digits and capitals, in lower case. */
typedef struct {
    size_t count;
    char written[GK_MAX_WORDS][GK_MAX_WORD_SIZE];
    char singular[GK_MAX_WORDS][GK_MAX_WORD_SIZE];
} gk_words;

gk_words gk_words_of(gk_bytes name);

/* `list` is words with a space before and after each. */
bool gk_word_is_listed(const char *word, const char *list);
bool gk_words_any(const gk_words *words, const char *list);
bool gk_words_end_with(const gk_words *words, const char *list);

/* Returns the index of a word, or the number of words if it is not among them. */
size_t gk_words_find(const gk_words *words, const char *singular);

/* Returns how many of a table's words a column has. */
size_t gk_words_shared(const gk_words *table, const gk_words *column);

/* Adds the words as a label, such as ItemCategory. */
void gk_words_add_label(gk_buf *out, const gk_words *words, size_t end);

/* Adds the words as an edge type, such as HAS_MOVES. */
void gk_words_add_type(gk_buf *out, const gk_words *words, size_t start, size_t end);

#define GK_ID_WORDS " id key uuid guid code ref no nr number "

#endif
