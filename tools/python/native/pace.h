/* The library may call back far more often than it is worth waiting for the GIL, which another
 * thread can keep for milliseconds. */
#ifndef PYTHON_PACE_H
#define PYTHON_PACE_H

#include <stdint.h>
#include <time.h>

enum { PACE_MS = 40 }; /* the least time between two turns with the GIL */

static inline int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#endif
