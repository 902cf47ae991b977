/* Runs numbered tasks on several threads.
 *
 * Tasks start in order. A task may pass through gates, which admit tasks one at a time and in
 * order; that is how parallel work yields one deterministic stream. If any task uses a gate, every
 * task must. The first failure stops the crew and becomes its result. */
#ifndef GK_BASE_CREW_H
#define GK_BASE_CREW_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

enum { GK_GATES = 2 };

typedef struct gk_crew gk_crew;

typedef struct {
    gk_crew *crew;
    size_t number;
    unsigned worker; /* which thread runs it; below the number of workers */
    gk_error *error;
} gk_task;

typedef gk_status (*gk_work)(void *context, const gk_task *task);

/* The calling thread is worker 0. If a thread cannot be started, the others do its share. */
gk_status gk_crew_run(unsigned workers, size_t tasks, gk_work work, void *context, gk_error *error);

/* Waits for all earlier tasks to leave the gate. GK_CANCELLED once another task has failed. */
gk_status gk_task_enter(const gk_task *task, unsigned gate);
void gk_task_leave(const gk_task *task, unsigned gate);

/* For long tasks: whether another has failed. */
bool gk_task_abandoned(const gk_task *task);

#endif
