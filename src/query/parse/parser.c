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

const char *gk_parse_dotted_name(gk_parser *parser) {
    gk_buf joined = {.budget = parser->compiler->arena->budget};
    gk_buf_add_text(&joined, gk_parser_name(parser));
    while (gk_parser_accept(parser, "."))
        gk_buf_format(&joined, ".%s", gk_parser_name(parser));
    const char *name = gk_arena_text(parser->compiler->arena, gk_buf_bytes(&joined));
    if ((parser->compiler->arena->failed |= joined.failed)) gk_parser_expected(parser, "memory");
    gk_buf_release(&joined);
    return name ? name : "";
}

gk_expr *gk_parser_unnamed(gk_parser *parser, size_t offset) {
    const char *name = gk_arena_format(parser->compiler->arena, GK_UNNAMED "%zu",
                                       ((gk_query_parser *)parser)->unnamed++);
    return gk_parser_variable(parser, offset, name ? name : GK_UNNAMED);
}

gk_expr *gk_parser_for_all(gk_parser *parser, const gk_expr *variable, gk_expr *list,
                           gk_expr *test) {
    size_t mark = parser->stack.size;
    gk_parser_push(parser, list);
    gk_parser_push(parser, test);
    gk_parser_push(parser, NULL);
    gk_expr *all = gk_parser_node(parser, GK_EXPR_ALL, test->offset, mark);
    all->name = variable->name;
    return all;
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
