/* The steps of the translation, and its last: each part of a group becomes a source. */
#include "dialect/neo4j/neo4j.h"

#include "base/text.h"

#define JOINED_ID "joined id"

static const gk_advice advice = {
    .escape = "--legacy-style-quoting",
    .no_quote = "--quote=none",
    .encoding = "--input-encoding=",
    .null_marker = "--null-marker=",
    .extra_fields = "leave the last ones out with --ignore-extra-columns",
    .multiline = "--multiline-fields=true",
    .comment = "--skip-lines to the number of comment lines, or to 0",
    .missing_end = "set --skip-bad-relationships or --create-missing-nodes",
    .empty_end = "set --skip-bad-relationships",
    .no_type = "give one to the whole group, as in --relationships=TYPE=FILE",
    .repeat = "keep the first with --skip-duplicate-nodes",
    .conflict = "keep the last with --update-single-cardinality-properties",
};

static gk_node *columns_of(gk_tree *tree, const gk_vector *cells) {
    gk_node *columns = gk_tree_list(tree);
    for (size_t i = 0; i < cells->count; i++)
        gk_tree_add_text(tree, columns, ((const gk_header_cell *)cells->items[i])->column);
    return columns;
}

static void say_how_split(gk_import *import, const gk_part *part, gk_node *source) {
    gk_tree *tree = import->tree;
    const gk_neo4j_flags *flags = &import->flags;
    const gk_header *header = part->header;
    bool stated = !part->headed || header->renamed;
    size_t skip = part->skip + (stated && part->headed);
    gk_tree_set(tree, source, "delimiter", header->delimiter);
    if (flags->quote) gk_tree_set(tree, source, "quote", *flags->quote ? flags->quote : "none");
    if (flags->legacy_quoting) {
        gk_tree_set(tree, source, "escape", "backslash");
        gk_tree_set(tree, source, "escape_in_quotes", "true");
    }
    gk_tree_set(tree, source, "encoding", flags->encoding);
    if (skip) gk_tree_set(tree, source, "skip", gk_tree_format(tree, "%zu", skip));
    if (stated) gk_tree_put(tree, source, "header", columns_of(tree, &header->all));
    if (flags->multiline)
        gk_tree_set(tree, source, "multiline",
                    gk_text_is_word(gk_bytes_of(flags->multiline), "false") ? "false" : "true");
    if (stated && (flags->skip_lines || part->headed)) gk_tree_set(tree, source, "comment", "none");
    if (flags->skip_lines || flags->never_skip)
        gk_tree_set(tree, source, "keep_repeated_headers", "true");
    gk_tree_set(tree, source, "keep_quoted_blanks", "true");
    if (!import->edge_ids) gk_tree_set(tree, source, "missing_fields", "absent");
    if (flags->ignore_extra) gk_tree_set(tree, source, "extra_fields", "ignore");
}

static void say_how_spelled(gk_import *import, const gk_header *header, gk_node *source) {
    gk_tree *tree = import->tree;
    const gk_neo4j_flags *flags = &import->flags;
    bool trim = flags->trim || (import->neptune && !flags->never_trim);
    if (trim || flags->never_trim || !header->spaced)
        gk_tree_set(tree, source, "trim", trim ? "true" : "false");
    if (flags->ignore_empty) gk_tree_set(tree, source, "empty", "absent");
    if (flags->empty_arrays || import->neptune) gk_tree_set(tree, source, "empty_lists", "true");
    if (flags->nulls->count) gk_tree_put(tree, source, "nulls", flags->nulls);
    /* With another delimiter than the one that was expected, the file may be a spreadsheet's. */
    if (flags->delimiter || *header->delimiter == ',') {
        gk_tree_set(tree, source, "decimal", ".");
        gk_tree_set(tree, source, "thousands", "false");
    }
    gk_tree_set(tree, source, "list_delimiter",
                flags->array_delimiter ? flags->array_delimiter : ";");
    if (gk_same_text(flags->array_delimiter, ","))
        gk_tree_set(tree, source, "list_brackets", "false");
    if (import->neptune) gk_tree_set(tree, source, "list_escape", "true");
    gk_tree_set(tree, source, "timezone", flags->timezone);
    if (!import->neptune) gk_tree_set(tree, source, "ambiguous_time", "earlier");
    if (!import->edge_ids) gk_tree_set(tree, source, "neo4j_spellings", "true");
}

static void take_properties(gk_tree *tree, const gk_header *header, bool with_ids, gk_node *rule) {
    gk_tree_list_in(tree, rule, "properties");
    for (size_t i = 0; i < header->all.count; i++) {
        const gk_header_cell *cell = header->all.items[i];
        if (!cell->name || (cell->kind == GK_CELL_ID && !with_ids)) continue;
        gk_tree_take(tree, rule, cell->name, cell->column);
        if (cell->type)
            gk_tree_put(tree, gk_tree_map_in(tree, rule, "types"), cell->name, cell->type);
    }
}

static void add_labels(gk_import *import, const gk_part *part, gk_node *rule) {
    gk_tree *tree = import->tree;
    const gk_vector *columns = &part->header->cells[GK_CELL_LABEL];
    const char *fallback = import->neptune && part->names->count == 0 ? "vertex" : NULL;
    gk_node *labels = gk_tree_list(tree);
    for (size_t i = 0; i < part->names->count; i++)
        if (!gk_node_has(part->spaces[0]->labels, gk_node_item(part->names, i)))
            gk_tree_add(tree, labels, part->names->items[i]);
    for (size_t i = 0; i < columns->count; i++)
        gk_tree_add(
            tree, labels,
            gk_tree_naming(tree, gk_header_at(part->header, GK_CELL_LABEL, i)->column, fallback));
    if (fallback && columns->count == 0) gk_tree_add_text(tree, labels, fallback);
    if (labels->count) gk_tree_put(tree, rule, "extra_labels", labels);
}

/* An empty part adds nothing, and without any part there is no id. */
static const gk_node *join_id(gk_tree *tree, const gk_node *columns, gk_node *source) {
    const char *parts = gk_tree_variable(tree, gk_node_item(columns, 0));
    for (size_t i = 1; i < columns->count; i++)
        parts =
            gk_tree_format(tree, "%s, %s", parts, gk_tree_variable(tree, gk_node_item(columns, i)));
    gk_tree_set(tree, gk_tree_map_in(tree, source, "let"), JOINED_ID,
                gk_tree_format(tree,
                               "CASE WHEN coalesce(%s) IS NOT NULL THEN "
                               "join([part IN [%s] WHERE part IS NOT NULL], '') END",
                               parts, parts));
    return gk_tree_text(tree, JOINED_ID);
}

static void add_vertex(gk_import *import, const gk_part *part, gk_node *source) {
    gk_tree *tree = import->tree;
    const gk_id_space *space = part->spaces[0];
    const gk_node *key = columns_of(tree, &part->header->cells[GK_CELL_ID]);
    if (space->joined) key = join_id(tree, key, source);
    gk_node *rule = gk_tree_entry(tree, source, "vertices");
    gk_tree_set(tree, rule, "label", space->name);
    if (!space->keyless) gk_tree_put(tree, rule, "key", key);
    add_labels(import, part, rule);
    take_properties(tree, part->header, space->hidden, rule);
}

static void add_edge(gk_import *import, const gk_part *part, gk_node *source) {
    gk_tree *tree = import->tree;
    const gk_header *header = part->header;
    const gk_header_cell *type =
        header->cells[GK_CELL_TYPE].count ? gk_header_at(header, GK_CELL_TYPE, 0) : NULL;
    const char *fixed = part->names->count ? gk_node_item(part->names, 0)
                        : import->neptune  ? "edge"
                                           : NULL;
    if (!type && !fixed)
        gk_tree_fail(tree, "the relationships have no type; add a :TYPE column, or write "
                           "--relationships=TYPE=FILE");
    gk_node *rule = gk_tree_entry(tree, source, "edges");
    gk_tree_put(tree, rule, "type", gk_tree_naming(tree, type ? type->column : NULL, fixed));
    for (size_t i = 0; i < 2; i++) {
        gk_node *end = gk_tree_map_in(tree, rule, i ? "to" : "from");
        gk_tree_set(tree, end, "label", part->spaces[i]->name);
        gk_tree_put(tree, end, "key", columns_of(tree, &header->cells[GK_CELL_START + i]));
        if (import->flags.create_missing) gk_tree_set(tree, end, "missing", "create");
    }
    take_properties(tree, header, true, rule);
    if (import->edge_ids)
        gk_tree_take(tree, rule, "~id", gk_header_at(header, GK_CELL_ID, 0)->column);
}

static void add_source(gk_import *import, const gk_part *part) {
    gk_tree *tree = import->tree;
    const gk_header *header = part->header;
    gk_tree_locate(tree, header->path, header->line, 0);
    gk_node *source = gk_tree_entry(tree, tree->root, "sources");
    /* A header without rows is read all the same, to be reported as such. */
    gk_part alone = {header, .files = gk_tree_text(tree, header->path), .skip = header->line - 1,
                     .headed = true};
    gk_tree_put(tree, source, "file", part->files->count ? part->files : alone.files);
    say_how_split(import, part->files->count ? part : &alone, source);
    say_how_spelled(import, header, source);
    if (header->cells[GK_CELL_IGNORE].count)
        gk_tree_put(tree, source, "ignore", columns_of(tree, &header->cells[GK_CELL_IGNORE]));
    (header->edges ? add_edge : add_vertex)(import, part, source);
}

static void merge_edges_by_id(gk_import *import) {
    gk_tree *tree = import->tree;
    gk_node *entry = gk_tree_edge_type(tree, GK_ANY_NAME);
    gk_node *id = gk_tree_map_in(tree, gk_tree_map_in(tree, entry, "types"), "~id");
    gk_tree_set(tree, id, "type", "string");
    gk_tree_set(tree, id, "required", "true");
    gk_tree_add_once(tree, gk_tree_list_in(tree, entry, "unique"), "~id");
    if (import->flags.update_single) gk_tree_set(tree, entry, "on_conflict", "last");
    if (import->flags.keep_edge_ids) return;
    gk_tree_set(tree, entry, "keep_key", "false");
    gk_tree_note(
        tree,
        "an edge's id merges its rows, but is not stored; --keep-edge-ids makes it a property");
}

static void add_tolerance(gk_tree *tree, const gk_neo4j_flags *flags) {
    gk_tree_locate(tree, NULL, 0, 0);
    int64_t most = gk_form_int(
        &tree->form, flags->bad_tolerance ? gk_tree_text(tree, flags->bad_tolerance) : NULL,
        "--bad-tolerance", -1);
    if (!flags->skip_duplicates && !flags->skip_bad_edges) return;
    gk_node *entry = gk_tree_map_in(tree, tree->root, "tolerate");
    if (flags->skip_duplicates)
        gk_tree_add_text(tree, gk_tree_list_in(tree, entry, "kinds"), "duplicate");
    if (flags->skip_bad_edges) {
        gk_tree_add_text(tree, gk_tree_list_in(tree, entry, "kinds"), "dangling");
        gk_tree_add_text(tree, gk_tree_list_in(tree, entry, "kinds"), "empty_end");
    }
    if (most >= 0) gk_tree_set(tree, entry, "rows", flags->bad_tolerance);
}

/* A flag that the files' format gives no meaning is refused, rather than passed over. */
static void check_flags_apply(const gk_import *import) {
    const gk_neo4j_flags *flags = &import->flags;
    gk_tree_locate(import->tree, NULL, 0, 0);
    if (!import->edge_ids && (flags->keep_edge_ids || flags->update_single))
        gk_tree_fail(import->tree, "--%s is for Neptune's files, and these are Neo4j's; remove it",
                     flags->keep_edge_ids ? "keep-edge-ids"
                                          : "update-single-cardinality-properties");
    if (import->neptune && flags->skip_lines)
        gk_tree_fail(
            import->tree,
            "--skip-lines is not for Neptune's files, which each have a header; remove it");
    if (import->neptune && flags->id_type &&
        !gk_text_is_word(gk_bytes_of(flags->id_type), "string"))
        gk_tree_fail(import->tree,
                     "--id-type is not for Neptune's files, whose ids are strings; remove it");
    if (import->edge_ids && flags->skip_duplicates)
        gk_tree_fail(import->tree, "--skip-duplicate-nodes is not for Neptune's files, whose rows "
                                   "with one id merge; remove it");
}

/* Neptune's Gremlin format is known by ~id, and its openCypher format by an edge's :ID. */
static void settle_dialect(gk_import *import) {
    gk_tree *tree = import->tree;
    const gk_header *first = ((gk_part *)import->parts.items[0])->header;
    const gk_header *edges = NULL;
    import->neptune = first->neptune;
    for (size_t i = 0; i < import->parts.count; i++) {
        const gk_header *header = ((gk_part *)import->parts.items[i])->header;
        gk_tree_locate(tree, header->path, header->line, 0);
        if (header->neptune != import->neptune)
            gk_tree_fail(tree, "this header is %s's, but that of %s is not; an import has one kind",
                         header->neptune ? "Neptune" : "Neo4j", first->path);
        if (!header->edges) continue;
        if (!edges) edges = header;
        if (gk_header_has_edge_ids(header) != gk_header_has_edge_ids(edges))
            gk_tree_fail(tree,
                         "only one of this header and that of %s has an :ID, as Neptune's "
                         "relationships do; give both one, or make it :IGNORE",
                         edges->path);
        if (gk_header_has_edge_ids(header)) merge_edges_by_id(import);
    }
    import->edge_ids = import->neptune || (edges && gk_header_has_edge_ids(edges));
    check_flags_apply(import);
}

static void advise(gk_tree *tree, const gk_neo4j_flags *flags) {
    static const char skipped[] = "let it be skipped, as far as --bad-tolerance allows";
    gk_advice *own = gk_tree_alloc(tree, sizeof *own);
    *own = advice;
    if (flags->skip_duplicates) own->repeat = skipped;
    if (flags->skip_bad_edges) own->missing_end = own->empty_end = skipped;
    tree->mapping->advice = own;
}

void gk_translate_flags(gk_tree *tree, const void *input) {
    gk_import import = {.tree = tree};
    if (tree->options->folder) tree->mapping->folder = tree->options->folder;
    gk_neo4j_read_flags(&import, input);
    advise(tree, &import.flags);
    for (size_t i = 0; i < import.flags.groups.count; i++)
        gk_neo4j_read_group(&import, import.flags.groups.items[i]);
    settle_dialect(&import);
    gk_neo4j_declare_spaces(&import);
    for (size_t i = 0; i < import.parts.count; i++)
        add_source(&import, import.parts.items[i]);
    add_tolerance(tree, &import.flags);
    if (tree->options->schema) gk_neo4j_read_schema(&import, tree->options->schema);
}
