#include "query/parse/pattern.h"

#include "query/functions.h"
#include "query/parse/labels.h"
#include "query/parse/match_options.h"
#include "query/pattern_functions.h"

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

static gk_expr *reference_to(gk_parser *parser, const gk_expr *variable) {
    return gk_parser_variable(parser, variable->offset, variable->name);
}

/* Adds a test of an element's variable. For an edge that repeats, it must hold for each edge. */
static void add_element_test(gk_parser *parser, const gk_pattern_part *element, gk_expr *test,
                             gk_bytes source) {
    if (element->repeats)
        test = gk_parser_for_all(parser, element->variable, reference_to(parser, element->variable),
                                 test);
    add_conditions(parser, test, source);
}

static gk_expr *equality(gk_parser *parser, size_t offset, gk_expr *left, gk_expr *right) {
    size_t mark = parser->stack.size;
    gk_parser_push(parser, left);
    gk_parser_push(parser, gk_parser_literal(parser, offset, gk_int(GK_EQUAL)));
    gk_parser_push(parser, right);
    return gk_parser_node(parser, GK_EXPR_COMPARE, offset, mark);
}

static void add_property_condition(gk_parser *parser, const gk_pattern_part *element,
                                   const gk_expr *key, gk_expr *value) {
    gk_expr *property = gk_parser_property(
        parser, key->offset, reference_to(parser, element->variable), key->value.as.string.data);
    add_element_test(
        parser, element, equality(parser, key->offset, property, value),
        gk_bytes_between(parser->text.data + key->offset, value->source.data + value->source.size));
}

static void add_label_condition(gk_parser *parser, const gk_pattern_part *element, gk_expr *labels,
                                gk_bytes source) {
    gk_expr *subject = reference_to(parser, element->variable);
    add_element_test(parser, element,
                     gk_parser_test_labels(parser, subject->offset, subject, labels), source);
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
    if (where) add_element_test(parser, element, where, where->source);
}

static gk_pattern_part *start_element(gk_parser *parser, size_t offset, bool may_have_name) {
    gk_pattern_part *element = GK_PARSER_NEW(parser, pattern_part);
    size_t at = parser->token->offset;
    bool named = may_have_name && gk_parser_at_name(parser, 0) && !gk_parser_at(parser, 0, "where");
    gk_expr *variable = named ? gk_parser_variable(parser, at, gk_parser_name(parser))
                              : gk_parser_unnamed(parser, offset);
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
    gk_pattern_part *element = start_element(parser, offset, true);
    gk_expr *variable = element->variable;
    gk_expr *labels = accept_colon(parser) ? gk_parse_labels(parser, true) : NULL;
    if (labels) add_label_condition(parser, element, labels, gk_parser_source(parser, offset + 1));
    gk_expr *map = parse_properties(parser);
    add_element_conditions(parser, element, map, gk_parse_after(parser, "where"));
    gk_parser_expect(parser, ")");
    variable->source = gk_parser_source(parser, offset);
    return element;
}

static uint64_t parse_count(gk_parser *parser, uint64_t otherwise) {
    if (gk_parser_at(parser, 0, "$"))
        gk_parser_fail(parser, parser->token->offset,
                       "a bound cannot be a parameter; test length(p) in a WHERE");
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
        size_t offset = parser->token->offset;
        parse_range(parser, edge, ",", 0);
        if (edge->min_hops > edge->max_hops)
            gk_parser_fail(parser, offset,
                           "the first bound of a quantifier must not exceed the second");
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
    gk_expr *where = detailed ? gk_parse_after(parser, "where") : NULL;
    if (detailed) gk_parser_expect(parser, "]");
    gk_parser_expect(parser, "-");
    bool right = gk_parser_accept(parser, ">");
    edge->arrow = left == right ? GK_EITHER_WAY : left ? GK_LEFTWARD : GK_RIGHTWARD;
    if (!edge->repeats) parse_quantifier(parser, edge);
    variable->source = gk_parser_source(parser, offset);
    if (edge->types && gk_labels_are_dynamic(edge->types)) {
        add_label_condition(parser, edge, edge->types, variable->source);
        edge->types = NULL;
    }
    add_element_conditions(parser, edge, map, where);
    return edge;
}

/* Returns the path from a vertex along the edges behind it, up to another vertex or to the end. */
static gk_expr *path_from(gk_parser *parser, const gk_pattern_part *vertex,
                          const gk_pattern_part *last, size_t offset) {
    size_t mark = parser->stack.size;
    gk_parser_push(parser, reference_to(parser, vertex->variable));
    for (; vertex->next && vertex != last; vertex = vertex->next->next)
        gk_parser_push(parser, reference_to(parser, vertex->next->variable));
    gk_expr *call = gk_parser_operator(parser, GK_EXPR_CALL, offset,
                                       gk_parser_node(parser, GK_EXPR_LIST, offset, mark), NULL);
    call->function = gk_path_function();
    call->source = gk_parser_source(parser, offset);
    return call;
}

/* Quantified path patterns. */

static bool at_path_variable(const gk_parser *parser, size_t ahead) {
    return gk_parser_at_name(parser, ahead) && gk_parser_at(parser, ahead + 1, "=");
}

static bool at_path_in_parentheses(const gk_parser *parser) {
    return gk_parser_at(parser, 0, "(") &&
           (gk_parser_at(parser, 1, "(") || at_path_variable(parser, 1));
}

static bool at_quantified_path(const gk_parser *parser) {
    size_t behind = at_path_in_parentheses(parser) ? past_brackets(parser, 0, "(", ")") : 0;
    return behind && (gk_parser_at(parser, behind, "+") || gk_parser_at(parser, behind, "*") ||
                      gk_parser_at(parser, behind, "{"));
}

static gk_pattern_part *parse_path(gk_parser *parser, gk_expr **variable);

/* `variable` gets any name of the path, and is NULL where it may have none. */
static gk_pattern_part *parse_in_parentheses(gk_parser *parser, gk_expr **variable) {
    gk_parser_descend(parser);
    gk_parser_expect(parser, "(");
    size_t offset = parser->token->offset;
    if (at_path_variable(parser, 0) && !variable)
        gk_parser_unsupported(parser, "a name for a part of a path", "name the whole pattern");
    if (at_path_variable(parser, 0) && variable) {
        *variable = gk_parser_variable(parser, offset, gk_parser_name(parser));
        gk_parser_expect(parser, "=");
    }
    gk_pattern_part *elements = parse_path(parser, NULL);
    gk_expr *where = gk_parse_after(parser, "where");
    if (where) add_conditions(parser, where, where->source);
    gk_parser_expect(parser, ")");
    parser->depth--;
    return elements;
}

/* Checks one repetition. A vertex that it names twice becomes two that must be equal. */
static void check_body(gk_parser *parser, gk_pattern_part *body, size_t offset) {
    if (!body->next || gk_edge_count(body) > GK_MAX_PATTERN_SLOTS / 2)
        gk_parser_fail(parser, offset, "a quantified path pattern needs from 1 to 64 edges");
    for (gk_pattern_part *at = body; !parser->status && at->next; at = at->next->next) {
        gk_expr *named = at->next->next->variable;
        if (at->next->repeats)
            gk_parser_fail(
                parser, at->next->variable->offset,
                "a quantified path pattern cannot hold another repetition; write that out");
        const gk_pattern_part *earlier = body;
        while (strcmp(earlier->variable->name, named->name) != 0)
            earlier = earlier->next->next;
        if (earlier->variable == named) continue;
        named->name = gk_parser_unnamed(parser, offset)->name;
        add_conditions(parser,
                       equality(parser, named->offset, reference_to(parser, named),
                                reference_to(parser, earlier->variable)),
                       named->source);
    }
}

static uint64_t times(uint64_t count, size_t length) {
    return count > UINT64_MAX / length ? UINT64_MAX : count * length;
}

static gk_pattern_part *parse_quantified(gk_parser *parser) {
    gk_query_parser *own = (gk_query_parser *)parser;
    gk_item **outer = own->conditions;
    size_t offset = parser->token->offset;
    gk_pattern_part *element = start_element(parser, offset, false);
    own->conditions = &element->conditions;
    gk_pattern_part *body = parse_in_parentheses(parser, NULL);
    if (!parser->status) check_body(parser, body, offset);
    own->conditions = outer;
    parse_quantifier(parser, element);
    if (parser->status) return element;
    size_t length = gk_edge_count(body);
    element->body = body;
    element->arrow = gk_common_arrow(body);
    element->min_hops = times(element->min_hops, length);
    element->max_hops = times(element->max_hops, length);
    element->variable->source = gk_parser_source(parser, offset);
    if (length == 1) element->variable->name = body->next->variable->name;
    return element;
}

/* Adds the items that compute the lists of the variables in the quantified path pattern behind a
 * vertex. That of a lone edge is the pattern's own. */
static void define_groups(gk_parser *parser, const gk_pattern_part *left) {
    const gk_pattern_part *element = left->next;
    int64_t stride = 2 * (int64_t)gk_edge_count(element->body);
    int64_t place = 0;
    for (const gk_pattern_part *at = element->body; at; at = at->next, place++) {
        if (!gk_is_group_variable(element, at)) continue;
        size_t offset = at->variable->offset;
        size_t mark = parser->stack.size;
        gk_parser_push(parser, path_from(parser, left, element->next, offset));
        gk_parser_push(parser, gk_parser_literal(parser, offset, gk_int(place)));
        gk_parser_push(parser, gk_parser_literal(parser, offset, gk_int(stride)));
        gk_expr *call = gk_parser_node(parser, GK_EXPR_CALL, offset, mark);
        call->function = gk_group_function();
        call->source = at->variable->source;
        add_item(parser, call, at->variable->name);
    }
}

/* Whole patterns. */

static bool at_edge(const gk_parser *parser) {
    return gk_parser_at(parser, 0, "-") ||
           (gk_parser_at(parser, 0, "<") && gk_parser_at(parser, 1, "-"));
}

static void refuse_part(gk_parser *parser) {
    gk_parser_unsupported(parser, "a part of a path in parentheses without a quantifier",
                          "add one such as + or {1,3}, or leave the parentheses out");
}

/* A vertex may be left out beside a quantified path pattern. */
static gk_pattern_part *parse_any_vertex(gk_parser *parser, bool after_quantified) {
    if (at_quantified_path(parser) || (after_quantified && !gk_parser_at(parser, 0, "(")))
        return start_element(parser, parser->token->offset, false);
    if (at_path_in_parentheses(parser)) refuse_part(parser);
    return parse_vertex(parser);
}

static gk_pattern_part *parse_path(gk_parser *parser, gk_expr **variable) {
    if (at_path_in_parentheses(parser) && !at_quantified_path(parser)) {
        gk_pattern_part *whole = parse_in_parentheses(parser, variable);
        if (at_edge(parser) || gk_parser_at(parser, 0, "(")) refuse_part(parser);
        return whole;
    }
    gk_pattern_part *first = parse_any_vertex(parser, false);
    for (gk_pattern_part *last = first; at_edge(parser) || at_path_in_parentheses(parser);
         last = last->next->next) {
        bool is_quantified = !at_edge(parser);
        if (is_quantified && !at_quantified_path(parser)) return parse_any_vertex(parser, false);
        gk_pattern_part *edge = last->next =
            is_quantified ? parse_quantified(parser) : parse_edge(parser);
        edge->next = parse_any_vertex(parser, is_quantified);
        if (is_quantified && !parser->status) define_groups(parser, last);
    }
    return first;
}

static void define_path(gk_parser *parser, const gk_pattern *pattern, const gk_expr *variable) {
    if (variable && !parser->status)
        add_item(parser, path_from(parser, pattern->elements, NULL, variable->offset),
                 variable->name);
}

static void parse_shortest_call(gk_parser *parser, gk_pattern *pattern, size_t offset) {
    pattern->choice = gk_parser_at(parser, 0, "shortestpath") ? GK_ONE_SHORTEST : GK_ALL_SHORTEST;
    parser->token++;
    gk_parser_expect(parser, "(");
    pattern->elements = parse_path(parser, NULL);
    gk_parser_expect(parser, ")");
    if (!parser->status && (gk_edge_count(pattern->elements) != 1 || pattern->elements->next->body))
        gk_parser_fail(parser, offset,
                       "a shortest path needs a pattern of one edge, such as (a)-[*]->(b); for "
                       "others, put SHORTEST 1 before the pattern");
}

static gk_pattern *parse_pattern(gk_parser *parser) {
    gk_item **items = ((gk_query_parser *)parser)->conditions;
    size_t offset = parser->token->offset;
    gk_pattern *pattern = GK_PARSER_NEW(parser, pattern);
    if (at_path_variable(parser, 0)) {
        pattern->variables[0] = gk_parser_variable(parser, offset, gk_parser_name(parser));
        gk_parser_expect(parser, "=");
    }
    if (gk_parser_at(parser, 0, "shortestpath") || gk_parser_at(parser, 0, "allshortestpaths")) {
        parse_shortest_call(parser, pattern, offset);
    } else {
        gk_parse_selector(parser, pattern);
        pattern->elements = parse_path(parser, &pattern->variables[1]);
    }
    define_path(parser, pattern, pattern->variables[0]);
    define_path(parser, pattern, pattern->variables[1]);
    if (parser->status) return pattern;
    if (!pattern->elements->next) pattern->choice = GK_EVERY_PATH;
    for (gk_item *item = *items; item; item = item->next)
        item->is_in_pattern = pattern->choice == GK_SELECTED;
    return pattern;
}

/* Cypher 5 has no rule for an edge that a selector's path shares with another pattern. */
static void check_selectors(gk_parser *parser, const gk_clause *clause) {
    size_t with_edges = 0;
    bool has_selector = false;
    for (const gk_pattern *at = clause->patterns; !parser->status && at; at = at->next) {
        with_edges += at->elements->next != NULL;
        has_selector |= at->choice == GK_SELECTED;
        if (has_selector && with_edges > 1)
            gk_parser_fail(parser, at->elements->variable->offset,
                           "a pattern with a selector such as SHORTEST needs a MATCH of its own");
    }
}

bool gk_parser_at_patterns(const gk_parser *parser) {
    return gk_parser_at(parser, 0, "(") || gk_parser_at(parser, 1, "=") ||
           gk_parser_at_match_option(parser);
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
    gk_parse_match_mode(parser);
    do {
        gk_pattern *pattern = *end = parse_pattern(parser);
        end = &pattern->next;
    } while (!single && gk_parser_accept(parser, ","));
    check_selectors(parser, clause);
    if (!single) gk_parse_hints(parser);
    parser->before_bar = before_bar;
    gk_expr *where = single ? NULL : gk_parse_after(parser, "where");
    if (where) add_conditions(parser, where, where->source);
    own->conditions = outer;
    return clause;
}

gk_clause *gk_parse_shortest(gk_parser *parser) {
    gk_query_parser *own = (gk_query_parser *)parser;
    gk_item **outer = own->conditions;
    gk_expr *variable = gk_parser_unnamed(parser, parser->token->offset);
    gk_clause *clause = gk_parse_match(parser, true);
    if (parser->status) return clause;
    for (own->conditions = &clause->items; *own->conditions;)
        own->conditions = &(*own->conditions)->next;
    clause->patterns->variables[0] = variable;
    define_path(parser, clause->patterns, variable);
    own->conditions = outer;
    return clause;
}
