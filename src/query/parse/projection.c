#include "query/parse/projection.h"

static void parse_items(gk_parser *parser, gk_clause *clause) {
    gk_item **end = &clause->items;
    clause->star = gk_parser_accept(parser, "*");
    if (clause->star && !gk_parser_accept(parser, ",")) return;
    do {
        gk_expr *expr = gk_parse_expression(parser);
        gk_parser_add_item(parser, &end, expr,
                           gk_parser_accept(parser, "as") ? gk_parser_name(parser) : NULL);
    } while (gk_parser_accept(parser, ","));
}

static void parse_order(gk_parser *parser, gk_clause *clause) {
    gk_item **end = &clause->order;
    gk_parser_expect(parser, "by");
    do {
        gk_item *key = gk_parser_add_item(parser, &end, gk_parse_expression(parser), NULL);
        key->descending =
            gk_parser_accept(parser, "desc") || gk_parser_accept(parser, "descending");
        if (!key->descending && !gk_parser_accept(parser, "asc"))
            gk_parser_accept(parser, "ascending");
    } while (gk_parser_accept(parser, ","));
}

bool gk_parse_paging(gk_parser *parser, gk_clause *clause) {
    if (gk_parser_accept(parser, "order")) parse_order(parser, clause);
    clause->skip = gk_parse_after(parser, gk_parser_at(parser, 0, "offset") ? "offset" : "skip");
    clause->limit = gk_parse_after(parser, "limit");
    return clause->order || clause->skip || clause->limit;
}

/* Returns whether the next token is the keyword ALL, and not a variable or the function. It is if
 * an operand starts behind it, where an operator or another keyword would follow a variable. */
static bool at_keyword_all(const gk_parser *parser) {
    static const char *const keywords[] = {
        "and",  "as",     "call",  "contains", "ends",   "filter", "in",     "is",
        "let",  "limit",  "match", "next",     "offset", "or",     "order",  "return",
        "skip", "starts", "union", "optional", "where",  "with",   "unwind", "xor"};
    if (!gk_parser_at(parser, 0, "all")) return false;
    bool is_star = gk_parser_at(parser, 1, "*");
    const gk_token *next = parser->token + 1 + is_star;
    bool is_operand = (next->kind != GK_TOKEN_SYMBOL && next->kind != GK_TOKEN_END) ||
                      gk_parser_at(parser, 1 + is_star, "$") ||
                      (is_star && (gk_parser_at(parser, 2, "(") || gk_parser_at(parser, 2, "-")));
    for (size_t i = 0; i < GK_COUNT(keywords); i++)
        is_operand &= !gk_parser_at(parser, 1 + is_star, keywords[i]);
    return is_operand != is_star;
}

void gk_parse_projection(gk_parser *parser, gk_clause *clause, gk_clause_kind kind) {
    clause->kind = kind;
    clause->distinct = gk_parser_accept(parser, "distinct");
    if (!clause->distinct && at_keyword_all(parser)) parser->token++;
    parse_items(parser, clause);
    gk_parse_paging(parser, clause);
    if (kind == GK_WITH) clause->where = gk_parse_after(parser, "where");
}
