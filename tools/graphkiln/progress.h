/* Shows a build's progress on stderr, and stops it once a signal was caught. */
#ifndef PROGRESS_H
#define PROGRESS_H

#include "graphkiln/graphkiln.h"

typedef struct {
    bool quiet;
    bool terminal;
    bool drawn;
    const char *phase;
    double shown; /* seconds into the phase */
} progress;

/* Sets the options' callback. */
void progress_start(progress *state, bool quiet, gk_build_options *options);

/* Clears the bar. */
void progress_end(progress *state);

#endif
