/* Prints a build's report, for people and for scripts. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include <stdio.h>

#include "graphkiln/graphkiln.h"

void show_problems(FILE *out, const gk_report *report);

/* Prints the counts and the notes. */
void show_summary(FILE *out, const gk_report *report);

/* Prints the last line of a build that has written a store. */
void show_written(FILE *out, const gk_report *report, const char *path);

/* Prints the summary to stdout as JSON. `report` is NULL if the build stopped early, `check` if no
 * rules were run, `path` if no store was written, and `failure` if it succeeded. */
gk_status show_json_summary(const gk_report *report, const gk_check_report *check, const char *path,
                            const gk_error *failure, gk_error *error);

#endif
