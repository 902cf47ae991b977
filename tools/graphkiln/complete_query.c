#include "complete_query.h"

#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#include "exit.h"
#include "show.h"

typedef struct {
    gk_reader *reader;
    const char *typed; /* without an opening backtick */
    string_list *words;
} completion;

static bool is_name_byte(char byte) {
    return byte & 0x80 || byte == '_' || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* Returns the end of the string, quoted name or comment that starts here, or NULL if it is open.
 * Anything else is one byte. */
static const char *skip(const char *at) {
    if (strncmp(at, "//", 2) == 0) return strchr(at, '\n');
    if (strncmp(at, "/*", 2) == 0) return (at = strstr(at + 2, "*/")) ? at + 2 : NULL;
    if (!strchr("'\"`", *at)) return at + 1;
    for (char quote = *at++; *at; at += 1 + (*at == '\\' && quote != '`' && at[1]))
        if (*at == quote) return at + 1;
    return NULL;
}

/* Returns where the last word starts, or NULL within a string or a comment. Gives the innermost
 * bracket that is open before it, which for an edge is a dash. */
static const char *find_word(const char *text, char *bracket) {
    char open[256] = "";
    size_t depth = 0;
    const char *word = text;
    for (const char *at = text, *end; *at; at = end) {
        if (!(end = skip(at))) return *bracket = open[depth], *at == '`' ? at : NULL;
        if (strchr("([{", *at) && depth + 1 < sizeof open)
            open[++depth] = *(at - (*at == '[' && at > text && at[-1] == '-'));
        if (strchr(")]}", *at)) depth -= depth > 0;
        if (!is_name_byte(*at)) word = end;
    }
    *bracket = open[depth];
    return word;
}

static bool needs_backticks(const char *name) {
    wchar_t character = 0;
    if (!*name || (*name >= '0' && *name <= '9')) return true;
    for (int size; *name; name += size)
        if ((size = mbtowc(&character, name, MB_CUR_MAX)) < 1 ||
            (character != '_' && !iswalnum((wint_t)character)))
            return true;
    return false;
}

/* The name of a label, a type, a property or a parameter keeps its letter case, and may need
 * backticks. One with control characters is not offered, since it would reach the terminal raw. */
static void offer(const completion *c, const char *name, bool is_data_name) {
    if (strncasecmp(name, c->typed, strlen(c->typed)) != 0 || !is_printable(name)) return;
    bool is_plain = !is_data_name || !needs_backticks(name);
    char *word = check_alloc(malloc(2 * strlen(name) + 3));
    char *end = word;
    if (!is_plain) *end++ = '`';
    for (; *name; *end++ = *name++)
        if (*name == '`') *end++ = '`';
    if (!is_plain) *end++ = '`';
    *end = 0;
    size_t known = 0;
    while (known < c->words->count &&
           (is_data_name ? strcmp : strcasecmp)(c->words->items[known], word) != 0)
        known++;
    if (known == c->words->count) string_list_add(c->words, word, SIZE_MAX);
    free(word);
}

static void offer_rows(const completion *c, const char *text, bool is_data_name) {
    gk_query *query;
    gk_error error;
    if (gk_query_open(c->reader, text, strlen(text), NULL, &query, &error)) return;
    for (const gk_value *row; !gk_query_next(query, &row, &error);) {
        char *name = check_alloc(strndup(row->as.string.data, row->as.string.size));
        offer(c, name, is_data_name);
        free(name);
    }
    gk_query_close(query);
}

/* Offers each word from the start of a text to its `end`. */
static void offer_words(const completion *c, const char *text, const char *end) {
    for (const char *at = text; at && at < end; at = skip(at)) {
        const char *start = at;
        while (at < end && is_name_byte(*at))
            at++;
        char *word = check_alloc(strndup(start, (size_t)(at - start)));
        if (*word) offer(c, word, false);
        free(word);
        if (at == end) break;
    }
}

static void offer_language(const completion *c) {
    static const char keywords[] =
        "ALL AND ANY AS ASC BY CALL CASE CONTAINS DESC DISTINCT ELSE END ENDS EXISTS EXPLAIN "
        "FILTER IN IS LET LIMIT MATCH NOT NULL OPTIONAL OR ORDER PROFILE RETURN SHORTEST SHOW SKIP "
        "STARTS THEN UNION UNWIND WHEN WHERE WITH XOR YIELD false true";
    offer_words(c, keywords, keywords + strlen(keywords));
    offer_rows(c, "SHOW FUNCTIONS YIELD name RETURN DISTINCT name", false);
    offer_rows(c, "SHOW PROCEDURES YIELD name", false);
}

/* Returns the last byte before a place that is no blank, or 0. */
static char byte_before(const char *text, const char *place) {
    while (place > text && strchr(" \t\n", place[-1]))
        place--;
    return (char)(place > text ? place[-1] : 0);
}

/* A name behind a dot is a property, unless it continues that of a function or a procedure. The
 * words that the query already has stand for its variables. */
const char *complete_query(gk_reader *reader, const parameter_set *parameters, const char *text,
                           string_list *words) {
    char bracket;
    const char *word = find_word(text, &bracket);
    if (!word) return NULL;
    char before = byte_before(text, word);
    const char *dotted = word;
    while (dotted > text && (dotted[-1] == '.' || is_name_byte(dotted[-1])))
        dotted--;
    completion c = {reader, dotted, words};
    if (before == '.') offer_language(&c);
    if (words->count) return dotted;
    c.typed = word + (*word == '`');
    bool is_label = before && strchr(":|&!", before) && (bracket != '{' || word[-1] == ':');
    bool is_only_label = is_label && (bracket == '-' || (before == ':' && bracket != '{'));
    for (size_t i = 0; before == '$' && i < parameters->count; i++)
        offer(&c, parameters->items[i].name, true);
    if (is_label)
        offer_rows(&c, bracket == '-' ? "CALL db.relationshipTypes()" : "CALL db.labels()", true);
    else if (before == '.' || (bracket == '{' && (before == '{' || before == ',')))
        offer_rows(&c, "CALL db.propertyKeys()", true);
    if (words->count || !*word || before == '.' || before == '$' || is_only_label) return word;
    offer_words(&c, text, word);
    offer_language(&c);
    return word;
}
