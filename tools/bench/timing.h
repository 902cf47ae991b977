/* What the programs that time the library share. */
#ifndef TIMING_H
#define TIMING_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "graphkiln/graphkiln.h"

static gk_error error;

static inline void check(gk_status status) {
    if (status == GK_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

#endif
