#include "dialect/neo4j/constraints.h"

#include "base/text.h"
#include "builder/bases.h"
#include "dialect/neo4j/base_spaces.h"
#include "dialect/neo4j/id_spaces.h"
#include "dialect/neo4j/row_tests.h"

/* What the files and the bases say of one key space, with regard to one statement. */
typedef struct {
    const char *name;
    bool may_have_label;
    bool may_lack_label;
    bool is_key;           /* The statement's properties are its key. */
    bool has_other_source; /* A base, or a header with other ids, gives one of them. */
    gk_yaml *properties;   /* those of the statement's that its nodes may have */
    bool base_may_violate; /* A base may have a node with the label that lacks one of them. */
} space_facts;

static space_facts *facts_of(gk_translator *tr, gk_ptrs *all, const char *name) {
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(((space_facts *)all->items[i])->name, name) == 0) return all->items[i];
    space_facts *facts = gk_translator_alloc(tr, sizeof *facts);
    *facts = (space_facts){name, .properties = gk_yaml_new_list(tr)};
    gk_ptrs_add(tr, all, facts);
    return facts;
}

/* Returns the properties of a header's ids, with an empty text for each that has none. */
static const gk_yaml *id_names(gk_translator *tr, const gk_neo4j_header *header) {
    gk_yaml *names = gk_yaml_new_list(tr);
    for (size_t i = 0; i < header->cells[GK_CELL_ID].count; i++) {
        const char *name = gk_header_at(header, GK_CELL_ID, i)->name;
        gk_yaml_add_text(tr, names, name ? name : "");
    }
    return names;
}

static void add_run_facts(gk_translator *tr, const gk_schema_statement *statement,
                          const gk_file_run *run, space_facts *facts) {
    const gk_neo4j_header *header = run->header;
    bool by_flag = gk_yaml_has(run->names, statement->label);
    facts->may_have_label |= by_flag || header->cells[GK_CELL_LABEL].count;
    facts->may_lack_label |= !by_flag || header->cells[GK_CELL_REMOVE_LABEL].count;
    facts->is_key |=
        !run->spaces[0]->hidden_key &&
        gk_yaml_same_set(gk_yaml_get(gk_emit_label(tr, facts->name), "key"), statement->properties);
    for (size_t i = 0; i < statement->properties->count; i++) {
        const char *property = gk_yaml_text_at(statement->properties, i);
        if (!header->members && !gk_header_find(header, property)) continue;
        gk_yaml_add_once(tr, facts->properties, property);
        facts->has_other_source |= !gk_yaml_same_set(id_names(tr, header), statement->properties);
    }
}

static void add_base_facts(gk_translator *tr, const gk_schema_statement *statement,
                           const gk_base_space *base, space_facts *facts) {
    const gk_key_space *space = base->space;
    uint64_t labelled = gk_base_count_label(base, statement->label);
    gk_yaml *key = gk_yaml_new_list(tr);
    for (size_t i = 0; !space->hidden_key && i < space->key_count; i++)
        gk_yaml_add_text(tr, key, space->key[i].name);
    facts->may_have_label |= labelled > 0;
    facts->may_lack_label |= labelled < space->count;
    facts->is_key |= gk_yaml_same_set(key, statement->properties);
    for (size_t i = 0; i < statement->properties->count; i++) {
        const char *property = gk_yaml_text_at(statement->properties, i);
        uint64_t count = gk_base_count_property(base, property);
        if (count || gk_yaml_has(key, property)) gk_yaml_add_once(tr, facts->properties, property);
        facts->has_other_source |= count > 0;
        facts->base_may_violate |= labelled && count < space->count;
    }
}

/* Returns the space_facts of every key space that has nodes from the files or the bases. */
static gk_ptrs gather_facts(gk_neo4j_import *import, const gk_schema_statement *statement) {
    gk_translator *tr = import->tr;
    gk_ptrs bases = gk_neo4j_base_spaces(tr);
    gk_ptrs all = {0};
    for (size_t i = 0; i < import->runs.count; i++) {
        const gk_file_run *run = import->runs.items[i];
        if (!run->header->edges)
            add_run_facts(tr, statement, run, facts_of(tr, &all, run->spaces[0]->name));
    }
    for (size_t i = 0; i < bases.count; i++) {
        const gk_base_space *base = bases.items[i];
        add_base_facts(tr, statement, base, facts_of(tr, &all, base->space->name));
    }
    return all;
}

static void warn_at(gk_translator *tr, const char *text) {
    gk_translator_warn(tr, "%s:%zu: %s", tr->at.path, tr->at.line, text);
}

/* Returns whether the properties are the ids of the only key space that may have them with the
 * label, which makes them unique at no cost. */
static bool are_the_ids(const gk_schema_statement *statement, const gk_ptrs *spaces) {
    size_t holders = 0;
    size_t keys = 0;
    for (size_t i = 0; i < spaces->count; i++) {
        const space_facts *facts = spaces->items[i];
        bool holds = facts->may_have_label &&
                     (facts->is_key || facts->properties->count == statement->properties->count);
        holders += holds;
        keys += holds && (facts->is_key || !facts->has_other_source);
    }
    return holders == 1 && keys == 1;
}

/* Adds the index, or the uniqueness that implies one, to each key space that may have the label. */
static void add_indexes(gk_translator *tr, const gk_schema_statement *statement,
                        const gk_ptrs *spaces) {
    bool found = false;
    bool needs_check = statement->unique && !are_the_ids(statement, spaces);
    for (size_t i = 0; i < spaces->count; i++) {
        const space_facts *facts = spaces->items[i];
        if (!facts->may_have_label) continue;
        found = true;
        if (needs_check) {
            gk_yaml *unique = gk_yaml_add_map(tr, gk_emit_label(tr, facts->name), "unique");
            gk_yaml_set_text(tr, unique, "label", statement->label);
            gk_yaml_set(tr, unique, "properties", statement->properties);
        } else if (!facts->is_key && (!statement->unique || facts->properties->count)) {
            gk_emit_index(tr, gk_emit_label(tr, facts->name), statement->properties);
        }
    }
    if (!found)
        warn_at(tr,
                gk_translator_format(
                    tr, "no file of --nodes has the label %s, so nothing is indexed or kept unique",
                    gk_quote_name(statement->label).text));
}

/* Returns whether a cell's empty string is a value. A cell without a type has that of the base. */
static bool keeps_empty(gk_neo4j_import *import, const gk_file_run *run,
                        const gk_header_cell *cell) {
    const char *type = gk_header_cell_type(cell);
    if (cell->type)
        return strcmp(type, "string") == 0 || (import->flags.empty_arrays && strchr(type, '['));
    gk_ptrs bases = gk_neo4j_base_spaces(import->tr);
    for (size_t i = 0; !run->header->edges && i < bases.count; i++) {
        const gk_key_space *space = ((gk_base_space *)bases.items[i])->space;
        gk_type_code code = gk_uses_code(space->properties, space->property_count, cell->name);
        if (strcmp(space->name, run->spaces[0]->name) == 0 && code && code != GK_STRING)
            return false;
    }
    return true;
}

/* Tests whether a row gives no value for a property. A row without its whole id is bad anyway. */
static const char *test_lacks(gk_neo4j_import *import, const gk_file_run *run,
                              const char *property) {
    gk_translator *tr = import->tr;
    const gk_neo4j_header *header = run->header;
    const gk_header_cell *cell = gk_header_find(header, property);
    const gk_id_space *space = run->spaces[0];
    bool is_id =
        !header->edges && header->cells[GK_CELL_ID].count == 1 &&
        ((cell && cell->kind == GK_CELL_ID) ||
         (space->base_key && !space->hidden_key && strcmp(space->base_key->name, property) == 0));
    if (is_id) return gk_test_constant(false);
    if (!cell && header->members)
        return gk_translator_format(tr, "%s[%s] IS NULL", gk_quote_identifier(tr, header->members),
                                    gk_quote_literal(tr, property));
    if (!cell) return gk_test_constant(true);
    return keeps_empty(import, run, cell)
               ? gk_translator_format(tr, "%s IS NULL", gk_quote_identifier(tr, cell->column))
               : gk_test_not(tr, gk_test_filled(tr, cell));
}

/* Adds the checks of one property to a run. `facts` is NULL for relationships. An update does not
 * say which labels its node has already, so a removal is refused wherever the node may have it. */
static void require_in_run(gk_neo4j_import *import, const gk_schema_statement *statement,
                           const gk_file_run *run, const space_facts *facts, const char *property) {
    gk_translator *tr = import->tr;
    const char *label = statement->label;
    const char *rule =
        gk_translator_format(tr, "the constraint %s%sat %s:%zu requires %s of every %s",
                             statement->name ? statement->name : "", statement->name ? " " : "",
                             tr->at.path, tr->at.line, gk_quote_name(property).text, label);
    const char *lacks = test_lacks(import, run, property);
    const char *named = gk_test_named(import, run, label);
    const char *creates = gk_test_action(tr, run, GK_ROW_CREATES);
    const char *updates = gk_test_action(tr, run, GK_ROW_UPDATES);
    const char *kept = gk_test_not(tr, gk_test_lists(import, run, GK_CELL_REMOVE_LABEL, label));
    const char *in_scope = facts ? gk_test_or(tr, kept, named) : named;
    const char *removes =
        gk_test_and(tr, gk_test_or(tr, creates, updates),
                    gk_test_lists(import, run, GK_CELL_REMOVE_PROPERTY, property));
    gk_emit_row_check(tr, run, "reject",
                      gk_translator_format(tr, "%s, so it cannot be removed", rule),
                      gk_test_and(tr, gk_test_and(tr, removes, lacks), in_scope));
    gk_emit_row_check(
        tr, run, "reject",
        gk_translator_format(tr, "%s; fill it in%s", rule,
                             tr->mapping->bases.count
                                 ? ", or to change one that exists set the :ACTION to UPDATE"
                                 : ""),
        gk_test_and(tr, gk_test_and(tr, creates, lacks), named));
    if (facts && facts->may_lack_label)
        gk_emit_row_check(tr, run, "warn",
                          "give a node a label without a property that --schema requires of it; "
                          "whether the node has that already is not checked",
                          gk_test_and(tr, gk_test_and(tr, updates, lacks), named));
}

/* Returns whether a base may have a relationship of the statement's type without a property. */
static bool base_edges_may_lack(gk_translator *tr, const gk_schema_statement *statement,
                                const char *property) {
    for (size_t i = 0; i < tr->mapping->bases.count; i++) {
        const gk_edge_type *type =
            gk_schema_edge_type(gk_store_schema(tr->mapping->bases.stores[i]), statement->label);
        if (type && gk_count_uses(type->properties, type->property_count, property) < type->count)
            return true;
    }
    return false;
}

/* Returns whether --create-missing-nodes may make nodes with the label but not the properties. */
static bool may_create_bare_nodes(const gk_neo4j_import *import, const space_facts *facts) {
    return import->flags.create_missing && facts->may_have_label && !facts->may_lack_label &&
           !facts->is_key;
}

static void require(gk_neo4j_import *import, const gk_schema_statement *statement,
                    gk_ptrs *spaces) {
    gk_translator *tr = import->tr;
    bool base_may_violate = false;
    for (size_t i = 0; i < statement->properties->count; i++) {
        const char *property = gk_yaml_text_at(statement->properties, i);
        base_may_violate |= statement->edges && base_edges_may_lack(tr, statement, property);
        for (size_t j = 0; j < import->runs.count; j++) {
            const gk_file_run *run = import->runs.items[j];
            if (run->header->edges != statement->edges) continue;
            const space_facts *facts =
                statement->edges ? NULL : facts_of(tr, spaces, run->spaces[0]->name);
            if (!facts || facts->may_have_label)
                require_in_run(import, statement, run, facts, property);
        }
    }
    for (size_t i = 0; i < spaces->count; i++) {
        const space_facts *facts = spaces->items[i];
        base_may_violate |= facts->base_may_violate;
        if (may_create_bare_nodes(import, facts))
            warn_at(tr, "this constraint is not checked for the nodes of --create-missing-nodes");
    }
    if (base_may_violate)
        warn_at(tr, "this constraint is checked in the rows, but not in the base, where some may "
                    "lack the property");
}

void gk_neo4j_apply_statement(gk_neo4j_import *import, const gk_schema_statement *statement) {
    gk_translator *tr = import->tr;
    bool complete = statement->label && statement->properties->count;
    if (!statement->constraint && (!complete || statement->edges || statement->has_other_kind)) {
        gk_translator_note(
            tr, "%s:%zu: this index is not built; a store indexes the values of vertices",
            tr->at.path, tr->at.line);
        return;
    }
    if (statement->constraint && !(complete && (statement->unique || statement->required))) {
        warn_at(tr, "this constraint is not checked; only IS UNIQUE, IS NOT NULL and IS KEY are");
        return;
    }
    gk_ptrs spaces = statement->edges ? (gk_ptrs){0} : gather_facts(import, statement);
    if (statement->edges && statement->unique)
        warn_at(tr, "the uniqueness of relationships is not checked");
    else if (statement->unique || !statement->constraint)
        add_indexes(tr, statement, &spaces);
    if (statement->required && import->edge_ids)
        warn_at(tr,
                "the existence of properties is not checked in Neptune's files, whose rows merge");
    else if (statement->required)
        require(import, statement, &spaces);
}
