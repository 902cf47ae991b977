#include "suggest/trial.h"

#include <stdlib.h>

#include "mapping/spec/mapping.h"
#include "suggest/naming.h"
#include "suggest/types.h"
#include "suggest/write_mapping.h"

static bool is_kind(const gk_problem_group *group, const char *kind) {
    return strcmp(group->kind, kind) == 0;
}

/* Returns the column that a report names, which has escaped the name. */
static gk_suggest_column *column_of(gk_suggest_table *table, const char *name) {
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        char *shown = name ? gk_printable(column->name) : NULL;
        bool found = shown && strcmp(shown, name) == 0;
        table->arena.failed |= name && !shown;
        free(shown);
        if (found) break;
    }
    return column;
}

/* Returns the column whose reference a problem is in. A composite one is reported at a part. */
static gk_suggest_column *link_of(gk_suggest_column *named) {
    gk_suggest_column *column;
    for (size_t i = 0; named && (column = gk_column_at(&named->table->columns, i)); i++)
        for (size_t j = 0; j < column->choice.link.part_count; j++)
            if (column->choice.link.parts[j] == named && !column->dangling) return column;
    return named && gk_column_is_link(named) ? named : NULL;
}

/* Counts a vertex's dangling edges among those that the next mapping makes, if it can. */
static bool count_as_made(const gk_suggestion *suggestion, const gk_suggest_column *column,
                          gk_trial *trial) {
    const gk_link *link = &column->choice.link;
    const gk_edge_type *type = gk_schema_edge_type(trial->report->schema, link->type);
    if (column->table->choice.is_edges || link->sliced || !type ||
        gk_find_edge_type(suggestion, link->type)->unique)
        return false;
    for (const gk_connection *at = type->connections;
         at < type->connections + type->connection_count; at++) {
        if (strcmp(at->from->name, gk_space_of(column->table)->choice.label) != 0 ||
            strcmp(at->to->name, gk_space_of(link->target)->choice.label) != 0)
            continue;
        gk_u64_map_add(&trial->uncounted, (uintptr_t)at, link->by ? 0 : column->dangling);
        gk_u64_map_add(&trial->uncounted, (uintptr_t)at->to, !link->by);
        return true;
    }
    return false;
}

/* Each of the next few returns whether another trial is needed. */

/* A reference is wrong if it finds far less than its samples or its names promised. */
static bool record_dangling(const gk_suggestion *suggestion, gk_suggest_column *column,
                            uint64_t count, gk_trial *trial) {
    const gk_link *link = &column->choice.link;
    if (link->part_count && count > column->profile.values / (link->unsure ? 20 : 4))
        return column->is_no_composite = true;
    if (count == column->profile.values && !link->sliced) return column->is_no_link = true;
    column->dangling = count;
    return !count_as_made(suggestion, column, trial);
}

/* Repeats refute a key, unless its name or what refers to it says that it is one. */
static bool record_repeats(gk_suggest_table *table) {
    gk_suggest_column *key = table->choice.key[0];
    bool few = 20 * table->repeats <= table->rows;
    if (table->choice.key_count > 1 && !(table->choice.is_target && few)) {
        table->false_key_size = table->choice.key_count;
        table->false_keys++;
    } else if (table->choice.key_count == 1 && !table->choice.is_target &&
               (table->choice.key_unsure || gk_column_is_link(key))) {
        key->is_no_key = true;
    } else {
        return false;
    }
    table->conflicts = table->repeats = 0;
    return true;
}

static bool record_conflicts(gk_suggest_table *table, uint64_t count) {
    const gk_suggest_column *column;
    for (size_t i = 0; !table->embedded_conflicts && (column = gk_column_at(&table->columns, i));
         i++)
        if (column->choice.link.embeds) return table->embedded_conflicts = true;
    table->conflicts += count;
    return false;
}

/* A value that cannot be used refutes what was made of its column, or of the table's members. */
static bool record_bad_values(gk_suggest_table *table, gk_suggest_column *column,
                              const char *message) {
    bool changed = false;
    if (column && (gk_column_is_link(column) || table->choice.kind == column) &&
        !column->is_no_link)
        return column->is_no_link = true;
    if (column && (column->type != column->given || column->whole ||
                   (column->is_list && table->kind == GK_TABLE_CSV))) {
        gk_refute_type(column, message);
        return true;
    }
    if (column && gk_column_is_key(column) && !column->is_no_key) return column->is_no_key = true;
    for (size_t i = table->width; (column = gk_column_at(&table->columns, i)); i++)
        if (gk_column_is_link(column) && !column->is_no_link) changed = column->is_no_link = true;
    return changed;
}

static bool record_problem(gk_suggest_table *table, const gk_problem_group *group) {
    gk_suggest_column *column = column_of(table, group->column);
    if (is_kind(group, "conflict")) return record_conflicts(table, group->count);
    if (is_kind(group, "duplicate")) return table->overlaps = true;
    if (!is_kind(group, "malformed") && !is_kind(group, "encoding") &&
        record_bad_values(table, column, group->first->message))
        return true;
    if (!table->bad_rows)
        table->first_bad_row = gk_arena_text(&table->arena, gk_bytes_of(group->first->message));
    table->bad_rows += group->count;
    return false;
}

/* A report has room for only so many groups, and puts the rest together without a source. */
static bool record_problems(gk_suggestion *suggestion, gk_trial *trial) {
    const gk_report *report = trial->report;
    bool changed = false;
    for (const gk_problem_group *group = report->problems;
         group < report->problems + report->problem_count; group++) {
        size_t i = 0;
        while (group->source && i < report->source_count &&
               strcmp(report->sources[i].name, group->source) != 0)
            i++;
        gk_suggest_table *table =
            group->source && i < report->source_count ? gk_table_at(&suggestion->tables, i) : NULL;
        gk_suggest_column *link =
            table && is_kind(group, "dangling") ? link_of(column_of(table, group->column)) : NULL;
        if (table)
            changed |= link ? record_dangling(suggestion, link, group->count, trial)
                            : record_problem(table, group);
        else if (is_kind(group, "dangling"))
            changed = suggestion->many_dangle = true;
        else
            changed |= !is_kind(group, "malformed") && !is_kind(group, "encoding");
    }
    return changed;
}

static bool record_vertices(gk_suggest_table *table, const gk_report *report) {
    const gk_key_space *space = table->choice.key_count && !table->choice.space
                                    ? gk_schema_key_space(report->schema, table->choice.label)
                                    : NULL;
    uint64_t rows = space ? table->rows - gk_column_absent(table->choice.key[0]) : 0;
    if (space && space->count < rows && !table->bad_rows)
        table->repeats = gk_max(table->repeats, rows - space->count);
    return space && (table->repeats || table->conflicts) && record_repeats(table);
}

/* Edges that merged are not unique, unless two sources give just the same ones. Their count is
 * known without another trial if they all have one connection. */
static bool record_edges(const gk_suggest_edge_type *type, gk_trial *trial) {
    const gk_schema *schema = trial->report->schema;
    const gk_edge_type *stored = gk_schema_edge_type(schema, type->name);
    uint64_t count = stored ? stored->count : strcmp(type->name, "*") == 0 ? schema->edges : 0;
    gk_suggest_table *table = type->table;
    uint64_t filtered = table->choice.is_edges ? table->filtered_rows - table->total_rows : 0;
    uint64_t edges = type->edges - gk_min(type->edges, filtered);
    if ((!type->unique && !type->identity) || count >= edges) return false;
    if (type->rules == 2 && !type->has_properties && count == type->largest &&
        2 * count == type->edges) {
        table->mirrored = true;
        return false;
    }
    table->has_repeated_edges = true;
    table->has_repeated_ids = type->identity != NULL;
    if (!stored || stored->connection_count != 1 || type->rules > 1 || table->bad_rows) return true;
    gk_u64_map_add(&trial->uncounted, (uintptr_t)stored->connections, edges - count);
    return table->choice.identity && !type->identity;
}

static void record_report(gk_suggestion *suggestion, gk_trial *trial) {
    const gk_report *report = trial->report;
    for (size_t i = 0; i < suggestion->input_tables; i++) {
        gk_suggest_table *table = gk_table_at(&suggestion->tables, i);
        table->bad_rows = 0;
        table->filtered_rows = table->dump ? 0 : report->sources[i].filtered_rows;
    }
    bool changed = record_problems(suggestion, trial);
    bool whole = !changed;
    for (size_t i = 0; i < suggestion->input_tables; i++)
        changed |= record_vertices(gk_table_at(&suggestion->tables, i), report);
    for (size_t i = 0; whole && report->edges.merged &&
                       i < GK_LENGTH(gk_suggest_edge_type, &suggestion->edge_types);
         i++)
        changed |= record_edges(GK_ITEMS(gk_suggest_edge_type, &suggestion->edge_types) + i, trial);
    suggestion->failed |= trial->uncounted.failed;
    trial->settled = !changed;
}

/* Lends the mapping the streams that have been received, since they may not open again. */
static gk_status lend_streams(const gk_suggestion *suggestion, gk_mapping *mapping,
                              gk_error *error) {
    gk_status status = GK_OK;
    const gk_suggest_table *table;
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++) {
        for (size_t j = 0; !status && !table->paths.size && j < GK_LENGTH(gk_input, &table->inputs);
             j++) {
            gk_input input = GK_ITEMS(gk_input, &table->inputs)[j];
            input.borrowed = true;
            input.path = input.name =
                gk_arena_format(&mapping->arena, "table %zu of %s", j + 1, table->choice.source);
            gk_buf_add(&mapping->copies, &input, sizeof input);
            status = input.path && !mapping->copies.failed
                         ? gk_mapping_bind(mapping, table->choice.source, input.path, error)
                         : gk_fail_memory(error, NULL);
        }
    }
    return status;
}

gk_status gk_run_dry(const gk_suggestion *suggestion, const gk_mapping *mapping, gk_trial *trial,
                     gk_error *error) {
    gk_build_options dry = suggestion->options;
    dry.dry_run = true;
    dry.max_bad_rows = GK_ALL_BAD_ROWS;
    gk_trial_release(trial);
    return gk_mapping_build(mapping, NULL, &dry, &trial->report, error);
}

gk_status gk_run_trial(gk_suggestion *suggestion, gk_trial *trial, gk_error *error) {
    gk_writer writer = {suggestion, .is_trial = true};
    gk_mapping *mapping = NULL;
    gk_status status = gk_write_mapping(&writer, error);
    if (!status)
        status =
            gk_mapping_parse(gk_buf_bytes(&writer.out), "the suggested mapping", &mapping, error);
    if (!status) status = lend_streams(suggestion, mapping, error);
    if (!status) status = gk_run_dry(suggestion, mapping, trial, error);
    if (!status) record_report(suggestion, trial);
    gk_mapping_free(mapping);
    gk_writer_release(&writer);
    return status ? status : gk_suggestion_check(suggestion, error);
}

void gk_trial_release(gk_trial *trial) {
    gk_report_free(trial->report);
    gk_u64_map_release(&trial->uncounted);
    *trial = (gk_trial){0};
}
