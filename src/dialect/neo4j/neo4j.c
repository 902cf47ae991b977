#include "dialect/neo4j/neo4j.h"

#include "base/text.h"
#include "dialect/neo4j/changes.h"
#include "dialect/neo4j/id_spaces.h"
#include "dialect/neo4j/schema.h"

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
    .empty_delete = "remove the row",
    .no_type = "give one to the whole group, as in --relationships=TYPE=FILE",
    .repeat = "keep the first with --skip-duplicate-nodes",
    .several_edges = "tell them apart by a column with {identifier:true}, or set "
                     "--update-all-matching-relationships",
    .conflict = "keep the last with --update-single-cardinality-properties",
};

static gk_yaml *columns_of(gk_translator *tr, const gk_ptrs *cells) {
    gk_yaml *columns = gk_yaml_new_list(tr);
    for (size_t i = 0; i < cells->count; i++)
        gk_yaml_add_text(tr, columns, ((const gk_header_cell *)cells->items[i])->column);
    return columns;
}

static void emit_csv_settings(gk_neo4j_import *import, const gk_file_run *run, gk_yaml *source) {
    gk_translator *tr = import->tr;
    const gk_neo4j_flags *flags = &import->flags;
    const gk_neo4j_header *header = run->header;
    bool stated = !run->has_header || header->renamed;
    size_t skip = run->skip + (stated && run->has_header);
    gk_yaml_set_text(tr, source, "delimiter", header->delimiter);
    if (flags->quote) gk_yaml_set_text(tr, source, "quote", *flags->quote ? flags->quote : "none");
    if (flags->legacy_quoting) {
        gk_yaml_set_text(tr, source, "escape", "backslash");
        gk_yaml_set_text(tr, source, "escape_in_quotes", "true");
    }
    gk_yaml_set_text(tr, source, "encoding", flags->encoding);
    if (skip) gk_yaml_set_text(tr, source, "skip", gk_translator_format(tr, "%zu", skip));
    if (stated) gk_yaml_set(tr, source, "header", columns_of(tr, &header->all));
    if (flags->multiline)
        gk_yaml_set_text(tr, source, "multiline",
                         gk_text_is_word(gk_bytes_of(flags->multiline), "false") ? "false"
                                                                                 : "true");
    if (stated && (flags->skip_lines || run->has_header))
        gk_yaml_set_text(tr, source, "comment", "none");
    if (flags->skip_lines || flags->skip_headers_is_false)
        gk_yaml_set_text(tr, source, "keep_repeated_headers", "true");
    gk_yaml_set_text(tr, source, "keep_quoted_blanks", "true");
    if (!import->edge_ids) gk_yaml_set_text(tr, source, "missing_fields", "absent");
    if (flags->ignore_extra) gk_yaml_set_text(tr, source, "extra_fields", "ignore");
}

static void emit_table_settings(gk_neo4j_import *import, const gk_neo4j_header *header,
                                gk_yaml *source) {
    gk_translator *tr = import->tr;
    gk_yaml_set_text(tr, source, "format", "parquet");
    gk_yaml_set_text(tr, source, "empty", "absent");
    gk_translator_note(tr, "as in Neo4j, an empty string in a column of Parquet is no value");
    if (import->flags.trim)
        gk_translator_note(tr, "as in Neo4j, --trim-strings is not for Parquet");
    if (header->lets->count) gk_yaml_set(tr, source, "let", header->lets);
}

static void emit_value_settings(gk_neo4j_import *import, const gk_neo4j_header *header,
                                gk_yaml *source) {
    gk_translator *tr = import->tr;
    const gk_neo4j_flags *flags = &import->flags;
    bool trim = flags->trim || (import->neptune && !flags->trim_is_false);
    if (!header->table && (trim || flags->trim_is_false || !header->spaced))
        gk_yaml_set_text(tr, source, "trim", trim ? "true" : "false");
    if (flags->ignore_empty) gk_yaml_set_text(tr, source, "empty", "absent");
    if (flags->empty_arrays || import->neptune) gk_yaml_set_text(tr, source, "empty_lists", "true");
    if (flags->nulls->count) gk_yaml_set(tr, source, "nulls", flags->nulls);
    /* A file with an unexpected delimiter may come from a spreadsheet, so its decimal mark is left
     * to be detected. */
    if (flags->delimiter || header->table || *header->delimiter == ',') {
        gk_yaml_set_text(tr, source, "decimal", ".");
        gk_yaml_set_text(tr, source, "thousands", "false");
    }
    gk_yaml_set_text(tr, source, "list_delimiter", gk_neo4j_array_delimiter(flags));
    if (gk_same_text(flags->array_delimiter, ","))
        gk_yaml_set_text(tr, source, "list_brackets", "false");
    if (import->neptune) gk_yaml_set_text(tr, source, "list_escape", "true");
    gk_yaml_set_text(tr, source, "timezone", flags->timezone);
    if (!import->neptune) gk_yaml_set_text(tr, source, "ambiguous_time", "earlier");
    if (!import->edge_ids) gk_yaml_set_text(tr, source, "neo4j_spellings", "true");
}

static void emit_properties(gk_translator *tr, const gk_neo4j_header *header, bool with_ids,
                            gk_yaml *rule) {
    gk_yaml_ensure_list(tr, rule, "properties");
    for (size_t i = 0; i < header->all.count; i++) {
        const gk_header_cell *cell = header->all.items[i];
        if (!cell->name || (cell->kind == GK_CELL_ID && !with_ids)) continue;
        gk_emit_property(tr, rule, cell->name, cell->column);
        if (cell->type)
            gk_yaml_set(tr, gk_yaml_ensure_map(tr, rule, "types"), cell->name, cell->type);
    }
    gk_yaml_set_text(tr, rule, "properties_from", header->members);
}

static void add_labels(gk_neo4j_import *import, const gk_file_run *run, gk_yaml *rule) {
    gk_translator *tr = import->tr;
    const gk_ptrs *columns = &run->header->cells[GK_CELL_LABEL];
    const char *fallback = import->neptune && run->names->count == 0 ? "vertex" : NULL;
    gk_yaml *labels = gk_yaml_new_list(tr);
    for (size_t i = 0; i < run->names->count; i++)
        if (!gk_yaml_has(run->spaces[0]->labels, gk_yaml_text_at(run->names, i)))
            gk_yaml_add(tr, labels,
                        gk_neo4j_flag_label(import, run, gk_yaml_text_at(run->names, i)));
    for (size_t i = 0; i < columns->count; i++)
        gk_yaml_add(
            tr, labels,
            gk_emit_name_spec(tr, gk_header_at(run->header, GK_CELL_LABEL, i)->column, fallback));
    if (fallback && columns->count == 0) gk_yaml_add_text(tr, labels, fallback);
    if (labels->count) gk_yaml_set(tr, rule, "extra_labels", labels);
}

/* Adds a column that joins the parts of an id, and returns its name. An empty part adds nothing,
 * and a row without any part has no id. */
static const gk_yaml *join_id(gk_translator *tr, const gk_yaml *columns, gk_yaml *source) {
    const char *parts = gk_quote_identifier(tr, gk_yaml_text_at(columns, 0));
    for (size_t i = 1; i < columns->count; i++)
        parts = gk_translator_format(tr, "%s, %s", parts,
                                     gk_quote_identifier(tr, gk_yaml_text_at(columns, i)));
    gk_yaml_set_text(tr, gk_yaml_ensure_map(tr, source, "let"), JOINED_ID,
                     gk_translator_format(tr,
                                          "CASE WHEN coalesce(%s) IS NOT NULL THEN "
                                          "join([part IN [%s] WHERE part IS NOT NULL], '') END",
                                          parts, parts));
    return gk_yaml_new_text(tr, JOINED_ID);
}

static void add_vertex(gk_neo4j_import *import, const gk_file_run *run, gk_yaml *source) {
    gk_translator *tr = import->tr;
    const gk_id_space *space = run->spaces[0];
    const gk_yaml *key = columns_of(tr, &run->header->cells[GK_CELL_ID]);
    if (space->ids_joined) key = join_id(tr, key, source);
    gk_yaml *rule = gk_yaml_add_map(tr, source, "vertices");
    gk_yaml_set_text(tr, rule, "label", space->name);
    if (!space->keyless) gk_yaml_set(tr, rule, "key", key);
    add_labels(import, run, rule);
    emit_properties(tr, run->header, space->hidden_key, rule);
    gk_neo4j_add_changes(import, run, rule);
}

static void add_edge(gk_neo4j_import *import, const gk_file_run *run, gk_yaml *source) {
    gk_translator *tr = import->tr;
    const gk_neo4j_header *header = run->header;
    const gk_header_cell *type =
        header->cells[GK_CELL_TYPE].count ? gk_header_at(header, GK_CELL_TYPE, 0) : NULL;
    const char *fixed = run->names->count ? gk_yaml_text_at(run->names, 0)
                        : import->neptune ? "edge"
                                          : NULL;
    if (!type && !fixed)
        gk_translator_fail(tr, "the relationships have no type; add a :TYPE column, or write "
                               "--relationships=TYPE=FILE");
    gk_yaml *rule = gk_yaml_add_map(tr, source, "edges");
    gk_yaml_set(tr, rule, "type", gk_emit_name_spec(tr, type ? type->column : NULL, fixed));
    for (size_t i = 0; i < 2; i++) {
        gk_yaml *end = gk_yaml_ensure_map(tr, rule, i ? "to" : "from");
        gk_yaml_set_text(tr, end, "label", run->spaces[i]->name);
        gk_yaml_set(tr, end, "key", columns_of(tr, &header->cells[GK_CELL_START + i]));
        if (import->flags.create_missing) gk_yaml_set_text(tr, end, "missing", "create");
    }
    emit_properties(tr, header, true, rule);
    if (import->edge_ids)
        gk_emit_property(tr, rule, "~id", gk_header_at(header, GK_CELL_ID, 0)->column);
    gk_neo4j_add_changes(import, run, rule);
}

static void add_source(gk_neo4j_import *import, gk_file_run *run) {
    gk_translator *tr = import->tr;
    const gk_neo4j_header *header = run->header;
    gk_translator_locate(tr, header->path, header->line);
    gk_yaml *source = run->source = gk_yaml_add_map(tr, tr->root, "sources");
    /* A header without rows is read all the same, to be reported as such. */
    gk_file_run alone = {header, .files = gk_yaml_new_text(tr, header->path),
                         .skip = header->line - 1, .has_header = true};
    gk_yaml_set(tr, source, "file", run->files->count ? run->files : alone.files);
    if (header->table)
        emit_table_settings(import, header, source);
    else
        emit_csv_settings(import, run->files->count ? run : &alone, source);
    emit_value_settings(import, header, source);
    if (header->cells[GK_CELL_IGNORE].count)
        gk_yaml_set(tr, source, "ignore", columns_of(tr, &header->cells[GK_CELL_IGNORE]));
    (header->edges ? add_edge : add_vertex)(import, run, source);
}

static void merge_edges_by_id(gk_neo4j_import *import) {
    gk_translator *tr = import->tr;
    gk_yaml *entry = gk_emit_edge_type(tr, GK_ANY_NAME);
    gk_yaml *id = gk_yaml_ensure_map(tr, gk_yaml_ensure_map(tr, entry, "types"), "~id");
    gk_yaml_set_text(tr, id, "type", "string");
    gk_yaml_set_text(tr, id, "required", "true");
    gk_yaml_add_once(tr, gk_yaml_ensure_list(tr, entry, "unique"), "~id");
    if (import->flags.update_single) gk_yaml_set_text(tr, entry, "on_conflict", "last");
    if (import->flags.keep_edge_ids) return;
    gk_yaml_set_text(tr, entry, "keep_key", "false");
    gk_translator_note(
        tr, "an edge's id merges its rows, but is not stored; --keep-edge-ids makes it a property");
}

/* As in Neo4j, a row that matches several relationships counts towards --bad-tolerance without any
 * flag to skip it. */
static void add_tolerance(gk_neo4j_import *import) {
    gk_translator *tr = import->tr;
    const gk_neo4j_flags *flags = &import->flags;
    bool skip_ambiguous = import->matches_edges && !flags->update_all;
    gk_translator_locate(tr, NULL, 0);
    int64_t most = gk_decode_int(
        &tr->dec, flags->bad_tolerance ? gk_yaml_new_text(tr, flags->bad_tolerance) : NULL,
        "--bad-tolerance", -1);
    if (!flags->skip_duplicates && !flags->skip_bad_edges && !skip_ambiguous) return;
    gk_yaml *entry = gk_yaml_ensure_map(tr, tr->root, "tolerate");
    gk_yaml *kinds = gk_yaml_ensure_list(tr, entry, "kinds");
    if (flags->skip_duplicates) gk_yaml_add_text(tr, kinds, "duplicate");
    if (flags->skip_bad_edges) {
        gk_yaml_add_text(tr, kinds, "dangling");
        gk_yaml_add_text(tr, kinds, "empty_end");
    }
    if (skip_ambiguous) gk_yaml_add_text(tr, kinds, "ambiguous");
    if (most >= 0) gk_yaml_set_text(tr, entry, "rows", flags->bad_tolerance);
}

/* Refuses any flag that has no meaning for the files' format, rather than ignoring it. */
static void check_flags_apply(const gk_neo4j_import *import) {
    const gk_neo4j_flags *flags = &import->flags;
    gk_translator_locate(import->tr, NULL, 0);
    if (!import->edge_ids && (flags->keep_edge_ids || flags->update_single))
        gk_translator_fail(
            import->tr, "--%s is for Neptune's files, and these are Neo4j's; remove it",
            flags->keep_edge_ids ? "keep-edge-ids" : "update-single-cardinality-properties");
    if (import->neptune && flags->skip_lines)
        gk_translator_fail(
            import->tr,
            "--skip-lines is not for Neptune's files, which each have a header; remove it");
    if (import->neptune && flags->id_type &&
        !gk_text_is_word(gk_bytes_of(flags->id_type), "string"))
        gk_translator_fail(
            import->tr, "--id-type is not for Neptune's files, whose ids are strings; remove it");
    if (import->edge_ids && flags->skip_duplicates)
        gk_translator_fail(import->tr,
                           "--skip-duplicate-nodes is not for Neptune's files, whose rows "
                           "with one id merge; remove it");
}

/* Tells the formats apart. Neptune's Gremlin format is known by ~id, and its openCypher format by
 * an edge's :ID. */
static void detect_format(gk_neo4j_import *import) {
    gk_translator *tr = import->tr;
    const gk_neo4j_header *first = ((gk_file_run *)import->runs.items[0])->header;
    const gk_neo4j_header *edges = NULL;
    import->neptune = first->neptune;
    for (size_t i = 0; i < import->runs.count; i++) {
        const gk_neo4j_header *header = ((gk_file_run *)import->runs.items[i])->header;
        gk_translator_locate(tr, header->path, header->line);
        if (header->neptune != import->neptune)
            gk_translator_fail(tr,
                               "this header is %s's, but that of %s is not; an import has one kind",
                               header->neptune ? "Neptune" : "Neo4j", first->path);
        if (!header->edges) continue;
        if (!edges) edges = header;
        if (gk_header_has_edge_ids(header) != gk_header_has_edge_ids(edges))
            gk_translator_fail(tr,
                               "only one of this header and that of %s has an :ID, as Neptune's "
                               "relationships do; give both one, or make it :IGNORE",
                               edges->path);
        if (gk_header_has_edge_ids(header)) merge_edges_by_id(import);
    }
    import->edge_ids = import->neptune || (edges && gk_header_has_edge_ids(edges));
    check_flags_apply(import);
}

/* Words the remedies for bad rows in terms of the flags. */
static void set_advice(gk_translator *tr, const gk_neo4j_flags *flags) {
    static const char skipped[] = "let it be skipped, as far as --bad-tolerance allows";
    gk_advice *own = gk_translator_alloc(tr, sizeof *own);
    *own = advice;
    if (flags->skip_duplicates) own->repeat = skipped;
    if (flags->skip_bad_edges) own->missing_end = own->empty_end = skipped;
    tr->mapping->advice = own;
}

void gk_neo4j_translate(gk_translator *tr, const void *input) {
    gk_neo4j_import import = {.tr = tr};
    if (tr->options->folder) tr->mapping->folder = tr->options->folder;
    gk_neo4j_read_flags(tr, input, &import.flags);
    set_advice(tr, &import.flags);
    for (size_t i = 0; i < import.flags.groups.count; i++)
        gk_neo4j_read_group(&import, import.flags.groups.items[i]);
    detect_format(&import);
    gk_neo4j_detect_changes(&import);
    gk_neo4j_declare_spaces(&import);
    for (size_t i = 0; i < import.runs.count; i++)
        add_source(&import, import.runs.items[i]);
    add_tolerance(&import);
    if (tr->options->schema) gk_neo4j_read_schema(&import, tr->options->schema);
}
