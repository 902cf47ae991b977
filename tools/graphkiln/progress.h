/* Shows a build's progress on stderr, and stops it on a signal. */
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

/* Sets the options' callback, and catches SIGINT, SIGTERM and SIGHUP. */
void progress_start(progress *state, bool quiet, gk_build_options *options);

/* Clears the bar. If a signal came, dies of it, now that the build has cleaned up. */
void progress_end(progress *state);

#endif
