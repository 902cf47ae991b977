#include "check/rules.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/string_set.h"
#include "base/text.h"
#include "expr/parse/lexer.h"
#include "source/stream/small_file.h"
#include "value/scan.h"

enum { MAX_RULES = 10000 };

/* The most characters of a name that is taken from a comment, and from a query. */
enum { LONGEST_COMMENT = 300, LONGEST_QUERY = 80 };

typedef struct {
    gk_bytes text;
    const char *file;
    gk_arena *arena;
    gk_buf *rules;
    gk_string_set names; /* those of the file's rules so far */
    size_t offset;       /* a place in the text, whose line and column follow */
    uint64_t line;
    uint64_t column;
    gk_rule rule;         /* the one being read; its text is empty between rules */
    bool ended;           /* The rule's semicolon has been read. */
    uint64_t rule_end;    /* the line on which the rule's last token ends */
    gk_buf comment;       /* the words of the comment that names the rule, or will name the next */
    uint64_t comment_end; /* the line on which the last comment between rules ends */
} reader;

static void move_to(reader *r, size_t offset) {
    for (; r->offset < offset; r->offset++) {
        uint8_t byte = r->text.data[r->offset];
        r->line += byte == '\n';
        r->column = byte == '\n' ? 1 : r->column + !gk_byte_continues(byte);
    }
}

/* Adds text with one space before each of its words, but for the first in the buffer. */
static void add_words(gk_buf *out, gk_bytes text) {
    bool gap = true;
    for (size_t i = 0; i < text.size; i++) {
        bool blank = gk_is_white_space(text.data[i]);
        if (!blank && gap && out->size) gk_buf_add_byte(out, ' ');
        if (!blank) gk_buf_add_byte(out, text.data[i]);
        gap = blank;
    }
}

/* Adds the words of a // comment, unless it is only a decoration such as a line of dashes. */
static void add_comment(reader *r, gk_bytes comment) {
    if (!gk_scan_text(&comment, "//")) return;
    while (gk_scan_text(&comment, "/"))
        continue;
    for (gk_bytes rest = comment; rest.size;) {
        if (gk_scan_any(&rest, " \t-=*#_~+/")) continue;
        add_words(&r->comment, gk_text_trim(comment));
        return;
    }
}

static const char *printable_copy(gk_arena *arena, const char *text) {
    char *printable = gk_printable(text);
    const char *copy = printable ? gk_arena_text(arena, gk_bytes_of(printable)) : NULL;
    arena->failed |= !copy;
    free(printable);
    return copy;
}

/* CI systems show only one of several tests that have the same name, so a repeat gets its line. */
static const char *take_name(reader *r) {
    gk_buf *name = &r->comment;
    size_t longest = name->size ? LONGEST_COMMENT : LONGEST_QUERY;
    if (!name->size) add_words(name, r->rule.text);
    size_t size = gk_text_offset(gk_buf_bytes(name), longest);
    if (size < name->size) {
        name->size = size;
        gk_buf_add_text(name, "...");
    }
    size_t known = gk_string_set_count(&r->names);
    uint32_t number = gk_string_set_add(&r->names, gk_buf_bytes(name));
    if (number < known) gk_buf_format(name, " (line %" PRIu64 ")", r->rule.line);
    const char *copy = printable_copy(r->arena, gk_buf_text(name));
    r->arena->failed |= number == GK_NO_NAME || name->failed;
    name->size = 0;
    return copy;
}

static void finish_rule(reader *r) {
    r->rule.name = take_name(r);
    gk_buf_add(r->rules, &r->rule, sizeof r->rule);
    r->rule = (gk_rule){0};
    r->ended = false;
}

static void take_comment(reader *r, const gk_token *token) {
    if (!r->rule.text.size) {
        add_comment(r, token->text);
        move_to(r, token->end);
        r->comment_end = r->line;
    } else if (r->ended && !r->comment.size) {
        add_comment(r, token->text);
    }
}

static void extend_rule(reader *r, const gk_token *token) {
    if (!r->rule.text.size)
        r->rule = (gk_rule){NULL, r->file, r->line, r->column, {r->text.data + token->offset, 0}};
    r->rule.text = gk_bytes_between(r->rule.text.data, r->text.data + token->end);
}

/* A rule stays open to the end of its semicolon's line, since a comment there belongs to it. A
 * comment that is not closed counts as a query, so that the rules in it are not lost unnoticed. */
static void take_token(reader *r, const gk_token *token, bool is_wrong) {
    bool is_comment = token->kind == GK_TOKEN_COMMENT && !is_wrong;
    move_to(r, token->offset);
    if (r->ended && (!is_comment || r->line > r->rule_end)) finish_rule(r);
    if (!r->rule.text.size && r->line > r->comment_end + 1) r->comment.size = 0;
    if (is_comment) {
        take_comment(r, token);
    } else if (gk_token_is_semicolon(token)) {
        r->ended = r->rule.text.size > 0;
        r->rule_end = r->line;
    } else if (r->rule.text.size || !is_wrong ||
               !gk_bytes_equal(token->text, gk_bytes_of("\uFEFF"))) {
        /* A byte-order mark is left between rules where files have been joined. */
        extend_rule(r, token);
    }
}

static gk_status split(reader *r, gk_error *error) {
    size_t first = GK_LENGTH(gk_rule, r->rules);
    gk_arena scratch = {0};
    for (gk_token token = {0}; GK_LENGTH(gk_rule, r->rules) - first <= MAX_RULES;) {
        const char *fault = gk_lex_token(r->text, token.end, &scratch, &token);
        if (token.kind == GK_TOKEN_END) break;
        take_token(r, &token, fault != NULL);
        gk_arena_reset(&scratch);
    }
    gk_arena_release(&scratch);
    if (r->rule.text.size) finish_rule(r);
    if (r->arena->failed || r->rules->failed) return gk_fail_memory(error, NULL);
    size_t count = GK_LENGTH(gk_rule, r->rules) - first;
    if (count > MAX_RULES)
        return gk_fail(error, GK_INVALID,
                       "%s has more than 10,000 rules, which is the limit; split the file",
                       r->file);
    if (count) return GK_OK;
    return gk_fail(error, GK_INVALID, "%s has no rules; a rule is a query that must return no rows",
                   r->file);
}

/* Turns CRLF and CR into LF, so that a rule means the same however its file was saved. */
static void unify_line_ends(gk_buf *text) {
    size_t size = 0;
    uint8_t last = 0;
    for (size_t i = 0; i < text->size; i++) {
        uint8_t byte = text->data[i];
        if (byte != '\n' || last != '\r') text->data[size++] = byte == '\r' ? '\n' : byte;
        last = byte;
    }
    text->size = size;
}

static gk_status load(reader *r, const char *path, gk_error *error) {
    gk_buf text = {0};
    gk_status status = gk_small_file_read(path, "a file of rules", &text, error);
    unify_line_ends(&text);
    if (!status)
        r->text = (gk_bytes){(uint8_t *)gk_arena_text(r->arena, gk_buf_bytes(&text)), text.size};
    gk_buf_release(&text);
    if (status || r->arena->failed) return status ? status : gk_fail_memory(error, NULL);
    size_t valid = gk_text_valid_prefix(r->text);
    if (valid == r->text.size) return GK_OK;
    move_to(r, valid);
    gk_error_set(error, GK_INVALID, "this is not UTF-8 text; save the file as that");
    return gk_error_locate_column(error, r->file, r->line, r->column);
}

gk_status gk_rules_read(const char *path, gk_arena *arena, gk_buf *rules, gk_error *error) {
    reader r = {.file = printable_copy(arena, strcmp(path, "-") == 0 ? "stdin" : path),
                .arena = arena,
                .rules = rules,
                .line = 1,
                .column = 1};
    gk_string_set_init(&r.names, NULL);
    gk_status status = load(&r, path, error);
    if (!status) status = split(&r, error);
    gk_string_set_release(&r.names);
    gk_buf_release(&r.comment);
    return status;
}
