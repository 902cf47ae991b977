#include "query/parse/pattern.h"

#include "query/functions.h"

/* Skips the pair of brackets that opens `ahead` tokens on, and returns how far ahead the token
 * behind it is. */
static size_t past_brackets(const gk_parser *parser, size_t ahead, const char *open,
                            const char *close) {
    size_t depth = 0;
    do {
        depth += gk_parser_at(parser, ahead, open);
        depth -= gk_parser_at(parser, ahead++, close);
    } while (depth && parser->token + ahead < parser->end);
    return ahead;
}

bool gk_parser_at_pattern(const gk_parser *parser, size_t ahead) {
    size_t inner = ahead + 1 + gk_parser_at_name(parser, ahead + 1);
    if (!gk_parser_at(parser, ahead, "(") ||
        !(gk_parser_at(parser, inner, ")") || gk_parser_at(parser, inner, ":") ||
          gk_parser_at(parser, inner, "{") || gk_parser_at(parser, inner, "where")))
        return false;
    ahead = past_brackets(parser, ahead, "(", ")");
    ahead += gk_parser_at(parser, ahead, "<");
    if (!gk_parser_at(parser, ahead++, "-")) return false;
    if (gk_parser_at(parser, ahead, "[")) ahead = past_brackets(parser, ahead, "[", "]");
    return gk_parser_at(parser, ahead, "-") &&
           (gk_parser_at(parser, ahead + 1, ">") || gk_parser_at(parser, ahead + 1, "("));
}

static gk_expr *parse_label(gk_parser *parser, bool of_vertex) {
    size_t offset = parser->token->offset;
    gk_expr *test;
    gk_parser_descend(parser);
    if (gk_parser_at(parser, 0, "$"))
        gk_parser_unsupported(parser, "a label from an expression", "test $name IN labels(n)");
    if (gk_parser_accept(parser, "!")) {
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

static gk_item *add_item(gk_parser *parser, gk_expr *expr, const char *name) {
    return gk_parser_add_item(parser, &((gk_query_parser *)parser)->conditions, expr, name);
}

/* Splits a test at each AND, and adds the parts to the current MATCH. A part that has no text of
 * its own gets `source`. */
static void add_conditions(gk_parser *parser, gk_expr *test, gk_bytes source) {
    if (test->kind == GK_EXPR_AND) {
        add_conditions(parser, test->arguments[0], source);
        add_conditions(parser, test->arguments[1], source);
        return;
    }
    if (!test->source.size) test->source = source;
    add_item(parser, test, NULL);
}

static gk_expr *unnamed(gk_parser *parser, size_t offset) {
    const char *name = gk_arena_format(parser->compiler->arena, GK_UNNAMED "%zu", offset);
    return gk_parser_variable(parser, offset, name ? name : GK_UNNAMED);
}

static gk_expr *reference_to(gk_parser *parser, const gk_expr *variable) {
    return gk_parser_variable(parser, variable->offset, variable->name);
}

/* Adds the condition that a property has a value. For an edge that repeats, it is an all() over the
 * edges. */
static void add_property_condition(gk_parser *parser, const gk_pattern_part *element,
                                   const gk_expr *key, gk_expr *value) {
    size_t offset = key->offset;
    size_t mark = parser->stack.size;
    gk_expr *owner =
        element->repeats ? unnamed(parser, offset) : reference_to(parser, element->variable);
    if (element->repeats) gk_parser_push(parser, reference_to(parser, element->variable));
    size_t inner = parser->stack.size;
    gk_parser_push(parser, gk_parser_property(parser, offset, owner, key->value.as.string.data));
    gk_parser_push(parser, gk_parser_literal(parser, offset, gk_int(GK_EQUAL)));
    gk_parser_push(parser, value);
    gk_expr *test = gk_parser_node(parser, GK_EXPR_COMPARE, offset, inner);
    if (element->repeats) {
        gk_parser_push(parser, test);
        gk_parser_push(parser, NULL);
        test = gk_parser_node(parser, GK_EXPR_ALL, offset, mark);
        test->name = owner->name;
    }
    add_conditions(
        parser, test,
        gk_bytes_between(parser->text.data + offset, value->source.data + value->source.size));
}

static gk_expr *parse_properties(gk_parser *parser) {
    if (gk_parser_at(parser, 0, "$"))
        gk_parser_fail(
            parser, parser->token->offset,
            "a pattern cannot take its properties from a parameter; write {name: $map.name}");
    return gk_parser_at(parser, 0, "{") ? gk_parse_operand(parser, false) : NULL;
}

static void add_element_conditions(gk_parser *parser, const gk_pattern_part *element,
                                   const gk_expr *map, gk_expr *where) {
    if (map && map->kind != GK_EXPR_MAP)
        gk_parser_fail(parser, map->offset, "expected a map of properties");
    for (size_t i = 0; map && !parser->status && i < map->count; i += 2)
        add_property_condition(parser, element, map->arguments[i], map->arguments[i + 1]);
    if (where && element->repeats)
        gk_parser_unsupported(parser, "WHERE within an edge that repeats",
                              "put WHERE all(e IN edges WHERE ...) behind the pattern");
    if (where) add_conditions(parser, where, where->source);
}

static gk_pattern_part *start_element(gk_parser *parser, size_t offset, bool may_have_name) {
    gk_pattern_part *element = GK_PARSER_NEW(parser, pattern_part);
    size_t at = parser->token->offset;
    bool named = may_have_name && gk_parser_at_name(parser, 0) && !gk_parser_at(parser, 0, "where");
    gk_expr *variable =
        named ? gk_parser_variable(parser, at, gk_parser_name(parser)) : unnamed(parser, offset);
    *element = (gk_pattern_part){
        .variable = variable, .min_hops = 1, .max_hops = 1, .same_as = GK_NO_SLOT};
    return element;
}

static bool accept_colon(gk_parser *parser) {
    return gk_parser_accept(parser, ":") || gk_parser_accept(parser, "is");
}

static gk_pattern_part *parse_vertex(gk_parser *parser) {
    size_t offset = parser->token->offset;
    gk_parser_expect(parser, "(");
    if (gk_parser_at(parser, 0, "("))
        gk_parser_unsupported(parser, "a path in parentheses", "repeat one edge, as in -[*1..3]->");
    gk_pattern_part *element = start_element(parser, offset, true);
    gk_expr *variable = element->variable;
    gk_expr *labels = accept_colon(parser) ? gk_parse_labels(parser, true) : NULL;
    gk_bytes head = gk_parser_source(parser, offset + 1);
    if (labels)
        add_conditions(parser,
                       gk_parser_operator(parser, GK_EXPR_LABELS, offset,
                                          reference_to(parser, variable), labels),
                       head);
    gk_expr *map = parse_properties(parser);
    add_element_conditions(parser, element, map,
                           gk_parser_accept(parser, "where") ? gk_parse_expression(parser) : NULL);
    gk_parser_expect(parser, ")");
    variable->source = gk_parser_source(parser, offset);
    return element;
}

static uint64_t parse_count(gk_parser *parser, uint64_t otherwise) {
    if (parser->token->kind != GK_TOKEN_INTEGER) return otherwise;
    const gk_expr *count = gk_parse_operand(parser, false);
    if (count->kind != GK_EXPR_LITERAL)
        gk_parser_fail(parser, count->offset, "expected a number of edges");
    return (uint64_t)count->value.as.integer;
}

/* Parses how often an edge repeats: 2, 2..3, ..3, 2.. or nothing. `between` is the token between
 * the bounds. */
static void parse_range(gk_parser *parser, gk_pattern_part *edge, const char *between,
                        uint64_t min_hops) {
    bool exact = parser->token->kind == GK_TOKEN_INTEGER;
    edge->repeats = true;
    edge->min_hops = parse_count(parser, min_hops);
    edge->max_hops = gk_parser_accept(parser, between) ? parse_count(parser, UINT64_MAX)
                     : exact                           ? edge->min_hops
                                                       : UINT64_MAX;
}

/* Parses the newer way to repeat an edge, behind its arrow: +, * or {2,3}. */
static void parse_quantifier(gk_parser *parser, gk_pattern_part *edge) {
    if (gk_parser_accept(parser, "{")) {
        parse_range(parser, edge, ",", 0);
        gk_parser_expect(parser, "}");
    } else if (gk_parser_at(parser, 0, "+") || gk_parser_at(parser, 0, "*")) {
        edge->repeats = true;
        edge->min_hops = *parser->token++->text.data == '+';
        edge->max_hops = UINT64_MAX;
    }
}

static gk_pattern_part *parse_edge(gk_parser *parser) {
    size_t offset = parser->token->offset;
    bool left = gk_parser_accept(parser, "<");
    gk_parser_expect(parser, "-");
    bool detailed = gk_parser_accept(parser, "[");
    gk_pattern_part *edge = start_element(parser, offset, detailed);
    gk_expr *variable = edge->variable;
    if (detailed && accept_colon(parser)) edge->types = gk_parse_labels(parser, false);
    if (detailed && gk_parser_accept(parser, "*")) parse_range(parser, edge, "..", 1);
    gk_expr *map = detailed ? parse_properties(parser) : NULL;
    gk_expr *where =
        detailed && gk_parser_accept(parser, "where") ? gk_parse_expression(parser) : NULL;
    if (detailed) gk_parser_expect(parser, "]");
    gk_parser_expect(parser, "-");
    bool right = gk_parser_accept(parser, ">");
    edge->arrow = left == right ? GK_EITHER_WAY : left ? GK_LEFTWARD : GK_RIGHTWARD;
    if (!edge->repeats) parse_quantifier(parser, edge);
    variable->source = gk_parser_source(parser, offset);
    add_element_conditions(parser, edge, map, where);
    return edge;
}

static gk_pattern_part *parse_elements(gk_parser *parser) {
    gk_pattern_part *first = parse_vertex(parser);
    for (gk_pattern_part *last = first;
         gk_parser_at(parser, 0, "-") ||
         (gk_parser_at(parser, 0, "<") && gk_parser_at(parser, 1, "-"));) {
        gk_pattern_part *edge = last->next = parse_edge(parser);
        last = edge->next = parse_vertex(parser);
    }
    return first;
}

/* Adds the item that computes a named path from its first vertex and its edges. */
static void define_path(gk_parser *parser, const gk_pattern *pattern) {
    size_t offset = pattern->variable->offset;
    size_t mark = parser->stack.size;
    gk_parser_push(parser, reference_to(parser, pattern->elements->variable));
    for (const gk_pattern_part *edge = pattern->elements->next; edge; edge = edge->next->next)
        gk_parser_push(parser, reference_to(parser, edge->variable));
    gk_expr *call = gk_parser_operator(parser, GK_EXPR_CALL, offset,
                                       gk_parser_node(parser, GK_EXPR_LIST, offset, mark), NULL);
    call->function = gk_path_function();
    call->source = gk_parser_source(parser, offset);
    add_item(parser, call, pattern->variable->name);
}

static gk_pattern *parse_pattern(gk_parser *parser) {
    size_t offset = parser->token->offset;
    gk_expr *variable = NULL;
    if (gk_parser_at_name(parser, 0) && gk_parser_at(parser, 1, "=")) {
        variable = gk_parser_variable(parser, offset, gk_parser_name(parser));
        gk_parser_expect(parser, "=");
    }
    if (gk_parser_at(parser, 0, "shortest") || gk_parser_at(parser, 0, "any") ||
        gk_parser_at(parser, 0, "all"))
        gk_parser_unsupported(parser, "a path selector such as SHORTEST",
                              "use shortestPath() or allShortestPaths()");
    gk_path_choice choice = gk_parser_accept(parser, "shortestpath")       ? GK_ONE_SHORTEST
                            : gk_parser_accept(parser, "allshortestpaths") ? GK_ALL_SHORTEST
                                                                           : GK_EVERY_PATH;
    if (choice) gk_parser_expect(parser, "(");
    gk_pattern_part *elements = parse_elements(parser);
    if (choice) gk_parser_expect(parser, ")");
    gk_pattern *pattern = GK_PARSER_NEW(parser, pattern);
    *pattern = (gk_pattern){.elements = elements, .choice = choice, .variable = variable};
    if (parser->status) return pattern;
    if (choice && (!elements->next || elements->next->next->next))
        gk_parser_fail(parser, offset,
                       "a shortest path needs a pattern of one edge, such as (a)-[*]->(b)");
    if (variable) define_path(parser, pattern);
    return pattern;
}

gk_clause *gk_parse_match(gk_parser *parser, bool single) {
    gk_query_parser *own = (gk_query_parser *)parser;
    gk_item **outer = own->conditions;
    bool before_bar = parser->before_bar;
    gk_clause *clause = GK_PARSER_NEW(parser, clause);
    gk_pattern **end = &clause->patterns;
    clause->offset = parser->token->offset;
    own->conditions = &clause->items;
    parser->before_bar = false;
    do {
        gk_pattern *pattern = *end = parse_pattern(parser);
        end = &pattern->next;
    } while (!single && gk_parser_accept(parser, ","));
    parser->before_bar = before_bar;
    gk_expr *where =
        !single && gk_parser_accept(parser, "where") ? gk_parse_expression(parser) : NULL;
    if (where) add_conditions(parser, where, where->source);
    own->conditions = outer;
    return clause;
}

gk_clause *gk_parse_shortest(gk_parser *parser) {
    gk_query_parser *own = (gk_query_parser *)parser;
    gk_item **outer = own->conditions;
    gk_expr *variable = unnamed(parser, parser->token->offset);
    gk_clause *clause = gk_parse_match(parser, true);
    if (parser->status) return clause;
    for (own->conditions = &clause->items; *own->conditions;)
        own->conditions = &(*own->conditions)->next;
    clause->patterns->variable = variable;
    define_path(parser, clause->patterns);
    own->conditions = outer;
    return clause;
}
