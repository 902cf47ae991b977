#include "dialect/neo4j/schema.h"

#include "base/text.h"
#include "dialect/common/text_file.h"
#include "dialect/neo4j/constraints.h"
#include "expr/parse/lexer.h"

static bool is(const gk_token *token, const char *text) {
    return (token->kind == GK_TOKEN_WORD || token->kind == GK_TOKEN_SYMBOL) &&
           gk_text_is_word(token->text, text);
}

static bool ends_statement(const gk_token *token) {
    return token->kind == GK_TOKEN_END || is(token, ";");
}

/* Returns whether the tokens are CYPHER 5 or CYPHER 25, which may stand before any statement. */
static bool names_version(const gk_token *token) {
    return is(token, "cypher") &&
           (gk_text_is_word(token[1].text, "5") || gk_text_is_word(token[1].text, "25"));
}

/* Returns whether a CREATE starts the next statement, where a semicolon was left out. After a dot
 * or a colon, the word is a name. */
static bool starts_another(const gk_token *token) {
    return is(token, "create") && !is(token - 1, ".") && !is(token - 1, ":") &&
           !ends_statement(token + 1) && token[1].kind == GK_TOKEN_WORD;
}

/* Reads what a constraint demands. The NOT NULL in a type such as LIST<STRING NOT NULL> is no
 * demand for the property, and exists(n.name) is that of Neo4j 4. */
static void read_demand(const gk_token *at, gk_schema_statement *found) {
    if (!found->constraint || !found->label || is(at - 1, ".")) return;
    bool key = found->properties->count && is(at, "key") && !is(at + 1, ".");
    found->unique |= key || (found->properties->count && is(at, "unique"));
    found->required |= key || (is(at, "is") && is(at + 1, "not") && is(at + 2, "null")) ||
                       (is(at, "exists") && is(at + 1, "("));
}

/* Reads a statement, and returns the token that ends it. */
static const gk_token *read_statement(gk_translator *tr, const gk_token *at,
                                      gk_schema_statement *found) {
    bool known = is(at, "create") && (is(at + 1, "index") || is(at + 1, "constraint") ||
                                      (!ends_statement(at + 1) && is(at + 2, "index")));
    if (!known)
        gk_translator_fail(
            tr, "only CREATE INDEX and CREATE CONSTRAINT are supported; remove this statement");
    found->constraint = is(at + 1, "constraint");
    found->has_other_kind = is(at + 1, "fulltext") || is(at + 1, "vector") || is(at + 1, "lookup");
    if (found->constraint && !ends_statement(at + 2) && !is(at + 2, "for") && !is(at + 2, "on") &&
        !is(at + 2, "if"))
        found->name = gk_translator_copy(tr, at[2].text);
    bool options = false;
    for (at++; !ends_statement(at) && !starts_another(at); at++) {
        options |= is(at, "options") && is(at + 1, "{");
        if (options) continue;
        if (is(at - 1, "."))
            gk_yaml_add_once(tr, found->properties, gk_translator_copy(tr, at->text));
        if (is(at - 1, ":") && !found->label) found->label = gk_translator_copy(tr, at->text);
        found->edges |= is(at, "[") && !found->label;
        read_demand(at, found);
    }
    return at;
}

void gk_neo4j_read_schema(gk_neo4j_import *import, const char *path) {
    gk_translator *tr = import->tr;
    gk_bytes text = gk_bytes_of(gk_text_file_load(tr, path));
    size_t offset = 0;
    const char *fault = gk_lex(text, false, tr->dec.arena, &tr->scratch, &offset);
    const gk_token *at = (const void *)gk_translator_take_scratch(tr);
    gk_translator_locate(tr, gk_translator_copy(tr, gk_bytes_of(path)), 1);
    if (fault) {
        tr->at.line = gk_line_at(text, offset);
        gk_translator_fail(tr, "%s", fault);
    }
    for (offset = 0; at->kind != GK_TOKEN_END;) {
        if (is(at, ";")) {
            at++;
            continue;
        }
        if (names_version(at)) {
            at += 2;
            continue;
        }
        gk_schema_statement found = {.properties = gk_yaml_new_list(tr)};
        tr->at.line += gk_line_at(gk_bytes_after(text, offset), at->offset - offset) - 1;
        offset = at->offset;
        at = read_statement(tr, at, &found);
        gk_neo4j_apply_statement(import, &found);
    }
}
