#include <jansson.h>
#include <stdlib.h>

#include "exit.h"
#include "summary.h"

static json_int_t number(uint64_t count) {
    return (json_int_t)count;
}

static void append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item)) needed(NULL);
}

static json_t *texts(const char *const *items, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        append(array, json_string(items[i]));
    return array;
}

static json_t *counts(const gk_counts *of) {
    return json_pack("{sI sI sI sI sI sI sI}", "read", number(of->read), "stored",
                     number(of->stored), "merged", number(of->merged), "skipped",
                     number(of->skipped), "rejected", number(of->rejected), "created",
                     number(of->created), "overwritten", number(of->overwritten));
}

static json_t *lines(const gk_line_counts *of) {
    return json_pack("{sI sI sI sI sI sI sI sI sI}", "read", number(of->read), "rows",
                     number(of->rows), "continued", number(of->continued), "headers",
                     number(of->headers), "repeated_headers", number(of->repeated_headers),
                     "titles", number(of->titles), "comments", number(of->comments), "blank",
                     number(of->blank), "skipped", number(of->skipped));
}

static json_t *sources(const gk_report *report) {
    json_t *array = json_array();
    for (const gk_source_report *at = report->sources; at < report->sources + report->source_count;
         at++)
        append(array,
               json_pack("{ss so sI sI sI sI sI sI so}", "name", at->name, "lines",
                         lines(&at->lines), "files", number(at->files), "rows", number(at->rows),
                         "filtered_rows", number(at->filtered_rows), "bad_rows",
                         number(at->bad_rows), "skipped_vertices", number(at->skipped_vertices),
                         "skipped_edges", number(at->skipped_edges), "unused_columns",
                         texts(at->unused_columns, at->unused_column_count)));
    return array;
}

static json_t *problems(const gk_report *report) {
    json_t *array = json_array();
    for (const gk_problem_group *group = report->problems;
         group < report->problems + report->problem_count; group++) {
        json_t *first = json_array();
        for (const gk_problem *at = group->first; at < group->first + group->first_count; at++)
            append(first, json_pack("{ss? sI ss}", "file", at->file, "line", number(at->line),
                                    "message", at->message));
        append(array,
               json_pack("{ss ss? ss? sI so}", "kind", group->kind, "source", group->source,
                         "column", group->column, "count", number(group->count), "first", first));
    }
    return array;
}

static json_t *phases(const gk_report *report) {
    json_t *object = json_object();
    for (size_t i = 0; i < report->phase_count; i++)
        if (json_object_set_new(object, report->phases[i].name,
                                json_real(report->phases[i].seconds)))
            needed(NULL);
    return object;
}

static json_t *whole(const gk_report *report) {
    const gk_schema *schema = report->schema;
    return json_pack(
        "{so sI ss sI sI s{sI sI sI sI} s{so so} so so so so sf so si sI sI sI sI so}", "lines",
        lines(&report->lines), "size", number(report->size), "digest", schema->digest, "vertices",
        number(schema->vertices), "edges", number(schema->edges), "rows", "read",
        number(report->rows), "filtered", number(report->filtered_rows), "bad",
        number(report->bad_rows), "tolerated", number(report->tolerated_rows), "counts", "vertices",
        counts(&report->vertices), "edges", counts(&report->edges), "sources", sources(report),
        "problems", problems(report), "notes", texts(report->notes, report->note_count), "warnings",
        texts(report->warnings, report->warning_count), "seconds", report->seconds, "phases",
        phases(report), "threads", (int)report->threads, "memory_budget", number(report->memory),
        "peak_allocated", number(report->peak_memory), "peak_memory", number(peak_resident()),
        "spilled", number(report->spilled), "schema", json_loads(schema->json, 0, NULL));
}

void show_json_summary(FILE *out, const gk_report *report, const char *path,
                       const gk_error *error) {
    char *store = path ? needed(gk_printable(path)) : NULL;
    json_t *root = needed(json_pack("{sb ss? ss?}", "ok", !error, "error",
                                    error ? error->message : NULL, "store", store));
    if (report && json_object_update_new(root, whole(report))) needed(NULL);
    char *text =
        needed(json_dumps(root, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6)));
    fprintf(out, "%s\n", text);
    free(text);
    json_decref(root);
    free(store);
}
