#include "summary.h"

#include <stdlib.h>
#include <string.h>

#include "flags.h"
#include "show.h"
#include "streams.h"

/* Returns the most memory that the process has had resident, mapped files included. It avoids
 * getrusage(2), whose figure includes the process that started this one. */
static uint64_t peak_resident(void) {
    uint64_t kibibytes = 0;
    FILE *status = fopen("/proc/self/status", "re");
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0) kibibytes = strtoull(line + 6, NULL, 10);
    if (status) fclose(status);
    return kibibytes * 1024;
}

void show_problems(FILE *out, const gk_report *report) {
    for (const gk_problem_group *group = report->problems;
         group < report->problems + report->problem_count; group++) {
        for (size_t i = 0; i < group->first_count; i++)
            show_message(out, "", group->first[i].message);
        if (group->count == group->first_count) continue;
        fprintf(out, "  and %s more like these: %s in all",
                format_count(group->count - group->first_count).text,
                format_count(group->count).text);
        if (group->column) fprintf(out, " in column \"%s\"", group->column);
        fprintf(out, "%s%s\n", group->source ? " of " : "", group->source ? group->source : "");
    }
    for (size_t i = 0; i < report->warning_count; i++)
        show_message(out, "warning: ", report->warnings[i]);
}

static void show_if_any(FILE *out, uint64_t count, const char *what) {
    if (count) fprintf(out, ", %s %s", format_count(count).text, what);
}

static void show_lines(FILE *out, const gk_line_counts *lines) {
    fprintf(out, "lines     %s read: %s row%s", format_count(lines->read).text,
            format_count(lines->rows).text, plural(lines->rows));
    show_if_any(out, lines->continued, "continued");
    show_if_any(out, lines->headers, lines->headers == 1 ? "header" : "headers");
    show_if_any(out, lines->repeated_headers,
                lines->repeated_headers == 1 ? "repeated header" : "repeated headers");
    show_if_any(out, lines->titles, lines->titles == 1 ? "title" : "titles");
    show_if_any(out, lines->comments, lines->comments == 1 ? "comment" : "comments");
    show_if_any(out, lines->blank, "blank");
    show_if_any(out, lines->skipped, "skipped");
    fputc('\n', out);
}

static void show_source(FILE *out, const gk_source_report *source) {
    fprintf(out, "  %s: %s row%s", source->name, format_count(source->rows).text,
            plural(source->rows));
    if (source->files > 1) fprintf(out, " in %s files", format_count(source->files).text);
    show_if_any(out, source->filtered_rows, "filtered out");
    show_if_any(out, source->bad_rows, "bad");
    show_if_any(out, source->skipped_vertices,
                source->skipped_vertices == 1 ? "vertex skipped" : "vertices skipped");
    show_if_any(out, source->skipped_edges,
                source->skipped_edges == 1 ? "edge skipped" : "edges skipped");
    for (size_t i = 0; i < source->unused_column_count; i++)
        fprintf(out, "%s\"%s\"",
                i ? ", " : "; columns that nothing took: ", source->unused_columns[i]);
    fputc('\n', out);
}

static bool is_more_than_inserts(const gk_counts *counts) {
    return counts->inserted != counts->stored || counts->deleted || counts->not_found;
}

static void show_counts(FILE *out, const char *name, const gk_counts *counts, bool has_changes) {
    fprintf(out, "%-9s %s stored: %s read", name, format_count(counts->stored).text,
            format_count(counts->read).text);
    show_if_any(out, counts->merged, "merged");
    show_if_any(out, counts->skipped, "skipped");
    show_if_any(out, counts->rejected, "rejected");
    show_if_any(out, counts->created,
                counts->created == 1 ? "endpoint created" : "endpoints created");
    show_if_any(out, counts->overwritten,
                counts->overwritten == 1 ? "value overwritten" : "values overwritten");
    fputc('\n', out);
    if (!has_changes) return;
    fprintf(out, "          %s inserted, %s updated, %s deleted, %s not found\n",
            format_count(counts->inserted).text, format_count(counts->updated).text,
            format_count(counts->deleted).text, format_count(counts->not_found).text);
}

void show_summary(FILE *out, const gk_report *report) {
    if (report->source_count) show_lines(out, &report->lines);
    fprintf(out, "rows      %s read", format_count(report->rows).text);
    show_if_any(out, report->filtered_rows, "filtered out");
    show_if_any(out, report->bad_rows, "bad");
    show_if_any(out, report->tolerated_rows, "of them tolerated");
    fputc('\n', out);
    for (size_t i = 0; i < report->source_count; i++)
        show_source(out, &report->sources[i]);
    bool has_changes =
        is_more_than_inserts(&report->vertices) || is_more_than_inserts(&report->edges);
    show_counts(out, "vertices", &report->vertices, has_changes);
    show_counts(out, "edges", &report->edges, has_changes);
    if (report->vertices.skipped || report->edges.skipped)
        fputs("note: what was skipped had an empty key, or an end that may be missing\n", out);
    for (size_t i = 0; i < report->note_count; i++)
        show_message(out, "note: ", report->notes[i]);
}

void show_written(FILE *out, const gk_report *report, const char *path) {
    fputs("built ", out);
    show_text(out, path);
    fprintf(out, " (%s) in %s on %u thread%s, with at most %s of memory\n",
            format_size(report->size).text, format_time(report->seconds).text, report->threads,
            plural(report->threads), format_size(peak_resident()).text);
}

gk_status show_json_summary(const gk_report *report, const gk_check_report *check, const char *path,
                            const gk_error *failure, gk_error *error) {
    gk_build_outcome outcome = {.report = report,
                                .failure = failure,
                                .path = path,
                                .peak_resident = peak_resident(),
                                .option_names = flag_names,
                                .option_name_count = flag_name_count,
                                .check = check};
    return end_json(gk_build_write_json(&outcome, &json_to_stdout, error));
}
