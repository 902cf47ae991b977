#include "query/parse/expression.h"

#include "query/aggregate.h"
#include "query/functions.h"
#include "query/parse/clause.h"
#include "query/parse/labels.h"
#include "query/parse/pattern.h"

static gk_expr *parse_parameter(gk_parser *parser, size_t offset) {
    const char *name = parser->token->kind == GK_TOKEN_INTEGER
                           ? gk_arena_text(parser->compiler->arena, parser->token++->text)
                           : gk_parser_name(parser);
    gk_expr *parameter = gk_parser_node(parser, GK_EXPR_PARAMETER, offset, parser->stack.size);
    parameter->name = name;
    return parameter;
}

/* Parses an aggregate. The node's `value` is true for DISTINCT, and count(*) becomes count(1). */
static gk_expr *parse_aggregate(gk_parser *parser, const gk_function *function, size_t offset) {
    parser->token += 2;
    bool distinct = gk_parser_accept(parser, "distinct");
    gk_expr *aggregate;
    if (!distinct && function->with.variant == GK_COUNT_OF && gk_parser_accept(parser, "*")) {
        gk_parser_expect(parser, ")");
        aggregate = gk_parser_operator(parser, GK_EXPR_AGGREGATE, offset,
                                       gk_parser_literal(parser, offset, gk_int(1)), NULL);
        aggregate->function = function;
    } else {
        aggregate = gk_parse_arguments(parser, GK_EXPR_AGGREGATE, function, offset);
    }
    aggregate->value = gk_bool(distinct);
    return aggregate;
}

static gk_statement *statement_of(gk_parser *parser, gk_clause *clauses) {
    gk_statement *statement = GK_PARSER_NEW(parser, statement);
    statement->clauses = clauses;
    return statement;
}

static gk_expr *make_subquery(gk_parser *parser, size_t offset, gk_subquery parts) {
    gk_expr *expr = gk_parser_node(parser, GK_EXPR_SUBQUERY, offset, parser->stack.size);
    parts.expr = expr;
    expr->source = gk_parser_source(parser, offset);
    expr->annotation = memcpy(GK_PARSER_NEW(parser, subquery), &parts, sizeof parts);
    return expr;
}

/* Parses EXISTS { }, COUNT { } or COLLECT { }. */
static gk_expr *parse_braces(gk_parser *parser, gk_subquery_kind kind, size_t offset) {
    bool before_bar = parser->before_bar;
    parser->token += 2;
    parser->before_bar = false;
    bool pattern = kind != GK_ALL_VALUES && gk_parser_at_patterns(parser);
    gk_statement *body = pattern ? statement_of(parser, gk_parse_match(parser, false))
                                 : gk_parse_statement(parser, kind != GK_ALL_VALUES);
    gk_parser_expect(parser, "}");
    parser->before_bar = before_bar;
    return make_subquery(parser, offset, (gk_subquery){.kind = kind, .body = body});
}

static gk_expr *parse_pattern_test(gk_parser *parser, size_t offset) {
    gk_statement *body = statement_of(parser, gk_parse_match(parser, true));
    return make_subquery(parser, offset,
                         (gk_subquery){.body = body, .is_pattern = true, .is_bare = true});
}

static gk_clause *returning(gk_parser *parser, gk_expr *expr) {
    gk_clause *clause = GK_PARSER_NEW(parser, clause);
    gk_item **end = &clause->items;
    clause->kind = GK_RETURN;
    gk_parser_add_item(parser, &end, expr, GK_UNNAMED);
    return clause;
}

/* Parses [pattern | result] into a subquery that collects the results. */
static gk_expr *parse_comprehension(gk_parser *parser, size_t offset) {
    bool before_bar = parser->before_bar;
    parser->token++;
    parser->before_bar = true;
    gk_clause *match = gk_parse_match(parser, false);
    parser->before_bar = false;
    gk_parser_expect(parser, "|");
    match->next = returning(parser, gk_parse_expression(parser));
    gk_parser_expect(parser, "]");
    parser->before_bar = before_bar;
    return make_subquery(parser, offset,
                         (gk_subquery){.kind = GK_ALL_VALUES,
                                       .body = statement_of(parser, match),
                                       .is_pattern = true});
}

/* Parses the older forms exists(pattern) and exists(n.name). */
static gk_expr *parse_exists_call(gk_parser *parser, size_t offset) {
    parser->token += 2;
    gk_expr *inner = gk_parse_expression(parser);
    gk_parser_expect(parser, ")");
    if (inner->kind == GK_EXPR_SUBQUERY && ((gk_subquery *)inner->annotation)->is_bare) {
        ((gk_subquery *)inner->annotation)->is_bare = false;
        return inner;
    }
    if (inner->kind != GK_EXPR_PROPERTY && inner->kind != GK_EXPR_INDEX)
        gk_parser_fail(parser, offset, "exists needs a pattern or a property");
    return gk_parser_operator(parser, GK_EXPR_NOT, offset,
                              gk_parser_operator(parser, GK_EXPR_IS_NULL, offset, inner, NULL),
                              NULL);
}

/* Parses shortestPath() or allShortestPaths() as a value, into a subquery that collects the paths.
 * shortestPath() is the first of them. */
static gk_expr *parse_shortest(gk_parser *parser, size_t offset) {
    gk_clause *match = gk_parse_shortest(parser);
    if (parser->status) return &parser->dummy;
    match->next =
        returning(parser, gk_parser_variable(parser, offset, match->patterns->variables[0]->name));
    gk_expr *paths = make_subquery(
        parser, offset, (gk_subquery){.kind = GK_ALL_VALUES, .body = statement_of(parser, match)});
    if (match->patterns->choice == GK_ALL_SHORTEST) return paths;
    return gk_parser_operator(parser, GK_EXPR_INDEX, offset, paths,
                              gk_parser_literal(parser, offset, gk_int(0)));
}

static gk_expr *parse_word(gk_parser *parser, size_t offset) {
    static const char *const words[] = {
        [GK_ANY_ROW] = "exists", [GK_ROW_COUNT] = "count", [GK_ALL_VALUES] = "collect"};
    for (gk_subquery_kind kind = 0; gk_parser_at(parser, 1, "{") && kind < GK_COUNT(words); kind++)
        if (gk_parser_at(parser, 0, words[kind])) return parse_braces(parser, kind, offset);
    if (!gk_parser_at(parser, 1, "(")) return NULL;
    if (gk_parser_at(parser, 0, "exists")) return parse_exists_call(parser, offset);
    if (gk_parser_at(parser, 0, "shortestpath") || gk_parser_at(parser, 0, "allshortestpaths"))
        return parse_shortest(parser, offset);
    const gk_function *aggregate = gk_aggregate_find(parser->token->text);
    return aggregate ? parse_aggregate(parser, aggregate, offset) : NULL;
}

static gk_expr *parse_own_atom(gk_parser *parser) {
    size_t offset = parser->token->offset;
    if (parser->token->kind == GK_TOKEN_WORD) return parse_word(parser, offset);
    if (parser->token->kind != GK_TOKEN_SYMBOL) return NULL;
    if (gk_parser_accept(parser, "$")) return parse_parameter(parser, offset);
    if (gk_parser_at_pattern(parser, 0)) return parse_pattern_test(parser, offset);
    bool named = gk_parser_at_name(parser, 1) && gk_parser_at(parser, 2, "=");
    return gk_parser_at(parser, 0, "[") && gk_parser_at_pattern(parser, named ? 3 : 1)
               ? parse_comprehension(parser, offset)
               : NULL;
}

/* Parses an operand of the forms above. A subquery's node gets the height of the expressions within
 * it, since evaluating it recurses into them. */
static gk_expr *parse_atom(gk_parser *parser) {
    size_t max_height = parser->max_height;
    parser->max_height = 0;
    gk_expr *atom = parse_own_atom(parser);
    if (atom) atom->height = parser->max_height;
    parser->max_height = gk_max(parser->max_height, max_height);
    return atom;
}

/* Parses one entry of a map projection, which is `.name`, `name` or `name: value`, and pushes its
 * key and its value. */
static void parse_projection_entry(gk_parser *parser, const gk_expr *owner) {
    size_t offset = parser->token->offset;
    bool property = gk_parser_accept(parser, ".");
    const char *name = gk_parser_name(parser);
    gk_parser_push(parser, gk_parser_literal(parser, offset, gk_string(name)));
    gk_expr *value;
    if (property)
        value = gk_parser_property(parser, offset, gk_parser_variable(parser, offset, owner->name),
                                   name);
    else if (gk_parser_accept(parser, ":"))
        value = gk_parse_expression(parser);
    else
        value = gk_parser_variable(parser, offset, name);
    gk_parser_push(parser, value);
}

static gk_expr *parse_map_projection(gk_parser *parser, gk_expr *owner, size_t offset) {
    size_t mark = parser->stack.size;
    bool all = false;
    for (bool first = true; !parser->status && !gk_parser_accept(parser, "}"); first = false) {
        if (!first) gk_parser_expect(parser, ",");
        bool star = gk_parser_at(parser, 0, ".") && gk_parser_at(parser, 1, "*");
        all |= star;
        if (star)
            parser->token += 2;
        else
            parse_projection_entry(parser, owner);
    }
    gk_expr *call = gk_parser_operator(parser, GK_EXPR_CALL, offset, owner,
                                       gk_parser_node(parser, GK_EXPR_MAP, offset, mark));
    call->function = gk_projection_function(all);
    return call;
}

static gk_expr *parse_suffix(gk_parser *parser, gk_expr *operand) {
    size_t offset = parser->token->offset;
    if (gk_parser_at(parser, 0, "is") &&
        gk_parser_at(parser, 1 + gk_parser_at(parser, 1, "not"), "labeled"))
        gk_parser_unsupported(parser, "IS LABELED", "write n:Label");
    if (gk_parser_accept(parser, ":"))
        return gk_parser_test_labels(parser, offset, operand, gk_parse_labels(parser, true));
    if (operand->kind == GK_EXPR_VARIABLE && gk_parser_accept(parser, "{"))
        return parse_map_projection(parser, operand, offset);
    return NULL;
}

const gk_grammar *gk_query_grammar(void) {
    static const gk_grammar grammar = {parse_atom, parse_suffix, gk_graph_functions};
    return &grammar;
}
