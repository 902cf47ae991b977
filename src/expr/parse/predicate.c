#include "expr/parse/predicate.h"

#include "expr/functions/registry.h"
#include "expr/parse/type.h"

gk_expr *gk_parse_normal_form(gk_parser *parser) {
    static const char *const forms[] = {
        [GK_NFC] = "nfc", [GK_NFD] = "nfd", [GK_NFKC] = "nfkc", [GK_NFKD] = "nfkd"};
    size_t offset = parser->token->offset;
    for (int form = 0; form < (int)GK_COUNT(forms); form++)
        if (gk_parser_accept(parser, forms[form]))
            return gk_parser_literal(parser, offset, gk_int(form));
    return NULL;
}

/* Makes a type predicate. Its `value` is its text, by which two of them are told apart. */
static gk_expr *type_predicate(gk_parser *parser, size_t offset, gk_expr *operand, gk_type_set type,
                               bool negated) {
    gk_type_set *kept = gk_arena_take(parser->compiler->arena, 1, sizeof *kept);
    gk_expr *call = gk_parser_operator(parser, GK_EXPR_CALL, offset, operand, NULL);
    if (kept) *kept = type;
    call->function = gk_type_predicate_function(negated);
    call->type = kept;
    call->value = gk_value_from_text(gk_parser_source(parser, offset));
    return call;
}

/* A short test must be a single node, so there IS NOT NULL becomes IS NOT TYPED NULL. */
static gk_expr *null_predicate(gk_parser *parser, size_t offset, gk_expr *operand, bool negated) {
    if (negated && gk_expr_is_subject(operand))
        return type_predicate(parser, offset, operand, (gk_type_set){.kinds = GK_KIND_NULL}, true);
    gk_expr *test = gk_parser_operator(parser, GK_EXPR_IS_NULL, offset, operand, NULL);
    return negated ? gk_parser_operator(parser, GK_EXPR_NOT, offset, test, NULL) : test;
}

gk_expr *gk_parse_predicate(gk_parser *parser, gk_expr *operand) {
    size_t offset = parser->token->offset;
    bool negated = gk_parser_accept(parser, "is") && gk_parser_accept(parser, "not");
    if (gk_parser_accept(parser, "null")) return null_predicate(parser, offset, operand, negated);
    if (gk_parser_accept(parser, "::") || gk_parser_accept(parser, "typed"))
        return type_predicate(parser, offset, operand, gk_parse_type(parser), negated);
    gk_expr *form = gk_parse_normal_form(parser);
    if (!gk_parser_accept(parser, "normalized"))
        gk_parser_expected(parser, form ? "NORMALIZED" : "NULL, TYPED, \"::\" or NORMALIZED");
    gk_expr *call = gk_parser_operator(parser, GK_EXPR_CALL, offset, operand, form);
    call->function = gk_normalized_predicate_function(negated);
    return call;
}
