#include "dialect/neo4j/schema.h"

#include "base/text.h"
#include "dialect/common/text_file.h"
#include "dialect/neo4j/id_spaces.h"
#include "expr/parse/lexer.h"

typedef struct {
    bool constraint;
    bool unique;
    bool has_other_kind; /* It is a kind of index that a store does not have. */
    const char *label;
    gk_yaml *properties;
} statement;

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

/* Advances the translator's line past some text. */
static void count_lines(gk_translator *tr, const char *start, const char *end) {
    for (const char *at = start; at < end; at++)
        tr->at.line += *at == '\n';
}

/* Reads a statement, and returns the token that ends it. */
static const gk_token *read_statement(gk_translator *tr, const gk_token *at, statement *found) {
    bool known = is(at, "create") && (is(at + 1, "index") || is(at + 1, "constraint") ||
                                      (!ends_statement(at + 1) && is(at + 2, "index")));
    if (!known)
        gk_translator_fail(
            tr, "only CREATE INDEX and CREATE CONSTRAINT are supported; remove this statement");
    found->constraint = is(at + 1, "constraint");
    found->has_other_kind = is(at + 1, "fulltext") || is(at + 1, "vector") || is(at + 1, "lookup");
    bool options = false;
    for (at++; !ends_statement(at) && !starts_another(at); at++) {
        options |= is(at, "options") && is(at + 1, "{");
        if (options) continue;
        if (is(at - 1, "."))
            gk_yaml_add_once(tr, found->properties, gk_translator_copy(tr, at->text));
        if (is(at - 1, ":") && !found->label) found->label = gk_translator_copy(tr, at->text);
        found->has_other_kind |= is(at, "[") && !found->label;
        found->unique |=
            !is(at - 1, ".") && found->properties->count && (is(at, "unique") || is(at, "key"));
    }
    return at;
}

static bool may_have_label(const gk_id_space *space, const char *label) {
    for (size_t i = 0; i < space->runs.count; i++) {
        const gk_file_run *run = space->runs.items[i];
        if (gk_yaml_has(run->names, label) || run->header->cells[GK_CELL_LABEL].count) return true;
    }
    return false;
}

/* Indexes the properties in every key space that may have the label. Returns whether they are the
 * key of the only such space, which makes them unique. */
static bool add_indexes(gk_neo4j_import *import, const statement *found) {
    gk_translator *tr = import->tr;
    size_t spaces = 0;
    size_t keys = 0;
    for (size_t i = 0; i < import->spaces.count; i++) {
        const gk_id_space *space = import->spaces.items[i];
        if (!may_have_label(space, found->label)) continue;
        gk_yaml *entry = gk_emit_label(tr, space->name);
        bool key = gk_yaml_equal(gk_yaml_get(entry, "key"), found->properties);
        spaces++;
        keys += key;
        if (!key) gk_emit_index(tr, entry, found->properties);
    }
    if (spaces == 0)
        gk_translator_warn(tr, "%s:%zu: no file of --nodes has the label %s, so nothing is indexed",
                           tr->at.path, tr->at.line, gk_quote_name(found->label).text);
    return spaces == 1 && keys == 1;
}

static void apply_statement(gk_neo4j_import *import, const statement *found) {
    gk_translator *tr = import->tr;
    bool indexed = !found->has_other_kind && found->label && found->properties->count &&
                   (found->unique || !found->constraint);
    bool holds = indexed && add_indexes(import, found);
    if (found->constraint && !holds)
        gk_translator_warn(tr,
                           "%s:%zu: this constraint is not checked; only ids are held to be unique",
                           tr->at.path, tr->at.line);
    else if (!indexed)
        gk_translator_note(
            tr, "%s:%zu: this index is not built; a store indexes the values of vertices",
            tr->at.path, tr->at.line);
}

void gk_neo4j_read_schema(gk_neo4j_import *import, const char *path) {
    gk_translator *tr = import->tr;
    const char *text = gk_text_file_load(tr, path);
    size_t offset = 0;
    const char *fault = gk_lex(gk_bytes_of(text), false, tr->dec.arena, &tr->scratch, &offset);
    const gk_token *at = (const void *)gk_translator_take_scratch(tr);
    gk_translator_locate(tr, gk_translator_copy(tr, gk_bytes_of(path)), 1);
    if (fault) {
        count_lines(tr, text, text + offset);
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
        statement found = {.properties = gk_yaml_new_list(tr)};
        count_lines(tr, text + offset, text + at->offset);
        offset = at->offset;
        at = read_statement(tr, at, &found);
        apply_statement(import, &found);
    }
}
