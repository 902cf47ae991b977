#include "expr/parse/type.h"

typedef struct {
    const char *words[4];
    unsigned kinds;
} type_name;

/* Of two names that start alike, the longer comes first. */
static const type_name names[] = {
    {{"nothing"}, 0},
    {{"null"}, GK_KIND_NULL},
    {{"boolean"}, GK_KIND_BOOLEAN},
    {{"bool"}, GK_KIND_BOOLEAN},
    {{"string"}, GK_KIND_STRING},
    {{"varchar"}, GK_KIND_STRING},
    {{"integer"}, GK_KIND_INTEGER},
    {{"int"}, GK_KIND_INTEGER},
    {{"integer64"}, GK_KIND_INTEGER},
    {{"int64"}, GK_KIND_INTEGER},
    {{"signed", "integer"}, GK_KIND_INTEGER},
    {{"float"}, GK_KIND_FLOAT},
    {{"float64"}, GK_KIND_FLOAT},
    {{"date"}, GK_KIND_DATE},
    {{"local", "time"}, GK_KIND_LOCAL_TIME},
    {{"time", "without", "timezone"}, GK_KIND_LOCAL_TIME},
    {{"time", "without", "time", "zone"}, GK_KIND_LOCAL_TIME},
    {{"zoned", "time"}, GK_KIND_ZONED_TIME},
    {{"time", "with", "timezone"}, GK_KIND_ZONED_TIME},
    {{"time", "with", "time", "zone"}, GK_KIND_ZONED_TIME},
    {{"local", "datetime"}, GK_KIND_LOCAL_DATETIME},
    {{"timestamp", "without", "timezone"}, GK_KIND_LOCAL_DATETIME},
    {{"timestamp", "without", "time", "zone"}, GK_KIND_LOCAL_DATETIME},
    {{"zoned", "datetime"}, GK_KIND_ZONED_DATETIME},
    {{"timestamp", "with", "timezone"}, GK_KIND_ZONED_DATETIME},
    {{"timestamp", "with", "time", "zone"}, GK_KIND_ZONED_DATETIME},
    {{"duration"}, GK_KIND_DURATION},
    {{"point"}, GK_KIND_POINT},
    {{"node"}, GK_KIND_NODE},
    {{"vertex"}, GK_KIND_NODE},
    {{"any", "node"}, GK_KIND_NODE},
    {{"any", "vertex"}, GK_KIND_NODE},
    {{"relationship"}, GK_KIND_RELATIONSHIP},
    {{"edge"}, GK_KIND_RELATIONSHIP},
    {{"any", "relationship"}, GK_KIND_RELATIONSHIP},
    {{"any", "edge"}, GK_KIND_RELATIONSHIP},
    {{"map"}, GK_KIND_MAP},
    {{"any", "map"}, GK_KIND_MAP},
    {{"list"}, GK_KIND_LIST},
    {{"array"}, GK_KIND_LIST},
    {{"path"}, GK_KIND_PATH},
    {{"paths"}, GK_KIND_PATH},
    {{"property", "value"}, GK_SCALAR_KINDS},
    {{"any", "property", "value"}, GK_SCALAR_KINDS},
    {{"any", "value"}, GK_ALL_KINDS},
    {{"any"}, GK_ALL_KINDS},
};

/* Returns the name that starts `ahead` places after the next token, and sets `length` to the
 * number of its words. */
static const type_name *name_ahead(const gk_parser *parser, size_t ahead, size_t *length) {
    for (const type_name *name = names; name < names + GK_COUNT(names); name++) {
        size_t i = 0;
        while (i < GK_COUNT(name->words) && name->words[i] &&
               gk_parser_at(parser, ahead + i, name->words[i]))
            i++;
        *length = i;
        if (i == GK_COUNT(name->words) || !name->words[i]) return name;
    }
    return NULL;
}

static void add_list(gk_parser *parser, gk_type_set *type, gk_type_set items) {
    if (!gk_type_set_add_list(type, items, parser->compiler->arena))
        gk_parser_expected(parser, "memory");
}

/* Adds the lists that Neo4j can store: those of one scalar type or of numbers, without nulls. */
static void add_property_lists(gk_parser *parser, gk_type_set *type) {
    add_list(parser, type, (gk_type_set){.kinds = GK_KIND_INTEGER | GK_KIND_FLOAT});
    for (unsigned kind = GK_KIND_BOOLEAN; kind & GK_SCALAR_KINDS; kind *= 2)
        add_list(parser, type, (gk_type_set){.kinds = kind});
}

/* Parses a type and the > behind it. */
static gk_type_set parse_enclosed(gk_parser *parser) {
    bool before_bar = parser->before_bar;
    parser->before_bar = false;
    gk_type_set type = gk_parse_type(parser);
    parser->before_bar = before_bar;
    gk_parser_expect(parser, ">");
    return type;
}

static gk_type_set parse_named_type(gk_parser *parser) {
    size_t length;
    const type_name *name = name_ahead(parser, 0, &length);
    if (gk_parser_at(parser, 0, "vector") || gk_parser_at(parser, 0, "uuid"))
        gk_parser_fail(parser, parser->token->offset,
                       "the types VECTOR and UUID are not supported; use LIST<FLOAT> or STRING");
    else if (!name)
        gk_parser_expected(parser, "a type such as INTEGER, ZONED DATETIME or LIST<STRING>");
    if (!name) return (gk_type_set){0};
    parser->token += length;
    if (name->kinds == GK_ALL_KINDS && gk_parser_accept(parser, "<")) return parse_enclosed(parser);
    gk_type_set type = {.kinds = name->kinds ? name->kinds | GK_KIND_NULL : 0};
    if (name->kinds == GK_SCALAR_KINDS) add_property_lists(parser, &type);
    if (name->kinds != GK_KIND_LIST) return type;
    type.kinds = GK_KIND_NULL;
    gk_parser_expect(parser, "<");
    add_list(parser, &type, parse_enclosed(parser));
    return type;
}

/* Parses a type with any NOT NULL, ! and LIST behind it. */
static gk_type_set parse_member(gk_parser *parser) {
    unsigned depth = parser->depth;
    gk_parser_descend(parser);
    gk_type_set type = parse_named_type(parser);
    for (;;) {
        bool words = gk_parser_at(parser, 0, "not") && gk_parser_at(parser, 1, "null");
        if (words) parser->token += 2;
        if (words || gk_parser_accept(parser, "!")) type.kinds &= ~(unsigned)GK_KIND_NULL;
        if (!gk_parser_accept(parser, "list") && !gk_parser_accept(parser, "array")) break;
        gk_type_set items = type;
        type = (gk_type_set){.kinds = GK_KIND_NULL};
        add_list(parser, &type, items);
        gk_parser_descend(parser);
    }
    parser->depth = depth;
    return type;
}

/* Returns whether a | that joins two types is next. In a comprehension the last one leads to the
 * result instead, though that may start with a name such as `date`. */
static bool at_union(const gk_parser *parser) {
    size_t length;
    if (!gk_parser_at(parser, 0, "|")) return false;
    if (!parser->before_bar) return true;
    if (!name_ahead(parser, 1, &length)) return false;
    int depth = 0;
    for (const gk_token *token = parser->token + 1; token < parser->end; token++) {
        if (token->kind != GK_TOKEN_SYMBOL || token->text.size > 1) continue;
        char symbol = (char)*token->text.data;
        depth += (strchr("([{", symbol) != NULL) - (strchr(")]}", symbol) != NULL);
        if (depth < 0 || (depth == 0 && symbol == '|')) return symbol != ']';
    }
    return false;
}

gk_type_set gk_parse_type(gk_parser *parser) {
    gk_type_set type = parse_member(parser);
    while (at_union(parser)) {
        size_t offset = parser->token++->end;
        gk_type_set member = parse_member(parser);
        if ((type.kinds || type.lists) && (member.kinds || member.lists) &&
            (type.kinds ^ member.kinds) & GK_KIND_NULL)
            gk_parser_fail(parser, offset, "either all types of a union are NOT NULL, or none");
        type.kinds |= member.kinds;
        for (const gk_type_set *items = member.lists; items; items = items->next)
            add_list(parser, &type, *items);
    }
    return type;
}
