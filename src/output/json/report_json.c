/* Writes what build --json prints: how a build ended, and its report. */
#include <stdlib.h>

#include "output/json/check_json.h"
#include "output/json/object_stream.h"
#include "output/json/seconds.h"

/* Writes a message with the caller's names for the options that it refers to. */
static void write_message(gk_json_writer *json, const gk_build_outcome *outcome,
                          const char *message) {
    size_t capacity = strlen(message) + 1;
    size_t longest = 0;
    for (size_t i = 0; i < outcome->option_name_count; i++)
        longest = gk_max(longest, strlen(outcome->option_names[i].name));
    capacity += capacity / strlen("options.") * longest;
    char *renamed = gk_alloc(NULL, capacity, 1);
    if (renamed)
        gk_rename_options(message, outcome->option_names, outcome->option_name_count, renamed,
                          capacity);
    json->out->failed |= !renamed;
    gk_json_write_text(json, renamed);
    gk_free(renamed);
}

static void add_messages(gk_json_writer *json, const gk_build_outcome *outcome, const char *key,
                         const char *const *messages, size_t count) {
    gk_json_add_array(json, key);
    for (size_t i = 0; i < count; i++)
        write_message(json, outcome, messages[i]);
    gk_json_end_array(json);
}

static void add_counts(gk_json_writer *json, const char *key, const gk_counts *counts) {
    gk_json_add_object(json, key);
    gk_json_add_count(json, "read", counts->read);
    gk_json_add_count(json, "stored", counts->stored);
    gk_json_add_count(json, "merged", counts->merged);
    gk_json_add_count(json, "skipped", counts->skipped);
    gk_json_add_count(json, "rejected", counts->rejected);
    gk_json_add_count(json, "created", counts->created);
    gk_json_add_count(json, "overwritten", counts->overwritten);
    gk_json_add_count(json, "inserted", counts->inserted);
    gk_json_add_count(json, "updated", counts->updated);
    gk_json_add_count(json, "deleted", counts->deleted);
    gk_json_add_count(json, "not_found", counts->not_found);
    gk_json_end_object(json);
}

static void add_lines(gk_json_writer *json, const gk_line_counts *lines) {
    gk_json_add_object(json, "lines");
    gk_json_add_count(json, "read", lines->read);
    gk_json_add_count(json, "rows", lines->rows);
    gk_json_add_count(json, "continued", lines->continued);
    gk_json_add_count(json, "headers", lines->headers);
    gk_json_add_count(json, "repeated_headers", lines->repeated_headers);
    gk_json_add_count(json, "titles", lines->titles);
    gk_json_add_count(json, "comments", lines->comments);
    gk_json_add_count(json, "blank", lines->blank);
    gk_json_add_count(json, "skipped", lines->skipped);
    gk_json_end_object(json);
}

static void add_rows(gk_json_writer *json, const gk_report *report) {
    gk_json_add_object(json, "rows");
    gk_json_add_count(json, "read", report->rows);
    gk_json_add_count(json, "filtered", report->filtered_rows);
    gk_json_add_count(json, "bad", report->bad_rows);
    gk_json_add_count(json, "tolerated", report->tolerated_rows);
    gk_json_end_object(json);
}

static void write_source(gk_json_writer *json, const gk_source_report *source) {
    gk_json_begin_object(json);
    gk_json_add_text(json, "name", source->name);
    add_lines(json, &source->lines);
    gk_json_add_count(json, "files", source->files);
    gk_json_add_count(json, "rows", source->rows);
    gk_json_add_count(json, "filtered_rows", source->filtered_rows);
    gk_json_add_count(json, "bad_rows", source->bad_rows);
    gk_json_add_count(json, "skipped_vertices", source->skipped_vertices);
    gk_json_add_count(json, "skipped_edges", source->skipped_edges);
    gk_json_add_texts(json, "unused_columns", source->unused_columns, source->unused_column_count);
    gk_json_end_object(json);
}

static void write_problems(gk_json_writer *json, const gk_build_outcome *outcome,
                           const gk_problem_group *group) {
    gk_json_begin_object(json);
    gk_json_add_text(json, "kind", group->kind);
    gk_json_add_text(json, "source", group->source);
    gk_json_add_text(json, "column", group->column);
    gk_json_add_count(json, "count", group->count);
    gk_json_add_array(json, "first");
    for (size_t i = 0; i < group->first_count; i++) {
        gk_json_begin_object(json);
        gk_json_add_text(json, "file", group->first[i].file);
        gk_json_add_count(json, "line", group->first[i].line);
        gk_json_write_key(json, "message");
        write_message(json, outcome, group->first[i].message);
        gk_json_end_object(json);
    }
    gk_json_end_array(json);
    gk_json_end_object(json);
}

/* An object has each key once, so a phase that came twice is listed with its last time. */
static void add_phases(gk_json_writer *json, const gk_phase *phases, size_t count) {
    gk_json_add_object(json, "phases");
    for (size_t i = 0; i < count; i++) {
        size_t first = i;
        size_t last = i;
        for (size_t j = 0; j < count; j++) {
            if (strcmp(phases[j].name, phases[i].name) != 0) continue;
            first = gk_min(first, j);
            last = j;
        }
        if (first < i) continue;
        gk_json_write_name(json, gk_bytes_of(phases[i].name));
        gk_json_write_seconds(json, phases[last].seconds);
    }
    gk_json_end_object(json);
}

static void add_report(gk_json_writer *json, const gk_build_outcome *outcome) {
    const gk_report *report = outcome->report;
    add_lines(json, &report->lines);
    gk_json_add_count(json, "size", report->size);
    gk_json_add_text(json, "digest", report->schema->digest);
    gk_json_add_count(json, "vertices", report->schema->vertices);
    gk_json_add_count(json, "edges", report->schema->edges);
    add_rows(json, report);
    gk_json_add_object(json, "counts");
    add_counts(json, "vertices", &report->vertices);
    add_counts(json, "edges", &report->edges);
    gk_json_end_object(json);
    gk_json_add_array(json, "sources");
    for (size_t i = 0; i < report->source_count; i++)
        write_source(json, &report->sources[i]);
    gk_json_end_array(json);
    gk_json_add_array(json, "problems");
    for (size_t i = 0; i < report->problem_count; i++)
        write_problems(json, outcome, &report->problems[i]);
    gk_json_end_array(json);
    add_messages(json, outcome, "notes", report->notes, report->note_count);
    add_messages(json, outcome, "warnings", report->warnings, report->warning_count);
    gk_json_write_key(json, "seconds");
    gk_json_write_seconds(json, report->seconds);
    add_phases(json, report->phases, report->phase_count);
    gk_json_add_count(json, "threads", report->threads);
    gk_json_add_count(json, "memory_budget", report->memory);
    gk_json_add_count(json, "peak_allocated", report->peak_memory);
    gk_json_add_count(json, "peak_memory", outcome->peak_resident);
    gk_json_add_count(json, "spilled", report->spilled);
}

/* The schema's text can be long, so it is passed on in pieces. */
static gk_status add_schema(gk_json_stream *stream, const gk_schema *schema, gk_error *error) {
    gk_status status = GK_OK;
    gk_json_write_key(&stream->json, "schema");
    gk_buf *out = gk_json_begin_raw(&stream->json);
    for (gk_cursor text = {.rest = gk_bytes_of(schema->json)}; !status && text.rest.size;) {
        gk_buf_add_bytes(out, gk_take(&text, gk_min(text.rest.size, 64 * GK_KIB)));
        status = gk_text_sink_flush_if_full(&stream->sink, error);
    }
    return status;
}

gk_status gk_build_write_json(const gk_build_outcome *outcome, const gk_json_output *output,
                              gk_error *error) {
    gk_json_stream stream;
    gk_json_writer *json = &stream.json;
    gk_status status = gk_json_stream_open(&stream, output, error);
    if (status) return status;
    char *path = outcome->path ? gk_printable(outcome->path) : NULL;
    json->ascii = true;
    json->out->failed |= outcome->path && !path;
    gk_json_add_bool(json, "ok", !outcome->failure);
    gk_json_write_key(json, "error");
    if (outcome->failure)
        write_message(json, outcome, outcome->failure->message);
    else
        gk_json_write_text(json, NULL);
    gk_json_add_text(json, "store", path);
    free(path);
    if (outcome->check) {
        gk_json_add_object(json, "check");
        gk_json_add_check_members(json, outcome->check);
        gk_json_end_object(json);
    }
    if (outcome->report) add_report(json, outcome);
    if (outcome->report) status = add_schema(&stream, outcome->report->schema, error);
    return gk_json_stream_close(&stream, status, error);
}
