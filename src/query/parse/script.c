#include "query/parse/script.h"

#include "base/text.h"
#include "query/parse/clause.h"
#include "query/parse/expression.h"

#define MAX_QUERY_TEXT (16 * GK_MIB)

/* Passes over what follows CYPHER. There is one language, and its options only choose between ways
 * in which Neo4j may run a query. */
static void skip_options(gk_parser *parser) {
    static const char *const options[] = {"cache",
                                          "connectcomponentsplanner",
                                          "debug",
                                          "eageranalyzer",
                                          "expressionengine",
                                          "inferschemaparts",
                                          "interpretedpipesfallback",
                                          "operatorengine",
                                          "planner",
                                          "replan",
                                          "runtime",
                                          "updatestrategy"};
    const gk_token *version = parser->token;
    if (version->kind == GK_TOKEN_INTEGER || version->kind == GK_TOKEN_FLOAT) {
        if (!gk_text_is_word(version->text, "5") && !gk_text_is_word(version->text, "25"))
            gk_parser_unsupported(parser, "this version of Cypher", "ask for 5 or 25");
        if (!parser->status) parser->token++;
    }
    while (gk_parser_at(parser, 1, "=")) {
        size_t i = 0;
        while (i < GK_COUNT(options) && !gk_parser_accept(parser, options[i]))
            i++;
        if (i == GK_COUNT(options)) gk_parser_expected(parser, "an option such as runtime");
        gk_parser_expect(parser, "=");
        gk_parser_name(parser);
    }
}

/* Parses CYPHER, EXPLAIN and PROFILE, in any order. */
static gk_query_mode parse_prefixes(gk_parser *parser) {
    for (gk_query_mode mode = GK_RUN;;) {
        if (gk_parser_accept(parser, "cypher"))
            skip_options(parser);
        else if (mode == GK_RUN && gk_parser_accept(parser, "explain"))
            mode = GK_EXPLAIN;
        else if (mode == GK_RUN && gk_parser_accept(parser, "profile"))
            mode = GK_PROFILE;
        else
            return mode;
    }
}

/* Parses one statement, and moves `*offset` past its semicolon. Returns NULL if the statement is
 * empty. */
static gk_statement *parse_one(gk_prepared *query, size_t *offset) {
    gk_query_parser own = {
        .parser = {&query->compiler, gk_query_grammar(), .error = &query->failure}};
    gk_parser *parser = &own.parser;
    gk_statement *statement = NULL;
    gk_parser_start(parser, query->text, *offset);
    if (parser->token != parser->end && !gk_parser_at(parser, 0, ";")) {
        query->mode = parse_prefixes(parser);
        statement = gk_parse_statement(parser, false);
    }
    gk_parser_accept(parser, ";");
    if (parser->token != parser->end) gk_parser_expected(parser, "the end");
    gk_bytes source = gk_bytes_between(query->text.data + *offset,
                                       query->text.data + gk_max(*offset, parser->end->offset));
    if (!parser->status && !gk_text_is_valid(source))
        gk_parser_fail(parser, *offset + gk_text_valid_prefix(source), "this is not UTF-8 text");
    if (!parser->status) *offset = parser->end->offset;
    gk_parser_release(parser);
    return statement;
}

static gk_statement *parse_next(gk_prepared *query, size_t *offset) {
    gk_statement *statement = NULL;
    while (!statement && !query->failure.status && *offset < query->text.size)
        statement = parse_one(query, offset);
    return statement;
}

gk_statement *gk_parse_query(gk_prepared *query) {
    size_t offset = 0;
    if (gk_bytes_start_with(query->text, gk_bytes_of("\xEF\xBB\xBF")))
        query->text = gk_bytes_after(query->text, 3);
    if (query->text.size > MAX_QUERY_TEXT)
        gk_error_set(&query->failure, GK_INVALID,
                     "the text is longer than 16 MiB, which is the limit; pass data as parameters");
    if (query->options.script_offset) return parse_next(query, query->options.script_offset);
    gk_statement *statement = parse_next(query, &offset);
    size_t end = offset;
    if (!statement) gk_prepared_fail(query, 0, "the query is empty");
    if (parse_next(query, &offset))
        gk_prepared_fail(query, end, "there is a second query; send one at a time");
    return statement;
}

bool gk_query_is_unfinished(const char *text, size_t size) {
    gk_arena scratch = {0};
    bool is_unfinished = false;
    for (gk_token token = {0};; gk_arena_reset(&scratch)) {
        const char *fault =
            gk_lex_token((gk_bytes){(const uint8_t *)text, size}, token.end, &scratch, &token);
        if (token.kind == GK_TOKEN_END) break;
        if (fault || token.kind != GK_TOKEN_COMMENT)
            is_unfinished = fault || !gk_token_is_semicolon(&token);
    }
    gk_arena_release(&scratch);
    return is_unfinished;
}
