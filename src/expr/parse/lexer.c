#include "expr/parse/lexer.h"

#include <utf8proc.h>

#include "base/text.h"
#include "value/scan.h"

typedef struct {
    gk_bytes rest;
    gk_arena *arena;
    const char *fault;
} lexer;

/* Returns the size of the first character if it is in one of these major Unicode categories, such
 * as L for letters, and otherwise 0. The underscore counts as a letter. */
static size_t starts_in(gk_bytes text, const char *categories) {
    int32_t code;
    utf8proc_ssize_t size =
        text.size ? utf8proc_iterate(text.data, (utf8proc_ssize_t)text.size, &code) : 0;
    if (size <= 0) return 0;
    const char *category = utf8proc_category_string(code);
    return code == '_'                       ? strchr(categories, 'L') != NULL
           : strchr(categories, category[0]) ? (size_t)size
                                             : 0;
}

static void skip(lexer *l, size_t size) {
    l->rest = gk_bytes_after(l->rest, size);
}

static void skip_comment(lexer *l) {
    const uint8_t *found = memmem(l->rest.data, l->rest.size, "*/", 2);
    if (!found) l->fault = "a comment is not closed";
    skip(l, found ? (size_t)(found - l->rest.data) + 2 : l->rest.size);
}

static void skip_line(lexer *l) {
    while (l->rest.size && *l->rest.data != '\n' && *l->rest.data != '\r')
        skip(l, 1);
}

static void skip_blanks(lexer *l) {
    for (size_t size; (size = starts_in(l->rest, "Z")) || gk_scan_any(&l->rest, "\t\n\v\f\r");)
        skip(l, size);
}

static void skip_word(lexer *l) {
    for (size_t size; (size = starts_in(l->rest, "LNM"));)
        skip(l, size);
}

/* Skips a number. Letters that follow it become part of the token, so that the parser refuses 12ab
 * as a whole. */
static gk_token_kind skip_number(lexer *l) {
    gk_token_kind kind = GK_TOKEN_INTEGER;
    skip(l, gk_scan_count_digits(l->rest));
    if (l->rest.size > 1 && l->rest.data[0] == '.' && gk_is_digit(l->rest.data[1])) {
        kind = GK_TOKEN_FLOAT;
        skip(l, 1 + gk_scan_count_digits(gk_bytes_after(l->rest, 1)));
    }
    if (gk_scan_any(&l->rest, "eE")) {
        kind = GK_TOKEN_FLOAT;
        gk_scan_any(&l->rest, "+-");
    }
    skip_word(l);
    return kind;
}

/* Decodes what follows a backslash. An unknown escape stays as it is, so that a regular expression
 * can have \d. */
static void take_escape(lexer *l, uint8_t **out) {
    static const char letters[] = "\\'\"bfnrt";
    uint8_t letter = gk_scan_any(&l->rest, letters);
    int32_t code = '\\';
    bool valid = true;
    if (letter)
        code = (uint8_t) "\\'\"\b\f\n\r\t"[strchr(letters, letter) - letters];
    else if (gk_scan_text(&l->rest, "U00"))
        valid = gk_scan_hex(&l->rest, 6, &code) && utf8proc_codepoint_valid(code);
    else if (gk_bytes_start_with(l->rest, gk_bytes_of("u")))
        valid = gk_scan_unicode_escape(&l->rest, &code);
    if (valid)
        *out += utf8proc_encode_char(code, *out);
    else
        l->fault = "a Unicode escape is wrong";
}

/* Returns the number of bytes before the closing quote. A backtick is escaped by another backtick,
 * and the other quotes by a backslash. */
static size_t quoted_length(gk_bytes text, uint8_t quote) {
    size_t size = 0;
    while (size < text.size && (text.data[size] != quote || (quote == '`' && size + 1 < text.size &&
                                                             text.data[size + 1] == quote)))
        size += text.data[size] == (quote == '`' ? '`' : '\\') ? 2 : 1;
    return size;
}

static gk_bytes take_quoted(lexer *l, uint8_t quote) {
    size_t size = quoted_length(l->rest, quote);
    gk_bytes behind = gk_bytes_after(l->rest, gk_min(size + 1, l->rest.size));
    if (size >= l->rest.size) l->fault = "a quote is not closed";
    uint8_t *start = l->fault ? NULL : gk_arena_alloc(l->arena, size + 1, 1);
    uint8_t *out = start;
    while (start && !l->fault && l->rest.size > behind.size + 1) {
        uint8_t byte = l->rest.data[0];
        skip(l, byte == '`' && quote == '`' ? 2 : 1);
        if (byte == '\\' && quote != '`')
            take_escape(l, &out);
        else
            *out++ = byte;
    }
    l->rest = behind;
    return start ? gk_bytes_between(start, out) : (gk_bytes){0};
}

static void skip_symbol(lexer *l) {
    static const char *const pairs[] = {"<>", "<=", ">=", "!=", "=~", "..", "||", "::"};
    for (size_t i = 0; i < GK_COUNT(pairs); i++)
        if (gk_scan_text(&l->rest, pairs[i])) return;
    if (gk_scan_any(&l->rest, "()[]{},.:;|+-*/%^=<>$&!")) return;
    bool is_utf16 = gk_bytes_start_with(l->rest, gk_bytes_of("\xFF\xFE")) ||
                    gk_bytes_start_with(l->rest, gk_bytes_of("\xFE\xFF"));
    l->fault = is_utf16 ? "this is UTF-16; save it as UTF-8" : "this character has no meaning here";
    gk_text_take_character(&l->rest);
}

static gk_token take_token(lexer *l) {
    gk_bytes start = l->rest;
    gk_token token = {.kind = GK_TOKEN_SYMBOL};
    uint8_t quote = gk_scan_any(&l->rest, "'\"`");
    if (quote)
        return (gk_token){quote == '`' ? GK_TOKEN_NAME : GK_TOKEN_STRING,
                          .text = take_quoted(l, quote)};
    if (start.size == 0) {
        token.kind = GK_TOKEN_END;
    } else if (gk_scan_text(&l->rest, "//")) {
        token.kind = GK_TOKEN_COMMENT;
        skip_line(l);
    } else if (gk_scan_text(&l->rest, "/*")) {
        token.kind = GK_TOKEN_COMMENT;
        skip_comment(l);
    } else if (gk_is_digit(start.data[0]) ||
               (start.size > 1 && start.data[0] == '.' && gk_is_digit(start.data[1]))) {
        token.kind = skip_number(l);
    } else if (starts_in(start, "L")) {
        token.kind = GK_TOKEN_WORD;
        skip_word(l);
    } else {
        skip_symbol(l);
    }
    token.text = gk_bytes_between(start.data, l->rest.data);
    return token;
}

const char *gk_lex_token(gk_bytes source, size_t offset, gk_arena *arena, gk_token *token) {
    lexer l = {gk_bytes_after(source, offset), arena, NULL};
    skip_blanks(&l);
    offset = source.size - l.rest.size;
    *token = take_token(&l);
    token->offset = offset;
    token->end = source.size - l.rest.size;
    return l.fault;
}

const char *gk_lex(gk_bytes source, bool one_statement, gk_arena *arena, gk_buf *tokens,
                   size_t *offset) {
    const char *fault = NULL;
    gk_token token = {.kind = GK_TOKEN_SYMBOL, .end = *offset};
    while (token.kind != GK_TOKEN_END && !fault && !arena->failed) {
        fault = gk_lex_token(source, token.end, arena, &token);
        *offset = token.offset;
        if (token.kind != GK_TOKEN_COMMENT || fault) gk_buf_add(tokens, &token, sizeof token);
        if (one_statement && gk_token_is_semicolon(&token)) source.size = token.end;
    }
    return fault;
}
