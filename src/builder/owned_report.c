#include "builder/owned_report.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

enum { LONGEST_TEXT = 2048 };

gk_owned_report *gk_report_new(void) {
    return gk_alloc(NULL, 1, sizeof(gk_owned_report));
}

const char *gk_report_text(gk_owned_report *report, const char *text) {
    char escaped[LONGEST_TEXT];
    if (!text) return NULL;
    gk_text_escape(gk_bytes_of(text), escaped, sizeof escaped);
    return gk_arena_text(&report->arena, gk_bytes_of(escaped));
}

void gk_report_add(gk_owned_report *report, gk_buf *list, const char *format, ...) {
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *note = gk_report_text(report, text);
    gk_buf_add(list, &note, sizeof note);
}

gk_status gk_report_complete(gk_owned_report *owned, gk_error *error) {
    gk_report *report = &owned->report;
    report->schema = &owned->catalog.schema;
    report->notes = GK_ITEMS(const char *, &owned->notes);
    report->note_count = GK_LENGTH(const char *, &owned->notes);
    report->warnings = GK_ITEMS(const char *, &owned->warnings);
    report->warning_count = GK_LENGTH(const char *, &owned->warnings);
    report->problems = GK_ITEMS(gk_problem_group, &owned->problems);
    report->problem_count = GK_LENGTH(gk_problem_group, &owned->problems);
    bool failed = owned->arena.failed || owned->notes.failed || owned->warnings.failed ||
                  owned->problems.failed;
    return failed ? gk_fail_memory(error, NULL) : GK_OK;
}

void gk_report_free(gk_report *report) {
    gk_owned_report *owned = (gk_owned_report *)report;
    if (!owned) return;
    gk_arena_release(&owned->arena);
    gk_catalog_release(&owned->catalog);
    gk_buf_release(&owned->notes);
    gk_buf_release(&owned->warnings);
    gk_buf_release(&owned->problems);
    gk_free(owned);
}
