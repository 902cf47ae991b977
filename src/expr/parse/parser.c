#include "expr/parse/parser.h"

#include <stdarg.h>

#include "base/text.h"

void gk_parser_fail(gk_parser *parser, size_t offset, const char *format, ...) {
    parser->token = parser->end;
    if (parser->status) return;
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(parser->error, GK_INVALID, format, arguments);
    va_end(arguments);
    parser->compiler->offset = offset;
    parser->status =
        parser->compiler->arena->failed ? gk_fail_memory(parser->error, NULL) : GK_INVALID;
}

void gk_parser_expected(gk_parser *parser, const char *expected) {
    const gk_token *token = parser->token;
    gk_parser_fail(parser, token->offset, "expected %s, but found %s", expected,
                   token->kind == GK_TOKEN_END ? "the end" : gk_quote(token->text).text);
}

static const gk_token *peek(const gk_parser *parser, size_t ahead) {
    return parser->token + gk_min(ahead, (size_t)(parser->end - parser->token));
}

bool gk_parser_at(const gk_parser *parser, size_t ahead, const char *text) {
    const gk_token *token = peek(parser, ahead);
    return (token->kind == GK_TOKEN_WORD || token->kind == GK_TOKEN_SYMBOL) &&
           gk_text_is_word(token->text, text);
}

bool gk_parser_at_prefix(const gk_parser *parser, const char *word) {
    const gk_token *next = peek(parser, 1);
    if (!gk_parser_at(parser, 0, word) || gk_parser_at(parser, 1, "then")) return false;
    if (gk_parser_at(parser, 1, "[")) return next->offset > parser->token->end;
    return next->kind != GK_TOKEN_SYMBOL || strchr("$({", *next->text.data);
}

bool gk_parser_accept(gk_parser *parser, const char *text) {
    bool seen = gk_parser_at(parser, 0, text);
    parser->token += seen;
    return seen;
}

void gk_parser_expect(gk_parser *parser, const char *text) {
    if (!gk_parser_accept(parser, text)) gk_parser_expected(parser, gk_quote_name(text).text);
}

bool gk_parser_at_name(const gk_parser *parser, size_t ahead) {
    return peek(parser, ahead)->kind == GK_TOKEN_WORD || peek(parser, ahead)->kind == GK_TOKEN_NAME;
}

const char *gk_parser_name(gk_parser *parser) {
    const char *name = gk_parser_at_name(parser, 0)
                           ? gk_arena_text(parser->compiler->arena, parser->token++->text)
                           : NULL;
    if (!name) gk_parser_expected(parser, "a name");
    return name ? name : "";
}

void gk_parser_push(gk_parser *parser, gk_expr *argument) {
    gk_buf_add(&parser->stack, &argument, sizeof(void *));
}

gk_expr *gk_parser_node(gk_parser *parser, gk_expr_kind kind, size_t offset, size_t mark) {
    gk_arena *arena = parser->compiler->arena;
    size_t count = (parser->stack.size - mark) / sizeof(void *);
    gk_expr *node = gk_arena_alloc(arena, 1, sizeof *node);
    gk_expr **arguments = gk_arena_take(arena, count, sizeof(void *));
    parser->stack.size = mark;
    arena->failed |= parser->stack.failed;
    if (!node || !arguments || arena->failed) gk_parser_expected(parser, "memory");
    if (!node || !arguments || parser->status) return &parser->dummy;
    *node = (gk_expr){kind, arguments, count, offset, .height = 1};
    for (size_t i = 0; i < count; i++) {
        arguments[i] = GK_ITEMS(gk_expr *, &parser->stack)[mark / sizeof(void *) + i];
        if (arguments[i]) node->height = gk_max(node->height, arguments[i]->height + 1);
    }
    parser->max_height = gk_max(parser->max_height, node->height);
    if (node->height > GK_MAX_HEIGHT)
        gk_parser_fail(parser, offset,
                       "this chains more than 500 operations, which is the limit; use a list");
    return node;
}

gk_expr *gk_parser_literal(gk_parser *parser, size_t offset, gk_value value) {
    gk_expr *node = gk_parser_node(parser, GK_EXPR_LITERAL, offset, parser->stack.size);
    node->value = value;
    return node;
}

gk_expr *gk_parser_operator(gk_parser *parser, gk_expr_kind kind, size_t offset, gk_expr *left,
                            gk_expr *right) {
    size_t mark = parser->stack.size;
    gk_parser_push(parser, left);
    if (right) gk_parser_push(parser, right);
    return gk_parser_node(parser, kind, offset, mark);
}

gk_expr *gk_parser_variable(gk_parser *parser, size_t offset, const char *name) {
    gk_expr *variable = gk_parser_node(parser, GK_EXPR_VARIABLE, offset, parser->stack.size);
    variable->name = name;
    return variable;
}

gk_expr *gk_parser_property(gk_parser *parser, size_t offset, gk_expr *owner, const char *name) {
    gk_expr *property = gk_parser_operator(parser, GK_EXPR_PROPERTY, offset, owner, NULL);
    property->name = name;
    property->value = gk_string(name);
    return property;
}

void gk_parser_descend(gk_parser *parser) {
    if (++parser->depth > GK_MAX_NESTING)
        gk_parser_fail(parser, parser->token->offset,
                       "this is nested more than 100 deep, which is the limit");
}

gk_bytes gk_parser_source(const gk_parser *parser, size_t offset) {
    return (gk_bytes){parser->text.data + offset,
                      parser->status ? 0 : parser->token[-1].end - offset};
}

void gk_parser_start(gk_parser *parser, gk_bytes text, size_t offset) {
    static const gk_token nothing = {.kind = GK_TOKEN_END};
    gk_arena *arena = parser->compiler->arena;
    parser->text = text;
    parser->token = parser->end = &nothing;
    parser->tokens.budget = parser->stack.budget = arena->budget;
    const char *fault = gk_lex(text, true, arena, &parser->tokens, &offset);
    arena->failed |= parser->tokens.failed;
    if (fault || arena->failed) {
        gk_parser_fail(parser, offset, "%s", fault ? fault : "");
        return;
    }
    parser->token = GK_ITEMS(gk_token, &parser->tokens);
    parser->end = parser->token + GK_LENGTH(gk_token, &parser->tokens) - 1;

    for (size_t ahead = 0; parser->token + ahead < parser->end; ahead++)
        if (gk_parser_at(parser, ahead, "when")) parser->last_when = parser->token + ahead;
}

void gk_parser_release(gk_parser *parser) {
    gk_buf_release(&parser->stack);
    gk_buf_release(&parser->tokens);
}
