#include "dialect/neo4j/id_spaces.h"

#include "base/text.h"
#include "builder/bases.h"
#include "dialect/neo4j/base_spaces.h"

static const char *describe_space(gk_translator *tr, const char *written) {
    return written ? gk_translator_format(tr, "the id space %s", gk_quote_name(written).text)
                   : "the global id space";
}

static gk_id_space *find_space(const gk_neo4j_import *import, const char *written) {
    for (size_t i = 0; i < import->spaces.count; i++) {
        gk_id_space *space = import->spaces.items[i];
        if (!space->keyless && !space->inherited && gk_same_text(space->written, written))
            return space;
    }
    return NULL;
}

static gk_id_space *find_inherited(const gk_neo4j_import *import, const char *name) {
    for (size_t i = 0; i < import->spaces.count; i++) {
        gk_id_space *space = import->spaces.items[i];
        if (space->inherited && gk_same_text(space->name, name)) return space;
    }
    return NULL;
}

/* Returns the first id of a run of nodes, or NULL. */
static const gk_header_cell *id_of(const gk_file_run *run) {
    return run->header->edges || !run->header->cells[GK_CELL_ID].count
               ? NULL
               : gk_header_at(run->header, GK_CELL_ID, 0);
}

static gk_id_space *add_space(gk_neo4j_import *import, const char *written,
                              const gk_neo4j_header *first) {
    gk_id_space *space = gk_translator_alloc(import->tr, sizeof *space);
    *space = (gk_id_space){written, written, first, .labels = gk_yaml_new_list(import->tr)};
    gk_ptrs_add(import->tr, &import->spaces, space);
    return space;
}

static const char *type_of(const gk_header_cell *cell) {
    return cell->type ? cell->type->text : "string";
}

/* Checks that a header's ids have the types and the parts of the space's first header, and hides
 * the key unless they also give the same properties. */
static void compare_ids(gk_translator *tr, gk_id_space *space, const gk_neo4j_header *header) {
    const gk_neo4j_header *first = space->first;
    size_t count = first->cells[GK_CELL_ID].count;
    bool same = header->cells[GK_CELL_ID].count == count;
    for (size_t i = 0; same && i < count; i++) {
        const gk_header_cell *own = gk_header_at(header, GK_CELL_ID, i);
        const gk_header_cell *other = gk_header_at(first, GK_CELL_ID, i);
        same = gk_same_text(type_of(own), type_of(other));
        space->hidden_key |= !own->name || !gk_same_text(own->name, other->name);
    }
    if (!same)
        gk_translator_fail(
            tr,
            "the ids here differ in their type or their parts from those of %s, though both are "
            "in %s; make them alike, or give each an id space, as in :ID(Person)",
            first->path, describe_space(tr, space->written));
}

/* Neo4j compares ids without a type as text, but stores them with the type of their column. An end
 * may be a float, as pandas makes of ints. */
static void note_id_columns(gk_id_space *space, const gk_neo4j_header *header, gk_cell_kind kind) {
    for (size_t i = 0; i < header->cells[kind].count; i++) {
        const gk_header_cell *cell = gk_header_at(header, kind, i);
        if (cell->type) continue;
        space->ids_typed |= kind == GK_CELL_ID && cell->given && cell->given != GK_STRING;
        space->ids_as_text |=
            cell->given != GK_INT && (kind == GK_CELL_ID || cell->given != GK_FLOAT);
    }
}

/* Finds the key space that a base has for an id space. The global id space has no name, so this
 * tries the name that it gets when labels are mixed, then its first label, and for an edge's end
 * the only key space of the only base. */
static bool find_in_bases(gk_neo4j_import *import, const char *written, const gk_yaml *labels,
                          gk_new_key_space *found) {
    gk_translator *tr = import->tr;
    gk_bases bases = tr->mapping->bases;
    const gk_schema *only = bases.count == 1 && !labels ? gk_store_schema(bases.stores[0]) : NULL;
    const char *names[] = {gk_neo4j_default_space(import),
                           gk_yaml_count(labels) ? gk_yaml_text_at(labels, 0) : NULL,
                           only && only->key_space_count == 1 ? only->key_spaces->name : NULL};
    bool known = false;
    for (size_t i = 0; !known && i < GK_COUNT(names); i++)
        known = (written || names[i]) &&
                gk_bases_space(bases, written ? written : names[i], tr->dec.arena, found) &&
                found->key_count;
    gk_translator_check(tr, GK_OK);
    return known;
}

/* Lets an id space keep its ids as properties, or not, as the base does. */
static void adopt_key(gk_neo4j_import *import, gk_id_space *space, const gk_new_key_space *base) {
    if (!import->incremental && space->hidden_key == base->hidden_key) return;
    for (size_t i = 0; i < space->runs.count; i++)
        gk_neo4j_check_base_key(import->tr, ((gk_file_run *)space->runs.items[i])->header,
                                base->name);
    if (space->ids_joined || base->key_count != space->first->cells[GK_CELL_ID].count) return;
    space->hidden_key = base->hidden_key;
    space->base_key = base->key;
}

/* Gives an id space the name of the key space that a base has for it, if any has. */
static void adopt_from_base(gk_neo4j_import *import, gk_id_space *space) {
    gk_new_key_space base;
    gk_yaml *common = gk_yaml_new_list(import->tr);
    if (space->keyless || !find_in_bases(import, space->name, space->labels, &base)) return;
    for (size_t i = 0; i < base.label_count; i++)
        if (gk_yaml_has(space->labels, base.labels[i]))
            gk_yaml_add_text(import->tr, common, base.labels[i]);
    space->name = base.name;
    space->labels = common;
    space->inherited = true;
    adopt_key(import, space, &base);
}

/* Finds the base's key space for each run of nodes. A run with nothing to go by, such as one for a
 * new label, stays with the others of its id space. */
static void find_base_spaces(gk_neo4j_import *import) {
    gk_file_run **runs = (gk_file_run **)import->runs.items;
    for (size_t i = 0; i < import->runs.count; i++) {
        const gk_neo4j_header *header = runs[i]->header;
        gk_translator_locate(import->tr, header->path, header->line);
        if (id_of(runs[i]))
            runs[i]->base_space =
                gk_neo4j_find_base_space(import, header, GK_CELL_ID, runs[i]->names);
    }
    for (size_t i = 0; i < import->runs.count; i++) {
        const gk_header_cell *id = id_of(runs[i]);
        for (size_t j = 0; id && !id->label && !runs[i]->base_space && j < import->runs.count; j++)
            if (id_of(runs[j]) && gk_same_text(id_of(runs[j])->space, id->space))
                runs[i]->base_space = runs[j]->base_space;
    }
}

static void assign_node_space(gk_neo4j_import *import, gk_file_run *run) {
    const gk_neo4j_header *header = run->header;
    bool keyless = !id_of(run);
    const char *written = keyless ? NULL : id_of(run)->space;
    gk_id_space *space = keyless           ? NULL
                         : run->base_space ? find_inherited(import, run->base_space)
                                           : find_space(import, written);
    for (size_t i = 0; keyless && i < import->spaces.count; i++) {
        gk_id_space *other = import->spaces.items[i];
        if (other->keyless && gk_yaml_equal(other->labels, run->names)) space = other;
    }
    if (!space) space = add_space(import, written, header);
    if (run->base_space) space->name = run->base_space;
    space->inherited = run->base_space != NULL;
    gk_yaml *common = gk_yaml_new_list(import->tr);
    for (size_t i = 0; i < run->names->count; i++)
        if (space->runs.count == 0 || gk_yaml_has(space->labels, gk_yaml_text_at(run->names, i)))
            gk_yaml_add(import->tr, common, run->names->items[i]);
    space->labels = common;
    space->keyless = keyless;
    space->loses_labels |= header->cells[GK_CELL_REMOVE_LABEL].count > 0;
    compare_ids(import->tr, space, header);
    note_id_columns(space, header, GK_CELL_ID);
    gk_ptrs_add(import->tr, &space->runs, run);
    run->spaces[0] = space;
}

static _Noreturn void fail_no_space(gk_neo4j_import *import, const gk_header_cell *cell) {
    gk_translator *tr = import->tr;
    gk_nearest nearest = {.wanted = cell->space ? cell->space : ""};
    for (size_t i = 0; i < import->spaces.count; i++) {
        const gk_id_space *space = import->spaces.items[i];
        if (space->written) gk_nearest_offer(&nearest, space->written);
    }
    gk_translator_fail(
        tr,
        "the column %s refers to %s, which no file of --nodes has ids in; %s, or "
        "make nodes of the ids with --create-missing-nodes",
        gk_quote_name(cell->column).text, describe_space(tr, cell->space),
        nearest.best ? gk_translator_format(tr, "name one that has, such as (%s)", nearest.best)
        : find_space(import, NULL) ? "leave the id space out"
                                   : "add such a file");
}

static size_t width_of(const gk_id_space *space) {
    return space->first->cells[GK_CELL_ID].count;
}

/* Adds an id space that only edges refer to. It gets a made-up header with `width` unnamed ids. */
static gk_id_space *add_space_without_nodes(gk_neo4j_import *import, const gk_neo4j_header *edges,
                                            gk_cell_kind kind, size_t width) {
    gk_neo4j_header *header = gk_translator_alloc(import->tr, sizeof *header);
    gk_header_cell *id = gk_translator_alloc(import->tr, sizeof *id);
    header->path = edges->path;
    header->line = edges->line;
    id->type = gk_neo4j_id_type(import, import->flags.id_type);
    for (size_t i = 0; i < width; i++)
        gk_ptrs_add(import->tr, &header->cells[GK_CELL_ID], id);
    gk_id_space *space = add_space(import, gk_header_at(edges, kind, 0)->space, header);
    space->hidden_key = true;
    return space;
}

/* Returns the id space of the files of nodes that an end refers to, or NULL if there are none. In
 * an incremental import, files of one id space may have gone to different key spaces. */
static gk_id_space *find_space_of_nodes(gk_neo4j_import *import, const gk_header_cell *end) {
    gk_id_space *found = NULL;
    for (size_t i = 0; i < import->runs.count; i++) {
        const gk_file_run *run = import->runs.items[i];
        const gk_header_cell *id = id_of(run);
        if (!id || !gk_same_text(id->space, end->space) ||
            (import->incremental && end->label && !gk_same_text(id->label, end->label)))
            continue;
        if (found && found != run->spaces[0])
            gk_translator_fail(
                import->tr,
                "the column %s may refer to the nodes of %s or of %s, which the base keeps apart; "
                "give each an id space, as in :ID(Person) and :START_ID(Person)",
                gk_quote_name(end->column).text, found->first->path, run->header->path);
        found = run->spaces[0];
    }
    return found;
}

/* Returns the id space for the key space that a base has for an end, or NULL. */
static gk_id_space *find_end_in_bases(gk_neo4j_import *import, const gk_neo4j_header *header,
                                      gk_cell_kind kind) {
    const char *name = import->incremental ? gk_neo4j_find_base_space(import, header, kind, NULL)
                                           : gk_header_at(header, kind, 0)->space;
    gk_new_key_space base;
    if ((import->incremental && !name) || !find_in_bases(import, name, NULL, &base)) return NULL;
    gk_id_space *space = find_inherited(import, base.name);
    if (!space) space = add_space_without_nodes(import, header, kind, base.key_count);
    space->name = base.name;
    space->inherited = true;
    return space;
}

static gk_id_space *assign_end_space(gk_neo4j_import *import, const gk_neo4j_header *header,
                                     gk_cell_kind kind) {
    gk_translator *tr = import->tr;
    const gk_header_cell *cell = gk_header_at(header, kind, 0);
    size_t count = header->cells[kind].count;
    gk_id_space *space = find_space_of_nodes(import, cell);
    if (!space) space = find_end_in_bases(import, header, kind);
    if (!space) space = find_space(import, cell->space);
    if (!space && !import->flags.create_missing) fail_no_space(import, cell);
    if (!space) space = add_space_without_nodes(import, header, kind, count);
    if (count != 1 && count != width_of(space))
        gk_translator_fail(
            tr,
            "there are %zu columns %s, but the ids of %s have %zu; give one column for "
            "each, or one for all",
            count, gk_quote_name(cell->column).text, space->first->path, width_of(space));
    space->ids_joined |= count < width_of(space);
    space->ids_split |= count > 1;
    if (space->ids_joined && space->ids_split)
        gk_translator_fail(
            tr,
            "some relationships give the parts of an id in %s in one column, and some "
            "in several; use several everywhere",
            describe_space(tr, space->written));
    note_id_columns(space, header, kind);
    space->hidden_key |= space->ids_joined;
    return space;
}

static bool is_taken(const gk_neo4j_import *import, const char *name) {
    for (size_t i = 0; i < import->spaces.count; i++)
        if (gk_same_text(((gk_id_space *)import->spaces.items[i])->name, name)) return true;
    return false;
}

static const char *choose_name(gk_neo4j_import *import, const gk_id_space *space) {
    const char *wanted =
        space->labels->count ? gk_yaml_text_at(space->labels, 0) : gk_neo4j_default_space(import);
    const char *name = wanted;
    for (size_t i = 2; is_taken(import, name); i++)
        name = gk_translator_format(import->tr, "%s_%zu", wanted, i);
    return name;
}

static void declare_key(gk_neo4j_import *import, const gk_id_space *space, gk_yaml *entry) {
    gk_translator *tr = import->tr;
    size_t count = space->ids_joined ? 1 : width_of(space);
    for (size_t i = 0; i < count; i++) {
        const gk_header_cell *cell = gk_header_at(space->first, GK_CELL_ID, i);
        const char *name = !space->hidden_key
                               ? (space->base_key ? space->base_key[i].name : cell->name)
                           : import->neptune ? "~id"
                           : count == 1      ? ":ID"
                                             : gk_translator_format(tr, ":ID %zu", i + 1);
        gk_yaml_add_text(tr, gk_yaml_ensure_list(tr, entry, "key"), name);
        if (cell->type && !space->ids_joined)
            gk_yaml_set(tr, gk_yaml_ensure_map(tr, entry, "types"), name, cell->type);
        else if (space->ids_typed && !space->inherited)
            gk_yaml_set_text(tr, gk_yaml_ensure_map(tr, entry, "types"), name,
                             space->ids_as_text || space->ids_joined ? "string" : "int");
    }
    if (space->hidden_key || space->inherited)
        gk_yaml_set_text(tr, entry, "keep_key", space->hidden_key ? "false" : "true");
    gk_yaml_set_text(tr, entry, "empty_key", "true");
    if (count > 1 && !space->base_key) gk_yaml_set_text(tr, entry, "partial_key", "true");
}

/* Declares Neptune's rule: rows with one id merge, and a property's values form a set unless some
 * header marks it as (single). */
static void declare_sets(gk_neo4j_import *import, const gk_id_space *space, gk_yaml *entry) {
    gk_translator *tr = import->tr;
    gk_yaml *rules = gk_yaml_ensure_map(tr, entry, "on_conflict");
    gk_yaml_set_text(tr, rules, GK_ANY_NAME, "collect");
    for (size_t i = 0; i < space->runs.count; i++) {
        const gk_neo4j_header *header = ((gk_file_run *)space->runs.items[i])->header;
        for (size_t j = 0; j < header->all.count; j++) {
            const gk_header_cell *cell = header->all.items[j];
            if (cell->single)
                gk_yaml_set_text(tr, rules, cell->name,
                                 import->flags.update_single ? "last" : "error");
        }
    }
    if (rules->count == 1) gk_yaml_set_text(tr, entry, "on_conflict", "collect");
}

/* Warns of ids that are probably meant for a base's nodes, but go to a new key space. */
static void warn_of_new_space(gk_neo4j_import *import, const gk_id_space *space) {
    gk_translator *tr = import->tr;
    gk_ptrs bases = gk_neo4j_base_spaces(tr);
    bool changes = false;
    for (size_t i = 0; i < space->runs.count; i++) {
        const gk_file_run *run = space->runs.items[i];
        const char *label = id_of(run)->label;
        changes |= gk_header_has_changes(run->header);
        for (size_t j = 0; label && !import->incremental && j < bases.count; j++)
            if (gk_base_count_label(bases.items[j], label))
                gk_translator_warn(tr,
                                   "the ids of %s go to the new key space %s; to find the base's "
                                   "nodes by {label:%s}, add --incremental",
                                   run->header->path, space->name, label);
    }
    if (!space->written || changes)
        gk_translator_warn(
            tr,
            "no base has the key space %s, so these ids update nothing; to do so, name "
            "one as in :ID(Person)",
            space->name);
}

static void declare_space(gk_neo4j_import *import, gk_id_space *space) {
    gk_translator *tr = import->tr;
    gk_translator_locate(tr, space->first->path, space->first->line);
    if (space->inherited && space->runs.count == 0) return;
    space->hidden_key |= space->ids_typed && space->ids_as_text;
    if (space->inherited || !import->incremental) adopt_from_base(import, space);
    if (!space->name) space->name = choose_name(import, space);
    if (space->loses_labels) space->labels = gk_yaml_new_list(tr);
    if (!space->keyless && !space->inherited && tr->mapping->bases.count)
        warn_of_new_space(import, space);
    if (strcmp(space->name, GK_ANY_NAME) == 0)
        gk_translator_fail(tr, "an id space may not be named *; rename it");
    gk_yaml *entry = gk_emit_label(tr, space->name);
    if (!space->keyless) declare_key(import, space, entry);
    if (space->inherited || !gk_yaml_equal(space->labels, gk_yaml_new_text(tr, space->name)))
        gk_yaml_set(tr, entry, "label", space->labels);
    if (import->neptune)
        declare_sets(import, space, entry);
    else if (!space->keyless)
        gk_yaml_set_text(tr, entry, "on_conflict",
                         !import->edge_ids             ? "reject"
                         : import->flags.update_single ? "last"
                                                       : "error");
}

static void assign_spaces(gk_neo4j_import *import, bool edges) {
    for (size_t i = 0; i < import->runs.count; i++) {
        gk_file_run *run = import->runs.items[i];
        const gk_neo4j_header *header = run->header;
        if (header->edges != edges) continue;
        gk_translator_locate(import->tr, header->path, header->line);
        if (edges) {
            run->spaces[0] = assign_end_space(import, header, GK_CELL_START);
            run->spaces[1] = assign_end_space(import, header, GK_CELL_END);
        } else {
            assign_node_space(import, run);
        }
    }
}

void gk_neo4j_declare_spaces(gk_neo4j_import *import) {
    if (import->incremental) find_base_spaces(import);
    assign_spaces(import, false);
    assign_spaces(import, true);
    for (size_t i = 0; i < import->spaces.count; i++)
        declare_space(import, import->spaces.items[i]);
}
