/* Times the phases of a build, and tells the caller's callback how they are going. */
#ifndef GK_BASE_PROGRESS_H
#define GK_BASE_PROGRESS_H

#include <pthread.h>

#include "base/error.h"
#include "graphkiln/builder.h"

enum { GK_MAX_PHASES = 24 };

typedef struct {
    bool (*callback)(void *context, const gk_progress *progress); /* or NULL */
    void *context;
    double started;
    gk_phase phases[GK_MAX_PHASES];
    size_t phase_count;
    double phase_started;
    uint64_t total;
    pthread_mutex_t lock; /* guards what follows */
    uint64_t rows;
    uint64_t done;
    double reported;
    bool cancelled;
} gk_meter;

void gk_meter_init(gk_meter *meter, const gk_build_options *options);

/* The next three return GK_CANCELLED once the callback has asked for that. */

/* Ends the current phase and starts one with `total` units of work; 0 if that is unknown. */
gk_status gk_meter_start(gk_meter *meter, const char *phase, uint64_t total, gk_error *error);

/* Counts rows and units of work as done, from any thread. With neither, it calls the callback at
 * once, as is needed after a signal. */
gk_status gk_meter_add(gk_meter *meter, uint64_t rows, uint64_t work, gk_error *error);

/* Counts one unit of work, in the form of a callback for code that waits. */
gk_status gk_meter_poll(void *meter, gk_error *error);

/* Ends the current phase, and returns the seconds since the start. */
double gk_meter_stop(gk_meter *meter);

#endif
