/* Recursive descent over tokens.
 *
 * The first failure is kept. From then on the parser is at the end of the text and every node is a
 * harmless stand-in, so the grammar's functions need no checks. */
#ifndef GK_EXPR_PARSE_PARSER_H
#define GK_EXPR_PARSE_PARSER_H

#include "expr/expr.h"
#include "expr/parse/lexer.h"

enum { GK_MAX_NESTING = 100, GK_MAX_HEIGHT = 500 };

typedef struct gk_parser gk_parser;

/* The forms that queries add. The functions take nothing and return NULL unless theirs is next. */
typedef struct {
    gk_expr *(*atom)(gk_parser *parser);
    gk_expr *(*suffix)(gk_parser *parser, gk_expr *operand);
    const struct gk_function *(*functions)(void);
} gk_grammar;

struct gk_parser {
    gk_compiler *compiler;
    const gk_grammar *grammar; /* or NULL */
    gk_bytes text;
    gk_buf tokens;
    bool before_bar; /* in the part of a comprehension that a | ends, so that it is no label's OR */
    const gk_token *token; /* the next */
    const gk_token *end;
    const gk_token *last_when; /* the last token that is WHEN, or NULL */
    unsigned depth;
    size_t max_height; /* of the nodes so far */
    gk_buf stack;      /* arguments of the nodes under way */
    gk_expr dummy;
    gk_status status;
    gk_error *error;
};

/* Starts on the text from `offset`. Set the compiler, the grammar and the error first. */
void gk_parser_start(gk_parser *parser, gk_bytes text, size_t offset);
void gk_parser_release(gk_parser *parser);

void gk_parser_fail(gk_parser *parser, size_t offset, const char *format, ...) GK_PRINTF(3, 4);

/* Fails, saying what should be where the next token is. */
void gk_parser_expected(gk_parser *parser, const char *expected);

/* Counts a level of nesting, which the caller takes off `depth` again. */
void gk_parser_descend(gk_parser *parser);

/* The text from `offset` to the end of the last token that was taken. */
gk_bytes gk_parser_source(const gk_parser *parser, size_t offset);

/* `text` is a symbol, or a keyword in lower case. */
bool gk_parser_at(const gk_parser *parser, size_t ahead, const char *text);
bool gk_parser_accept(gk_parser *parser, const char *text);
void gk_parser_expect(gk_parser *parser, const char *text);

bool gk_parser_at_name(const gk_parser *parser, size_t ahead);
const char *gk_parser_name(gk_parser *parser);

/* Push a node's arguments, and then make it from all that were pushed since `mark`, the stack's
 * size at the start. */
void gk_parser_push(gk_parser *parser, gk_expr *argument);
gk_expr *gk_parser_node(gk_parser *parser, gk_expr_kind kind, size_t offset, size_t mark);
gk_expr *gk_parser_literal(gk_parser *parser, size_t offset, gk_value value);

/* A node of one argument, or of two unless `right` is NULL. */
gk_expr *gk_parser_operator(gk_parser *parser, gk_expr_kind kind, size_t offset, gk_expr *left,
                            gk_expr *right);
gk_expr *gk_parser_variable(gk_parser *parser, size_t offset, const char *name);
gk_expr *gk_parser_property(gk_parser *parser, size_t offset, gk_expr *whole, const char *name);

/* The arguments up to the closing bracket, of a node that calls `function`. */
gk_expr *gk_parse_arguments(gk_parser *parser, gk_expr_kind kind,
                            const struct gk_function *function, size_t offset);

gk_expr *gk_parse_expression(gk_parser *parser);

/* What operators work on, with any property, index or slice behind it. */
gk_expr *gk_parse_operand(gk_parser *parser, bool negative);

#endif
