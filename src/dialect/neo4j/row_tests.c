#include "dialect/neo4j/row_tests.h"

#define ACTION "action in capitals"

const char *gk_test_constant(bool value) {
    return value ? "true" : "false";
}

static bool is_always(const char *test, bool value) {
    return strcmp(test, gk_test_constant(value)) == 0;
}

const char *gk_test_not(gk_translator *tr, const char *test) {
    if (is_always(test, true) || is_always(test, false))
        return gk_test_constant(is_always(test, false));
    return gk_translator_format(tr, "NOT (%s)", test);
}

const char *gk_test_and(gk_translator *tr, const char *a, const char *b) {
    if (is_always(a, false) || is_always(b, true)) return a;
    if (is_always(b, false) || is_always(a, true)) return b;
    return gk_translator_format(tr, "%s AND %s", a, b);
}

const char *gk_test_or(gk_translator *tr, const char *a, const char *b) {
    if (is_always(a, true) || is_always(b, false)) return a;
    if (is_always(b, true) || is_always(a, false)) return b;
    return gk_translator_format(tr, "(%s OR %s)", a, b);
}

/* Returns the expression for a field as text without spaces around it, which is never null. */
static const char *trimmed(gk_translator *tr, const gk_header_cell *cell) {
    const char *column = gk_quote_identifier(tr, cell->column);
    return gk_translator_format(
        tr, cell->given ? "trim(coalesce(toString(%s), ''))" : "trim(coalesce(%s, ''))", column);
}

const char *gk_test_action(gk_translator *tr, const gk_file_run *run, gk_row_action action) {
    static const char *const words[] = {"'', 'C', 'CREATE'", "'U', 'UPDATE'", "'D', 'DELETE'"};
    if (!run->header->cells[GK_CELL_ACTION].count)
        return gk_test_constant(action == GK_ROW_CREATES);
    gk_yaml_set_text(
        tr, gk_yaml_ensure_map(tr, run->source, "let"), ACTION,
        gk_translator_format(tr, "toUpper(%s)",
                             trimmed(tr, gk_header_at(run->header, GK_CELL_ACTION, 0))));
    return gk_translator_format(tr, "`" ACTION "` IN [%s]", words[action]);
}

const char *gk_test_filled(gk_translator *tr, const gk_header_cell *cell) {
    if (cell->given && cell->given != GK_STRING)
        return gk_translator_format(tr, "%s IS NOT NULL", gk_quote_identifier(tr, cell->column));
    return gk_translator_format(tr, "%s <> ''", trimmed(tr, cell));
}

/* Returns the expression for the items of a field, which in a table may be a list already. */
static const char *items(gk_neo4j_import *import, const gk_header_cell *cell) {
    gk_translator *tr = import->tr;
    const char *delimiter = gk_neo4j_array_delimiter(&import->flags);
    if (cell->given & GK_LIST || cell->given == GK_JSON)
        return gk_translator_format(tr, "[item IN coalesce(%s, []) | coalesce(toString(item), '')]",
                                    gk_quote_identifier(tr, cell->column));
    return gk_translator_format(tr, "split(%s, %s)", trimmed(tr, cell),
                                gk_quote_literal(tr, delimiter));
}

const char *gk_test_lists(gk_neo4j_import *import, const gk_file_run *run, gk_cell_kind kind,
                          const char *name) {
    gk_translator *tr = import->tr;
    const char *test = gk_test_constant(false);
    for (size_t i = 0; i < run->header->cells[kind].count; i++) {
        const gk_header_cell *cell = gk_header_at(run->header, kind, i);
        if (!cell->removes)
            test =
                gk_test_or(tr, test,
                           gk_translator_format(tr, "any(item IN %s WHERE trim(item) = %s)",
                                                items(import, cell), gk_quote_literal(tr, name)));
        else if (strcmp(cell->removes, name) == 0)
            test = gk_test_or(tr, test, gk_test_filled(tr, cell));
    }
    return test;
}

/* A :TYPE takes the place of the flag's type, and a :-LABEL takes the flag's label away. */
const char *gk_test_named(gk_neo4j_import *import, const gk_file_run *run, const char *name) {
    gk_translator *tr = import->tr;
    bool by_flag = gk_yaml_has(run->names, name);
    if (run->header->cells[GK_CELL_TYPE].count)
        return gk_translator_format(tr, "%s IN [%s%s]",
                                    trimmed(tr, gk_header_at(run->header, GK_CELL_TYPE, 0)),
                                    gk_quote_literal(tr, name), by_flag ? ", ''" : "");
    const char *kept = gk_test_not(tr, gk_test_lists(import, run, GK_CELL_REMOVE_LABEL, name));
    return gk_test_or(tr, gk_test_and(tr, gk_test_constant(by_flag), kept),
                      gk_test_lists(import, run, GK_CELL_LABEL, name));
}

void gk_emit_row_check(gk_translator *tr, const gk_file_run *run, const char *key,
                       const char *message, const char *test) {
    if (is_always(test, false)) return;
    gk_yaml *checks = gk_yaml_ensure_map(tr, run->source, key);
    const gk_yaml *earlier = gk_yaml_get(checks, message);
    gk_yaml_set_text(tr, checks, message, earlier ? gk_test_or(tr, earlier->text, test) : test);
}
