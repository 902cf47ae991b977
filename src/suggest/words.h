/* Splits the names of files and columns into English words, and says what those suggest. */
#ifndef GK_SUGGEST_WORDS_H
#define GK_SUGGEST_WORDS_H

#include "base/bytes.h"

enum { GK_MAX_WORDS = 8, GK_MAX_WORD_SIZE = 32 };

/* What a name says of its column or its file. */
enum {
    GK_NAME_ID = 1 << 0,       /* customer_id, fk_customer, custkey */
    GK_NAME_CODE = 1 << 1,     /* part_no, country_code */
    GK_NAME_FROM = 1 << 2,     /* source, from_user */
    GK_NAME_TO = 1 << 3,       /* target, to_user */
    GK_NAME_PEER = 1 << 4,     /* parent, reply_to: another row of the same table */
    GK_NAME_ACTOR = 1 << 5,    /* owner, created_by: a person, wherever those are listed */
    GK_NAME_KIN = 1 << 6,      /* manager, spouse: what one person is to another */
    GK_NAME_STAFF = 1 << 7,    /* employee, rep */
    GK_NAME_PEOPLE = 1 << 8,   /* user, employee, patient */
    GK_NAME_THING = 1 << 9,    /* product, movie: other things that often have no file */
    GK_NAME_PLACE = 1 << 10,   /* origin, city */
    GK_NAME_MEASURE = 1 << 11, /* price, year, num_orders */
    GK_NAME_TIME = 1 << 12,    /* timestamp, created_at */
    GK_NAME_ORDINAL = 1 << 13, /* line, seq, year: it tells apart the rows of one parent */
    GK_NAME_HANDLE = 1 << 14,  /* email, isbn: it identifies, though it is no id */
    GK_NAME_CAPTION = 1 << 15, /* name, title */
    GK_NAME_DIGITS = 1 << 16,  /* zip, phone: its digits are no number */
    GK_NAME_KIND = 1 << 17,    /* type, label */
    GK_NAME_VERB = 1 << 18,    /* has_tag, reports_to, follows */
    GK_NAME_PLURAL = 1 << 19,
    GK_NAME_VERTICES = 1 << 20, /* nodes: a file's name that says nothing but that */
    GK_NAME_EDGES = 1 << 21,    /* links, relationships: the same */
    GK_NAME_BLANK = 1 << 22,    /* column_3, x: it says nothing */

    GK_NAME_KEY = GK_NAME_ID | GK_NAME_CODE,
    GK_NAME_END = GK_NAME_FROM | GK_NAME_TO,
};

/* A name split at marks, digits and capitals, in lower case. Its stem is what is left without
 * words such as `id` and `code`: the first `stem` words. */
typedef struct {
    size_t count;
    size_t stem;
    unsigned traits;
    char written[GK_MAX_WORDS][GK_MAX_WORD_SIZE];
    char singular[GK_MAX_WORDS][GK_MAX_WORD_SIZE];
} gk_words;

gk_words gk_words_of_column(gk_bytes name);

/* Leaves out what decorates a table's name, as in tbl_orders and dim_product_data, and before that
 * the `skipped` first words. */
gk_words gk_words_of_table(gk_bytes name, size_t skipped);

/* Returns a name's words as they are, without traits. */
gk_words gk_words_split(gk_bytes name);

/* Takes the first word off a column's name, unless it is the only one. */
void gk_words_drop_first(gk_words *words);

/* `list` is words with a space before and after each. */
bool gk_word_is_listed(const char *word, const char *list);
unsigned gk_word_traits(const char *singular);

static inline bool gk_words_are_bare_id(const gk_words *words) {
    return words->count && !words->stem;
}

/* Some consecutive words in the singular, with nothing between them, so that `tagclass` and
 * `TagClasses` are equal. */
typedef struct {
    char text[GK_MAX_WORDS * GK_MAX_WORD_SIZE];
} gk_phrase;

gk_phrase gk_words_join(const gk_words *words, size_t start, size_t end);

static inline gk_phrase gk_words_phrase(const gk_words *words) {
    return gk_words_join(words, 0, words->count);
}

static inline gk_phrase gk_words_stem(const gk_words *words) {
    return gk_words_join(words, 0, words->stem);
}

static inline bool gk_words_equal(const gk_words *a, const gk_words *b) {
    return strcmp(gk_words_phrase(a).text, gk_words_phrase(b).text) == 0;
}

/* Returns how many words from `start` on spell a phrase, or 0. */
size_t gk_words_match(const gk_words *words, size_t start, const char *phrase);

/* Returns the first word at which a phrase starts, or the number of words if it is not there. */
size_t gk_words_find(const gk_words *words, const char *phrase);

/* Returns whether one word is short for another, as `cust` and `dept` are. */
bool gk_word_abbreviates(const char *part, const char *whole);

#endif
