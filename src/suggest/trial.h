/* Runs a suggested mapping dry, and records what that refutes or counts in the tables. */
#ifndef GK_SUGGEST_TRIAL_H
#define GK_SUGGEST_TRIAL_H

#include "suggest/suggestion.h"

/* Zero it to start. It holds the last run. */
typedef struct {
    gk_report *report;
    /* Its keys are addresses in the report. For a connection it has the number of edges that the
     * trial merged or rejected and a build will keep, and for a key space whether references add to
     * it. */
    gk_u64_map uncounted;
    bool settled; /* The next round's mapping gives the graph that this describes. */
} gk_trial;

gk_status gk_run_trial(gk_suggestion *suggestion, gk_trial *trial, gk_error *error);

/* Runs any mapping dry, past all bad rows, and only fills in the report. */
gk_status gk_run_dry(const gk_suggestion *suggestion, const gk_mapping *mapping, gk_trial *trial,
                     gk_error *error);

void gk_trial_release(gk_trial *trial);

#endif
