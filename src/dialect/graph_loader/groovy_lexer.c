#include "dialect/graph_loader/groovy_lexer.h"

#include <utf8proc.h>

#include "value/scan.h"

enum { MAX_TOKENS = 1 << 20 };

typedef struct {
    gk_translator *tr;
    const char *path;
    const char *at;
    size_t line;
    bool starts_line;
    unsigned depth;
    gk_ptrs tokens;
} lexer;

static void lex(lexer *l, bool interpolated);

static void add(lexer *l, gk_groovy_token_kind kind, const char *text) {
    gk_translator_locate(l->tr, l->path, l->line);
    if (l->tokens.count == MAX_TOKENS || l->depth > GK_GROOVY_MAX_DEPTH)
        gk_translator_fail(l->tr, "a script may have a million words, and nest 100 levels");
    gk_groovy_token *token = gk_translator_alloc(l->tr, sizeof *token);
    *token = (gk_groovy_token){kind, text, l->line, l->starts_line};
    l->starts_line = false;
    gk_ptrs_add(l->tr, &l->tokens, token);
}

static void take(lexer *l, gk_groovy_token_kind kind, size_t size) {
    add(l, kind, gk_translator_copy(l->tr, (gk_bytes){(const uint8_t *)l->at, size}));
    l->at += size;
}

static bool starts(const lexer *l, const char *text) {
    return strncmp(l->at, text, strlen(text)) == 0;
}

static size_t word_size(const char *at) {
    size_t size = 0;
    while (gk_is_letter(at[size]) || gk_is_digit(at[size]) || at[size] == '_' || at[size] & 0x80)
        size++;
    return size;
}

static void advance(lexer *l) {
    l->line += *l->at == '\n' || (*l->at == '\r' && l->at[1] != '\n');
    l->at++;
}

static void skip_blanks(lexer *l) {
    for (size_t line = l->line;; l->starts_line |= l->line > line) {
        if (starts(l, "//") || starts(l, "#!") ||
            (starts(l, ":") && l->starts_line && gk_is_letter(l->at[1]))) { /* such as :remote */
            l->at += strcspn(l->at, "\r\n");
        } else if (starts(l, "/*") && strstr(l->at + 2, "*/")) {
            for (const char *end = strstr(l->at + 2, "*/") + 2; l->at < end;)
                advance(l);
        } else if (*l->at && strchr(" \t\r\n\f", *l->at)) {
            advance(l);
        } else {
            return;
        }
    }
}

static void add_unicode_escape(lexer *l) {
    enum { LONGEST = 11 }; /* a pair of surrogates, less the first backslash */
    gk_bytes rest = {(const uint8_t *)l->at + 1, strnlen(l->at + 1, LONGEST)};
    int32_t code;
    uint8_t bytes[4];
    if (gk_scan_unicode_escape(&rest, &code) && code) {
        gk_buf_add(&l->tr->scratch, bytes, (size_t)utf8proc_encode_char(code, bytes));
        l->at = (const char *)rest.data;
    } else {
        add(l, GK_GROOVY_TOKEN_ERROR, "this \\u is no character; write the character itself");
        l->at += 2;
    }
}

/* Reads an escape in a string. One that Groovy would refuse, such as the \d or \users of a Windows
 * path, stays as it is. */
static void add_escape(lexer *l) {
    static const char letters[] = "\\'\"$btnfr", meanings[] = "\\'\"$\b\t\n\f\r";
    const char *known = l->at[1] ? strchr(letters, l->at[1]) : NULL;
    if (l->at[1] == 'u' && strspn(l->at + 2, "0123456789abcdefABCDEF") >= 4) {
        add_unicode_escape(l);
        return;
    }
    gk_buf_add(&l->tr->scratch, known ? &meanings[known - letters] : l->at, 1);
    l->at += known ? 2 : 1;
}

/* Reads $name or ${expression} in a string, and adds the text so far and the value to the sum. */
static void lex_interpolation(lexer *l) {
    add(l, GK_GROOVY_TOKEN_STRING, gk_translator_take_scratch(l->tr));
    add(l, GK_GROOVY_TOKEN_SYMBOL, "+");
    add(l, GK_GROOVY_TOKEN_SYMBOL, "(");
    if (*++l->at == '{') {
        l->at++;
        l->depth++;
        lex(l, true);
        l->depth--;
    } else {
        take(l, GK_GROOVY_TOKEN_WORD, word_size(l->at));
    }
    add(l, GK_GROOVY_TOKEN_SYMBOL, ")");
    add(l, GK_GROOVY_TOKEN_SYMBOL, "+");
}

static void lex_string(lexer *l) {
    bool triple = starts(l, "'''") || starts(l, "\"\"\"");
    const char *quote = (*l->at == '"' ? "\"\"\"" : "'''") + (triple ? 0 : 2);
    bool sum = false;
    for (l->at += strlen(quote); *l->at && !starts(l, quote) && (triple || *l->at != '\n');) {
        if (*l->at == '\\') {
            add_escape(l);
        } else if (*quote == '"' && *l->at == '$' && (l->at[1] == '{' || word_size(l->at + 1))) {
            if (!sum) add(l, GK_GROOVY_TOKEN_SYMBOL, "\"");
            sum = true;
            lex_interpolation(l);
        } else {
            gk_buf_add(&l->tr->scratch, l->at, 1);
            advance(l);
        }
    }
    const char *text = gk_translator_take_scratch(l->tr);
    bool closed = starts(l, quote);
    l->at += closed ? strlen(quote) : 0;
    add(l, closed ? GK_GROOVY_TOKEN_STRING : GK_GROOVY_TOKEN_ERROR,
        closed ? text : "a quote is not closed; close it");
    if (sum) add(l, GK_GROOVY_TOKEN_SYMBOL, ")");
}

static void lex(lexer *l, bool interpolated) {
    static const char *const pairs[] = {"==", "!=", "&&", "||", "+=", "?:", "->"};
    for (size_t open = 0; skip_blanks(l), *l->at;) {
        size_t size = 1;
        if (interpolated && *l->at == '}' && open-- == 0) break;
        open += *l->at == '{';
        for (size_t i = 0; i < GK_COUNT(pairs); i++)
            size += starts(l, pairs[i]);
        if (starts(l, "/*")) {
            add(l, GK_GROOVY_TOKEN_ERROR, "a comment is not closed; end it with */");
            return;
        }
        if (*l->at == '"' || *l->at == '\'')
            lex_string(l);
        else if (word_size(l->at))
            take(l, gk_is_digit(*l->at) ? GK_GROOVY_TOKEN_STRING : GK_GROOVY_TOKEN_WORD,
                 word_size(l->at));
        else
            take(l, GK_GROOVY_TOKEN_SYMBOL, size);
    }
    l->at += *l->at != 0;
}

const gk_groovy_token *const *gk_groovy_lex(gk_translator *tr, const char *path, const char *text) {
    lexer l = {tr, path, text, 1, .starts_line = true};
    lex(&l, false);
    add(&l, GK_GROOVY_TOKEN_END, "the end");
    return (const gk_groovy_token *const *)l.tokens.items;
}
