#include "expr/parse/expression.h"

#include "base/text.h"
#include "expr/functions/registry.h"
#include "expr/parse/predicate.h"
#include "value/parse.h"
#include "value/scan.h"

/* Reads a decimal, hexadecimal or octal integer, which may have underscores. A decimal one may not
 * start with 0. */
static bool read_integer(gk_bytes text, bool negative, int64_t *integer) {
    uint64_t base = gk_scan_text(&text, "0x") || gk_scan_text(&text, "0X") ? 16
                    : gk_scan_text(&text, "0o")                            ? 8
                                                                           : 10;
    uint64_t magnitude = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '_' && i && i + 1 < text.size) continue;
        uint64_t digit = (uint64_t)gk_hex_digit(text.data[i]);
        if (digit >= base || __builtin_mul_overflow(magnitude, base, &magnitude) ||
            __builtin_add_overflow(magnitude, digit, &magnitude))
            return false;
    }
    *integer = (int64_t)(negative ? 0 - magnitude : magnitude);
    return text.size && magnitude <= (uint64_t)INT64_MAX + negative &&
           !(base == 10 && text.size > 1 && text.data[0] == '0');
}

static gk_expr *parse_literal(gk_parser *parser, bool negative) {
    const gk_token *token = parser->token++;
    gk_value value = gk_value_from_text(token->text);
    bool valid = true;
    if (token->kind == GK_TOKEN_INTEGER) {
        value = gk_int(0);
        valid = read_integer(token->text, negative, &value.as.integer);
    } else if (token->kind == GK_TOKEN_FLOAT) {
        valid =
            gk_parse_scalar(GK_FLOAT, token->text, &(gk_parse_options){0}, &value) == GK_PARSE_OK;
    }
    if (!valid)
        gk_parser_fail(parser, token->offset, "%s is not a number, or is too large for 64 bits",
                       gk_quote(token->text).text);
    return gk_parser_literal(parser, token->offset, value);
}

static void push_items(gk_parser *parser, const char *close) {
    if (gk_parser_accept(parser, close)) return;
    do
        gk_parser_push(parser, gk_parse_expression(parser));
    while (gk_parser_accept(parser, ","));
    gk_parser_expect(parser, close);
}

gk_expr *gk_parse_after(gk_parser *parser, const char *lead) {
    return gk_parser_accept(parser, lead) ? gk_parse_expression(parser) : NULL;
}

static bool at_loop(const gk_parser *parser, size_t ahead) {
    return gk_parser_at_name(parser, ahead) && gk_parser_at(parser, ahead + 1, "in") &&
           !gk_parser_at(parser, ahead, "null") && !gk_parser_at(parser, ahead, "true") &&
           !gk_parser_at(parser, ahead, "false");
}

/* Parses `x IN list WHERE filter | result` and the closing bracket. `accumulator` is NULL except
 * for reduce() and allReduce(), and only the latter `has_condition`. */
static gk_expr *parse_loop(gk_parser *parser, gk_expr_kind kind, size_t offset,
                           gk_expr *accumulator, bool has_condition) {
    size_t mark = parser->stack.size;
    const char *name = gk_parser_name(parser);
    bool before_bar = parser->before_bar;
    bool has_result = kind == GK_EXPR_COMPREHENSION || accumulator;
    gk_parser_expect(parser, "in");
    parser->before_bar = has_result;
    gk_parser_push(parser, gk_parse_expression(parser));
    if (kind != GK_EXPR_COMPREHENSION && !gk_parser_at(parser, 0, accumulator ? "|" : "where"))
        gk_parser_expected(parser, accumulator ? "\"|\"" : "WHERE");
    gk_parser_push(parser, accumulator ? accumulator : gk_parse_after(parser, "where"));
    parser->before_bar = before_bar;
    gk_parser_push(parser, has_result ? gk_parse_after(parser, "|") : NULL);
    if (has_condition) {
        gk_parser_expect(parser, ",");
        gk_parser_push(parser, gk_parse_expression(parser));
    }
    gk_parser_expect(parser, kind == GK_EXPR_COMPREHENSION ? "]" : ")");
    gk_expr *loop = gk_parser_node(parser, kind, offset, mark);
    loop->name = name;
    return loop;
}

static gk_expr *parse_reduce(gk_parser *parser, size_t offset, bool has_condition) {
    size_t mark = parser->stack.size;
    const char *name = gk_parser_name(parser);
    gk_parser_expect(parser, "=");
    gk_parser_push(parser, gk_parse_expression(parser));
    gk_parser_expect(parser, ",");
    gk_expr *accumulator = gk_parser_node(parser, GK_EXPR_VARIABLE, offset, mark);
    accumulator->name = name;
    return parse_loop(parser, GK_EXPR_REDUCE, offset, accumulator, has_condition);
}

static gk_expr *parse_map(gk_parser *parser, size_t offset) {
    size_t mark = parser->stack.size;
    for (bool first = true; !parser->status && !gk_parser_accept(parser, "}"); first = false) {
        if (!first) gk_parser_expect(parser, ",");
        size_t at = parser->token->offset;
        gk_parser_push(parser, gk_parser_literal(parser, at, gk_string(gk_parser_name(parser))));
        gk_parser_expect(parser, ":");
        gk_parser_push(parser, gk_parse_expression(parser));
    }
    return gk_parser_node(parser, GK_EXPR_MAP, offset, mark);
}

static gk_expr *parse_short_test(gk_parser *parser);

/* Pushes the tests of a WHEN that has a subject, with NULL between each two. */
static void push_subject_tests(gk_parser *parser) {
    for (;;) {
        gk_expr *test = parse_short_test(parser);
        gk_parser_push(parser, test ? test : gk_parse_expression(parser));
        if (!gk_parser_accept(parser, ",")) return;
        gk_parser_push(parser, NULL);
    }
}

static gk_expr *parse_case(gk_parser *parser, size_t offset) {
    size_t mark = parser->stack.size;
    bool has_subject = !gk_parser_at(parser, 0, "when");
    gk_parser_push(parser, has_subject ? gk_parse_expression(parser) : NULL);
    do {
        gk_parser_expect(parser, "when");
        if (has_subject)
            push_subject_tests(parser);
        else
            gk_parser_push(parser, gk_parse_expression(parser));
        gk_parser_expect(parser, "then");
        gk_parser_push(parser, gk_parse_expression(parser));
    } while (gk_parser_at(parser, 0, "when"));
    gk_parser_push(parser, gk_parse_after(parser, "else"));
    gk_parser_expect(parser, "end");
    return gk_parser_node(parser, GK_EXPR_CASE, offset, mark);
}

gk_expr *gk_parse_arguments(gk_parser *parser, gk_expr_kind kind, const gk_function *function,
                            size_t offset) {
    size_t mark = parser->stack.size;
    push_items(parser, ")");
    gk_expr *call = gk_parser_node(parser, kind, offset, mark);
    call->function = function;
    if (!function ||
        (call->count >= function->min_arguments && call->count <= function->max_arguments))
        return call;
    const char *remedy = call->count ? gk_missing_function_remedy(function->name) : NULL;
    gk_parser_fail(parser, offset, "%s cannot take %zu argument%s%s%s", function->name, call->count,
                   call->count == 1 ? "" : "s", remedy ? "; " : "", remedy ? remedy : "");
    return call;
}

/* Takes the closing parenthesis, and makes a call of one or two arguments. */
static gk_expr *close_call(gk_parser *parser, const gk_function *function, size_t offset,
                           gk_expr *first, gk_expr *second) {
    gk_parser_expect(parser, ")");
    gk_expr *call = gk_parser_operator(parser, GK_EXPR_CALL, offset, first, second);
    call->function = function;
    return call;
}

/* Parses trim(text), trim(text, characters) or trim(side character FROM text), in which the side
 * and the character are optional. */
static gk_expr *parse_trim(gk_parser *parser, const gk_function *plain, size_t offset) {
    static const char *const words[] = {
        [GK_LEADING] = "leading", [GK_TRAILING] = "trailing", [GK_BOTH_SIDES] = "both"};
    gk_sides sides = 0;
    for (gk_sides each = GK_LEADING; each <= GK_BOTH_SIDES; each++)
        if (gk_parser_at_prefix(parser, words[each])) sides = each;
    parser->token += sides != 0;
    gk_expr *first = gk_parser_at_prefix(parser, "from") ? NULL : gk_parse_expression(parser);
    if (!sides && !gk_parser_at(parser, 0, "from"))
        return close_call(parser, plain, offset, first, gk_parse_after(parser, ","));
    gk_parser_expect(parser, "from");
    return close_call(parser, gk_trim_from_function(sides ? sides : GK_BOTH_SIDES), offset,
                      gk_parse_expression(parser), first);
}

static gk_expr *parse_normalize(gk_parser *parser, const gk_function *function, size_t offset) {
    gk_expr *text = gk_parse_expression(parser);
    gk_expr *form = NULL;
    if (gk_parser_accept(parser, ",") && !(form = gk_parse_normal_form(parser)))
        gk_parser_expected(parser, "NFC, NFD, NFKC or NFKD, without quotes");
    return close_call(parser, function, offset, text, form);
}

/* Parses property_exists(n, key) into CASE n IS NULL WHEN false THEN n.key IS NOT NULL END. */
static gk_expr *parse_property_exists(gk_parser *parser, size_t offset) {
    size_t mark = parser->stack.size;
    const char *owner = gk_parser_name(parser);
    gk_parser_expect(parser, ",");
    gk_expr *property = gk_parser_property(
        parser, offset, gk_parser_variable(parser, offset, owner), gk_parser_name(parser));
    gk_expr *absent = gk_parser_operator(parser, GK_EXPR_IS_NULL, offset, property, NULL);
    gk_parser_expect(parser, ")");
    gk_parser_push(parser, gk_parser_operator(parser, GK_EXPR_IS_NULL, offset,
                                              gk_parser_variable(parser, offset, owner), NULL));
    gk_parser_push(parser, gk_parser_literal(parser, offset, gk_bool(false)));
    gk_parser_push(parser, gk_parser_operator(parser, GK_EXPR_NOT, offset, absent, NULL));
    gk_parser_push(parser, NULL);
    return gk_parser_node(parser, GK_EXPR_CASE, offset, mark);
}

static gk_expr *parse_function_call(gk_parser *parser, const char *name, size_t offset) {
    gk_bytes word = gk_bytes_of(name);
    if (gk_text_is_word(word, "property_exists")) return parse_property_exists(parser, offset);
    const char *nearest = NULL;
    const gk_function *function =
        gk_function_find(name, parser->grammar ? parser->grammar->functions() : NULL, &nearest);
    const char *remedy = function ? NULL : gk_missing_function_remedy(name);
    if (remedy)
        gk_parser_fail(parser, offset, "the function %s is not supported; %s",
                       gk_quote_name(name).text, remedy);
    else if (!function)
        gk_parser_fail(parser, offset, "there is no function %s%s%s", gk_quote_name(name).text,
                       nearest ? "; the nearest is " : "", nearest ? nearest : "");
    if (!gk_parser_at(parser, 0, ")")) {
        if (gk_text_is_word(word, "trim")) return parse_trim(parser, function, offset);
        if (gk_text_is_word(word, "normalize")) return parse_normalize(parser, function, offset);
    }
    return gk_parse_arguments(parser, GK_EXPR_CALL, function, offset);
}

/* Parses a call, or a loop that looks like one, from behind its opening parenthesis. */
static gk_expr *parse_call(gk_parser *parser, const char *name, size_t offset) {
    static const char *const quantifiers[] = {"all", "any", "none", "single"};
    for (unsigned i = 0; i < GK_COUNT(quantifiers); i++)
        if (gk_text_is_word(gk_bytes_of(name), quantifiers[i]))
            return parse_loop(parser, GK_EXPR_ALL + i, offset, NULL, false);
    bool has_condition = gk_text_is_word(gk_bytes_of(name), "allreduce");
    if (has_condition || gk_text_is_word(gk_bytes_of(name), "reduce"))
        return parse_reduce(parser, offset, has_condition);
    return parse_function_call(parser, name, offset);
}

/* Parses a variable, or a call of a function whose name may have dots. */
static gk_expr *parse_named(gk_parser *parser, size_t offset) {
    size_t ahead = 1;
    if (gk_parser_at(parser, 0, "s") && parser->token[1].kind == GK_TOKEN_STRING)
        gk_parser_fail(parser, offset,
                       "string interpolation is not supported; join the parts with +");
    while (gk_parser_at(parser, ahead, ".") && gk_parser_at_name(parser, ahead + 1))
        ahead += 2;
    bool call = gk_parser_at(parser, ahead, "(") && ahead < 16;
    const char *name = gk_parser_name(parser);
    while (call && name && gk_parser_accept(parser, "."))
        name = gk_arena_format(parser->compiler->arena, "%s.%s", name, gk_parser_name(parser));
    if (call && name && gk_parser_accept(parser, "(")) return parse_call(parser, name, offset);
    return gk_parser_variable(parser, offset, name);
}

/* Returns whether a CASE expression starts here. `case` is an ordinary name unless a WHEN comes
 * later. */
static bool at_case(const gk_parser *parser) {
    return gk_parser_at(parser, 0, "case") && parser->last_when &&
           parser->last_when > parser->token;
}

static gk_expr *parse_atom(gk_parser *parser, bool negative) {
    gk_token_kind kind = parser->token->kind;
    size_t offset = parser->token->offset;
    size_t mark = parser->stack.size;
    gk_expr *added = parser->grammar ? parser->grammar->atom(parser) : NULL;
    if (added) return added;
    if (kind == GK_TOKEN_STRING || kind == GK_TOKEN_INTEGER || kind == GK_TOKEN_FLOAT)
        return parse_literal(parser, negative);
    if (gk_parser_accept(parser, "null")) return gk_parser_literal(parser, offset, gk_null());
    if (gk_parser_accept(parser, "true")) return gk_parser_literal(parser, offset, gk_bool(true));
    if (gk_parser_accept(parser, "false")) return gk_parser_literal(parser, offset, gk_bool(false));
    if (at_case(parser) && gk_parser_accept(parser, "case")) return parse_case(parser, offset);
    if (gk_parser_at_name(parser, 0)) return parse_named(parser, offset);
    if (gk_parser_accept(parser, "{")) return parse_map(parser, offset);
    if (gk_parser_accept(parser, "[")) {
        if (at_loop(parser, 0))
            return parse_loop(parser, GK_EXPR_COMPREHENSION, offset, NULL, false);
        push_items(parser, "]");
        return gk_parser_node(parser, GK_EXPR_LIST, offset, mark);
    }
    if (!gk_parser_accept(parser, "(")) {
        gk_parser_expected(parser, "a value");
        return &parser->dummy;
    }
    gk_expr *inner = gk_parse_expression(parser);
    gk_parser_expect(parser, ")");
    return inner;
}

static gk_expr *parse_subscript(gk_parser *parser, size_t offset, size_t mark) {
    gk_parser_push(parser, gk_parser_at(parser, 0, "..") ? NULL : gk_parse_expression(parser));
    bool slice = gk_parser_accept(parser, "..");
    if (slice)
        gk_parser_push(parser, gk_parser_at(parser, 0, "]") ? NULL : gk_parse_expression(parser));
    gk_parser_expect(parser, "]");
    return gk_parser_node(parser, slice ? GK_EXPR_SLICE : GK_EXPR_INDEX, offset, mark);
}

/* Parses one property, index or slice behind an operand. Returns NULL if there is none. */
static gk_expr *parse_suffix(gk_parser *parser, gk_expr *operand) {
    size_t offset = parser->token->offset;
    size_t mark = parser->stack.size;
    if (gk_parser_accept(parser, "."))
        return gk_parser_property(parser, offset, operand, gk_parser_name(parser));
    if (!gk_parser_accept(parser, "["))
        return parser->grammar ? parser->grammar->suffix(parser, operand) : NULL;
    gk_parser_push(parser, operand);
    return parse_subscript(parser, offset, mark);
}

gk_expr *gk_parse_operand(gk_parser *parser, bool negative) {
    bool before_bar = parser->before_bar;
    parser->before_bar = false; /* brackets or keywords enclose all expressions within an atom */
    gk_expr *operand = parse_atom(parser, negative);
    parser->before_bar = before_bar;
    for (gk_expr *longer; (longer = parse_suffix(parser, operand));)
        operand = longer;
    return operand;
}

/* The precedence of operators, from the loosest to the tightest. */
typedef enum { OR, XOR, AND, NOT, COMPARISON, PREDICATE, SUM, PRODUCT, POWER, SIGN } precedence;

typedef struct {
    const char *first;
    const char *second;
    precedence precedence;
    gk_expr_kind kind;
} infix;

static const infix *infix_ahead(const gk_parser *parser, precedence loosest) {
    static const infix all[] = {{"or", NULL, OR, GK_EXPR_OR},
                                {"xor", NULL, XOR, GK_EXPR_XOR},
                                {"and", NULL, AND, GK_EXPR_AND},
                                {"in", NULL, PREDICATE, GK_EXPR_IN},
                                {"starts", "with", PREDICATE, GK_EXPR_STARTS_WITH},
                                {"ends", "with", PREDICATE, GK_EXPR_ENDS_WITH},
                                {"contains", NULL, PREDICATE, GK_EXPR_CONTAINS},
                                {"=~", NULL, PREDICATE, GK_EXPR_MATCHES},
                                {"+", NULL, SUM, GK_EXPR_ADD},
                                {"||", NULL, SUM, GK_EXPR_ADD},
                                {"-", NULL, SUM, GK_EXPR_SUBTRACT},
                                {"*", NULL, PRODUCT, GK_EXPR_MULTIPLY},
                                {"/", NULL, PRODUCT, GK_EXPR_DIVIDE},
                                {"%", NULL, PRODUCT, GK_EXPR_MODULO},
                                {"^", NULL, POWER, GK_EXPR_POWER}};
    for (const infix *at = all; at < all + GK_COUNT(all); at++)
        if (at->precedence >= loosest && gk_parser_at(parser, 0, at->first)) return at;
    return NULL;
}

/* Returns the gk_comparison that the next token stands for, or -1. */
static int comparison_ahead(const gk_parser *parser) {
    static const char *const symbols[] = {"=", "<>", "<", "<=", ">", ">="};
    for (int i = 0; i < (int)GK_COUNT(symbols); i++)
        if (gk_parser_at(parser, 0, symbols[i])) return i;
    return gk_parser_at(parser, 0, "!=") ? GK_UNEQUAL : -1;
}

static gk_expr *parse_from(gk_parser *parser, precedence loosest);

/* Parses a chain such as a < b <= c into one node. */
static gk_expr *parse_comparisons(gk_parser *parser, gk_expr *first) {
    size_t mark = parser->stack.size;
    size_t offset = parser->token->offset;
    gk_parser_push(parser, first);
    for (int comparison; (comparison = comparison_ahead(parser)) >= 0;) {
        parser->token++;
        gk_parser_push(parser, gk_parser_literal(parser, offset, gk_int(comparison)));
        gk_parser_push(parser, parse_from(parser, PREDICATE));
    }
    return gk_parser_node(parser, GK_EXPR_COMPARE, offset, mark);
}

static gk_expr *parse_infix(gk_parser *parser, const infix *next, gk_expr *left) {
    size_t offset = parser->token++->offset;
    if (next->second) gk_parser_expect(parser, next->second);
    gk_expr *whole = gk_parser_operator(parser, next->kind, offset, left,
                                        parse_from(parser, next->precedence + 1));
    if (*next->first == '|') whole->value = gk_bool(true);
    return whole;
}

/* Returns whether a short test starts here. Its first word could also be a variable. */
static bool at_short_test(const gk_parser *parser) {
    return comparison_ahead(parser) >= 0 || gk_parser_at(parser, 0, "=~") ||
           gk_parser_at(parser, 0, "::") || gk_parser_at_prefix(parser, "is") ||
           gk_parser_at_prefix(parser, "starts") || gk_parser_at_prefix(parser, "ends") ||
           gk_parser_at_prefix(parser, "contains") || gk_parser_at_prefix(parser, "in") ||
           (gk_parser_at(parser, 0, "is") && gk_parser_at(parser, 1, "::")) ||
           (gk_parser_at(parser, 0, "in") && gk_parser_at(parser, 1, "["));
}

/* Parses a test that lacks its left side, as in WHEN > 0. Returns NULL if none is next. */
static gk_expr *parse_short_test(gk_parser *parser) {
    if (!at_short_test(parser)) return NULL;
    size_t offset = parser->token->offset;
    gk_expr *subject = gk_parser_literal(parser, offset, gk_null());
    subject->name = "the subject";
    const infix *next = infix_ahead(parser, PREDICATE);
    gk_expr *test = next                            ? parse_infix(parser, next, subject)
                    : comparison_ahead(parser) >= 0 ? parse_comparisons(parser, subject)
                                                    : gk_parse_predicate(parser, subject);
    if (test->count > 3)
        gk_parser_fail(parser, offset,
                       "a short test has one comparison; write CASE WHEN 0 < x < 9");
    test->source = gk_parser_source(parser, offset);
    return test;
}

/* Parses an operand with any NOT or sign before it. A minus before an integer is part of the
 * literal, since the least int could not be written otherwise. */
static gk_expr *parse_prefixed(gk_parser *parser, precedence loosest) {
    size_t offset = parser->token->offset;
    if (loosest <= NOT && gk_parser_accept(parser, "not"))
        return gk_parser_operator(parser, GK_EXPR_NOT, offset, parse_from(parser, NOT), NULL);
    if (gk_parser_accept(parser, "+"))
        return gk_parser_operator(parser, GK_EXPR_PLUS, offset, parse_from(parser, SIGN), NULL);
    if (!gk_parser_accept(parser, "-")) return gk_parse_operand(parser, false);
    if (parser->token->kind == GK_TOKEN_INTEGER) return gk_parse_operand(parser, true);
    return gk_parser_operator(parser, GK_EXPR_NEGATE, offset, parse_from(parser, SIGN), NULL);
}

/* Parses an expression whose operators bind at least as tightly as `loosest`. */
static gk_expr *parse_from(gk_parser *parser, precedence loosest) {
    size_t start = parser->token->offset;
    gk_parser_descend(parser);
    gk_expr *left = parse_prefixed(parser, loosest);
    for (;;) {
        left->source = gk_parser_source(parser, start);
        const infix *next = infix_ahead(parser, loosest);
        if (next) {
            left = parse_infix(parser, next, left);
        } else if (loosest <= PREDICATE &&
                   (gk_parser_at(parser, 0, "is") || gk_parser_at(parser, 0, "::"))) {
            left = gk_parse_predicate(parser, left);
        } else if (loosest <= COMPARISON && comparison_ahead(parser) >= 0) {
            left = parse_comparisons(parser, left);
        } else {
            parser->depth--;
            return left;
        }
    }
}

gk_expr *gk_parse_expression(gk_parser *parser) {
    return parse_from(parser, OR);
}
