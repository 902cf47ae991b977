/* The state of a recursive-descent parser, and the steps from which the grammars of expressions and
 * of queries are written: look at tokens, take them, and make nodes.
 *
 * Only the first failure is kept. From then on the parser is at the end of the text and every new
 * node is a harmless dummy, so the grammar's functions need no checks. */
#ifndef GK_EXPR_PARSE_PARSER_H
#define GK_EXPR_PARSE_PARSER_H

#include "expr/parse/compiler.h"
#include "expr/parse/lexer.h"

enum { GK_MAX_NESTING = 100, GK_MAX_HEIGHT = 500 };

typedef struct gk_parser gk_parser;

/* The forms and functions that queries add to expressions. `atom` and `suffix` are tried where an
 * operand starts and behind one. Unless a form of theirs comes next, they take no token and return
 * NULL. */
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
    bool before_bar;       /* a | would end this part of a comprehension, rather than join labels */
    const gk_token *token; /* the next one to take */
    const gk_token *end;   /* the GK_TOKEN_END */
    const gk_token *last_when; /* the last token that is WHEN, or NULL */
    unsigned depth;            /* of nesting, up to GK_MAX_NESTING */
    size_t max_height;         /* of the nodes so far */
    gk_buf stack;              /* the arguments of unfinished nodes */
    gk_expr dummy;             /* returned instead of a new node after a failure */
    gk_status status;
    gk_error *error;
};

/* Splits the text into tokens, from `offset` to the first semicolon. Set the compiler, the grammar
 * and the error first. */
void gk_parser_start(gk_parser *parser, gk_bytes text, size_t offset);
void gk_parser_release(gk_parser *parser);

/* Fails with GK_INVALID at this offset in the text. */
void gk_parser_fail(gk_parser *parser, size_t offset, const char *format, ...) GK_PRINTF(3, 4);

/* Fails at the next token, with "expected ..., but found ...". */
void gk_parser_expected(gk_parser *parser, const char *expected);

/* Enters a level of nesting, and fails past the limit. The caller decrements `depth` on leaving. */
void gk_parser_descend(gk_parser *parser);

/* Returns the text from `offset` to the end of the last token that was taken. */
gk_bytes gk_parser_source(const gk_parser *parser, size_t offset);

/* Returns whether the token `ahead` places after the next one is `text`, which is a symbol or a
 * keyword in lower case. */
bool gk_parser_at(const gk_parser *parser, size_t ahead, const char *text);
bool gk_parser_at_name(const gk_parser *parser, size_t ahead);

/* Returns whether the next token is the keyword `word` with an operand behind it, rather than a
 * variable of that name. A [ without a space before it counts as a subscript. */
bool gk_parser_at_prefix(const gk_parser *parser, const char *word);

/* Takes the next token if it is `text`, and returns whether it was. */
bool gk_parser_accept(gk_parser *parser, const char *text);

/* Takes the next token, and fails unless it is `text`. */
void gk_parser_expect(gk_parser *parser, const char *text);

/* Takes a name and returns a copy in the arena, or fails and returns "". */
const char *gk_parser_name(gk_parser *parser);

/* Pushes an argument, which may be NULL, for gk_parser_node. */
void gk_parser_push(gk_parser *parser, gk_expr *argument);

/* Makes a node of the arguments that were pushed since `stack.size` was `mark`, and pops them. */
gk_expr *gk_parser_node(gk_parser *parser, gk_expr_kind kind, size_t offset, size_t mark);

/* Makes a node of two arguments, or of one if `right` is NULL. */
gk_expr *gk_parser_operator(gk_parser *parser, gk_expr_kind kind, size_t offset, gk_expr *left,
                            gk_expr *right);

gk_expr *gk_parser_literal(gk_parser *parser, size_t offset, gk_value value);
gk_expr *gk_parser_variable(gk_parser *parser, size_t offset, const char *name);
gk_expr *gk_parser_property(gk_parser *parser, size_t offset, gk_expr *owner, const char *name);

#endif
