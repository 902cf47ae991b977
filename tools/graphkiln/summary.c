#include "summary.h"

#include <stdlib.h>
#include <string.h>

#include "show.h"

/* Not getrusage(2), whose figure includes the process that started this one. */
uint64_t peak_resident(void) {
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
            fprintf(out, "%s\n", group->first[i].message);
        if (group->count == group->first_count) continue;
        fprintf(out, "  and %s more like these: %s in all",
                count_of(group->count - group->first_count).text, count_of(group->count).text);
        if (group->column) fprintf(out, " in column \"%s\"", group->column);
        fprintf(out, "%s%s\n", group->source ? " of " : "", group->source ? group->source : "");
    }
    for (size_t i = 0; i < report->warning_count; i++)
        fprintf(out, "warning: %s\n", report->warnings[i]);
}

static void show_if_any(FILE *out, uint64_t count, const char *what) {
    if (count) fprintf(out, ", %s %s", count_of(count).text, what);
}

static void show_lines(FILE *out, const gk_line_counts *lines) {
    fprintf(out, "lines     %s read: %s row%s", count_of(lines->read).text,
            count_of(lines->rows).text, plural(lines->rows));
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
    fprintf(out, "  %s: %s row%s", source->name, count_of(source->rows).text, plural(source->rows));
    if (source->files > 1) fprintf(out, " in %s files", count_of(source->files).text);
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

static void show_counts(FILE *out, const char *name, const gk_counts *counts) {
    fprintf(out, "%-9s %s stored: %s read", name, count_of(counts->stored).text,
            count_of(counts->read).text);
    show_if_any(out, counts->merged, "merged");
    show_if_any(out, counts->skipped, "skipped");
    show_if_any(out, counts->rejected, "rejected");
    show_if_any(out, counts->created,
                counts->created == 1 ? "endpoint created" : "endpoints created");
    show_if_any(out, counts->overwritten,
                counts->overwritten == 1 ? "value overwritten" : "values overwritten");
    fputc('\n', out);
}

void show_summary(FILE *out, const gk_report *report, const char *path) {
    if (report->source_count) show_lines(out, &report->lines);
    fprintf(out, "rows      %s read", count_of(report->rows).text);
    show_if_any(out, report->filtered_rows, "filtered out");
    show_if_any(out, report->bad_rows, "bad");
    show_if_any(out, report->tolerated_rows, "of them tolerated");
    fputc('\n', out);
    for (size_t i = 0; i < report->source_count; i++)
        show_source(out, &report->sources[i]);
    show_counts(out, "vertices", &report->vertices);
    show_counts(out, "edges", &report->edges);
    if (report->vertices.skipped || report->edges.skipped)
        fputs("note: what was skipped had an empty key, or an end that may be missing\n", out);
    for (size_t i = 0; i < report->note_count; i++)
        fprintf(out, "note: %s\n", report->notes[i]);
    if (!path) return;
    fputs("built ", out);
    show_text(out, path);
    fprintf(out, " (%s) in %s on %u thread%s, with at most %s of memory\n",
            size_of(report->size).text, time_of(report->seconds).text, report->threads,
            plural(report->threads), size_of(peak_resident()).text);
}
