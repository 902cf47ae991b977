#include "query/parse/clause.h"

#include "query/parse/call.h"
#include "query/parse/pattern.h"
#include "query/parse/projection.h"

static void reject_other_clauses(gk_parser *parser) {
    static const char *const writes[][2] = {
        {"create", "CREATE"}, {"merge", "MERGE"},   {"set", "SET"},         {"delete", "DELETE"},
        {"detach", "DELETE"}, {"remove", "REMOVE"}, {"foreach", "FOREACH"}, {"insert", "INSERT"},
        {"drop", "DROP"},     {"alter", "ALTER"}};
    static const char *const others[][3] = {
        {"load", "LOAD CSV", "build a store from the file"},
        {"show", "SHOW within a query", "send it as a query of its own"},
        {"for", "FOR", "use UNWIND list AS name"},
        {"{", "a query in braces", "put CALL before it"},
        {"finish", "FINISH", "end with RETURN and LIMIT 0"},
        {"when", "WHEN as a clause", "use CASE, or a UNION whose parts each have a FILTER"}};
    for (size_t i = 0; i < GK_COUNT(writes); i++)
        if (gk_parser_at(parser, 0, writes[i][0]))
            gk_parser_fail_as(parser, GK_READ_ONLY, writes[i][1],
                              "would write, but a store is never changed",
                              "make a new one from it with graphkiln build --base");
    for (size_t i = 0; i < GK_COUNT(others); i++)
        if (gk_parser_at(parser, 0, others[i][0]))
            gk_parser_unsupported(parser, others[i][1], others[i][2]);
}

static void parse_unwind(gk_parser *parser, gk_clause *clause) {
    gk_item **end = &clause->items;
    gk_expr *list = gk_parse_expression(parser);
    gk_parser_expect(parser, "as");
    clause->kind = GK_UNWIND;
    gk_parser_add_item(parser, &end, list, gk_parser_name(parser));
}

static void parse_let(gk_parser *parser, gk_clause *clause) {
    gk_item **end = &clause->items;
    clause->kind = GK_LET;
    do {
        const char *name = gk_parser_name(parser);
        gk_parser_expect(parser, "=");
        gk_parser_add_item(parser, &end, gk_parse_expression(parser), name);
    } while (gk_parser_accept(parser, ","));
}

static void parse_filter(gk_parser *parser, gk_clause *clause) {
    clause->kind = GK_LET;
    gk_parser_accept(parser, "where");
    clause->where = gk_parse_expression(parser);
}

static void parse_subquery_call(gk_parser *parser, gk_clause *clause) {
    gk_item **end = &clause->items;
    clause->kind = GK_CALL;
    clause->imports = gk_parser_accept(parser, "(");
    clause->star = clause->imports && gk_parser_accept(parser, "*");
    while (clause->imports && !parser->status && !gk_parser_accept(parser, ")")) {
        if (clause->items || clause->star) gk_parser_expect(parser, ",");
        size_t offset = parser->token->offset;
        const char *name = gk_parser_name(parser);
        gk_parser_add_item(parser, &end, gk_parser_variable(parser, offset, name), name);
    }
    gk_parser_expect(parser, "{");
    clause->body = gk_parse_statement(parser, false);
    gk_parser_expect(parser, "}");
}

/* Parses one clause, or returns NULL if none starts here. */
static gk_clause *parse_clause(gk_parser *parser, bool first) {
    size_t offset = parser->token->offset;
    bool is_alone = first && parser->depth == 1;
    bool optional = gk_parser_accept(parser, "optional");
    bool match = gk_parser_accept(parser, "match");
    gk_clause *clause = match ? gk_parse_match(parser, false) : GK_PARSER_NEW(parser, clause);
    clause->offset = offset;
    clause->optional = optional;
    bool call = !match && gk_parser_accept(parser, "call");
    if (call && (gk_parser_at(parser, 0, "{") || gk_parser_at(parser, 0, "(")))
        parse_subquery_call(parser, clause);
    else if (call)
        gk_parse_procedure_call(parser, clause, is_alone);
    else if (match)
        return clause;
    else if (optional)
        gk_parser_expected(parser, "MATCH or CALL");
    else if (is_alone && gk_parser_accept(parser, "show"))
        gk_parse_show(parser, clause);
    else if (gk_parser_accept(parser, "let"))
        parse_let(parser, clause);
    else if (gk_parser_accept(parser, "filter"))
        parse_filter(parser, clause);
    else if (gk_parser_accept(parser, "unwind"))
        parse_unwind(parser, clause);
    else if (gk_parser_accept(parser, "with"))
        gk_parse_projection(parser, clause, GK_WITH);
    else if (gk_parser_accept(parser, "return"))
        gk_parse_projection(parser, clause, GK_RETURN);
    else if (!first && gk_parse_paging(parser, clause)) /* on their own, they imply WITH * */
        clause->kind = GK_WITH, clause->star = true;
    else
        return NULL;
    return clause;
}

/* Passes over USE, since any name means the one store. */
static void skip_use(gk_parser *parser) {
    if (!gk_parser_accept(parser, "use")) return;
    gk_parse_dotted_name(parser);
    if (gk_parser_at(parser, 0, "("))
        gk_parser_unsupported(parser, "USE with a function", "give any name, or leave USE out");
}

/* Parses a branch of a statement. A RETURN before NEXT becomes a WITH, and sets `*has_next`. */
static gk_clause *parse_clauses(gk_parser *parser, bool in_braces, bool *has_next) {
    gk_clause *first = NULL;
    gk_clause **end = &first;
    bool returned = false;
    skip_use(parser);
    while (!returned && (*end = parse_clause(parser, !first)) && !parser->status) {
        while ((*end)->next)
            end = &(*end)->next;
        if ((*end)->kind == GK_RETURN && gk_parser_accept(parser, "next")) {
            (*end)->kind = GK_WITH;
            *has_next = true;
            skip_use(parser);
        }
        returned = (*end)->kind == GK_RETURN;
        end = &(*end)->next;
    }
    reject_other_clauses(parser);
    if (!returned && !(in_braces && first))
        gk_parser_expected(parser,
                           first ? "RETURN or another clause" : "a clause such as MATCH or RETURN");
    return first;
}

gk_statement *gk_parse_statement(gk_parser *parser, bool in_braces) {
    gk_statement *first = GK_PARSER_NEW(parser, statement);
    bool has_next = false;
    gk_parser_descend(parser);
    first->clauses = parse_clauses(parser, in_braces, &has_next);
    for (gk_statement *last = first; gk_parser_at(parser, 0, "union"); last = last->next) {
        const gk_token *keyword = parser->token++;
        bool distinct = gk_parser_accept(parser, "distinct") || !gk_parser_accept(parser, "all");
        if (last != first && distinct != first->distinct)
            gk_parser_fail(parser, keyword->offset,
                           "UNION and UNION ALL cannot be mixed; put one in CALL { }");
        first->distinct = distinct;
        gk_clause *clauses = parse_clauses(parser, in_braces, &has_next);
        if (has_next) {
            if (!parser->status) parser->token = keyword;
            gk_parser_unsupported(parser, "UNION beside NEXT", "put the UNION in CALL { }");
        }
        last->next = GK_PARSER_NEW(parser, statement);
        last->next->clauses = clauses;
        if (parser->status) break;
    }
    parser->depth--;
    return first;
}
