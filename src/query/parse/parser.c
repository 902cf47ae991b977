#include "query/parse/parser.h"

void *gk_parser_new(gk_parser *parser, size_t size, void *dummy) {
    void *made = gk_arena_alloc(parser->compiler->arena, 1, size);
    if (made) return made;
    gk_parser_expected(parser, "memory");
    return dummy;
}

gk_item *gk_parser_add_item(gk_parser *parser, gk_item ***end, gk_expr *expr, const char *name) {
    gk_item *item = **end = GK_PARSER_NEW(parser, item);
    *item = (gk_item){.expr = expr, .name = name, .slot = GK_NO_SLOT};
    *end = &item->next;
    return item;
}

void gk_parser_fail_as(gk_parser *parser, gk_status status, const char *what, const char *fact,
                       const char *remedy) {
    if (parser->status) return;
    gk_parser_fail(parser, parser->token->offset, "%s %s; %s", what, fact, remedy);
    if (parser->status == GK_INVALID) parser->status = parser->error->status = status;
}

void gk_parser_unsupported(gk_parser *parser, const char *what, const char *remedy) {
    gk_parser_fail_as(parser, GK_UNSUPPORTED, what, "is not supported", remedy);
}
