/* Prints a check's report for people. */
#ifndef CHECK_SUMMARY_H
#define CHECK_SUMMARY_H

#include <stdio.h>

#include "graphkiln/check.h"

/* Prints each rule and then the totals, or if `quiet` only the rules that did not pass. The reason
 * for any trouble is an error message, and goes to stderr. */
void show_check(FILE *out, const gk_check_report *report, bool quiet);

#endif
