#include "query/parse/match_options.h"

static bool accept_either(gk_parser *parser, const char *one, const char *other) {
    return gk_parser_accept(parser, one) || gk_parser_accept(parser, other);
}

bool gk_parser_at_match_option(const gk_parser *parser) {
    static const char *const words[] = {"different", "repeatable", "any", "all", "shortest"};
    for (size_t i = 0; i < GK_COUNT(words); i++)
        if (gk_parser_at(parser, 0, words[i])) return true;
    return false;
}

void gk_parse_match_mode(gk_parser *parser) {
    if (gk_parser_at(parser, 1, "=")) return;
    if (gk_parser_at(parser, 0, "repeatable"))
        gk_parser_unsupported(parser, "REPEATABLE ELEMENTS",
                              "give each edge that may repeat a MATCH of its own");
    if (gk_parser_accept(parser, "different") &&
        !accept_either(parser, "relationships", "relationship"))
        gk_parser_expected(parser, "RELATIONSHIPS");
}

static gk_expr *parse_path_count(gk_parser *parser) {
    size_t offset = parser->token->offset;
    if (parser->token->kind != GK_TOKEN_INTEGER && !gk_parser_at(parser, 0, "$")) return NULL;
    gk_expr *count = gk_parse_operand(parser, false);
    if (count->kind == GK_EXPR_LITERAL ? count->value.as.integer < 1
                                       : count->kind != GK_EXPR_PARAMETER)
        gk_parser_fail(parser, offset, "the number of paths must be an int of at least 1");
    return count;
}

/* Any paths will do for ANY, so it takes the shortest too. */
void gk_parse_selector(gk_parser *parser, gk_pattern *pattern) {
    bool all = gk_parser_accept(parser, "all");
    bool any = !all && gk_parser_accept(parser, "any");
    bool shortest = gk_parser_accept(parser, "shortest");
    if (any != shortest && !all) pattern->count = parse_path_count(parser);
    if (all || any || shortest) accept_either(parser, "path", "paths");
    pattern->in_groups = shortest && !any && (all || accept_either(parser, "group", "groups"));
    if (shortest && !any && !pattern->count && !pattern->in_groups)
        gk_parser_expected(parser, "the number of paths, as in SHORTEST 1");
    if (any || shortest) pattern->choice = GK_SELECTED;
    if (gk_parser_at(parser, 0, "walk") || gk_parser_at(parser, 0, "acyclic") ||
        gk_parser_at(parser, 0, "simple"))
        gk_parser_unsupported(parser, "a path mode such as WALK or ACYCLIC",
                              "a path here is a TRAIL, so test nodes(p) in a WHERE");
    if (gk_parser_accept(parser, "trail")) accept_either(parser, "path", "paths");
}

static void parse_names(gk_parser *parser) {
    do
        gk_parser_name(parser);
    while (gk_parser_accept(parser, ","));
}

void gk_parse_hints(gk_parser *parser) {
    while (gk_parser_accept(parser, "using")) {
        if (gk_parser_accept(parser, "join")) {
            gk_parser_expect(parser, "on");
            parse_names(parser);
            continue;
        }
        bool is_scan = gk_parser_accept(parser, "scan");
        if (!is_scan && !accept_either(parser, "range", "text")) gk_parser_accept(parser, "point");
        if (!is_scan && !gk_parser_accept(parser, "index"))
            gk_parser_expected(parser, "INDEX, SCAN or JOIN");
        if (!is_scan && !gk_parser_at(parser, 1, ":")) gk_parser_accept(parser, "seek");
        gk_parser_name(parser);
        gk_parser_expect(parser, ":");
        gk_parser_name(parser);
        if (is_scan) continue;
        gk_parser_expect(parser, "(");
        parse_names(parser);
        gk_parser_expect(parser, ")");
    }
}
