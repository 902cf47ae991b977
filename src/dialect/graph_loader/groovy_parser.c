#include "dialect/graph_loader/groovy_parser.h"

#include "base/text.h"

typedef struct {
    gk_translator *tr;
    const char *path;
    const gk_groovy_token *const *at;
    unsigned depth;
} parser;

static const gk_groovy *parse_expression(parser *p);

static bool is(const gk_groovy_token *token, const char *text) {
    return (token->kind == GK_GROOVY_TOKEN_WORD || token->kind == GK_GROOVY_TOKEN_SYMBOL) &&
           strcmp(token->text, text) == 0;
}

static bool accept(parser *p, const char *text) {
    bool found = is(*p->at, text);
    p->at += found;
    return found;
}

static _Noreturn void fail_here(parser *p, const char *expected) {
    const gk_groovy_token *token = *p->at;
    gk_translator_locate(p->tr, p->path, token->line);
    if (token->kind == GK_GROOVY_TOKEN_ERROR) gk_translator_fail(p->tr, "%s", token->text);
    gk_translator_fail(
        p->tr,
        "expected %s, but found %s; a script is read and never run, so say what needs "
        "code in a mapping",
        expected,
        token->kind == GK_GROOVY_TOKEN_END ? token->text : gk_quote_name(token->text).text);
}

static void expect(parser *p, const char *text) {
    if (!accept(p, text)) fail_here(p, text);
}

static const char *take_word(parser *p) {
    if ((*p->at)->kind != GK_GROOVY_TOKEN_WORD) fail_here(p, "a name");
    return (*p->at++)->text;
}

/* Counts a level of nesting. Each call in a chain counts as one too, until the expression ends. */
static void descend(parser *p) {
    gk_translator_locate(p->tr, p->path, (*p->at)->line);
    if (++p->depth > GK_GROOVY_MAX_DEPTH)
        gk_translator_fail(
            p->tr, "this nests or chains more than 100 levels, which is the limit; split it");
}

static gk_groovy *new_node(parser *p, gk_groovy_kind kind, const char *text,
                           const gk_groovy *first) {
    gk_groovy *node = gk_translator_alloc(p->tr, sizeof *node);
    *node = (gk_groovy){kind, text, .path = p->path, .line = p->at[-1]->line};
    if (first) gk_ptrs_add(p->tr, &node->children, first);
    return node;
}

static void add_child(parser *p, gk_groovy *node, const gk_groovy *child) {
    gk_ptrs_add(p->tr, &node->children, child);
}

/* Skips a block whose opening brace has been read, and returns it unparsed. */
static const gk_groovy *skip_block(parser *p) {
    gk_groovy *block = new_node(p, GK_GROOVY_BLOCK, "{", NULL);
    block->tokens = p->at;
    for (size_t open = 1; open; p->at++) {
        gk_groovy_locate(p->tr, block);
        if ((*p->at)->kind == GK_GROOVY_TOKEN_END)
            gk_translator_fail(p->tr, "this { is never closed; close it");
        open += is(*p->at, "{");
        open -= is(*p->at, "}");
    }
    return block;
}

static void parse_arguments(parser *p, gk_groovy *call) {
    do {
        bool pair = (*p->at)->kind != GK_GROOVY_TOKEN_END && is(p->at[1], ":");
        const char *name = (*p->at)->text;
        p->at += pair ? 2 : 0;
        const gk_groovy *value = parse_expression(p);
        add_child(p, call, pair ? new_node(p, GK_GROOVY_PAIR, name, value) : value);
    } while (accept(p, ",") && !is(*p->at, "]"));
}

static void parse_enclosed(parser *p, gk_groovy *call, const char *close) {
    if (accept(p, close)) return;
    parse_arguments(p, call);
    expect(p, close);
}

static gk_groovy *parse_call(parser *p, const char *name, const gk_groovy *target) {
    gk_groovy *call = new_node(p, GK_GROOVY_CALL, name, NULL);
    call->target = target;
    if (!(*p->at)->starts_line && accept(p, "(")) parse_enclosed(p, call, ")");
    if (accept(p, "{")) add_child(p, call, skip_block(p));
    return call;
}

static const gk_groovy *parse_primary(parser *p) {
    if ((*p->at)->kind == GK_GROOVY_TOKEN_STRING) {
        p->at++;
        return new_node(p, GK_GROOVY_TEXT, p->at[-1]->text, NULL);
    }
    if (accept(p, "{")) return skip_block(p);
    if (accept(p, "(") || accept(p, "\"")) {
        const gk_groovy *inner = parse_expression(p);
        expect(p, ")");
        return inner;
    }
    if (accept(p, "[")) {
        gk_groovy *list = new_node(p, GK_GROOVY_OPERATOR, "list", NULL);
        parse_enclosed(p, list, "]");
        return list;
    }
    if ((*p->at)->kind != GK_GROOVY_TOKEN_WORD) fail_here(p, "a value");
    const char *name = take_word(p);
    if (strcmp(name, "new") == 0) {
        do
            name = take_word(p);
        while (accept(p, "."));
        return parse_call(p, gk_translator_format(p->tr, "new %s", name), NULL);
    }
    bool called = (is(*p->at, "(") || is(*p->at, "{")) && !(*p->at)->starts_line;
    return called ? parse_call(p, name, NULL) : new_node(p, GK_GROOVY_NAME, name, NULL);
}

static const gk_groovy *parse_unary(parser *p) {
    descend(p);
    if (accept(p, "!") || accept(p, "-")) {
        const char *sign = p->at[-1]->text;
        return new_node(p, GK_GROOVY_OPERATOR, sign, parse_unary(p));
    }
    const gk_groovy *node = parse_primary(p);
    while (accept(p, ".")) {
        descend(p);
        node = parse_call(p, take_word(p), node);
    }
    return node;
}

static const gk_groovy *parse_binary(parser *p, size_t level) {
    static const char *const operators[][2] = {
        {"?:", "||"}, {"&&", "&&"}, {"==", "!="}, {"+", "+"}};
    if (level == GK_COUNT(operators)) return parse_unary(p);
    const gk_groovy *node = parse_binary(p, level + 1);
    while (accept(p, operators[level][0]) || accept(p, operators[level][1])) {
        gk_groovy *operation = new_node(p, GK_GROOVY_OPERATOR, p->at[-1]->text, node);
        add_child(p, operation, parse_binary(p, level + 1));
        node = operation;
    }
    return node;
}

static const gk_groovy *parse_expression(parser *p) {
    unsigned depth = p->depth;
    const gk_groovy *node = parse_binary(p, 0);
    if (accept(p, "?")) {
        gk_groovy *choice = new_node(p, GK_GROOVY_OPERATOR, "?", node);
        add_child(p, choice, parse_expression(p));
        expect(p, ":");
        add_child(p, choice, parse_expression(p));
        node = choice;
    }
    p->depth = depth;
    return node;
}

static const gk_groovy *parse_statement(parser *p);

static const gk_groovy *parse_if(parser *p) {
    gk_groovy *choice = new_node(p, GK_GROOVY_OPERATOR, "if", NULL);
    descend(p);
    expect(p, "(");
    add_child(p, choice, parse_expression(p));
    expect(p, ")");
    add_child(p, choice, parse_statement(p));
    accept(p, ";");
    if (accept(p, "else")) add_child(p, choice, parse_statement(p));
    p->depth--;
    return choice;
}

static bool is_operand(const gk_groovy_token *token) {
    return !token->starts_line && !is(token, "else") &&
           (token->kind == GK_GROOVY_TOKEN_WORD || token->kind == GK_GROOVY_TOKEN_STRING ||
            is(token, "\"") || is(token, "["));
}

/* Parses an assignment, whose variable may have `def` or a type before it. Returns NULL if the
 * statement is not one. */
static const gk_groovy *parse_assignment(parser *p) {
    size_t words = 0;
    while (words < 3 && p->at[words]->kind == GK_GROOVY_TOKEN_WORD &&
           !(words && p->at[words]->starts_line))
        words++;
    bool bare = words == 2 && is(*p->at, "def") && !is(p->at[2], "(");
    if (!words || !(bare || is(p->at[words], "=") || is(p->at[words], "+="))) return NULL;
    p->at += words;
    const gk_groovy *name = new_node(p, GK_GROOVY_NAME, p->at[-1]->text, NULL);
    gk_groovy *assignment = new_node(p, GK_GROOVY_ASSIGN, name->text, NULL);
    if (accept(p, "+=")) {
        gk_groovy *sum = new_node(p, GK_GROOVY_OPERATOR, "+", name);
        add_child(p, sum, parse_expression(p));
        add_child(p, assignment, sum);
    } else if (accept(p, "=")) {
        add_child(p, assignment, parse_expression(p));
    }
    return assignment;
}

static void refuse_code(parser *p) {
    static const char *const words[] = {"for", "while", "switch", "try", "class", "return", "def"};
    gk_translator_locate(p->tr, p->path, (*p->at)->line);
    for (size_t i = 0; i < GK_COUNT(words); i++)
        if (is(*p->at, words[i]))
            gk_translator_fail(
                p->tr,
                "\"%s\" is code, which is never run; write each load out, or in a mapping "
                "give a source a glob for its file, and reshape its rows with let",
                words[i]);
}

static const gk_groovy *parse_statement(parser *p) {
    if (accept(p, "if")) return parse_if(p);
    if (accept(p, "throw")) return new_node(p, GK_GROOVY_OPERATOR, "throw", parse_expression(p));
    const gk_groovy *assignment = parse_assignment(p);
    if (assignment) return assignment;
    refuse_code(p);
    if ((*p->at)->kind != GK_GROOVY_TOKEN_WORD || !is_operand(p->at[1])) return parse_expression(p);
    /* This is a call without parentheses. */
    gk_groovy *call = new_node(p, GK_GROOVY_CALL, take_word(p), NULL);
    parse_arguments(p, call);
    return call;
}

gk_ptrs gk_groovy_parse_block(gk_translator *tr, const gk_groovy *block) {
    parser p = {tr, block->path, block->tokens, 0};
    gk_ptrs statements = {0};
    while ((*p.at)->kind != GK_GROOVY_TOKEN_END && !(block->text && is(*p.at, "}"))) {
        if (accept(&p, "import"))
            while ((*p.at)->kind != GK_GROOVY_TOKEN_END && !(*p.at)->starts_line && !is(*p.at, ";"))
                p.at++;
        else if (!accept(&p, ";"))
            gk_ptrs_add(tr, &statements, parse_statement(&p));
    }
    return statements;
}

const gk_groovy *gk_groovy_parse_file(gk_translator *tr, const char *path, const char *text) {
    gk_groovy *file = gk_translator_alloc(tr, sizeof *file);
    *file = (gk_groovy){GK_GROOVY_BLOCK, .path = path, .line = 1,
                        .tokens = gk_groovy_lex(tr, path, text)};
    return file;
}
