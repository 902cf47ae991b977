#include "query/parse/labels.h"

#include "query/pattern_functions.h"

/* Parses the rest of $(names), $all(names) or $any(names) into a call that lacks its subject. */
static gk_expr *parse_dynamic(gk_parser *parser, size_t offset) {
    bool before_bar = parser->before_bar;
    bool any = !gk_parser_accept(parser, "all") && gk_parser_accept(parser, "any");
    size_t mark = parser->stack.size;
    if (!gk_parser_accept(parser, "("))
        gk_parser_fail(parser, offset,
                       "a label from a parameter needs parentheses, as in $($name)");
    parser->before_bar = false;
    gk_parser_push(parser, NULL);
    gk_parser_push(parser, gk_parse_expression(parser));
    parser->before_bar = before_bar;
    gk_parser_expect(parser, ")");
    gk_expr *call = gk_parser_node(parser, GK_EXPR_CALL, offset, mark);
    call->function = gk_dynamic_label_function(any);
    return call;
}

static gk_expr *parse_label(gk_parser *parser, bool of_vertex) {
    size_t offset = parser->token->offset;
    gk_expr *test;
    gk_parser_descend(parser);
    if (gk_parser_accept(parser, "$")) {
        test = parse_dynamic(parser, offset);
    } else if (gk_parser_accept(parser, "!")) {
        test =
            gk_parser_operator(parser, GK_EXPR_NOT, offset, parse_label(parser, of_vertex), NULL);
    } else if (gk_parser_accept(parser, "(")) {
        test = gk_parse_labels(parser, of_vertex);
        gk_parser_expect(parser, ")");
    } else {
        test = gk_parser_node(parser, GK_EXPR_LABEL, offset, parser->stack.size);
        test->name = gk_parser_accept(parser, "%") ? NULL : gk_parser_name(parser);
    }
    parser->depth--;
    return test;
}

static gk_expr *parse_all_labels(gk_parser *parser, bool of_vertex) {
    gk_expr *test = parse_label(parser, of_vertex);
    while (gk_parser_accept(parser, "&") || (of_vertex && gk_parser_accept(parser, ":")))
        test = gk_parser_operator(parser, GK_EXPR_AND, test->offset, test,
                                  parse_label(parser, of_vertex));
    return test;
}

/* Returns whether the next token is a | between two labels. In [x IN list WHERE x:A | x] it belongs
 * to the comprehension instead. */
static bool at_label_alternative(const gk_parser *parser) {
    return gk_parser_at(parser, 0, "|") &&
           (!parser->before_bar ||
            (gk_parser_at_name(parser, 1) &&
             (gk_parser_at(parser, 2, "|") || gk_parser_at(parser, 2, "and") ||
              gk_parser_at(parser, 2, "or"))));
}

gk_expr *gk_parse_labels(gk_parser *parser, bool of_vertex) {
    gk_expr *test = parse_all_labels(parser, of_vertex);
    while (at_label_alternative(parser)) {
        parser->token++;
        gk_parser_accept(parser, ":");
        test = gk_parser_operator(parser, GK_EXPR_OR, test->offset, test,
                                  parse_all_labels(parser, of_vertex));
    }
    return test;
}

bool gk_labels_are_dynamic(const gk_expr *labels) {
    for (size_t i = 0; labels->kind != GK_EXPR_CALL && i < labels->count; i++)
        if (gk_labels_are_dynamic(labels->arguments[i])) return true;
    return labels->kind == GK_EXPR_CALL;
}

/* Makes a test of a variable out of each label that comes from an expression, and out of each part
 * beside those. */
static gk_expr *test_variable(gk_parser *parser, const gk_expr *variable, gk_expr *labels) {
    gk_expr *subject = gk_parser_variable(parser, variable->offset, variable->name);
    if (!gk_labels_are_dynamic(labels))
        return gk_parser_operator(parser, GK_EXPR_LABELS, labels->offset, subject, labels);
    for (size_t i = 0; labels->kind != GK_EXPR_CALL && i < labels->count; i++)
        labels->arguments[i] = test_variable(parser, variable, labels->arguments[i]);
    if (labels->kind == GK_EXPR_CALL) labels->arguments[0] = subject;
    return labels;
}

gk_expr *gk_parser_test_labels(gk_parser *parser, size_t offset, gk_expr *subject,
                               gk_expr *labels) {
    if (parser->status || !gk_labels_are_dynamic(labels))
        return gk_parser_operator(parser, GK_EXPR_LABELS, offset, subject, labels);
    if (subject->kind == GK_EXPR_VARIABLE) return test_variable(parser, subject, labels);
    gk_expr *variable = gk_parser_unnamed(parser, offset);
    return gk_parser_for_all(parser, variable,
                             gk_parser_operator(parser, GK_EXPR_LIST, offset, subject, NULL),
                             test_variable(parser, variable, labels));
}
