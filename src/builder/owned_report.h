/* A report together with its memory. It outlives the build, and so is outside the budget. */
#ifndef GK_BUILDER_OWNED_REPORT_H
#define GK_BUILDER_OWNED_REPORT_H

#include "graphkiln/report.h"
#include "store/catalog/catalog.h"

typedef struct {
    gk_report report;
    gk_arena arena;
    gk_catalog catalog;
    gk_buf notes;
    gk_buf warnings;
    gk_buf problems;
} gk_owned_report;

/* Returns NULL when out of memory. */
gk_owned_report *gk_report_new(void);

/* Copies text into the report's memory, escaped so that it is safe on a terminal. A failure shows
 * in gk_report_complete. */
const char *gk_report_text(gk_owned_report *report, const char *text);
void gk_report_add(gk_owned_report *report, gk_buf *list, const char *format, ...) GK_PRINTF(3, 4);

#define gk_report_note(report, ...) gk_report_add(report, &(report)->notes, __VA_ARGS__)
#define gk_report_warn(report, ...) gk_report_add(report, &(report)->warnings, __VA_ARGS__)

/* Sets the public members that point to the lists, and reports any earlier failure. */
gk_status gk_report_complete(gk_owned_report *report, gk_error *error);

#endif
