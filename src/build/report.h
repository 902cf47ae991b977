/* A report together with its memory. It outlives the build, and so is outside the budget. */
#ifndef GK_BUILD_REPORT_H
#define GK_BUILD_REPORT_H

#include "graphkiln/report.h"
#include "store/catalog.h"

typedef struct {
    gk_report report;
    gk_arena arena;
    gk_catalog catalog;
    gk_buf notes;
    gk_buf problems;
} gk_owned_report;

/* NULL when out of memory. */
gk_owned_report *gk_report_new(void);

/* Text in the report's memory, safe on a terminal. Failure shows in gk_report_complete. */
const char *gk_report_text(gk_owned_report *report, const char *text);
void gk_report_note(gk_owned_report *report, const char *format, ...) GK_PRINTF(2, 3);

/* Points the report at its lists. */
gk_status gk_report_complete(gk_owned_report *report, gk_error *error);

#endif
