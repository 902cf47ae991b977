#include "query/parse/call.h"

#include "base/text.h"
#include "query/parse/projection.h"
#include "query/procedures/registry.h"

static void add_yield(gk_parser *parser, gk_item ***end, size_t offset, size_t column,
                      const char *name) {
    gk_parser_add_item(parser, end, gk_parser_literal(parser, offset, gk_int((int64_t)column)),
                       name);
}

static void yield_all(gk_parser *parser, gk_clause *clause, bool verbose) {
    const gk_procedure *procedure = clause->call.procedure;
    gk_item **end = &clause->items;
    for (size_t i = 0; i < procedure->width; i++)
        if (verbose || !procedure->columns[i].is_verbose)
            add_yield(parser, &end, clause->offset, i, procedure->columns[i].name);
}

static size_t parse_column(gk_parser *parser, const gk_procedure *procedure) {
    size_t offset = parser->token->offset;
    gk_nearest nearest = {.wanted = gk_parser_name(parser)};
    for (size_t i = 0; i < procedure->width; i++) {
        if (strcmp(procedure->columns[i].name, nearest.wanted) == 0) return i;
        gk_nearest_offer(&nearest, procedure->columns[i].name);
    }
    gk_parser_fail(parser, offset, "%s yields no column %s; the nearest is %s",
                   procedure->function.name, gk_quote_name(nearest.wanted).text,
                   nearest.best ? nearest.best : procedure->columns->name);
    return 0;
}

/* Parses what follows YIELD: a star, or columns that may each have another name. */
static void parse_yield(gk_parser *parser, gk_clause *clause) {
    const gk_procedure *procedure = clause->call.procedure;
    gk_item **end = &clause->items;
    if (gk_parser_accept(parser, "*")) {
        yield_all(parser, clause, true);
        return;
    }
    do {
        size_t offset = parser->token->offset;
        size_t column = parse_column(parser, procedure);
        add_yield(parser, &end, offset, column,
                  gk_parser_accept(parser, "as") ? gk_parser_name(parser)
                                                 : procedure->columns[column].name);
    } while (gk_parser_accept(parser, ","));
}

/* Makes a projection start with the columns that a call yields, in their order. */
static void list_yielded(gk_parser *parser, const gk_clause *call, gk_clause *projection) {
    gk_item *others = projection->items;
    gk_item **end = &projection->items;
    for (const gk_item *item = call->items; item && !parser->status; item = item->next)
        gk_parser_add_item(parser, &end, gk_parser_variable(parser, call->offset, item->name),
                           NULL);
    *end = others;
    projection->star = false;
}

static const gk_procedure *parse_procedure_name(gk_parser *parser) {
    const gk_token *start = parser->token;
    const char *name = gk_parse_dotted_name(parser);
    const gk_procedure *procedure = gk_procedure_find(name);
    if (parser->status) return NULL;
    if (procedure && procedure->description) return procedure;
    const char *nearest = gk_procedure_nearest(name);
    gk_parser_fail(
        parser, start->offset, "there is no procedure %s; %s%s", gk_quote_name(name).text,
        nearest ? "the nearest is " : "SHOW PROCEDURES lists them", nearest ? nearest : "");
    if (parser->status == GK_INVALID) parser->error->code = GK_CODE_UNKNOWN_PROCEDURE;
    return NULL;
}

/* Makes the clause a call of a procedure, whose arguments are in `expr`. */
static void set_call(gk_parser *parser, gk_clause *clause, const gk_procedure *procedure,
                     gk_expr *expr) {
    clause->kind = GK_PROCEDURE;
    clause->call = (gk_procedure_call){procedure, .expr = expr};
    expr->function = &procedure->function;
    expr->source = gk_parser_source(parser, expr->offset);
}

void gk_parse_procedure_call(gk_parser *parser, gk_clause *clause, bool may_be_alone) {
    size_t offset = parser->token->offset;
    const gk_procedure *procedure = parse_procedure_name(parser);
    if (!procedure) return;
    if (procedure->function.min_arguments && !gk_parser_at(parser, 0, "("))
        gk_parser_expected(parser, "its arguments in parentheses");
    set_call(parser, clause, procedure,
             gk_parser_accept(parser, "(")
                 ? gk_parse_arguments(parser, GK_EXPR_CALL, &procedure->function, offset)
                 : gk_parser_node(parser, GK_EXPR_CALL, offset, parser->stack.size));
    bool yields = gk_parser_accept(parser, "yield");
    if (yields) {
        parse_yield(parser, clause);
        clause->call.where = gk_parse_after(parser, "where");
    }
    if (!may_be_alone || (parser->token != parser->end && !gk_parser_at(parser, 0, ";"))) {
        if (!yields) gk_parser_expected(parser, "YIELD and a name");
        return;
    }
    if (!yields) yield_all(parser, clause, true);
    clause->next = GK_PARSER_NEW(parser, clause);
    *clause->next = (gk_clause){.kind = GK_RETURN, .offset = clause->offset};
    list_yielded(parser, clause, clause->next);
}

/* SHOW. */

/* Takes some words, which have a space between them, if they all come next. */
static bool accept_words(gk_parser *parser, const char *words) {
    char word[16];
    size_t count = 0;
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        memcpy(word, words, size);
        word[size] = '\0';
        if (!gk_parser_at(parser, count++, word)) return false;
    }
    parser->token += count;
    return true;
}

static bool accept_any(gk_parser *parser, const char *const *phrases) {
    while (*phrases && !accept_words(parser, *phrases))
        phrases++;
    return *phrases != NULL;
}

typedef struct {
    const char *name;
    const char *nouns[4];
    const char *whole[12]; /* words before the noun that choose all that a store has */
    const char *empty[26]; /* and those that choose a kind that no store has */
} command;

static const command commands[] = {
    {"SHOW INDEXES",
     {"indexes", "index"},
     {"all", "range"},
     {"fulltext", "lookup", "point", "text", "vector"}},
    {"SHOW CONSTRAINTS",
     {"constraints", "constraint"},
     {"all", "unique", "uniqueness", "property unique", "property uniqueness", "node unique",
      "node uniqueness", "node property unique", "node property uniqueness"},
     {"key", "exist", "existence", "property exist", "property existence", "property type",
      "node key", "node exist", "node existence", "node property exist", "node property existence",
      "node property type", "relationship key", "relationship unique", "relationship uniqueness",
      "relationship property uniqueness", "relationship existence",
      "relationship property existence", "relationship property type"}},
    {"SHOW FUNCTIONS", {"functions", "function"}, {"all", "built in"}, {"user defined"}},
    {"SHOW PROCEDURES", .nouns = {"procedures", "procedure"}},
    {"SHOW DATABASES", .nouns = {"databases", "database"}},
    {"SHOW HOME DATABASE", .nouns = {"home database", "default database"}},
    {"SHOW CURRENT USER", .nouns = {"current user"}}};

static const gk_procedure *parse_command_name(gk_parser *parser, bool *is_empty) {
    const gk_token *start = parser->token;
    for (size_t i = 0; i < GK_COUNT(commands); i++, parser->token = start) {
        *is_empty = !accept_any(parser, commands[i].whole) && accept_any(parser, commands[i].empty);
        if (accept_any(parser, commands[i].nouns)) return gk_procedure_find(commands[i].name);
    }
    gk_parser_unsupported(parser, "this SHOW command",
                          "there are SHOW INDEXES, CONSTRAINTS, DATABASES, PROCEDURES, FUNCTIONS "
                          "and CURRENT USER");
    return NULL;
}

/* Pushes the name of a database as an argument, if one comes next. */
static void parse_database_name(gk_parser *parser) {
    size_t offset = parser->token->offset;
    if (gk_parser_at(parser, 0, "$"))
        gk_parser_push(parser, gk_parse_expression(parser));
    else if (gk_parser_at_name(parser, 0) && !gk_parser_at(parser, 0, "yield") &&
             !gk_parser_at(parser, 0, "where"))
        gk_parser_push(parser,
                       gk_parser_literal(parser, offset, gk_string(gk_parse_dotted_name(parser))));
}

void gk_parse_show(gk_parser *parser, gk_clause *clause) {
    bool is_empty;
    size_t mark = parser->stack.size;
    const gk_procedure *procedure = parse_command_name(parser, &is_empty);
    if (!procedure) return;
    if (procedure->function.max_arguments) parse_database_name(parser);
    if (gk_parser_accept(parser, "executable") && gk_parser_accept(parser, "by") &&
        !accept_words(parser, "current user"))
        gk_parser_name(parser);
    set_call(parser, clause, procedure, gk_parser_node(parser, GK_EXPR_CALL, clause->offset, mark));
    if (is_empty) clause->call.where = gk_parser_literal(parser, clause->offset, gk_bool(false));
    gk_clause *with = clause->next = GK_PARSER_NEW(parser, clause);
    gk_clause *result = GK_PARSER_NEW(parser, clause);
    if (parser->status) return;
    *with = (gk_clause){result, GK_WITH, clause->offset, .star = true};
    *result = (gk_clause){NULL, GK_RETURN, clause->offset, .star = true};
    bool yields = gk_parser_accept(parser, "yield");
    if (yields) {
        parse_yield(parser, clause);
        gk_parse_paging(parser, with);
    } else {
        yield_all(parser, clause, false);
    }
    with->where = gk_parse_after(parser, "where");
    if (yields && gk_parser_accept(parser, "return"))
        gk_parse_projection(parser, result, GK_RETURN);
    if (result->star) list_yielded(parser, clause, result);
}
