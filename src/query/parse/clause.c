#include "query/parse/clause.h"

#include "base/text.h"
#include "query/functions.h"
#include "query/parse/pattern.h"

static void reject_other_clauses(gk_parser *parser) {
    static const char *const writes[][2] = {
        {"create", "CREATE"}, {"merge", "MERGE"},   {"set", "SET"},         {"delete", "DELETE"},
        {"detach", "DELETE"}, {"remove", "REMOVE"}, {"foreach", "FOREACH"}, {"insert", "INSERT"},
        {"drop", "DROP"},     {"alter", "ALTER"}};
    static const char *const others[][3] = {
        {"load", "LOAD CSV", "build a store from the file"},
        {"show", "SHOW", "see graphkiln info, or CALL db.labels()"},
        {"use", "USE", "a store holds one graph"},
        {"using", "USING", "leave it out, as the planner takes no hints"},
        {"cypher", "the CYPHER prefix", "leave it out"},
        {"let", "LET", "use WITH"},
        {"filter", "FILTER", "use WITH * WHERE"}};
    for (size_t i = 0; i < GK_COUNT(writes); i++)
        if (gk_parser_at(parser, 0, writes[i][0]))
            gk_parser_fail_as(parser, GK_READ_ONLY, writes[i][1],
                              "would write, but a store is never changed",
                              "make a new one from it with graphkiln build --base");
    for (size_t i = 0; i < GK_COUNT(others); i++)
        if (gk_parser_at(parser, 0, others[i][0]))
            gk_parser_unsupported(parser, others[i][1], others[i][2]);
}

static gk_expr *parse_after(gk_parser *parser, const char *keyword) {
    return gk_parser_accept(parser, keyword) ? gk_parse_expression(parser) : NULL;
}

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

/* Parses ORDER BY, SKIP and LIMIT. Returns false if there is none of them. */
static bool parse_paging(gk_parser *parser, gk_clause *clause) {
    if (gk_parser_accept(parser, "order")) parse_order(parser, clause);
    clause->skip = parse_after(parser, gk_parser_at(parser, 0, "offset") ? "offset" : "skip");
    clause->limit = parse_after(parser, "limit");
    return clause->order || clause->skip || clause->limit;
}

static void parse_projection(gk_parser *parser, gk_clause *clause, gk_clause_kind kind) {
    clause->kind = kind;
    clause->distinct = gk_parser_accept(parser, "distinct");
    parse_items(parser, clause);
    parse_paging(parser, clause);
    if (kind == GK_WITH) clause->where = parse_after(parser, "where");
}

static void parse_unwind(gk_parser *parser, gk_clause *clause) {
    gk_item **end = &clause->items;
    gk_expr *list = gk_parse_expression(parser);
    gk_parser_expect(parser, "as");
    clause->kind = GK_UNWIND;
    gk_parser_add_item(parser, &end, list, gk_parser_name(parser));
}

static const gk_procedure *parse_procedure_name(gk_parser *parser) {
    const gk_token *start = parser->token;
    do
        gk_parser_name(parser);
    while (gk_parser_accept(parser, "."));
    gk_bytes name = gk_parser_source(parser, start->offset);
    const gk_procedure *procedure = gk_procedure_find(name);
    if (procedure || parser->status) return procedure;
    parser->token = start;
    gk_parser_fail_as(parser, GK_UNSUPPORTED, gk_quote(name).text,
                      "is not a procedure that is supported",
                      "there are db.labels, db.relationshipTypes and db.propertyKeys");
    return NULL;
}

/* Parses a call of a procedure into an UNWIND of the list of its rows. A call that is the whole
 * statement needs no YIELD and no RETURN. */
static void parse_procedure(gk_parser *parser, gk_clause *clause, bool may_be_alone) {
    const gk_procedure *procedure = parse_procedure_name(parser);
    if (!procedure) return;
    gk_item **end = &clause->items;
    gk_expr *call = gk_parser_node(parser, GK_EXPR_CALL, clause->offset, parser->stack.size);
    gk_item *item = gk_parser_add_item(parser, &end, call, procedure->column);
    call->function = &procedure->function;
    call->source = gk_parser_source(parser, clause->offset);
    clause->kind = GK_UNWIND;
    if (gk_parser_accept(parser, "(")) gk_parser_expect(parser, ")");
    bool yields = gk_parser_accept(parser, "yield") && !gk_parser_accept(parser, "*");
    size_t offset = parser->token->offset;
    if (yields && strcmp(gk_parser_name(parser), procedure->column) != 0)
        gk_parser_fail(parser, offset, "this procedure yields only %s", procedure->column);
    if (yields && gk_parser_accept(parser, "as")) item->name = gk_parser_name(parser);
    if (yields) clause->where = parse_after(parser, "where");
    if (may_be_alone && (parser->token == parser->end || gk_parser_at(parser, 0, ";"))) {
        clause->next = GK_PARSER_NEW(parser, clause);
        *clause->next = (gk_clause){.kind = GK_RETURN, .star = true};
    } else if (!yields) {
        gk_parser_expected(parser, "YIELD and a name");
    }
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
    bool optional = gk_parser_accept(parser, "optional");
    bool match = gk_parser_accept(parser, "match");
    gk_clause *clause = match ? gk_parse_match(parser, false) : GK_PARSER_NEW(parser, clause);
    clause->offset = offset;
    clause->optional = optional;
    bool call = !match && gk_parser_accept(parser, "call");
    if (call && (gk_parser_at(parser, 0, "{") || gk_parser_at(parser, 0, "(")))
        parse_subquery_call(parser, clause);
    else if (optional && !match)
        gk_parser_expected(parser, call ? "a subquery" : "MATCH");
    else if (call)
        parse_procedure(parser, clause, first);
    else if (match)
        return clause;
    else if (gk_parser_accept(parser, "unwind"))
        parse_unwind(parser, clause);
    else if (gk_parser_accept(parser, "with"))
        parse_projection(parser, clause, GK_WITH);
    else if (gk_parser_accept(parser, "return"))
        parse_projection(parser, clause, GK_RETURN);
    else if (!first && parse_paging(parser, clause)) /* on their own, they imply WITH * */
        clause->kind = GK_WITH, clause->star = true;
    else
        return NULL;
    return clause;
}

static gk_clause *parse_clauses(gk_parser *parser, bool in_braces) {
    gk_clause *first = NULL;
    gk_clause **end = &first;
    bool returned = false;
    while (!returned && (*end = parse_clause(parser, !first)) && !parser->status) {
        if ((*end)->next) end = &(*end)->next;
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
    gk_parser_descend(parser);
    first->clauses = parse_clauses(parser, in_braces);
    for (gk_statement *last = first; gk_parser_at(parser, 0, "union"); last = last->next) {
        size_t offset = parser->token++->offset;
        bool distinct = gk_parser_accept(parser, "distinct") || !gk_parser_accept(parser, "all");
        if (last != first && distinct != first->distinct)
            gk_parser_fail(parser, offset,
                           "UNION and UNION ALL cannot be mixed; put one in CALL { }");
        first->distinct = distinct;
        gk_clause *clauses = parse_clauses(parser, in_braces);
        last->next = GK_PARSER_NEW(parser, statement);
        last->next->clauses = clauses;
        if (parser->status) break;
    }
    parser->depth--;
    return first;
}
