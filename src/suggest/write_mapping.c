#include "suggest/write_mapping.h"

#include <inttypes.h>

#include "mapping/spec/mapping.h"
#include "suggest/shapes.h"
#include "suggest/steps.h"
#include "suggest/write_rules.h"
#include "value/scan.h"

/* Declarations */

static void write_key(gk_writer *w) {
    const gk_suggest_table *table = w->table;
    const char *key = gk_format_names(w, table->choice.key, table->choice.key_count, false);
    if (!table->choice.key_count) {
        gk_write_remark(w, "No column looks like a key, so each row is a new vertex.");
        return;
    }
    if (table->choice.is_space)
        gk_write_remark(w, "Several files share these keys, and each gives its own label.");
    else if (!table->inputs.size)
        gk_write_remark(w, "No file lists these; the rows that name them make them.");
    if (table->choice.key_unsure)
        gk_write_unsure(
            w,
            "the key %s has no repeats, but that may be chance. For no key, remove the next line.",
            key);
    gk_write_line(w, "key: %s", key);
    if (table->conflicts) {
        gk_write_unsure(w,
                        "keys repeat, with %" PRIu64
                        " differing value%s, which this drops. To keep all as lists, use:",
                        table->conflicts, gk_plural(table->conflicts));
        gk_write_alternative(w, "on_conflict: collect");
        gk_write_line(w, "on_conflict: first");
    } else if (table->repeats) {
        gk_write_remark(w, "%" PRIu64 " row%s a key, and merge%s with its first.", table->repeats,
                        table->repeats == 1 ? " repeats" : "s repeat",
                        table->repeats == 1 ? "s" : "");
    }
}

/* An index serves the references that are not by key. */
static void write_indexes(gk_writer *w, const gk_suggest_table *space) {
    gk_buf indexed = {0};
    size_t end = space->choice.is_space ? gk_table_count(w->suggestion) : space->number + 1;
    for (size_t i = space->choice.is_space ? 0 : space->number; i < end; i++) {
        const gk_suggest_table *table = gk_table_at(&w->suggestion->tables, i);
        gk_suggest_column *column;
        for (size_t j = 0;
             gk_space_of(table) == space && (column = gk_column_at(&table->columns, j)); j++)
            if (column->choice.indexed) gk_buf_add(&indexed, &column, sizeof(void *));
    }
    if (indexed.size)
        gk_write_line(w, "index: %s",
                      gk_format_names(w, GK_ITEMS(gk_suggest_column *, &indexed),
                                      GK_LENGTH(void *, &indexed), true));
    w->out.failed |= indexed.failed;
    gk_buf_release(&indexed);
}

static void write_label(gk_writer *w, const gk_suggest_table *table) {
    const gk_suggest_column *kind = table->choice.kind_is_used ? table->choice.kind : NULL;
    w->table = table;
    if (table->dump) {
        gk_write_line(w, "%t: {key: _id, keep_key: false, label: []}", table->choice.label);
        return;
    }
    gk_write_line(w, "%t:", table->choice.label);
    w->indent += 2;
    write_key(w);
    if (table->choice.is_space || (kind && !kind->is_list && !gk_column_absent(kind)))
        gk_write_line(w, "label: []");
    if (table->choice.is_space && w->is_trial) gk_write_line(w, "on_conflict: reject");
    if (table->choice.collects) {
        gk_write_remark(w, "Where the objects of one id differ, their values are kept as lists.");
        gk_write_line(w, "on_conflict: collect");
    }
    write_indexes(w, table);
    gk_write_types(w);
    w->indent -= 2;
}

/* A trial merges whatever repeats, and counts what is left. */
static void write_edge_type(gk_writer *w, const gk_suggest_edge_type *type) {
    const char *rest = w->is_trial ? ", on_conflict: first" : "";
    if (type->unique && type->rules > 1 && type->table->mirrored)
        gk_write_remark(w, "Two sources give the same %" PRIu64 " edges, which merge.",
                        type->largest);
    if (type->identity)
        gk_write_line(w, "%t: {unique: [%t]%s}", type->name, type->identity->name, rest);
    else if (type->unique)
        gk_write_line(w, "%t: {unique: true%s}", type->name, rest);
}

/* Sources */

static void write_files(gk_writer *w) {
    const gk_buf *paths = &w->table->paths;
    size_t count = GK_LENGTH(char *, paths);

    if (count > 1) gk_write_line(w, "file:");
    for (size_t i = 0; i < count; i++)
        gk_write_line(w, count == 1 ? "file: %t" : "  - %t",
                      gk_mapping_relative_path(w->folder, GK_ITEMS(const char *, paths)[i]));
}

static void write_notes(gk_writer *w) {
    for (size_t i = 0; i < GK_LENGTH(gk_suggest_note, &w->table->notes); i++) {
        const gk_suggest_note *note = GK_ITEMS(gk_suggest_note, &w->table->notes) + i;
        if (note->unsure)
            gk_write_unsure(w, "%s%s", note->text, note->other ? ":" : ".");
        else
            gk_write_remark(w, "%c%s.",
                            gk_is_letter(*note->text) ? *note->text & ~0x20 : *note->text,
                            note->text + 1);
        if (note->other) gk_write_alternative(w, "%s", note->other);
    }
}

static void write_list(gk_writer *w, const char *key, const char *const *texts, size_t count) {
    w->scratch.size = 0;
    for (size_t i = 0; i < count; i++) {
        gk_buf_add_text(&w->scratch, i ? ", " : "");
        gk_yaml_print_text(&w->scratch, texts[i]);
    }
    if (count) gk_write_line(w, "%s: [%s]", key, gk_buf_text(&w->scratch));
}

static void write_csv_settings(gk_writer *w, const gk_csv_options *csv) {
    gk_bytes delimiter = csv->dialect.delimiter;
    w->scratch.size = 0;
    gk_buf_format(&w->scratch, "%" PRIu64, csv->skip);
    if (csv->skip) gk_write_line(w, "skip: %s", gk_buf_text(&w->scratch));
    if (csv->encoding) gk_write_line(w, "encoding: %s", csv->encoding);
    if (csv->dialect.comment.size)
        gk_write_line(w, "comment: %t", (const char *)csv->dialect.comment.data);
    if (delimiter.size)
        gk_write_line(w, "delimiter: %t",
                      gk_delimiter_is_blanks(delimiter) ? "blanks" : (const char *)delimiter.data);
    if (csv->dialect.quote == GK_NO_BYTE) gk_write_line(w, "quote: none");
    if (csv->dialect.escape != GK_NO_BYTE) gk_write_line(w, "escape: backslash");
    if (csv->dialect.escape_in_quotes) gk_write_line(w, "escape_in_quotes: true");
    if (csv->rules.may_be_short) gk_write_line(w, "missing_fields: absent");
    if (csv->has_header) gk_write_line(w, "header: true");
    write_list(w, "header", csv->header, csv->header_count);
    if (w->table->width) return;
    gk_write_unsure(w, "the file is empty. Name its columns here.");
    gk_write_line(w, "header: [column_1]");
}

/* Counts the fields that each marker makes absent. One that could be a word, in a column of words,
 * is in doubt. */
static void write_nulls(gk_writer *w) {
    const char *listed[GK_MARKERS];
    size_t count = 0;
    for (size_t i = 0; i < GK_MARKERS; i++) {
        const gk_suggest_column *column;
        const gk_suggest_column *doubted = NULL;
        uint64_t fields = 0;
        bool proven = false;
        for (size_t j = 0; (column = gk_column_at(&w->table->columns, j)); j++) {
            const gk_profile *profile = &column->profile;
            if (!(column->nulls >> i & 1)) continue;
            fields += profile->marked[i];
            if (column->type == GK_STRING && !gk_column_is_used(column) &&
                profile->quoted < profile->values - profile->wholes)
                doubted = profile->marked[i] ? column : doubted;
            else
                proven |= profile->marked[i] > 0;
        }
        if (doubted && i > 0 && !(proven && GK_CLEAR_MARKERS >> i & 1))
            gk_write_unsure(w,
                            "%s is read as no value in %" PRIu64
                            " field%s, but in %s it may be text. To keep it, remove it below.",
                            gk_null_markers[i], fields, gk_plural(fields),
                            gk_quote_name(doubted->name).text);
        else if (fields)
            gk_write_remark(w, "%s is read as no value in %" PRIu64 " field%s.", gk_null_markers[i],
                            fields, gk_plural(fields));
        if (w->table->nulls >> i & 1) listed[count++] = gk_null_markers[i];
    }
    write_list(w, "nulls", listed, count);
}

/* A list of objects is no property if edges or vertices take all its members. */
static void write_ignored(gk_writer *w) {
    const gk_suggest_column *column;
    gk_begin_block(w, "ignore");
    for (size_t i = 0; (column = gk_column_at(&w->table->columns, i)); i++) {
        bool taken = false;
        for (const gk_suggest_column *member = column->first_member; member && column->is_list;
             member = member->next_member)
            taken |= gk_column_is_link(member) && gk_member_is_complete(member);
        if (column->fault)
            gk_write_unsure(w, "this column is left out of %" PRIu64 " rows, as %s.",
                            w->table->rows, column->fault);
        if (column->fault || taken) gk_write_line(w, "- %t", column->name);
    }
    gk_end_block(w);
}

static void write_step(gk_writer *w, const gk_suggest_column *column, const char *suffix,
                       bool (*write)(gk_buf *, const gk_suggest_column *)) {
    w->scratch.size = 0;
    gk_buf_format(&w->scratch, "%s%s%c", column->name, suffix, '\0');
    size_t start = w->scratch.size;
    if (!write(&w->scratch, column)) return;
    const char *name = gk_buf_text(&w->scratch);
    if (!w->scratch.failed) gk_write_line(w, "%t: %t", name, name + start);
}

static void write_steps(gk_writer *w) {
    const gk_suggest_column *column;
    gk_begin_block(w, "each");
    for (size_t i = 0; (column = gk_column_at(&w->table->columns, i)); i++)
        write_step(w, column, GK_ITEM_SUFFIX, gk_write_each);
    gk_end_block(w);
    gk_begin_block(w, "let");
    for (size_t i = 0; (column = gk_column_at(&w->table->columns, i)); i++) {
        if (column->choice.link.has_sentinel)
            gk_write_remark(
                w, "%" PRId64 " is no key, and is read as no reference in %" PRIu64 " row%s.",
                column->profile.least, column->profile.at_least,
                gk_plural(column->profile.at_least));
        write_step(w, column, GK_LABEL_SUFFIX, gk_write_label);
        write_step(w, column, "", gk_write_let);
    }
    gk_end_block(w);
}

/* A row of a file of edges would be a bad row without both ends. */
static void write_filter(gk_writer *w) {
    const gk_suggest_table *table = w->table;
    w->scratch.size = 0;
    if (gk_write_no_total(&w->scratch, table))
        gk_write_unsure(w,
                        "the last row starts with %s, and is left out as a row of totals. If it is "
                        "data, remove that test.",
                        gk_quote_name(table->total_text).text);
    const gk_suggest_column *key = gk_single_key(table);
    if (key && gk_column_absent(key) && gk_write_presence(&w->scratch, key))
        gk_write_unsure(
            w,
            "%" PRIu64
            " row%s no %s, and so no vertex. To keep all rows, remove that test and the key.",
            gk_column_absent(key), gk_column_absent(key) == 1 ? " has" : "s have",
            gk_quote_name(key->name).text);
    for (size_t i = 0; table->choice.is_edges && i < 2; i++) {
        const gk_suggest_column *end = table->choice.ends[i];
        uint64_t absent =
            gk_column_absent(end) + (end->choice.link.has_sentinel ? end->profile.at_least : 0);
        if (gk_write_presence(&w->scratch, end) && absent && !end->is_list)
            gk_write_warning(w, "%" PRIu64 " row%s no %s, and so no edge.", absent,
                             absent == 1 ? " has" : "s have", gk_quote_name(end->name).text);
    }
    if (!w->scratch.size) return;
    if (table->filtered_rows)
        gk_write_remark(w, "This leaves out %" PRIu64 " row%s.", table->filtered_rows,
                        gk_plural(table->filtered_rows));
    gk_write_line(w, "where: %t", gk_buf_text(&w->scratch));
}

void gk_write_bad_rows(gk_writer *w, uint64_t count, const char *first) {
    if (!count) return;
    gk_write_warning(
        w,
        "%" PRIu64
        " bad row%s to correct before building, or to pass over with --max-bad-rows. The first:",
        count, gk_plural(count));
    gk_write_remark(w, "%s", first);
}

static void write_source(gk_writer *w, const gk_suggest_table *table) {
    w->table = table;
    w->scratch.size = 0;
    gk_buf_format(&w->scratch, "%" PRIu64 " row%s", table->rows, gk_plural(table->rows));
    gk_write_line(w, "- name: %t # %s", table->choice.source, gk_buf_text(&w->scratch));
    w->indent += 2;
    gk_write_bad_rows(w, table->bad_rows, table->first_bad_row);
    write_files(w);
    write_notes(w);
    if (table->format) gk_write_line(w, "format: %s", table->format);
    write_list(w, "items", table->options.json_path.keys, table->options.json_path.count);
    if (table->kind == GK_TABLE_CSV) write_csv_settings(w, &table->options.csv);
    write_nulls(w);
    if (!table->dump) {
        write_ignored(w);
        write_steps(w);
        write_filter(w);
    }
    gk_write_rules(w);
    w->indent -= 2;
}

gk_status gk_write_mapping(gk_writer *w, gk_error *error) {
    const gk_suggestion *suggestion = w->suggestion;
    const gk_suggest_table *table;
    gk_buf_add_text(&w->out, GK_SUGGESTED_BY);
    gk_begin_block(w, "labels");
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++)
        if (table->choice.label && !table->choice.space) write_label(w, table);
    gk_end_block(w);
    gk_begin_block(w, "edge_types");
    for (size_t i = 0; i < GK_LENGTH(gk_suggest_edge_type, &suggestion->edge_types); i++)
        write_edge_type(w, GK_ITEMS(gk_suggest_edge_type, &suggestion->edge_types) + i);
    gk_end_block(w);
    gk_begin_block(w, "sources");
    for (size_t i = 0; i < suggestion->input_tables; i++)
        write_source(w, gk_table_at(&suggestion->tables, i));
    gk_end_block(w);
    return w->out.failed || w->checks.failed || w->scratch.failed ? gk_fail_memory(error, NULL)
                                                                  : GK_OK;
}
