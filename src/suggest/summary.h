/* Describes the graph that a suggested mapping builds, in a few lines for a person. */
#ifndef GK_SUGGEST_SUMMARY_H
#define GK_SUGGEST_SUMMARY_H

#include "suggest/trial.h"

/* `checks` are lines, as a gk_writer collects them. */
void gk_write_summary(const gk_suggestion *suggestion, const gk_trial *trial, gk_bytes checks,
                      gk_buf *out);

#endif
