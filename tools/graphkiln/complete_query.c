#include "complete_query.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    gk_reader *reader;
    const char *typed; /* without an opening backtick */
    string_list *words;
} completion;

static bool is_name_byte(char byte) {
    return byte & 0x80 || byte == '_' || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* Returns where the last word starts, and gives the innermost bracket that is open before it.
 * Returns NULL within a string. */
static const char *find_word(const char *text, char *bracket) {
    char open[256] = "";
    size_t depth = 0;
    char quote = 0;
    const char *word = text;
    for (const char *at = text; *at; at++) {
        if (quote && quote != '`' && *at == '\\' && at[1])
            at++;
        else if (quote ? *at == quote : strchr("'\"`", *at) != NULL)
            quote = (char)(quote ? 0 : *at), word = at + !quote;
        else if (quote || is_name_byte(*at))
            continue;
        else if (strchr("([{", *at) && depth + 1 < sizeof open)
            open[++depth] = *at;
        else if (strchr(")]}", *at))
            depth -= depth > 0;
        if (!quote) word = at + 1;
    }
    *bracket = open[depth];
    return quote && quote != '`' ? NULL : word;
}

/* A name with control characters is not offered, since it would reach the terminal as it is. */
static void offer(const completion *c, const char *name, bool is_users) {
    char *shown = check_alloc(gk_printable(name));
    bool is_safe = strcmp(shown, name) == 0;
    free(shown);
    if (!is_safe || strncasecmp(name, c->typed, strlen(c->typed)) != 0) return;
    bool is_plain = *name && (*name < '0' || *name > '9');
    for (const char *at = name; is_users && *at; at++)
        is_plain &= is_name_byte(*at);
    char *word = check_alloc(malloc(2 * strlen(name) + 3));
    char *end = word;
    if (!is_plain) *end++ = '`';
    for (; *name; *end++ = *name++)
        if (*name == '`') *end++ = '`';
    if (!is_plain) *end++ = '`';
    string_list_add(c->words, word, (size_t)(end - word));
    free(word);
}

static void offer_rows(const completion *c, const char *text, bool is_users) {
    gk_query *query;
    gk_error error;
    if (gk_query_open(c->reader, text, strlen(text), NULL, &query, &error)) return;
    for (const gk_value *row; !gk_query_next(query, &row, &error);) {
        char *name = check_alloc(strndup(row->as.string.data, row->as.string.size));
        offer(c, name, is_users);
        free(name);
    }
    gk_query_close(query);
}

static void offer_language(const completion *c) {
    static const char *const keywords[] = {
        "CALL",    "CASE",   "CONTAINS", "DESC",  "DISTINCT", "ENDS WITH",
        "EXPLAIN", "FILTER", "LIMIT",    "MATCH", "OPTIONAL", "ORDER BY",
        "PROFILE", "RETURN", "SHORTEST", "SHOW",  "SKIP",     "STARTS WITH",
        "UNION",   "UNWIND", "WHERE",    "WITH",  "YIELD"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        offer(c, keywords[i], false);
    offer_rows(c, "SHOW FUNCTIONS YIELD name RETURN DISTINCT name", false);
    offer_rows(c, "SHOW PROCEDURES YIELD name", false);
}

/* Returns the last byte before a place that is no blank, or 0. */
static char byte_before(const char *text, const char *place) {
    while (place > text && strchr(" \t\n", place[-1]))
        place--;
    return (char)(place > text ? place[-1] : 0);
}

/* A name behind a dot is a property, unless it continues that of a function or a procedure. */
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
    for (size_t i = 0; before == '$' && i < parameters->count; i++)
        offer(&c, parameters->items[i].name, true);
    if (is_label)
        offer_rows(&c, bracket == '[' ? "CALL db.relationshipTypes()" : "CALL db.labels()", true);
    else if (before == '.' || (bracket == '{' && (before == '{' || before == ',')))
        offer_rows(&c, "CALL db.propertyKeys()", true);
    if (!words->count && *word && before != '.' && before != '$' && !is_label) offer_language(&c);
    return word;
}
