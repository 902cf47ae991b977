/* Writes a check's report as JUnit XML, with a test suite for each file and a test case for each
 * rule. A broken rule is a failure, and trouble is an error. */
#ifndef GK_CHECK_JUNIT_H
#define GK_CHECK_JUNIT_H

#include "graphkiln/check.h"

/* Replaces the file at `path` whole, or not at all. The file gets no more permissions than the
 * store has, which may be NULL if the report has none of its rows. */
gk_status gk_junit_write(const gk_check_report *report, const gk_store *store, const char *path,
                         gk_error *error);

#endif
