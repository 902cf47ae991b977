/* A build's report, for people and for scripts. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include <stdio.h>

#include "graphkiln/graphkiln.h"

void show_problems(FILE *out, const gk_report *report);

/* `path` is NULL unless a store was written. */
void show_summary(FILE *out, const gk_report *report, const char *path);

/* `report` is NULL if the build stopped early, and `error` if it succeeded. */
void show_json_summary(FILE *out, const gk_report *report, const char *path, const gk_error *error);

/* The most memory that the process has had resident, mapped files included. */
uint64_t peak_resident(void);

#endif
