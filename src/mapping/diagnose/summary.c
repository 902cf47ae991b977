#include "mapping/diagnose/summary.h"

#include <inttypes.h>

#include "base/text.h"
#include "mapping/diagnose/key_hints.h"
#include "mapping/load/source_schema.h"

/* Sources of one name read the same files, and each may use some of the columns. */
static bool is_used_by_sibling(const gk_load *load, const gk_source *plan, const char *column) {
    for (const gk_load_source *other = load->sources;
         other < load->sources + load->mapping->source_count; other++) {
        if (other->plan == plan || strcmp(other->plan->name, plan->name) != 0) continue;
        if (gk_source_takes_rest(other->plan) ||
            gk_texts_contain_name(gk_load_source_needs(other), column))
            return true;
    }
    return false;
}

static void add_unused(const gk_load *load, const gk_source *plan, const char *name,
                       gk_string_set *unused) {
    if (!gk_source_may_have_key_in(load->mapping, plan, name) &&
        !is_used_by_sibling(load, plan, name))
        load->report->arena.failed |= gk_string_set_add(unused, gk_bytes_of(name)) == GK_NO_NAME;
}

/* The columns are listed in their order. The late keys of JSON have none, and follow by name. */
static void list_unused(const gk_load *load, const gk_load_source *source, gk_source_report *out) {
    gk_owned_report *report = load->report;
    gk_string_set unused;
    if (gk_source_takes_rest(source->plan)) return;
    gk_string_set_init(&unused, NULL);
    for (size_t i = 0; i < source->file_count; i++) {
        gk_source_schema *schema = gk_load_source_file(load, source, i)->schema;
        for (size_t j = 0;
             schema && !schema->summarized && j < gk_column_names_count(&schema->names); j++)
            if (!schema->columns[j].used && !schema->columns[j].read)
                add_unused(load, source->plan, gk_column_names_at(&schema->names, j), &unused);
        if (schema) schema->summarized = true;
    }
    size_t ordered = gk_string_set_count(&unused);
    for (size_t i = source->first_schema->given; i < gk_string_set_count(&source->keys.names); i++)
        add_unused(load, source->plan, gk_string_set_text(&source->keys.names, i), &unused);
    const char **names =
        gk_arena_alloc(&report->arena, gk_string_set_count(&unused), sizeof *names);
    for (size_t i = 0; names && i < gk_string_set_count(&unused); i++)
        names[out->unused_column_count++] = gk_report_text(report, gk_string_set_text(&unused, i));
    if (!report->arena.failed) gk_sort_texts(names + ordered, out->unused_column_count - ordered);
    out->unused_columns = names;
    gk_string_set_release(&unused);
}

/* Notes what was passed over on a guess, so that a wrong guess is seen. */
static void note_guesses(const gk_load *load, const gk_load_source *source) {
    gk_owned_report *report = load->report;
    const gk_load_file *titled = NULL;
    const gk_load_file *spaced = NULL;
    for (size_t i = source->file_count; i-- > 0;) {
        const gk_load_file *file = gk_load_source_file(load, source, i);
        if (file->totals.guessed_lines) titled = file;
        if (file->totals.unended && file->input.unchecked)
            gk_report_warn(report,
                           "%s ends inside a line, so it may be cut off; options.commands sees "
                           "whether its producer failed",
                           file->input.name);
        if (file->schema && file->schema->spaced) spaced = file;
    }
    if (titled)
        gk_report_note(report, "%s: %" PRIu64 " line%s %s", titled->input.name,
                       titled->totals.guessed_lines, titled->totals.guessed_lines == 1 ? "" : "s",
                       source->options.csv.header ? "above the rows taken for comment"
                                                  : "above the header taken for a title");
    if (spaced)
        gk_report_note(
            report, "%s: the spaces after each delimiter are dropped, as the header has them too",
            spaced->input.name);
}

/* The parts of a table may differ, but one that lacks a column of the mapping's may be a mistake.
 */
static void warn_of_odd_parts(const gk_load *load, const gk_load_source *source) {
    const gk_load_file *empty = NULL;
    const gk_load_file *lacking = NULL;
    if (source->plan->format != GK_FORMAT_ARROW) return;
    for (size_t i = source->file_count; i-- > 0;) {
        const gk_load_file *file = gk_load_source_file(load, source, i);
        if (!file->schema) empty = file;
        if (file->schema && gk_source_schema_lacked(file->schema)) lacking = file;
    }
    if (empty)
        gk_report_warn(load->report, "%s is empty; check that whatever wrote it did not fail",
                       empty->input.name);
    if (lacking && !source->plan->may_lack_columns)
        gk_report_warn(load->report,
                       "%s has no column %s, which is absent from its rows; if parts may "
                       "differ so, set missing_columns: absent",
                       lacking->input.name,
                       gk_quote_name(gk_source_schema_lacked(lacking->schema)).text);
}

static void warn_of_rows(const gk_load *load, const gk_load_source *source, uint64_t count,
                         const char *text) {
    if (count)
        gk_report_warn(load->report, "%s: %" PRIu64 " row%s %s", source->plan->name, count,
                       count == 1 ? "" : "s", text);
}

static void add_skipped(gk_counts *counts, uint64_t skipped) {
    counts->read += skipped;
    counts->skipped += skipped;
}

static void summarize_source(const gk_load *load, const gk_load_source *source,
                             gk_source_report *out) {
    gk_owned_report *owned = load->report;
    const gk_row_counts *counts = &source->counts;
    *out = (gk_source_report){gk_report_text(owned, source->plan->name),
                              source->file_count,
                              source->read.lines.rows,
                              counts->filtered_rows,
                              source->bad_rows,
                              counts->skipped_vertices,
                              counts->skipped_edges,
                              .lines = source->read.lines};
    gk_line_counts_add(&owned->report.lines, &source->read.lines);
    owned->report.rows += source->read.lines.rows;
    owned->report.filtered_rows += counts->filtered_rows;
    add_skipped(&owned->report.vertices, counts->skipped_vertices);
    add_skipped(&owned->report.edges, counts->skipped_edges);
    list_unused(load, source, out);
    note_guesses(load, source);
    warn_of_odd_parts(load, source);
    warn_of_rows(load, source, source->read.short_rows,
                 "with fewer fields than the header; the others are absent");
    warn_of_rows(load, source, source->read.long_rows,
                 "with fields past the last column, which are left out");
    warn_of_rows(load, source, source->read.rows_near_header,
                 "with the header's names, taken for data; remove any that is a header");
    for (size_t i = 0; i < source->plan->warnings.count; i++)
        warn_of_rows(load, source, counts->warnings[i], source->plan->warnings.items[i].text);
    if (!source->read.lines.rows) gk_report_warn(owned, "%s has no rows", source->plan->name);
}

/* Notes each declared type that no column has. Most likely its name is misspelt, and the column has
 * been stored as strings. */
static void note_unused_types(const gk_load *load, const gk_declarations *all,
                              gk_dictionary_id id) {
    const gk_catalog *catalog = &load->report->catalog;
    for (const gk_declaration *entry = all->items; entry < all->items + all->count; entry++) {
        for (size_t i = 0; i < entry->types.count; i++) {
            gk_nearest nearest = {.wanted = entry->types.items[i].property};
            if (gk_key_part_number(&entry->space, nearest.wanted) < entry->space.key_count ||
                gk_catalog_find(catalog, id, nearest.wanted) != GK_NO_NAME)
                continue;
            for (size_t j = 0; j < catalog->dictionaries[id].count; j++)
                gk_nearest_offer(&nearest, catalog->dictionaries[id].names[j]);
            bool slip = gk_nearest_is_slip(&nearest);
            gk_report_note(load->report, "%s has a type for %s, which no column gives%s%s",
                           entry->name, gk_quote_name(nearest.wanted).text,
                           slip ? "; the nearest is " : "",
                           slip ? gk_quote_name(nearest.best).text : "");
        }
    }
}

static void note_empty_indexes(gk_owned_report *report) {
    const gk_schema *stored = &report->catalog.schema;
    for (const gk_index *index = stored->indexes; index < stored->indexes + stored->index_count;
         index++)
        if (index->count == 0)
            gk_report_note(report, "%s has an index on %s, which none of its vertices has",
                           index->key_space, gk_quote_name(index->properties[0]).text);
}

static gk_status warn_of_dangling(gk_load *load, const gk_load_source *source, gk_error *error) {
    if (2 * source->dangling <= source->read.lines.rows) return GK_OK;
    gk_report_warn(load->report,
                   "%s: %" PRIu64 " edge%s in %" PRIu64
                   " row%s left out, for an end that does not exist",
                   source->plan->name, source->dangling, source->dangling == 1 ? "" : "s",
                   source->read.lines.rows, source->read.lines.rows == 1 ? "" : "s");
    return gk_add_key_hints(load, source, error);
}

static gk_status check_stated_rows(const gk_load *load, const gk_load_source *source,
                                   gk_error *error) {
    uint64_t stated = 0;
    for (size_t i = 0; i < source->file_count; i++)
        stated += gk_load_source_file(load, source, i)->totals.stated_rows;
    if (source->read.lines.rows + source->read.lines.skipped >= stated) return GK_OK;
    return gk_fail(error, GK_BAD_DATA,
                   "%s has %" PRIu64 " of the %" PRIu64
                   " entries that its header states, so it is cut off; fetch it again, or correct "
                   "the line of sizes",
                   source->plan->name, source->read.lines.rows, stated);
}

/* Warns of the keys that the mapping names and no object of a JSON source has. */
static void warn_of_missing_keys(const gk_load *load, const gk_load_source *source) {
    const gk_json_keys *keys = &source->keys;
    bool may_wrap_rows = source->options.json_items && !source->plan->items.count &&
                         source->read.lines.rows == source->file_count;
    for (size_t i = 0; keys->met_count && !source->plan->may_lack_columns && i < keys->met.size;
         i++)
        if (!keys->met.data[i])
            gk_report_warn(load->report, "%s: no object has the key %s%s", source->plan->name,
                           gk_quote_name(gk_string_set_text(&keys->names, i)).text,
                           may_wrap_rows ? "; if the rows are an array inside this object, give "
                                           "that array's key, as in items: data"
                                         : "");
}

static void copy_messages(gk_owned_report *report, gk_buf *list, const gk_buf *texts) {
    for (size_t i = 0; i < GK_LENGTH(char *, texts); i++)
        gk_report_add(report, list, "%s", GK_ITEMS(char *, texts)[i]);
}

gk_status gk_load_summarize(gk_load *load, gk_error *error) {
    gk_owned_report *owned = load->report;
    size_t count = load->mapping->source_count;
    gk_source_report *sources = gk_arena_alloc(&owned->arena, count, sizeof *sources);
    if (!sources) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < load->file_count; i++)
        gk_line_counts_add(&load->files[i].source->read.lines, &load->files[i].totals.lines);
    for (size_t i = 0; i < count; i++)
        warn_of_missing_keys(load, &load->sources[i]);
    copy_messages(owned, &owned->notes, &load->mapping->notes);
    copy_messages(owned, &owned->warnings, &load->mapping->warnings);
    for (size_t i = 0; i < count; i++)
        summarize_source(load, &load->sources[i], &sources[i]);
    for (size_t i = 0; i < load->file_count; i++) {
        uint64_t skipped = gk_builder_skipped_edges(load->builder, i);
        sources[load->files[i].source - load->sources].skipped_edges += skipped;
        load->files[i].source->dangling += skipped;
    }
    owned->report.sources = sources;
    owned->report.source_count = count;
    note_unused_types(load, &load->mapping->labels, GK_VERTEX_PROPERTIES);
    note_unused_types(load, &load->mapping->edge_types, GK_EDGE_PROPERTIES);
    note_empty_indexes(owned);
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < count; i++)
        status = check_stated_rows(load, &load->sources[i], error);
    for (size_t i = 0; !status && i < count; i++)
        status = warn_of_dangling(load, &load->sources[i], error);
    return status;
}
