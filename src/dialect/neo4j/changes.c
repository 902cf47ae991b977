#include "dialect/neo4j/changes.h"

#include "base/text.h"
#include "dialect/neo4j/row_tests.h"

static bool has_action(const gk_neo4j_header *header) {
    return header->cells[GK_CELL_ACTION].count;
}

/* Returns whether a run's rows may have to find relationships that exist. */
static bool matches_edges(const gk_file_run *run) {
    return run->header->edges && gk_header_has_changes(run->header);
}

/* Returns the properties that have {identifier:true}. */
static gk_yaml *identifiers_of(gk_translator *tr, const gk_neo4j_header *header) {
    gk_yaml *names = gk_yaml_new_list(tr);
    for (size_t i = 0; i < header->all.count; i++) {
        const gk_header_cell *cell = header->all.items[i];
        if (!cell->identifier || gk_text_is_word(gk_bytes_of(cell->identifier), "false")) continue;
        if (!header->edges || !cell->name ||
            !gk_text_is_word(gk_bytes_of(cell->identifier), "true"))
            gk_translator_fail(tr,
                               "the column %s cannot be an identifier; write {identifier:true}, "
                               "and only on a property of relationships",
                               gk_quote_name(cell->column).text);
        gk_yaml_add_text(tr, names, cell->name);
    }
    return names;
}

static void check_header(gk_neo4j_import *import, const gk_neo4j_header *header) {
    gk_translator *tr = import->tr;
    gk_translator_locate(tr, header->path, header->line);
    if (import->edge_ids)
        gk_translator_fail(tr, "Neptune's files have no :ACTION, :-LABEL or :-PROPERTY; remove "
                               "that column, or the :ID of the relationships");
    if (!header->edges && !header->cells[GK_CELL_ID].count)
        gk_translator_fail(
            tr, "the header has no :ID by which to find the nodes that it changes; add one");
    if (header->edges && !has_action(header))
        gk_translator_fail(tr, "without :ACTION every row creates a relationship, so :-PROPERTY "
                               "would remove nothing; add an :ACTION column with UPDATE");
    identifiers_of(tr, header);
    if (!tr->mapping->bases.count)
        gk_translator_warn(
            tr, "%s has changes, but there is no --base, so they apply only to earlier rows",
            header->path);
}

/* The examples in Neo4j's manual write (label:Person) for {label:Person}. */
static void read_labels_in_parentheses(const gk_neo4j_header *header) {
    static const char prefix[] = "label:";
    for (size_t i = 0; i < header->all.count; i++) {
        gk_header_cell *cell = header->all.items[i];
        if (!cell->space || strncmp(cell->space, prefix, strlen(prefix)) != 0) continue;
        cell->label = cell->space + strlen(prefix);
        cell->label += strspn(cell->label, " ");
        cell->space = NULL;
    }
}

void gk_neo4j_detect_changes(gk_neo4j_import *import) {
    const gk_neo4j_flags *flags = &import->flags;
    gk_ptrs ordered = {0};
    import->incremental = flags->incremental || flags->stage || flags->update_all;
    for (size_t edges = 0; edges < 2; edges++)
        for (size_t i = 0; i < import->runs.count; i++) {
            const gk_file_run *run = import->runs.items[i];
            if (run->header->edges != edges) continue;
            gk_ptrs_add(import->tr, &ordered, run);
            if (!gk_header_has_changes(run->header)) continue;
            check_header(import, run->header);
            import->incremental = true;
            import->matches_edges |= matches_edges(run);
        }
    if (!import->incremental) return;
    import->runs = ordered;
    for (size_t i = 0; i < ordered.count; i++)
        read_labels_in_parentheses(((gk_file_run *)ordered.items[i])->header);
}

/* Adds a column that has a name where a test holds, and returns a reference to it for a list of
 * names. The name is in a list, so that it is not split. */
static const gk_yaml *name_where(gk_translator *tr, const gk_file_run *run, const char *column,
                                 const char *name, const char *test) {
    gk_yaml_set_text(
        tr, gk_yaml_ensure_map(tr, run->source, "let"), column,
        gk_translator_format(tr, "CASE WHEN %s THEN [%s] END", test, gk_quote_literal(tr, name)));
    return gk_emit_name_spec(tr, column, NULL);
}

const gk_yaml *gk_neo4j_flag_label(gk_neo4j_import *import, const gk_file_run *run,
                                   const char *label) {
    gk_translator *tr = import->tr;
    if (!run->header->cells[GK_CELL_REMOVE_LABEL].count) return gk_yaml_new_text(tr, label);
    return name_where(tr, run, gk_translator_format(tr, "label %s of the flag", label), label,
                      gk_test_not(tr, gk_test_lists(import, run, GK_CELL_REMOVE_LABEL, label)));
}

/* Any text in name:-PROPERTY removes the property, which may surprise where that text is false. */
static const gk_yaml *named_removal(gk_translator *tr, const gk_file_run *run,
                                    const gk_header_cell *cell) {
    gk_emit_row_check(
        tr, run, "warn",
        "remove a property though their :-PROPERTY says no; only an empty field keeps it",
        gk_translator_format(tr,
                             "toLower(trim(coalesce(toString(%s), ''))) IN ['false', 'no', '0']",
                             gk_quote_identifier(tr, cell->column)));
    return name_where(tr, run, gk_translator_format(tr, "name from %s", cell->column),
                      cell->removes, gk_test_filled(tr, cell));
}

static void add_removals(gk_translator *tr, const gk_file_run *run, gk_cell_kind kind,
                         const char *key, gk_yaml *rule) {
    for (size_t i = 0; i < run->header->cells[kind].count; i++) {
        const gk_header_cell *cell = gk_header_at(run->header, kind, i);
        gk_yaml_add(tr, gk_yaml_ensure_list(tr, rule, key),
                    cell->removes ? named_removal(tr, run, cell)
                                  : gk_emit_name_spec(tr, cell->column, NULL));
    }
}

static void add_actions(gk_translator *tr, const gk_file_run *run, gk_yaml *rule) {
    const char *updates = gk_test_action(tr, run, GK_ROW_UPDATES);
    const char *deletes = gk_test_action(tr, run, GK_ROW_DELETES);
    const char *known =
        gk_test_or(tr, gk_test_action(tr, run, GK_ROW_CREATES), gk_test_or(tr, updates, deletes));
    gk_yaml_set_text(tr, rule, "update", updates);
    gk_yaml_set_text(tr, rule, "delete", deletes);
    gk_emit_row_check(tr, run, "reject",
                      "the :ACTION is unknown; write CREATE, UPDATE, DELETE, C, U, D or nothing",
                      gk_test_not(tr, known));
}

/* A program that quotes every field writes "" where it means to change nothing. */
static void warn_of_empty_strings(gk_neo4j_import *import, const gk_file_run *run) {
    gk_translator *tr = import->tr;
    const gk_neo4j_header *header = run->header;
    const char *any = gk_test_constant(false);
    if (header->table || import->flags.ignore_empty) return;
    for (size_t i = 0; i < header->cells[GK_CELL_PROPERTY].count; i++) {
        const gk_header_cell *cell = gk_header_at(header, GK_CELL_PROPERTY, i);
        if (cell->type) continue;
        gk_buf_format(&tr->scratch, "%s%s", tr->scratch.size ? ", " : "",
                      gk_quote_identifier(tr, cell->column));
    }
    if (tr->scratch.size)
        any =
            gk_translator_format(tr, "coalesce('' IN [%s], false)", gk_translator_take_scratch(tr));
    gk_emit_row_check(tr, run, "warn",
                      "update a property to the empty string; if \"\" means no change, set "
                      "--ignore-empty-strings",
                      gk_test_and(tr, gk_test_action(tr, run, GK_ROW_UPDATES), any));
}

/* Returns the one type that a run's relationships have, or GK_ANY_NAME. */
static const char *type_of(const gk_file_run *run) {
    return run->header->cells[GK_CELL_TYPE].count || !run->names->count
               ? GK_ANY_NAME
               : gk_yaml_text_at(run->names, 0);
}

/* A mapping matches the edges of a type in one way, so runs that may share a type must agree. */
static void check_same_identifiers(gk_neo4j_import *import, const gk_file_run *run,
                                   const gk_yaml *identifiers) {
    for (size_t i = 0; import->runs.items[i] != run; i++) {
        const gk_file_run *other = import->runs.items[i];
        if (!matches_edges(other) ||
            !(gk_same_text(type_of(run), type_of(other)) ||
              gk_same_text(type_of(run), GK_ANY_NAME) || gk_same_text(type_of(other), GK_ANY_NAME)))
            continue;
        if (!gk_yaml_same_set(identifiers, identifiers_of(import->tr, other->header)))
            gk_translator_fail(
                import->tr,
                "the columns with {identifier:true} differ from those of %s, which may have the "
                "same types; mark the same ones, give each file its one type as in "
                "--relationships=TYPE=FILE, or apply them in two builds",
                other->header->path);
    }
}

/* A type that is unique in a base is matched by its own properties. Returns whether all of the
 * run's relationships have such a type. */
static bool check_unique_types(gk_neo4j_import *import, const gk_file_run *run,
                               const gk_yaml *identifiers) {
    gk_translator *tr = import->tr;
    bool all_unique = false;
    for (size_t i = 0; i < tr->mapping->bases.count; i++) {
        const gk_schema *schema = gk_store_schema(tr->mapping->bases.stores[i]);
        for (const gk_edge_type *type = schema->edge_types;
             type < schema->edge_types + schema->edge_type_count; type++) {
            if (!type->unique) continue;
            all_unique |= gk_same_text(type->name, type_of(run));
            gk_yaml *identity = gk_yaml_new_list(tr);
            const char *words = "its ends";
            for (size_t j = 0; j < type->identity_count; j++) {
                gk_yaml_add_text(tr, identity, type->identity[j]);
                words = gk_translator_format(tr, "%s and %s", words, type->identity[j]);
            }
            if (gk_yaml_same_set(identifiers, identity)) continue;
            gk_emit_row_check(
                tr, run, "reject",
                gk_translator_format(tr,
                                     "the base tells each %s apart by %s; put {identifier:true} on "
                                     "no other property, and on all of those",
                                     type->name, words),
                gk_test_and(tr, gk_test_not(tr, gk_test_action(tr, run, GK_ROW_CREATES)),
                            gk_test_named(import, run, type->name)));
        }
    }
    return all_unique;
}

static void add_matching(gk_neo4j_import *import, const gk_file_run *run) {
    gk_translator *tr = import->tr;
    const gk_yaml *identifiers = identifiers_of(tr, run->header);
    check_same_identifiers(import, run, identifiers);
    for (size_t i = 0; i < run->header->cells[GK_CELL_REMOVE_PROPERTY].count; i++)
        gk_emit_row_check(
            tr, run, "reject",
            "a new relationship has no property to remove; set the :ACTION to UPDATE",
            gk_test_and(tr, gk_test_action(tr, run, GK_ROW_CREATES),
                        gk_test_filled(tr, gk_header_at(run->header, GK_CELL_REMOVE_PROPERTY, i))));
    if (check_unique_types(import, run, identifiers)) return;
    gk_yaml *entry = gk_emit_edge_type(tr, type_of(run));
    gk_yaml_set(tr, entry, "match", identifiers);
    if (import->flags.update_all) gk_yaml_set_text(tr, entry, "on_ambiguous", "all");
}

/* Says where rows that create nodes may not do what their author expects. */
static void explain_creation(gk_neo4j_import *import, const gk_file_run *run) {
    gk_translator *tr = import->tr;
    const char *label = gk_header_at(run->header, GK_CELL_ID, 0)->label;
    if (run->base_space && import->flags.skip_duplicates)
        gk_translator_warn(tr, "--skip-duplicate-nodes skips repeats among the rows, but a row for "
                               "a node of the base updates it");
    else if (run->base_space)
        gk_translator_note(tr, "a row that creates a node which the base has updates it");
    if (!label || (!has_action(run->header) && gk_header_has_changes(run->header))) return;
    const char *named = gk_test_or(tr, gk_test_constant(gk_yaml_has(run->names, label)),
                                   gk_test_lists(import, run, GK_CELL_LABEL, label));
    gk_emit_row_check(
        tr, run, "warn",
        gk_translator_format(tr,
                             "may create a node without the label %s, which {label:} does not "
                             "give; write --nodes=%s=FILE",
                             label, label),
        gk_test_and(tr, gk_test_action(tr, run, GK_ROW_CREATES), gk_test_not(tr, named)));
}

void gk_neo4j_add_changes(gk_neo4j_import *import, const gk_file_run *run, gk_yaml *rule) {
    gk_translator *tr = import->tr;
    if (!import->incremental) return;
    if (has_action(run->header)) add_actions(tr, run, rule);
    warn_of_empty_strings(import, run);
    add_removals(tr, run, GK_CELL_REMOVE_LABEL, "remove_labels", rule);
    add_removals(tr, run, GK_CELL_REMOVE_PROPERTY, "remove_properties", rule);
    /* Without this entry, a :TYPE that resembles a declared one would be taken for it. */
    if (run->header->cells[GK_CELL_TYPE].count) gk_emit_edge_type(tr, GK_ANY_NAME);
    if (matches_edges(run)) add_matching(import, run);
    if (!import->edge_ids && run->header->cells[GK_CELL_ID].count) explain_creation(import, run);
}
